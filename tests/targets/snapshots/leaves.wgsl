diagnostic(off, derivative_uniformity);

struct View {
    toClip: mat4x4f,
    eye: vec3f,
    time: f32,
}

struct Sun {
    toShadow: mat4x4f,
    toLight: vec3f,
    color: vec3f,
    ambient: vec3f,
}

struct Lamp {
    position: vec3f,
    radius: f32,
    color: vec3f,
}

struct Room {
    ambient: vec3f,
    lampCount: u32,
    fogColor: vec3f,
    fogDensity: f32,
    lamps: array<Lamp, 8>,
}

struct Placement {
    rows: mat3x4f,
    normals: mat3x3f,
}

struct Point {
    position: vec3f,
    normal: vec3f,
    tangent: vec4f,
    uv: vec2f,
}

struct Vertex {
    position: vec3f,
    normal: vec3f,
    tangent: vec4f,
    uv: vec2f,
}

struct Indoors_vertInput {
    @location(0) position: vec3f,
    @location(1) normal: vec3f,
    @location(3) uv: vec2f,
}

struct Indoors_vertOutput {
    @builtin(position) @invariant position_position: vec4f,
    @location(0) point_position: vec3f,
    @location(1) point_normal: vec3f,
    @location(2) point_uv: vec2f,
}

struct Clip {
    position: vec4f,
}

struct Indoors_vert_Outputs {
    position: Clip,
    point_position: vec3f,
    point_normal: vec3f,
    point_uv: vec2f,
}

struct Look {
    albedo: vec3f,
    alpha: f32,
    metallic: f32,
    roughness: f32,
    emission: vec3f,
}

struct Indoors_fragInput {
    @location(0) point_position: vec3f,
    @location(1) point_normal: vec3f,
    @location(2) point_uv: vec2f,
}

struct Indoors_fragOutput {
    @location(0) result: vec4f,
}

struct Indoors_frag_Inputs {
    point_position: vec3f,
    point_normal: vec3f,
    point_uv: vec2f,
}

struct Forward_vertInput {
    @location(0) position: vec3f,
    @location(1) normal: vec3f,
    @location(3) uv: vec2f,
}

struct Forward_vertOutput {
    @builtin(position) @invariant position_position: vec4f,
    @location(0) point_position: vec3f,
    @location(1) point_normal: vec3f,
    @location(2) point_uv: vec2f,
}

struct Forward_vert_Outputs {
    position: Clip,
    point_position: vec3f,
    point_normal: vec3f,
    point_uv: vec2f,
}

struct Surface {
    diffuse: vec3f,
    f0: vec3f,
    roughness: f32,
}

struct Forward_fragInput {
    @location(0) point_position: vec3f,
    @location(1) point_normal: vec3f,
    @location(2) point_uv: vec2f,
}

struct Forward_fragOutput {
    @location(0) result: vec4f,
}

struct Forward_frag_Inputs {
    point_position: vec3f,
    point_normal: vec3f,
    point_uv: vec2f,
}

struct GBuffer_vertInput {
    @location(0) position: vec3f,
    @location(1) normal: vec3f,
    @location(3) uv: vec2f,
}

struct GBuffer_vertOutput {
    @builtin(position) @invariant position_position: vec4f,
    @location(0) point_normal: vec3f,
    @location(1) point_uv: vec2f,
}

struct GBuffer_vert_Outputs {
    position: Clip,
    point_normal: vec3f,
    point_uv: vec2f,
}

struct Deferred {
    albedo: vec4f,
    normal: vec4f,
    emission: vec4f,
}

struct GBuffer_fragInput {
    @location(0) point_normal: vec3f,
    @location(1) point_uv: vec2f,
}

struct GBuffer_fragOutput {
    @location(0) albedo: vec4f,
    @location(1) normal: vec4f,
    @location(2) emission: vec4f,
}

struct GBuffer_frag_Inputs {
    point_normal: vec3f,
    point_uv: vec2f,
}

struct Shadow_vertInput {
    @location(0) position: vec3f,
    @location(3) uv: vec2f,
}

struct Shadow_vertOutput {
    @builtin(position) @invariant position_position: vec4f,
    @location(1) point_uv: vec2f,
}

struct Shadow_vert_Outputs {
    position: Clip,
    point_normal: vec3f,
    point_uv: vec2f,
}

struct NoTargets {
    unused: i32,
}

struct Shadow_fragInput {
    @location(1) point_uv: vec2f,
}

