#version 450 core

layout(local_size_x = 64, local_size_y = 1, local_size_z = 1) in;

struct Step {
    vec3 gravity;
    float seconds;
    float restitution;
    uint count;
};

struct Particle {
    vec3 position;
    float age;
    vec3 velocity;
};

layout(std140, binding = 0) uniform settings_block {
    Step settings;
};

layout(std430, binding = 1) buffer particles_block {
    Particle items[];
} particles;

void main() {
    uvec3 id = gl_GlobalInvocationID;
    if (id.x >= settings.count) {
        return;
    }
    Particle particle = particles.items[id.x];
    particle.velocity += settings.gravity * settings.seconds;
    particle.position += particle.velocity * settings.seconds;
    particle.age += settings.seconds;
    if (particle.position.y < 0.0) {
        particle.position.y *= -settings.restitution;
        particle.velocity.y *= -settings.restitution;
    }
    particles.items[id.x] = particle;
}
