# The idle show. Its line steers the water, but is no part of the Ink.
std_msgs/Header header
float64 seconds            # for which it has played
geometry_msgs/Point centre # of the rim of its cup
float64 size               # the length that its cup and hand are measured in, in metres
