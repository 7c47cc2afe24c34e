"""The water: weakly compressible smoothed-particle hydrodynamics, compiled with numba."""
