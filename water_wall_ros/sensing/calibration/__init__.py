"""Maps from a camera's image to the wall, and from the wall to a projector's picture."""
