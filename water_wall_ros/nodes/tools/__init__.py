"""What the commands need of ROS: their short-lived nodes, and the offline reader of messages."""
