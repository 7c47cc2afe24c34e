"""The simulated visitor: a drawn hand that goes through MediaPipe like a real one."""
