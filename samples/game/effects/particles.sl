// Moves particles under gravity.

/// Whether the ground, at a height of 0, throws them back.
option Bounce: bool = true;

struct Particle
{
    position: vec3,
    age: f32,
    velocity: vec3,
}

struct Step
{
    gravity: vec3 = vec3(0, -9.81, 0),
    seconds: f32 = 0.016,
    /// How much of its speed a particle keeps when it bounces.
    restitution: f32 = 0.5,
    count: u32,
}

struct Particles
{
    items: dyn_array[Particle],
}

external
{
    [binding(0)] settings: uniform[Step],
    [binding(1)] particles: storage[Particles],
}

[entry(comp), workgroup(64, 1, 1)]
fn Advance([builtin(global_invocation_indices)] id: vec3[u32])
{
    if (id.x >= settings.count)
        return;
    let particle = particles.items[id.x];
    particle.velocity += settings.gravity * settings.seconds;
    particle.position += particle.velocity * settings.seconds;
    particle.age += settings.seconds;
    if (Bounce && particle.position.y < 0)
    {
        particle.position.y *= -settings.restitution;
        particle.velocity.y *= -settings.restitution;
    }
    particles.items[id.x] = particle;
}
