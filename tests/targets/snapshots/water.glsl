#version 450 core

invariant gl_Position;

struct View {
    mat4 toClip;
    vec3 eye;
    float time;
};

struct Water {
    vec3 color;
    float height;
};

struct Placement {
    mat3x4 rows;
    mat3 normals;
};

struct Point {
    vec3 position;
    vec3 normal;
    vec4 tangent;
    vec2 uv;
};

struct Vertex {
    vec3 position;
    vec3 normal;
    vec4 tangent;
    vec2 uv;
};

struct Clip {
    vec4 position;
};

struct Indoors_vert_Outputs {
    Clip position;
    vec3 point_position;
    vec3 point_normal;
};

layout(std140, binding = 0) uniform view_block {
    View view;
};

layout(std140, binding = 2) uniform water_block {
    Water water;
};

layout(std140, binding = 6) uniform placement_block {
    Placement placement;
};

layout(location = 0) in vec3 in_position;
layout(location = 0) out vec3 out_point_position;
layout(location = 1) out vec3 out_point_normal;

Point Water_Displace(Point point) {
    float phase = point.position.x + view.time;
    point.position.y += water.height * sin(phase);
    return Point(point.position, normalize(vec3(-water.height * cos(phase), 1.0, 0.0)), vec4(0.0), vec2(0.0));
}

Point Vertex_ToPoint(Vertex self) {
    return Point(self.position, vec3(0.0), vec4(0.0), vec2(0.0));
}

Vertex Placement_Move(Placement self, Vertex vertex) {
    return Vertex(vec4(vertex.position, 1.0) * self.rows, vec3(0.0), vec4(0.0), vec2(0.0));
}

void main() {
    Vertex vertex = Vertex(in_position, vec3(0.0), vec4(0.0), vec2(0.0));
    Point point = Water_Displace(Vertex_ToPoint(Placement_Move(placement, vertex)));
    Indoors_vert_Outputs result = Indoors_vert_Outputs(Clip(view.toClip * vec4(point.position, 1.0)), point.position,
        point.normal);
    gl_Position = result.position.position;
    out_point_position = result.point_position;
    out_point_normal = result.point_normal;
}

#version 450 core

struct Lamp {
    vec3 position;
    float radius;
    vec3 color;
};

struct Room {
    vec3 ambient;
    uint lampCount;
    vec3 fogColor;
    float fogDensity;
    Lamp lamps[8];
};

struct Water {
    vec3 color;
    float height;
};

struct Point {
    vec3 position;
    vec3 normal;
    vec4 tangent;
    vec2 uv;
};

struct Look {
    vec3 albedo;
    float alpha;
    float metallic;
    float roughness;
    vec3 emission;
};

struct Indoors_frag_Inputs {
    vec3 point_position;
    vec3 point_normal;
};

layout(std140, binding = 4) uniform room_block {
    Room room;
};

layout(std140, binding = 2) uniform water_block {
    Water water;
};

layout(location = 0) in vec3 in_point_position;
layout(location = 1) in vec3 in_point_normal;
layout(location = 0) out vec4 out_result;

Look Water_Describe(Point point) {
    return Look(water.color, 1.0, 0.0, 0.1, vec3(0.0));
}

vec3 Water_Normal(Point point) {
    return point.normal;
}

vec4 Lamplit_Shade(Point point, Look look) {
    vec3 light = room.ambient;
    uint end = min(room.lampCount, 8u);
    for (uint index = 0u; index < end; index++) {
        Lamp lamp = room.lamps[index];
        vec3 toLamp = lamp.position - point.position;
        float reach = clamp(1.0 - length(toLamp) / lamp.radius, 0.0, 1.0);
        light += lamp.color * reach * reach * clamp(dot(point.normal, normalize(toLamp)), 0.0, 1.0);
    }
    vec3 color = look.albedo * light + look.emission;
    return vec4(color, look.alpha);
}

