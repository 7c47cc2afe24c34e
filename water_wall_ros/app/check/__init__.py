"""Proves a scene by playing it: first untouched, and then with its solution."""
