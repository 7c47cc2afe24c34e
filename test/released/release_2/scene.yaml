version: 2
title: {en: The foyer, zh: 门厅}
look: {water_colour: "#35e0c8"}
captions: [{text: Fill the jar, at: [1.0, 1.3], height: 0.08, colour: "#ffffff"}]
size: [2.0, 1.5]
spacing: 0.02
solid_edges: [bottom]
emitters:
  - {from: 0.4, to: 0.5, dye: "#ff3d9a"}
  - {at: [1.0, 0.1], width: 0.05, angle_deg: 80, speed: 3}
water: [{min: [0, 0], max: [2.0, 0.1], dye: "#19b5ff"}]
obstacles:
  - polygon: [[1.6, 0.3], [1.9, 0.3], [1.75, 0.35], [1.75, 0.5]]
  - picture: {file: drop.svg, centre: [1.3, 1.0], width: 0.2}
  - text: {text: 水, centre: [0.9, 0.9], height: 0.2}
    colour: "#c8102e"
toys:
  - wheel: {name: mill, centre: [0.3, 0.8], radius: 0.2, paddles: 6}
  - seesaw: {name: plank, centre: [0.7, 0.45], length: 0.4}
  - bucket: {name: tipper, centre: [1.7, 1.1], size: [0.2, 0.22], colour: "#ff7a45"}
  - float: {name: raft, centre: [1.3, 0.2], size: [0.2, 0.1], density: 500}
basins: [{name: jar, min: [1.6, 0.6], max: [1.9, 0.8], goal: 0.8, colour: "#8ccb8e"}]
next: puzzle_2
start_again: puzzle_1
