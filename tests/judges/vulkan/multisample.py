"""Multisample images whose samples differ. Nothing can be copied into one, so a shader fills it."""

import functools

import attrs
import numpy as np
import vulkan as vk

from .. import spirv
from .formats import FORMATS, format_for
from .images import LAYOUT, SHAPES, DeviceImage
from .pipeline import Bindings, shader_stage
from .resources import IMAGE_KINDS, Buffer, Descriptor, Sampler

SAMPLES = 4


@attrs.frozen(eq=False)
class MultisampleImage:
    """A "combined", "sampled" or "input" image of 32-bit channels. `data` is indexed `[y, x, sample, channel]`."""

    data: np.ndarray = attrs.field(converter=np.asarray)
    kind: str = "combined"
    attachment_index: int = 0
    wants_validation = True

    def describe(self, job):
        if self.data.shape[2:] != (SAMPLES, 4):
            raise ValueError(f"each texel needs {SAMPLES} samples of 4 channels, not {self.data.shape[2:]}")
        format = FORMATS[format_for(self.data.dtype, 4)]
        descriptor_type, usage = IMAGE_KINDS[self.kind]
        height, width = self.data.shape[:2]
        usage |= vk.VK_IMAGE_USAGE_STORAGE_BIT
        image = DeviceImage(job, format, SHAPES["2D"], (height, width), usage, samples=SAMPLES)

        stage = shader_stage(job, "comp", _filler(self.data.dtype.kind), "main", None)
        resources = {(0, 0): Buffer(self.data.astype(format.dtype)), (0, 1): _Storage(image)}
        job.bind_pipeline("Compute", stage=stage, layout=Bindings(job, "compute", resources, b"").layout)
        vk.vkCmdDispatch(job.commands, SAMPLES, width, height)

        sampler = Sampler().create(job) if self.kind == "combined" else None
        attachment = (self.attachment_index, image) if self.kind == "input" else None
        return Descriptor(descriptor_type, vk.VkDescriptorImageInfo(sampler, image.view, LAYOUT), None, attachment)


@attrs.frozen
class _Storage:
    image: DeviceImage

    def describe(self, job):
        return Descriptor(vk.VK_DESCRIPTOR_TYPE_STORAGE_IMAGE, vk.VkDescriptorImageInfo(None, self.image.view, LAYOUT))


@functools.cache
def _filler(kind):
    prefix = "" if kind == "f" else kind
    source = f"""#version 460
        layout(binding = 0) readonly buffer Samples {{ {prefix}vec4 samples[]; }};
        layout(binding = 1) writeonly uniform {prefix}image2DMS image;
        void main() {{
            uvec3 at = gl_WorkGroupID, size = gl_NumWorkGroups;
            imageStore(image, ivec2(at.yz), int(at.x), samples[(at.z * size.y + at.y) * size.x + at.x]);
        }}"""
    return spirv.from_glsl(source, "comp")
