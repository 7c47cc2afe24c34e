"""Pixels on one CPU thread: the canvas, and the water.

`particles` maps positions to pixels, so a warp resamples nothing. `field` spreads each as an ellipse on a
grid, `shading` lights that grid's nodes and paints the wet pixels, and `spray` adds the detail.
"""
