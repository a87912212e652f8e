struct Frame {
    resolution: vec2f,
    time: f32,
}

struct StillLife {
    time: f32,
}

struct Hit {
    found: bool,
    travelled: f32,
}

struct Surface {
    diffuse: vec3f,
    f0: vec3f,
    roughness: f32,
}

struct FragmentOutput {
    @location(0) result: vec4f,
}

@group(0) @binding(0) var<uniform> frame: Frame;
const table = array<vec3f, 4>(vec3f(1.0), vec3f(1.0, -1.0, -1.0), vec3f(-1.0, 1.0, -1.0), vec3f(-1.0, -1.0, 1.0));

fn RotationY(angle: f32) -> mat3x3f {
    let c = cos(angle);
    let s = sin(angle);
    return mat3x3f(vec3f(c, 0.0, -s), vec3f(0.0, 1.0, 0.0), vec3f(s, 0.0, c));
}

fn mat3_from_mat4(m: mat4x4f) -> mat3x3f {
    return mat3x3f(m[0].xyz, m[1].xyz, m[2].xyz);
}

fn LookAt(eye: vec3f, target_: vec3f, up: vec3f) -> mat4x4f {
    let back = normalize(eye - target_);
    let right = normalize(cross(up, back));
    let turn = transpose(mat3x3f(right, cross(back, right), back));
    return mat4x4f(vec4f(turn[0], 0.0), vec4f(turn[1], 0.0), vec4f(turn[2], 0.0), vec4f(turn * -eye, 1.0));
}

fn ToUnit(bits: u32) -> f32 {
    return f32(bits >> 8u) / 16777216.0;
}

fn Hammersley(index: u32, count: u32) -> vec2f {
    return vec2f(f32(index) / f32(count), ToUnit(reverseBits(index)));
}

fn Centered(pixel: vec2f, resolution: vec2f) -> vec2f {
    return (2.0 * pixel - resolution) * vec2f(1.0, -1.0) / resolution.y;
}

fn MinComponent(v: vec3f) -> f32 {
    return min(v.x, min(v.y, v.z));
}

fn MaxComponent(v: vec3f) -> f32 {
    return max(v.x, max(v.y, v.z));
}

fn ToneMapNeutral(color: vec3f) -> vec3f {
    let darkest = min(MinComponent(color), 0.08);
    let lowered = color - (darkest - darkest * darkest / 0.16);
    let peak = MaxComponent(lowered);
    if (peak <= 0.76) {
        return lowered;
    }
    let compressed = 1.0 - 0.057600003 / (peak + 1.0 - 1.52);
    return compressed * mix(vec3f(1.0), lowered / peak, vec3f(1.0 / (0.15 * (peak - compressed) + 1.0)));
}

fn Rectangle(p: vec2f, halfSize: vec2f, radius: f32) -> f32 {
    let outside = abs(p) - halfSize + radius;
    return length(max(outside, vec2f(0.0))) + min(max(outside.x, outside.y), 0.0) - radius;
}

fn Cylinder(p: vec3f, radius: f32, halfHeight: f32, rimRadius: f32) -> f32 {
    return Rectangle(vec2f(length(p.xz), p.y), vec2f(radius, halfHeight), rimRadius);
}

fn StillLife_Ground(self_: StillLife, p: vec3f) -> f32 {
    return min(p.y, Cylinder(p, 1.2, 0.25, 0.03));
}

fn Union(a: f32, b: f32, smoothing: f32) -> f32 {
    let overlap = max(smoothing - abs(a - b), 0.0);
    return min(a, b) - overlap * overlap / max(4.0 * smoothing, 1.0e-30);
}

fn Intersection(a: f32, b: f32, smoothing: f32) -> f32 {
    return -Union(-a, -b, smoothing);
}

fn Difference(a: f32, b: f32, smoothing: f32) -> f32 {
    return Intersection(a, -b, smoothing);
}

fn Box(p: vec3f, halfSize: vec3f, radius: f32) -> f32 {
    let outside = abs(p) - halfSize + radius;
    return length(max(outside, vec3f(0.0))) + min(max(outside.x, max(outside.y, outside.z)), 0.0) - radius;
}

fn Sphere(p: vec3f, radius: f32) -> f32 {
    return length(p) - radius;
}

fn StillLife_Cage(self_: StillLife, p: vec3f) -> f32 {
    let q = RotationY(0.3) * (p - vec3f(0.0, 0.95, 0.0));
    return Difference(Box(q, vec3f(0.7), 0.06), Sphere(q, 0.88), 0.06);
}

