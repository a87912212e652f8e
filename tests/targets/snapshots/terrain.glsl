#version 450 core

struct Terrain {
    float halfSize;
    float height;
    float edgePixels;
    vec3 toSun;
};

layout(std140, binding = 1) uniform terrain_block {
    Terrain terrain;
};

layout(location = 0) out vec2 out_ground;

void main() {
    uint index = uint(gl_VertexID);
    uint patch_ = index / 4u;
    uvec2 corner = uvec2(patch_ % 16u, patch_ / 16u) + (uvec2(index) >> uvec2(0u, 1u) & 1u);
    out_ground = (vec2(corner) * 2.0 / 16.0 - 1.0) * terrain.halfSize;
}

#version 450 core

layout(vertices = 4) out;

struct Camera {
    mat4 viewProjection;
    vec3 position;
    vec2 resolution;
};

struct Terrain {
    float halfSize;
    float height;
    float edgePixels;
    vec3 toSun;
};

struct Corner_1 {
    vec2 ground;
};

struct Control {
    vec2 ground;
    float outer[4];
    float inner[2];
};

layout(std140, binding = 0) uniform camera_block {
    Camera camera;
};

layout(std140, binding = 1) uniform terrain_block {
    Terrain terrain;
};

layout(location = 0) in vec2 in_ground[];
layout(location = 0) out vec2 out_ground[];

float Falloff(float squaredDistance) {
    float x = max(0.5 - squaredDistance, 0.0);
    return x * x * (x * x);
}

uint Permute(uint state) {
    uint word = (state ^ state >> ((state >> 28u) + 4u & 31u)) * 0x108EF2D9u;
    return word ^ word >> 22u;
}

uint Advance(uint state) {
    return state * 0x2C9277B5u + 0xAC564B05u;
}

uint Hash(uint value) {
    return Permute(Advance(value));
}

uint Hash2D(uvec2 value) {
    return Hash(value.x + Hash(value.y));
}

vec2 Jitter2D(vec2 cell) {
    return (vec2(uvec2(Hash2D(uvec2(ivec2(cell)))) >> uvec2(0u, 16u) & 0xFFFFu) + 0.5) / 65536.0;
}

float Slope2D(vec2 corner, vec2 offset) {
    return dot(normalize(Jitter2D(corner) - 0.5), offset);
}

float Simplex2D(vec2 p) {
    vec2 skewed = p + (p.x + p.y) * 0.36602542;
    vec2 cell = floor(skewed);
    vec2 inside = skewed - cell;
    float sum = 0.0;
    vec2 elements[3] = vec2[3](vec2(0.0), inside.x > inside.y ? vec2(1.0, 0.0) : vec2(0.0, 1.0), vec2(1.0));
    for (uint index = 0u; index < 3u; index++) {
        vec2 corner = elements[index];
        vec2 along = inside - corner;
        vec2 offset = along - (along.x + along.y) * 0.21132487;
        sum += Falloff(dot(offset, offset)) * Slope2D(cell + corner, offset);
    }
    return sum * 99.0;
}

float Simplex_At2D(vec2 p) {
    return Simplex2D(p);
}

float Fbm2D(vec2 p, uint octaves, float gain) {
    vec2 sums = vec2(0.0);
    float strength = 1.0;
    uint end = octaves;
    for (uint v = 0u; v < end; v++) {
        sums += strength * vec2(Simplex_At2D(p), 1.0);
        strength *= gain;
        p = p * 2.0 + 17.31;
    }
    return sums.x / max(sums.y, 1.0);
}

vec3 Corner(uint index) {
    return vec3(uvec3(index) >> uvec3(0u, 1u, 2u) & 1u);
}

vec2 InverseLerp(vec2 a, vec2 b, vec2 x) {
    return (x - a) / (b - a);
}

vec2 Smootherstep(vec2 low, vec2 high, vec2 x) {
    vec2 t = clamp(InverseLerp(low, high, x), 0.0, 1.0);
    return t * t * t * (t * (t * 6.0 - 15.0) + 10.0);
}

