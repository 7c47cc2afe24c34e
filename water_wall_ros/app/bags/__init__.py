"""Writes, reads and reruns rosbag2 bags, without ROS."""
