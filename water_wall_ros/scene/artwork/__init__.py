"""Turns pictures and text into outlines for the water, and into images small enough to send."""
