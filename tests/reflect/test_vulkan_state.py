"""What a header's Vulkan structs hold, as a C compiler reads them."""

import numpy as np

from shaderlang.ir.vertex_formats import VERTEX_FORMATS
from shaderlang.reflect.bindings import Shader, Variant, generate
from shaderlang.reflect.host.vertices import vertex_format
from shaderlang.reflect.scalars import size_of
from tests.reflect import hosts


def holds(folder, header, declarations, *conditions):
    (folder / "shader.h").write_text(header)
    checks = "\n".join(f'if (!({condition})) puts("{number}");' for number, condition in enumerate(conditions))
    program = f"""
        #include <stdio.h>
        #include <vulkan/vulkan.h>
        #include "shader.h"
        #define ENTRY(stage) shc_vulkan_entry_point(shader_variant(), VK_SHADER_STAGE_##stage##_BIT, NULL)
        int main(void) {{ {declarations} {checks} return 0; }}
    """
    assert [conditions[int(number)] for number in hosts.run_c(folder, program).split()] == []


def test_sets_and_push_constants(tmp_path):
    source = """
        external {
            [set(2), binding(7)] table: dyn_array[sampled2D], [set(2), binding(1)] filter: sampler_state,
            both: uniform[vec4], spare: array[texture2D[f32, readonly, r32f], 3],
            small: push_constant[f16], large: push_constant[array[f16, 3]],
        }
        [entry(vert)] fn V() -> vec4 { return both * f32(small); }
        [entry(frag)] fn F() -> vec4 { return both * f32(large[0]) + table[0].Sample(filter, vec2(0)); }
    """
    both = "(VK_SHADER_STAGE_VERTEX_BIT | VK_SHADER_STAGE_FRAGMENT_BIT)"
    holds(
        tmp_path,
        hosts.bindings("c", source),
        """
        const ShcVulkanVariant *v = shader_variant()->vulkan;
        const VkDescriptorSetLayoutBinding *first = v->sets[0].pBindings, *third = v->sets[2].pBindings;
        const VkDescriptorSetLayoutBindingFlagsCreateInfo *flags = v->sets[2].pNext;
        """,
        "v->set_count == 3 && v->sets[0].bindingCount == 2 && v->sets[1].bindingCount == 0 && !v->sets[0].pNext",
        f"first[0].descriptorType == VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER && first[0].stageFlags == {both}",
        "first[1].descriptorType == VK_DESCRIPTOR_TYPE_STORAGE_IMAGE && first[1].descriptorCount == 3",
        "third[0].binding == 1 && third[0].descriptorType == VK_DESCRIPTOR_TYPE_SAMPLER",
        "third[1].descriptorCount == SHC_BINDLESS_COUNT && third[1].stageFlags == VK_SHADER_STAGE_FRAGMENT_BIT",
        "flags->pBindingFlags[0] == 0 && flags->pBindingFlags[1] == VK_DESCRIPTOR_BINDING_PARTIALLY_BOUND_BIT",
        f"v->push_constant_range_count == 1 && v->push_constant_ranges->stageFlags == {both}",
        "v->push_constant_ranges->size == 8",
        "ENTRY(VERTEX)->input_assembly->topology == VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST",
        "!ENTRY(VERTEX)->depth_stencil->depthTestEnable && !ENTRY(VERTEX)->depth_stencil->depthWriteEnable",
        "ENTRY(VERTEX)->rasterization->cullMode == VK_CULL_MODE_NONE && !ENTRY(FRAGMENT)->rasterization",
        "!ENTRY(COMPUTE)",
    )


def test_variants_share_set_layouts_whichever_stages_use_them(tmp_path):
    source = """
        option Early: bool = false;
        external { camera: uniform[vec4] }
        [entry(vert)] fn V() -> vec4 { return const_select(Early, camera, vec4(0)); }
        [entry(frag)] fn F() -> vec4 { return const_select(Early, vec4(0), camera); }
    """
    variants = [Variant({"Early": early}, hosts.reflect(source, Early=str(early))) for early in (False, True)]
    header = generate("c", "shader", [Shader("shader", variants)])
    holds(tmp_path, header, "", "SHADER_VARIANTS[0].vulkan->sets == SHADER_VARIANTS[1].vulkan->sets")


