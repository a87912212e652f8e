struct Step {
    gravity: vec3f,
    seconds: f32,
    restitution: f32,
    count: u32,
}

struct Particle {
    position: vec3f,
    age: f32,
    velocity: vec3f,
}

struct Particles {
    items: array<Particle>,
}

@group(0) @binding(0) var<uniform> settings: Step;
@group(0) @binding(1) var<storage, read_write> particles: Particles;

@compute @workgroup_size(64, 1, 1)
fn Advance(@builtin(global_invocation_id) id: vec3u) {
    let id_1 = id;
    if (id_1.x >= settings.count) {
        return;
    }
    var particle = particles.items[id_1.x];
    particle.velocity += settings.gravity * settings.seconds;
    particle.position += particle.velocity * settings.seconds;
    particle.age += settings.seconds;
    if (particle.position.y < 0.0) {
        particle.position.y *= -settings.restitution;
        particle.velocity.y *= -settings.restitution;
    }
    particles.items[id_1.x] = particle;
}
