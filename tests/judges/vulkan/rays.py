"""Runs a ray pipeline."""

import functools
from typing import NamedTuple

import attrs
import vulkan as vk

from .device import Job, constant
from .pipeline import Bindings, shader_stage
from .resources import Buffer, inline_bytes
from .worker import in_worker

# The package gives these two structs other structure types than vulkan_core.h does.
PipelineInfo = functools.partial(vk.VkRayTracingPipelineCreateInfoKHR, sType=1000150015)
GroupInfo = functools.partial(vk.VkRayTracingShaderGroupCreateInfoKHR, sType=1000150016)

# Vulkan fixes the first, and allows no device to ask for more than the second.
HANDLE_SIZE = 32
RECORD_ALIGNMENT = 64
UNUSED = 0xFFFFFFFF


class Record(NamedTuple):
    """A ray generation, miss or callable shader, with the bytes of its shader record."""

    code: bytes
    entry: str
    data: bytes | Buffer = b""


@attrs.frozen
class HitGroup:
    """Each shader is `(code, entry)`. A group for boxes has an `intersection`, and one for triangles has none."""

    closest_hit: tuple | None = None
    any_hit: tuple | None = None
    intersection: tuple | None = None
    data: bytes | Buffer = b""


@in_worker
def trace(
    ray_gen,
    resources,
    size=(1, 1, 1),
    *,
    miss=(),
    hit=(),
    callable=(),
    depth=1,
    push=b"",
    specialization=None,
    validate=True,
):
    """Launch `size` invocations of `ray_gen`, and leave the results in the resources' `data`.

    `ray_gen`, and each of `miss` and `callable`, is `(code, entry)` or `(code, entry, data)`, with the bytes of its
    shader record. `hit` lists `HitGroup`s. A place in a list is the index in that table. `depth` is how deep traces may
    nest. The rest is as for `dispatch`.
    """
    with Job(validate) as job:
        groups = _Groups(job, specialization)
        tables = [
            [groups.add_general("ray_gen", Record(*ray_gen))],
            [groups.add_general("miss", Record(*each)) for each in miss],
            [groups.add_hit(each) for each in hit],
            [groups.add_general("callable", Record(*each)) for each in callable],
        ]
        bindings = Bindings(job, "ray_tracing_khr", resources, push)
        handles = groups.bind_pipeline(bindings.layout, depth)
        regions = [_region(job, [handles[at] + inline_bytes(job, data) for at, data in table]) for table in tables]
        job.call("vkCmdTraceRaysKHR", job.commands, *regions, *size)
        bindings.read_back()
        job.run()


class _Groups:
    """The shader groups of a pipeline. Adding one gives its index and the data of its record."""

    def __init__(self, job, specialization):
        self._job, self._specialization = job, specialization
        self._stages, self._groups, self._indices = [], [], {}

    def add_general(self, stage, record):
        return self._add("general", generalShader=self._stage(stage, record[:2])), record.data

    def add_hit(self, group):
        index = self._add(
            "procedural_hit_group" if group.intersection else "triangles_hit_group",
            closestHitShader=self._stage("closest_hit", group.closest_hit),
            anyHitShader=self._stage("any_hit", group.any_hit),
            intersectionShader=self._stage("intersection", group.intersection),
        )
        return index, group.data

    def bind_pipeline(self, layout, depth):
        """Make and bind the pipeline; return the handle of each group."""
        job, null, count = self._job, vk.ffi.NULL, len(self._groups)
        info = PipelineInfo(
            pStages=self._stages, pGroups=self._groups, maxPipelineRayRecursionDepth=depth, layout=layout
        )
        made = vk.ffi.new("VkPipeline*")
        job.check(job.call("vkCreateRayTracingPipelinesKHR", job.device, null, null, 1, info, null, made))
        job.callback(vk.vkDestroyPipeline, job.device, made[0], None)
        vk.vkCmdBindPipeline(job.commands, constant("PIPELINE_BIND_POINT", "ray_tracing_khr"), made[0])
        handles = vk.ffi.new(f"char[{count}][{HANDLE_SIZE}]")
        size = count * HANDLE_SIZE
        job.check(job.call("vkGetRayTracingShaderGroupHandlesKHR", job.device, made[0], 0, count, size, handles))
        return [vk.ffi.buffer(handle)[:] for handle in handles]

    def _stage(self, stage, shader):
        if shader is None:
            return UNUSED
        if (stage, *shader) not in self._indices:
            self._indices[stage, *shader] = len(self._stages)
            self._stages.append(shader_stage(self._job, stage, *shader, self._specialization))
        return self._indices[stage, *shader]

    def _add(self, kind, **shaders):
        absent = dict.fromkeys(["generalShader", "closestHitShader", "anyHitShader", "intersectionShader"], UNUSED)
        type = constant("RAY_TRACING_SHADER_GROUP_TYPE", f"{kind}_khr")
        self._groups.append(GroupInfo(type=type, **absent | shaders))
        return len(self._groups) - 1


def _region(job, records):
    """One table of shader records on the device."""
    if not records:
        return vk.VkStridedDeviceAddressRegionKHR()
    longest = max(map(len, records))
    stride = longest + -longest % RECORD_ALIGNMENT
    table = b"".join(record.ljust(stride, b"\0") for record in records)
    buffer, _ = job.buffer(table, vk.VK_BUFFER_USAGE_SHADER_BINDING_TABLE_BIT_KHR)
    return vk.VkStridedDeviceAddressRegionKHR(job.address(buffer), stride, len(table))
