# Torricelli's law. The stream keeps the tank brimming, and the three holes are alike.
version: 2
title: {en: "Lesson: Torricelli's jets", zh: 课堂：托里拆利射流}
captions:
  - {text: {en: "The deeper the hole, the faster the jet", zh: 孔越深，水喷得越快}, at: [2.1, 1.66], height: 0.085}
  - {text: {en: Draw over a hole to plug it, zh: 画一笔，把孔堵上试试}, at: [2.1, 1.52], height: 0.065, colour: "#ffd060"}
emitters:
  - {from: 0.27, to: 0.72, speed: 1.1}
water:
  - {min: [0.22, 0.52], max: [0.88, 1.58]}
obstacles:
  - line: [[0.1, 1.52], [0.2, 1.56], [0.2, 0.5], [0.9, 0.5], [0.9, 0.54], [0.94, 0.562], [1.02, 0.562]]
  - line: [[1.02, 0.638], [0.94, 0.638], [0.9, 0.66], [0.9, 0.94], [0.94, 0.962], [1.02, 0.962]]
  - line: [[1.02, 1.038], [0.94, 1.038], [0.9, 1.06], [0.9, 1.34], [0.94, 1.362], [1.02, 1.362]]
  - line: [[1.02, 1.438], [0.94, 1.438], [0.9, 1.46], [0.9, 1.76]]
