struct Particle { position: vec3, age: u32 }
struct Particles { count: u32, particles: dyn_array[Particle] }
struct Push { energy: ptr[f32], wind: vec3 }

external { all: storage[Particles], picture: texture2D[f32, writeonly, rgba8], push: push_constant[Push] }

[entry(comp), workgroup(4, 2)]
fn main([builtin(global_invocation_indices)] id: uvec3)
{
    let i = id.y * 8 + id.x;
    all.particles[i].position += push.wind;
    all.particles[i].age += all.count;
    push.energy[i] = length(all.particles[i].position);
    picture.Write(id.xy, vec4(push.wind.zyx, 0.5));
}
