"""The staff's web page, and all behind it that needs no ROS."""
