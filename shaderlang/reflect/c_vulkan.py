"""The part of a header that gives each variant's layouts and fixed-function state as Vulkan's structs.

A row of a table is a list of its fields, all of them and in order: C++17 has no designated initialisers.
"""

from __future__ import annotations

import math
import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from itertools import groupby
from operator import itemgetter
from typing import Any

from shaderlang.ir.stages import FRAGMENT, MESH, STAGES, TESS_CONTROL, VERTEX, Stage
from shaderlang.reflect.bindings import File, Shader, Variant
from shaderlang.reflect.host.vertices import vertex_format

Json = Mapping[str, Any]

TYPES = """\
#ifndef SHC_VULKAN_TYPES_1
#define SHC_VULKAN_TYPES_1

/** How many descriptors a `dyn_array` of images has. Define it before this header to choose. */
#ifndef SHC_BINDLESS_COUNT
#define SHC_BINDLESS_COUNT 1024
#endif

/** State that belongs to another stage is NULL. */
typedef struct ShcVulkanEntryPoint {
    const char *name;
    VkShaderStageFlagBits stage;
    /** Its SPIR-V: the file of a build, and the code if that is embedded. Else NULL. */
    const char *path;
    const uint32_t *code;
    size_t size;
    /** Of a vertex stage. */
    const VkPipelineVertexInputStateCreateInfo *vertex_input;
    const VkPipelineInputAssemblyStateCreateInfo *input_assembly;
    const VkPipelineRasterizationStateCreateInfo *rasterization;
    const VkPipelineDepthStencilStateCreateInfo *depth_stencil;
    /** Of a tessellation control stage. */
    const VkPipelineTessellationStateCreateInfo *tessellation;
    /** Of a fragment stage. */
    const VkPipelineColorBlendStateCreateInfo *color_blend;
} ShcVulkanEntryPoint;

typedef struct ShcVulkanVariant {
    uint32_t entry_point_count;
    const ShcVulkanEntryPoint *entry_points;
    /** One for each number up to the highest; a set that the shader lacks is empty. */
    uint32_t set_count;
    const VkDescriptorSetLayoutCreateInfo *sets;
    uint32_t push_constant_range_count;
    const VkPushConstantRange *push_constant_ranges;
} ShcVulkanVariant;

/** The entry point of this stage and name, or with a NULL name the first of this stage; else NULL. */
SHC_FUNCTION const ShcVulkanEntryPoint *shc_vulkan_entry_point(
    const ShcVariant *variant, VkShaderStageFlagBits stage, const char *name)
{
    for (uint32_t i = 0; variant->vulkan && i < variant->vulkan->entry_point_count; i++) {
        const ShcVulkanEntryPoint *entry_point = &variant->vulkan->entry_points[i];
        if (entry_point->stage == stage && (!name || !strcmp(entry_point->name, name)))
            return entry_point;
    }
    return NULL;
}

#endif"""

