# All packets on the wall.
std_msgs/Header header
Packet[] packets
uint32 score   # packets opened in this shower
