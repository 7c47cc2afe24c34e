"""State to pixels: the picture, and the window and video that show it.

`stage` gathers a view, and `painters` draw it through `canvas`, which `cpu` and `gpu` each implement. A
sprite must be cached and never changed, since the GPU keeps a texture for each array.

Cursors are not predicted ahead. Carrying one on at its own speed makes it overshoot at each sharp turn, and
parts it from the end of its line.
"""
