"""A material written through interfaces, mixins and blocks costs no more than the same one written flat."""

import functools
import re

import numpy as np
import pytest

import shaderlang
from tests.judges import spirv
from tests.judges.vulkan import Attribute, Buffer, Image, VertexBuffer, draw

COMMON = """
option Cutout: bool = false;
struct Vertex { position: vec3, normal: vec3, uv: vec2 }
external { [binding(0)] toClip: uniform[mat4] }
"""
COMPOSED = f"""{COMMON}
struct Look {{ albedo: vec3, alpha: f32 = 1, gloss: f32 }}
struct Nothing {{ }}

interface Material
{{
    alias Extra = Nothing;
    fn Prepare(_v: Vertex) -> Self.Extra {{ let extra: Self.Extra; return extra; }}
    fn Describe(v: Vertex, extra: Self.Extra) -> Look;
}}

pipeline Forward[M: Material](v: Vertex)
{{
    vert {{ let extra = M.Prepare(v); return toClip * vec4(v.position, 1); }}
    frag
    {{
        let look = M.Describe(v, extra);
        if (look.alpha < 0.5) discard;
        return vec4(look.albedo * saturate(v.normal.z), look.gloss);
    }}
}}

pipeline DepthOnly[M: Material](v: Vertex)
{{
    vert {{ let extra = M.Prepare(v); return toClip * vec4(v.position, 1); }}
    frag -> () {{ if (M.Describe(v, extra).alpha < 0.5) discard; }}
}}

struct Layer {{ albedo: sampler2D, mask: sampler2D, tint: vec4 }}
impl Layer {{ fn Color(self, uv: vec2) -> vec3 {{ return self.albedo.Sample(uv).rgb * self.tint.rgb; }} }}
external {{ [binding(1)] layer: block[Layer] }}

struct Brick {{ }}
impl Material for Brick
{{
    alias Extra = vec2;
    fn Prepare(v: Vertex) -> vec2 {{ return v.uv * 2; }}
    fn Describe(_v: Vertex, tiled: vec2) -> Look
    {{
        let look = Look(albedo: layer.Color(tiled));
        if (Cutout) look.alpha = layer.mask.Sample(tiled).r;
        return look;
    }}
}}

struct Wet[M: Material] {{ }}
impl Material for Wet[M]
{{
    alias Extra = M.Extra;
    fn Prepare(v: Vertex) -> M.Extra {{ return M.Prepare(v); }}
    fn Describe(v: Vertex, extra: M.Extra) -> Look
    {{
        let look = M.Describe(v, extra);
        look.albedo *= 0.75;
        look.gloss = 0.5;
        return look;
    }}
}}

pipeline Lit = Forward[Wet[Brick]];
pipeline Depth = DepthOnly[Wet[Brick]];
[depth_bias(1, 2)] pipeline Shadow = Depth;
"""
FLAT = f"""{COMMON}
external {{ [binding(1)] tint: uniform[vec4], [binding(2)] albedo: sampler2D, [binding(3)] mask: sampler2D }}

pipeline Lit(v: Vertex)
{{
    vert {{ let tiled = v.uv * 2; return toClip * vec4(v.position, 1); }}
    frag
    {{
        let color = albedo.Sample(tiled).rgb * tint.rgb;
        if (Cutout && mask.Sample(tiled).r < 0.5) discard;
        return vec4(color * 0.75 * saturate(v.normal.z), 0.5);
    }}
}}

pipeline Depth(v: Vertex)
{{
    vert {{ let tiled = v.uv * 2; return toClip * vec4(v.position, 1); }}
    frag -> () {{ if (Cutout && mask.Sample(tiled).r < 0.5) discard; }}
}}
"""


@functools.cache
def compiled(source, entry, is_cutout):
    shader = shaderlang.compile_source(source, entry=entry, options={"Cutout": is_cutout})
    spirv.validate(shader.code)
    return shader.code


def instructions(code):
    """Those in the bodies of functions."""
    return re.findall(r"Op\w+", spirv.disassemble(code).partition(" OpFunction ")[2])


@pytest.mark.parametrize("is_cutout", [False, True])
@pytest.mark.parametrize("entry", ["Lit_vert", "Lit_frag", "Depth_vert", "Depth_frag"])
def test_once_inlined_it_has_no_more_instructions(entry, is_cutout):
    composed, flat = (instructions(spirv.optimize(compiled(each, entry, is_cutout))) for each in (COMPOSED, FLAT))
    assert len(composed) <= len(flat), (composed, flat)


@pytest.mark.parametrize("is_cutout", [False, True])
def test_both_draw_the_same(is_cutout):
    random = np.random.default_rng(5)
    corners = np.float32([[-1, -1, 0, 0, 0, 1, 0, 0], [3, -1, 0, 0, 0, 0.5, 1, 0], [-1, 3, 0, 0, 0, 0.2, 0, 1]])
    fields = [
        Attribute(0, 0, "r32g32b32_sfloat"),
        Attribute(1, 12, "r32g32b32_sfloat"),
        Attribute(2, 24, "r32g32_sfloat"),
    ]
    resources = {
        (0, 0): Buffer(np.eye(4, dtype="f4").tobytes(), "uniform"),
        (0, 1): Buffer(random.random(4, "f4").tobytes(), "uniform"),
        (0, 2): Image(random.random((4, 4, 4), "f4")),
        (0, 3): Image(random.random((4, 4, 4), "f4")),
    }
    composed, flat = (
        draw(
            {stage: (compiled(source, f"Lit_{stage}", is_cutout), f"Lit_{stage}") for stage in ("vert", "frag")},
            resources,
            vertex_buffers=[VertexBuffer(corners, 32, fields)],
        ).color
        for source in (COMPOSED, FLAT)
    )
    np.testing.assert_allclose(composed, flat, atol=1e-6)
    assert flat.any() and flat.all() != is_cutout


@pytest.mark.parametrize("is_cutout", [False, True])
@pytest.mark.parametrize("name", ["Depth", "Shadow"])
def test_a_depth_pass_keeps_only_what_cuts_holes_without_an_optimiser(name, is_cutout):
    vertex, fragment = (spirv.disassemble(compiled(COMPOSED, f"{name}_{each}", is_cutout)) for each in ("vert", "frag"))
    counts = [len(re.findall(each, fragment)) for each in ("OpImageSample", "OpKill|OpDemote", "Location")]
    assert counts == [is_cutout] * 3
    # The position, and for holes `uv` and its varying.
    assert vertex.count("Location") == 1 + 2 * is_cutout
