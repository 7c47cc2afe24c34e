# The jar is in a house, and the only way in is the window.
version: 3
title: {en: "Puzzle 3: the window", zh: 第三关：窗户}
next: puzzle_4
start_again: puzzle_1
emitters:
  - {from: 0.95, to: 1.05, speed: 1.2}
obstacles:
  - line: [[1.86, 0.56], [1.86, 0.27], [1.92, 0.215], [2.057, 0.2]]
  - line: [[2.3, 0.56], [2.3, 0.27], [2.24, 0.215], [2.103, 0.2]]
  - line: [[1.68, 1.1], [2.1, 1.42], [2.52, 1.1]]
    thickness: 0.05
    colour: "#f0503c"
  - line: [[1.8, 1.18], [1.8, 0.98]]
  - line: [[1.8, 0.66], [1.8, 0.1]]
  - line: [[2.36, 1.21], [2.36, 0.1]]
basins:
  - {name: jar, min: [1.88, 0.25], max: [2.28, 0.56], goal: 0.75}
solution:
  - [[0.85, 1.3], [1.3, 0.9], [1.8, 0.68]]
