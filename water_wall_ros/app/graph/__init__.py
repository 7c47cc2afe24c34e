"""The one description of the node graph, shared by `ros2 launch` and `water-wall start`."""