def test_aliased_resources_have_one_binding_for_all(tmp_path):
    source = """
        external {
            [aliased, binding(0)] flat: dyn_array[sampled2D], [aliased, binding(0)] cubes: array[sampled_cube, 2000],
            [aliased, binding(1)] words: storage[u32], [aliased, binding(1)] floats: array[storage[f32], 3],
            [aliased, binding(1)] unused: storage[i32],
            [aliased, binding(2)] plain: sampler_state, [aliased, binding(2)] comparing: comparison_state,
        }
        [entry(vert)] fn V() -> vec4 { return vec4(floats[1]); }
        [entry(frag)] fn F() -> vec4 { return vec4(f32(words)); }
        [entry(comp), workgroup(1)] fn C() {}
    """
    holds(
        tmp_path,
        hosts.bindings("c", source),
        """
        const VkDescriptorSetLayoutCreateInfo *set = shader_variant()->vulkan->sets;
        const VkDescriptorSetLayoutBindingFlagsCreateInfo *flags = set->pNext;
        """,
        "set->bindingCount == 3 && flags->bindingCount == 3 && flags->pBindingFlags[0] && !flags->pBindingFlags[1]",
        "set->pBindings[0].descriptorCount == 2000 && set->pBindings[1].descriptorCount == 3",
        "set->pBindings[1].stageFlags == (VK_SHADER_STAGE_VERTEX_BIT | VK_SHADER_STAGE_FRAGMENT_BIT)",
        "set->pBindings[2].binding == 2 && set->pBindings[2].descriptorType == VK_DESCRIPTOR_TYPE_SAMPLER",
        "SHADER_WORDS_BINDING == 1 && SHADER_FLOATS_BINDING == 1 && SHADER_FLOATS_COUNT == 3",
    )


def test_mesh_and_ray_stages_and_their_descriptors(tmp_path):
    rays = {"ray_gen": "RAYGEN"} | {name: name.upper() for name in "closest_hit any_hit miss intersection".split()}
    source = """
        external {
            scene: acceleration_structure, texels: texel_buffer[f32],
            counts: storage_texel_buffer[u32, readonly, r32ui],
            [attachment_index(2)] unused: input_attachment[f32], record: shader_record[vec4], push: push_constant[u8],
        }
        [entry(task), workgroup(1)] fn T(batch: task_payload[vec3]) { batch = texels.Fetch(u32(push)).xyz; }
        [entry(mesh), workgroup(1), output(triangles), max_vertices(64), max_primitives(124)]
        [cull(back), depth_test(less)]
        fn M(mesh: mesh_output[vec4]) { mesh.SetCounts(0, 0); }
        [entry(callable)] fn C(inout data: vec2) { data = record.xy; }
        fn Shoot() { let payload = vec4(0); scene.Trace(vec3(0), vec3(1), 0, 1, inout payload); }
    """
    source += "".join(f"[entry({name})] fn R_{name}() {{ {'Shoot();' * (name == 'miss')} }}" for name in rays)
    holds(
        tmp_path,
        hosts.bindings("c", source),
        """
        #define STAGE(bit) shc_vulkan_entry_point(shader_variant(), VK_SHADER_STAGE_##bit, NULL)
        const ShcVulkanVariant *v = shader_variant()->vulkan;
        const VkDescriptorSetLayoutBinding *all = v->sets->pBindings;
        const ShcVulkanEntryPoint *mesh = STAGE(MESH_BIT_EXT);
        """,
        *[f'!strcmp(STAGE({bit}_BIT_KHR)->name, "R_{name}")' for name, bit in rays.items()],
        '!strcmp(STAGE(CALLABLE_BIT_KHR)->name, "C") && !STAGE(TASK_BIT_EXT)->rasterization',
        "!mesh->vertex_input && !mesh->input_assembly && mesh->rasterization->cullMode == VK_CULL_MODE_BACK_BIT",
        "mesh->depth_stencil->depthCompareOp == VK_COMPARE_OP_LESS && mesh->depth_stencil->depthWriteEnable",
        "v->set_count == 1 && v->sets->bindingCount == 4",
        "all[0].descriptorType == VK_DESCRIPTOR_TYPE_ACCELERATION_STRUCTURE_KHR",
        "all[0].stageFlags == VK_SHADER_STAGE_MISS_BIT_KHR && all[1].stageFlags == VK_SHADER_STAGE_TASK_BIT_EXT",
        "all[1].descriptorType == VK_DESCRIPTOR_TYPE_UNIFORM_TEXEL_BUFFER",
        "all[2].descriptorType == VK_DESCRIPTOR_TYPE_STORAGE_TEXEL_BUFFER",
        "all[3].descriptorType == VK_DESCRIPTOR_TYPE_INPUT_ATTACHMENT && SHADER_UNUSED_ATTACHMENT_INDEX == 2",
        "all[3].stageFlags == VK_SHADER_STAGE_FRAGMENT_BIT",
        "v->push_constant_ranges->size == 4 && sizeof(shader_record_Buffer) == 16",
        "SHADER_M_MAX_VERTICES == 64 && SHADER_M_MAX_PRIMITIVES == 124 && SHADER_T_TASK_PAYLOAD_SIZE == 12",
        "SHADER_R_MISS_PAYLOAD_SIZE == 16 && SHADER_C_CALLABLE_DATA_SIZE == 8",
    )


