#version 460
#extension GL_EXT_ray_tracing : require
#extension GL_EXT_ray_query : require
#extension GL_EXT_buffer_reference2 : require
layout(buffer_reference) buffer Node;
layout(buffer_reference, std430, buffer_reference_align = 16) readonly buffer Node { Node next; vec4 color; };
layout(shaderRecordEXT) buffer Record { Node head; };
layout(binding = 0) uniform accelerationStructureEXT scene;
layout(location = 0) rayPayloadInEXT vec3 color;
layout(location = 1) rayPayloadEXT bool isHidden;
hitAttributeEXT vec2 weights;

void Tint(vec3 by) { color *= by * weights.x; }
bool Search(rayQueryEXT query) { while (rayQueryProceedEXT(query)) { } return rayQueryGetIntersectionTypeEXT(query, true) != 0; }

void main()
{
    traceRayEXT(scene, gl_RayFlagsOpaqueEXT | gl_RayFlagsTerminateOnFirstHitEXT, 0xFF, 0, 0, 1, gl_WorldRayOriginEXT, 0, vec3(1), gl_HitTEXT, 1);
    rayQueryEXT query;
    rayQueryInitializeEXT(query, scene, 0, 1, vec3(0), 0, gl_ObjectToWorld3x4EXT[0].xyz, 9);
    if (isHidden || Search(query)) return;
    Tint(head.next[gl_InstanceID].color.rgb + (head + 1).color.rgb + rayQueryGetIntersectionInstanceIdEXT(query, true));
}
