"""Every case on every text target, under its own judge and under the vendors' compilers."""

import re

import pytest

from shaderlang import CompileError
from shaderlang.ir.features import Feature
from shaderlang.targets import TARGETS, Settings
from shaderlang.targets.glsl.tables import SINCE, Version
from shaderlang.targets.text.features import uses_of
from tests.judges.direct3d import ToolFailure
from tests.support.cases import load_cases
from tests.support.long import long
from tests.support.targets import TEXT_TARGETS, analyse, check_case, is_refusal
from tests.support.vendors import VENDORS, OutOfReach, check_where_runnable, shader_for
from tests.targets.text.running import OLDEST_GLSL

#: A target may refuse only a case whose text matches.
EXCUSES = {
    "glsl": r"f16",
    "glsl-es": r"f16|f64|clip_distance|readwrite, rgba8",
    "hlsl": r"f64",
    "msl": r"f64|entry\((geom|tess)|builtin\(clip_distance",
    "wgsl": r"f64|entry\((geom|tess)|builtin\(layer",
}
#: What OpenGL 3.3 and WebGL 2 lack besides.
TOO_NEW = r"sample_index|entry\(tess|storage\["
NOT_IN_WEBGL = r"entry\(geom|builtin\(layer|subgroup_|texture2D|array\[array|Wrap\["
#: What the target has, and the judge has not.
OUT_OF_REACH = {
    "fxc": r"f16|[iu](16|64)|subgroup_|entry\((mesh|task|ray_gen)",
    "angle": r"_barrier\(|workgroup_uniform_load",
}

#: The cases that a judge cannot take by a limit of its own, which docs/targets.md gives.
BEYOND = {
    "core/else-if-chain-of-2000": VENDORS,
    # WebGL has no storage buffers, and the variables that stand for them do not overlap.
    "gpu/aliased-views-see-each-other": ["angle"],
    # Mesa's OpenGL drops a store before a `discard`, if one after it has the same address.
    "vendors/hlsl-store-before-a-discard": ["glsl", "glsl-es"],
    "vendors/hlsl-workgroup-too-deep": ["glsl", "glsl-es", "tint"],
    # Chromium, like DXC's SPIR-V of `(S)0`, gives 0 for `|` of a zeroed global's components and 1.
    "vendors/hlsl-zeroed-struct-at-the-top-level": ["tint", "angle"],
    "vendors/webgl-calls-too-deep": ["hlsl"],
    "vendors/wgsl-readwrite-image-format": ["tint"],
}
#: Those that it accepts, and the tools behind it cannot run.
NOT_RUN = {"layout/one-struct-in-two-layouts": "dxc", "gpu/wide-and-float-atomics": "dxc"}
#: Those that keep it busy for ten seconds or more. test_meaning.py has shorter chains.
SLOW = {"core/else-if-chain-of-2000": ["glsl-es", "hlsl", "wgsl"]}
RUNS = [
    long(judge, case, id=f"{judge}-{case.name}", when=judge in SLOW.get(case.name, ()))
    for judge in [*TEXT_TARGETS, *VENDORS]
    for case in load_cases("run", "draw", "compile")
    if judge not in BEYOND.get(case.name, ())
]


def is_of_gpu(case):
    """Few targets have all that these use, so the tables excuse them."""
    return case.name.startswith("gpu/")


def lacks_a_feature(judge, case, version):
    program, target = analyse(case.source, case.options), VENDORS.get(judge, judge)
    used = {feature for entry in program.entry_points for feature in uses_of(program, entry.as_written).features}
    if not target.startswith("glsl"):
        return not used.isdisjoint(TARGETS[target].start(Settings()).support.lacks)
    if judge == "angle":  # It runs a compute stage as a fragment stage.
        used, version = used - {Feature.COMPUTE, Feature.STORAGE_BUFFERS}, 300
    newest = Version(version or (450 if target == "glsl" else 310), target == "glsl-es")
    return not all(newest.has(SINCE[feature]) for feature in used)


def shader_unless_excused(judge, case, excuses, version):
    try:
        return shader_for(judge, case.source, case.options, glsl_version=version)
    except CompileError as error:
        assert is_refusal(error), str(error)
        is_excused = lacks_a_feature(judge, case, version) if is_of_gpu(case) else re.search(excuses, case.source)
        assert is_excused or VENDORS.get(judge, judge) in case.may_refuse, str(error)
    except OutOfReach:
        assert re.search(OUT_OF_REACH[judge], case.source)
    return None


@pytest.mark.parametrize(("judge", "case"), RUNS)
def test_gives_the_right_values(judge, case):
    excuses = EXCUSES[VENDORS.get(judge, judge)]
    if judge == "angle":
        excuses += f"|{NOT_IN_WEBGL}" + f"|{TOO_NEW}" * (case.kind != "run")
    shader = shader_unless_excused(judge, case, excuses, 320 if judge == "glsl-es" and case.kind != "run" else None)
    if shader is None:
        return
    # llvmpipe has no subgroups. The chain keeps it busy for seconds, and is run in GLSL ES.
    if (judge.startswith("glsl") and "subgroup_" in case.source) or (judge == "glsl" and "chain-of-2000" in case.name):
        shader.validate()
    elif NOT_RUN.get(case.name) == judge:
        with pytest.raises(ToolFailure, match=r"SPIR-V is invalid|64' method unimplemented"):
            check_case(shader, case)
    else:
        assert check_where_runnable(shader, case) or "f16" in case.source


@pytest.mark.parametrize("case", load_cases("draw"), ids=lambda case: case.name)
@pytest.mark.parametrize(("target", "version"), OLDEST_GLSL)
def test_draws_the_right_pixels_in_the_oldest_glsl(target, version, case):
    excuses = TOO_NEW + f"|{NOT_IN_WEBGL}|{EXCUSES[target]}" * (target == "glsl-es")
    if shader := shader_unless_excused(target, case, excuses, version):
        check_case(shader, case)
