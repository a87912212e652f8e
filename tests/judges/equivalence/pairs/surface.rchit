#version 460
#extension GL_EXT_ray_tracing : require
#extension GL_EXT_buffer_reference2 : require
#extension GL_EXT_scalar_block_layout : require
#extension GL_EXT_shader_explicit_arithmetic_types_int64 : require
struct Vertex { vec3 position; vec3 color; };
layout(buffer_reference, scalar) buffer Vertices { Vertex vertices[]; };
layout(shaderRecordEXT) buffer Record { uint64_t address; };
layout(binding = 0) uniform accelerationStructureEXT scene;
layout(location = 0) rayPayloadInEXT vec3 color;
layout(location = 1) rayPayloadEXT bool isShadowed;
hitAttributeEXT vec2 weights;

void main()
{
    Vertex vertex = Vertices(address).vertices[gl_PrimitiveID];
    isShadowed = true;
    traceRayEXT(scene, 0, 0xFF, 0, 0, 0, vertex.position, 0.1, gl_WorldRayDirectionEXT, 9.0, 1);
    color = isShadowed ? vec3(weights, gl_HitTEXT) : vertex.color;
}
