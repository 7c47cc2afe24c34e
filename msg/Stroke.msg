# An unbroken piece of ink: a polyline in metres.
uint32 id
float32 radius
float32 seconds_left   # until it is gone, counted from the Ink's stamp
float32[] x
float32[] y
uint32 colour          # counts up with each stroke drawn; the pieces of a split stroke share it
