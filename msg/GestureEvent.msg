# A hand's grip has changed. A hand that leaves while closed changes to OPEN.
std_msgs/Header header
string source
uint32 id
uint8 grip            # Pointer.OPEN, PINCH or FIST
uint8 previous_grip
geometry_msgs/Point position
