#version 450 core

struct Frame {
    vec2 resolution;
    float time;
};

struct StillLife {
    float time;
};

struct Hit {
    bool found;
    float travelled;
};

struct Surface {
    vec3 diffuse;
    vec3 f0;
    float roughness;
};

layout(std140, binding = 0) uniform frame_block {
    Frame frame;
};

const vec3 table[4] = vec3[4](vec3(1.0), vec3(1.0, -1.0, -1.0), vec3(-1.0, 1.0, -1.0), vec3(-1.0, -1.0, 1.0));
layout(location = 0) out vec4 out_result;

mat3 RotationY(float angle) {
    float c = cos(angle);
    float s = sin(angle);
    return mat3(vec3(c, 0.0, -s), vec3(0.0, 1.0, 0.0), vec3(s, 0.0, c));
}

mat4 LookAt(vec3 eye, vec3 target, vec3 up) {
    vec3 back = normalize(eye - target);
    vec3 right = normalize(cross(up, back));
    mat3 turn = transpose(mat3(right, cross(back, right), back));
    return mat4(vec4(turn[0], 0.0), vec4(turn[1], 0.0), vec4(turn[2], 0.0), vec4(turn * -eye, 1.0));
}

float ToUnit(uint bits) {
    return float(bits >> 8u) / 16777216.0;
}

vec2 Hammersley(uint index, uint count) {
    return vec2(float(index) / float(count), ToUnit(bitfieldReverse(index)));
}

vec2 Centered(vec2 pixel, vec2 resolution) {
    return (2.0 * pixel - resolution) * vec2(1.0, -1.0) / resolution.y;
}

float MinComponent(vec3 v) {
    return min(v.x, min(v.y, v.z));
}

float MaxComponent(vec3 v) {
    return max(v.x, max(v.y, v.z));
}

vec3 ToneMapNeutral(vec3 color) {
    float darkest = min(MinComponent(color), 0.08);
    vec3 lowered = color - (darkest - darkest * darkest / 0.16);
    float peak = MaxComponent(lowered);
    if (peak <= 0.76) {
        return lowered;
    }
    float compressed = 1.0 - 0.057600003 / (peak + 1.0 - 1.52);
    return compressed * mix(vec3(1.0), lowered / peak, 1.0 / (0.15 * (peak - compressed) + 1.0));
}

float Rectangle(vec2 p, vec2 halfSize, float radius) {
    vec2 outside = abs(p) - halfSize + radius;
    return length(max(outside, 0.0)) + min(max(outside.x, outside.y), 0.0) - radius;
}

float Cylinder(vec3 p, float radius, float halfHeight, float rimRadius) {
    return Rectangle(vec2(length(p.xz), p.y), vec2(radius, halfHeight), rimRadius);
}

float StillLife_Ground(StillLife self, vec3 p) {
    return min(p.y, Cylinder(p, 1.2, 0.25, 0.03));
}

float Union(float a, float b, float smoothing) {
    float overlap = max(smoothing - abs(a - b), 0.0);
    return min(a, b) - overlap * overlap / max(4.0 * smoothing, 1.0e-30);
}

float Intersection(float a, float b, float smoothing) {
    return -Union(-a, -b, smoothing);
}

float Difference(float a, float b, float smoothing) {
    return Intersection(a, -b, smoothing);
}

float Box(vec3 p, vec3 halfSize, float radius) {
    vec3 outside = abs(p) - halfSize + radius;
    return length(max(outside, 0.0)) + min(max(outside.x, max(outside.y, outside.z)), 0.0) - radius;
}

float Sphere(vec3 p, float radius) {
    return length(p) - radius;
}

float StillLife_Cage(StillLife self, vec3 p) {
    vec3 q = RotationY(0.3) * (p - vec3(0.0, 0.95, 0.0));
    return Difference(Box(q, vec3(0.7), 0.06), Sphere(q, 0.88), 0.06);
}

float Torus(vec3 p, float ringRadius, float tubeRadius) {
    return length(vec2(length(p.xz) - ringRadius, p.y)) - tubeRadius;
}

mat2 Rotation2D(float angle) {
    float c = cos(angle);
    float s = sin(angle);
    return mat2(vec2(c, s), vec2(-s, c));
}

mat3 RotationZ(float angle) {
    return mat3(Rotation2D(angle));
}

float StillLife_Gold(StillLife self, vec3 p) {
    float ball = Sphere(p - vec3(0.0, 0.92 + 0.05 * sin(self.time), 0.0), 0.46);
    return min(ball, Torus(RotationZ(0.42) * (p - vec3(1.5, 0.23, 0.55)), 0.36, 0.08));
}

float StillLife_Glaze(StillLife self, vec3 p) {
    vec3 q = p - vec3(-0.95, 0.0, 1.3);
    float drops = Union(Sphere(q - vec3(0.0, 0.3, 0.0), 0.3), Sphere(q - vec3(0.42, 0.15, 0.25), 0.15), 0.2);
    return Union(drops, Sphere(q - vec3(-0.04, 0.72 + 0.06 * cos(self.time), 0.0), 0.13), 0.2);
}

float StillLife_Distance(StillLife self, vec3 p) {
    return min(min(StillLife_Ground(self, p), StillLife_Cage(self, p)),
        min(StillLife_Gold(self, p), StillLife_Glaze(self, p)));
}

