#include <metal_stdlib>

using namespace metal;

struct Layer {
    float depth;
    uint color;
};
static_assert(__builtin_offsetof(Layer, depth) == 0, "not the host's layout");
static_assert(__builtin_offsetof(Layer, color) == 4, "not the host's layout");
static_assert(sizeof(Layer) == 8, "not the host's layout");

struct Node {
    Layer layer;
    uint next;
};
static_assert(__builtin_offsetof(Node, layer) == 0, "not the host's layout");
static_assert(__builtin_offsetof(Node, next) == 8, "not the host's layout");
static_assert(sizeof(Node) == 12, "not the host's layout");

struct Pool {
    atomic_uint used;
    Node nodes[1];
};
static_assert(__builtin_offsetof(Pool, used) == 0, "not the host's layout");
static_assert(__builtin_offsetof(Pool, nodes) == 4, "not the host's layout");

struct Collect_vertInput {
    float3 position [[attribute(0)]];
    float4 color [[attribute(1)]];
};

struct Collect_vertOutput {
    float4 position [[position]];
    float4 color [[user(locn0)]];
};

struct Collect_fragInput {
    float4 color [[user(locn0)]];
};

struct Collect_frag_Inputs {
    float4 color;
};

struct NoTargets {
    int unused;
};

struct Varyings {
    float4 position;
    float2 uv;
};

struct Resolve_vertOutput {
    float4 position [[position]];
};

struct Stack {
    array<Layer, 16> layers;
    uint count;
};

struct Resolve_fragOutput {
    float4 color [[color(0)]];
};

vertex Collect_vertOutput Collect_vert(Collect_vertInput inputs [[stage_in]],
    constant float4x4& viewProjection [[buffer(0)]]) {
    Collect_vertOutput outputs = Collect_vertOutput{};
    float3 position = inputs.position;
    float4 color = inputs.color;
    outputs.position = viewProjection * float4(position, 1.0f);
    outputs.color = color;
    return outputs;
}

[[early_fragment_tests]]
fragment void Collect_frag(Collect_fragInput inputs [[stage_in]], float4 pixel [[position]],
    device Pool& pool [[buffer(2)]], constant uint* buffer_sizes [[buffer(1)]], texture2d<uint,
    access::read_write> heads [[texture(1)]]) {
    Collect_frag_Inputs varyings = Collect_frag_Inputs{inputs.color};
    float4 pixel_1 = pixel;
    float4 color = varyings.color;
    uint index = atomic_fetch_add_explicit(&pool.used, 1u, memory_order_relaxed);
    if (index < (buffer_sizes[2] - 4u) / 12u) {
        int2 value = int2(pixel_1.xy);
        uint value_1 = index + 1u;
        uint next = heads.atomic_exchange(uint2(value), uint4(value_1)).x;
        pool.nodes[index] = Node{Layer{pixel_1.z, pack_float_to_unorm4x8(color)}, next};
    }
    NoTargets result = NoTargets{};
}

static Varyings Corner(uint index) {
    float2 uv = float2(uint2(index & 2u, (index & 1u) * 2u));
    return Varyings{float4(uv * 2.0f - 1.0f, 0.0f, 1.0f), uv};
}

vertex Resolve_vertOutput Resolve_vert(uint index [[vertex_id]]) {
    Resolve_vertOutput outputs = Resolve_vertOutput{};
    uint index_1 = index;
    outputs.position = Corner(index_1).position;
    return outputs;
}

static bool IsBefore(Layer a, Layer b) {
    return a.depth < b.depth || a.depth == b.depth && a.color < b.color;
}

static void Stack_Insert(thread Stack& self, Layer layer) {
    if (self.count < 16u) {
        self.count++;
    } else if (!IsBefore(layer, self.layers[15u])) {
        return;
    }
    uint slot = self.count - 1u;
    while (slot > 0u && IsBefore(layer, self.layers[slot - 1u])) {
        self.layers[slot] = self.layers[slot - 1u];
        slot--;
    }
    self.layers[slot] = layer;
}

static float4 Stack_Flatten(Stack self) {
    float4 sum = float4(0.0f);
    uint end = self.count;
    for (uint i = 0u; i < end; i++) {
        float4 color = unpack_unorm4x8_to_float(self.layers[i].color);
        sum += float4(color.xyz, 1.0f) * color.w * (1.0f - sum.w);
    }
    return sum;
}

fragment Resolve_fragOutput Resolve_frag(float4 pixel [[position]], texture2d<uint,
    access::read_write> heads [[texture(1)]], device Pool& pool [[buffer(2)]]) {
    Resolve_fragOutput outputs = Resolve_fragOutput{};
    float4 pixel_1 = pixel;
    Stack stack = Stack{};
    uint link = heads.read(uint2(int2(pixel_1.xy))).x;
    while (link != 0u) {
        Node node = pool.nodes[link - 1u];
        Stack_Insert(stack, node.layer);
        link = node.next;
    }
    outputs.color = Stack_Flatten(stack);
    return outputs;
}