vec2 Weights(vec2 corner, vec2 offset) {
    return abs(1.0 - corner - Smootherstep(vec2(0.0), vec2(1.0), offset));
}

float Gradient2D(vec2 p) {
    vec2 offset = p - floor(p);
    float sum = 0.0;
    for (uint i = 0u; i < 4u; i++) {
        vec2 corner = Corner(i).xy;
        vec2 weights = Weights(corner, offset);
        sum += weights.x * weights.y * Slope2D(floor(p) + corner, offset - corner);
    }
    return sum * 1.4142135;
}

float Gradient_At2D(vec2 p) {
    return Gradient2D(p);
}

float Fbm2D_1(vec2 p, uint octaves, float gain) {
    vec2 sums = vec2(0.0);
    float strength = 1.0;
    uint end = octaves;
    for (uint v = 0u; v < end; v++) {
        sums += strength * vec2(Gradient_At2D(p), 1.0);
        strength *= gain;
        p = p * 2.0 + 17.31;
    }
    return sums.x / max(sums.y, 1.0);
}

float Elevation(vec2 ground, uint octaves) {
    vec2 p = ground / terrain.halfSize;
    float ridges = 1.0 - 2.0 * abs(Fbm2D(p * 0.9 + 3.1, octaves, 0.42));
    float island = smoothstep(0.0, 1.0, 1.0 - length(p));
    return island * (0.8 + 0.45 * ridges) + 0.1 * Fbm2D_1(p * 3.0, octaves, 0.5) * sqrt(island) - 0.16;
}

vec3 Surface(vec2 ground, uint octaves) {
    return vec3(ground.x, max(Elevation(ground, octaves), 0.0) * terrain.height, ground.y);
}

float Level(Corner_1 a, Corner_1 b) {
    vec3 middle = Surface((a.ground + b.ground) / 2.0, 2u);
    float focal = length(transpose(camera.viewProjection)[1].xyz) * camera.resolution.y / 2.0;
    return clamp(focal * distance(a.ground, b.ground) / distance(middle, camera.position) / terrain.edgePixels, 1.0,
        64.0);
}

void main() {
    Corner_1 c[4] = Corner_1[4](Corner_1(in_ground[0]), Corner_1(in_ground[1]), Corner_1(in_ground[2]),
        Corner_1(in_ground[3]));
    uint i = uint(gl_InvocationID);
    float outer[4] = float[4](Level(c[0], c[2]), Level(c[0], c[1]), Level(c[1], c[3]), Level(c[2], c[3]));
    Control result = Control(c[i].ground, outer, float[2](max(outer[1], outer[3]), max(outer[0], outer[2])));
    out_ground[gl_InvocationID] = result.ground;
    if (gl_InvocationID == 0) {
        gl_TessLevelOuter[0] = result.outer[0];
        gl_TessLevelOuter[1] = result.outer[1];
        gl_TessLevelOuter[2] = result.outer[2];
        gl_TessLevelOuter[3] = result.outer[3];
        gl_TessLevelInner[0] = result.inner[0];
        gl_TessLevelInner[1] = result.inner[1];
    }
}

#version 450 core

layout(quads, fractional_odd_spacing, cw) in;

struct Camera {
    mat4 viewProjection;
    vec3 position;
    vec2 resolution;
};

struct Terrain {
    float halfSize;
    float height;
    float edgePixels;
    vec3 toSun;
};

struct Control {
    vec2 ground;
    float outer[4];
    float inner[2];
};

layout(std140, binding = 0) uniform camera_block {
    Camera camera;
};

layout(std140, binding = 1) uniform terrain_block {
    Terrain terrain;
};

layout(location = 0) in vec2 in_ground[];
layout(location = 0) out vec2 out_ground;

float Falloff(float squaredDistance) {
    float x = max(0.5 - squaredDistance, 0.0);
    return x * x * (x * x);
}

uint Permute(uint state) {
    uint word = (state ^ state >> ((state >> 28u) + 4u & 31u)) * 0x108EF2D9u;
    return word ^ word >> 22u;
}

