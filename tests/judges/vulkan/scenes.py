"""Acceleration structures. Lower-case words are Vulkan's."""

import struct
from collections.abc import Sequence

import attrs
import numpy as np
import vulkan as vk

from .device import constant
from .resources import Descriptor

#: VK_BUILD_ACCELERATION_STRUCTURE_ALLOW_DATA_ACCESS_BIT_KHR, which position fetch needs.
ALLOW_DATA_ACCESS = 0x800
INSTANCE_FLAGS = {"triangle_facing_cull_disable": 1, "triangle_flip_facing": 2, "force_opaque": 4, "force_no_opaque": 8}


def _rows_of(*shape):
    return lambda values: np.asarray(values, np.float32).reshape(-1, *shape)


@attrs.frozen(eq=False)
class Triangles:
    """`corners` is indexed `[triangle, corner, axis]`. Only what is not `opaque` meets an any-hit shader."""

    corners: np.ndarray = attrs.field(converter=_rows_of(3, 3))
    opaque: bool = True

    def geometry(self, job):
        data = vk.VkAccelerationStructureGeometryDataKHR()
        data.triangles = vk.VkAccelerationStructureGeometryTrianglesDataKHR(
            vertexFormat=vk.VK_FORMAT_R32G32B32_SFLOAT,
            vertexStride=12,
            maxVertex=3 * len(self.corners) - 1,
            indexType=constant("INDEX_TYPE", "none_khr"),
        )
        data.triangles.vertexData.deviceAddress = _build_input(job, self.corners.tobytes())
        return _geometry("triangles", data, self.opaque), len(self.corners)


@attrs.frozen(eq=False)
class Boxes:
    """`bounds` holds the least and the greatest corner of each box, in which a shader finds the intersections."""

    bounds: np.ndarray = attrs.field(converter=_rows_of(2, 3))
    opaque: bool = True

    def geometry(self, job):
        data = vk.VkAccelerationStructureGeometryDataKHR()
        data.aabbs = vk.VkAccelerationStructureGeometryAabbsDataKHR(stride=24)
        data.aabbs.data.deviceAddress = _build_input(job, self.bounds.tobytes())
        return _geometry("aabbs", data, self.opaque), len(self.bounds)


@attrs.frozen(eq=False)
class Instance:
    """One geometry, or a list of one kind, in a scene.

    `transform` is the three rows of the matrix from object to world, with the translation last. `flags` are keys of
    `INSTANCE_FLAGS`.
    """

    geometries: Sequence[Triangles] | Sequence[Boxes] = attrs.field(
        converter=lambda given: list(given) if isinstance(given, list | tuple) else [given]
    )
    transform: np.ndarray = attrs.field(default=np.eye(3, 4), converter=lambda rows: np.float32(rows).reshape(3, 4))
    mask: int = 0xFF
    custom_index: int = 0
    record_offset: int = 0
    flags: Sequence[str] = ()

    def pack(self, job):
        """A VkAccelerationStructureInstanceKHR."""
        if len({type(each) for each in self.geometries}) != 1:
            raise ValueError("an instance holds either triangles or boxes")
        _, address = _build(job, "bottom", [each.geometry(job) for each in self.geometries], ALLOW_DATA_ACCESS)
        flags = sum(INSTANCE_FLAGS[flag] for flag in set(self.flags))
        fields = [(self.custom_index, self.mask), (self.record_offset, flags)]
        words = b"".join(low.to_bytes(3, "little") + bytes([high]) for low, high in fields)
        return self.transform.tobytes() + words + struct.pack("<Q", address)


@attrs.frozen(eq=False)
class Scene:
    """A top-level acceleration structure, which is a resource for any stage."""

    instances: Sequence[Instance]
    wants_validation = True

    def describe(self, job):
        handle, _ = job.once(self, self._build)
        return Descriptor(vk.VK_DESCRIPTOR_TYPE_ACCELERATION_STRUCTURE_KHR, handle)

    def device_address(self, job):
        _, address = job.once(self, self._build)
        return address

    def _build(self, job):
        data = vk.VkAccelerationStructureGeometryDataKHR()
        data.instances = vk.VkAccelerationStructureGeometryInstancesDataKHR()
        data.instances.data.deviceAddress = _build_input(job, b"".join(each.pack(job) for each in self.instances))
        return _build(job, "top", [(_geometry("instances", data, opaque=False), len(self.instances))])


def _build_input(job, data):
    buffer, _ = job.buffer(data, vk.VK_BUFFER_USAGE_ACCELERATION_STRUCTURE_BUILD_INPUT_READ_ONLY_BIT_KHR)
    return job.address(buffer)


def _geometry(kind, data, opaque):
    # An any-hit shader that counts its calls must get each hit once.
    flags = vk.VK_GEOMETRY_NO_DUPLICATE_ANY_HIT_INVOCATION_BIT_KHR | (vk.VK_GEOMETRY_OPAQUE_BIT_KHR if opaque else 0)
    return vk.VkAccelerationStructureGeometryKHR(
        geometryType=constant("GEOMETRY_TYPE", f"{kind}_khr"), geometry=data, flags=flags
    )


def _build(job, level, geometries, flags=0):
    """Build a structure from pairs of a geometry and its number of primitives; return its handle and its address."""
    kind = constant("ACCELERATION_STRUCTURE_TYPE", f"{level}_level_khr")
    counts = [count for _, count in geometries]
    build = vk.VkAccelerationStructureBuildGeometryInfoKHR(
        type=kind, flags=flags, geometryCount=len(counts), pGeometries=[geometry for geometry, _ in geometries]
    )
    sizes = vk.VkAccelerationStructureBuildSizesInfoKHR()
    on_device = vk.VK_ACCELERATION_STRUCTURE_BUILD_TYPE_DEVICE_KHR
    job.call("vkGetAccelerationStructureBuildSizesKHR", job.device, on_device, build, counts, sizes)

    size = sizes.accelerationStructureSize
    storage, _ = job.buffer(bytes(size), vk.VK_BUFFER_USAGE_ACCELERATION_STRUCTURE_STORAGE_BIT_KHR)
    info = vk.VkAccelerationStructureCreateInfoKHR(buffer=storage, size=size, type=kind)
    made = vk.ffi.new("VkAccelerationStructureKHR*")
    job.check(job.call("vkCreateAccelerationStructureKHR", job.device, info, vk.ffi.NULL, made))
    handle = made[0]
    job.callback(job.call, "vkDestroyAccelerationStructureKHR", job.device, handle, vk.ffi.NULL)

    scratch, _ = job.buffer(bytes(sizes.buildScratchSize), vk.VK_BUFFER_USAGE_STORAGE_BUFFER_BIT)
    build.dstAccelerationStructure, build.scratchData.deviceAddress = handle, job.address(scratch)
    ranges = vk.ffi.new("VkAccelerationStructureBuildRangeInfoKHR[]", [[count] for count in counts])
    job.call("vkCmdBuildAccelerationStructuresKHR", job.commands, 1, build, [ranges])
    job.barrier()
    which = vk.VkAccelerationStructureDeviceAddressInfoKHR(accelerationStructure=handle)
    return handle, job.call("vkGetAccelerationStructureDeviceAddressKHR", job.device, which)
