# Two colours drive a wheel and a bucket, and mix in a pond with a boat. The middle is left free to draw in.
version: 3
title: {en: The mill, zh: 水车}
emitters:
  - {from: 0.98, to: 1.08, speed: 1.2, dye: "#ff3d9a"}
  - {from: 1.55, to: 1.65, speed: 1.2, dye: "#19b5ff"}
  - {from: 2.345, to: 2.395, speed: 1.2, dye: "#19b5ff"}
water:
  - {min: [0, 0], max: [3.2, 0.36], dye: "#19b5ff"}
obstacles:
  # The pond, just out of sight. It drains through the gaps, since a spillway would suck the boat in.
  - line: [[-0.012, 0.75], [-0.012, -0.012], [0.5, -0.012]]
  - line: [[0.578, -0.012], [1.2, -0.012]]
  - line: [[1.278, -0.012], [1.95, -0.012]]
  - line: [[2.028, -0.012], [3.212, -0.012], [3.212, 0.75]]
  # A jar that stays dry until someone steers water in, and then drains through a hole.
  - line: [[2.55, 1.33], [2.575, 1.305], [2.583, 1.275], [2.575, 1.24], [2.56, 1.205], [2.554, 1.165],
           [2.564, 1.125], [2.59, 1.09], [2.63, 1.065], [2.678, 1.05]]
  - line: [[2.85, 1.33], [2.825, 1.305], [2.817, 1.275], [2.825, 1.24], [2.84, 1.205], [2.846, 1.165],
           [2.836, 1.125], [2.81, 1.09], [2.77, 1.065], [2.722, 1.05]]
toys:
  - wheel: {name: mill, centre: [0.8, 1.02], radius: 0.33, paddles: 8}
  - bucket: {name: tipper, centre: [2.33, 0.84], size: [0.2, 0.22]}
  - float: {name: boat, centre: [2.0, 0.46], size: [0.4, 0.3], density: 300, file: boat.svg}
basins:
  - {name: jar, min: [2.59, 1.11], max: [2.81, 1.31], goal: 0.7}
solution:
  - [[1.45, 1.7], [2.2, 1.5], [2.56, 1.42]]
  - [[2.9, 1.62], [2.85, 1.35]]
