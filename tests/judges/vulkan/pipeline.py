"""What all pipelines share: shader stages, descriptors and push constants."""

from itertools import accumulate

import vulkan as vk

from ..spirv import entry_points
from .device import constant
from .resources import inline_bytes, to_bytes

STAGES = {
    "vert": vk.VK_SHADER_STAGE_VERTEX_BIT,
    "tess_control": vk.VK_SHADER_STAGE_TESSELLATION_CONTROL_BIT,
    "tess_eval": vk.VK_SHADER_STAGE_TESSELLATION_EVALUATION_BIT,
    "geom": vk.VK_SHADER_STAGE_GEOMETRY_BIT,
    "frag": vk.VK_SHADER_STAGE_FRAGMENT_BIT,
    "comp": vk.VK_SHADER_STAGE_COMPUTE_BIT,
    "task": vk.VK_SHADER_STAGE_TASK_BIT_EXT,
    "mesh": vk.VK_SHADER_STAGE_MESH_BIT_EXT,
    "ray_gen": vk.VK_SHADER_STAGE_RAYGEN_BIT_KHR,
    "closest_hit": vk.VK_SHADER_STAGE_CLOSEST_HIT_BIT_KHR,
    "any_hit": vk.VK_SHADER_STAGE_ANY_HIT_BIT_KHR,
    "miss": vk.VK_SHADER_STAGE_MISS_BIT_KHR,
    "intersection": vk.VK_SHADER_STAGE_INTERSECTION_BIT_KHR,
    "callable": vk.VK_SHADER_STAGE_CALLABLE_BIT_KHR,
}
INFO_FIELDS = {
    vk.VK_DESCRIPTOR_TYPE_STORAGE_BUFFER: "pBufferInfo",
    vk.VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER: "pBufferInfo",
    vk.VK_DESCRIPTOR_TYPE_UNIFORM_TEXEL_BUFFER: "pTexelBufferView",
    vk.VK_DESCRIPTOR_TYPE_STORAGE_TEXEL_BUFFER: "pTexelBufferView",
}


def wants_validation(resources, push):
    """Whether a run has something for which the validation layer is on by default."""
    given = [push, *(each for bound in resources.values() for each in _as_list(bound))]
    return any(getattr(each, "wants_validation", False) for each in given)


def _as_list(bound):
    return bound if isinstance(bound, list | tuple) else [bound]


def shader_stage(job, stage, code, entry, specialization):
    # The driver would crash on a missing entry point.
    present = entry_points(code)
    assert (stage, entry) in present, f"no {stage} entry point is called {entry!r}; the module has {present}"
    return vk.VkPipelineShaderStageCreateInfo(
        stage=STAGES[stage],
        module=job.create("ShaderModule", codeSize=len(code), pCode=code),
        pName=entry,
        pSpecializationInfo=_specialization_info(specialization) if specialization else None,
    )


def _specialization_info(specialization):
    values = [to_bytes(value) for value in specialization.values()]
    offsets = accumulate(map(len, values), initial=0)
    entries = list(map(vk.VkSpecializationMapEntry, specialization, offsets, map(len, values)))
    data = b"".join(values)
    return vk.VkSpecializationInfo(pMapEntries=entries, dataSize=len(data), pData=vk.ffi.from_buffer(data))


class Bindings:
    """Puts resources and push constants on the device, and binds them for every stage through `layout`."""

    def __init__(self, job, bind_point, resources, push):
        self._job = job
        self._descriptors = {}  # by identity: a resource that is bound twice is one piece of memory
        slots = {slot: self._describe(bound) for slot, bound in resources.items()}
        set_count = max((set_index + 1 for set_index, _ in slots), default=0)
        set_layouts = [self._set_layout(slots, set_index) for set_index in range(set_count)]

        push = inline_bytes(job, push)
        ranges = [vk.VkPushConstantRange(vk.VK_SHADER_STAGE_ALL, 0, len(push))] if push else []
        self.layout = job.create("PipelineLayout", pSetLayouts=set_layouts, pPushConstantRanges=ranges)
        if push:
            values = vk.ffi.from_buffer(push)
            vk.vkCmdPushConstants(job.commands, self.layout, vk.VK_SHADER_STAGE_ALL, 0, len(push), values)
        if slots:
            sets = self._write_sets(slots, set_layouts)
            point = constant("PIPELINE_BIND_POINT", bind_point)
            vk.vkCmdBindDescriptorSets(job.commands, point, self.layout, 0, set_count, sets, 0, None)
        job.barrier()

    @property
    def input_attachments(self):
        """The image of each input attachment index."""
        return dict(each.attachment for each in self._descriptors.values() if each.attachment)

    def read_back(self):
        for descriptor in self._descriptors.values():
            if descriptor.read_back:
                descriptor.read_back()

    def _describe(self, bound):
        resources = _as_list(bound)
        for resource in resources:
            if id(resource) not in self._descriptors:
                self._descriptors[id(resource)] = resource.describe(self._job)
        return [self._descriptors[id(resource)] for resource in resources]

    def _set_layout(self, slots, wanted_set):
        bindings = [
            vk.VkDescriptorSetLayoutBinding(binding, array[0].type, len(array), _stages_that_see(array[0]))
            for (set_index, binding), array in slots.items()
            if set_index == wanted_set
        ]
        return self._job.create("DescriptorSetLayout", pBindings=bindings)

    def _write_sets(self, slots, set_layouts):
        sizes = [vk.VkDescriptorPoolSize(array[0].type, len(array)) for array in slots.values()]
        pool = self._job.create("DescriptorPool", maxSets=len(set_layouts), pPoolSizes=sizes)
        info = vk.VkDescriptorSetAllocateInfo(descriptorPool=pool, pSetLayouts=set_layouts)
        sets = vk.vkAllocateDescriptorSets(self._job.device, info)
        for (set_index, binding), array in slots.items():
            contents = _write_contents(array[0].type, [descriptor.info for descriptor in array])
            write = vk.VkWriteDescriptorSet(
                dstSet=sets[set_index],
                dstBinding=binding,
                descriptorCount=len(array),
                descriptorType=array[0].type,
                **contents,
            )
            vk.vkUpdateDescriptorSets(self._job.device, 1, [write], 0, None)
        return sets


def _stages_that_see(descriptor):
    return STAGES["frag"] if descriptor.attachment else vk.VK_SHADER_STAGE_ALL


def _write_contents(type, infos):
    if type == vk.VK_DESCRIPTOR_TYPE_ACCELERATION_STRUCTURE_KHR:
        return {"pNext": vk.VkWriteDescriptorSetAccelerationStructureKHR(pAccelerationStructures=infos)}
    return {INFO_FIELDS.get(type, "pImageInfo"): infos}
