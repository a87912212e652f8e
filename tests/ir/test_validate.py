"""A planted fault for every rule of the validator."""

import ast
import traceback
from pathlib import Path

import pytest

from shaderlang.ir import operations as ops
from shaderlang.ir import tree
from shaderlang.ir import validate as validator
from shaderlang.ir.build import NOWHERE, apply, assign, declare, local, returning, when
from shaderlang.ir.layout import buffer_layout
from shaderlang.ir.rewriter import Rewriter
from shaderlang.ir.tree import ByteOffset, Constant
from shaderlang.ir.types import F32, I32, INT_LITERAL, SAMPLER_STATE, U32, VOID, Field, Repeated, array, atomic
from shaderlang.ir.validate import InvalidTree, validate
from tests.ir.planting import FIXED, MAT2, PAIR, VEC2, VEC3, WORDS, A, B, M, N, P, U, V, X, function_of, outside
from tests.support.tree import program_of

ONE, LOCAL, NOTHING = Constant(I32, 1), local("t", I32), tree.Undefined(I32)
SAMPLER = local("s", SAMPLER_STATE)
BREAK, CONTINUE = tree.Jump(NOWHERE, "break"), tree.Jump(NOWHERE, "continue")
BY_VALUE = tree.Variable("value", I32, NOWHERE)
BY_REFERENCE = tree.Variable("value", I32, NOWHERE, mode="inout")


def place(type, variable, *path, swizzle=None):
    return tree.Place(type, variable.root, path, swizzle, NOWHERE)


def call(parameter, argument, type=VOID):
    return tree.Call(type, tree.Signature("G", [parameter], VOID, NOWHERE), [argument], NOWHERE)


def switch(selector, *cases, default=()):
    return tree.Switch(NOWHERE, selector, cases, default)


def loop(*body, condition=None, step=None):
    return tree.Loop(NOWHERE, condition, body, step)


def fault(message, *parts, **signature):
    return pytest.param(message, function_of(*parts, **signature), id=message)


