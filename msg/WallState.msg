# What the staff have switched.
std_msgs/Header header
bool paused   # the water stands still
bool blank    # the projectors show black
