"""Which values count as having side effects."""

import pytest

from shaderlang.ir.analysis.effects import may_have_effects
from tests.support.tree import program_of

SOURCE = """
external { res: storage[i32], counter: storage[atomic[i32]] }
fn Bump(inout n: i32) -> i32 { n += 1; return n; }
[entry(comp), workgroup(1)] fn Main() { let a = res; let table = array(1, 2); res = VALUE; }
"""


@pytest.mark.parametrize(
    ("value", "expected"),
    [
        ("a < 3 ? 1 : 0", False),
        ("table[a] + 7", False),
        ("Bump(inout a) + 2", True),
        ("table[counter.Add(1)]", True),
    ],
)
def test_only_calls_and_writes_count_as_effects(value, expected):
    assignment = program_of(SOURCE.replace("VALUE", value)).entry_points[0].function.body[-1]
    assert may_have_effects(assignment.value) is expected
