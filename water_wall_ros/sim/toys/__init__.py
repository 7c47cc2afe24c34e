"""Things for the water to do: toys, goals and their ladder, and the idle show.

Toys move inside the water's substeps, as `fluid.rigid` bodies. This package gives them their shapes and
loads, and brings them back.
"""
