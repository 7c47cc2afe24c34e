"""The plain data that every part of the wall speaks in: pointers, shapes, state and their limits."""
