"""Each pure operation on each kind of scalar, with operands that are only known at run time.

The drivers take minutes over every shape of every type, so each operation is tried on one scalar and one vector.
"""

import random
from collections import defaultdict
from unittest import mock

import pytest

from tests.support import operations
from tests.support.targets import Shader, check_case
from tests.targets.text.running import unless_refused

#: GLSL ES is left to the cases and to the test of polyfills: with one printer, it would only repeat GLSL here.
LACKING = {"glsl": ["f16"], "hlsl": ["f16-f64"], "msl": ["f64"], "wgsl": ["f64"]}
RUNS = [(target, name) for target in LACKING for name in operations.checks() if LACKING[target][0] not in name]
CHECKS_IN_A_SHADER = 30


def sample(target, name):
    groups = defaultdict(list)
    for check in operations.checks()[name]:
        types = [check.result, *[operand.type for operand in check.operands]]
        # Where wide or narrow floats only repeat `f32`, or the shape is in the text, one of each kind will do.
        shapes = () if "-f" in name else tuple(len(type.shape) for type in types)
        spelling = "".join(letter for letter in check.expression if not letter.isdigit())
        if name.startswith("constructors"):
            spelling = len(check.operands), "mat" in spelling
        groups[spelling, frozenset(type.scalar for type in types), max(shapes, default=0)].append(check)
    rng = random.Random(target + name)
    return [rng.choice(group) for group in groups.values()]


def case_of(name, checks):
    with mock.patch.object(operations, "checks", lambda: {name: checks}):
        return operations.operation_case.__wrapped__(name)


@pytest.mark.parametrize(("target", "name"), RUNS)
def test_gives_what_numpy_gives(target, name):
    checks = sample(target, name)
    if target == "hlsl" and "f64" in name:
        checks = [each for each in checks if isinstance(unless_refused(case_of(name, [each]).source, target), Shader)]
    assert checks
    size = len(checks) if target == "msl" else CHECKS_IN_A_SHADER
    for start in range(0, len(checks), size):
        case = case_of(name, checks[start : start + size])
        check_case(Shader(case.source, target), case)
