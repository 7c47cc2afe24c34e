# A museum's logo under a stream, and its name standing in a dish of water. Put your own in their place.
version: 2
title: {en: Lobby, zh: 大厅}
look: {water_colour: "#2fd6d0", deep_water_colour: "#05468c", backdrop_colour: "#171a44"}
captions:
  - {text: {en: Water Drop Science Museum, zh: 欢迎光临}, at: [1.6, 0.075], height: 0.07, colour: "#fff6e2"}
emitters:
  - {from: 0.14, to: 0.22, speed: 1.2}
  - {from: 0.66, to: 0.74, speed: 1.2}
  - {from: 1.52, to: 1.68, speed: 1.2}
  - {from: 2.46, to: 2.54, speed: 1.2}
  - {from: 2.98, to: 3.06, speed: 1.2}
water:
  - {min: [0.62, 0.2], max: [2.58, 0.44]}
obstacles:
  - picture: {file: lobby.svg, centre: [1.6, 1.24], width: 0.95}
  - text: {text: 水滴科技馆, centre: [1.6, 0.5], height: 0.32}
    colour: "#fff6e2"
  - polygon: [[0.42, 0.4], [0.47, 0.4], [0.53, 0.29], [0.63, 0.22], [0.8, 0.19], [2.4, 0.19], [2.57, 0.22],
              [2.67, 0.29], [2.73, 0.4], [2.78, 0.4], [2.72, 0.26], [2.6, 0.18], [2.41, 0.145], [0.79, 0.145],
              [0.6, 0.18], [0.48, 0.26]]
    colour: "#ffb84d"
