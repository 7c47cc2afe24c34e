# The hands in one camera frame, sent even when there are none. The stamp is the frame's.
std_msgs/Header header
string source   # names the camera
bool live       # from a real sensor in real time
uint32 width    # of the image, in pixels
uint32 height
Hand[] hands
