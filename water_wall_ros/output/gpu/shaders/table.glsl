// The table of a frame's overlays. Each quad is three texels and six vertices, and lengths are in pixels.

uniform sampler2D table;

layout(std140) uniform Frame {
    vec2 frame_size;
    vec2 wall_origin;
    vec2 wall_metre;  // a metre to the right, and a metre up
};

const int TABLE_WIDTH = 1024;
const vec2 CORNERS[6] = vec2[](vec2(0, 0), vec2(1, 0), vec2(0, 1), vec2(0, 1), vec2(1, 0), vec2(1, 1));

vec4 texel(int index) {
    return texelFetch(table, ivec2(index % TABLE_WIDTH, index / TABLE_WIDTH), 0);
}

vec4 quad_part(int vertex, int part) {
    return texel(vertex / 6 * 3 + part);
}

vec4 pixel_to_clip(vec2 pixel) {
    return vec4(2.0 * pixel / frame_size - 1.0, 0.0, 1.0);
}