void main() {
    Indoors_frag_Inputs varyings = Indoors_frag_Inputs(in_point_position, in_point_normal);
    Point point = Point(varyings.point_position, varyings.point_normal, vec4(0.0), vec2(0.0));
    point.normal = normalize(point.normal);
    Look look = Water_Describe(point);
    point.normal = Water_Normal(point);
    out_result = Lamplit_Shade(point, look);
}

#version 450 core

invariant gl_Position;

struct View {
    mat4 toClip;
    vec3 eye;
    float time;
};

struct Water {
    vec3 color;
    float height;
};

struct Placement {
    mat3x4 rows;
    mat3 normals;
};

struct Point {
    vec3 position;
    vec3 normal;
    vec4 tangent;
    vec2 uv;
};

struct Vertex {
    vec3 position;
    vec3 normal;
    vec4 tangent;
    vec2 uv;
};

struct Clip {
    vec4 position;
};

struct Forward_vert_Outputs {
    Clip position;
    vec3 point_position;
    vec3 point_normal;
};

layout(std140, binding = 0) uniform view_block {
    View view;
};

layout(std140, binding = 2) uniform water_block {
    Water water;
};

layout(std140, binding = 6) uniform placement_block {
    Placement placement;
};

layout(location = 0) in vec3 in_position;
layout(location = 0) out vec3 out_point_position;
layout(location = 1) out vec3 out_point_normal;

Point Water_Displace(Point point) {
    float phase = point.position.x + view.time;
    point.position.y += water.height * sin(phase);
    return Point(point.position, normalize(vec3(-water.height * cos(phase), 1.0, 0.0)), vec4(0.0), vec2(0.0));
}

Point Vertex_ToPoint(Vertex self) {
    return Point(self.position, vec3(0.0), vec4(0.0), vec2(0.0));
}

Vertex Placement_Move(Placement self, Vertex vertex) {
    return Vertex(vec4(vertex.position, 1.0) * self.rows, vec3(0.0), vec4(0.0), vec2(0.0));
}

void main() {
    Vertex vertex = Vertex(in_position, vec3(0.0), vec4(0.0), vec2(0.0));
    Point point = Water_Displace(Vertex_ToPoint(Placement_Move(placement, vertex)));
    Forward_vert_Outputs result = Forward_vert_Outputs(Clip(view.toClip * vec4(point.position, 1.0)), point.position,
        point.normal);
    gl_Position = result.position.position;
    out_point_position = result.point_position;
    out_point_normal = result.point_normal;
}

#version 450 core

struct View {
    mat4 toClip;
    vec3 eye;
    float time;
};

struct Sun {
    mat4 toShadow;
    vec3 toLight;
    vec3 color;
    vec3 ambient;
};

struct Water {
    vec3 color;
    float height;
};

struct Point {
    vec3 position;
    vec3 normal;
    vec4 tangent;
    vec2 uv;
};

struct Look {
    vec3 albedo;
    float alpha;
    float metallic;
    float roughness;
    vec3 emission;
};

struct Surface {
    vec3 diffuse;
    vec3 f0;
    float roughness;
};

struct Forward_frag_Inputs {
    vec3 point_position;
    vec3 point_normal;
};

layout(std140, binding = 0) uniform view_block {
    View view;
};

layout(std140, binding = 1) uniform sun_block {
    Sun sun;
};

layout(binding = 2) uniform sampler2DShadow shadowMap;

layout(std140, binding = 2) uniform water_block {
    Water water;
};

layout(location = 0) in vec3 in_point_position;
layout(location = 1) in vec3 in_point_normal;
layout(location = 0) out vec4 out_result;

Look Water_Describe(Point point) {
    return Look(water.color, 1.0, 0.0, 0.1, vec3(0.0));
}

vec3 Water_Normal(Point point) {
    return point.normal;
}

