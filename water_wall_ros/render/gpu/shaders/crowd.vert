#version 330 core
// Spreads a particle over its neighbourhood, on the coarse grid.
#include "wall.glsl"
#include "particle.glsl"

out vec2 offset;  // from the particle, in grains
flat out float mass;
flat out float foam;
flat out float speed;

// In grains, as in crowd.frag.
const float RADIUS = 3.4;

void main() {
    Particle particle = mirrored(this_particle(), quad_number(), 2.0 * RADIUS * grain);
    offset = RADIUS * quad_corner();
    mass = square(spacing / grain) * 3.0 / (PI * RADIUS * RADIUS);
    foam = particle.foam;
    speed = length(particle.velocity);
    gl_Position = particle.exists ? to_clip(in_grid(particle.place + offset * grain)) : NOWHERE;
}
