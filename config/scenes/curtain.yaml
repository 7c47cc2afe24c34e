# One sheet of water from edge to edge. A hand or a line parts it.
version: 2
title: {en: Curtain, zh: 水帘}
emitters:
  - {from: 0, to: 3.2, speed: 1.2}