Surface Surface_FromMetallic(vec3 baseColor, float metallic, float roughness) {
    return Surface(baseColor * (1.0 - metallic), mix(vec3(0.04), baseColor, metallic), max(roughness, 0.045));
}

float Square(float x) {
    return x * x;
}

float DistributionGgx(float nDotH, float alpha) {
    return Square(alpha / (1.0 - nDotH * nDotH + Square(nDotH * alpha))) / 3.1415927;
}

float VisibilitySmith(float nDotV, float nDotL, float alpha) {
    vec2 cosines = vec2(nDotV, nDotL);
    return 0.5 / max(dot(cosines.yx, sqrt(mix(cosines * cosines, vec2(1.0), alpha * alpha))), 1.0e-6);
}

float Grazing(float cosine) {
    float x = clamp(1.0 - cosine, 0.0, 1.0);
    return Square(x * x) * x;
}

vec3 FresnelSchlick(vec3 f0, float cosine) {
    return f0 + (1.0 - f0) * Grazing(cosine);
}

vec3 Surface_Direct(Surface self, vec3 normal, vec3 toView, vec3 toLight) {
    vec3 sum = toView + toLight;
    vec3 halfway = sum * inversesqrt(max(dot(sum, sum), 1.0e-12));
    float nDotV = clamp(dot(normal, toView), 0.0, 1.0);
    float nDotL = clamp(dot(normal, toLight), 0.0, 1.0);
    float alpha = Square(self.roughness);
    float highlight = DistributionGgx(clamp(dot(normal, halfway), 0.0, 1.0), alpha)
        * VisibilitySmith(nDotV, nDotL, alpha);
    return mix(self.diffuse / 3.1415927, vec3(highlight), FresnelSchlick(self.f0, dot(toView, halfway))) * nDotL;
}

vec3 Project(vec3 point, mat4 toClip) {
    vec4 clip = toClip * vec4(point, 1.0);
    return vec3(clip.xy * 0.5 + clip.w * 0.5, clip.z) / clip.w;
}

bool IsInside(vec3 coordinate) {
    return all(greaterThanEqual(coordinate, vec3(0.0))) && all(lessThanEqual(coordinate, vec3(1.0)));
}

uint TapCount(uint radius) {
    return (2u * radius + 1u) * (2u * radius + 1u);
}

vec3 TentTap(uint index, uint radius) {
    uint width = 2u * radius + 1u;
    vec2 offset = vec2(uvec2(index % width, index / width)) - float(radius);
    float reach = float(radius + 1u);
    vec2 weights = (reach - abs(offset)) / (reach * reach);
    return vec3(offset, weights.x * weights.y);
}

float Pcf_shadowMap(vec3 coordinate, uint radius) {
    vec2 texel = 1.0 / vec2(uvec2(textureSize(shadowMap, 0)));
    float lit = 0.0;
    uint end = TapCount(radius);
    for (uint i = 0u; i < end; i++) {
        vec3 tap = TentTap(i, radius);
        lit += tap.z * textureLod(shadowMap, vec3(coordinate.xy + tap.xy * texel, coordinate.z), 0.0);
    }
    return lit;
}

vec4 Sunlit_Shade(Point point, Look look) {
    Surface surface = Surface_FromMetallic(look.albedo, look.metallic, look.roughness);
    vec3 direct = Surface_Direct(surface, point.normal, normalize(view.eye - point.position), sun.toLight) * sun.color;
    vec3 coordinate = Project(point.position, sun.toShadow);
    if (IsInside(coordinate)) {
        direct *= Pcf_shadowMap(coordinate, 1u);
    }
    return vec4(direct + look.albedo * sun.ambient + look.emission, look.alpha);
}

void main() {
    Forward_frag_Inputs varyings = Forward_frag_Inputs(in_point_position, in_point_normal);
    Point point = Point(varyings.point_position, varyings.point_normal, vec4(0.0), vec2(0.0));
    point.normal = normalize(point.normal);
    Look look = Water_Describe(point);
    point.normal = Water_Normal(point);
    out_result = Sunlit_Shade(point, look);
}

