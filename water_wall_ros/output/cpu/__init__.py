"""Pixels on the CPU: the canvas, and the water.

`particles` maps positions to pixels, so a warp resamples nothing. `field` spreads each as an ellipse,
`lighting` works at that grid's nodes, `shading` on wet pixels alone, and `spray` and `specks` add the detail.
"""
