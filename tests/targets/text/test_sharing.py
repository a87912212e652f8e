"""Views of several kinds on one binding, multisampled arrays and storage images, `point_mode` and gathers."""

import pytest

import shaderlang
from tests.support.examples import CONTROL, EVALUATION, MAIN, POINT
from tests.support.targets import analyse
from tests.support.vendors import shader_for

VIEWS = """external
{
    res: storage[vec4],
    [aliased(any), binding(1)] words: storage[uvec4, readonly], [aliased(any), binding(1)] one: uniform[vec4],
    [aliased(any), binding(1)] bare: sampled2D, [aliased(any), binding(1)] both: sampler2D,
}"""


def validated(source, judge):
    shader_for(judge, analyse(source)).validate()


@pytest.mark.parametrize("judge", ["glsl", "dxc"])
@pytest.mark.parametrize("use", ["vec4(words)", "one", "bare.Fetch(ivec2(0), 0) + both.SampleLevel(vec2(0), 0)"])
def test_one_kind_of_the_views_of_a_binding_is_used(use, judge):
    validated(f"{VIEWS} {MAIN} {{ res = {use}; }}", judge)


@pytest.mark.parametrize("judge", ["glsl", "dxc", "msl"])
def test_the_methods_of_multisampled_arrays(judge):
    source = f"""external {{ res: storage[vec4], color: sampler2D_ms_array[i32], depth: depth_sampled2D_ms_array }}
    {MAIN}
    {{
        res = vec4(color.Fetch(uvec3(4, 2, 1), 3)) + depth.Fetch(ivec3(1), 1);
        res += vec4(uvec4(color.Size(), depth.Samples()));
    }}"""
    validated(source, judge)


def test_the_methods_of_multisampled_storage_images():
    source = f"""external {{ image: texture2D_ms_array[u32, readwrite, r32ui] }}
    {MAIN}
    {{
        image.Write(ivec3(0), 1, image.Read(uvec3(1), 2) + uvec4(image.Size(), image.Samples()));
        image.AtomicStore(ivec3(2), 3, image.AtomicLoad(ivec3(3), 1) + image.AtomicSub(ivec3(4), 2, 5));
        image.AtomicCompareExchange(ivec3(5), 3, 6, 7);
    }}"""
    validated(source, "glsl")


@pytest.mark.parametrize(("target", "judge", "word"), [("glsl", "glsl", "point_mode"), ("hlsl", "dxc", '("point")')])
def test_point_mode(target, judge, word):
    source = POINT + CONTROL.replace("BODY", "") + EVALUATION.replace("domain", "point_mode, domain")
    source = source.replace("[vec4, 1]", "[S, 1]").replace("-> vec4", "-> S")
    validated(source, judge)
    stage = "tess_eval" if target == "glsl" else "tess_control"
    assert word in shaderlang.compile_source(source, target=target, stage=stage).code


def test_hlsl_reports_a_hit_without_an_attribute():
    validated("[entry(intersection)] fn I() { if (!report_hit(1, 2)) report_hit(3, 4, vec2(5)); }", "dxc")


@pytest.mark.parametrize("judge", ["glsl", "dxc", "fxc"])
def test_a_gather_takes_a_run_time_offset(judge):
    source = f"""external {{ res: storage[array[vec4, 2]], color: sampler2D, depth: depth_sampler2D_array }}
    {MAIN}
    {{
        let step = ivec2(res[0].xy);
        res[0] = color.Gather(vec2(0.5), 1, offset: step);
        res[1] = depth.GatherDepthComp(vec3(0.5, 0.5, 0), 0.5, offset: step);
    }}"""
    validated(source, judge)
