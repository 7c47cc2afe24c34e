#version 330 core
// Adds a particle's amounts to the fine grid. The alphas are not added: the largest is kept.

const int HOLES = 4;

in vec2 in_ellipse;
in vec2 offset;
in vec4 phases;
flat in vec4 amounts;
flat in vec4 slopes;
flat in vec3 holes[HOLES];
layout(location = 0) out vec4 body_sum;    // density, foam and falling; how deep in a hole of the lace
layout(location = 1) out vec4 ripple_sum;  // slope and streaks; the heaviest particle's weight

void main() {
    float rest = 1.0 - dot(in_ellipse, in_ellipse);
    if (rest <= 0.0) {
        discard;
    }
    float weight = amounts.x * rest * rest;
    vec4 waves = sin(phases);
    float in_hole = 0.0;
    for (int hole = 0; hole < HOLES; hole++) {
        in_hole = max(in_hole, 1.0 - length(offset - holes[hole].xy) / holes[hole].z);
    }
    body_sum = vec4(weight * vec3(1.0, amounts.yz), in_hole);
    vec2 slope = waves.x * slopes.xy + waves.y * slopes.zw;
    ripple_sum = weight * vec4(slope, amounts.w * (waves.z + 0.7 * waves.w), 1.0);
}