struct Shadow_frag_Inputs {
    point_normal: vec3f,
    point_uv: vec2f,
}

struct Depth_vertInput {
    @location(0) position: vec3f,
    @location(3) uv: vec2f,
}

struct Depth_vertOutput {
    @builtin(position) @invariant position_position: vec4f,
    @location(1) point_uv: vec2f,
}

struct Depth_vert_Outputs {
    position: Clip,
    point_normal: vec3f,
    point_uv: vec2f,
}

struct Depth_fragInput {
    @location(1) point_uv: vec2f,
}

struct Depth_frag_Inputs {
    point_normal: vec3f,
    point_uv: vec2f,
}

@group(0) @binding(0) var<uniform> view: View;
@group(0) @binding(1) var<uniform> sun: Sun;
@group(0) @binding(2) var shadowMap: texture_depth_2d;
@group(0) @binding(5) var shadowMap_sampler: sampler_comparison;
@group(0) @binding(4) var<uniform> room: Room;
@group(1) @binding(0) var leaves_albedo: texture_2d<f32>;
@group(1) @binding(1) var leaves_albedo_sampler: sampler;
@group(0) @binding(6) var<uniform> placement: Placement;

fn Leaves_Displace(point: Point) -> Point {
    return point;
}

fn Vertex_ToPoint(self_: Vertex) -> Point {
    return Point(self_.position, normalize(self_.normal), vec4f(0.0), self_.uv);
}

fn Placement_Move(self_: Placement, vertex: Vertex) -> Vertex {
    return Vertex(vec4f(vertex.position, 1.0) * self_.rows, self_.normals * vertex.normal, vec4f(0.0), vertex.uv);
}

@vertex
fn Indoors_vert(inputs: Indoors_vertInput) -> Indoors_vertOutput {
    var outputs = Indoors_vertOutput();
    let vertex = Vertex(inputs.position, inputs.normal, vec4f(0.0), inputs.uv);
    let point = Leaves_Displace(Vertex_ToPoint(Placement_Move(placement, vertex)));
    let result = Indoors_vert_Outputs(Clip(view.toClip * vec4f(point.position, 1.0)), point.position, point.normal,
        point.uv);
    outputs.position_position = result.position.position;
    outputs.point_position = result.point_position;
    outputs.point_normal = result.point_normal;
    outputs.point_uv = result.point_uv;
    return outputs;
}

fn Leaves_Describe(point: Point) -> Look {
    let texel = textureSample(leaves_albedo, leaves_albedo_sampler, point.uv);
    return Look(texel.xyz, texel.w, 0.0, 0.5, vec3f(0.0));
}

fn Leaves_Normal(point: Point) -> vec3f {
    return point.normal;
}

fn Lamplit_Shade(point: Point, look: Look) -> vec4f {
    var light = room.ambient;
    let end = min(room.lampCount, 8u);
    for (var index = 0u; index < end; index++) {
        let lamp = room.lamps[index];
        let toLamp = lamp.position - point.position;
        let reach = saturate(1.0 - length(toLamp) / lamp.radius);
        light += lamp.color * reach * reach * saturate(dot(point.normal, normalize(toLamp)));
    }
    let color = look.albedo * light + look.emission;
    return vec4f(color, look.alpha);
}

@fragment
fn Indoors_frag(inputs: Indoors_fragInput, @builtin(front_facing) isFront: bool) -> Indoors_fragOutput {
    var outputs = Indoors_fragOutput();
    let varyings = Indoors_frag_Inputs(inputs.point_position, inputs.point_normal, inputs.point_uv);
    let isFront_1 = isFront;
    var point = Point(varyings.point_position, varyings.point_normal, vec4f(0.0), varyings.point_uv);
    point.normal = normalize(select(-point.normal, point.normal, isFront_1));
    let look = Leaves_Describe(point);
    if (look.alpha < 0.5) {
        discard;
        outputs.result = vec4f(0.0);
        return outputs;
    }
    point.normal = Leaves_Normal(point);
    outputs.result = Lamplit_Shade(point, look);
    return outputs;
}

@vertex
fn Forward_vert(inputs: Forward_vertInput) -> Forward_vertOutput {
    var outputs = Forward_vertOutput();
    let vertex = Vertex(inputs.position, inputs.normal, vec4f(0.0), inputs.uv);
    let point = Leaves_Displace(Vertex_ToPoint(Placement_Move(placement, vertex)));
    let result = Forward_vert_Outputs(Clip(view.toClip * vec4f(point.position, 1.0)), point.position, point.normal,
        point.uv);
    outputs.position_position = result.position.position;
    outputs.point_position = result.point_position;
    outputs.point_normal = result.point_normal;
    outputs.point_uv = result.point_uv;
    return outputs;
}

