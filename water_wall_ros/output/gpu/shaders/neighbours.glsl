// What the crowd and haze passes have found around a place. Lengths are in grains.

uniform sampler2D crowd;
uniform sampler2D spread;
uniform sampler2D haze;

struct Neighbours {
    float crowd;    // 1 inside the water, and about 0.08 at a lone particle
    float depth;    // the same over a wider area
    vec2 mean;      // the way to their middle
    vec3 variance;  // xx, xy and yy
};

Neighbours neighbours_at(vec2 place) {
    vec4 sums = textureLod(crowd, in_grid(place), 0.0);
    float weight = max(sums.x, 1e-3);
    vec2 mean = sums.zw / weight;
    vec3 variance = textureLod(spread, in_grid(place), 0.0).xyz / weight - vec3(mean.x * mean, mean.y * mean.y);
    return Neighbours(saturate(sums.x), textureLod(haze, in_grid(place), 0.0).x, mean, variance);
}

// 1 for water that is drawn as a body. Lone particles, and small clumps in flight, are left to their specks, since
// drops as wide as they are would be too large.
float company(Neighbours near, float speed) {
    float per_particle = 1.0 / square(spacing / grain);
    float clump = fade(0.07, 0.2, near.depth * per_particle) * smoothstep(0.1, 0.4, speed);
    return smoothstep(0.1, 0.33, near.crowd * per_particle) * (1.0 - 0.85 * clump);
}
