"""Each pure operation on each kind of scalar, with operands that are only known at run time.

The drivers take minutes over every shape of every type, so each operation is tried on one shape, and of the
constructors, of those on `f16` and `f64` and of those between two widths only some.
"""

import random
from collections import defaultdict

import pytest

from shaderlang.ir.types import SCALARS
from shaderlang.targets import TARGETS, Settings
from tests.support import operations
from tests.support.long import long
from tests.support.operations import OTHER_WIDTHS, case_of
from tests.support.targets import Shader, check_case
from tests.support.vendors import VENDORS, shader_for
from tests.targets.text.running import unless_refused

#: Each judge, with the scalars that it is not given even if its target has them.
WITHHELD = {
    "glsl": {"f16"},
    "hlsl": set(),
    "msl": set(),
    "wgsl": set(),
    "dxc": {"f16", "f64"},
    **{vendor: {"f16", "f64", *OTHER_WIDTHS} for vendor in VENDORS if vendor != "dxc"},
}
CHECKS_IN_A_SHADER = 30


def scalars_of(judge):
    support = TARGETS[VENDORS.get(judge, judge)].start(Settings()).support
    return {each.name for each in SCALARS if each.feature not in support.lacks} - WITHHELD.get(judge, set())


def checks_for(judge, name):
    scalars = scalars_of(judge)
    return [check for check in operations.checks()[name] if check.scalars <= scalars]


RUNS = [(judge, name) for judge in WITHHELD for name in operations.checks() if checks_for(judge, name)]
RUNS.remove(("hlsl", "splitting-f64"))
# GLSL ES differs from GLSL only in some intrinsics.
RUNS += [("glsl-es", "intrinsics"), ("glsl-es", "carrying")]


def sample(target, name):
    groups = defaultdict(list)
    for check in checks_for(target, name):
        spelling = "".join(letter for letter in check.expression if not letter.isdigit())
        if name.startswith("constructors"):
            spelling = len(check.operands), "mat" in spelling
        groups[spelling, frozenset(each.type.scalar for each in check.operands), check.result.scalar].append(check)
    rng = random.Random(target + name)
    # Targets differ most on vectors, and a polyfill for one calls that for scalars.
    checks = [rng.choice([each for each in group if each.result.shape] or group) for group in groups.values()]
    if target == "hlsl" and "f64" in name:
        checks = [each for each in checks if isinstance(unless_refused(case_of(name, [each]).source, target), Shader)]
    if (target, name) == ("dxc", "conversions-widths"):
        # Its SPIR-V keeps only 32 bits of an integer that becomes an `f32`. Slang runs these.
        checks = [each for each in checks if not (each.result.scalar == "f32" and each.scalars & {"i64", "u64"})]
    if name in ("operators-widths", "conversions-widths"):
        mixed = [each for each in checks if len(each.scalars - {"bool"}) > 1]
        return [each for each in checks if each not in mixed] + mixed[::5]
    is_repetitive = ("-f" in name or name.startswith("constructors")) and len(checks) > CHECKS_IN_A_SHADER // 2
    return checks[:: 7 if is_repetitive else 1]


def is_run_by_dxc_too(judge, name):
    return judge == "hlsl" and name != "conversions-widths" and checks_for(judge, name) == checks_for("dxc", name)


@pytest.mark.parametrize(("target", "name"), [long(*run, when=is_run_by_dxc_too(*run)) for run in RUNS])
def test_gives_what_numpy_gives(target, name):
    checks = sample(target, name)
    assert checks
    size = len(checks) if target == "msl" else CHECKS_IN_A_SHADER
    for start in range(0, len(checks), size):
        case = case_of(name, checks[start : start + size])
        check_case(shader_for(target, case.source), case)
