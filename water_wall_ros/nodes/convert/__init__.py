"""Conversion between ROS messages and the library's own types."""
