# All live pointers of one source. A source that is silent for 0.3 s has let go.
std_msgs/Header header   # an empty frame_id means "wall"
string source
bool live                # from a real sensor in real time
Pointer[] pointers
