#version 330 core
// Stretches an image over the target.

uniform sampler2D image;
uniform bool flipped;  // a window's rows run from the bottom up

in vec2 share;
out vec4 colour;

void main() {
    colour = vec4(textureLod(image, flipped ? vec2(share.x, 1.0 - share.y) : share, 0.0).rgb, 1.0);
}
