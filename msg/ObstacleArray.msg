# All moving obstacles of one source. They go when it is silent for 0.3 s.
std_msgs/Header header   # an empty frame_id means "wall"
string source
Obstacle[] obstacles
