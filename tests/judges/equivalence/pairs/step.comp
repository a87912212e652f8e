#version 450
#extension GL_EXT_buffer_reference : require
layout(local_size_x = 4, local_size_y = 2) in;
struct Particle { vec3 position; uint age; };
layout(buffer_reference) buffer Totals { float energy[]; };
layout(binding = 0) buffer Particles { uint count; Particle particles[]; };
layout(binding = 1, rgba8) uniform writeonly image2D picture;
layout(push_constant) uniform Push { Totals totals; vec3 wind; };

void main()
{
    uvec2 id = gl_GlobalInvocationID.xy;
    uint i = id.y * 8 + id.x;
    particles[i].position += wind;
    particles[i].age += count;
    totals.energy[i] = length(particles[i].position);
    imageStore(picture, ivec2(id), vec4(wind.zyx, 0.5));
}
