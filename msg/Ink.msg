# All ink on the wall.
std_msgs/Header header
Stroke[] strokes
