#version 330 core
// One tile of a line.
#include "table.glsl"

flat out ivec2 segments;  // the first in the table, and their number
flat out vec4 paint;      // colour and opacity
flat out vec3 pen;        // radius, glow, and the depth of a hollow line's edge

void main() {
    vec4 tile = quad_part(gl_VertexID, 0);
    vec4 sizes = quad_part(gl_VertexID, 2);
    segments = ivec2(tile.zw);
    paint = quad_part(gl_VertexID, 1) / vec4(255.0, 255.0, 255.0, 1.0);
    pen = sizes.xyz;
    gl_Position = pixel_to_clip(tile.xy + sizes.w * CORNERS[gl_VertexID % 6]);
}
