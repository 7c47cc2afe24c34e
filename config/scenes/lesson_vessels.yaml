# Four vessels on one pipe. Only the first is filled, and the last spills at the level that all then share.
version: 2
title: {en: "Lesson: communicating vessels", zh: 课堂：连通器}
captions:
  - {text: {en: Joined water finds one level in any shape, zh: 连通的水，不论容器什么形状，水面总是一样高}, at: [1.9, 1.62], height: 0.085}
  - {text: {en: "Press on one. What do the others do?", zh: 按一按其中一个，别的会怎样？}, at: [1.9, 1.48], height: 0.065, colour: "#ffd060"}
emitters:
  - {from: 0.535, to: 0.565, speed: 0.5}
water:
  - {min: [0.32, 0.17], max: [0.78, 1.3]}
  - {min: [0.78, 0.17], max: [2.78, 0.33]}
obstacles:
  - line: [[0.3, 1.36], [0.3, 0.15], [2.8, 0.15], [2.8, 0.72], [2.92, 0.66]]
  - line: [[0.8, 1.36], [0.8, 0.35], [1.15, 0.35], [1.15, 1.25]]
  - line: [[1.3, 1.25], [1.3, 0.35], [1.78, 0.35], [1.52, 1.2]]
  - line: [[2.2, 1.2], [1.94, 0.35], [2.55, 0.35], [2.55, 1.2]]
