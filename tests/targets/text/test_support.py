"""Each target takes just what its table says: the rest is a located error."""

import pytest

import shaderlang
from scripts import support_table
from shaderlang.ir.features import Feature
from shaderlang.targets import GLSL_VERSIONS
from shaderlang.targets.glsl.tables import SINCE
from shaderlang.targets.text.features import uses_of
from tests.support.examples import USING_FEATURE, fragment, vertex_input
from tests.support.targets import TEXT_TARGETS, Shader, analyse
from tests.support.vendors import shader_for
from tests.targets.text.running import unless_refused


@pytest.mark.parametrize("feature", USING_FEATURE, ids=lambda feature: feature.name)
def test_a_feature_is_valid_from_its_first_version_and_refused_before(feature):
    program = analyse(USING_FEATURE[feature])
    used = {key for entry in program.entry_points for key in uses_of(program, entry.as_written).features}
    assert feature in used
    lacks = {
        "hlsl": support_table.Hlsl.support.lacks,
        "msl": support_table.Msl.support.lacks,
        "wgsl": support_table.Wgsl.support.lacks,
    }
    for target in TEXT_TARGETS:
        versions = GLSL_VERSIONS.get(target, [None])
        if target in lacks:
            first = 0 if used.isdisjoint(lacks[target]) else 1
        else:
            firsts = [SINCE[key][target == "glsl-es"] for key in used]
            first = len(versions) if None in firsts else versions.index(max([versions[0], *firsts]))
        for version in versions[max(first - 1, 0) : first]:
            messages = unless_refused(program, target, glsl_version=version)
            title = " ".join(filter(None, [target.upper().replace("-", " "), version and str(version)]))
            assert isinstance(messages, list)
            assert set(messages) <= {f"{title} has no {key.value}" for key in used}
        for version in versions[first : first + 1]:
            # Slang gives up on calls that deep.
            judge = "dxc" if (target, feature) == ("hlsl", Feature.DEEP_CALLS) else target
            shader_for(judge, program, glsl_version=version).validate()


def test_an_error_points_at_the_use_and_names_the_version_that_has_it():
    with pytest.raises(shaderlang.CompileError) as caught:
        shaderlang.compile_source(USING_FEATURE[Feature.GATHER], target="glsl", glsl_version=330)
    (error,) = caught.value.diagnostics
    assert (error.message, error.span.spelling) == ("GLSL 330 has no `Gather`", "image.Gather(x.xx, 1)")
    assert error.help == "use `--glsl-version 400`"


def test_es_takes_the_least_version_that_all_linked_stages_can_do_with():
    def versions(source):
        return [code.partition("\n")[0] for code in Shader(source, "glsl-es").codes.values()]

    vertex = vertex_input("vertex_index")
    assert versions(vertex + fragment("x") + USING_FEATURE[Feature.COMPUTE]) == [
        f"#version {n} es" for n in (300, 300, 310)
    ]
    assert versions(vertex + USING_FEATURE[Feature.STORAGE_BUFFERS]) == ["#version 310 es"] * 2


def test_metal_refuses_a_slot_that_it_does_not_have():
    source = fragment("gain", "external { [binding(31)] gain: uniform[f32] }")
    assert unless_refused(source, "msl") == ["MSL has no buffer slot 31, which `gain` would take"]


def test_direct3d_refuses_a_location_that_it_does_not_have():
    source = fragment("far", "", "[location(4000000000)] far: f32")
    assert unless_refused(source, "hlsl") == ["HLSL has no location 4000000000"]
