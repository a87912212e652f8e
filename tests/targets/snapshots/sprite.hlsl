struct Screen {
    float2 extent;
    float3 light;
};

struct Layer {
    float opacity;
};

struct Sprites_vertInput {
    float2 at : TEXCOORD0;
    float2 origin : TEXCOORD1;
    float2 extent : TEXCOORD2;
    float depth : TEXCOORD3;
    float4 tint : TEXCOORD4;
};

struct Sprites_vertOutput {
    float4 position : SV_Position;
    float4 corner_at : TEXCOORD0;
    float4 sprite_tint : TEXCOORD1;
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
    float4 position : SV_Position;
    float4 corner_at : TEXCOORD0;
    float4 sprite_tint : TEXCOORD1;
};

struct Sprites_fragOutput {
    float4 color : SV_Target0;
};

struct Sprites_frag_Inputs {
    float2 corner_at;
    float4 sprite_tint;
};

cbuffer screen_block : register(b0) {
    Screen screen;
};

Texture2D<float4> atlas : register(t1);
SamplerState atlas_sampler : register(s1);

cbuffer layer_block : register(b1) {
    Layer layer;
};

Sprites_vertOutput Sprites_vert(Sprites_vertInput inputs) {
    Sprites_vertOutput outputs = (Sprites_vertOutput)0;
    Corner corner = { inputs.at };
    Sprite sprite = { inputs.origin, inputs.extent, inputs.depth, inputs.tint };
    float2 pixel = sprite.origin + corner.at * sprite.extent;
    outputs.position = float4(pixel / screen.extent * 2.0f - 1.0f, sprite.depth, 1.0f);
    outputs.corner_at = float4(corner.at, 0.0f, 1.0f);
    outputs.sprite_tint = sprite.tint;
    return outputs;
}

Sprites_fragOutput Sprites_frag(Sprites_fragInput inputs) {
    Sprites_fragOutput outputs = (Sprites_fragOutput)0;
    Sprites_frag_Inputs varyings = { inputs.corner_at.xy, inputs.sprite_tint };
    Corner corner = { varyings.corner_at };
    Sprite sprite = { (float2)0.0f, (float2)0.0f, 0.0f, varyings.sprite_tint };
    float4 color = sprite.tint * atlas.Sample(atlas_sampler, corner.at);
    outputs.color = float4(color.xyz * screen.light, 1.0f) * color.w * layer.opacity;
    return outputs;
}
