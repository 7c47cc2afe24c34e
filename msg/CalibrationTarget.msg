# The target to pinch during calibration. The wall shows it in place of the water, until none has come for 1 s.
std_msgs/Header header
geometry_msgs/Point position
uint32 index       # from 0
uint32 count
float32 progress   # 0..1, as the pinch is held still
string caption