VERTICES = """
    struct Vertex { [format(snorm16x4)] normal: vec4, [format(unorm8x4_bgra)] tint: vec4, [offset(16)] uv: vec2 }
    struct Instance { model: mat3x2 }
    struct Targets
    {
        [location(0), blend(vec4(max(src.rgb, dst.rgb), src.a))] bright: vec4,
        [location(2)] ids: array[u32, 2],
        [location(4), blend(vec4(src.r, dst.gba))] red: vec4,
    }
    [cull(front), depth_test(greater_equal), topology(line_strip)]
    pipeline P([stride(32)] v: Vertex, [per_instance(3)] instance: Instance, weight: f32)
    {
        vert { return v.normal; }
        frag -> Targets { return Targets(bright: v.tint); }
    }
"""


def test_vertex_input_and_blending(tmp_path):
    holds(
        tmp_path,
        hosts.bindings("c", VERTICES),
        """
        const ShcVulkanEntryPoint *vertex = ENTRY(VERTEX);
        const VkVertexInputBindingDescription *buffers = vertex->vertex_input->pVertexBindingDescriptions;
        const VkVertexInputAttributeDescription *inputs = vertex->vertex_input->pVertexAttributeDescriptions;
        const VkPipelineVertexInputDivisorStateCreateInfoEXT *divisors = vertex->vertex_input->pNext;
        const VkPipelineColorBlendAttachmentState *targets = ENTRY(FRAGMENT)->color_blend->pAttachments;
        """,
        "buffers[0].stride == 32 && sizeof(shader_Vertex) == 32 && offsetof(shader_Vertex, uv) == inputs[2].offset",
        "buffers[1].inputRate == VK_VERTEX_INPUT_RATE_INSTANCE && sizeof(shader_Instance) == buffers[1].stride",
        "buffers[SHADER_P_VERT_LOOSE_BUFFER].stride == 4 && sizeof(shader_P_vert_Inputs) == 4",
        "divisors->pVertexBindingDivisors->binding == 1 && divisors->pVertexBindingDivisors->divisor == 3",
        "inputs[0].format == VK_FORMAT_R16G16B16A16_SNORM && inputs[1].format == VK_FORMAT_B8G8R8A8_UNORM",
        "inputs[5].location == SHADER_P_VERT_MODEL_LOCATION + 2 && inputs[5].binding == 1 && inputs[5].offset == 16",
        "vertex->vertex_input->vertexAttributeDescriptionCount == 7",
        "vertex->input_assembly->topology == VK_PRIMITIVE_TOPOLOGY_LINE_STRIP",
        "vertex->rasterization->cullMode == VK_CULL_MODE_FRONT_BIT",
        "vertex->depth_stencil->depthCompareOp == VK_COMPARE_OP_GREATER_OR_EQUAL",
        "vertex->depth_stencil->depthTestEnable && vertex->depth_stencil->depthWriteEnable",
        "ENTRY(FRAGMENT)->color_blend->attachmentCount == 5",
        "targets[0].blendEnable && targets[0].colorBlendOp == VK_BLEND_OP_MAX",
        "targets[0].alphaBlendOp == VK_BLEND_OP_ADD && targets[0].dstAlphaBlendFactor == VK_BLEND_FACTOR_ZERO",
        "targets[1].colorWriteMask == 0 && targets[3].colorWriteMask == 15 && !targets[3].blendEnable",
        "targets[4].colorWriteMask == VK_COLOR_COMPONENT_R_BIT",
    )


