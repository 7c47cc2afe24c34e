"""Keeps the nodes running: the runner, heartbeats, restarts and shared memory."""
