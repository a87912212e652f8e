"""The checker and the passes make well-formed trees, and the validator can tell."""

import pytest

from shaderlang.ir import tree
from shaderlang.ir.analysis.effects import may_have_effects
from shaderlang.ir.rewriter import Rewriter
from shaderlang.ir.types import F32, INT_LITERAL, U32
from shaderlang.ir.validate import InvalidTree, validate
from tests.support.tree import program_of

SOURCE = """
external { res: storage[array[i32, 4]], other: uniform[i32] }
fn Bump(inout n: i32) -> i32 { n += 1; return n; }

[entry(comp), workgroup(1)]
fn main()
{
    let a = res[0];
    let table = array(1, 2);
    let v = ivec2(a);
    while (a < 3)
    {
        v[a] = table[a] + 7;
        if (Bump(inout a) == 2) break;
    }
    res[1] = v.x;
}
"""


def main():
    return program_of(SOURCE).entry_points[0].function


def damage(method, change):
    function = main()
    faulty = type("Faulty", (Rewriter,), {method: lambda _, node: change(node)})
    return tree.Function(function.signature, faulty().body(function.body))


@pytest.mark.parametrize(
    ("method", "change", "message"),
    [
        ("visit_constant", lambda node: tree.Constant(U32, 7) if node.data == 7 else node, "`\\+` takes"),
        ("visit_constant", lambda node: tree.Constant(node.type, 2**40) if node.data == 7 else node, "is no `i32`"),
        ("visit_constant", lambda node: tree.Constant(INT_LITERAL, 0) if node.data == 0 else node, "an index is"),
        ("visit_declare", lambda node: [], "is not declared here"),
        ("visit_declare", lambda node: [node, node], "is declared twice"),
        ("visit_declare", lambda node: [tree.Block(node.span, [node])], "is not declared here"),
        ("visit_jump", lambda node: [node, node], "follows a jump"),
        ("visit_loop", lambda node: node.body, "nothing to leave"),
        (
            "visit_assign",
            lambda node: [tree.Assign(node.span, node.place, tree.Constant(F32, 1.0))],
            "what is assigned",
        ),
        (
            "visit_call",
            lambda node: tree.Call(node.type, node.callee, [tree.Constant(node.type, 1)], node.span),
            "no place",
        ),
    ],
)
def test_the_validator_finds_a_planted_fault(method, change, message):
    with pytest.raises(InvalidTree, match=message):
        validate(damage(method, change))


def test_a_summary_tells_what_a_function_touches():
    function = main()
    summary = function.summary

    def names(items):
        return sorted(item.name for item in items)

    assert names(summary.callees) == ["Bump"]
    assert names(summary.globals) == ["res"]
    assert names(summary.written) == ["a", "res", "v"]
    assert [names(written) for written in summary.written_in.values()] == [["a", "v"]]
    assert names(summary.indexed) == ["table"]


def test_only_calls_and_writes_count_as_effects():
    (loop,) = [statement for statement in main().body if isinstance(statement, tree.Loop)]
    assert not may_have_effects(loop.condition)
    assert not may_have_effects(loop.body[0].value)
    assert may_have_effects(loop.body[1].arms[0][0])
