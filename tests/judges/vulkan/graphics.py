"""Runs one draw call. Lower-case words are Vulkan's, as in the reflection."""

from collections.abc import Sequence
from typing import NamedTuple

import attrs
import numpy as np
import vulkan as vk

from .device import DivisorState, Job, constant
from .formats import DEPTH_AND_STENCIL, FORMATS
from .images import LAYOUT, SHAPES, DeviceImage
from .pipeline import Bindings, shader_stage, wants_validation
from .resources import compare_op, to_bytes
from .worker import in_worker


class Attribute(NamedTuple):
    location: int
    offset: int
    format: str  # such as "r32g32_sfloat"


@attrs.frozen
class VertexBuffer:
    """`rate` is "vertex" or "instance"; with the second, each element serves `divisor` instances."""

    data: bytes = attrs.field(converter=to_bytes)
    stride: int
    attributes: Sequence[Attribute]
    rate: str = "vertex"
    divisor: int = 1


@attrs.frozen
class Target:
    """A colour attachment. `blend` is an output's "blend" object from the reflection."""

    format: str = "rgba32f"
    clear: float | Sequence[float] = 0
    blend: dict | None = None


@attrs.frozen
class Depth:
    """A 32-bit float depth attachment.

    With `stencil` it also has stencil values, which start as that. Each fragment replaces its own by the reference,
    which is `stencil_reference` unless the shader gives one.
    """

    clear: float = 1.0
    test: str = "always"
    store: bool = True
    stencil: int | None = None
    stencil_reference: int = 0


@attrs.frozen
class Frame:
    """What was drawn. A target is indexed `[y, x, channel]` depth and stencil `[y, x]`, after any layer."""

    targets: dict[int, np.ndarray]
    depth: np.ndarray | None
    stencil: np.ndarray | None = None

    @property
    def color(self):
        return self.targets[0]


@in_worker
def draw(
    stages,
    resources=None,
    *,
    size=(4, 4),
    push=b"",
    specialization=None,
    vertices=3,
    instances=1,
    first_vertex=0,
    first_instance=0,
    vertex_buffers=(),
    topology="triangle_list",
    patch_size=None,
    cull="none",
    front_face="ccw",
    targets=None,
    blend_constant=(0, 0, 0, 0),
    depth=None,
    layers=1,
    view=None,
    samples=1,
    viewports=None,
    groups=(1, 1, 1),
    validate=None,
):
    """Draw into targets of `size` (width, height), where y points down, and return the `Frame`.

    `stages` maps a stage's name to `(code, entry)`. `resources`, `push`, `specialization` and `validate` are as for
    `dispatch`. With a "mesh" stage, the draw is of `groups` task or mesh workgroups, and of no vertices. `viewports`
    lists rectangles `(x, y, width, height)`, by default the whole target; each is its own scissor.

    `targets` maps a location to a `Target`, by default one at 0. With tessellation, the vertices form patches of
    `patch_size`, by default a single one. With `samples=4`, float targets come back as the mean of their samples, and
    depth does not come back. `view` draws that one of the `layers` by multiview.
    """
    targets = {0: Target()} if targets is None else targets
    tessellated = "tess_eval" in stages
    resources = resources or {}
    viewports = viewports or [(0, 0, *size)]
    if validate is None:
        validate = "mesh" in stages or wants_validation(resources, push)
    with Job(validate) as job:
        shaders = [shader_stage(job, stage, code, entry, specialization) for stage, (code, entry) in stages.items()]
        bindings = Bindings(job, "graphics", resources, push)
        attachments = _Attachments(job, targets, depth, bindings.input_attachments, size, layers, samples)
        area = vk.VkRect2D(extent=vk.VkExtent2D(*size))
        attachments.begin(area, view)
        job.bind_pipeline(
            "Graphics",
            pStages=shaders,
            pVertexInputState=_bind_vertex_buffers(job, vertex_buffers),
            pInputAssemblyState=vk.VkPipelineInputAssemblyStateCreateInfo(
                topology=constant("PRIMITIVE_TOPOLOGY", "patch_list" if tessellated else topology)
            ),
            pTessellationState=vk.VkPipelineTessellationStateCreateInfo(patchControlPoints=patch_size or vertices),
            pViewportState=vk.VkPipelineViewportStateCreateInfo(
                pViewports=[vk.VkViewport(*each, 0, 1) for each in viewports],
                pScissors=[vk.VkRect2D(vk.VkOffset2D(*each[:2]), vk.VkExtent2D(*each[2:])) for each in viewports],
            ),
            pRasterizationState=_rasterization_state(cull, front_face),
            pMultisampleState=vk.VkPipelineMultisampleStateCreateInfo(rasterizationSamples=samples),
            pDepthStencilState=_depth_state(depth),
            pColorBlendState=vk.VkPipelineColorBlendStateCreateInfo(
                pAttachments=[_blend_state(targets.get(at, Target()).blend or {}) for at in attachments.locations],
                blendConstants=list(blend_constant),
            ),
            layout=bindings.layout,
            renderPass=attachments.render_pass,
        )
        if "mesh" in stages:
            job.call("vkCmdDrawMeshTasksEXT", job.commands, *groups)
        else:
            vk.vkCmdDraw(job.commands, vertices, instances, first_vertex, first_instance)
        frame = attachments.end()
        bindings.read_back()
        job.run()
    return frame


