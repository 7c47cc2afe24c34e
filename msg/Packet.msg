# A red packet.
uint8 FALLING=0
uint8 HELD=1

uint32 id
uint8 state
geometry_msgs/Point position
geometry_msgs/Vector3 velocity
float32 angle     # radians, anticlockwise
float32 radius    # centre to corner
float32 opening   # rises from 0 to 1 while it is held
