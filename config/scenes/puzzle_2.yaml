# One stream must be split between two jars.
version: 3
title: {en: "Puzzle 2: two jars", zh: 第二关：两只罐子}
next: puzzle_3
start_again: puzzle_1
emitters:
  - {from: 1.5, to: 1.7, speed: 1.2}
obstacles:
  - line: [[0.68, 0.66], [0.68, 0.37], [0.74, 0.315], [0.877, 0.3]]
  - line: [[1.12, 0.66], [1.12, 0.37], [1.06, 0.315], [0.923, 0.3]]
  - line: [[2.08, 0.66], [2.08, 0.37], [2.14, 0.315], [2.277, 0.3]]
  - line: [[2.52, 0.66], [2.52, 0.37], [2.46, 0.315], [2.323, 0.3]]
basins:
  - {name: left, min: [0.7, 0.35], max: [1.1, 0.66], goal: 0.75}
  - {name: right, min: [2.1, 0.35], max: [2.5, 0.66], goal: 0.75}
solution:
  - [[1.1, 0.8], [1.6, 1.4], [2.1, 0.8]]
  - [[0.65, 1.0], [0.68, 0.67]]
  - [[2.55, 1.0], [2.52, 0.67]]
