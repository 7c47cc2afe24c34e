"""Keeps the nodes running: the runner, heartbeats, restarts and the mending of shared memory."""