uint Advance(uint state) {
    return state * 0x2C9277B5u + 0xAC564B05u;
}

uint Hash(uint value) {
    return Permute(Advance(value));
}

uint Hash2D(uvec2 value) {
    return Hash(value.x + Hash(value.y));
}

vec2 Jitter2D(vec2 cell) {
    return (vec2(uvec2(Hash2D(uvec2(ivec2(cell)))) >> uvec2(0u, 16u) & 0xFFFFu) + 0.5) / 65536.0;
}

float Slope2D(vec2 corner, vec2 offset) {
    return dot(normalize(Jitter2D(corner) - 0.5), offset);
}

float Simplex2D(vec2 p) {
    vec2 skewed = p + (p.x + p.y) * 0.36602542;
    vec2 cell = floor(skewed);
    vec2 inside = skewed - cell;
    float sum = 0.0;
    vec2 elements[3] = vec2[3](vec2(0.0), inside.x > inside.y ? vec2(1.0, 0.0) : vec2(0.0, 1.0), vec2(1.0));
    for (uint index = 0u; index < 3u; index++) {
        vec2 corner = elements[index];
        vec2 along = inside - corner;
        vec2 offset = along - (along.x + along.y) * 0.21132487;
        sum += Falloff(dot(offset, offset)) * Slope2D(cell + corner, offset);
    }
    return sum * 99.0;
}

float Simplex_At2D(vec2 p) {
    return Simplex2D(p);
}

float Fbm2D(vec2 p, uint octaves, float gain) {
    vec2 sums = vec2(0.0);
    float strength = 1.0;
    uint end = octaves;
    for (uint v = 0u; v < end; v++) {
        sums += strength * vec2(Simplex_At2D(p), 1.0);
        strength *= gain;
        p = p * 2.0 + 17.31;
    }
    return sums.x / max(sums.y, 1.0);
}

vec3 Corner(uint index) {
    return vec3(uvec3(index) >> uvec3(0u, 1u, 2u) & 1u);
}

vec2 InverseLerp(vec2 a, vec2 b, vec2 x) {
    return (x - a) / (b - a);
}

vec2 Smootherstep(vec2 low, vec2 high, vec2 x) {
    vec2 t = clamp(InverseLerp(low, high, x), 0.0, 1.0);
    return t * t * t * (t * (t * 6.0 - 15.0) + 10.0);
}

vec2 Weights(vec2 corner, vec2 offset) {
    return abs(1.0 - corner - Smootherstep(vec2(0.0), vec2(1.0), offset));
}

float Gradient2D(vec2 p) {
    vec2 offset = p - floor(p);
    float sum = 0.0;
    for (uint i = 0u; i < 4u; i++) {
        vec2 corner = Corner(i).xy;
        vec2 weights = Weights(corner, offset);
        sum += weights.x * weights.y * Slope2D(floor(p) + corner, offset - corner);
    }
    return sum * 1.4142135;
}

float Gradient_At2D(vec2 p) {
    return Gradient2D(p);
}

float Fbm2D_1(vec2 p, uint octaves, float gain) {
    vec2 sums = vec2(0.0);
    float strength = 1.0;
    uint end = octaves;
    for (uint v = 0u; v < end; v++) {
        sums += strength * vec2(Gradient_At2D(p), 1.0);
        strength *= gain;
        p = p * 2.0 + 17.31;
    }
    return sums.x / max(sums.y, 1.0);
}

float Elevation(vec2 ground, uint octaves) {
    vec2 p = ground / terrain.halfSize;
    float ridges = 1.0 - 2.0 * abs(Fbm2D(p * 0.9 + 3.1, octaves, 0.42));
    float island = smoothstep(0.0, 1.0, 1.0 - length(p));
    return island * (0.8 + 0.45 * ridges) + 0.1 * Fbm2D_1(p * 3.0, octaves, 0.5) * sqrt(island) - 0.16;
}

