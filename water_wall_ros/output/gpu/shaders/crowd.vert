#version 330 core
// Spreads a particle over its neighbourhood, on the coarse grid, with a patch of one long wave.
#include "wall.glsl"
#include "particle.glsl"

out vec2 offset;  // from the particle, in grains
flat out float mass;
flat out float foam;
out float phase;
flat out vec2 slope;
flat out vec3 dye;

// In grains, as in crowd.frag.
const float RADIUS = 3.4;

void main() {
    Particle particle = mirrored(this_particle(), quad_number(), 2.0 * RADIUS * grain);
    offset = RADIUS * quad_corner();
    mass = square(spacing / grain) * 3.0 / (PI * RADIUS * RADIUS);
    foam = particle.foam;
    dye = this_dye();
    vec4 chance = luck(0);
    vec2 way = drawn_out(particle, chance.x);
    phase = TAU * (chance.y + dot(offset, way) / mix(3.5, 7.0, chance.z));
    slope = way * stir(particle);
    gl_Position = particle.exists ? to_clip(in_grid(particle.place + offset * grain)) : NOWHERE;
}
