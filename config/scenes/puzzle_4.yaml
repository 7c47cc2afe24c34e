# The jar wants blue, and pink is falling into it.
version: 3
title: {en: "Puzzle 4: only blue", zh: 第四关：只要蓝色}
next: puzzle_5
start_again: puzzle_1
emitters:
  - {from: 1.05, to: 1.15, speed: 1.2, dye: "#19b5ff"}
  - {from: 1.72, to: 1.78, speed: 1.2, dye: "#ff3d9a"}
obstacles:
  - line: [[1.48, 0.61], [1.48, 0.32], [1.54, 0.265], [1.677, 0.25]]
  - line: [[1.92, 0.61], [1.92, 0.32], [1.86, 0.265], [1.723, 0.25]]
basins:
  - {name: jar, min: [1.5, 0.3], max: [1.9, 0.61], goal: 0.75, colour: "#19b5ff"}
solution:
  - [[1.65, 1.65], [2.1, 1.35]]
  - [[0.95, 1.15], [1.5, 0.72]]
  - [[1.96, 1.0], [1.93, 0.62]]
