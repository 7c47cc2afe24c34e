# A museum's logo under a stream, and its name standing in a dish of water. Put your own in their place.
version: 3
title: {en: Lobby, zh: 大厅}
look: {water_colour: "#2fd6d0", deep_water_colour: "#05468c", backdrop_colour: "#171a44"}
captions:
  - {text: &welcome {en: Water Drop Science Museum, zh: 欢迎光临}, at: [1.6, 0.075], height: 0.07,
     colour: "#fff6e2"}
emitters:
  - {from: 0.14, to: 0.22, speed: 1.2}
  - {from: 0.66, to: 0.74, speed: 1.2}
  - {from: 1.52, to: 1.68, speed: 1.2}
  - {from: 2.46, to: 2.54, speed: 1.2}
  - {from: 2.98, to: 3.06, speed: 1.2}
water:
  - {min: [0.62, 0.2], max: [2.58, 0.44]}
obstacles:
  - picture: {file: &logo lobby.svg, centre: [1.6, 1.24], width: 0.95}
  - text: {text: &name 水滴科技馆, centre: [1.6, 0.6], height: 0.32}
    colour: "#fff6e2"
  - polygon: [[0.42, 0.4], [0.47, 0.4], [0.53, 0.29], [0.63, 0.22], [0.8, 0.19], [2.4, 0.19], [2.57, 0.22],
              [2.67, 0.29], [2.73, 0.4], [2.78, 0.4], [2.72, 0.26], [2.6, 0.18], [2.41, 0.145], [0.79, 0.145],
              [0.6, 0.18], [0.48, 0.26]]
    colour: "#ffb84d"
# On a wall of its shape, a layout replaces the keys above. If you edit a copy, edit or delete its layouts.
layouts:
  - size: [1.8, 3.2]
    captions:
      - {text: *welcome, at: [0.9, 0.2], height: 0.09, colour: "#fff6e2"}
    emitters:
      - {from: 0.18, to: 0.26, speed: 1.2}
      - {from: 0.82, to: 0.98, speed: 1.2}
      - {from: 1.54, to: 1.62, speed: 1.2}
    water:
      - {min: [0.25, 0.46], max: [1.55, 0.86]}
    obstacles:
      - picture: {file: *logo, centre: [0.9, 2.1], width: 1.25}
      - text: {text: *name, centre: [0.9, 1], height: 0.28}
        colour: "#fff6e2"
      - polygon: [[0.08, 0.78], [0.12, 0.78], [0.16, 0.59], [0.25, 0.46], [0.42, 0.4], [1.38, 0.4],
                  [1.55, 0.46], [1.64, 0.59], [1.68, 0.78], [1.72, 0.78], [1.68, 0.57], [1.58, 0.42],
                  [1.39, 0.355], [0.41, 0.355], [0.22, 0.42], [0.12, 0.57]]
        colour: "#ffb84d"
