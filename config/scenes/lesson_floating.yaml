# Blocks of one size and four densities. The tank is closed, and a trickle makes up what is splashed out.
version: 2
title: {en: "Lesson: floating and sinking", zh: 课堂：浮与沉}
captions:
  - {text: {en: Whatever is less dense than water floats, zh: 密度比水小的东西会浮起来}, at: [1.6, 1.62], height: 0.085}
  - {text: {en: Push one under, zh: 把它按到水下试试}, at: [1.6, 1.48], height: 0.065, colour: "#ffd060"}
  - {text: {en: Cork 0.25, zh: 软木 0.25}, at: [0.75, 1.25], height: 0.065, colour: "#f2c879"}
  - {text: {en: Wood 0.5, zh: 木头 0.5}, at: [1.3, 1.25], height: 0.065, colour: "#d98040"}
  - {text: {en: Ice 0.92, zh: 冰 0.92}, at: [1.85, 1.25], height: 0.065, colour: "#e4f6ff"}
  - {text: {en: Stone 2.5, zh: 石头 2.5}, at: [2.4, 1.25], height: 0.065, colour: "#a0a4ad"}
emitters:
  - {from: 0.13, to: 0.16, speed: 0.4}
solid_edges: [left, bottom]
water:
  - {min: [0, 0], max: [3.04, 0.56]}
obstacles:
  - box: {centre: [3.08, 0.29], size: [0.08, 0.58]}
  # A grating above the spillway keeps the floats in.
  - line: [[3.08, 0.64], [3.08, 1.0]]
toys:
  - float: {name: cork, centre: [0.75, 0.8], size: [0.34, 0.16], density: 250, colour: "#f2c879"}
  - float: {name: wood, centre: [1.3, 0.8], size: [0.34, 0.16], density: 500, colour: "#d98040"}
  - float: {name: ice, centre: [1.85, 0.8], size: [0.34, 0.16], density: 920, colour: "#e4f6ff"}
  - float: {name: stone, centre: [2.4, 0.8], size: [0.34, 0.16], density: 2500, colour: "#a0a4ad"}
  - float: {name: duck, centre: [2.82, 0.7], size: [0.26, 0.2], density: 350, file: duck.svg}