class _Attachments:
    """The images drawn into, and the render pass over them."""

    def __init__(self, job, targets, depth, inputs, size, layers, samples):
        self._job, self._layers, self._samples = job, layers, samples
        width, height = size
        shape, axes = ("2D_array", (layers, height, width)) if layers > 1 else ("2D", (height, width))

        def cleared(format, usage, *value):
            image = DeviceImage(job, format, SHAPES[shape], axes, usage, samples=samples)
            image.clear(*value)
            return image

        self._colors = {
            location: cleared(FORMATS[target.format], vk.VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT, target.clear)
            for location, target in targets.items()
        }
        self._has_stencil = depth is not None and depth.stencil is not None
        self._depth = depth and cleared(
            DEPTH_AND_STENCIL if self._has_stencil else FORMATS["depth32f"],
            vk.VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT,
            depth.clear,
            depth.stencil or 0,
        )
        self._inputs = [inputs.get(index) for index in range(max(inputs, default=-1) + 1)]
        self._images = [*self._colors.values(), *filter(None, [self._depth, *self._inputs])]
        self.locations = range(max(targets, default=-1) + 1)
        self.render_pass = None
        job.barrier()

    def begin(self, area, view):
        subpass = vk.VkSubpassDescription(
            pInputAttachments=[self._reference(image) for image in self._inputs],
            pColorAttachments=[self._reference(self._colors.get(location)) for location in self.locations],
            pDepthStencilAttachment=self._reference(self._depth),
        )
        views = vk.VkRenderPassMultiviewCreateInfo(subpassCount=1, pViewMasks=[1 << (view or 0)])
        self.render_pass = self._job.create(
            "RenderPass",
            pNext=None if view is None else views,
            pAttachments=[
                vk.VkAttachmentDescription(
                    format=image.format.vulkan, samples=image.samples, initialLayout=LAYOUT, finalLayout=LAYOUT
                )
                for image in self._images
            ],
            pSubpasses=[subpass],
        )
        framebuffer = self._job.create(
            "Framebuffer",
            renderPass=self.render_pass,
            pAttachments=[image.view for image in self._images],
            width=area.extent.width,
            height=area.extent.height,
            layers=self._layers if view is None else 1,
        )
        info = vk.VkRenderPassBeginInfo(renderPass=self.render_pass, framebuffer=framebuffer, renderArea=area)
        vk.vkCmdBeginRenderPass(self._job.commands, info, vk.VK_SUBPASS_CONTENTS_INLINE)

    def end(self):
        """The frame, whose arrays are filled once the job has run."""
        vk.vkCmdEndRenderPass(self._job.commands)
        if self._samples > 1:
            return Frame({location: image.resolved().download() for location, image in self._colors.items()}, None)
        depth = self._depth and self._depth.download()[..., 0]
        stencil = self._depth.download(stencil=True)[..., 0] if self._has_stencil else None
        return Frame({location: image.download() for location, image in self._colors.items()}, depth, stencil)

    def _reference(self, image):
        return vk.VkAttachmentReference(self._images.index(image) if image else vk.VK_ATTACHMENT_UNUSED, LAYOUT)


def _bind_vertex_buffers(job, vertex_buffers):
    bindings, attributes, divisors = [], [], []
    for binding, source in enumerate(vertex_buffers):
        buffer, _ = job.buffer(source.data, vk.VK_BUFFER_USAGE_VERTEX_BUFFER_BIT)
        vk.vkCmdBindVertexBuffers(job.commands, binding, 1, [buffer], [0])
        rate = constant("VERTEX_INPUT_RATE", source.rate)
        bindings.append(vk.VkVertexInputBindingDescription(binding, source.stride, rate))
        attributes += [
            vk.VkVertexInputAttributeDescription(location, binding, constant("FORMAT", format), offset)
            for location, offset, format in source.attributes
        ]
        if source.divisor != 1:
            divisors.append(vk.VkVertexInputBindingDivisorDescriptionKHR(binding, source.divisor))
    divisor_state = DivisorState(pVertexBindingDivisors=divisors)
    return vk.VkPipelineVertexInputStateCreateInfo(
        pNext=divisor_state if divisors else None,
        pVertexBindingDescriptions=bindings,
        pVertexAttributeDescriptions=attributes,
    )


def _rasterization_state(cull, front_face):
    return vk.VkPipelineRasterizationStateCreateInfo(
        cullMode=constant("CULL_MODE", cull if cull == "none" else f"{cull}_bit"),
        frontFace=constant("FRONT_FACE", {"ccw": "counter_clockwise", "cw": "clockwise"}.get(front_face, front_face)),
        lineWidth=1.0,
    )


def _depth_state(depth):
    if depth is None:
        return None
    replace = vk.VkStencilOpState(
        passOp=vk.VK_STENCIL_OP_REPLACE,
        compareOp=compare_op("always"),
        writeMask=0xFF,
        reference=depth.stencil_reference,
    )
    return vk.VkPipelineDepthStencilStateCreateInfo(
        depthTestEnable=True,
        depthWriteEnable=depth.store,
        depthCompareOp=compare_op(depth.test),
        stencilTestEnable=depth.stencil is not None,
        front=replace,
        back=replace,
    )


def _blend_state(blend):
    fields = {}
    for part in ("Color", "Alpha"):
        equation = {"op": "add", "src": "one", "dst": "zero"} | blend.get(part.lower(), {})
        fields[f"{part.lower()}BlendOp"] = constant("BLEND_OP", equation["op"])
        fields[f"src{part}BlendFactor"] = constant("BLEND_FACTOR", equation["src"])
        fields[f"dst{part}BlendFactor"] = constant("BLEND_FACTOR", equation["dst"])
    return vk.VkPipelineColorBlendAttachmentState(
        blendEnable="color" in blend or "alpha" in blend,
        colorWriteMask=sum(
            constant("COLOR_COMPONENT", f"{channel}_bit") for channel in blend.get("write_mask", "rgba")
        ),
        **fields,
    )
