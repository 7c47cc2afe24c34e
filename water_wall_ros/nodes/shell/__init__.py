"""What every node is made of: the base class, its main loop, parameters and inboxes."""
