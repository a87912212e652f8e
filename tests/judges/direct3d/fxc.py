"""FXC, the compiler for shader model 5. Its own bytecode is what runs, so what it miscompiles gives wrong values.

vkd3d-shader, a part of Wine, translates the bytecode to SPIR-V instruction by instruction, and the Vulkan judge runs
that. As in Direct3D, stages meet by register and `discard` demotes.
"""

import struct

import attrs
import vulkan as vk

from .. import hlsl
from ..vulkan import Buffer
from ..vulkan.resources import Descriptor
from . import features, vkd3d
from .judge import Judge, as_list
from .server import SERVER, ToolFailure

#: The bits of d3dcompiler.h, by fxc.exe's names for them.
FLAGS = {
    "/Od": 1 << 2,
    "/Gfa": 1 << 9,
    "/Gfp": 1 << 10,
    "/Ges": 1 << 11,
    "/Gis": 1 << 13,
    "/O0": 1 << 14,
    "/O3": 1 << 15,
    "/WX": 1 << 18,
    "/enable_unbounded_descriptor_tables": 1 << 20,
}

# The numbers of vkd3d_shader.h.
DESCRIPTOR_TYPES = {"t": 0, "u": 1, "b": 2, "s": 3}
VISIBLE_TO_ALL, IS_BUFFER, IS_IMAGE = 0, 1, 2


class Fxc(Judge):
    name = "FXC"

    def least_model(self, source, stage=None):
        if features.model_past_5(source, stage):
            return None
        needs = [features.has_register_spaces, features.has_unbounded_table, features.indexes_resources_at_run_time]
        needs += [features.has_uav_among_targets, features.has_constant_buffer_arrays]
        return "5.1" if any(need(source) for need in needs) else "5.0"

    def _arguments(self, source, entry, profile, flags):
        needed = ["/enable_unbounded_descriptor_tables"] if features.has_unbounded_table(source) else []
        return entry, profile, str(sum(FLAGS[flag] for flag in {*flags, *needed}))

    def _for_vulkan(self, source, entry, stage, resources, **options):
        bytecode = self.validate(source, entry, stage, **options).bytecode
        bindings = b"".join(_describe_binding(*slot, as_list(bound)) for slot, bound in resources.items())
        reply = SERVER.ask("translate", bytecode, bindings)
        assert "Could not find descriptor binding" not in reply.messages, f"nothing is bound: {reply.messages}"
        if not reply.is_ok:
            raise ToolFailure(f"FXC accepts `{entry}`, but vkd3d-shader cannot translate it: {reply.messages}")
        return vkd3d.mended(reply.output), "main"

    def _adapt(self, binding, resource):
        register_class, _ = _register(binding)
        if register_class == "b":  # it is read in whole registers
            return Buffer(resource.data + bytes(-len(resource.data) % 16), "uniform")
        return _TexelBuffer(resource.data) if register_class == "t" and isinstance(resource, Buffer) else resource


def _register(binding):
    at, number = divmod(binding, hlsl.REGISTERS_PER_CLASS)
    return hlsl.CLASSES[at], number


def _describe_binding(space, binding, array):
    """A vkd3d_shader_resource_binding."""
    register_class, number = _register(binding)
    kind = IS_BUFFER if isinstance(array[0], Buffer) else IS_IMAGE
    return struct.pack(
        "<8I", DESCRIPTOR_TYPES[register_class], space, number, VISIBLE_TO_ALL, kind, space, binding, len(array)
    )


@attrs.frozen
class _TexelBuffer:
    """A `ByteAddressBuffer`, which vkd3d-shader reads as texels of one word."""

    data: bytes

    def describe(self, job):
        buffer, _ = job.buffer(self.data, vk.VK_BUFFER_USAGE_UNIFORM_TEXEL_BUFFER_BIT)
        view = job.create("BufferView", buffer=buffer, format=vk.VK_FORMAT_R32_UINT, range=max(len(self.data), 4))
        return Descriptor(vk.VK_DESCRIPTOR_TYPE_UNIFORM_TEXEL_BUFFER, view)
