"""Hears the world, and synthesises what it would sound like. No recording is used.

`physics` sums the water up in strips. Hiss and babble are loops of ringing bubbles over noise, computed at
the start, whose loudness grows with the square root of the water and levels off.
"""
