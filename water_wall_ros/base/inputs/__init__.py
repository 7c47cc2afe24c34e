"""What reaches the wall from outside, kept as state with timeouts."""
