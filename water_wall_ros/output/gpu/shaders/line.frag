#version 330 core
// Colours a pixel by its distance from the nearest segment, so that joints are no darker than the rest.
#include "table.glsl"

flat in ivec2 segments;
flat in vec4 paint;
flat in vec3 pen;
out vec4 colour;

float distance_to(vec4 segment) {
    vec2 offset = gl_FragCoord.xy - segment.xy, span = segment.zw - segment.xy;
    return length(offset - span * clamp(dot(offset, span) / max(dot(span, span), 1e-6), 0.0, 1.0));
}

void main() {
    float radius = max(pen.x, 0.3), glow = pen.y, edge = pen.z;
    float reach = pen.x + glow + 1.0;
    float away = reach;
    for (int index = 0; index < segments.y; index++) {
        away = min(away, distance_to(texel(segments.x + index)));
    }

    vec3 tint = paint.rgb;
    float alpha = clamp(radius - away + 0.5, 0.0, 1.0);
    if (edge > 0.0) {
        alpha *= 0.24 + 0.7 * exp(min(away - radius + 1.0, 0.0) / edge);
    }
    if (glow > 0.0) {
        float halo = clamp((reach - away) / (reach - radius), 0.0, 1.0);
        float off_core = away / (0.55 * radius);
        alpha = mix(alpha, 1.0, 0.5 * halo * halo * sqrt(halo));
        tint = mix(tint, vec3(1.0), 0.85 * exp(-off_core * off_core));
    }
    colour = vec4(tint, 1.0) * alpha * paint.a;
}