Hit StillLife_March(StillLife self, vec3 origin, vec3 direction, float far, float tolerance, uint steps) {
    float travelled = 0.0;
    uint end = steps;
    for (uint v = 0u; v < end; v++) {
        float clearance = StillLife_Distance(self, origin + direction * travelled);
        if (clearance <= tolerance * travelled) {
            return Hit(true, travelled);
        }
        travelled += clearance;
        if (travelled >= far) {
            return Hit(false, far);
        }
    }
    return Hit(false, travelled);
}

vec3 Sky(vec3 direction) {
    return mix(vec3(0.75, 0.62, 0.55), vec3(0.2, 0.33, 0.6), sqrt(clamp(direction.y, 0.0, 1.0)));
}

vec3 StillLife_Normal(StillLife self, vec3 p, float spacing) {
    vec3 gradient = vec3(0.0);
    for (uint index = 0u; index < 4u; index++) {
        vec3 corner = table[index];
        gradient += corner * StillLife_Distance(self, p + corner * (spacing / 2.828427));
    }
    return normalize(gradient);
}

Surface Surface_FromMetallic(vec3 baseColor, float metallic, float roughness) {
    return Surface(baseColor * (1.0 - metallic), mix(vec3(0.04), baseColor, metallic), max(roughness, 0.045));
}

Surface StillLife_SurfaceAt(StillLife self, vec3 p) {
    float nearest = StillLife_Distance(self, p) + 1.0e-5;
    if (StillLife_Gold(self, p) <= nearest) {
        return Surface_FromMetallic(vec3(1.0, 0.72, 0.3), 1.0, 0.2);
    }
    if (StillLife_Glaze(self, p) <= nearest) {
        return Surface_FromMetallic(vec3(0.75, 0.08, 0.04), 0.0, 0.2);
    }
    if (StillLife_Cage(self, p) <= nearest) {
        return Surface_FromMetallic(vec3(0.03, 0.25, 0.32), 0.0, 0.3);
    }
    return Surface_FromMetallic(vec3(0.55, 0.5, 0.42), 0.0, 0.8);
}

float StillLife_Shadow(StillLife self, vec3 origin, vec3 toLight, float near, float far, float softness, uint steps) {
    float seen = 1.0;
    float travelled = near;
    uint end = steps;
    for (uint v = 0u; v < end; v++) {
        float clearance = StillLife_Distance(self, origin + toLight * travelled);
        seen = min(seen, clearance / (softness * travelled));
        travelled += max(clearance / 2.0, near / 2.0);
        if (seen <= 0.0 || travelled >= far) {
            break;
        }
    }
    return smoothstep(0.0, 1.0, seen);
}

float StillLife_Occlusion(StillLife self, vec3 p, vec3 normal, float reach) {
    float open = 0.0;
    for (int i = 1; i < 5; i++) {
        float height = reach * float(i) / 4.0;
        open += clamp(StillLife_Distance(self, p + normal * height) / height, 0.0, 1.0) / 4.0;
    }
    return open;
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

vec3 Trace(StillLife scene, vec3 origin, vec3 direction) {
    vec3 color = vec3(0.0);
    vec3 carried = vec3(1.0);
    for (int v = 0; v < 3; v++) {
        Hit hit = StillLife_March(scene, origin, direction, 30.0, 0.0005, 160u);
        if (!hit.found) {
            break;
        }
        float haze = smoothstep(6.0, 30.0, hit.travelled);
        color += carried * haze * Sky(direction);
        carried *= 1.0 - haze;
        vec3 p = origin + direction * hit.travelled;
        vec3 normal = StillLife_Normal(scene, p, 0.002);
        Surface surface = StillLife_SurfaceAt(scene, p);
        vec3 sun = StillLife_Shadow(scene, p + normal * 0.005, vec3(-0.64577186, 0.6918984, 0.32288593), 0.02, 5.0, 0.1,
            64u) * vec3(3.4, 2.8, 2.2);
        float open = StillLife_Occlusion(scene, p, normal, 0.4);
        color += carried * (Surface_Direct(surface, normal, -direction, vec3(-0.64577186, 0.6918984, 0.32288593)) * sun
            + surface.diffuse * Sky(normal) * open * 0.7);
        if (surface.roughness > 0.5) {
            return color;
        }
        carried *= FresnelSchlick(surface.f0, dot(normal, -direction));
        origin = p + normal * 0.005;
        direction = reflect(direction, normal);
    }
    return color + carried * Sky(direction);
}

vec3 LinearToSrgb(vec3 color) {
    return mix(1.055 * pow(max(color, 0.0), vec3(0.41666666)) - 0.055, color * 12.92,
        lessThanEqual(color, vec3(0.0031308)));
}

void main() {
    vec4 pixel = gl_FragCoord;
    vec3 eye = RotationY(0.1 + 0.15 * frame.time) * vec3(0.0, 2.7, 5.6);
    mat3 toWorld = transpose(mat3(LookAt(eye, vec3(0.15, 0.6, 0.2), vec3(0.0, 1.0, 0.0))));
    vec3 sum = vec3(0.0);
    for (uint i = 0u; i < 4u; i++) {
        vec2 within = Hammersley(i, 4u) + 0.125;
        vec2 at = Centered(floor(pixel.xy) + within, frame.resolution);
        sum += ToneMapNeutral(Trace(StillLife(frame.time), eye, normalize(toWorld * vec3(at, -2.8))));
    }
    out_result = vec4(LinearToSrgb(sum / 4.0), 1.0);
}
