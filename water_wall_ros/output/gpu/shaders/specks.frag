#version 330 core
// A drop is a streak that tapers at both ends, and a bubble is a ring with a glint.
#include "wall.glsl"

in vec2 offset;
flat in vec3 shape;
flat in vec4 paint;
out vec4 colour;

void main() {
    float half_length = shape.x + shape.y;
    // Squeezed along its path, it is a disc.
    vec2 from_middle = vec2(offset.x * (shape.y + 0.5) / (half_length + 0.5), offset.y);
    float radius = shape.y, inside = radius + 0.5 - length(from_middle);
    float alpha = saturate(inside) * (1.0 - 0.8 * square(offset.x / (half_length + 0.5)) * shape.x / half_length);

    // One that is a few pixels wide is clear in the middle.
    float clear = saturate((inside - 1.0) / max(0.3 * radius, 0.8)) * mix(0.6 * square(radius / half_length), 0.9, shape.z);
    float glint = fade(0.15, 0.4, length(from_middle / radius - 0.45 * LAMP));
    colour = vec4(paint.rgb, 1.0) * paint.a * alpha * (1.0 - clear * (1.0 - glint));
}
