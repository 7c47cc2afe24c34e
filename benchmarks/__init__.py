"""Benchmarks, each run by `./run bench NAME` beside a peer or a baseline."""
