"""What visitors draw: strokes, erasing and history."""
