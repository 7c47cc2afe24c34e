"""Thin rclpy shells around the library, one for each process."""
