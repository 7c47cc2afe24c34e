# Two like wheels under two like streams, and a bucket and a seesaw that work by weight.
version: 3
title: {en: "Lesson: water power", zh: 课堂：水力}
captions:
  - {text: &idea {en: Water that falls farther pushes harder, zh: 水落得越高，力量越大},
     at: [1.6, 0.1], height: 0.085}
  - {text: &task {en: "Can you turn a wheel backwards?", zh: 能让水车倒着转吗？}, at: [1.6, 0.22], height: 0.06, colour: "#ffd060"}
emitters:
  - {from: 0.2, to: 0.28, speed: 1.2}
  - {from: 1.15, to: 1.23, speed: 1.2}
  - {from: 2.275, to: 2.325, speed: 1.2}
toys:
  - wheel: {name: high, centre: [0.46, 1.4], radius: 0.28}
  - wheel: {name: low, centre: [1.41, 0.6], radius: 0.28}
  - bucket: {name: tipper, centre: [2.28, 1.25], size: [0.25, 0.3]}
  - seesaw: {name: plank, centre: [2.5, 0.55], length: 0.9}
# On a wall of its shape, a layout replaces the keys above. If you edit a copy, edit or delete its layouts.
layouts:
  - size: [1.8, 3.2]
    captions:
      - {text: *idea, at: [0.9, 0.14], height: 0.075}
      - {text: *task, at: [0.9, 0.28], height: 0.06, colour: "#ffd060"}
    emitters:
      - {from: 0.51, to: 0.59, speed: 1.2}
      - {from: 1.1, to: 1.18, speed: 1.2}
      - {from: 1.395, to: 1.445, speed: 1.2}
    toys:
      - wheel: {name: high, centre: [0.92, 2.8], radius: 0.28}
      - wheel: {name: low, centre: [0.33, 1.5], radius: 0.28}
      - bucket: {name: tipper, centre: [1.4, 2.1], size: [0.25, 0.3]}
      - seesaw: {name: plank, centre: [1.35, 1.1], length: 0.8}
