import numpy as np
import pytest

from tests.gpu.test_preview import NORMALS, covered, near

UNCONVENTIONAL = """
struct Frame { clipFromWorld: mat4, camWorldPos: vec3, sunDir: vec3, sunRadiance: vec3, ambient: vec3 }
struct Paint { baseColor: vec4, shininess: f32, exposure: f32, emissiveColor: vec3 }
external { frame: uniform[Frame], paint: uniform[Paint] }
pipeline Lit(vertexPos: vec3, nrm: vec3)
{
    vert { return frame.clipFromWorld * vec4(vertexPos, 1); }
    frag
    {
        let toLight = frame.sunDir;
        let facing = saturate(dot(nrm, normalize(toLight + normalize(frame.camWorldPos - vertexPos))));
        let lit = paint.baseColor.rgb * (frame.ambient + frame.sunRadiance * saturate(dot(nrm, toLight)));
        return vec4((lit + pow(facing, paint.shininess) + paint.emissiveColor) * paint.exposure, 1);
    }
}
"""


def test_a_material_without_defaults_or_known_names_is_lit_whichever_way_its_light_points(preview):
    pixels = preview(UNCONVENTIONAL)
    grey = pixels.mean(2)
    assert not covered(pixels)[0].any() and grey.max() == 255
    assert 100 < grey[17, 17] < 200 and 15 < grey[25, 23] < 60
    near(preview(UNCONVENTIONAL.replace("= frame.sunDir", "= -frame.sunDir")), pixels)
    assert preview(UNCONVENTIONAL, "--set", "sunDir=0,0,-1").mean() < pixels.mean() / 2


@pytest.mark.parametrize(
    ("matrices", "product"),
    [
        ("lightSpace m", "m"),
        ("toWorld screenFromCamera", "screenFromCamera * toWorld"),
        ("projection", "projection"),
        ("projection look", "projection * look"),
        ("lens view", "lens * view"),
    ],
)
def test_a_camera_is_made_whole(preview, matrices, product):
    fields = ", ".join(f"{name}: mat4" for name in matrices.split())
    source = NORMALS.replace("viewProj: uniform[mat4] }", f"u: uniform[U] }} struct U {{ {fields} }}")
    source = source.replace("viewProj", " * ".join(f"u.{name}" for name in product.split(" * ")))
    near(preview(source.replace("position", "a").replace("(normal)", "(b)").replace("normal:", "b:")), preview(NORMALS))


def test_an_effect_gets_only_factors_and_its_coordinates(preview):
    source = """
        struct U { zoom: f32, tint: vec3, [meta(preview: "none")] scale: f32 }
        external { u: uniform[U] }
        [entry(frag)] fn Main(p: vec2) -> vec4 { return vec4(p.x * u.zoom, u.tint.x, u.scale, 1); }
    """
    near(preview(source, size="2x1"), np.array([[0.25, 0, 0], [0.75, 0, 0]]) * 255)
