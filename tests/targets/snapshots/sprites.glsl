#version 450 core

struct Camera {
    mat4 view;
    mat4 projection;
};

struct Corner {
    vec2 position;
};

struct Bubble {
    vec3 center;
    float radius;
    vec4 tint;
};

layout(std140, binding = 0) uniform camera_block {
    Camera camera;
};

layout(location = 0) in vec2 in_position;
layout(location = 1) in vec3 in_center;
layout(location = 2) in float in_radius;
layout(location = 3) in vec4 in_tint;
layout(location = 0) out vec2 out_corner_position;
layout(location = 1) out vec3 out_bubble_center;
layout(location = 2) out vec4 out_bubble_tint;

void main() {
    Corner corner = Corner(in_position);
    Bubble bubble = Bubble(in_center, in_radius, in_tint);
    vec4 center = camera.view * vec4(bubble.center, 1.0);
    gl_Position = camera.projection * (center + vec4(corner.position * bubble.radius * 1.5, 0.0, 0.0));
    out_corner_position = corner.position;
    out_bubble_center = bubble.center;
    out_bubble_tint = bubble.tint;
}

#version 450 core

struct Bubbles_frag_Inputs {
    vec2 corner_position;
    vec3 bubble_center;
    vec4 bubble_tint;
};

struct Corner {
    vec2 position;
};

struct Bubble {
    vec3 center;
    float radius;
    vec4 tint;
};

layout(location = 0) in vec2 in_corner_position;
layout(location = 1) in vec3 in_bubble_center;
layout(location = 2) in vec4 in_bubble_tint;
layout(location = 0) out vec4 out_color;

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

uint Hash3D(uvec3 value) {
    return Hash(value.x + Hash2D(value.yz));
}

vec3 Jitter3D(vec3 cell) {
    return (vec3(uvec3(Hash3D(uvec3(ivec3(cell)))) >> uvec3(0u, 10u, 20u) & 1023u) + 0.5) / 1024.0;
}

float Slope3D(vec3 corner, vec3 offset) {
    return dot(normalize(Jitter3D(corner) - 0.5), offset);
}

float Simplex3D(vec3 p) {
    vec3 skewed = p + (p.x + p.y + p.z) / 3.0;
    vec3 cell = floor(skewed);
    vec3 inside = skewed - cell;
    vec3 wins = step(inside.yzz, inside.xxy);
    vec3 rank = vec3(wins.x + wins.y, 1.0 - wins.x + wins.z, 2.0 - wins.y - wins.z);
    float sum = 0.0;
    for (int i = 0; i < 4; i++) {
        vec3 corner = step(float(3 - i), rank);
        vec3 along = inside - corner;
        vec3 offset = along - (along.x + along.y + along.z) / 6.0;
        sum += Falloff(dot(offset, offset)) * Slope3D(cell + corner, offset);
    }
    return sum * 107.0;
}

vec3 HsvToRgb(vec3 hsv) {
    vec3 sixthsFromPrimary = abs(fract(hsv.x + vec3(0.5, 0.16666667, 0.8333333)) * 6.0 - 3.0);
    return hsv.z * (1.0 - hsv.y * clamp(sixthsFromPrimary - 1.0, 0.0, 1.0));
}

void main() {
    Bubbles_frag_Inputs varyings = Bubbles_frag_Inputs(in_corner_position, in_bubble_center, in_bubble_tint);
    Corner corner = Corner(varyings.corner_position);
    Bubble bubble = Bubble(varyings.bubble_center, 0.0, varyings.bubble_tint);
    float r = length(corner.position);
    float inside = clamp((1.0 - r) / fwidth(r), 0.0, 1.0);
    vec3 normal = vec3(corner.position, sqrt(clamp(1.0 - r * r, 0.0, 1.0)));
    float rim = 0.1 + 0.9 * pow(1.0 - normal.z, 1.5);
    float thickness = normal.z + 0.3 * Simplex3D(normal * 0.8 + bubble.center * 9.0);
    vec3 film = mix(HsvToRgb(vec3(thickness, 0.6, 1.0)), bubble.tint.xyz, 0.5);
    float glint = smoothstep(0.95, 0.995, dot(normal, vec3(-0.5063697, 0.55700666, 0.65828055)));
    out_color = inside * vec4(film * rim + 0.7 * glint, 0.6 * rim);
}
