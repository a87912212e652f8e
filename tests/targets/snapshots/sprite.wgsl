diagnostic(off, derivative_uniformity);

struct Screen {
    extent: vec2f,
    light: vec3f,
}

struct Layer {
    opacity: f32,
}

struct Sprites_vertInput {
    @location(0) at: vec2f,
    @location(1) origin: vec2f,
    @location(2) extent: vec2f,
    @location(3) depth: f32,
    @location(4) tint: vec4f,
}

struct Sprites_vertOutput {
    @builtin(position) position: vec4f,
    @location(0) corner_at: vec2f,
    @location(1) sprite_tint: vec4f,
}

struct Corner {
    at: vec2f,
}

struct Sprite {
    origin: vec2f,
    extent: vec2f,
    depth: f32,
    tint: vec4f,
}

struct Sprites_fragInput {
    @location(0) corner_at: vec2f,
    @location(1) sprite_tint: vec4f,
}

struct Sprites_fragOutput {
    @location(0) color: vec4f,
}

struct Sprites_frag_Inputs {
    corner_at: vec2f,
    sprite_tint: vec4f,
}

@group(0) @binding(0) var<uniform> screen: Screen;
@group(0) @binding(1) var atlas: texture_2d<f32>;
@group(0) @binding(2) var atlas_sampler: sampler;
@group(0) @binding(3) var<uniform> layer: Layer;

@vertex
fn Sprites_vert(inputs: Sprites_vertInput) -> Sprites_vertOutput {
    var outputs = Sprites_vertOutput();
    let corner = Corner(inputs.at);
    let sprite = Sprite(inputs.origin, inputs.extent, inputs.depth, inputs.tint);
    let pixel = sprite.origin + corner.at * sprite.extent;
    outputs.position = vec4f(pixel / screen.extent * 2.0 - 1.0, sprite.depth, 1.0);
    outputs.corner_at = corner.at;
    outputs.sprite_tint = sprite.tint;
    return outputs;
}

@fragment
fn Sprites_frag(inputs: Sprites_fragInput) -> Sprites_fragOutput {
    var outputs = Sprites_fragOutput();
    let varyings = Sprites_frag_Inputs(inputs.corner_at, inputs.sprite_tint);
    let corner = Corner(varyings.corner_at);
    let sprite = Sprite(vec2f(0.0), vec2f(0.0), 0.0, varyings.sprite_tint);
    let color = sprite.tint * textureSample(atlas, atlas_sampler, corner.at);
    outputs.color = vec4f(color.xyz * screen.light, 1.0) * color.w * layer.opacity;
    return outputs;
}
