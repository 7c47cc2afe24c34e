"""The back end that draws with OpenGL 3.3. Its shaders are in `shaders/`."""
