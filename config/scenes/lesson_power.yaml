# Two like wheels under two like streams, and a bucket and a seesaw that work by weight.
version: 2
title: {en: "Lesson: water power", zh: 课堂：水力}
captions:
  - {text: {en: Water that falls farther pushes harder, zh: 水落得越高，力量越大}, at: [1.6, 0.1], height: 0.085}
  - {text: {en: "Can you turn a wheel backwards?", zh: 能让水车倒着转吗？}, at: [1.6, 0.22], height: 0.06, colour: "#ffd060"}
emitters:
  - {from: 0.21, to: 0.27, speed: 1.2}
  - {from: 1.16, to: 1.22, speed: 1.2}
  - {from: 2.28, to: 2.32, speed: 1.2}
toys:
  - wheel: {name: high, centre: [0.46, 1.4], radius: 0.28}
  - wheel: {name: low, centre: [1.41, 0.6], radius: 0.28}
  - bucket: {name: tipper, centre: [2.28, 1.25], size: [0.25, 0.3]}
  - seesaw: {name: plank, centre: [2.5, 0.55], length: 0.9}
