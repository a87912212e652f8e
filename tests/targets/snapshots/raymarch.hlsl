struct Frame {
    float2 resolution;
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
    float3 diffuse;
    float3 f0;
    float roughness;
};

struct FragmentInput {
    float4 pixel : SV_Position;
};

struct FragmentOutput {
    float4 result : SV_Target0;
};

cbuffer frame_block : register(b0) {
    Frame frame;
};

static const float3 table[4] = { (float3)1.0f, float3(1.0f, -1.0f, -1.0f), float3(-1.0f, 1.0f, -1.0f),
    float3(-1.0f, -1.0f, 1.0f) };

float3x3 RotationY(float angle) {
    float c = cos(angle);
    float s = sin(angle);
    return float3x3(float3(c, 0.0f, -s), float3(0.0f, 1.0f, 0.0f), float3(s, 0.0f, c));
}

float3x3 mat3_from_mat4(float4x4 m) {
    return float3x3(m[0].xyz, m[1].xyz, m[2].xyz);
}

float4x4 LookAt(float3 eye, float3 target, float3 up) {
    float3 back = normalize(eye - target);
    float3 right = normalize(cross(up, back));
    float3x3 turn = transpose(float3x3(right, cross(back, right), back));
    return float4x4(float4(turn[0], 0.0f), float4(turn[1], 0.0f), float4(turn[2], 0.0f), float4(mul(-eye, turn), 1.0f));
}

float ToUnit(uint bits) {
    return float(bits >> 8u) / 16777216.0f;
}

float2 Hammersley(uint index, uint count) {
    return float2(float(index) / float(count), ToUnit(reversebits(index)));
}

float2 Centered(float2 pixel, float2 resolution) {
    return (2.0f * pixel - resolution) * float2(1.0f, -1.0f) / resolution.y;
}

float MinComponent(float3 v) {
    return min(v.x, min(v.y, v.z));
}

float MaxComponent(float3 v) {
    return max(v.x, max(v.y, v.z));
}

float3 ToneMapNeutral(float3 color) {
    float darkest = min(MinComponent(color), 0.08f);
    float3 lowered = color - (darkest - darkest * darkest / 0.16f);
    float peak = MaxComponent(lowered);
    if (peak <= 0.76f) {
        return lowered;
    }
    float compressed = 1.0f - 0.057600003f / (peak + 1.0f - 1.52f);
    return compressed * lerp((float3)1.0f, lowered / peak, (float3)(1.0f / (0.15f * (peak - compressed) + 1.0f)));
}

float Rectangle(float2 p, float2 halfSize, float radius) {
    float2 outside = abs(p) - halfSize + radius;
    return length(max(outside, (float2)0.0f)) + min(max(outside.x, outside.y), 0.0f) - radius;
}

float Cylinder(float3 p, float radius, float halfHeight, float rimRadius) {
    return Rectangle(float2(length(p.xz), p.y), float2(radius, halfHeight), rimRadius);
}

float StillLife_Ground(StillLife self, float3 p) {
    return min(p.y, Cylinder(p, 1.2f, 0.25f, 0.03f));
}

float Union(float a, float b, float smoothing) {
    float overlap = max(smoothing - abs(a - b), 0.0f);
    return min(a, b) - overlap * overlap / max(4.0f * smoothing, 1.0e-30f);
}

float Intersection(float a, float b, float smoothing) {
    return -Union(-a, -b, smoothing);
}

float Difference(float a, float b, float smoothing) {
    return Intersection(a, -b, smoothing);
}

float Box(float3 p, float3 halfSize, float radius) {
    float3 outside = abs(p) - halfSize + radius;
    return length(max(outside, (float3)0.0f)) + min(max(outside.x, max(outside.y, outside.z)), 0.0f) - radius;
}

float Sphere(float3 p, float radius) {
    return length(p) - radius;
}

float StillLife_Cage(StillLife self, float3 p) {
    float3 q = mul(p - float3(0.0f, 0.95f, 0.0f), RotationY(0.3f));
    return Difference(Box(q, (float3)0.7f, 0.06f), Sphere(q, 0.88f), 0.06f);
}

float Torus(float3 p, float ringRadius, float tubeRadius) {
    return length(float2(length(p.xz) - ringRadius, p.y)) - tubeRadius;
}

float3x3 mat3_from_mat2(float2x2 m) {
    return float3x3(float3(m[0], 0.0f), float3(m[1], 0.0f), float3(0.0f, 0.0f, 1.0f));
}

