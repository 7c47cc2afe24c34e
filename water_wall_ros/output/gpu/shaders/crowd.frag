#version 330 core
// Adds up the moments of the water around a cell, with the weight (1 - r^2/R^2)^2. The first sum is 1 inside it.

in vec2 offset;
flat in float mass;
flat in float foam;
in float phase;
flat in vec2 slope;
flat in vec3 dye;
layout(location = 0) out vec4 crowd_sum;   // water, foam, and the way to the neighbours
layout(location = 1) out vec4 spread_sum;  // that way's xx, xy and yy; and the dye's red
layout(location = 2) out vec4 swirl_sum;   // the slope of the long waves; and the dye's green and blue

const float RADIUS = 3.4;

void main() {
    float rest = max(1.0 - dot(offset, offset) / (RADIUS * RADIUS), 0.0);
    float weight = mass * rest * rest;
    crowd_sum = weight * vec4(1.0, foam, -offset);
    spread_sum = weight * vec4(offset.x * offset, offset.y * offset.y, dye.r);
    swirl_sum = weight * vec4(slope * sin(phase), dye.gb);
}
