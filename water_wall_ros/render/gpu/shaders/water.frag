#version 330 core
// The backdrop, and the water in front of it.
#include "wall.glsl"

uniform sampler2D backdrop;
uniform sampler2D haze;
uniform sampler2D body;
uniform sampler2D ripples;
uniform float seconds;

in vec2 share;
out vec4 colour;

// The density at the edge of still water.
const float SURFACE = 0.4;
// The farthest that the backdrop is moved.
const float REFRACTION = 0.035;
const vec3 WHITE = vec3(0.95, 0.985, 1.0);

struct Water {
    float density;
    float foam;
    float falling;   // 1 in a free fall
    float hole;      // how far inside a hole of the foam's lace
    vec2 ripple;     // a slope
    float streak;    // noise of about -1 to 1, drawn out along the flow
    vec2 inward;     // the density's gradient, for each grain
    float depth;
    float mist;
    float overhead;
};

Water water_at(vec2 place) {
    vec2 at = in_grid(place), apart = max(cell, 0.3 * grain) / grid_extent;
    vec4 sums = texture(body, at), waves = texture(ripples, at);
    vec2 inward = vec2(
        texture(body, at + vec2(apart.x, 0.0)).x - texture(body, at - vec2(apart.x, 0.0)).x,
        texture(body, at + vec2(0.0, apart.y)).x - texture(body, at - vec2(0.0, apart.y)).x);
    inward *= grain / (2.0 * apart * grid_extent);
    // Waves of random phase add up as the root of their number.
    waves.xyz /= sqrt(max(sums.x * waves.w, 1e-6));
    vec2 shares = sums.yz / max(sums.x, 1e-3);
    vec3 blurred = texture(haze, at).xyz;
    return Water(sums.x, shares.x, shares.y, sums.w, waves.xy, waves.z, inward, blurred.x, blurred.y, blurred.z);
}

// A slow swell, as a sum of waves: its slope, and the light that it focuses on the wall behind.
vec3 swell(vec2 place) {
    vec2 slope = vec2(0.0);
    vec3 bend = vec3(1.0, 0.0, 1.0);  // the Jacobian of the rays: xx, xy and yy
    for (int wave = 0; wave < 7; wave++) {
        float order = float(wave);
        vec2 way = heading(0.382 * order + 0.1);
        float phase = dot(place + 0.006 * slope, way * vec2(0.8, 1.15)) * (26.0 + 8.0 * order);
        phase += TAU * fract(seconds * (0.21 + 0.047 * order) + 0.37 * order * order);
        slope += way * cos(phase);
        bend += 0.42 * sin(phase) * vec3(way.x * way, way.y * way.y);
    }
    return vec3(slope, 0.12 / (abs(bend.x * bend.z - bend.y * bend.y) + 0.16));
}

// Rays that slant down from the surface.
float shafts(vec2 place) {
    float across = place.x + 0.3 * place.y;
    vec3 phases = across * vec3(17.0, 41.0, 73.0) + TAU * fract(seconds * vec3(0.07, -0.11, 0.16));
    return square(0.5 + dot(sin(phases), vec3(0.24, 0.16, 0.1)));
}

// What the surface mirrors: a bright strip toward the lamp, a weaker one opposite, and the sky at a graze.
float reflection(vec2 slope) {
    float toward = dot(slope, LAMP), aside = dot(slope, vec2(LAMP.y, -LAMP.x));
    float key = exp(-square((toward - 0.62) / 0.1) - square(aside / 0.75));
    float fill = exp(-square((toward + 0.8) / 0.12) - square(aside / 0.8));
    float graze = smoothstep(0.15, 2.2, dot(slope, slope));
    return 0.95 * key + 0.4 * fill + 0.4 * graze;
}

// Foam is a net between round holes, which close as it thickens.
float lace(Water water) {
    float gap = mix(-0.1, 0.42, water.foam) + 0.1 * water.ripple.x;
    return fade(gap - 0.16, gap + 0.06, water.hole) * smoothstep(0.12, 0.6, water.foam);
}

