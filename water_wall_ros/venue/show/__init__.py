"""Show control: opening hours, the playlist, OSC and TUIO."""
