"""Each sample draws, on each judge of a text target, what its SPIR-V draws. Metal's judge cannot draw."""

import functools

import numpy as np
import pytest

import shaderlang
from shaderlang.gpu.plan import Request, StageCode, plan
from shaderlang.ir.stages import VERTEX
from tests.judges.vulkan import Attribute, Depth, VertexBuffer
from tests.samples.on_vulkan import resources_of
from tests.samples.test_pictures import PREVIEWED, ROOT
from tests.support.targets import analyse
from tests.support.vendors import VENDORS, shader_for

SIZE = (48, 48)
COVER = """
[entry(vert)] fn Cover([builtin(vertex_index)] i: i32) -> vec4
{ return vec4(f32(i & 1) * 4 - 1, f32(i >> 1) * 4 - 1, 0, 1); }
"""


@functools.cache
def scene(name):
    """The program, and all that the preview would feed it, with each vertex attribute as plain floats."""
    path = ROOT / "samples" / f"{name}.sl"
    source = path.read_text(encoding="utf-8") + COVER * (name == "raymarch")
    reflection = shaderlang.compile_source(source, path).reflection
    stages = {entry["stage"]: StageCode(b"", entry) for entry in reflection["entry_points"]}
    made = plan(stages["vert"], stages["frag"], reflection["resources"], Request(SIZE), "spv")
    attributes = {}
    for layout, content in zip(made.vertex.entry["vertex_buffers"], made.vertex_buffers):
        rows = np.frombuffer(content, np.uint8).reshape(-1, layout["stride"])
        rows = (
            np.tile(rows[made.indices], (made.instances, 1))
            if layout["rate"] == "vertex"
            else rows.repeat(len(made.indices), 0)
        )
        for each in layout["attributes"]:
            width = 4 if each["format"] == "unorm8x4" else 4 * int(each["format"].partition("x")[2] or 1)
            data = rows[:, each["offset"] : each["offset"] + width].copy()
            attributes[each["location"]] = data / np.float32(255) if each["format"] == "unorm8x4" else data.view("f4")
    options = (
        {"vertices": 4 * 16 * 16, "patch_size": 4}
        if name == "terrain"
        else {"vertices": len(made.indices) * made.instances}
    )
    return analyse(source, path=path), made, attributes, options


@functools.cache
def drawn(name, judge):
    program, made, attributes, options = scene(name)
    target = VENDORS.get(judge, judge)
    shader = shader_for(judge, program, glsl_version=320 if name == "terrain" else None)
    if target in ("spv", "hlsl"):
        formats = {location: "r32g32b32a32"[: 3 * data.shape[1]] + "_sfloat" for location, data in attributes.items()}
        feed = {
            "vertex_buffers": [
                VertexBuffer(data, data[0].nbytes, [Attribute(at, 0, formats[at])]) for at, data in attributes.items()
            ]
        }
    elif target == "wgsl":
        feed = {"attributes": attributes}
    else:
        (vertex,) = [entry for entry in program.entry_points if entry.stage is VERTEX]
        names = shader.naming.stage_variables
        feed = {"attributes": {names[each]: attributes[each.location] for each in vertex.inputs if not each.builtin}}
    return shader.draw(
        resources_of(made, levels=1), size=SIZE, depth=Depth(test="less_or_equal"), **feed, **options
    ).color


@pytest.mark.parametrize(
    ("name", "judge"),
    [(name, judge) for name in PREVIEWED for judge in ("glsl", "glsl-es", "hlsl", "wgsl", *VENDORS)]
    + [("terrain", judge) for judge in ("glsl", "glsl-es", "hlsl", "fxc", "dxc")],
)
def test_draws_what_spirv_draws(name, judge):
    expected = drawn(name, "spv")
    assert expected[..., :3].std() > 0.03
    errors = abs(drawn(name, judge) - expected).max(2)
    # An edge may fall on the other side of a pixel's centre.
    # Chromium's rasteriser places vertices more coarsely than Mesa's, which moves its samples.
    wrong = errors > (0.1 if judge in ("tint", "angle") else 0.01)
    assert wrong.mean() < 0.01, f"{wrong.sum()} pixels differ, by up to {errors.max()}"
