# Two colours drive a wheel and a bucket, and mix in a pond with a boat. The middle is left free to draw in.
version: 3
title: {en: The mill, zh: 水车}
emitters:
  - {from: 0.98, to: 1.08, speed: 1.2, dye: "#ff3d9a"}
  - {from: 1.55, to: 1.65, speed: 1.2, dye: "#19b5ff"}
  - {from: 2.345, to: 2.395, speed: 1.2, dye: "#19b5ff"}
solid_edges: [bottom]
water:
  - {min: [0, 0], max: [3.2, 0.48], dye: "#19b5ff"}
obstacles:
  # The pond's banks, and posts that keep the boat away from where it spills.
  - polygon: [[-0.1, 0], [0.2, 0], [0.093, 0.25], [0.02, 0.3], [-0.1, 0.3]]
  - polygon: [[3.3, 0], [3, 0], [3.107, 0.25], [3.18, 0.3], [3.3, 0.3]]
  - line: [[0.36, 0.27], [0.36, 0.73]]
    colour: "#58b368"
  - line: [[2.84, 0.27], [2.84, 0.73]]
    colour: "#58b368"
  # A jar that stays dry until someone steers water in, and then drains through a hole.
  - line: [[2.55, 1.33], [2.575, 1.305], [2.583, 1.275], [2.575, 1.24], [2.56, 1.205], [2.554, 1.165],
           [2.564, 1.125], [2.59, 1.09], [2.63, 1.065], [2.669, 1.05]]
  - line: [[2.85, 1.33], [2.825, 1.305], [2.817, 1.275], [2.825, 1.24], [2.84, 1.205], [2.846, 1.165],
           [2.836, 1.125], [2.81, 1.09], [2.77, 1.065], [2.731, 1.05]]
toys:
  - wheel: {name: mill, centre: [0.8, 1.11], radius: 0.33}
  - bucket: {name: tipper, centre: [2.33, 0.92], size: [0.2, 0.22]}
  - float: {name: boat, centre: [2, 0.56], size: [0.4, 0.3], density: 300, file: boat.svg}
basins:
  - {name: jar, min: [2.59, 1.11], max: [2.81, 1.31], goal: 0.7}
solution:
  - [[1.45, 1.7], [1.65, 1.58], [2.55, 1.38]]
  - [[2.9, 1.6], [2.85, 1.35]]
# On a wall of its shape, a layout replaces the keys above. If you edit a copy, edit or delete its layouts.
layouts:
  - size: [4.8, 1.8]
    emitters:
      - {from: 1.08, to: 1.18, speed: 1.2, dye: "#ff3d9a"}
      - {from: 2.15, to: 2.25, speed: 1.2, dye: "#19b5ff"}
      - {from: 2.945, to: 2.995, speed: 1.2, dye: "#19b5ff"}
      - {from: 3.83, to: 3.91, speed: 1.2, dye: "#ffe11e"}
    water:
      - {min: [0, 0], max: [4.8, 0.48], dye: "#19b5ff"}
    obstacles:
      - polygon: [[-0.1, 0], [0.2, 0], [0.093, 0.23], [0.02, 0.28], [-0.1, 0.28]]
      - polygon: [[4.9, 0], [4.6, 0], [4.707, 0.23], [4.78, 0.28], [4.9, 0.28]]
      - line: [[0.36, 0.27], [0.36, 0.73]]
        colour: "#58b368"
      - line: [[4.44, 0.27], [4.44, 0.73]]
        colour: "#58b368"
      - line: [[3.2, 1.33], [3.225, 1.305], [3.233, 1.275], [3.225, 1.24], [3.21, 1.205], [3.204, 1.165],
               [3.214, 1.125], [3.24, 1.09], [3.28, 1.065], [3.319, 1.05]]
      - line: [[3.5, 1.33], [3.475, 1.305], [3.467, 1.275], [3.475, 1.24], [3.49, 1.205], [3.496, 1.165],
               [3.486, 1.125], [3.46, 1.09], [3.42, 1.065], [3.381, 1.05]]
    toys:
      - wheel: {name: mill, centre: [0.9, 1.11], radius: 0.33}
      - wheel: {name: small, centre: [4.05, 1.15], radius: 0.26}
      - bucket: {name: tipper, centre: [2.93, 0.92], size: [0.2, 0.22]}
      - float: {name: boat, centre: [0.7, 0.56], size: [0.4, 0.3], density: 300, file: boat.svg}
    basins:
      - {name: jar, min: [3.24, 1.11], max: [3.46, 1.31], goal: 0.7}
    solution:
      - [[2.1, 1.7], [2.3, 1.58], [3.2, 1.38]]
      - [[3.55, 1.6], [3.5, 1.35]]
  - size: [1.8, 3.2]
    emitters:
      - {from: 0.6, to: 0.7, speed: 1.2, dye: "#ff3d9a"}
      - {from: 0.94, to: 1.02, speed: 1.2, dye: "#19b5ff"}
      - {from: 1.495, to: 1.545, speed: 1.2, dye: "#19b5ff"}
    water:
      - {min: [0, 0], max: [1.8, 0.6], dye: "#19b5ff"}
    obstacles:
      - polygon: [[-0.1, 0], [0.16, 0], [0.075, 0.39], [0.02, 0.44], [-0.1, 0.44]]
      - polygon: [[1.9, 0], [1.64, 0], [1.725, 0.39], [1.78, 0.44], [1.9, 0.44]]
      - line: [[0.3, 0.3], [0.3, 1.1]]
        colour: "#58b368"
      - line: [[1.5, 0.3], [1.5, 1.1]]
        colour: "#58b368"
      - line: [[1.1, 2.58], [1.125, 2.555], [1.133, 2.525], [1.125, 2.49], [1.11, 2.455], [1.104, 2.415],
               [1.114, 2.375], [1.14, 2.34], [1.18, 2.315], [1.219, 2.3]]
      - line: [[1.4, 2.58], [1.375, 2.555], [1.367, 2.525], [1.375, 2.49], [1.39, 2.455], [1.396, 2.415],
               [1.386, 2.375], [1.36, 2.34], [1.32, 2.315], [1.281, 2.3]]
    toys:
      - wheel: {name: mill, centre: [0.42, 2.1], radius: 0.33}
      - bucket: {name: tipper, centre: [1.48, 1.75], size: [0.2, 0.22]}
      - float: {name: boat, centre: [0.9, 0.7], size: [0.4, 0.3], density: 300, file: boat.svg}
    basins:
      - {name: jar, min: [1.14, 2.36], max: [1.36, 2.56], goal: 0.7}
    solution:
      - [[0.88, 2.95], [1.12, 2.62]]
      - [[1.44, 2.85], [1.4, 2.6]]
