"""Every case, compiled to SPIR-V and run as it is."""

import re

import pytest

import shaderlang
from tests.support.cases import load_cases
from tests.support.long import long
from tests.support.run import run_on_vulkan


def name(case):
    return case.name


RUNS = [
    # The chain keeps the driver busy for seconds, so CI runs it once.
    long(case, target_env, debug, id=f"{case.name}-{target_env}", when=target_env and "chain-of-2000" in case.name)
    for case in load_cases("run", "draw", "compile")
    for target_env, debug in [("vulkan1.0", False), (None, False), ("vulkan1.3", True)]
]


@pytest.mark.parametrize(("case", "target_env", "debug"), RUNS)
def test_gives_the_right_values(case, target_env, debug):
    if target_env == "vulkan1.0" and re.search(r"entry\(mesh\)|acceleration_structure|subgroup_", case.source):
        target_env = "vulkan1.2"
    shader = shaderlang.compile_file(case.path, options=case.options, target_env=target_env, debug=debug)
    run_on_vulkan(case, shader.code, target_env)
    unused = {each["name"] for each in shader.reflection["resources"] if not each["used"]}
    assert unused >= set(case.unused)
    case.check_words(shader.warnings)


@pytest.mark.parametrize("case", load_cases("error"), ids=name)
def test_has_errors_on_just_the_marked_lines(case):
    with pytest.raises(shaderlang.CompileError) as caught:
        shaderlang.compile_file(case.path, options=case.options)
    lines = [each.line for each in caught.value.diagnostics if each.severity == "error"]
    assert lines == sorted(case.error_lines), str(caught.value)
    case.check_words(caught.value.diagnostics)
