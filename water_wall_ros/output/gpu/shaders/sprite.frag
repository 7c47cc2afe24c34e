#version 330 core

uniform sampler2D image;

in vec2 share;
flat in float opacity;
out vec4 colour;

void main() {
    colour = texture(image, share) * opacity;
}
