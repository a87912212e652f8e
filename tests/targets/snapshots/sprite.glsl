#version 450 core

struct Screen {
    vec2 extent;
    vec3 light;
};

struct Corner {
    vec2 at;
};

struct Sprite {
    vec2 origin;
    vec2 extent;
    float depth;
    vec4 tint;
};

layout(std140, binding = 0) uniform screen_block {
    Screen screen;
};

layout(location = 0) in vec2 in_at;
layout(location = 1) in vec2 in_origin;
layout(location = 2) in vec2 in_extent;
layout(location = 3) in float in_depth;
layout(location = 4) in vec4 in_tint;
layout(location = 0) out vec2 out_corner_at;
layout(location = 1) out vec4 out_sprite_tint;

void main() {
    Corner corner = Corner(in_at);
    Sprite sprite = Sprite(in_origin, in_extent, in_depth, in_tint);
    vec2 pixel = sprite.origin + corner.at * sprite.extent;
    gl_Position = vec4(pixel / screen.extent * 2.0 - 1.0, sprite.depth, 1.0);
    out_corner_at = corner.at;
    out_sprite_tint = sprite.tint;
}

#version 450 core

struct Screen {
    vec2 extent;
    vec3 light;
};

struct Layer {
    float opacity;
};

struct Sprites_frag_Inputs {
    vec2 corner_at;
    vec4 sprite_tint;
};

struct Corner {
    vec2 at;
};

struct Sprite {
    vec2 origin;
    vec2 extent;
    float depth;
    vec4 tint;
};

layout(std140, binding = 0) uniform screen_block {
    Screen screen;
};

layout(binding = 1) uniform sampler2D atlas;

layout(std140, binding = 1) uniform layer_block {
    Layer layer;
};

layout(location = 0) in vec2 in_corner_at;
layout(location = 1) in vec4 in_sprite_tint;
layout(location = 0) out vec4 out_color;

void main() {
    Sprites_frag_Inputs varyings = Sprites_frag_Inputs(in_corner_at, in_sprite_tint);
    Corner corner = Corner(varyings.corner_at);
    Sprite sprite = Sprite(vec2(0.0), vec2(0.0), 0.0, varyings.sprite_tint);
    vec4 color = sprite.tint * texture(atlas, corner.at);
    out_color = vec4(color.xyz * screen.light, 1.0) * color.w * layer.opacity;
}