FAULTS = [
    fault("the parameter `s` is no plain value", parameters=[SAMPLER.root]),
    # Constants
    fault("a value has the type `{integer}`", Constant(INT_LITERAL, 1)),
    fault("a constant has no type", Constant(VOID, None)),
    fault("1099511627776 is no `i32`", Constant(I32, 2**40)),
    fault("-1 is no `u32`", Constant(U32, -1)),
    fault("0.1 is no `f32`", Constant(F32, 0.1)),
    fault("True is no `i32`", Constant(I32, True)),
    fault("(1.0,) is no `vec2[f32]`", Constant(VEC2, (1.0,))),
    fault("2 is no `f32`", Constant(PAIR, (1, 2))),
    fault("1.5 is no `i32`", Constant(array(I32, 100), Repeated(1.5, 100))),
    fault("is no `Pair`", Constant(PAIR, Repeated(1, 2))),
    fault("an undefined value stands outside a declaration", assign(N, NOTHING)),
    fault("a loop has a start, but no step", tree.Loop(NOWHERE, None, [BREAK], start=declare(LOCAL, ONE))),
    # Places
    fault(
        "`t` is not declared here",
        tree.Loop(NOWHERE, None, [BREAK], assign(LOCAL, ONE), start=declare(LOCAL, ONE)),
        LOCAL,
    ),
    fault(
        "`t` is written, but read-only", tree.Declare(NOWHERE, LOCAL.root, ONE, is_immutable=True), assign(LOCAL, ONE)
    ),
    fault("`t` is not declared here", LOCAL),
    fault("`t` is not declared here", tree.Block(NOWHERE, [declare(LOCAL, ONE)]), LOCAL),
    fault("`t` is not declared here", declare(LOCAL, LOCAL)),
    fault("`i32` has no field `a`", place(I32, N, PAIR.fields[0])),
    fault("`Pair` has no field `a`", place(I32, P, Field("a", I32, 0, NOWHERE))),
    fault("`Pair` is indexed", place(I32, P, ONE)),
    fault("an index is `f32`", place(I32, A, X)),
    fault("the index 2 is outside `array[i32, 2]`", place(I32, A, Constant(I32, 2))),
    fault("the index -1 is outside `array[i32, 2]`", place(I32, A, Constant(I32, -1))),
    fault("a byte offset is not the only step", place(U32, A, ByteOffset(U, U32))),
    fault("a byte offset is not the only step", place(F32, WORDS, ByteOffset(U, VEC2), ONE)),
    fault("a byte offset is not the only step", place(F32, WORDS, ByteOffset(U, VEC2), swizzle=(0,))),
    fault("`Pair` cannot be loaded or stored at a byte offset", place(PAIR, WORDS, ByteOffset(U, PAIR))),
    fault("an address is no pointer", place(U32, WORDS, tree.Address(U, buffer_layout(U32, "storage")))),
    fault("a byte offset is `i32`, not `u32`", place(U32, WORDS, ByteOffset(N, U32))),
    fault("a place names a component twice", place(VEC2, V, swizzle=(0, 0))),
    fault("`vec2[f32]` has no components [2]", place(F32, V, swizzle=(2,))),
    fault("a place is `f32`, not `i32`", place(F32, A, ONE)),
    # Operations, whose types are tested with `ir.typing_rules`
    fault("`array.Size` is applied to no place", apply(ops.ARRAY_SIZE, ONE, type=U32)),
    fault("`array.Size` is applied to no place", apply(ops.ARRAY_SIZE, type=U32)),
    fault("is applied to no place", apply(ops.FUNCTIONS["interpolate_at_centroid"], Constant(F32, 1.0))),
    fault("`+` takes", apply(ops.ADD, N, U)),
    fault("`frexp` takes", apply(ops.FREXP, X)),
    fault("what is written is no place", apply(ops.FREXP, X, ONE)),
    fault("`c` is written", apply(ops.ATOMIC_ADD, outside("c", atomic(I32), "storage", "readonly"), N, type=I32)),
    # Other values
    fault("`vec3[f32]` is made of", tree.Construct(VEC3, [X, X])),
    fault("`vec2[f32]` is made of", tree.Construct(VEC2, [X, N])),
    fault("`mat2[f32]` is made of", tree.Construct(MAT2, [X, X, X, X])),
    fault("`Pair` is made of", tree.Construct(PAIR, [X, N])),
    fault("`f32` is made of", tree.Construct(F32, [X])),
    fault("the order of evaluation misses an argument", tree.Construct(PAIR, [N, X], [1, 1])),
    fault("a part is `f32`, not `vec2[f32]`", tree.Extract(F32, M, ONE, NOWHERE)),
    fault("a swizzle is `vec2[f32]`, not `f32`", tree.Swizzle(VEC2, V, (0,))),
    fault("`f32` has no components [0]", tree.Swizzle(F32, X, (0,))),
    fault("`vec2[f32]` has no components [-1]", tree.Swizzle(F32, V, (-1,))),
    fault("`vec2[f32]` has no components []", tree.Swizzle(F32, V, ())),
    fault("`i32` is converted to `vec2[f32]`", tree.Convert(VEC2, N)),
    fault("`Pair` is converted to `f32`", tree.Convert(F32, P)),
    fault("a condition is `i32`, not `bool`", tree.Conditional(I32, N, N, N)),
    fault("the first choice is `f32`, not `i32`", tree.Conditional(I32, B, X, N)),
    fault("the second choice is `f32`, not `i32`", tree.Conditional(I32, B, N, X)),
    fault("`G` is given [", call(BY_VALUE, X)),
    fault("a call is `i32`, not `()`", call(BY_VALUE, N, I32)),
    fault("what is written is no place", call(BY_REFERENCE, ONE)),
    fault("`fixed` is written, but read-only", call(BY_REFERENCE, FIXED)),
    fault("`G` is given another variable than `fixed`", call(FIXED.root, N)),
    # Statements
    fault("a statement follows a jump", returning(None), N),
    fault("a statement follows a jump", loop(BREAK, BREAK)),
    fault("the first value of `t` is `f32`, not `i32`", declare(LOCAL, X)),
    fault("`s` is no plain local", declare(SAMPLER)),
    fault("`n` is no plain local", declare(N, ONE)),
    fault("`t` is declared twice", when(B, [declare(LOCAL, ONE)]), declare(LOCAL, ONE)),
    fault("`t` is declared twice", declare(LOCAL, ONE), parameters=[LOCAL.root]),
    fault("`fixed` is written, but read-only", assign(FIXED, ONE)),
    fault("what is assigned is `f32`, not `i32`", assign(N, X)),
    fault("an `if` has no arm", tree.If(NOWHERE, [], [])),
    fault("a condition is `i32`, not `bool`", when(N, [])),
    fault("a selector is `f32`", switch(X)),
    fault("a label stands twice", switch(N, ([1], []), ([2, 1], []))),
    fault("a condition is `i32`, not `bool`", loop(condition=N)),
    fault("`return` has a value of no type", returning(call(BY_VALUE, N))),
    fault("what is returned is `i32`, not `()`", returning(N)),
    fault("what is returned is `()`, not `i32`", returning(None), result=I32),
    fault("`break` has nothing to leave", loop(), BREAK),
    fault("`continue` has nothing to leave", switch(N, default=[CONTINUE])),
]


