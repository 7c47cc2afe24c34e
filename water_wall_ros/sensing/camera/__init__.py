"""Pictures from devices, files, streams and the simulated visitor, and the encodings of ROS drivers."""
