# The water comes from below, and has to be bent over to a jar on high.
version: 3
title: {en: "Puzzle 6: the fountain", zh: 第六关：喷泉}
next: puzzle_1
start_again: puzzle_1
emitters:
  - {at: [1.0, 0.1], width: 0.048, angle_deg: 97, speed: 5.4}
obstacles:
  - line: [[1.63, 0.96], [1.63, 0.67], [1.69, 0.615], [1.827, 0.6]]
  - line: [[2.07, 0.96], [2.07, 0.67], [2.01, 0.615], [1.873, 0.6]]
  - polygon: [[0.84, 0], [1.16, 0], [1.07, 0.075], [0.93, 0.075]]
basins:
  - {name: jar, min: [1.65, 0.65], max: [2.05, 0.96], goal: 0.75}
solution:
  - [[0.8, 0.8], [0.9, 1.15], [1.1, 1.35], [1.5, 1.42], [1.9, 1.3], [2.07, 1.0]]