vec3 through(vec3 behind, float thickness) {
    return behind * pow(mix(shallow_colour.rgb, vec3(1.0), 0.25), vec3(thickness));
}

vec3 body_colour(Water water, vec2 place, float inside, float pale) {
    float still = smoothstep(0.45, 0.95, water.depth);
    vec3 waves = still > 0.0 ? swell(place) : vec3(0.0);
    vec2 outward = -water.inward / max(length(water.inward), 0.12);
    float meniscus = square(fade(0.0, 0.55, inside)) * fade(0.7, 0.95, water.depth);
    vec2 slope = 1.3 * meniscus * outward + 0.36 * water.ripple * (1.0 - 0.5 * still);

    vec2 seen = place - REFRACTION * (slope + 0.05 * still * waves.xy);
    vec3 behind = textureLod(backdrop, in_frame(seen), 0.4 + 2.0 * water.foam).rgb;
    float thickness = 0.3 + 0.4 * water.depth + 0.45 * water.overhead;
    float sunlit = 1.0 - 0.8 * water.overhead;
    float focused = still * (waves.z * 0.5 + 0.5 * shafts(place)) * (0.35 + 0.65 * sunlit);
    vec3 glow = mix(deep_colour.rgb, shallow_colour.rgb, square(sunlit)) * (0.2 + 0.2 * water.depth);
    glow += shallow_colour.rgb * (0.3 * focused + 0.22 * dot(slope, LAMP) + 0.25 * water.foam);
    vec3 lit = through(behind, thickness) * (mix(1.35, 0.88, pale) + 0.3 * focused) + glow * (1.0 - 0.8 * pale);

    // Against a pale wall, a steep surface shows the darker room instead.
    lit = mix(lit, deep_colour.rgb, pale * 0.65 * smoothstep(0.1, 1.3, dot(slope, slope)));
    float white = reflection(slope) * (1.0 - 0.55 * still) + lace(water) * 0.5 + 0.16 * square(water.foam);
    return mix(lit, WHITE, saturate(white));
}

// Falling water is a veil of threads, which catch the light, and is seen however thin it is.
vec3 with_threads(vec3 under, Water water, float pale) {
    float veil = water.falling * smoothstep(0.01, 0.22, water.density);
    float bright = smoothstep(0.1, 2.6, water.streak + 0.5 * water.ripple.y);
    float dark = fade(-2.0, 0.2, water.streak);
    vec3 sheen = mix(shallow_colour.rgb, WHITE, 0.3);
    under = mix(under, sheen, veil * (0.14 + 0.1 * pale + 0.25 * smoothstep(-0.8, 1.0, water.streak)));
    under = mix(under, deep_colour.rgb, veil * dark * 0.5 * pale);
    return mix(under, WHITE, veil * bright * 0.85);
}

void main() {
    vec2 place = frame_corner + share * frame_extent;
    vec3 shown = textureLod(backdrop, share, 0.0).rgb;
    Water water = water_at(place);
    float pale = smoothstep(0.3, 0.8, brightness(textureLod(backdrop, share, 4.0).rgb));

    // Streaks fray the edge of what falls, and ripples that of what splashes.
    float fray = 0.09 * water.falling * water.streak + 0.1 * water.foam * water.ripple.y;
    float level = water.density - SURFACE + fray * smoothstep(0.0, 0.2, water.density);
    float inside = level / max(length(water.inward), 0.15);  // in grains
    float cover = saturate(0.5 + inside * grain / pixel) * (1.0 - 0.45 * water.falling);
    if (cover > 0.0) {
        shown = mix(shown, body_colour(water, place, inside, pale), cover);
    }
    shown = with_threads(shown, water, pale);
    vec3 mist = mix(shallow_colour.rgb, WHITE, 0.7 - 0.3 * pale);
    colour = vec4(mix(shown, mist, (1.0 - exp(-5.0 * water.mist)) * 0.4 * (1.0 - 0.7 * cover)), 1.0);
}
