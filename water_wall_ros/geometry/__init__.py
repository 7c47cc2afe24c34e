"""Intersection tests on scalars and small tuples, callable from Python and from compiled kernels."""
