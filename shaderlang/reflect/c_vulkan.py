"""The part of a header that gives each variant's layouts and fixed-function state as Vulkan's structs.

With a pack, runtime/pack_vulkan.h makes the same structs from the same records while the host runs.
"""

from __future__ import annotations

import re
from collections.abc import Sequence
from functools import cache

from shaderlang.ir.stages import FRAGMENT, TESS_CONTROL, VERTEX
from shaderlang.reflect import vulkan
from shaderlang.reflect.c_tables import Tables, number, string
from shaderlang.reflect.host.records import Record, has_layout
from shaderlang.reflect.vulkan import STAGE_BITS

_STENCIL_MASK = 255


class State:
    def __init__(self, tables: Tables, code: Tables) -> None:
        self._tables, self._code = tables, code
        self._states: dict[Record, list[object]] = {}

    def of_variant(self, variant: Record) -> str:
        """A pointer to its `ShcVulkanVariant`."""
        if not has_layout(variant):
            return "NULL"
        size = variant.push_constant_size
        ranges = [[vulkan.SHADER_STAGE.flags(variant.push_constant_stages), 0, size]] if size else []
        entry_points = [self._entry_point(each, variant.files) for each in variant.entry_points]
        row = [
            *self._tables.counted("ShcVulkanEntryPoint", entry_points),
            *self._tables.counted("VkDescriptorSetLayoutCreateInfo", list(map(self._set, variant.sets))),
            *self._tables.counted("VkPushConstantRange", ranges),
        ]
        return self._tables.table("ShcVulkanVariant", [row])

    def of_set(self, set: Record) -> str:
        """A pointer to its `VkDescriptorSetLayoutCreateInfo`."""
        return self._tables.table("VkDescriptorSetLayoutCreateInfo", [self._set(set)])

    def _info(self, type: str, *fields: object, next: str = "NULL") -> str:
        """A pointer to a struct that starts with `sType` and `pNext`."""
        return self._tables.table(type, [[_structure_type(type), next, *fields]])

    def _set(self, set: Record) -> list[object]:
        bindings = [
            [
                f"{each.binding}u",
                vulkan.DESCRIPTOR_TYPE.symbol(each.descriptor_type),
                _descriptor_count(each),
                vulkan.SHADER_STAGE.flags(each.stages),
                "NULL",
            ]
            for each in set.descriptors
        ]
        flags = ["VK_DESCRIPTOR_BINDING_PARTIALLY_BOUND_BIT" if each.bindless else 0 for each in set.descriptors]
        next = "NULL"
        if any(flags):
            counted = self._tables.counted("VkDescriptorBindingFlags", flags)
            next = self._info("VkDescriptorSetLayoutBindingFlagsCreateInfo", *counted)
        type = _structure_type("VkDescriptorSetLayoutCreateInfo")
        return [type, next, 0, *self._tables.counted("VkDescriptorSetLayoutBinding", bindings)]

    def _entry_point(self, point: Record, files: Sequence[Record]) -> list[object]:
        own = [f.code for f in files if (f.entry_point, f.stage, f.target) == (point.name, point.stage, "spv")]
        if point not in self._states:
            self._states[point] = self._state(point)
        return [
            string(point.vulkan_name),
            f"VK_SHADER_STAGE_{STAGE_BITS[point.stage][0].upper()}",
            *([string(own[0].path), *self._code.code(own[0], "spv")] if own else ["NULL", "NULL", 0]),
            *self._states[point],
        ]

    def _state(self, point: Record) -> list[object]:
        is_vertex, state = point.stage == VERTEX.name, next(iter(point.states), None)
        return [
            self._vertex_input(point, point.attributes) if is_vertex else "NULL",
            self._input_assembly(state) if is_vertex else "NULL",
            self._rasterization(state) if state else "NULL",
            self._depth_stencil(state) if state else "NULL",
            self._tessellation(point) if point.stage == TESS_CONTROL.name else "NULL",
            self._color_blend(point) if point.stage == FRAGMENT.name else "NULL",
            self._multisample(state) if state else "NULL",
            self._vertex_input(point, [each for each in point.attributes if each.used]) if is_vertex else "NULL",
        ]

    def _vertex_input(self, point: Record, inputs: Sequence[Record]) -> str:
        buffers, instance = point.vertex_buffers, vulkan.VERTEX_INPUT_RATE["instance"]
        bindings = [[each.binding, each.stride, vulkan.VERTEX_INPUT_RATE.symbol(each.rate)] for each in buffers]
        attributes = [
            [each.location, each.binding, vulkan.FORMAT.symbol(each.vulkan_format), each.offset] for each in inputs
        ]
        next = "NULL"
        if divisors := [[b.binding, b.divisor] for b in buffers if b.rate == instance and b.divisor != 1]:
            counted = self._tables.counted("VkVertexInputBindingDivisorDescriptionEXT", divisors)
            next = self._info("VkPipelineVertexInputDivisorStateCreateInfoEXT", *counted)
        return self._info(
            "VkPipelineVertexInputStateCreateInfo",
            0,
            *self._tables.counted("VkVertexInputBindingDescription", bindings),
            *self._tables.counted("VkVertexInputAttributeDescription", attributes),
            next=next,
        )

    def _input_assembly(self, state: Record) -> str:
        topology = vulkan.PRIMITIVE_TOPOLOGY.symbol(state.topology)
        return self._info("VkPipelineInputAssemblyStateCreateInfo", 0, topology, "VK_FALSE")

    def _rasterization(self, state: Record) -> str:
        mode = _truth(state.depth_clamp), "VK_FALSE", vulkan.POLYGON_MODE.symbol(state.polygon_mode)
        faces = vulkan.CULL_MODE.symbol(state.cull_mode), vulkan.FRONT_FACE.symbol(state.front_face)
        bias = _truth(state.depth_bias), number(state.depth_bias_constant), "0.0f", number(state.depth_bias_slope)
        return self._info("VkPipelineRasterizationStateCreateInfo", 0, *mode, *faces, *bias, "1.0f")

    def _depth_stencil(self, state: Record) -> str:
        depth = _truth(state.depth_test), _truth(state.depth_store), vulkan.COMPARE_OP.symbol(state.depth_compare)
        stencil = _truth(state.stencil_test), _stencil(state, "front"), _stencil(state, "back")
        return self._info("VkPipelineDepthStencilStateCreateInfo", 0, *depth, "VK_FALSE", *stencil, "0.0f", "1.0f")

    def _multisample(self, state: Record) -> str:
        fields = "VK_SAMPLE_COUNT_1_BIT", "VK_FALSE", "0.0f", "NULL", _truth(state.alpha_to_coverage), "VK_FALSE"
        return self._info("VkPipelineMultisampleStateCreateInfo", 0, *fields)

    def _tessellation(self, point: Record) -> str:
        return self._info("VkPipelineTessellationStateCreateInfo", 0, point.control_points)

    def _color_blend(self, point: Record) -> str:
        rows = list(map(_attachment, point.attachments))
        attachments = self._tables.counted("VkPipelineColorBlendAttachmentState", rows)
        fields = 0, "VK_FALSE", "VK_LOGIC_OP_COPY", *attachments, ["0.0f"] * 4
        return self._info("VkPipelineColorBlendStateCreateInfo", *fields)


