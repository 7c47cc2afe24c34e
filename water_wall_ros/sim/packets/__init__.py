"""The red-packet game: rigid bodies, catching and showers."""
