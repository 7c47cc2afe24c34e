"""From camera images to pointers: tracking, identity, grips and smoothing."""
