"""Draws the plan of a preview as SPIR-V on the Vulkan judge, which also has tessellation."""

import numpy as np

from shaderlang.gpu.conventions import BACKGROUND
from shaderlang.gpu.plan import StageCode, plan
from tests.judges import spirv
from tests.judges.vulkan import Attribute, Buffer, Depth, Image, Sampler, Target, VertexBuffer, draw


def _format(name):
    if name == "unorm8x4":
        return "r8g8b8a8_unorm"
    return "".join(f"{channel}32" for channel in "rgba"[: int(name.partition("x")[2] or 1)]) + "_sfloat"


def _image(resource, levels):
    texels = [level[0].astype(np.float32) / 255 for level in levels]
    for level in texels if resource.get("meta", {}).get("srgb") else []:
        rgb = level[..., :3]
        rgb[:] = np.where(rgb <= 0.04045, rgb / 12.92, ((rgb + 0.055) / 1.055) ** 2.4)
    return Image(texels[0], sampler=Sampler("linear", address="clamp_to_edge"), mips=texels[1:])


def resources_of(made, levels=None):
    return {
        (each["set"], each["binding"]): Buffer(made.buffers[each["name"]], each["kind"])
        if "size" in each
        else _image(each, made.images[each["name"]][:levels])
        for each in made.resources
    }


def picture(shader, request, **overrides):
    """Rows of 8-bit RGB."""
    spirv.validate(shader.code)
    stages = {entry["stage"]: StageCode(shader.code, entry) for entry in shader.reflection["entry_points"]}
    made = plan(stages.get("vert"), stages["frag"], shader.reflection["resources"], request, "spv")
    stages["vert"] = made.vertex
    buffers = []
    for layout, content in zip(made.vertex.entry["vertex_buffers"], made.vertex_buffers):
        rows = np.frombuffer(content, np.uint8).reshape(-1, layout["stride"])
        attributes = [Attribute(a["location"], a["offset"], _format(a["format"])) for a in layout["attributes"]]
        rows = rows[made.indices] if layout["rate"] == "vertex" else rows
        buffers.append(VertexBuffer(rows, layout["stride"], attributes, layout["rate"]))
    state = made.vertex.entry
    arguments = {
        "size": made.size,
        "vertices": len(made.indices),
        "instances": made.instances,
        "vertex_buffers": buffers,
        "cull": state.get("cull", "none"),
        "targets": {0: Target("rgba8", BACKGROUND, made.fragment.entry["outputs"][0].get("blend"))},
        "depth": Depth(test=state.get("depth_test", "less_or_equal"), store=state.get("depth_store", True)),
        "samples": 4,
    }
    modules = {name: (stage.code, stage.entry["name"]) for name, stage in stages.items()}
    return draw(modules, resources_of(made), **arguments | overrides).color[..., :3]
