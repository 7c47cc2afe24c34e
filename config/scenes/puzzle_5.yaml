# No stream is green, but two of them make it.
version: 3
title: {en: "Puzzle 5: make green", zh: 第五关：调出绿色}
next: puzzle_6
start_again: puzzle_1
emitters:
  - {from: 0.96, to: 1.04, speed: 1.2, dye: "#19b5ff"}
  - {from: 2.16, to: 2.24, speed: 1.2, dye: "#ffe11e"}
  - {from: 2.77, to: 2.83, speed: 1.2, dye: "#ff3d9a"}
obstacles:
  - line: [[1.38, 0.61], [1.38, 0.32], [1.44, 0.265], [1.569, 0.25]]
  - line: [[1.82, 0.61], [1.82, 0.32], [1.76, 0.265], [1.631, 0.25]]
basins:
  - {name: jar, min: [1.4, 0.3], max: [1.8, 0.61], goal: 0.75, colour: "#8ccb8e"}
solution:
  - [[0.85, 1.2], [1.42, 0.7]]
  - [[2.35, 1.2], [1.78, 0.7]]
# On a wall of its shape, a layout replaces the keys above. If you edit a copy, edit or delete its layouts.
layouts:
  - size: [4.8, 1.8]
    emitters:
      - {from: 1.31, to: 1.39, speed: 1.2, dye: "#19b5ff"}
      - {from: 3.41, to: 3.49, speed: 1.2, dye: "#ffe11e"}
      - {from: 4.27, to: 4.33, speed: 1.2, dye: "#ff3d9a"}
    obstacles:
      - line: [[2.18, 0.61], [2.18, 0.32], [2.24, 0.265], [2.369, 0.25]]
      - line: [[2.62, 0.61], [2.62, 0.32], [2.56, 0.265], [2.431, 0.25]]
    basins:
      - {name: jar, min: [2.2, 0.3], max: [2.6, 0.61], goal: 0.75, colour: "#8ccb8e"}
    solution:
      - [[1.22, 1.45], [1.556, 1.01], [2.18, 0.65]]
      - [[3.58, 1.45], [3.244, 1.01], [2.62, 0.65]]
  - size: [1.8, 3.2]
    emitters:
      - {from: 0.21, to: 0.29, speed: 1.2, dye: "#19b5ff"}
      - {from: 1.21, to: 1.29, speed: 1.2, dye: "#ffe11e"}
      - {from: 1.59, to: 1.65, speed: 1.2, dye: "#ff3d9a"}
    obstacles:
      - line: [[0.53, 1.36], [0.53, 1.07], [0.59, 1.015], [0.719, 1]]
      - line: [[0.97, 1.36], [0.97, 1.07], [0.91, 1.015], [0.781, 1]]
    basins:
      - {name: jar, min: [0.55, 1.05], max: [0.95, 1.36], goal: 0.75, colour: "#8ccb8e"}
    solution:
      - [[0.12, 2.2], [0.263, 1.76], [0.53, 1.4]]
      - [[1.38, 2.2], [1.236, 1.76], [0.97, 1.4]]