#version 450 core

invariant gl_Position;

struct View {
    mat4 toClip;
    vec3 eye;
    float time;
};

struct Water {
    vec3 color;
    float height;
};

struct Placement {
    mat3x4 rows;
    mat3 normals;
};

struct Point {
    vec3 position;
    vec3 normal;
    vec4 tangent;
    vec2 uv;
};

struct Vertex {
    vec3 position;
    vec3 normal;
    vec4 tangent;
    vec2 uv;
};

struct Clip {
    vec4 position;
};

struct GBuffer_vert_Outputs {
    Clip position;
    vec3 point_normal;
};

layout(std140, binding = 0) uniform view_block {
    View view;
};

layout(std140, binding = 2) uniform water_block {
    Water water;
};

layout(std140, binding = 6) uniform placement_block {
    Placement placement;
};

layout(location = 0) in vec3 in_position;
layout(location = 0) out vec3 out_point_normal;

Point Water_Displace(Point point) {
    float phase = point.position.x + view.time;
    point.position.y += water.height * sin(phase);
    return Point(point.position, normalize(vec3(-water.height * cos(phase), 1.0, 0.0)), vec4(0.0), vec2(0.0));
}

Point Vertex_ToPoint(Vertex self) {
    return Point(self.position, vec3(0.0), vec4(0.0), vec2(0.0));
}

Vertex Placement_Move(Placement self, Vertex vertex) {
    return Vertex(vec4(vertex.position, 1.0) * self.rows, vec3(0.0), vec4(0.0), vec2(0.0));
}

void main() {
    Vertex vertex = Vertex(in_position, vec3(0.0), vec4(0.0), vec2(0.0));
    Point point = Water_Displace(Vertex_ToPoint(Placement_Move(placement, vertex)));
    GBuffer_vert_Outputs result = GBuffer_vert_Outputs(Clip(view.toClip * vec4(point.position, 1.0)), point.normal);
    gl_Position = result.position.position;
    out_point_normal = result.point_normal;
}

#version 450 core

struct Water {
    vec3 color;
    float height;
};

struct Point {
    vec3 position;
    vec3 normal;
    vec4 tangent;
    vec2 uv;
};

struct Look {
    vec3 albedo;
    float alpha;
    float metallic;
    float roughness;
    vec3 emission;
};

struct Deferred {
    vec4 albedo;
    vec4 normal;
    vec4 emission;
};

struct GBuffer_frag_Inputs {
    vec3 point_normal;
};

layout(std140, binding = 2) uniform water_block {
    Water water;
};

layout(location = 0) in vec3 in_point_normal;
layout(location = 0) out vec4 out_albedo;
layout(location = 1) out vec4 out_normal;
layout(location = 2) out vec4 out_emission;

Look Water_Describe(Point point) {
    return Look(water.color, 1.0, 0.0, 0.1, vec3(0.0));
}

vec3 Water_Normal(Point point) {
    return point.normal;
}

vec2 Unfold(vec2 p) {
    return (1.0 - abs(p.yx)) * mix(vec2(-1.0), vec2(1.0), greaterThanEqual(p, vec2(0.0)));
}

vec2 EncodeOctahedral(vec3 direction) {
    vec2 p = direction.xy / dot(abs(direction), vec3(1.0));
    return direction.z >= 0.0 ? p : Unfold(p);
}

Deferred Deferred_Shade(Point point, Look look) {
    vec4 normal = vec4(EncodeOctahedral(point.normal) * 0.5 + 0.5, look.roughness, 0.0);
    return Deferred(vec4(look.albedo, look.metallic), normal, vec4(look.emission, 0.0));
}