vec3 Surface(vec2 ground, uint octaves) {
    return vec3(ground.x, max(Elevation(ground, octaves), 0.0) * terrain.height, ground.y);
}

void main() {
    Control points[4] = Control[4](Control(in_ground[0], float[4](0.0, 0.0, 0.0, 0.0), float[2](0.0, 0.0)),
        Control(in_ground[1], float[4](0.0, 0.0, 0.0, 0.0), float[2](0.0, 0.0)),
        Control(in_ground[2], float[4](0.0, 0.0, 0.0, 0.0), float[2](0.0, 0.0)),
        Control(in_ground[3], float[4](0.0, 0.0, 0.0, 0.0), float[2](0.0, 0.0)));
    vec3 at = gl_TessCoord;
    vec2 ground = mix(points[0].ground, points[3].ground, at.xy);
    gl_Position = camera.viewProjection * vec4(Surface(ground, 5u), 1.0);
    out_ground = ground;
}

#version 450 core

struct Terrain {
    float halfSize;
    float height;
    float edgePixels;
    vec3 toSun;
};

struct Varyings {
    vec4 clip;
    vec2 ground;
};

layout(std140, binding = 1) uniform terrain_block {
    Terrain terrain;
};

layout(location = 0) in vec2 in_ground;
layout(location = 0) out vec4 out_result;

float Falloff(float squaredDistance) {
    float x = max(0.5 - squaredDistance, 0.0);
    return x * x * (x * x);
}

uint Permute(uint state) {
    uint word = (state ^ state >> ((state >> 28u) + 4u & 31u)) * 0x108EF2D9u;
    return word ^ word >> 22u;
}

uint Advance(uint state) {
    return state * 0x2C9277B5u + 0xAC564B05u;
}

uint Hash(uint value) {
    return Permute(Advance(value));
}

uint Hash2D(uvec2 value) {
    return Hash(value.x + Hash(value.y));
}

vec2 Jitter2D(vec2 cell) {
    return (vec2(uvec2(Hash2D(uvec2(ivec2(cell)))) >> uvec2(0u, 16u) & 0xFFFFu) + 0.5) / 65536.0;
}

float Slope2D(vec2 corner, vec2 offset) {
    return dot(normalize(Jitter2D(corner) - 0.5), offset);
}

float Simplex2D(vec2 p) {
    vec2 skewed = p + (p.x + p.y) * 0.36602542;
    vec2 cell = floor(skewed);
    vec2 inside = skewed - cell;
    float sum = 0.0;
    vec2 elements[3] = vec2[3](vec2(0.0), inside.x > inside.y ? vec2(1.0, 0.0) : vec2(0.0, 1.0), vec2(1.0));
    for (uint index = 0u; index < 3u; index++) {
        vec2 corner = elements[index];
        vec2 along = inside - corner;
        vec2 offset = along - (along.x + along.y) * 0.21132487;
        sum += Falloff(dot(offset, offset)) * Slope2D(cell + corner, offset);
    }
    return sum * 99.0;
}

float Simplex_At2D(vec2 p) {
    return Simplex2D(p);
}

float Fbm2D(vec2 p, uint octaves, float gain) {
    vec2 sums = vec2(0.0);
    float strength = 1.0;
    uint end = octaves;
    for (uint v = 0u; v < end; v++) {
        sums += strength * vec2(Simplex_At2D(p), 1.0);
        strength *= gain;
        p = p * 2.0 + 17.31;
    }
    return sums.x / max(sums.y, 1.0);
}

vec3 Corner(uint index) {
    return vec3(uvec3(index) >> uvec3(0u, 1u, 2u) & 1u);
}

vec2 InverseLerp(vec2 a, vec2 b, vec2 x) {
    return (x - a) / (b - a);
}

vec2 Smootherstep(vec2 low, vec2 high, vec2 x) {
    vec2 t = clamp(InverseLerp(low, high, x), 0.0, 1.0);
    return t * t * t * (t * (t * 6.0 - 15.0) + 10.0);
}

