"""What to show: the view of each frame, gathered from what the other nodes say."""
