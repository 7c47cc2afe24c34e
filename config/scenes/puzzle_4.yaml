# The jar wants blue, and pink is falling into it.
version: 3
title: {en: "Puzzle 4: only blue", zh: 第四关：只要蓝色}
next: puzzle_5
start_again: puzzle_1
emitters:
  - {from: 1.0, to: 1.2, speed: 1.2, dye: "#19b5ff"}
  - {from: 1.68, to: 1.78, speed: 1.2, dye: "#ff3d9a"}
  - {from: 2.65, to: 2.75, speed: 1.2, dye: "#ffe11e"}
obstacles:
  - line: [[1.48, 0.61], [1.48, 0.32], [1.54, 0.265], [1.669, 0.25]]
  - line: [[1.92, 0.61], [1.92, 0.32], [1.86, 0.265], [1.731, 0.25]]
basins:
  - {name: jar, min: [1.5, 0.3], max: [1.9, 0.61], goal: 0.75, colour: "#19b5ff"}
solution:
  - [[1.6, 1.68], [2.1, 1.3]]
  - [[0.9, 1.2], [1.5, 0.72]]
  - [[1.96, 1.0], [1.93, 0.62]]
# On a wall of its shape, a layout replaces the keys above. If you edit a copy, edit or delete its layouts.
layouts:
  - size: [4.8, 1.8]
    emitters:
      - {from: 1.65, to: 1.85, speed: 1.2, dye: "#19b5ff"}
      - {from: 2.88, to: 2.98, speed: 1.2, dye: "#ff3d9a"}
      - {from: 3.95, to: 4.05, speed: 1.2, dye: "#ffe11e"}
    obstacles:
      - line: [[2.68, 0.61], [2.68, 0.32], [2.74, 0.265], [2.869, 0.25]]
      - line: [[3.12, 0.61], [3.12, 0.32], [3.06, 0.265], [2.931, 0.25]]
    basins:
      - {name: jar, min: [2.7, 0.3], max: [3.1, 0.61], goal: 0.75, colour: "#19b5ff"}
    solution:
      - [[2.8, 1.7], [3.3, 1.3]]
      - [[1.57, 1.5], [1.958, 1.032], [2.68, 0.65]]
      - [[3.16, 1], [3.13, 0.62]]
  - size: [1.8, 3.2]
    emitters:
      - {from: 0.3, to: 0.5, speed: 1.2, dye: "#19b5ff"}
      - {from: 1.02, to: 1.12, speed: 1.2, dye: "#ff3d9a"}
      - {from: 1.6, to: 1.7, speed: 1.2, dye: "#ffe11e"}
    obstacles:
      - line: [[0.83, 1.46], [0.83, 1.17], [0.89, 1.115], [1.019, 1.1]]
      - line: [[1.27, 1.46], [1.27, 1.17], [1.21, 1.115], [1.081, 1.1]]
    basins:
      - {name: jar, min: [0.85, 1.15], max: [1.25, 1.46], goal: 0.75, colour: "#19b5ff"}
    solution:
      - [[0.94, 3.05], [1.5, 2.55]]
      - [[0.22, 2.3], [0.433, 1.86], [0.83, 1.5]]
      - [[1.31, 1.85], [1.28, 1.47]]
