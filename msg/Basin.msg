# A named upright box on the wall. Its fill is published on basins/NAME.
string name
geometry_msgs/Point min
geometry_msgs/Point max
