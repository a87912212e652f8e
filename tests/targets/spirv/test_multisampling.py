"""Multisampled arrays and storage images, which a GLSL shader fills."""

import attrs
import numpy as np
import vulkan as vk

import shaderlang
from tests.judges import spirv
from tests.judges.vulkan import MultisampleImage
from tests.judges.vulkan.formats import FORMATS
from tests.judges.vulkan.images import LAYOUT, SHAPES, DeviceImage
from tests.judges.vulkan.pipeline import Bindings, shader_stage
from tests.judges.vulkan.resources import IMAGE_KINDS, Descriptor
from tests.targets.spirv.running import computed

MAIN = "[entry(comp), workgroup(1)] fn main()"
FILLER = """#version 460
    layout(binding = 0, r32ui) writeonly uniform uimage2DMSArray image;
    void main() {
        uvec3 at = gl_WorkGroupID;
        for (int i = 0; i < 4; i++) imageStore(image, ivec3(at), i, uvec4(1000 * at.x + 100 * at.y + 10 * at.z + i));
    }"""


@attrs.frozen(eq=False)
class Layers:
    """5 by 3 texels in 2 layers. The digits of a sample are its x, its y, its layer and its index."""

    kind: str
    image: DeviceImage | None = None
    wants_validation = True

    def describe(self, job):
        type, usage = IMAGE_KINDS[self.kind]
        usage |= vk.VK_IMAGE_USAGE_STORAGE_BIT
        image = self.image or DeviceImage(job, FORMATS["r32ui"], SHAPES["2D_array"], (2, 3, 5), usage, samples=4)
        if not self.image:
            stage = shader_stage(job, "comp", spirv.from_glsl(FILLER, "comp"), "main", None)
            layout = Bindings(job, "compute", {(0, 0): Layers("storage", image)}, b"").layout
            job.bind_pipeline("Compute", stage=stage, layout=layout)
            vk.vkCmdDispatch(job.commands, 5, 3, 2)
        return Descriptor(type, vk.VkDescriptorImageInfo(None, image.view, LAYOUT))


def test_a_multisampled_array():
    source = f"""external {{ res: storage[array[uvec4, 2]], image: sampled2D_ms_array[u32] }}
    {MAIN} {{ res = array(uvec4(image.Size(), image.Samples()), image.Fetch(ivec3(4, 2, 1), 3)); }}"""
    assert computed(source, np.uint32, 8, {(0, 1): Layers("sampled")})[:5].tolist() == [5, 3, 2, 4, 4213]


def test_a_multisampled_storage_array():
    source = f"""external {{ res: storage[array[uvec4, 2]], image: texture2D_ms_array[u32, readwrite, r32ui] }}
    {MAIN}
    {{
        let at = ivec3(4, 2, 1);
        image.Write(at, 1, uvec4(7));
        let old = image.AtomicAdd(at, 2, 5);
        res[0] = uvec4(image.Size(), image.Samples());
        res[1] = uvec4(image.Read(at, 1).x, old, image.Read(at, 2).x, image.Read(at, 3).x);
    }}"""
    found = computed(source, np.uint32, 8, {(0, 1): Layers("storage")})
    assert found.tolist() == [5, 3, 2, 4, 7, 4212, 4217, 4213]
    needs = shaderlang.compile_source(source).reflection["entry_points"][0]["needs"]["spv"]
    assert "shaderStorageImageMultisample" in needs["features"]


def test_a_multisampled_storage_image():
    source = f"""external {{ res: storage[vec4], image: texture2D_ms[f32, readonly, rgba32f] }}
    {MAIN} {{ res = image.Read(uvec2(2, 1), 3u); }}"""
    samples = np.arange(96, dtype=np.float32).reshape(2, 3, 4, 4)
    assert computed(source, np.float32, 4, {(0, 1): MultisampleImage(samples, "storage")}).tolist() == [92, 93, 94, 95]
