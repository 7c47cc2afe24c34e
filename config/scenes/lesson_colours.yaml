# Each bowl is fed two of the three colours.
version: 2
title: {en: "Lesson: mixing colours", zh: 课堂：调颜色}
captions:
  - {text: {en: Two colours stirred together make a third, zh: 两种颜色搅在一起，就成了第三种}, at: [1.6, 0.24], height: 0.085}
  - {text: {en: "What do all three make?", zh: 三种混在一起会是什么颜色？}, at: [1.6, 0.1], height: 0.065, colour: "#ffd060"}
emitters:
  - {from: 0.565, to: 0.597, speed: 1.0, dye: "#19b5ff"}
  - {from: 0.603, to: 0.635, speed: 1.0, dye: "#ffe11e"}
  - {from: 1.565, to: 1.597, speed: 1.0, dye: "#ffe11e"}
  - {from: 1.603, to: 1.635, speed: 1.0, dye: "#ff3d9a"}
  - {from: 2.565, to: 2.597, speed: 1.0, dye: "#ff3d9a"}
  - {from: 2.603, to: 2.635, speed: 1.0, dye: "#19b5ff"}
obstacles:
  - line: [[0.3, 0.72], [0.31, 0.61], [0.36, 0.52], [0.42, 0.44], [0.51, 0.4], [0.6, 0.38],
           [0.69, 0.4], [0.78, 0.44], [0.84, 0.52], [0.89, 0.61], [0.9, 0.72]]
  - line: [[1.3, 0.72], [1.31, 0.61], [1.36, 0.52], [1.42, 0.44], [1.51, 0.4], [1.6, 0.38],
           [1.69, 0.4], [1.78, 0.44], [1.84, 0.52], [1.89, 0.61], [1.9, 0.72]]
  - line: [[2.3, 0.72], [2.31, 0.61], [2.36, 0.52], [2.42, 0.44], [2.51, 0.4], [2.6, 0.38],
           [2.69, 0.4], [2.78, 0.44], [2.84, 0.52], [2.89, 0.61], [2.9, 0.72]]
