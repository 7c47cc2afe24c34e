# Where a toy is, and how it moves. Its shape is in the Scenery.
string name
float64 x       # metres
float64 y
float64 angle   # radians anticlockwise since the start; it is not wrapped
float64 vx      # metres a second
float64 vy
float64 spin    # radians a second