@pytest.mark.parametrize(("message", "function"), FAULTS)
def test_the_validator_finds_a_planted_fault(message, function):
    with pytest.raises(InvalidTree) as caught:
        validate(function)
    assert message in str(caught.value)


def test_every_rule_has_a_planted_fault():
    path = Path(validator.__file__).with_name("validate.py")
    rules = {
        node.lineno: ast.unparse(node)
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8")))
        if isinstance(node, ast.Raise)
        or (isinstance(node, ast.Call) and ast.unparse(node.func) in ("self._same", "self._check_writable"))
    }
    assert rules
    for each in FAULTS:
        with pytest.raises(InvalidTree) as caught:
            validate(each.values[1])
        for frame in traceback.extract_tb(caught.tb):
            if Path(frame.filename).name == path.name:
                rules.pop(frame.lineno, None)
    assert rules == {}


def test_a_pass_may_leave_an_undefined_local_and_a_return_after_discard():
    validate(function_of(declare(LOCAL), assign(LOCAL, ONE), tree.Jump(NOWHERE, "discard"), returning(None)))


#: Each `7` stands in another operand of some node.
SEVENS = """
external { res: storage[array[i32, 8]] }
fn Twice(n: i32) -> ivec2 { return ivec2(n); }
fn Subject(n: i32) -> i32
{
    let a = n + 7;
    res[7] = 7;
    Twice(7);
    let f = f32(Twice(7).yx.x) + f32(Twice(7)[a & 7]) + f32(ivec2(a, 7).y);
    if (a == 7) a = 7; else a = a > 7 ? 7 : a - 7;
    switch (a + 7) { case 1: { a = 7; } default: { a = 7; } }
    while (a < 7) { a += 7; }
    for i in 0 -> a : 7 { a = 7; }
    return i32(f) + 7;
}
[entry(comp), workgroup(1)] fn Main() { res[0] = Subject(res[0]); }
"""


class Spoiler(Rewriter):
    """Puts a number that is no `i32` in the place of one of the sevens."""

    def __init__(self, which):
        self.sevens_to_skip = which

    def visit_constant(self, node):
        self.sevens_to_skip -= node.data == 7
        return Constant(I32, 7.0) if node.data == 7 and self.sevens_to_skip == -1 else node


@pytest.mark.parametrize("which", range(SEVENS.count("7")))
def test_a_fault_is_found_wherever_it_is_nested_and_its_line_is_named(which):
    (subject,) = [each for each in program_of(SEVENS).functions.values() if each.signature.name == "Subject"]
    line = [number for number, text in enumerate(SEVENS.split("\n"), 1) for _ in range(text.count("7"))][which]
    with pytest.raises(InvalidTree, match=rf"in `Subject` at shader\.sl:{line}:\d+: 7\.0 is no `i32`"):
        validate(tree.Function(subject.signature, Spoiler(which).body(subject.body)))
