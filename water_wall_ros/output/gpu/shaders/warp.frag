#version 330 core
// Fades each overlap so that two projectors add up to full brightness in light, which is a pixel's value to the
// power gamma. The other edges are only smoothed.

uniform sampler2D image;
uniform vec4 overlaps;  // left, bottom, right and top, as shares of the viewport
uniform float gamma;
uniform bool to_memory;

in vec2 share;
in vec2 in_viewport;
out vec4 colour;

void main() {
    vec4 insets = vec4(in_viewport, 1.0 - in_viewport);
    vec4 edges = clamp(insets / fwidth(in_viewport).xyxy + 0.5, 0.0, 1.0);
    vec4 fades = smoothstep(0.0, 1.0, insets / max(overlaps, 1e-6));
    float light = max(fades.x * fades.y * fades.z * fades.w, 1e-9);
    vec3 shown = texture(image, share).rgb * edges.x * edges.y * edges.z * edges.w * pow(light, 1.0 / gamma);
    colour = vec4(to_memory ? shown.bgr : shown, 1.0);
}
