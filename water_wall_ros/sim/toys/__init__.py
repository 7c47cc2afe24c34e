"""Things for the water to do: toys, goals and their ladder, and the idle show.

`fluid.rigid` trades impulses between water and toys in every substep, and pymunk settles all other contacts
once a step. A push that pymunk gives in two steps running is carried through the next one's substeps. Without
that, a toy at rest would sink into its support in each step, and stir the water.
"""
