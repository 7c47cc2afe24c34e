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
  - line: [[1.38, 0.61], [1.38, 0.32], [1.44, 0.265], [1.577, 0.25]]
  - line: [[1.82, 0.61], [1.82, 0.32], [1.76, 0.265], [1.623, 0.25]]
basins:
  - {name: jar, min: [1.4, 0.3], max: [1.8, 0.61], goal: 0.75, colour: "#8ccb8e"}
solution:
  - [[0.85, 1.2], [1.42, 0.7]]
  - [[2.35, 1.2], [1.78, 0.7]]