float2x2 Rotation2D(float angle) {
    float c = cos(angle);
    float s = sin(angle);
    return float2x2(float2(c, s), float2(-s, c));
}

float3x3 RotationZ(float angle) {
    return mat3_from_mat2(Rotation2D(angle));
}

float StillLife_Gold(StillLife self, float3 p) {
    float ball = Sphere(p - float3(0.0f, 0.92f + 0.05f * sin(self.time), 0.0f), 0.46f);
    return min(ball, Torus(mul(p - float3(1.5f, 0.23f, 0.55f), RotationZ(0.42f)), 0.36f, 0.08f));
}

float StillLife_Glaze(StillLife self, float3 p) {
    float3 q = p - float3(-0.95f, 0.0f, 1.3f);
    float drops = Union(Sphere(q - float3(0.0f, 0.3f, 0.0f), 0.3f), Sphere(q - float3(0.42f, 0.15f, 0.25f), 0.15f),
        0.2f);
    return Union(drops, Sphere(q - float3(-0.04f, 0.72f + 0.06f * cos(self.time), 0.0f), 0.13f), 0.2f);
}

float StillLife_Distance(StillLife self, float3 p) {
    return min(min(StillLife_Ground(self, p), StillLife_Cage(self, p)),
        min(StillLife_Gold(self, p), StillLife_Glaze(self, p)));
}

Hit StillLife_March(StillLife self, float3 origin, float3 direction, float far, float tolerance, uint steps) {
    float travelled = 0.0f;
    uint end = steps;
    [loop] for (uint v = 0u; v < end; v++) {
        float clearance = StillLife_Distance(self, origin + direction * travelled);
        if (clearance <= tolerance * travelled) {
            Hit value = { true, travelled };
            return value;
        }
        travelled += clearance;
        if (travelled >= far) {
            Hit value = { false, far };
            return value;
        }
    }
    Hit value = { false, travelled };
    return value;
}

float3 Sky(float3 direction) {
    return lerp(float3(0.75f, 0.62f, 0.55f), float3(0.2f, 0.33f, 0.6f), (float3)sqrt(saturate(direction.y)));
}

float3 StillLife_Normal(StillLife self, float3 p, float spacing) {
    float3 gradient = (float3)0.0f;
    for (uint index = 0u; index < 4u; index++) {
        float3 corner = table[index];
        gradient += corner * StillLife_Distance(self, p + corner * (spacing / 2.828427f));
    }
    return normalize(gradient);
}

Surface Surface_FromMetallic(float3 baseColor, float metallic, float roughness) {
    Surface value = { baseColor * (1.0f - metallic), lerp((float3)0.04f, baseColor, (float3)metallic),
        max(roughness, 0.045f) };
    return value;
}

Surface StillLife_SurfaceAt(StillLife self, float3 p) {
    float nearest = StillLife_Distance(self, p) + 1.0e-5f;
    if (StillLife_Gold(self, p) <= nearest) {
        return Surface_FromMetallic(float3(1.0f, 0.72f, 0.3f), 1.0f, 0.2f);
    }
    if (StillLife_Glaze(self, p) <= nearest) {
        return Surface_FromMetallic(float3(0.75f, 0.08f, 0.04f), 0.0f, 0.2f);
    }
    if (StillLife_Cage(self, p) <= nearest) {
        return Surface_FromMetallic(float3(0.03f, 0.25f, 0.32f), 0.0f, 0.3f);
    }
    return Surface_FromMetallic(float3(0.55f, 0.5f, 0.42f), 0.0f, 0.8f);
}

float StillLife_Shadow(StillLife self, float3 origin, float3 toLight, float near, float far, float softness,
    uint steps) {
    float seen = 1.0f;
    float travelled = near;
    uint end = steps;
    [loop] for (uint v = 0u; v < end; v++) {
        float clearance = StillLife_Distance(self, origin + toLight * travelled);
        seen = min(seen, clearance / (softness * travelled));
        travelled += max(clearance / 2.0f, near / 2.0f);
        if (seen <= 0.0f || travelled >= far) {
            break;
        }
    }
    return smoothstep(0.0f, 1.0f, seen);
}

float StillLife_Occlusion(StillLife self, float3 p, float3 normal, float reach) {
    float open = 0.0f;
    for (int i = 1; i < 5; i++) {
        float height = reach * float(i) / 4.0f;
        open += saturate(StillLife_Distance(self, p + normal * height) / height) / 4.0f;
    }
    return open;
}

