"""Each pure operation on each kind of scalar, with operands that are only known at run time.

The drivers take minutes over every shape of every type, so each operation is tried on one shape, and of the
constructors and those on `f16` and `f64` only some.
"""

import random
from collections import defaultdict

import pytest

from tests.support import operations
from tests.support.operations import case_of
from tests.support.targets import Shader, check_case
from tests.support.vendors import VENDORS, shader_for
from tests.targets.text.running import unless_refused

#: Cases with this in their names are left out. GLSL ES differs from GLSL only in some intrinsics.
LACKING = {"glsl": "f16", "hlsl": "splitting-f64", "msl": "f64", "wgsl": "f64"}
RUNS = [(target, name) for target in LACKING for name in operations.checks() if LACKING[target] not in name]
RUNS.append(("glsl-es", "intrinsics"))
#: The vendors get the operations on 32 bits.
RUNS += [
    (vendor, name) for vendor in VENDORS for name in operations.checks() if "f16" not in name and "f64" not in name
]
CHECKS_IN_A_SHADER = 30


def sample(target, name):
    groups = defaultdict(list)
    for check in operations.checks()[name]:
        spelling = "".join(letter for letter in check.expression if not letter.isdigit())
        if name.startswith("constructors"):
            spelling = len(check.operands), "mat" in spelling
        groups[spelling, frozenset(each.type.scalar for each in check.operands), check.result.scalar].append(check)
    rng = random.Random(target + name)
    # Targets differ most on vectors, and a polyfill for one calls that for scalars.
    checks = [rng.choice([each for each in group if each.result.shape] or group) for group in groups.values()]
    if target == "hlsl" and "f64" in name:
        checks = [each for each in checks if isinstance(unless_refused(case_of(name, [each]).source, target), Shader)]
    is_repetitive = ("-f" in name or name == "constructors") and len(checks) > CHECKS_IN_A_SHADER // 2
    return checks[:: 7 if is_repetitive else 1]


@pytest.mark.parametrize(("target", "name"), RUNS)
def test_gives_what_numpy_gives(target, name):
    checks = sample(target, name)
    assert checks
    size = len(checks) if target == "msl" else CHECKS_IN_A_SHADER
    for start in range(0, len(checks), size):
        case = case_of(name, checks[start : start + size])
        check_case(shader_for(target, case.source), case)
