# One ramp fills the jar. Each jar on the ladder leaks, so that a mistake drains away.
version: 3
title: {en: "Puzzle 1: the ramp", zh: 第一关：斜坡}
next: puzzle_2
start_again: puzzle_1
emitters:
  - {from: 1.25, to: 1.35, speed: 1.2}
obstacles:
  - line: [[1.63, 0.71], [1.63, 0.42], [1.69, 0.365], [1.827, 0.35]]
  - line: [[2.07, 0.71], [2.07, 0.42], [2.01, 0.365], [1.873, 0.35]]
basins:
  - {name: jar, min: [1.65, 0.4], max: [2.05, 0.71], goal: 0.75}
solution:
  - [[1.15, 1.25], [1.65, 0.85]]
  - [[2.1, 1.1], [2.08, 0.72]]
