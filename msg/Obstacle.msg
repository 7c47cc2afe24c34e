# A solid shape on the wall, in metres.
uint8 CIRCLE=0    # points: the centre
uint8 CAPSULE=1   # points: the two ends, or more for a chain of capsules
uint8 BOX=2       # points: four corners in order, or two opposite corners of an upright box
uint8 POLYGON=3   # points: the corners in order; convex

uint32 id         # unique within its source
uint8 shape
geometry_msgs/Point[] points
float32 radius    # of a circle or capsule
