#version 330 core
// Adds a particle's amounts to the fine grid. The alphas are not added: the largest is kept.

in vec2 in_ellipse;
in vec2 offset;
in vec4 phases;
flat in vec4 amounts;
flat in vec4 slopes;
flat in vec3 hole;
layout(location = 0) out vec4 body_sum;    // density, foam and falling; how deep in a hole of the lace
layout(location = 1) out vec4 ripple_sum;  // slope and streaks; the heaviest particle's weight

void main() {
    float rest = 1.0 - dot(in_ellipse, in_ellipse);
    if (rest <= 0.0) {
        discard;
    }
    float weight = amounts.x * rest * rest;
    vec4 waves = sin(phases);
    body_sum = vec4(weight * vec3(1.0, amounts.yz), 1.0 - length(offset - hole.xy) / hole.z);
    vec2 slope = amounts.w * (waves.x * slopes.xy + waves.y * slopes.zw);
    ripple_sum = weight * vec4(slope, waves.z + 0.8 * waves.w, 1.0);
}