def test_the_used_vertex_input_has_only_what_is_read(tmp_path):
    source = "[entry(vert)] fn V(spare: mat2, turn: mat2, uv: vec2, at: vec2) -> vec4 { return vec4(turn * at, 0, 1); }"
    holds(
        tmp_path,
        hosts.bindings("c", source),
        """
        const VkPipelineVertexInputStateCreateInfo *used = ENTRY(VERTEX)->used_vertex_input;
        const VkVertexInputAttributeDescription *inputs = used->pVertexAttributeDescriptions;
        """,
        "ENTRY(VERTEX)->vertex_input->vertexAttributeDescriptionCount == 6",
        "used->vertexAttributeDescriptionCount == 3 && used->pVertexBindingDescriptions->stride == 48",
        "inputs[0].location == 2 && inputs[1].location == 3 && inputs[2].location == 5 && inputs[2].offset == 40",
    )


def test_vertex_structs_in_python():
    module = hosts.load_python(hosts.bindings("python", VERTICES))
    assert module.Vertex.fields["normal"] == (np.dtype(("<i2", 4)), 0)
    assert module.Instance["model"].shape == (3, 2)


def test_vertex_structs_hold_their_defaults_in_their_formats():
    source = """
        enum Side { Left, Right = 7 }
        struct Skin { [format(unorm8x2)] weights: array[vec2, 2] = array(vec2(1, 0), vec2(0, 2)), side: Side }
        struct Vertex
        {
            [format(unorm8x4_bgra)] tint: vec4 = vec4(1, 0.2, 0, 1),
            [format(snorm16x2)] normal: vec2 = vec2(-1, 0.25),
            [format(unorm10_10_10_2)] fine: vec4 = vec4(0, 1, 0, 1),
            [format(float16x2)] uv: vec2 = vec2(0.5, 1e9),
            turn: mat2 = mat2(1),
            joints: vec3[u16] = vec3[u16](1, 2, 65535),
            [format(sint8x2)] steps: vec2[i16] = vec2[i16](-3, 300),
            skin: Skin = Skin(side: Side.Right),
        }
        [entry(vert)] fn V(v: Vertex) -> vec4 { return v.tint; }
    """
    vertex = hosts.load_python(hosts.bindings("python", source)).Vertex_default()
    assert {name: vertex[name].tolist() for name in vertex.dtype.names} == {
        "tint": [0, 51, 255, 255],
        "normal": [-32767, 8192],
        "fine": 0xC00FFC00,
        "uv": [0.5, 65504],
        "turn": [[1, 0], [0, 1]],
        "joints": [1, 2, 65535, 0],
        "steps": [-3, 127],
        "skin.weights[0]": [255, 0],
        "skin.weights[1]": [0, 255],
        "skin.side": 7,
    }


def test_tessellation_and_dual_source_blending(tmp_path):
    source = """
        struct Corner { [builtin(position)] at: vec4 }
        struct Control { [builtin(position)] at: vec4, [builtin(tess_level_outer)] outer: array[f32, 4] }
        struct Targets { [location(0), blend(src + dst * src1)] color: vec4, [location(0), blend_index(1)] pass: vec4 }
        [entry(vert)] fn V() -> vec4 { return vec4(0); }
        [entry(tess_control), output_vertices(3)]
        fn C(corners: array[Corner, 5]) -> Control { return Control(at: corners[0].at); }
        [entry(tess_eval), domain(triangles)] fn E(points: array[Control, 3]) -> vec4 { return points[0].at; }
        [entry(frag)] fn F() -> Targets { return Targets(vec4(1), vec4(1)); }
    """
    holds(
        tmp_path,
        hosts.bindings("c", source),
        "const VkPipelineColorBlendStateCreateInfo *blend = ENTRY(FRAGMENT)->color_blend;",
        "ENTRY(VERTEX)->input_assembly->topology == VK_PRIMITIVE_TOPOLOGY_PATCH_LIST",
        "ENTRY(TESSELLATION_CONTROL)->tessellation->patchControlPoints == 5",
        "blend->attachmentCount == 1 && blend->pAttachments->dstColorBlendFactor == VK_BLEND_FACTOR_SRC1_COLOR",
    )


def test_every_vertex_format_has_its_size_and_a_name_that_vulkan_knows(tmp_path):
    formats = {name: vertex_format(name) for name in VERTEX_FORMATS}
    for name, format in formats.items():
        assert size_of(format.scalar) * format.components == VERTEX_FORMATS[name].size
    assert len({format.vulkan for format in formats.values()}) == len(formats)
    holds(tmp_path, "", "", *[f"VK_FORMAT_{format.vulkan} > 0" for format in formats.values()])
