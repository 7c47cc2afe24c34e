# Wall to projector. Press Ctrl+A in the wall's window to adjust.
version: 1
corners:
- [0.05, 0.03]
- [1.0, 0.0]
- [1.0, 1.0]
- [0.0, 1.0]
mesh_x:
- [0.0, 0.5, 1.0]
- [0.0, 0.525063, 1.0]
- [0.0, 0.5, 1.0]
mesh_y:
- [0.0, 0.0, 0.0]
- [0.5, 0.485372, 0.5]
- [1.0, 1.0, 1.0]
