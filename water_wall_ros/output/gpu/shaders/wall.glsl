// What every pass over the wall knows. Lengths are in metres, with y up, and colours run from 0 to 1.

layout(std140) uniform Wall {
    vec4 shallow_colour;
    vec4 deep_colour;
    vec2 frame_corner;  // the top left
    vec2 frame_extent;  // to the bottom right
    vec2 grid_corner;   // the bottom left of the coarse and fine grids
    vec2 grid_extent;
    vec2 wall_size;
    float spacing;      // between particles at rest
    float grain;        // the width that a particle is drawn with: its spacing, unless pixels are coarser
    float pixel;
    float cell;         // of the fine grid
    float usual_grain;  // what is measured in this looks the same at any detail
};

const float PI = 3.14159265, TAU = 2.0 * PI;

// The way toward the light that everything is shaded by.
const vec2 LAMP = vec2(-0.66, 0.75);

vec2 in_grid(vec2 place) {
    return (place - grid_corner) / grid_extent;
}

vec2 in_frame(vec2 place) {
    return (place - frame_corner) / frame_extent;
}

vec4 to_clip(vec2 share) {
    return vec4(2.0 * share - 1.0, 0.0, 1.0);
}

float saturate(float value) {
    return clamp(value, 0.0, 1.0);
}

float square(float value) {
    return value * value;
}

// 1 up to `start`, and 0 from `end` on.
float fade(float start, float end, float value) {
    return 1.0 - smoothstep(start, end, value);
}

float brightness(vec3 colour) {
    return dot(colour, vec3(0.3, 0.55, 0.15));
}

// 1 amid a sheet, whose water is as dense far off as it is near by, and 0 in a stream.
float wideness(float crowd, float depth) {
    return smoothstep(0.75, 1.05, depth / max(crowd, 0.01)) * smoothstep(0.08, 0.14, crowd);
}

// A dye as it is drawn, with less grey. The share is DYE_VIVIDNESS in model/scenery.py.
vec3 vivid(vec3 dye) {
    float grey = 0.6 * min(min(dye.r, dye.g), dye.b), most = max(max(dye.r, dye.g), dye.b);
    return (dye - grey) * most / max(most - grey, 1e-4);
}

vec2 heading(float turns) {
    return vec2(cos(TAU * turns), sin(TAU * turns));
}
