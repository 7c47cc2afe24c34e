"""The back end that draws with OpenGL 3.3. Its shaders are in `shaders/`.

They run in this order: `crowd` and `haze` (the nearby water, on a coarse grid), `body`, `water`, `specks`,
`figures`, `line` and `sprite`, all flat and upright, and last `warp`. Nothing is kept from frame to frame:
fine detail follows from a particle's id, so it moves with the water.
"""
