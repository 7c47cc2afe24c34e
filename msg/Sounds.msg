# What there is to hear. Each array of eight covers the wall in strips, from left to right.
std_msgs/Header header
float32[8] streams    # square metres of falling water, times its speed in metres a second
float32[8] splashes   # square metres of foam
float32[8] drips      # lone drops that have landed since the last message
float32[] knocks      # where a paddle has passed or a toy has struck since then; 0 is the left edge and 1 the right
float32[] catches     # the same for red packets that were opened
float32[] cheers      # and for goals that were reached
bool visitors         # whether any hand, finger or person is on the wall
