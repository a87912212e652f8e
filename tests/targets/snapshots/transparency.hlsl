#ifdef __HLSL_VERSION
#define SL_FXC false
#else
#define SL_FXC true
#endif

struct Collect_vertInput {
    float3 position : TEXCOORD0;
    float4 color : TEXCOORD1;
};

struct Collect_vertOutput {
    float4 position : SV_Position;
    float4 color : TEXCOORD0;
};

struct Layer {
    float depth;
    uint color;
};

struct Node {
    Layer layer;
    uint next;
};

struct Collect_fragInput {
    float4 pixel : SV_Position;
    float4 color : TEXCOORD0;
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
    float4 position : SV_Position;
};

typedef Layer array_Layer_16[16];

struct Stack {
    Layer layers[16];
    uint count;
};

struct Resolve_fragInput {
    float4 pixel : SV_Position;
};

struct Resolve_fragOutput {
    float4 color : SV_Target0;
};

cbuffer viewProjection_block : register(b0) {
    row_major float4x4 viewProjection;
};

RWTexture2D<uint> heads : register(u1);
RWByteAddressBuffer pool : register(u2);

Collect_vertOutput Collect_vert(Collect_vertInput inputs) {
    Collect_vertOutput outputs = (Collect_vertOutput)0;
    float3 position = inputs.position;
    float4 color = inputs.color;
    outputs.position = mul(float4(position, 1.0f), viewProjection);
    outputs.color = color;
    return outputs;
}

uint PackUnorm4x8(float4 v) {
    uint4 bytes = uint4(round(saturate(v) * 255.0f));
    return bytes.x | bytes.y << 8u | bytes.z << 16u | bytes.w << 24u;
}

void store_pool_Layer(uint offset, Layer value) {
    if (SL_FXC) DeviceMemoryBarrier();
    pool.Store(offset, asuint(value.depth));
    pool.Store(offset + 4u, value.color);
}

void store_pool_Node(uint offset, Node value) {
    store_pool_Layer(offset, value.layer);
    if (SL_FXC) DeviceMemoryBarrier();
    pool.Store(offset + 8u, value.next);
}

[earlydepthstencil]
void Collect_frag(Collect_fragInput inputs) {
    Collect_frag_Inputs varyings = { inputs.color };
    float4 pixel = float4(inputs.pixel.xyz, 1.0f / inputs.pixel.w);
    float4 color = varyings.color;
    uint index;
    pool.InterlockedAdd(0u, 1u, index);
    uint value;
    pool.GetDimensions(value);
    #ifdef GL_GOOGLE_include_directive // glslang, which counts words
    value *= 4u;
    #endif
    uint value_1 = (value - 4u) / 12u;
    if (index < value_1) {
        uint next;
        InterlockedExchange(heads[uint2(int2(pixel.xy))], index + 1u, next);
        Node value_2 = { { pixel.z, PackUnorm4x8(color) }, next };
        store_pool_Node(index * 12u + 4u, value_2);
    }
    NoTargets result = (NoTargets)0;
}

Varyings Corner(uint index) {
    float2 uv = float2(uint2(index & 2u, (index & 1u) * 2u));
    Varyings value = { float4(uv * 2.0f - 1.0f, 0.0f, 1.0f), uv };
    return value;
}

Resolve_vertOutput Resolve_vert(uint index : SV_VertexID) {
    Resolve_vertOutput outputs = (Resolve_vertOutput)0;
    uint index_1 = index;
    outputs.position = Corner(index_1).position;
    return outputs;
}

array_Layer_16 default_array_Layer_16() {
    Layer result[16];
    for (int i = 0; i < 16; i++) {
        Layer value = { 0.0f, 0u };
        result[i] = value;
    }
    return result;
}

Layer load_pool_Layer(uint offset) {
    Layer value = { asfloat(pool.Load(offset)), pool.Load(offset + 4u) };
    return value;
}

Node load_pool_Node(uint offset) {
    Node value = { load_pool_Layer(offset), pool.Load(offset + 8u) };
    return value;
}

bool IsBefore(Layer a, Layer b) {
    return a.depth < b.depth || a.depth == b.depth && a.color < b.color;
}

Layer part_of_array_Layer_16(Layer whole[16], uint index) {
    return whole[min(index, 15u)];
}

void Stack_Insert(inout Stack self, Layer layer) {
    if (self.count < 16u) {
        self.count++;
    } else if (!IsBefore(layer, self.layers[15u])) {
        return;
    }
    uint slot = self.count - 1u;
    [loop] while (true) {
        bool holds = slot > 0u;
        if (holds) {
            holds = IsBefore(layer, part_of_array_Layer_16(self.layers, slot - 1u));
        }
        if (!holds) {
            break;
        }
        Layer value = part_of_array_Layer_16(self.layers, slot - 1u);
        if (SL_FXC) {
            Layer elements[16] = self.layers;
            elements[min(slot, 15u)] = value;
            self.layers = elements;
        } else {
            self.layers[min(slot, 15u)] = value;
        }
        slot--;
    }
    if (SL_FXC) {
        Layer elements[16] = self.layers;
        elements[min(slot, 15u)] = layer;
        self.layers = elements;
    } else {
        self.layers[min(slot, 15u)] = layer;
    }
}

float4 UnpackUnorm4x8(uint bits) {
    return float4((uint4)bits >> uint4(0u, 8u, 16u, 24u) & 255u) / 255.0f;
}

float4 Stack_Flatten(Stack self) {
    float4 sum = (float4)0.0f;
    uint end = self.count;
    [loop] for (uint i = 0u; i < end; i++) {
        float4 color = UnpackUnorm4x8(part_of_array_Layer_16(self.layers, i).color);
        sum += float4(color.xyz, 1.0f) * color.w * (1.0f - sum.w);
    }
    return sum;
}

Resolve_fragOutput Resolve_frag(Resolve_fragInput inputs) {
    Resolve_fragOutput outputs = (Resolve_fragOutput)0;
    float4 pixel = float4(inputs.pixel.xyz, 1.0f / inputs.pixel.w);
    Stack stack = { default_array_Layer_16(), 0u };
    uint link = uint4(heads[uint2(int2(pixel.xy))], 0, 0, 1).x;
    [loop] while (link != 0u) {
        Node node = load_pool_Node((link - 1u) * 12u + 4u);
        Stack_Insert(stack, node.layer);
        link = node.next;
    }
    outputs.color = Stack_Flatten(stack);
    return outputs;
}
