"""The wall's world: water, ink, packets and toys, and the simulation that keeps it going."""
