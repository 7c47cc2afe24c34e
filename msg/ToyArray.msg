# All of the scene's toys, in the order of its file.
std_msgs/Header header
Toy[] toys
