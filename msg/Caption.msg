# Words that stand above the water.
string[] languages         # at most 32; an empty one stands for all
string[] texts             # one for each language, of at most 200 characters and 8 lines
geometry_msgs/Point centre
float64 height             # of a line, in metres
string colour
