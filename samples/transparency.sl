// Transparency that does not depend on the order of drawing, by a linked list of fragments for each pixel:
//
//     1. Draw what is opaque. Clear `heads` and `pool.used` to 0.
//     2. Draw what is transparent with `Collect`, in any order, against the same depth buffer.
//     3. After a barrier, draw three vertices with `Resolve`, over the opaque picture.

import Std.Fullscreen;

/// A pixel shows only so many of its nearest fragments.
option MaxLayers: u32 = 16;

struct Layer
{
    depth: f32,
    /// Eight bits a channel, and not premultiplied.
    color: u32,
}

struct Node
{
    layer: Layer,
    /// A link is an index of `pool.nodes` plus 1, and 0 ends a list.
    next: u32,
}

struct Pool
{
    /// If this ends up past the number of nodes, fragments were lost, and the pool should grow to it.
    used: atomic[u32],
    nodes: dyn_array[Node],
}

external
{
    viewProjection: uniform[mat4],
    /// The link to the newest node of each pixel.
    heads: texture2D[u32, readwrite, r32ui],
    pool: storage[Pool],
}

struct NoTargets { }

[cull(none), depth_test(less), depth_store(false)]
pipeline Collect(position: vec3, color: vec4)
{
    vert
    {
        return viewProjection * vec4(position, 1);
    }

    // Otherwise the depth test would come after this stage, and hidden fragments would join the lists.
    [early_fragment_tests]
    frag([builtin(frag_coord)] pixel: vec4) -> NoTargets
    {
        let index = pool.used.Add(1);
        if (index < pool.nodes.Size())
        {
            let next = heads.AtomicExchange(ivec2(pixel.xy), index + 1);
            pool.nodes[index] = Node(Layer(pixel.z, pack_unorm4x8(color)), next);
        }
        return NoTargets();
    }
}

/// Colours decide between equal depths, which would otherwise stay in the order of drawing.
fn IsBefore(a: Layer, b: Layer) -> bool
{
    return a.depth < b.depth || (a.depth == b.depth && a.color < b.color);
}

/// The nearest of the layers that it has been given, from front to back.
struct Stack
{
    layers: array[Layer, MaxLayers],
    count: u32,
}

impl Stack
{
    fn Insert(inout self, layer: Layer)
    {
        if (self.count < MaxLayers)
            self.count += 1;
        else if (!IsBefore(layer, self.layers[MaxLayers - 1]))
            return;
        let slot = self.count - 1;
        while (slot > 0 && IsBefore(layer, self.layers[slot - 1]))
        {
            self.layers[slot] = self.layers[slot - 1];
            slot -= 1;
        }
        self.layers[slot] = layer;
    }

    /// All the layers as one premultiplied colour.
    fn Flatten(self) -> vec4
    {
        let sum = vec4(0);
        for i in 0u -> self.count
        {
            let color = unpack_unorm4x8(self.layers[i].color);
            sum += vec4(color.rgb, 1) * color.a * (1 - sum.a);
        }
        return sum;
    }
}

struct Over
{
    [blend(src + dst * (1 - src.a))] color: vec4,
}

[depth_test(always), depth_store(false)]
pipeline Resolve([builtin(vertex_index)] index: u32)
{
    vert
    {
        return Fullscreen.Corner(index).position;
    }

    frag([builtin(frag_coord)] pixel: vec4) -> Over
    {
        let stack: Stack;
        let link = heads.Read(ivec2(pixel.xy)).x;
        while (link != 0)
        {
            let node = pool.nodes[link - 1];
            stack.Insert(node.layer);
            link = node.next;
        }
        return Over(stack.Flatten());
    }
}

[test]
fn TheNearerLayerCoversTheFarther()
{
    let stack: Stack;
    stack.Insert(Layer(0.7, pack_unorm4x8(vec4(0, 0, 1, 1))));
    stack.Insert(Layer(0.2, pack_unorm4x8(vec4(1, 0, 0, 0.2))));
    assert_near(stack.Flatten(), vec4(0.2, 0, 0.8, 1), 1e-5);
}
