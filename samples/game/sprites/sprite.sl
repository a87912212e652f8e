// Instanced, blended sprites. src/sprites.c draws them, and takes every layout and all its state from this file.

/// Adds light to what is behind, rather than covering it.
option Additive: bool = false;
/// Without a texture, a sprite is a rectangle of its tint.
option Textured: bool = true;

struct Screen
{
    /// In pixels.
    extent: vec2,
    /// Multiplies every sprite's colour.
    light: vec3 = vec3(1),
}

struct Layer { opacity: f32 = 1 }

external
{
    screen: uniform[Screen],
    [cond(Textured)] atlas: sampler2D,
    layer: push_constant[Layer],
}

struct Corner { [format(unorm8x2)] at: vec2 }

struct Sprite
{
    /// The top left corner, in pixels.
    origin: vec2,
    extent: vec2,
    /// 0 is nearest.
    depth: f32,
    [format(unorm8x4)] tint: vec4,
}

// Colours are premultiplied by their alpha.
struct Targets { [blend(src + dst * const_select(Additive, 1, 1 - src.a))] color: vec4 }

[topology(triangle_strip), cull(back), front_face(cw), depth_test(less_or_equal), depth_store(!Additive)]
pipeline Sprites(corner: Corner, [per_instance] sprite: Sprite)
{
    vert
    {
        let pixel = sprite.origin + corner.at * sprite.extent;
        return vec4(pixel / screen.extent * 2 - 1, sprite.depth, 1);
    }

    frag -> Targets
    {
        let color = sprite.tint * const_select(Textured, atlas.Sample(corner.at), vec4(1));
        return Targets(vec4(color.rgb * screen.light, 1) * color.a * layer.opacity);
    }
}