#: By the name of the stage.
STAGE_BITS = {
    "vert": "VK_SHADER_STAGE_VERTEX_BIT",
    "tess_control": "VK_SHADER_STAGE_TESSELLATION_CONTROL_BIT",
    "tess_eval": "VK_SHADER_STAGE_TESSELLATION_EVALUATION_BIT",
    "geom": "VK_SHADER_STAGE_GEOMETRY_BIT",
    "frag": "VK_SHADER_STAGE_FRAGMENT_BIT",
    "comp": "VK_SHADER_STAGE_COMPUTE_BIT",
    "task": "VK_SHADER_STAGE_TASK_BIT_EXT",
    "mesh": "VK_SHADER_STAGE_MESH_BIT_EXT",
    "ray_gen": "VK_SHADER_STAGE_RAYGEN_BIT_KHR",
    "closest_hit": "VK_SHADER_STAGE_CLOSEST_HIT_BIT_KHR",
    "any_hit": "VK_SHADER_STAGE_ANY_HIT_BIT_KHR",
    "miss": "VK_SHADER_STAGE_MISS_BIT_KHR",
    "intersection": "VK_SHADER_STAGE_INTERSECTION_BIT_KHR",
    "callable": "VK_SHADER_STAGE_CALLABLE_BIT_KHR",
}
_DESCRIPTORS = {
    "uniform": "uniform_buffer",
    "storage": "storage_buffer",
    "sampler": "combined_image_sampler",
    "sampled": "sampled_image",
    "texture": "storage_image",
    "sampler_state": "sampler",
    "comparison_state": "sampler",
    "texel_buffer": "uniform_texel_buffer",
    "storage_texel_buffer": "storage_texel_buffer",
    "input_attachment": "input_attachment",
    "acceleration_structure": "acceleration_structure_khr",
}
_CULLING = {"none": "VK_CULL_MODE_NONE", "front": "VK_CULL_MODE_FRONT_BIT", "back": "VK_CULL_MODE_BACK_BIT"}
_WINDINGS = {"ccw": "VK_FRONT_FACE_COUNTER_CLOCKWISE", "cw": "VK_FRONT_FACE_CLOCKWISE"}
_REPLACE = {"op": "add", "src": "one", "dst": "zero"}
_OPAQUE = {"write_mask": "rgba", "color": _REPLACE, "alpha": _REPLACE}
_NO_STENCIL = [*["VK_STENCIL_OP_KEEP"] * 3, "VK_COMPARE_OP_ALWAYS", 0, 0, 0]
#: Far more than any device binds. A variant with a higher set gets no Vulkan state, rather than a table of gaps.
_MOST_SETS = 256


