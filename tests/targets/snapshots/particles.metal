#include <metal_stdlib>

using namespace metal;

struct Step_std140 {
    packed_float3 gravity;
    float seconds;
    float restitution;
    uint count;
    uint padding;
    uint padding_1;
};
static_assert(__builtin_offsetof(Step_std140, gravity) == 0, "not the host's layout");
static_assert(__builtin_offsetof(Step_std140, seconds) == 12, "not the host's layout");
static_assert(__builtin_offsetof(Step_std140, restitution) == 16, "not the host's layout");
static_assert(__builtin_offsetof(Step_std140, count) == 20, "not the host's layout");
static_assert(__builtin_offsetof(Step_std140, padding) == 24, "not the host's layout");
static_assert(__builtin_offsetof(Step_std140, padding_1) == 28, "not the host's layout");
static_assert(sizeof(Step_std140) == 32, "not the host's layout");

struct Particle_std430 {
    packed_float3 position;
    float age;
    float3 velocity;
};
static_assert(__builtin_offsetof(Particle_std430, position) == 0, "not the host's layout");
static_assert(__builtin_offsetof(Particle_std430, age) == 12, "not the host's layout");
static_assert(__builtin_offsetof(Particle_std430, velocity) == 16, "not the host's layout");
static_assert(sizeof(Particle_std430) == 32, "not the host's layout");

struct Particles_std430 {
    Particle_std430 items[1];
};
static_assert(__builtin_offsetof(Particles_std430, items) == 0, "not the host's layout");

struct Particle {
    float3 position;
    float age;
    float3 velocity;
};

static float3 unpack_vec3(packed_float3 stored) {
    return float3(stored[0], stored[1], stored[2]);
}

static Particle unpack_Particle(Particle_std430 stored) {
    return Particle{unpack_vec3(stored.position), stored.age, stored.velocity};
}

static packed_float3 pack_vec3(float3 value) {
    return packed_float3(value.x, value.y, value.z);
}

static Particle_std430 pack_Particle(Particle value) {
    return Particle_std430{pack_vec3(value.position), value.age, value.velocity};
}

// Dispatch with threadgroups of 64 x 1 x 1.
kernel void Advance(uint3 id [[thread_position_in_grid]], constant Step_std140& settings [[buffer(0)]],
    device Particles_std430& particles [[buffer(1)]]) {
    uint3 id_1 = id;
    if (id_1.x >= settings.count) {
        return;
    }
    Particle particle = unpack_Particle(particles.items[id_1.x]);
    particle.velocity += unpack_vec3(settings.gravity) * settings.seconds;
    particle.position += particle.velocity * settings.seconds;
    particle.age += settings.seconds;
    if (particle.position.y < 0.0f) {
        particle.position.y *= -settings.restitution;
        particle.velocity.y *= -settings.restitution;
    }
    particles.items[id_1.x] = pack_Particle(particle);
}
