// For passes that draw a few quads for each particle. An instance is a particle, and each quad has four vertices.

in float particle_x, particle_y, particle_vx, particle_vy, particle_foam;
in uint particle_id, particle_rgb;

// Where the vertices of a quad that is not wanted go.
const vec4 NOWHERE = vec4(2.0, 2.0, 2.0, 1.0);
const float FASTEST = 30.0;

struct Particle {
    vec2 place;
    vec2 velocity;
    float foam;
    bool exists;
};

int quad_number() {
    return gl_VertexID >> 2;
}

vec2 quad_corner() {
    return vec2(gl_VertexID & 1, gl_VertexID >> 1 & 1) * 2.0 - 1.0;
}

// One that is not finite does not exist, since it would spoil every cell that it touched.
Particle this_particle() {
    vec2 place = vec2(particle_x, particle_y), velocity = vec2(particle_vx, particle_vy);
    float sum = place.x + place.y + velocity.x + velocity.y + particle_foam;
    return Particle(place, clamp(velocity, -FASTEST, FASTEST), saturate(particle_foam), !isnan(sum) && !isinf(sum));
}

// Water is mirrored in the wall's edges, so that a pool on the floor or a stream at the top shows no rim there.
// Image 0 is the particle itself; 1 is mirrored sideways, 2 up or down, and 3 both ways.
Particle mirrored(Particle particle, int image, float reach) {
    vec2 flips = vec2(image & 1, image >> 1);
    vec2 to_edge = step(wall_size / 2.0, particle.place) * wall_size - particle.place;
    particle.exists = particle.exists && all(lessThan(abs(to_edge) * flips, vec2(reach)));
    particle.place += 2.0 * to_edge * flips;
    particle.velocity *= 1.0 - 2.0 * flips;
    return particle;
}

vec3 this_dye() {
    return vec3(uvec3(particle_rgb >> 16, particle_rgb >> 8, particle_rgb) & 255u) / 255.0;
}

vec2 flow_direction(Particle particle) {
    float speed = length(particle.velocity);
    return speed > 1e-3 ? particle.velocity / speed : vec2(0.0, -1.0);
}

// Waves run every way in slow water, and speed draws them out along the flow. This gives one's wave vector.
vec2 drawn_out(Particle particle, float turns) {
    vec2 along = flow_direction(particle), way = heading(turns);
    float stretch = 1.0 + 0.9 * length(particle.velocity) * (1.0 - 0.8 * particle.foam);
    return way - along * dot(way, along) * (1.0 - 1.0 / stretch);
}

// How rough the water is, from 0 to 1.
float stir(Particle particle) {
    return saturate(0.08 + 0.7 * length(particle.velocity) + particle.foam);
}

// Four numbers from 0 to 1 that last as long as the particle does. Each `draw` gives another four.
vec4 luck(int draw) {
    uint bits = particle_id * 0x9E3779B1u + uint(draw) * 0x7FEB352Du;
    bits = (bits ^ bits >> 16) * 0x85EBCA6Bu;
    bits = (bits ^ bits >> 13) * 0xC2B2AE35u;
    bits ^= bits >> 16;
    return (vec4(uvec4(bits, bits >> 8, bits >> 16, bits >> 24) & 255u) + 0.5) / 256.0;
}
