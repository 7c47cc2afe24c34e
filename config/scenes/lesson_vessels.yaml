# Four vessels on one pipe. The first starts too full, and the last spills at the level that all then share.
version: 3
title: {en: "Lesson: communicating vessels", zh: 课堂：连通器}
captions:
  - {text: &idea {en: Joined water finds one level in any shape, zh: 连通的水，不论容器什么形状，水面总是一样高},
     at: [1.9, 1.62], height: 0.085}
  - {text: &task {en: "Press on one. What do the others do?", zh: 按一按其中一个，别的会怎样？},
     at: [1.9, 1.48], height: 0.065, colour: "#ffd060"}
emitters:
  - {from: 0.535, to: 0.565, speed: 0.5}
water:
  - {min: [0.312, 0.092], max: [0.788, 1.05]}
  - {min: [0.788, 0.092], max: [2.788, 0.338]}
  - {min: [1.162, 0.338], max: [1.288, 0.62]}
  - {min: [1.792, 0.338], max: [1.928, 0.62]}
  - {min: [2.562, 0.338], max: [2.788, 0.72]}
obstacles:
  - line: [[0.3, 1.36], [0.3, 0.08], [2.8, 0.08], [2.8, 0.72], [2.92, 0.66]]
  - line: [[0.8, 1.36], [0.8, 0.35], [1.15, 0.35], [1.15, 1.25]]
  - line: [[1.3, 1.25], [1.3, 0.35], [1.78, 0.35], [1.52, 1.2]]
  - line: [[2.2, 1.2], [1.94, 0.35], [2.55, 0.35], [2.55, 1.2]]
# On a wall of its shape, a layout replaces the keys above. If you edit a copy, edit or delete its layouts.
layouts:
  - size: [4.8, 1.8]
    captions:
      - {text: *idea, at: [2.4, 1.62], height: 0.085}
      - {text: *task, at: [2.4, 1.48], height: 0.065, colour: "#ffd060"}
    emitters:
      - {from: 4.105, to: 4.135, speed: 0.5}
    water:
      - {min: [0.312, 0.092], max: [1.088, 1.05]}
      - {min: [1.088, 0.092], max: [4.388, 0.338]}
      - {min: [1.612, 0.338], max: [1.738, 0.62]}
      - {min: [2.412, 0.338], max: [2.548, 0.62]}
      - {min: [3.962, 0.338], max: [4.388, 0.72]}
    obstacles:
      - line: [[0.3, 1.36], [0.3, 0.08], [4.4, 0.08], [4.4, 0.72], [4.52, 0.66]]
      - line: [[1.1, 1.36], [1.1, 0.35], [1.6, 0.35], [1.6, 1.25]]
      - line: [[1.75, 1.25], [1.75, 0.35], [2.4, 0.35], [2.14, 1.2]]
      - line: [[2.82, 1.2], [2.56, 0.35], [3.05, 0.35], [3.6, 1.2]]
      - line: [[3.8, 1.2], [3.25, 0.35], [3.95, 0.35], [3.95, 1.2]]
  - size: [1.8, 3.2]
    captions:
      - {text: *idea, at: [1.02, 2.85], height: 0.065}
      - {text: *task, at: [1.02, 2.72], height: 0.06, colour: "#ffd060"}
    emitters:
      - {from: 0.228, to: 0.252, speed: 0.5}
    water:
      - {min: [0.092, 0.392], max: [0.448, 1.9]}
      - {min: [0.448, 0.392], max: [1.628, 0.708]}
      - {min: [0.602, 0.708], max: [0.758, 1.4]}
      - {min: [1.002, 0.708], max: [1.178, 1.4]}
      - {min: [1.432, 0.708], max: [1.628, 1.45]}
    obstacles:
      - line: [[0.08, 2.46], [0.08, 0.38], [1.64, 0.38], [1.64, 1.45], [1.72, 1.39]]
      - line: [[0.46, 2.46], [0.46, 0.72], [0.59, 0.72], [0.59, 2.2]]
      - line: [[0.77, 2.2], [0.77, 0.72], [0.99, 0.72], [0.87, 2.2]]
      - line: [[1.31, 2.2], [1.19, 0.72], [1.42, 0.72], [1.42, 2.2]]
