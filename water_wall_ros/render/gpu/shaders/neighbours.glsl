// What the crowd pass has found around a place. Lengths are in grains.

uniform sampler2D crowd;
uniform sampler2D spread;

struct Neighbours {
    float crowd;    // 1 inside the water, and about 0.08 at a lone particle
    float foam;
    vec2 mean;      // the way to their middle
    vec3 variance;  // xx, xy and yy
};

Neighbours neighbours_at(vec2 place) {
    vec4 sums = textureLod(crowd, in_grid(place), 0.0);
    float weight = max(sums.x, 1e-3);
    vec2 mean = sums.zw / weight;
    vec3 variance = textureLod(spread, in_grid(place), 0.0).xyz / weight - vec3(mean.x * mean, mean.y * mean.y);
    return Neighbours(saturate(sums.x), sums.y / weight, mean, variance);
}
