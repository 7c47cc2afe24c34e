"""How each thing on the wall looks. A painter draws through the canvas."""