void main() {
    GBuffer_frag_Inputs varyings = GBuffer_frag_Inputs(in_point_normal);
    Point point = Point(vec3(0.0), varyings.point_normal, vec4(0.0), vec2(0.0));
    point.normal = normalize(point.normal);
    Look look = Water_Describe(point);
    point.normal = Water_Normal(point);
    Deferred result = Deferred_Shade(point, look);
    out_albedo = result.albedo;
    out_normal = result.normal;
    out_emission = result.emission;
}

#version 450 core

invariant gl_Position;

struct View {
    mat4 toClip;
    vec3 eye;
    float time;
};

struct Water {
    vec3 color;
    float height;
};

struct Placement {
    mat3x4 rows;
    mat3 normals;
};

struct Point {
    vec3 position;
    vec3 normal;
    vec4 tangent;
    vec2 uv;
};

struct Vertex {
    vec3 position;
    vec3 normal;
    vec4 tangent;
    vec2 uv;
};

struct Clip {
    vec4 position;
};

struct Shadow_vert_Outputs {
    Clip position;
};

layout(std140, binding = 0) uniform view_block {
    View view;
};

layout(std140, binding = 2) uniform water_block {
    Water water;
};

layout(std140, binding = 6) uniform placement_block {
    Placement placement;
};

layout(location = 0) in vec3 in_position;

Point Water_Displace(Point point) {
    float phase = point.position.x + view.time;
    point.position.y += water.height * sin(phase);
    return Point(point.position, vec3(0.0), vec4(0.0), vec2(0.0));
}

Point Vertex_ToPoint(Vertex self) {
    return Point(self.position, vec3(0.0), vec4(0.0), vec2(0.0));
}

Vertex Placement_Move(Placement self, Vertex vertex) {
    return Vertex(vec4(vertex.position, 1.0) * self.rows, vec3(0.0), vec4(0.0), vec2(0.0));
}

void main() {
    Vertex vertex = Vertex(in_position, vec3(0.0), vec4(0.0), vec2(0.0));
    Point point = Water_Displace(Vertex_ToPoint(Placement_Move(placement, vertex)));
    Shadow_vert_Outputs result = Shadow_vert_Outputs(Clip(view.toClip * vec4(point.position, 1.0)));
    gl_Position = result.position.position;
}

#version 450 core

invariant gl_Position;

struct View {
    mat4 toClip;
    vec3 eye;
    float time;
};

struct Water {
    vec3 color;
    float height;
};

struct Placement {
    mat3x4 rows;
    mat3 normals;
};

struct Point {
    vec3 position;
    vec3 normal;
    vec4 tangent;
    vec2 uv;
};

struct Vertex {
    vec3 position;
    vec3 normal;
    vec4 tangent;
    vec2 uv;
};

struct Clip {
    vec4 position;
};

struct Depth_vert_Outputs {
    Clip position;
};

layout(std140, binding = 0) uniform view_block {
    View view;
};

layout(std140, binding = 2) uniform water_block {
    Water water;
};

layout(std140, binding = 6) uniform placement_block {
    Placement placement;
};

layout(location = 0) in vec3 in_position;

Point Water_Displace(Point point) {
    float phase = point.position.x + view.time;
    point.position.y += water.height * sin(phase);
    return Point(point.position, vec3(0.0), vec4(0.0), vec2(0.0));
}

Point Vertex_ToPoint(Vertex self) {
    return Point(self.position, vec3(0.0), vec4(0.0), vec2(0.0));
}

Vertex Placement_Move(Placement self, Vertex vertex) {
    return Vertex(vec4(vertex.position, 1.0) * self.rows, vec3(0.0), vec4(0.0), vec2(0.0));
}

void main() {
    Vertex vertex = Vertex(in_position, vec3(0.0), vec4(0.0), vec2(0.0));
    Point point = Water_Displace(Vertex_ToPoint(Placement_Move(placement, vertex)));
    Depth_vert_Outputs result = Depth_vert_Outputs(Clip(view.toClip * vec4(point.position, 1.0)));
    gl_Position = result.position.position;
}
