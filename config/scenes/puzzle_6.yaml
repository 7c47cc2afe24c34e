# The water comes from below, and has to be bent over to a jar on high.
version: 3
title: {en: "Puzzle 6: the fountain", zh: 第六关：喷泉}
next: puzzle_1
start_again: puzzle_1
emitters:
  - {at: [1.0, 0.1], width: 0.048, angle_deg: 97, speed: 5.4}
obstacles:
  - line: [[1.63, 0.96], [1.63, 0.67], [1.69, 0.615], [1.819, 0.6]]
  - line: [[2.07, 0.96], [2.07, 0.67], [2.01, 0.615], [1.881, 0.6]]
  - polygon: [[0.84, 0], [1.16, 0], [1.07, 0.075], [0.93, 0.075]]
basins:
  - {name: jar, min: [1.65, 0.65], max: [2.05, 0.96], goal: 0.75}
solution:
  - [[0.8, 0.8], [0.9, 1.15], [1.1, 1.35], [1.5, 1.42], [1.9, 1.3], [2.07, 1.0]]
# On a wall of its shape, a layout replaces the keys above. If you edit a copy, edit or delete its layouts.
layouts:
  - size: [4.8, 1.8]
    emitters:
      - {at: [1.9, 0.1], width: 0.048, angle_deg: 97, speed: 5.6}
    obstacles:
      - line: [[2.68, 0.76], [2.68, 0.47], [2.74, 0.415], [2.869, 0.4]]
      - line: [[3.12, 0.76], [3.12, 0.47], [3.06, 0.415], [2.931, 0.4]]
      - polygon: [[1.74, 0], [2.06, 0], [1.97, 0.075], [1.83, 0.075]]
    basins:
      - {name: jar, min: [2.7, 0.45], max: [3.1, 0.76], goal: 0.75}
    solution:
      - [[1.72, 0.6], [1.8, 0.92], [2, 1.14], [2.4, 1.24], [2.9, 1.12], [3.12, 0.8]]
  - size: [1.8, 3.2]
    emitters:
      - {at: [0.66, 0.1], width: 0.048, angle_deg: 96, speed: 7}
    obstacles:
      - line: [[1.13, 1.86], [1.13, 1.57], [1.19, 1.515], [1.319, 1.5]]
      - line: [[1.57, 1.86], [1.57, 1.57], [1.51, 1.515], [1.381, 1.5]]
      - polygon: [[0.5, 0], [0.82, 0], [0.73, 0.075], [0.59, 0.075]]
    basins:
      - {name: jar, min: [1.15, 1.55], max: [1.55, 1.86], goal: 0.75}
    solution:
      - [[0.36, 1.6], [0.46, 2], [0.68, 2.22], [1.03, 2.3], [1.4, 2.2], [1.57, 1.9]]
