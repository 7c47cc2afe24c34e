# A fresh nonce from the rewards node. A Catch must carry a recent one.
std_msgs/Header header
uint8[] nonce
