#version 450 core

layout(std140, binding = 0) uniform viewProjection_block {
    mat4 viewProjection;
};

layout(location = 0) in vec3 in_position;
layout(location = 1) in vec4 in_color;
layout(location = 0) out vec4 out_color;

void main() {
    vec3 position = in_position;
    vec4 color = in_color;
    gl_Position = viewProjection * vec4(position, 1.0);
    out_color = color;
}

#version 450 core

layout(early_fragment_tests) in;

struct Layer {
    float depth;
    uint color;
};

struct Node {
    Layer layer;
    uint next;
};

struct Collect_frag_Inputs {
    vec4 color;
};

struct NoTargets {
    int unused;
};

layout(r32ui, binding = 1) uniform uimage2D heads;

layout(std430, binding = 2) buffer pool_block {
    uint used;
    Node nodes[];
} pool;

layout(location = 0) in vec4 in_color;

void main() {
    Collect_frag_Inputs varyings = Collect_frag_Inputs(in_color);
    vec4 pixel = gl_FragCoord;
    vec4 color = varyings.color;
    uint index = atomicAdd(pool.used, 1u);
    if (index < uint(pool.nodes.length())) {
        uint next = imageAtomicExchange(heads, ivec2(pixel.xy), index + 1u);
        pool.nodes[index] = Node(Layer(pixel.z, packUnorm4x8(color)), next);
    }
    NoTargets result = NoTargets(0);
}

#version 450 core

struct Varyings {
    vec4 position;
    vec2 uv;
};

Varyings Corner(uint index) {
    vec2 uv = vec2(uvec2(index & 2u, (index & 1u) * 2u));
    return Varyings(vec4(uv * 2.0 - 1.0, 0.0, 1.0), uv);
}

void main() {
    uint index = uint(gl_VertexID);
    gl_Position = Corner(index).position;
}

#version 450 core

struct Layer {
    float depth;
    uint color;
};

struct Node {
    Layer layer;
    uint next;
};

struct Stack {
    Layer layers[16];
    uint count;
};

layout(r32ui, binding = 1) uniform uimage2D heads;

layout(std430, binding = 2) buffer pool_block {
    uint used;
    Node nodes[];
} pool;

layout(location = 0) out vec4 out_color;

Layer[16] default_array_Layer_16() {
    Layer result[16];
    for (int i = 0; i < 16; i++) {
        result[i] = Layer(0.0, 0u);
    }
    return result;
}

bool IsBefore(Layer a, Layer b) {
    return a.depth < b.depth || a.depth == b.depth && a.color < b.color;
}

void Stack_Insert(inout Stack self, Layer layer) {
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

vec4 Stack_Flatten(Stack self) {
    vec4 sum = vec4(0.0);
    uint end = self.count;
    for (uint i = 0u; i < end; i++) {
        vec4 color = unpackUnorm4x8(self.layers[i].color);
        sum += vec4(color.xyz, 1.0) * color.w * (1.0 - sum.w);
    }
    return sum;
}

void main() {
    vec4 pixel = gl_FragCoord;
    Stack stack = Stack(default_array_Layer_16(), 0u);
    uint link = imageLoad(heads, ivec2(pixel.xy)).x;
    while (link != 0u) {
        Node node = pool.nodes[link - 1u];
        Stack_Insert(stack, node.layer);
        link = node.next;
    }
    out_color = Stack_Flatten(stack);
}
