"""Hears the world, and synthesises what it would sound like. No recording is used."""
