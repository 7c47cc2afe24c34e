# The state of a round of red packets.
uint8 IDLE=0
uint8 COUNTDOWN=1
uint8 PLAYING=2
uint8 RESULTS=3

std_msgs/Header header
uint8 phase
float32 seconds_left   # of this phase
Player[] players       # the best first
