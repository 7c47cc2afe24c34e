#version 330 core
// One sprite, turned about its centre, which alone is in metres.
#include "table.glsl"

out vec2 share;
flat out float opacity;

void main() {
    vec2 centre = wall_origin + wall_metre * quad_part(gl_VertexID, 0).xy;
    vec4 pose = quad_part(gl_VertexID, 1);
    vec2 size = quad_part(gl_VertexID, 2).xy;
    float angle = pose.x, zoom = pose.y, squeeze = pose.z;
    opacity = clamp(pose.w, 0.0, 1.0);
    share = CORNERS[gl_VertexID % 6];

    if (angle == 0.0 && zoom == 1.0 && squeeze == 1.0) {
        // Pixel for pixel, which keeps text and QR codes sharp.
        gl_Position = pixel_to_clip(floor(centre - size / 2.0 + 0.5) + share * size);
    } else {
        mat2 turn = mat2(cos(angle), -sin(angle), sin(angle), cos(angle));
        gl_Position = pixel_to_clip(centre + turn * ((share - 0.5) * size * zoom * vec2(squeeze, 1.0)));
    }
}
