"""Things for the water to do: toys, goals and their ladder, and the idle show."""
