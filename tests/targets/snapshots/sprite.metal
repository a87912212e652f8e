#include <metal_stdlib>

using namespace metal;

struct Screen {
    float2 extent;
    float3 light;
};
static_assert(__builtin_offsetof(Screen, extent) == 0, "not the host's layout");
static_assert(__builtin_offsetof(Screen, light) == 16, "not the host's layout");
static_assert(sizeof(Screen) == 32, "not the host's layout");

struct Layer {
    float opacity;
};
static_assert(__builtin_offsetof(Layer, opacity) == 0, "not the host's layout");
static_assert(sizeof(Layer) == 4, "not the host's layout");

struct Sprites_vertInput {
    float2 at [[attribute(0)]];
    float2 origin [[attribute(1)]];
    float2 extent [[attribute(2)]];
    float depth [[attribute(3)]];
    float4 tint [[attribute(4)]];
};

struct Sprites_vertOutput {
    float4 position [[position]];
    float2 corner_at [[user(locn0)]];
    float4 sprite_tint [[user(locn1)]];
};

struct Corner {
    float2 at;
};

struct Sprite {
    float2 origin;
    float2 extent;
    float depth;
    float4 tint;
};

struct Sprites_fragInput {
    float2 corner_at [[user(locn0)]];
    float4 sprite_tint [[user(locn1)]];
};

struct Sprites_fragOutput {
    float4 color [[color(0)]];
};

struct Sprites_frag_Inputs {
    float2 corner_at;
    float4 sprite_tint;
};

vertex Sprites_vertOutput Sprites_vert(Sprites_vertInput inputs [[stage_in]], constant Screen& screen [[buffer(0)]]) {
    Sprites_vertOutput outputs = Sprites_vertOutput{};
    Corner corner = Corner{inputs.at};
    Sprite sprite = Sprite{inputs.origin, inputs.extent, inputs.depth, inputs.tint};
    float2 pixel = sprite.origin + corner.at * sprite.extent;
    outputs.position = float4(pixel / screen.extent * 2.0f - 1.0f, sprite.depth, 1.0f);
    outputs.corner_at = corner.at;
    outputs.sprite_tint = sprite.tint;
    return outputs;
}

fragment Sprites_fragOutput Sprites_frag(Sprites_fragInput inputs [[stage_in]], texture2d<float> atlas [[texture(1)]],
    sampler atlas_sampler [[sampler(1)]], constant Screen& screen [[buffer(0)]], constant Layer& layer [[buffer(1)]]) {
    Sprites_fragOutput outputs = Sprites_fragOutput{};
    Sprites_frag_Inputs varyings = Sprites_frag_Inputs{inputs.corner_at, inputs.sprite_tint};
    Corner corner = Corner{varyings.corner_at};
    Sprite sprite = Sprite{float2(0.0f), float2(0.0f), 0.0f, varyings.sprite_tint};
    float4 color = sprite.tint * atlas.sample(atlas_sampler, corner.at);
    outputs.color = float4(color.xyz * screen.light, 1.0f) * color.w * layer.opacity;
    return outputs;
}
