# Streams that scatter off pegs, diamonds and wedges into a trough.
version: 2
title: {en: Pinball, zh: 弹珠台}
emitters:
  - {from: 0.52, to: 0.68, speed: 1.2}
  - {from: 1.52, to: 1.68, speed: 1.2}
  - {from: 2.52, to: 2.68, speed: 1.2}
solid_edges: [bottom]
water:
  - {min: [0, 0], max: [3.2, 0.25]}
obstacles:
  - circle: {centre: [0.6, 1.35], radius: 0.07}
  - circle: {centre: [1.6, 1.35], radius: 0.07}
  - circle: {centre: [2.6, 1.35], radius: 0.07}
  - circle: {centre: [0.3, 1.0], radius: 0.07}
  - circle: {centre: [0.9, 1.0], radius: 0.07}
  - circle: {centre: [1.3, 1.0], radius: 0.07}
  - circle: {centre: [1.9, 1.0], radius: 0.07}
  - circle: {centre: [2.3, 1.0], radius: 0.07}
  - circle: {centre: [2.9, 1.0], radius: 0.07}
  - box: {centre: [1.1, 0.68], size: [0.16, 0.16], angle_deg: 45}
  - box: {centre: [2.1, 0.68], size: [0.16, 0.16], angle_deg: 45}
  - polygon: [[0.32, 0.55], [0.68, 0.55], [0.5, 0.72]]
  - polygon: [[1.42, 0.55], [1.78, 0.55], [1.6, 0.72]]
  - polygon: [[2.52, 0.55], [2.88, 0.55], [2.7, 0.72]]
