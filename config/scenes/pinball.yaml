# Streams that scatter off pegs, diamonds and wedges into a trough.
version: 3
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
# On a wall of its shape, a layout replaces the keys above. If you edit a copy, edit or delete its layouts.
layouts:
  - size: [4.8, 1.8]
    emitters:
      - {from: 0.52, to: 0.68, speed: 1.2}
      - {from: 1.72, to: 1.88, speed: 1.2}
      - {from: 2.92, to: 3.08, speed: 1.2}
      - {from: 4.12, to: 4.28, speed: 1.2}
    water:
      - {min: [0, 0], max: [4.8, 0.28]}
    obstacles:
      - circle: {centre: [0.6, 1.35], radius: 0.07}
      - circle: {centre: [1.8, 1.35], radius: 0.07}
      - circle: {centre: [3, 1.35], radius: 0.07}
      - circle: {centre: [4.2, 1.35], radius: 0.07}
      - circle: {centre: [0.3, 1], radius: 0.07}
      - circle: {centre: [0.9, 1], radius: 0.07}
      - circle: {centre: [1.5, 1], radius: 0.07}
      - circle: {centre: [2.1, 1], radius: 0.07}
      - circle: {centre: [2.7, 1], radius: 0.07}
      - circle: {centre: [3.3, 1], radius: 0.07}
      - circle: {centre: [3.9, 1], radius: 0.07}
      - circle: {centre: [4.5, 1], radius: 0.07}
      - box: {centre: [1.2, 0.7], size: [0.16, 0.16], angle_deg: 45}
      - box: {centre: [2.4, 0.7], size: [0.16, 0.16], angle_deg: 45}
      - box: {centre: [3.6, 0.7], size: [0.16, 0.16], angle_deg: 45}
      - polygon: [[0.42, 0.55], [0.78, 0.55], [0.6, 0.72]]
      - polygon: [[1.62, 0.55], [1.98, 0.55], [1.8, 0.72]]
      - polygon: [[2.82, 0.55], [3.18, 0.55], [3, 0.72]]
      - polygon: [[4.02, 0.55], [4.38, 0.55], [4.2, 0.72]]
  - size: [1.8, 3.2]
    emitters:
      - {from: 0.47, to: 0.63, speed: 1.2}
      - {from: 1.17, to: 1.33, speed: 1.2}
    water:
      - {min: [0, 0], max: [1.8, 0.4]}
    obstacles:
      - polygon: [[-0.1, 0], [0.2, 0], [0.093, 0.17], [0.02, 0.22], [-0.1, 0.22]]
      - polygon: [[1.9, 0], [1.6, 0], [1.707, 0.17], [1.78, 0.22], [1.9, 0.22]]
      - line: [[0, 0.75], [0, 3]]
      - line: [[1.8, 0.75], [1.8, 3]]
      - circle: {centre: [0.55, 2.75], radius: 0.07}
      - circle: {centre: [1.25, 2.75], radius: 0.07}
      - circle: {centre: [0.22, 2.35], radius: 0.07}
      - circle: {centre: [0.9, 2.35], radius: 0.07}
      - circle: {centre: [1.58, 2.35], radius: 0.07}
      - box: {centre: [0.55, 1.9], size: [0.16, 0.16], angle_deg: 45}
      - box: {centre: [1.25, 1.9], size: [0.16, 0.16], angle_deg: 45}
      - circle: {centre: [0.22, 1.45], radius: 0.07}
      - circle: {centre: [0.9, 1.45], radius: 0.07}
      - circle: {centre: [1.58, 1.45], radius: 0.07}
      - circle: {centre: [0.55, 1.05], radius: 0.07}
      - circle: {centre: [1.25, 1.05], radius: 0.07}
      - polygon: [[0.72, 0.65], [1.08, 0.65], [0.9, 0.82]]
