#version 330 core
// A node of the mesh that carries the flat picture onto the projector's frame. All places run from 0 to 1.

uniform bool to_memory;

in vec2 frame_place;     // from the top left
in vec2 image_place;     // from the top left
in vec2 viewport_place;  // from the bottom left, as on the wall
out vec2 share;
out vec2 in_viewport;

void main() {
    share = image_place;
    in_viewport = viewport_place;
    gl_Position = vec4((2.0 * frame_place - 1.0) * vec2(1.0, to_memory ? 1.0 : -1.0), 0.0, 1.0);
}
