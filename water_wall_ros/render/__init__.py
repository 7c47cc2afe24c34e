"""State to pixels: the picture, and the window and video that show it."""
