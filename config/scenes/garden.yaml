# Five streams over a pond. The middle is left free to draw in.
version: 1
emitters:
  - {from: 0.30, to: 0.40, speed: 1.2}
  - {from: 0.92, to: 0.98, speed: 1.2}
  - {from: 1.55, to: 1.65, speed: 1.2}
  - {from: 2.22, to: 2.28, speed: 1.2}
  - {from: 2.80, to: 2.90, speed: 1.2}
solid_edges: [bottom]
water:
  - {min: [0.05, 0], max: [3.15, 0.3]}
obstacles:
  - line: [[0.03, 0.0], [0.03, 0.25]]
  - line: [[3.17, 0.0], [3.17, 0.25]]
basins:
  - {name: left, min: [0.1, 0.7], max: [0.6, 0.9]}
