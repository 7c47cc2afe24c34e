"""Where pictures go, and what comes back: the window, touch and video."""
