"""The standard library's own tests, and the samples, on every text target."""

from pathlib import Path

import pytest

from shaderlang.testing.on_device import BINDING, SET, as_compute
from tests.judges.vulkan import Buffer
from tests.support.long import long
from tests.support.run import with_entry_points
from tests.support.targets import TEXT_TARGETS, analyse
from tests.support.vendors import VENDORS, VettedShader, shader_for
from tests.targets.text.running import unless_refused

ROOT = Path(__file__).parents[3]
MODULES = sorted((ROOT / "stdlib" / "Std").glob("*.sl"))
SAMPLES = [*sorted((ROOT / "samples").glob("*.sl")), ROOT / "benchmarks" / "uber" / "sl" / "uber.sl"]
#: What a sample needs, and the targets that lack it.
LACKING = {
    "meshlets": ("pointers", TEXT_TARGETS),
    "path_tracer": ("ray stages", ["glsl", "glsl-es", "msl", "wgsl"]),
    "ray_shadows": ("ray queries", ["glsl", "glsl-es", "msl", "wgsl"]),
    "transparency": ("atomics on images", ["glsl-es", "wgsl"]),
}
#: FXC and DXC run the text that Slang would.
JUDGES = [long(judge, when=judge == "hlsl") for judge in [*TEXT_TARGETS, *VENDORS]]


def stem(path):
    return path.stem


@pytest.mark.parametrize("path", MODULES, ids=stem)
@pytest.mark.parametrize("judge", JUDGES)
def test_the_library_passes_its_tests(judge, path):
    tests = as_compute(analyse(None, path=path))
    verdicts = Buffer(bytes(tests.size))
    shader_for(judge, with_entry_points(tests.program, [tests.entry_point])).dispatch(
        {(SET, BINDING): verdicts}, tests.workgroups
    )
    outcomes = tests.read(verdicts.data)
    assert outcomes
    assert [str(outcome.failure) for outcome in outcomes if outcome.failure] == []


@pytest.mark.parametrize("path", SAMPLES, ids=stem)
@pytest.mark.parametrize("target", TEXT_TARGETS)
def test_a_sample_is_valid(target, path):
    program = analyse(None, path=path, link=True)
    has_middle = any(entry.stage.takes_vertices for entry in program.entry_points)
    shader = unless_refused(program, target, glsl_version=320 if has_middle else None)
    need, lacking = LACKING.get(path.stem, ("", []))
    if has_middle and target in ("msl", "wgsl"):
        assert any("stage" in message for message in shader)
    elif target == "hlsl" and "workgroup_count" in program.source.text:
        assert shader == ["HLSL has no builtin `workgroup_count`"]
    elif target in lacking:
        assert any(message.endswith(f" has no {need}") for message in shader)
    else:
        assert isinstance(shader, VettedShader), shader
        shader.validate()
