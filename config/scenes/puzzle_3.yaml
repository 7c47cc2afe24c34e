# The jar is in a house, and the only way in is the window.
version: 3
title: {en: "Puzzle 3: the window", zh: 第三关：窗户}
next: puzzle_4
start_again: puzzle_1
emitters:
  - {from: 0.95, to: 1.05, speed: 1.2}
obstacles:
  - line: [[1.86, 0.56], [1.86, 0.27], [1.92, 0.215], [2.049, 0.2]]
  - line: [[2.3, 0.56], [2.3, 0.27], [2.24, 0.215], [2.111, 0.2]]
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
# On a wall of its shape, a layout replaces the keys above. If you edit a copy, edit or delete its layouts.
layouts:
  - size: [4.8, 1.8]
    emitters:
      - {from: 1.55, to: 1.65, speed: 1.2}
    obstacles:
      - line: [[2.93, 0.56], [2.93, 0.27], [2.99, 0.215], [3.119, 0.2]]
      - line: [[3.37, 0.56], [3.37, 0.27], [3.31, 0.215], [3.181, 0.2]]
      - line: [[2.75, 1.1], [3.17, 1.42], [3.59, 1.1]]
        thickness: 0.05
        colour: "#f0503c"
      - line: [[2.87, 1.18], [2.87, 0.98]]
      - line: [[2.87, 0.66], [2.87, 0.1]]
      - line: [[3.43, 1.21], [3.43, 0.1]]
    basins:
      - {name: jar, min: [2.95, 0.25], max: [3.35, 0.56], goal: 0.75}
    solution:
      - [[1.47, 1.55], [1.9, 1.08], [2.87, 0.68]]
  - size: [1.8, 3.2]
    emitters:
      - {from: 0.3, to: 0.4, speed: 1.2}
    obstacles:
      - line: [[1.03, 1.16], [1.03, 0.87], [1.09, 0.815], [1.219, 0.8]]
      - line: [[1.47, 1.16], [1.47, 0.87], [1.41, 0.815], [1.281, 0.8]]
      - line: [[0.85, 1.7], [1.27, 2.02], [1.69, 1.7]]
        thickness: 0.05
        colour: "#f0503c"
      - line: [[0.97, 1.78], [0.97, 1.58]]
      - line: [[0.97, 1.26], [0.97, 0.7]]
      - line: [[1.53, 1.81], [1.53, 0.7]]
    basins:
      - {name: jar, min: [1.05, 0.85], max: [1.45, 1.16], goal: 0.75}
    solution:
      - [[0.23, 2.2], [0.5, 1.6], [0.97, 1.28]]
