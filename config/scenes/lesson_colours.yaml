# Each bowl is fed two of the three colours.
version: 3
title: {en: "Lesson: mixing colours", zh: 课堂：调颜色}
captions:
  - {text: &idea {en: Two colours stirred together make a third, zh: 两种颜色搅在一起，就成了第三种},
     at: [1.6, 0.24], height: 0.085}
  - {text: &task {en: "What do all three make?", zh: 三种混在一起会是什么颜色？}, at: [1.6, 0.1], height: 0.065, colour: "#ffd060"}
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
# On a wall of its shape, a layout replaces the keys above. If you edit a copy, edit or delete its layouts.
layouts:
  - size: [1.8, 3.2]
    captions:
      - {text: *idea, at: [0.9, 0.55], height: 0.075}
      - {text: *task, at: [0.9, 0.4], height: 0.065, colour: "#ffd060"}
    emitters:
      - {from: 0.295, to: 0.327, speed: 1.0, dye: "#19b5ff"}
      - {from: 0.333, to: 0.365, speed: 1.0, dye: "#ffe11e"}
      - {from: 0.865, to: 0.897, speed: 1.0, dye: "#ffe11e"}
      - {from: 0.903, to: 0.935, speed: 1.0, dye: "#ff3d9a"}
      - {from: 1.435, to: 1.467, speed: 1.0, dye: "#ff3d9a"}
      - {from: 1.473, to: 1.505, speed: 1.0, dye: "#19b5ff"}
    obstacles:
      - line: [[0.14, 2.05], [0.16, 1.42], [0.21, 1.33], [0.33, 1.3], [0.45, 1.33], [0.5, 1.42], [0.52, 2.05]]
      - line: [[0.71, 2.05], [0.73, 1.42], [0.78, 1.33], [0.9, 1.3], [1.02, 1.33], [1.07, 1.42], [1.09, 2.05]]
      - line: [[1.28, 2.05], [1.3, 1.42], [1.35, 1.33], [1.47, 1.3], [1.59, 1.33], [1.64, 1.42], [1.66, 2.05]]
