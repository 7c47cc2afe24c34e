# All of the scene's goals.
std_msgs/Header header
Goal[] goals