fn Surface_FromMetallic(baseColor: vec3f, metallic: f32, roughness: f32) -> Surface {
    return Surface(baseColor * (1.0 - metallic), mix(vec3f(0.04), baseColor, vec3f(metallic)), max(roughness, 0.045));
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

fn Project(point: vec3f, toClip: mat4x4f) -> vec3f {
    let clip = toClip * vec4f(point, 1.0);
    return vec3f(clip.xy * 0.5 + clip.w * 0.5, clip.z) / clip.w;
}

fn IsInside(coordinate: vec3f) -> bool {
    return all(coordinate >= vec3f(0.0)) && all(coordinate <= vec3f(1.0));
}

fn TapCount(radius: u32) -> u32 {
    return (2u * radius + 1u) * (2u * radius + 1u);
}

fn TentTap(index: u32, radius: u32) -> vec3f {
    let width = 2u * radius + 1u;
    let offset = vec2f(vec2u(index % width, index / width)) - f32(radius);
    let reach = f32(radius + 1u);
    let weights = (reach - abs(offset)) / (reach * reach);
    return vec3f(offset, weights.x * weights.y);
}

fn Pcf_shadowMap(coordinate: vec3f, radius: u32) -> f32 {
    let texel = 1.0 / vec2f(textureDimensions(shadowMap, 0));
    var lit = 0.0;
    let end = TapCount(radius);
    for (var i = 0u; i < end; i++) {
        let tap = TentTap(i, radius);
        lit += tap.z * textureSampleCompareLevel(shadowMap, shadowMap_sampler, coordinate.xy + tap.xy * texel,
            coordinate.z);
    }
    return lit;
}

fn Sunlit_Shade(point: Point, look: Look) -> vec4f {
    let surface = Surface_FromMetallic(look.albedo, look.metallic, look.roughness);
    var direct = Surface_Direct(surface, point.normal, normalize(view.eye - point.position), sun.toLight) * sun.color;
    let coordinate = Project(point.position, sun.toShadow);
    if (IsInside(coordinate)) {
        direct *= Pcf_shadowMap(coordinate, 1u);
    }
    return vec4f(direct + look.albedo * sun.ambient + look.emission, look.alpha);
}

@fragment
fn Forward_frag(inputs: Forward_fragInput, @builtin(front_facing) isFront: bool) -> Forward_fragOutput {
    var outputs = Forward_fragOutput();
    let varyings = Forward_frag_Inputs(inputs.point_position, inputs.point_normal, inputs.point_uv);
    let isFront_1 = isFront;
    var point = Point(varyings.point_position, varyings.point_normal, vec4f(0.0), varyings.point_uv);
    point.normal = normalize(select(-point.normal, point.normal, isFront_1));
    let look = Leaves_Describe(point);
    if (look.alpha < 0.5) {
        discard;
        outputs.result = vec4f(0.0);
        return outputs;
    }
    point.normal = Leaves_Normal(point);
    outputs.result = Sunlit_Shade(point, look);
    return outputs;
}

@vertex
fn GBuffer_vert(inputs: GBuffer_vertInput) -> GBuffer_vertOutput {
    var outputs = GBuffer_vertOutput();
    let vertex = Vertex(inputs.position, inputs.normal, vec4f(0.0), inputs.uv);
    let point = Leaves_Displace(Vertex_ToPoint(Placement_Move(placement, vertex)));
    let result = GBuffer_vert_Outputs(Clip(view.toClip * vec4f(point.position, 1.0)), point.normal, point.uv);
    outputs.position_position = result.position.position;
    outputs.point_normal = result.point_normal;
    outputs.point_uv = result.point_uv;
    return outputs;
}

fn Unfold(p: vec2f) -> vec2f {
    return (1.0 - abs(p.yx)) * select(vec2f(-1.0), vec2f(1.0), p >= vec2f(0.0));
}

fn EncodeOctahedral(direction: vec3f) -> vec2f {
    let p = direction.xy / dot(abs(direction), vec3f(1.0));
    var choice: vec2f;
    if (direction.z >= 0.0) {
        choice = p;
    } else {
        choice = Unfold(p);
    }
    return choice;
}

fn Deferred_Shade(point: Point, look: Look) -> Deferred {
    let normal = vec4f(EncodeOctahedral(point.normal) * 0.5 + 0.5, look.roughness, 0.0);
    return Deferred(vec4f(look.albedo, look.metallic), normal, vec4f(look.emission, 0.0));
}

@fragment
fn GBuffer_frag(inputs: GBuffer_fragInput, @builtin(front_facing) isFront: bool) -> GBuffer_fragOutput {
    var outputs = GBuffer_fragOutput();
    let varyings = GBuffer_frag_Inputs(inputs.point_normal, inputs.point_uv);
    let isFront_1 = isFront;
    var point = Point(vec3f(0.0), varyings.point_normal, vec4f(0.0), varyings.point_uv);
    point.normal = normalize(select(-point.normal, point.normal, isFront_1));
    let look = Leaves_Describe(point);
    if (look.alpha < 0.5) {
        discard;
    }
    point.normal = Leaves_Normal(point);
    let result = Deferred_Shade(point, look);
    outputs.albedo = result.albedo;
    outputs.normal = result.normal;
    outputs.emission = result.emission;
    return outputs;
}

fn Leaves_Displace_1(point: Point) -> Point {
    return point;
}

fn Vertex_ToPoint_1(self_: Vertex) -> Point {
    return Point(self_.position, vec3f(0.0), vec4f(0.0), self_.uv);
}

fn Placement_Move_1(self_: Placement, vertex: Vertex) -> Vertex {
    return Vertex(vec4f(vertex.position, 1.0) * self_.rows, vec3f(0.0), vec4f(0.0), vertex.uv);
}

@vertex
fn Shadow_vert(inputs: Shadow_vertInput) -> Shadow_vertOutput {
    var outputs = Shadow_vertOutput();
    let vertex = Vertex(inputs.position, vec3f(0.0), vec4f(0.0), inputs.uv);
    let point = Leaves_Displace_1(Vertex_ToPoint_1(Placement_Move_1(placement, vertex)));
    let result = Shadow_vert_Outputs(Clip(view.toClip * vec4f(point.position, 1.0)), vec3f(0.0), point.uv);
    outputs.position_position = result.position.position;
    outputs.point_uv = result.point_uv;
    return outputs;
}

fn Leaves_Describe_1(point: Point) -> Look {
    let texel = textureSample(leaves_albedo, leaves_albedo_sampler, point.uv);
    return Look(vec3f(0.0), texel.w, 0.0, 0.0, vec3f(0.0));
}

fn DepthOnly_Shade(point: Point, look: Look) -> NoTargets {
    return NoTargets();
}

@fragment
fn Shadow_frag(inputs: Shadow_fragInput) {
    let varyings = Shadow_frag_Inputs(vec3f(0.0), inputs.point_uv);
    let isFront = false;
    let point = Point(vec3f(0.0), vec3f(0.0), vec4f(0.0), varyings.point_uv);
    let look = Leaves_Describe_1(point);
    if (look.alpha < 0.5) {
        discard;
    }
    let result = DepthOnly_Shade(Point(), Look());
}

fn Leaves_Displace_2(point: Point) -> Point {
    return point;
}

fn Vertex_ToPoint_2(self_: Vertex) -> Point {
    return Point(self_.position, vec3f(0.0), vec4f(0.0), self_.uv);
}

fn Placement_Move_2(self_: Placement, vertex: Vertex) -> Vertex {
    return Vertex(vec4f(vertex.position, 1.0) * self_.rows, vec3f(0.0), vec4f(0.0), vertex.uv);
}

@vertex
fn Depth_vert(inputs: Depth_vertInput) -> Depth_vertOutput {
    var outputs = Depth_vertOutput();
    let vertex = Vertex(inputs.position, vec3f(0.0), vec4f(0.0), inputs.uv);
    let point = Leaves_Displace_2(Vertex_ToPoint_2(Placement_Move_2(placement, vertex)));
    let result = Depth_vert_Outputs(Clip(view.toClip * vec4f(point.position, 1.0)), vec3f(0.0), point.uv);
    outputs.position_position = result.position.position;
    outputs.point_uv = result.point_uv;
    return outputs;
}

@fragment
fn Depth_frag(inputs: Depth_fragInput) {
    let varyings = Depth_frag_Inputs(vec3f(0.0), inputs.point_uv);
    let isFront = false;
    let point = Point(vec3f(0.0), vec3f(0.0), vec4f(0.0), varyings.point_uv);
    let look = Leaves_Describe_1(point);
    if (look.alpha < 0.5) {
        discard;
    }
    let result = DepthOnly_Shade(Point(), Look());
}
