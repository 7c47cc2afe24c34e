# Blocks of one size and four densities. A trickle makes up what is splashed out.
version: 3
title: {en: "Lesson: floating and sinking", zh: 课堂：浮与沉}
captions:
  - {text: &idea {en: Whatever is less dense than water floats, zh: 密度比水小的东西会浮起来},
     at: [1.6, 1.62], height: 0.085}
  - {text: &task {en: Push one under, zh: 把它按到水下试试}, at: [1.6, 1.48], height: 0.065, colour: "#ffd060"}
  - {text: &cork {en: Cork 0.25, zh: 软木 0.25}, at: [0.75, 1.25], height: 0.065, colour: "#f2c879"}
  - {text: &wood {en: Wood 0.5, zh: 木头 0.5}, at: [1.3, 1.25], height: 0.065, colour: "#d98040"}
  - {text: &ice {en: Ice 0.92, zh: 冰 0.92}, at: [1.85, 1.25], height: 0.065, colour: "#e4f6ff"}
  - {text: &stone {en: Stone 2.5, zh: 石头 2.5}, at: [2.4, 1.25], height: 0.065, colour: "#a0a4ad"}
emitters:
  - {from: 0.22, to: 0.26, speed: 0.5}
solid_edges: [right, bottom]
water:
  - {min: [0.08, 0], max: [3.2, 0.576]}
obstacles:
  # The trickle leaves where it comes in, behind a screen, so no current carries the floats off.
  - box: {centre: [0.04, 0.275], size: [0.08, 0.55]}
  - line: [[0.38, 0.25], [0.38, 1]]
toys:
  - float: {name: cork, centre: [0.75, 0.76], size: [0.34, 0.16], density: 250, colour: "#f2c879"}
  - float: {name: wood, centre: [1.3, 0.76], size: [0.34, 0.16], density: 500, colour: "#d98040"}
  - float: {name: ice, centre: [1.85, 0.76], size: [0.34, 0.16], density: 920, colour: "#e4f6ff"}
  - float: {name: stone, centre: [2.4, 0.76], size: [0.34, 0.16], density: 2500, colour: "#a0a4ad"}
  - float: {name: duck, centre: [2.88, 0.76], size: [0.26, 0.2], density: 350, file: duck.svg}
# On a wall of its shape, a layout replaces the keys above. If you edit a copy, edit or delete its layouts.
layouts:
  - size: [1.8, 3.2]
    captions:
      - {text: *idea, at: [1, 2.5], height: 0.07}
      - {text: *task, at: [1, 2.36], height: 0.065, colour: "#ffd060"}
      - {text: *cork, at: [0.46, 1.8], height: 0.052, colour: "#f2c879"}
      - {text: *wood, at: [0.75, 1.8], height: 0.052, colour: "#d98040"}
      - {text: *ice, at: [1.04, 1.8], height: 0.052, colour: "#e4f6ff"}
      - {text: *stone, at: [1.33, 1.8], height: 0.052, colour: "#a0a4ad"}
    emitters:
      - {from: 0.17, to: 0.21, speed: 0.5}
    water:
      - {min: [0.08, 0], max: [1.8, 1.152]}
    obstacles:
      - box: {centre: [0.04, 0.575], size: [0.08, 1.15]}
      - line: [[0.29, 0.85], [0.29, 1.6]]
    toys:
      - float: {name: cork, centre: [0.46, 1.3], size: [0.24, 0.13], density: 250, colour: "#f2c879"}
      - float: {name: wood, centre: [0.75, 1.3], size: [0.24, 0.13], density: 500, colour: "#d98040"}
      - float: {name: ice, centre: [1.04, 1.3], size: [0.24, 0.13], density: 920, colour: "#e4f6ff"}
      - float: {name: stone, centre: [1.33, 1.3], size: [0.24, 0.13], density: 2500, colour: "#a0a4ad"}
      - float: {name: duck, centre: [1.64, 1.3], size: [0.22, 0.17], density: 350, file: duck.svg}
