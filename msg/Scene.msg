# The fixed part of the wall, in metres.
std_msgs/Header header
string name
float32 width
float32 height
float32 spacing   # between particles at rest
Obstacle[] obstacles
Basin[] basins