def _stencil(state: Record, face: str) -> list[object]:
    fields, mask = state._asdict(), _STENCIL_MASK * state.stencil_test
    operations = [vulkan.STENCIL_OP.symbol(fields[f"{face}_{key}"]) for key in ("fail", "pass", "depth_fail")]
    return [*operations, vulkan.COMPARE_OP.symbol(fields[f"{face}_compare"]), mask, mask, 0]


def _attachment(own: Record) -> list[object]:
    factor, operation = vulkan.BLEND_FACTOR.symbol, vulkan.BLEND_OP.symbol
    color = factor(own.color_src), factor(own.color_dst), operation(own.color_op)
    alpha = factor(own.alpha_src), factor(own.alpha_dst), operation(own.alpha_op)
    return [_truth(own.blend), *color, *alpha, vulkan.COLOR_COMPONENT.flags(own.write_mask)]


def _descriptor_count(descriptor: Record) -> str:
    """Enough for each resource of one binding, which a bindless table may share with an array."""
    most = f"{descriptor.count}u"
    if not descriptor.bindless:
        return most
    return f"(SHC_BINDLESS_COUNT > {most} ? SHC_BINDLESS_COUNT : {most})" if descriptor.count else "SHC_BINDLESS_COUNT"


def _truth(condition: int) -> str:
    return "VK_TRUE" if condition else "VK_FALSE"


@cache
def _structure_type(type: str) -> str:
    return "VK_STRUCTURE_TYPE_" + "_".join(re.findall(r"EXT|[A-Z][a-z]+", type.removeprefix("Vk"))).upper()