fn Torus(p: vec3f, ringRadius: f32, tubeRadius: f32) -> f32 {
    return length(vec2f(length(p.xz) - ringRadius, p.y)) - tubeRadius;
}

fn mat3_from_mat2(m: mat2x2f) -> mat3x3f {
    return mat3x3f(vec3f(m[0], 0.0), vec3f(m[1], 0.0), vec3f(0.0, 0.0, 1.0));
}

fn Rotation2D(angle: f32) -> mat2x2f {
    let c = cos(angle);
    let s = sin(angle);
    return mat2x2f(vec2f(c, s), vec2f(-s, c));
}

fn RotationZ(angle: f32) -> mat3x3f {
    return mat3_from_mat2(Rotation2D(angle));
}

fn StillLife_Gold(self_: StillLife, p: vec3f) -> f32 {
    let ball = Sphere(p - vec3f(0.0, 0.92 + 0.05 * sin(self_.time), 0.0), 0.46);
    return min(ball, Torus(RotationZ(0.42) * (p - vec3f(1.5, 0.23, 0.55)), 0.36, 0.08));
}

fn StillLife_Glaze(self_: StillLife, p: vec3f) -> f32 {
    let q = p - vec3f(-0.95, 0.0, 1.3);
    let drops = Union(Sphere(q - vec3f(0.0, 0.3, 0.0), 0.3), Sphere(q - vec3f(0.42, 0.15, 0.25), 0.15), 0.2);
    return Union(drops, Sphere(q - vec3f(-0.04, 0.72 + 0.06 * cos(self_.time), 0.0), 0.13), 0.2);
}

fn StillLife_Distance(self_: StillLife, p: vec3f) -> f32 {
    return min(min(StillLife_Ground(self_, p), StillLife_Cage(self_, p)),
        min(StillLife_Gold(self_, p), StillLife_Glaze(self_, p)));
}