float Square(float x) {
    return x * x;
}

float DistributionGgx(float nDotH, float alpha) {
    return Square(alpha / (1.0f - nDotH * nDotH + Square(nDotH * alpha))) / 3.1415927f;
}

float VisibilitySmith(float nDotV, float nDotL, float alpha) {
    float2 cosines = float2(nDotV, nDotL);
    return 0.5f / max(dot(cosines.yx, sqrt(lerp(cosines * cosines, (float2)1.0f, (float2)(alpha * alpha)))), 1.0e-6f);
}

float Grazing(float cosine) {
    float x = saturate(1.0f - cosine);
    return Square(x * x) * x;
}

float3 FresnelSchlick(float3 f0, float cosine) {
    return f0 + (1.0f - f0) * Grazing(cosine);
}

float3 Surface_Direct(Surface self, float3 normal, float3 toView, float3 toLight) {
    float3 sum = toView + toLight;
    float3 halfway = sum * rsqrt(max(dot(sum, sum), 1.0e-12f));
    float nDotV = saturate(dot(normal, toView));
    float nDotL = saturate(dot(normal, toLight));
    float alpha = Square(self.roughness);
    float highlight = DistributionGgx(saturate(dot(normal, halfway)), alpha) * VisibilitySmith(nDotV, nDotL, alpha);
    return lerp(self.diffuse / 3.1415927f, (float3)highlight, FresnelSchlick(self.f0, dot(toView, halfway))) * nDotL;
}

float3 Trace(StillLife scene, float3 origin, float3 direction) {
    float3 color = (float3)0.0f;
    float3 carried = (float3)1.0f;
    for (int v = 0; v < 3; v++) {
        Hit hit = StillLife_March(scene, origin, direction, 30.0f, 0.0005f, 160u);
        if (!hit.found) {
            break;
        }
        float haze = smoothstep(6.0f, 30.0f, hit.travelled);
        color += carried * haze * Sky(direction);
        carried *= 1.0f - haze;
        float3 p = origin + direction * hit.travelled;
        float3 normal = StillLife_Normal(scene, p, 0.002f);
        Surface surface = StillLife_SurfaceAt(scene, p);
        float3 sun = StillLife_Shadow(scene, p + normal * 0.005f, float3(-0.64577186f, 0.6918984f, 0.32288593f), 0.02f,
            5.0f, 0.1f, 64u) * float3(3.4f, 2.8f, 2.2f);
        float open = StillLife_Occlusion(scene, p, normal, 0.4f);
        color += carried * (Surface_Direct(surface, normal, -direction, float3(-0.64577186f, 0.6918984f, 0.32288593f))
            * sun + surface.diffuse * Sky(normal) * open * 0.7f);
        if (surface.roughness > 0.5f) {
            return color;
        }
        carried *= FresnelSchlick(surface.f0, dot(normal, -direction));
        origin = p + normal * 0.005f;
        direction = reflect(direction, normal);
    }
    return color + carried * Sky(direction);
}

float3 Select_vec3(bool3 a, float3 b, float3 c) {
    return float3(a.x ? b.x : c.x, a.y ? b.y : c.y, a.z ? b.z : c.z);
}

float3 LinearToSrgb(float3 color) {
    return Select_vec3(color <= 0.0031308f, color * 12.92f,
        1.055f * pow(max(color, (float3)0.0f), (float3)0.41666666f) - 0.055f);
}

FragmentOutput Fragment(FragmentInput inputs) {
    FragmentOutput outputs = (FragmentOutput)0;
    float4 pixel = float4(inputs.pixel.xyz, 1.0f / inputs.pixel.w);
    float3 eye = mul(float3(0.0f, 2.7f, 5.6f), RotationY(0.1f + 0.15f * frame.time));
    float3x3 toWorld = transpose(mat3_from_mat4(LookAt(eye, float3(0.15f, 0.6f, 0.2f), float3(0.0f, 1.0f, 0.0f))));
    float3 sum = (float3)0.0f;
    for (uint i = 0u; i < 4u; i++) {
        float2 within = Hammersley(i, 4u) + 0.125f;
        float2 at = Centered(floor(pixel.xy) + within, frame.resolution);
        StillLife value = { frame.time };
        sum += ToneMapNeutral(Trace(value, eye, normalize(mul(float3(at, -2.8f), toWorld))));
    }
    outputs.result = float4(LinearToSrgb(sum / 4.0f), 1.0f);
    return outputs;
}
