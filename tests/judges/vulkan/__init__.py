"""Runs SPIR-V, unchanged, on lavapipe, Mesa's Vulkan driver for the CPU.

    output = Buffer(bytes(16))
    dispatch(code, "Main", {(0, 0): output})
    frame = draw({"vert": (code, "Vertex"), "frag": (code, "Fragment")})

A driver may crash on invalid SPIR-V, so validate it first. Set VK_ICD_FILENAMES to use another build of lavapipe.
"""

from .compute import dispatch
from .graphics import Attribute, Depth, Frame, Target, VertexBuffer, draw
from .resources import Buffer, Image, Sampler

__all__ = ["Attribute", "Buffer", "Depth", "Frame", "Image", "Sampler", "Target", "VertexBuffer", "dispatch", "draw"]
