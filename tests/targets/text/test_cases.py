"""Every case on every text target."""

import re

import pytest

from tests.support.cases import load_cases
from tests.support.targets import TEXT_TARGETS, check_case
from tests.targets.text.running import OLDEST_GLSL, unless_refused

#: A target may refuse only a case whose text matches.
EXCUSES = {
    "glsl": r"f16",
    "glsl-es": r"f16|f64",
    "hlsl": r"f64",
    "msl": r"f64|entry\((geom|tess)",
    "wgsl": r"f64|entry\((geom|tess)",
}


def name(case):
    return case.name


def check(case, target, version, excuses):
    shader = unless_refused(case.source, target, case.options, glsl_version=version)
    if isinstance(shader, list):
        assert target in case.may_refuse or re.search(excuses, case.source), shader
    elif target == "glsl" and "chain-of-2000" in case.name:
        shader.validate()  # It keeps llvmpipe busy for seconds, and is run in GLSL ES.
    else:
        check_case(shader, case)


@pytest.mark.parametrize("case", load_cases("run", "draw", "compile"), ids=name)
@pytest.mark.parametrize("target", TEXT_TARGETS)
def test_gives_the_right_values(target, case):
    check(case, target, 320 if target == "glsl-es" and case.kind != "run" else None, EXCUSES[target])


@pytest.mark.parametrize("case", load_cases("draw"), ids=name)
@pytest.mark.parametrize(("target", "version"), OLDEST_GLSL)
def test_draws_the_right_pixels_in_the_oldest_glsl(target, version, case):
    check(case, target, version, r"sample_index|entry\(tess|storage\[" + r"|entry\(geom" * (target == "glsl-es"))
