#version 330 core
// The drops, spray and bubbles that a particle carries. They are far smaller than it, and only for the eye. Each
// follows from the particle's id and the time alone, so nothing is kept from frame to frame.
#include "wall.glsl"
#include "particle.glsl"
#include "neighbours.glsl"

uniform sampler2D backdrop;
uniform float seconds;
uniform bool dyed;

out vec2 offset;       // from the speck's middle, along its path and across, in pixels
flat out vec3 shape;   // half its path and its radius, in pixels; 1 for a bubble
flat out vec4 paint;   // colour and opacity

const float SHUTTER_S = 0.0035;
const float GRAVITY = 9.81;
// A speck narrower than this many pixels is drawn fainter instead, so that it does not twinkle.
const float LEAST_RADIUS = 0.6;
// Sizes are those of real drops at this spacing, and grow much more slowly than it does.
const float USUAL_SPACING = 0.016;

struct Speck {
    vec2 place;
    vec2 velocity;
    float radius;
    float opacity;
    bool hollow;
};

// A speck lives again and again: x is how far through its life it is, from 0 to 1, and y which life that is.
vec2 life(float lives_a_second, float chance) {
    float lives = seconds * lives_a_second + chance;
    return vec2(fract(lives), floor(lives));
}

// Water in the open is a cluster of drops, which draw apart as it thins. A sheet sheds only a few.
Speck drop(Particle particle, Neighbours near, int number) {
    vec4 chance = luck(4 + number);
    float speed = length(particle.velocity);
    float sheet = wideness(near.crowd, near.depth) * fade(0.0, 0.15, particle.foam);
    float alone = fade(0.5, 1.0, company(near, speed));
    float frayed = max(fade(0.2, 0.45, near.crowd), fade(0.5, 0.9, near.crowd) * smoothstep(1.5, 4.5, speed));
    vec2 scatter = heading(chance.x) * grain * (0.9 * sqrt(chance.y) + 0.4 * speed * pow(chance.y, 6.0));
    vec2 place = particle.place + scatter + particle.velocity * 0.02 * (fract(7.0 * chance.w) - 0.5);
    float radius = number == 0 ? mix(0.0022, 0.004, chance.z) : mix(0.0006, 0.002, chance.z * square(chance.z));
    float opacity = max(alone, frayed * float(number > 0));
    opacity *= fade(0.0, 0.1, 0.95 * sheet - fract(29.0 * chance.x));
    return Speck(place, particle.velocity, radius, opacity * (number == 0 ? 1.0 : mix(0.55, 1.0, chance.w)), false);
}

// An impact throws spray. It goes upward, so that no line seems to leak.
Speck spray(Particle particle, Neighbours near, int number) {
    vec4 chance = luck(4 + number);
    float lives_a_second = 2.0 + floor(10.0 * chance.x) / 5.0;
    vec2 now = life(lives_a_second, chance.y);
    vec4 throw_chance = luck(64 + number + 32 * int(now.y));
    float age = now.x / lives_a_second;
    vec2 launch = heading(0.25 + 0.42 * (throw_chance.x - 0.5)) * mix(0.25, 1.7, square(throw_chance.y));
    // A particle in the air falls as its spray does, and one in a pool is left behind.
    float pull = GRAVITY * 0.55 * smoothstep(0.2, 0.5, near.crowd);
    vec2 flight = launch * age - vec2(0.0, 0.5 * pull * age * age);
    float strength = smoothstep(0.1, 0.6, particle.foam) * fade(0.55, 0.85, near.crowd);
    float opacity = smoothstep(0.0, 0.3, strength - 0.7 * chance.z) * fade(0.5, 1.0, now.x);
    opacity *= smoothstep(-0.5, 0.5, flight.y / grain) * fade(0.08, 0.2, abs(flight.x));
    float radius = mix(0.0006, 0.002, pow(throw_chance.z, 4.0));
    vec2 velocity = particle.velocity + launch - vec2(0.0, pull * age);
    return Speck(particle.place + flight, velocity, radius, opacity, false);
}

// Foam under water is bubbles. They come in clusters, and the smallest last longest.
Speck bubble(Particle particle, Neighbours near, int number) {
    vec4 chance = luck(4 + number);
    vec2 now = life(0.5, fract(13.0 * chance.x));
    float size = pow(chance.z, 14.0);
    vec2 place = particle.place + heading(chance.x) * sqrt(chance.y) * grain;
    place.y += (now.x - 0.5) * grain * (1.0 + 2.0 * size);
    float needed = 0.9 * chance.w * mix(0.15, 1.0, luck(3).x) + 0.1 * size + 0.06;
    float opacity = smoothstep(0.0, 0.12, particle.foam - needed) * smoothstep(0.5, 0.8, neighbours_at(place).crowd);
    opacity *= smoothstep(0.0, 0.15, now.x) * fade(0.85, 1.0, now.x);
    return Speck(place, 0.3 * particle.velocity, mix(0.0006 + 0.0007 * chance.z, 0.0058, size), mix(0.35, 0.9, fract(9.0 * chance.y)) * opacity, true);
}

Speck speck_of(Particle particle, int number) {
    Neighbours near = neighbours_at(particle.place);
    if (number % 3 == 0) {
        return drop(particle, near, number);
    }
    // Each of the rest turns from spray to a bubble at a depth of its own.
    bool submerged = near.crowd > mix(0.7, 0.9, fract(0.618 * float(number)));
    return submerged ? bubble(particle, near, number) : spray(particle, near, number);
}

void main() {
    Particle particle = this_particle();
    Speck speck = speck_of(particle, quad_number());
    if (!particle.exists || speck.opacity < 0.01) {
        gl_Position = NOWHERE;
        return;
    }
    float true_radius = speck.radius * sqrt(spacing / USUAL_SPACING) / pixel;
    float radius = max(true_radius, LEAST_RADIUS);
    float speed = length(speck.velocity), half_path = 0.5 * speed * SHUTTER_S / pixel;
    vec2 along = speed > 1e-3 && !speck.hollow ? speck.velocity / speed : vec2(1.0, 0.0);
    half_path *= float(!speck.hollow);
    shape = vec3(half_path, radius, float(speck.hollow));
    offset = quad_corner() * (vec2(half_path, 0.0) + radius + 0.5);
    vec2 at = in_frame(speck.place + pixel * (offset.x * along + offset.y * vec2(-along.y, along.x)));
    gl_Position = to_clip(at);

    // Drops are bright against the dark, and dark against a pale wall.
    float pale = smoothstep(0.3, 0.8, brightness(textureLod(backdrop, in_frame(speck.place), 4.0).rgb));
    vec3 tint = mix(shallow_colour.rgb, vec3(1.0), 0.8);
    tint = mix(tint, mix(shallow_colour.rgb, deep_colour.rgb, 0.4), pale * float(!speck.hollow));
    tint = dyed ? mix(vivid(this_dye()), vec3(1.0 - pale), 0.35) : tint;
    float smeared = inversesqrt(1.0 + 0.06 * half_path / radius);
    paint = vec4(tint, speck.opacity * smeared * true_radius / radius);
}