vec2 Weights(vec2 corner, vec2 offset) {
    return abs(1.0 - corner - Smootherstep(vec2(0.0), vec2(1.0), offset));
}

float Gradient2D(vec2 p) {
    vec2 offset = p - floor(p);
    float sum = 0.0;
    for (uint i = 0u; i < 4u; i++) {
        vec2 corner = Corner(i).xy;
        vec2 weights = Weights(corner, offset);
        sum += weights.x * weights.y * Slope2D(floor(p) + corner, offset - corner);
    }
    return sum * 1.4142135;
}

float Gradient_At2D(vec2 p) {
    return Gradient2D(p);
}

float Fbm2D_1(vec2 p, uint octaves, float gain) {
    vec2 sums = vec2(0.0);
    float strength = 1.0;
    uint end = octaves;
    for (uint v = 0u; v < end; v++) {
        sums += strength * vec2(Gradient_At2D(p), 1.0);
        strength *= gain;
        p = p * 2.0 + 17.31;
    }
    return sums.x / max(sums.y, 1.0);
}

float Elevation(vec2 ground, uint octaves) {
    vec2 p = ground / terrain.halfSize;
    float ridges = 1.0 - 2.0 * abs(Fbm2D(p * 0.9 + 3.1, octaves, 0.42));
    float island = smoothstep(0.0, 1.0, 1.0 - length(p));
    return island * (0.8 + 0.45 * ridges) + 0.1 * Fbm2D_1(p * 3.0, octaves, 0.5) * sqrt(island) - 0.16;
}

vec3 Surface(vec2 ground, uint octaves) {
    return vec3(ground.x, max(Elevation(ground, octaves), 0.0) * terrain.height, ground.y);
}

float Sunlit(vec3 point) {
    float seen = 1.0;
    for (int i = 1; i < 9; i++) {
        float travelled = 0.06 * terrain.halfSize * float(i);
        vec3 along = point + terrain.toSun * travelled;
        seen = min(seen, 0.6 + 5.0 * (along.y - Surface(along.xz, 3u).y) / travelled);
    }
    return smoothstep(0.0, 1.0, seen);
}

vec3 LinearToSrgb(vec3 color) {
    return mix(1.055 * pow(max(color, 0.0), vec3(0.41666666)) - 0.055, color * 12.92,
        lessThanEqual(color, vec3(0.0031308)));
}

vec3 ToneMapAces(vec3 color) {
    return clamp(color * (2.51 * color + 0.03) / (color * (2.43 * color + 0.59) + 0.14), 0.0, 1.0);
}

void main() {
    Varyings input_ = Varyings(vec4(0.0), in_ground);
    float elevation = Elevation(input_.ground, 7u);
    vec3 point = Surface(input_.ground, 7u);
    vec2 nudge = vec2(0.003 * terrain.halfSize, 0.0);
    vec3 normal = normalize(cross(Surface(input_.ground + nudge.yx, 7u) - point,
        Surface(input_.ground + nudge, 7u) - point));
    vec3 sea = mix(vec3(0.01, 0.08, 0.2), vec3(0.08, 0.5, 0.5), smoothstep(-0.17, 0.0, elevation));
    vec3 land = mix(vec3(0.75, 0.62, 0.4), vec3(0.08, 0.2, 0.04), smoothstep(0.015, 0.06, elevation));
    land = mix(land, vec3(0.24, 0.2, 0.18), smoothstep(-0.6, -0.35, 0.7 * elevation - normal.y));
    land = mix(land, vec3(0.9), smoothstep(0.88, 0.96, elevation + 0.4 * normal.y));
    vec3 albedo = mix(sea, land, smoothstep(-0.008, 0.0, elevation));
    vec3 sun = vec3(4.0, 3.4, 2.7) * clamp(dot(normal, terrain.toSun), 0.0, 1.0) * Sunlit(point);
    vec3 sky = vec3(0.6, 0.85, 1.3) * (0.5 + 0.5 * normal.y);
    out_result = vec4(LinearToSrgb(ToneMapAces(albedo * (sun + sky) / 3.1415927)), 1.0);
}
