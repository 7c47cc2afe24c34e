#version 330 core
// People as softly lit figures, from the distance to their outlines alone.
#include "wall.glsl"

uniform sampler2D image;  // the distance, and 1 near someone who blocks the water
uniform vec3 lit;

in vec2 share;
out vec4 colour;

// How far the glow spreads outside, the bright rim inside, and the light behind that rim.
const float GLOW = 0.06, RIM = 0.02, LIT = 0.11;
const float OPACITY = 0.72;
// Of someone whom the water passes through.
const float FAINT = 0.3;

void main() {
    vec2 figure = texture(image, (frame_corner + share * frame_extent) / wall_size).xy;
    float outside = figure.x;
    float cover = saturate(0.5 - 0.6 * outside / pixel);
    float glow = saturate(1.0 - outside / GLOW);
    float rim = saturate(1.0 + outside / RIM);
    vec3 tint = mix(lit * vec3(0.55, 0.42, 0.85), lit, square(saturate(1.0 + outside / LIT)));
    tint = mix(tint, mix(lit, vec3(1.0), 0.7), rim * rim * cover);
    float alpha = mix(0.3 * glow * glow * glow, OPACITY + 0.25 * rim, cover);
    colour = vec4(tint, 1.0) * alpha * mix(FAINT, 1.0, figure.y);
}
