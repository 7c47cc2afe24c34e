#version 330 core
// Blurs the crowd, first sideways and then upright. The result is:
//   x  depth: 0 far from water, 0.5 at a pool's edge, and 1 well inside
//   y  mist, which hangs around and above foam that is open to the air
//   z  the share of the way up toward the light that is under water
#include "wall.glsl"

uniform sampler2D image;
uniform bool upright;

in vec2 share;
out vec4 blurred;

const int TAPS = 8;
// In usual grains.
const float STEP = 1.5, MIST_RISE = 3.0, OVERHEAD_STEP = 2.0;

vec2 source_at(vec2 grains) {
    vec2 value = texture(image, share + grains * usual_grain / grid_extent).xy;
    return upright ? value : vec2(min(1.2 * value.x, 1.0), value.y * fade(0.5, 1.0, value.x));
}

void main() {
    vec2 way = upright ? vec2(0.0, STEP) : vec2(STEP, 0.0);
    vec3 sums = vec3(0.0);
    vec2 weights = vec2(0.0);
    for (int tap = -TAPS; tap <= TAPS; tap++) {
        float along = float(tap);
        vec2 weight = exp(-vec2(square(along / 3.2), square((along + way.y * MIST_RISE / 2.0) / 4.2)));
        sums.xy += weight * source_at(along * way);
        weights += weight;
        if (upright) {
            sums.z += source_at(vec2(0.0, float(tap + TAPS) * OVERHEAD_STEP)).x;
        }
    }
    blurred = vec4(sums / vec3(weights, 2 * TAPS + 1), 1.0);
}
