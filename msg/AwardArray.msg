# The real coupons that no renderer has finished showing, oldest first.
std_msgs/Header header
Award[] awards
