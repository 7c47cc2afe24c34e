# One ramp fills the jar. Each jar on the ladder leaks, so that a mistake drains away.
version: 3
title: {en: "Puzzle 1: the ramp", zh: 第一关：斜坡}
next: puzzle_2
start_again: puzzle_1
emitters:
  - {from: 1.25, to: 1.35, speed: 1.2}
obstacles:
  - line: [[1.63, 0.71], [1.63, 0.42], [1.69, 0.365], [1.819, 0.35]]
  - line: [[2.07, 0.71], [2.07, 0.42], [2.01, 0.365], [1.881, 0.35]]
basins:
  - {name: jar, min: [1.65, 0.4], max: [2.05, 0.71], goal: 0.75}
solution:
  - [[1.15, 1.25], [1.65, 0.85]]
  - [[2.1, 1.1], [2.08, 0.72]]
# On a wall of its shape, a layout replaces the keys above. If you edit a copy, edit or delete its layouts.
layouts:
  - size: [4.8, 1.8]
    emitters:
      - {from: 1.7, to: 1.8, speed: 1.2}
    obstacles:
      - line: [[2.73, 0.66], [2.73, 0.37], [2.79, 0.315], [2.919, 0.3]]
      - line: [[3.17, 0.66], [3.17, 0.37], [3.11, 0.315], [2.981, 0.3]]
    basins:
      - {name: jar, min: [2.75, 0.35], max: [3.15, 0.66], goal: 0.75}
    solution:
      - [[1.62, 1.55], [2.009, 1.083], [2.73, 0.7]]
      - [[3.21, 1.05], [3.18, 0.67]]
  - size: [1.8, 3.2]
    emitters:
      - {from: 0.45, to: 0.55, speed: 1.2}
    obstacles:
      - line: [[0.98, 1.36], [0.98, 1.07], [1.04, 1.015], [1.169, 1]]
      - line: [[1.42, 1.36], [1.42, 1.07], [1.36, 1.015], [1.231, 1]]
    basins:
      - {name: jar, min: [1, 1.05], max: [1.4, 1.36], goal: 0.75}
    solution:
      - [[0.37, 2.3], [0.584, 1.805], [0.98, 1.4]]
      - [[1.46, 1.75], [1.43, 1.37]]