fn StillLife_March(self_: StillLife, origin: vec3f, direction: vec3f, far: f32, tolerance: f32, steps: u32) -> Hit {
    var travelled = 0.0;
    let end = steps;
    for (var v = 0u; v < end; v++) {
        let clearance = StillLife_Distance(self_, origin + direction * travelled);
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

fn Sky(direction: vec3f) -> vec3f {
    return mix(vec3f(0.75, 0.62, 0.55), vec3f(0.2, 0.33, 0.6), vec3f(sqrt(saturate(direction.y))));
}

fn StillLife_Normal(self_: StillLife, p: vec3f, spacing: f32) -> vec3f {
    var gradient = vec3f(0.0);
    for (var index = 0u; index < 4u; index++) {
        let corner = table[index];
        gradient += corner * StillLife_Distance(self_, p + corner * (spacing / 2.828427));
    }
    return normalize(gradient);
}

fn Surface_FromMetallic(baseColor: vec3f, metallic: f32, roughness: f32) -> Surface {
    return Surface(baseColor * (1.0 - metallic), mix(vec3f(0.04), baseColor, vec3f(metallic)), max(roughness, 0.045));
}

fn StillLife_SurfaceAt(self_: StillLife, p: vec3f) -> Surface {
    let nearest = StillLife_Distance(self_, p) + 1.0e-5;
    if (StillLife_Gold(self_, p) <= nearest) {
        return Surface_FromMetallic(vec3f(1.0, 0.72, 0.3), 1.0, 0.2);
    }
    if (StillLife_Glaze(self_, p) <= nearest) {
        return Surface_FromMetallic(vec3f(0.75, 0.08, 0.04), 0.0, 0.2);
    }
    if (StillLife_Cage(self_, p) <= nearest) {
        return Surface_FromMetallic(vec3f(0.03, 0.25, 0.32), 0.0, 0.3);
    }
    return Surface_FromMetallic(vec3f(0.55, 0.5, 0.42), 0.0, 0.8);
}

fn StillLife_Shadow(self_: StillLife, origin: vec3f, toLight: vec3f, near: f32, far: f32, softness: f32,
    steps: u32) -> f32 {
    var seen = 1.0;
    var travelled = near;
    let end = steps;
    for (var v = 0u; v < end; v++) {
        let clearance = StillLife_Distance(self_, origin + toLight * travelled);
        seen = min(seen, clearance / (softness * travelled));
        travelled += max(clearance / 2.0, near / 2.0);
        if (seen <= 0.0 || travelled >= far) {
            break;
        }
    }
    return smoothstep(0.0, 1.0, seen);
}

fn StillLife_Occlusion(self_: StillLife, p: vec3f, normal: vec3f, reach: f32) -> f32 {
    var open = 0.0;
    for (var i = 1; i < 5; i++) {
        let height = reach * f32(i) / 4.0;
        open += saturate(StillLife_Distance(self_, p + normal * height) / height) / 4.0;
    }
    return open;
}

fn Square(x: f32) -> f32 {
    return x * x;
}

fn DistributionGgx(nDotH: f32, alpha: f32) -> f32 {
    return Square(alpha / (1.0 - nDotH * nDotH + Square(nDotH * alpha))) / 3.1415927;
}

fn VisibilitySmith(nDotV: f32, nDotL: f32, alpha: f32) -> f32 {
    let cosines = vec2f(nDotV, nDotL);
    return 0.5 / max(dot(cosines.yx, sqrt(mix(cosines * cosines, vec2f(1.0), vec2f(alpha * alpha)))), 1.0e-6);
}

fn Grazing(cosine: f32) -> f32 {
    let x = saturate(1.0 - cosine);
    return Square(x * x) * x;
}

fn FresnelSchlick(f0: vec3f, cosine: f32) -> vec3f {
    return f0 + (1.0 - f0) * Grazing(cosine);
}

fn Surface_Direct(self_: Surface, normal: vec3f, toView: vec3f, toLight: vec3f) -> vec3f {
    let sum = toView + toLight;
    let halfway = sum * inverseSqrt(max(dot(sum, sum), 1.0e-12));
    let nDotV = saturate(dot(normal, toView));
    let nDotL = saturate(dot(normal, toLight));
    let alpha = Square(self_.roughness);
    let highlight = DistributionGgx(saturate(dot(normal, halfway)), alpha) * VisibilitySmith(nDotV, nDotL, alpha);
    return mix(self_.diffuse / 3.1415927, vec3f(highlight), FresnelSchlick(self_.f0, dot(toView, halfway))) * nDotL;
}

fn Trace(scene: StillLife, origin: vec3f, direction: vec3f) -> vec3f {
    var origin_1 = origin;
    var direction_1 = direction;
    var color = vec3f(0.0);
    var carried = vec3f(1.0);
    for (var v = 0; v < 3; v++) {
        let hit = StillLife_March(scene, origin_1, direction_1, 30.0, 0.0005, 160u);
        if (!hit.found) {
            break;
        }
        let haze = smoothstep(6.0, 30.0, hit.travelled);
        color += carried * haze * Sky(direction_1);
        carried *= 1.0 - haze;
        let p = origin_1 + direction_1 * hit.travelled;
        let normal = StillLife_Normal(scene, p, 0.002);
        let surface = StillLife_SurfaceAt(scene, p);
        let sun = StillLife_Shadow(scene, p + normal * 0.005, vec3f(-0.64577186, 0.6918984, 0.32288593), 0.02, 5.0, 0.1,
            64u) * vec3f(3.4, 2.8, 2.2);
        let open = StillLife_Occlusion(scene, p, normal, 0.4);
        color += carried * (Surface_Direct(surface, normal, -direction_1, vec3f(-0.64577186, 0.6918984, 0.32288593))
            * sun + surface.diffuse * Sky(normal) * open * 0.7);
        if (surface.roughness > 0.5) {
            return color;
        }
        carried *= FresnelSchlick(surface.f0, dot(normal, -direction_1));
        origin_1 = p + normal * 0.005;
        direction_1 = reflect(direction_1, normal);
    }
    return color + carried * Sky(direction_1);
}

fn LinearToSrgb(color: vec3f) -> vec3f {
    return select(1.055 * pow(max(color, vec3f(0.0)), vec3f(0.41666666)) - 0.055, color * 12.92,
        color <= vec3f(0.0031308));
}

@fragment
fn Fragment(@builtin(position) pixel: vec4f) -> FragmentOutput {
    var outputs = FragmentOutput();
    let pixel_1 = pixel;
    let eye = RotationY(0.1 + 0.15 * frame.time) * vec3f(0.0, 2.7, 5.6);
    let toWorld = transpose(mat3_from_mat4(LookAt(eye, vec3f(0.15, 0.6, 0.2), vec3f(0.0, 1.0, 0.0))));
    var sum = vec3f(0.0);
    for (var i = 0u; i < 4u; i++) {
        let within = Hammersley(i, 4u) + 0.125;
        let at = Centered(floor(pixel_1.xy) + within, frame.resolution);
        sum += ToneMapNeutral(Trace(StillLife(frame.time), eye, normalize(toWorld * vec3f(at, -2.8))));
    }
    outputs.result = vec4f(LinearToSrgb(sum / 4.0), 1.0);
    return outputs;
}
