#version 330 core
// One triangle that covers the target.

out vec2 share;  // of the way across the target

void main() {
    share = 2.0 * vec2(gl_VertexID & 1, gl_VertexID >> 1);
    gl_Position = vec4(2.0 * share - 1.0, 0.0, 1.0);
}
