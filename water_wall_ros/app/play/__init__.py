"""The wall in one process, with no ROS."""