class State:
    def __init__(
        self,
        shaders: Sequence[Shader],
        table: Callable[[str, Sequence[object]], str],
        code: Callable[[File, str], tuple[str, str]],
        string: Callable[[str], str],
    ) -> None:
        self._table, self._code, self._string = table, code, string
        # Sets are only compatible if their stage flags agree, so a resource has the same in all that declare it.
        self._users: defaultdict[tuple[object, ...], set[str]] = defaultdict(set)
        self._declarers: defaultdict[tuple[object, ...], set[str]] = defaultdict(set)
        for reflection in [variant.reflection for shader in shaders for variant in shader.variants]:
            stages = [point["stage"] for point in reflection["entry_points"]]
            for resource in reflection["resources"]:
                self._users[_identity(resource)].update(resource["stages"])
                self._declarers[_identity(resource)].update(stages)

    def of_variant(self, variant: Variant) -> str:
        """A pointer to its `ShcVulkanVariant`."""
        points, resources = variant.reflection["entry_points"], variant.reflection["resources"]
        described = [each for each in resources if each["kind"] in _DESCRIPTORS]
        set_count = max([each["set"] + 1 for each in described], default=0)
        if set_count > _MOST_SETS:
            return "NULL"
        sets = [self._set([each for each in described if each["set"] == number]) for number in range(set_count)]
        files = [each.get("spv") for each in variant.files] or [None] * len(points)
        entry_points = [self._entry_point(point, file, points) for point, file in zip(points, files)]
        row = [
            *self._counted("ShcVulkanEntryPoint", entry_points),
            *self._counted("VkDescriptorSetLayoutCreateInfo", sets),
            *self._counted("VkPushConstantRange", self._push_constant_ranges(resources)),
        ]
        return self._table("ShcVulkanVariant", [row])

    def _counted(self, type: str, rows: Sequence[object]) -> list[object]:
        return [len(rows), self._table(type, rows)]

    def _info(self, type: str, *fields: object, next: str = "NULL") -> str:
        """A pointer to a struct that starts with `sType` and `pNext`."""
        return self._table(type, [[_structure_type(type), next, *fields]])

    def _stages(self, resource: Json) -> set[str]:
        if resource["kind"] == "input_attachment":
            return {FRAGMENT.name}  # Vulkan allows no other stage, even for one that is not used.
        return self._users[_identity(resource)] or self._declarers[_identity(resource)]

    def _set(self, resources: Sequence[Json]) -> list[object]:
        number = itemgetter("binding")
        bindings, flags = [], []
        # Aliased resources share a binding, and have one type of descriptor and one identity.
        for binding, (first, *others) in groupby(sorted(resources, key=number), number):
            counts = [each["count"] for each in [first, *others]]
            descriptor = _word("DESCRIPTOR_TYPE", _DESCRIPTORS[first["kind"]])
            stages = _stage_flags(self._stages(first))
            bindings.append([f"{binding}u", descriptor, _descriptor_count(counts), stages, "NULL"])
            flags.append(0 if all(counts) else "VK_DESCRIPTOR_BINDING_PARTIALLY_BOUND_BIT")
        next = "NULL"
        if any(flags):
            counted = self._counted("VkDescriptorBindingFlags", flags)
            next = self._info("VkDescriptorSetLayoutBindingFlagsCreateInfo", *counted)
        type = _structure_type("VkDescriptorSetLayoutCreateInfo")
        return [type, next, 0, *self._counted("VkDescriptorSetLayoutBinding", bindings)]

    def _push_constant_ranges(self, resources: Sequence[Json]) -> list[object]:
        """One for all: each starts at 0, and a push must name every stage whose range it touches."""
        pushed = [each for each in resources if each["kind"] == "push_constant" and each["size"]]
        if not pushed:
            return []
        stages = _stage_flags({stage for each in pushed for stage in self._stages(each)})
        return [[stages, 0, -(-max(each["size"] for each in pushed) // 4) * 4]]

    def _entry_point(self, point: Json, file: File | None, points: Sequence[Json]) -> list[object]:
        stage = STAGES[point["stage"]]
        vertex_state = ["NULL"] * 4
        if stage is VERTEX:
            vertex_state = [
                self._vertex_input(point["vertex_buffers"]),
                self._input_assembly(point, [STAGES[each["stage"]] for each in points]),
                self._rasterization(point),
                self._depth_stencil(point),
            ]
        elif stage is MESH:
            vertex_state = ["NULL", "NULL", self._rasterization(point), self._depth_stencil(point)]
        return [
            self._string(point.get("emitted_name", {}).get("spv", point["name"])),
            STAGE_BITS[stage.name],
            *([self._string(file.path), *self._code(file, "spv")] if file else ["NULL", "NULL", 0]),
            *vertex_state,
            self._tessellation(point) if stage is TESS_CONTROL else "NULL",
            self._color_blend(point["outputs"]) if stage is FRAGMENT else "NULL",
        ]

    def _vertex_input(self, buffers: Sequence[Json]) -> str:
        bindings = [[each["binding"], each["stride"], _word("VERTEX_INPUT_RATE", each["rate"])] for each in buffers]
        attributes = [
            [each["location"], buffer["binding"], _word("FORMAT", vertex_format(each["format"]).vulkan), each["offset"]]
            for buffer in buffers
            for each in buffer["attributes"]
        ]
        next = "NULL"
        if divisors := [[b["binding"], b["divisor"]] for b in buffers if b["rate"] == "instance" and b["divisor"] != 1]:
            counted = self._counted("VkVertexInputBindingDivisorDescriptionEXT", divisors)
            next = self._info("VkPipelineVertexInputDivisorStateCreateInfoEXT", *counted)
        return self._info(
            "VkPipelineVertexInputStateCreateInfo",
            0,
            *self._counted("VkVertexInputBindingDescription", bindings),
            *self._counted("VkVertexInputAttributeDescription", attributes),
            next=next,
        )

    def _input_assembly(self, point: Json, stages: Sequence[Stage]) -> str:
        is_tessellated = TESS_CONTROL in stages and stages.count(VERTEX) == 1
        topology = point.get("topology", "patch_list" if is_tessellated else "triangle_list")
        return self._info(
            "VkPipelineInputAssemblyStateCreateInfo", 0, _word("PRIMITIVE_TOPOLOGY", topology), "VK_FALSE"
        )

    def _rasterization(self, point: Json) -> str:
        faces = _CULLING[point.get("cull", "none")], _WINDINGS[point.get("front_face", "ccw")]
        no_bias = "VK_FALSE", "0.0f", "0.0f", "0.0f"
        fields = 0, "VK_FALSE", "VK_FALSE", "VK_POLYGON_MODE_FILL", *faces, *no_bias, "1.0f"
        return self._info("VkPipelineRasterizationStateCreateInfo", *fields)

    def _depth_stencil(self, point: Json) -> str:
        stores = point.get("depth_store", "depth_test" in point)
        # Vulkan stores no depth unless the test is on.
        depth = _truth(stores or "depth_test" in point), _truth(stores)
        comparison = _word("COMPARE_OP", point.get("depth_test", "always"))
        rest = "VK_FALSE", "VK_FALSE", _NO_STENCIL, _NO_STENCIL, "0.0f", "1.0f"
        return self._info("VkPipelineDepthStencilStateCreateInfo", 0, *depth, comparison, *rest)

    def _tessellation(self, point: Json) -> str:
        inputs = [*point["inputs"], *[each for each in point["builtins"] if each["direction"] == "input"]]
        control_points = max([each.get("vertices", 0) for each in inputs], default=0) or point["output_vertices"]
        return self._info("VkPipelineTessellationStateCreateInfo", 0, control_points)

    def _color_blend(self, outputs: Sequence[Json]) -> str:
        blends: dict[int, Json] = {}
        for output in outputs:
            for index in range(math.prod(output.get("array_lengths", []))):
                # The two outputs of dual-source blending share their location.
                location = output["location"] + index
                blends[location] = output.get("blend") or blends.get(location, _OPAQUE)
        gap = _OPAQUE | {"write_mask": ""}
        rows = [_attachment(blends.get(location, gap)) for location in range(max(blends, default=-1) + 1)]
        attachments = self._counted("VkPipelineColorBlendAttachmentState", rows)
        fields = 0, "VK_FALSE", "VK_LOGIC_OP_COPY", *attachments, ["0.0f"] * 4
        return self._info("VkPipelineColorBlendStateCreateInfo", *fields)


def _attachment(blend: Json) -> list[object]:
    row: list[object] = [_truth(not blend["color"] == blend["alpha"] == _REPLACE)]
    for equation in (blend["color"], blend["alpha"]):
        row += [_word("BLEND_FACTOR", equation[side]) for side in ("src", "dst")] + [_word("BLEND_OP", equation["op"])]
    return [*row, " | ".join(_word("COLOR_COMPONENT", f"{channel}_bit") for channel in blend["write_mask"]) or 0]


def _descriptor_count(counts: Sequence[int]) -> str:
    """Enough for each resource of one binding. A bindless table has a count of 0."""
    most = f"{max(counts)}u"
    if all(counts):
        return most
    return f"(SHC_BINDLESS_COUNT > {most} ? SHC_BINDLESS_COUNT : {most})" if any(counts) else "SHC_BINDLESS_COUNT"


def _identity(resource: Json) -> tuple[object, ...]:
    if resource.get("aliased"):
        return _DESCRIPTORS[resource["kind"]], resource["set"], resource["binding"]
    return resource["name"], resource["kind"], resource["set"], resource["binding"]


def _stage_flags(stages: Iterable[str]) -> str:
    return " | ".join(STAGE_BITS[name] for name in STAGES if name in stages) or "VK_SHADER_STAGE_ALL"


def _word(group: str, word: str) -> str:
    return f"VK_{group}_{word.upper()}"


def _truth(condition: bool) -> str:
    return "VK_TRUE" if condition else "VK_FALSE"


def _structure_type(type: str) -> str:
    return _word("STRUCTURE_TYPE", "_".join(re.findall(r"EXT|[A-Z][a-z]+", type.removeprefix("Vk"))))
