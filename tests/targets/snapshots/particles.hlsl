#ifdef __HLSL_VERSION
#define SL_FXC false
#else
#define SL_FXC true
#endif

struct Step {
    float3 gravity;
    float seconds;
    float restitution;
    uint count;
};

struct Particle {
    float3 position;
    float age;
    float3 velocity;
};

cbuffer settings_block : register(b0) {
    Step settings;
};

RWByteAddressBuffer particles : register(u1);

Particle load_particles_Particle(uint offset) {
    Particle value = { asfloat(particles.Load3(offset)), asfloat(particles.Load(offset + 12u)),
        asfloat(particles.Load3(offset + 16u)) };
    return value;
}

void store_particles_Particle(uint offset, Particle value) {
    if (SL_FXC) DeviceMemoryBarrier();
    particles.Store3(offset, asuint(value.position));
    particles.Store(offset + 12u, asuint(value.age));
    particles.Store3(offset + 16u, asuint(value.velocity));
}

[numthreads(64, 1, 1)]
void Advance(uint3 id : SV_DispatchThreadID) {
    uint3 id_1 = id;
    if (id_1.x >= settings.count) {
        return;
    }
    Particle particle = load_particles_Particle(id_1.x * 32u);
    particle.velocity += settings.gravity * settings.seconds;
    particle.position += particle.velocity * settings.seconds;
    particle.age += settings.seconds;
    if (particle.position.y < 0.0f) {
        particle.position.y *= -settings.restitution;
        particle.velocity.y *= -settings.restitution;
    }
    store_particles_Particle(id_1.x * 32u, particle);
}
