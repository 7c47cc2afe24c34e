"""The water: weakly compressible smoothed-particle hydrodynamics, compiled with numba.

`fluid` is the interface, `stepping` orders the stages of a substep, and `constants` gives each number with
its reason. The tests hold the solver to `benchmarks/fluid/baseline.py`, the same scheme in plain numpy.

Pressure has a ceiling. Density beyond it, and density that a solid adds by appearing, is stored with the
particle as slack and given back slowly. That is why crushed water swells instead of exploding. Where a mover
presses water against ink, the ink wins, and the water waits inside the mover until it leaves.

Three things are there for the look, and are not measured physics: a slight tension that narrows streams and
rounds drops, foam, and a drag on foamy water that lets a stream fill a cup instead of scooping it out.
"""
