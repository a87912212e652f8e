"""Makes a counting `for` a range, and any other loop a `while`."""

from __future__ import annotations

from collections.abc import Callable

from attrs import evolve

from shaderlang.glsl.ir import build, tree
from shaderlang.glsl.ir.constants import integer_of, is_constant
from shaderlang.glsl.ir.effects import Effects
from shaderlang.glsl.ir.symbols import Variable
from shaderlang.glsl.ir.tree import Body, Statement, Trait, Value
from shaderlang.glsl.ir.types import BOOL, INT, UINT, Numeric
from shaderlang.glsl.lower.effects import Hoister, needs_statements
from shaderlang.glsl.lower.flow import completes, jumps_in, replaced
from shaderlang.glsl.preprocess.lexer import Token

_MIRRORED = {"<": ">", ">": "<", "<=": ">=", ">=": "<="}
#: The nodes of a step that its copies at each `continue` may have in all. Past that, it opens each pass but the first.
_MOST_COPIED = 100


def lower_loop(loop: tree.Loop, effects: Effects, lower: Callable[[Body], list[Statement]]) -> list[Statement]:
    body = evolve(loop.body, body=lower(loop.body.body))
    if counting := _as_range(loop, body, effects):
        return [counting]
    start = lower(loop.start)
    as_while = _tested_last if loop.is_tested_last else _tested_first
    statements = [*start, *as_while(loop, body, effects)]
    hides = any(isinstance(each, tree.Declare) and each.variable.hides for each in start)
    return [tree.Block(loop.at, statements)] if hides else statements


def _as_range(loop: tree.Loop, body: tree.Block, effects: Effects) -> tree.Range | None:
    start, test, step = loop.start[0] if len(loop.start) == 1 else None, loop.condition, loop.step
    if not (
        isinstance(start, tree.Declare)
        and start.value
        and isinstance(test, tree.Operator)
        and isinstance(step, tree.Assign)
    ):
        return None
    variable, type = start.variable, start.variable.type
    if type not in (INT, UINT) or test.operator not in _MIRRORED or step.operator not in ("+=", "-="):
        return None
    assert isinstance(type, Numeric)
    is_mirrored = not _counter(test.operands[0], variable)
    counter, end = reversed(test.operands) if is_mirrored else test.operands
    operator, stride = _MIRRORED[test.operator] if is_mirrored else test.operator, step.operands[1]
    if (
        not _counter(counter, variable)
        or step.operands[0].type is not type
        or tree.variable_of(step.operands[0]) is not variable
    ):
        return None
    changes = effects.of_parts(tree.values_in([body]))[1]
    reads, writes = effects.of(end, stride)
    if (
        writes
        or reads & {*changes, variable.key}
        or needs_statements(start.value, effects)
        or not _is_steady(end, stride)
    ):
        return None
    has_exit = bool(jumps_in([body], "break")) or any(
        isinstance(each, tree.Return) or (isinstance(each, tree.Jump) and each.ends_stage)
        for each in tree.statements_in([body])
    )
    # A loop that is left early may have a bound that it could never reach, and that does not survive arithmetic.
    is_reachable = not has_exit or ((last := integer_of(end)) is not None and abs(last) < 2**31 - 1)
    size, is_down = integer_of(stride), step.operator == "-="
    if counter.type is not type:
        first = integer_of(start.value)
        if (
            (type, counter.type) != (INT, UINT)
            or first is None
            or first < 0
            or is_down
            or variable.key in changes
            or not is_reachable
        ):
            return None
        end = build.convert(end, "i32")
    if (size is not None and size <= 0) or is_down != (operator[0] == ">") or (is_down and size is None):
        return None
    if size is None and is_constant(stride) and type is INT:
        return None
    if operator[-1] == "=":
        if not is_reachable or (is_down and type is UINT and not integer_of(end)):
            return None
        end = _offset(end, -1 if is_down else 1)
    if is_down and size:
        stride = tree.Operator(INT, [stride], "-") if type is INT else build.number(-size)
    is_unit = not is_down and isinstance(stride, tree.Literal) and size == 1
    return tree.Range(loop.at, variable, start.value, end, None if is_unit else stride, body, loop.hint)


def _counter(value: Value, variable: Variable) -> bool:
    value = value.operands[0] if isinstance(value, tree.Convert) else value
    return isinstance(value, tree.Reference) and value.variable is variable


def _is_steady(*values: Value) -> bool:
    """Whether other invocations have no say in them."""
    for part in tree.parts_of(*values):
        if isinstance(part, tree.Intrinsic) and part.nature is not tree.Nature.PURE and Trait.STEADY not in part.traits:
            return False
        if isinstance(part, tree.Reference) and "coherent" in part.variable.qualifiers:
            return False
        if isinstance(part, tree.Member) and "coherent" in part.field.qualifiers:
            return False
        if isinstance(part, tree.Call) and not part.function.macro:
            return False
    return True


def _offset(value: Value, amount: int) -> Value:
    type = build.shape_of(value)
    if all(isinstance(part, (tree.Literal, tree.Operator)) for part in tree.parts_of(value)):
        if (number := integer_of(value)) is not None:
            return build.number(number + amount, type)
    if isinstance(value, tree.Operator) and len(value.operands) == 2 and value.operator == ("-" if amount > 0 else "+"):
        if isinstance(value.operands[1], tree.Literal) and value.operands[1].value == 1:
            return value.operands[0]
    return tree.Operator(type, [value, build.number(1, type)], "+" if amount > 0 else "-")


def _exit_unless(loop: tree.Loop, effects: Effects) -> list[Statement]:
    assert loop.condition
    hoister = Hoister(effects, loop.at)
    condition = hoister.value(loop.condition)
    leave = tree.Jump(loop.at, "break")
    if isinstance(condition, tree.Literal):
        return hoister.before if condition.value else [*hoister.before, leave]
    return [
        *hoister.before,
        tree.If(loop.at, build.negation(condition), tree.Block(loop.at, [leave], has_braces=False)),
    ]


def _ending_with(body: tree.Block, tail: list[Statement]) -> list[Statement]:
    """Runs `tail` at the end of each pass. What the body declares must not hide what that names."""
    parts = tree.values_in(tail)
    named = {part.variable.name for part in parts if isinstance(part, tree.Reference)}
    named |= {part.function.name for part in parts if isinstance(part, tree.Call)}
    named |= {name for part in parts if isinstance(part, tree.Intrinsic) for name in part.called}
    for statement in tree.statements_in(body.body) if tail else ():
        if isinstance(statement, (tree.Declare, tree.Range)) and statement.variable.name in named:
            statement.variable.is_made_up = True
    continues = set(jumps_in(body.body, "continue") if tail else ())
    statements = (
        replaced(body.body, lambda each: [*tail, each] if each in continues else None) if continues else body.body
    )
    return [*statements, *(tail if completes(statements) else [])]


def _tested_first(loop: tree.Loop, body: tree.Block, effects: Effects) -> list[Statement]:
    at, hoister = loop.at, Hoister(effects, loop.at)
    if loop.step:
        hoister.run(loop.step)
    step = hoister.before
    if len(jumps_in(body.body, "continue")) * len(tree.values_in(step)) > _MOST_COPIED:
        first, declaration, started = _first_pass(at)
        opening = [tree.If(at, build.negation(first), tree.Block(at, step)), started]
        statements = [*opening, *(_exit_unless(loop, effects) if loop.condition else []), *body.body]
        return [declaration, tree.Loop(at, build.boolean(True), evolve(body, body=statements), hint=loop.hint)]
    statements = _ending_with(body, step)
    condition = loop.condition
    if condition and needs_statements(condition, effects):
        condition, statements = None, [*_exit_unless(loop, effects), *statements]
    return [tree.Loop(at, condition or build.boolean(True), evolve(body, body=statements), hint=loop.hint)]


def _first_pass(at: Token) -> tuple[Value, Statement, Statement]:
    """A flag that holds only in a loop's first pass, its declaration, and the statement that clears it."""
    first = tree.reference(build.temporary(at, "isFirstPass", BOOL))
    cleared = tree.Assign(BOOL, [first, build.boolean(False)], "=")
    return first, tree.Declare(at, first.variable, build.boolean(True)), tree.Evaluate(at, cleared)


def _tested_last(loop: tree.Loop, body: tree.Block, effects: Effects) -> list[Statement]:
    at = loop.at
    if not jumps_in(body.body, "continue"):
        statements = _ending_with(body, _exit_unless(loop, effects))
        is_once = (
            isinstance(loop.condition, tree.Literal) and not loop.condition.value and not jumps_in(body.body, "break")
        )
        return (
            [body] if is_once else [tree.Loop(at, build.boolean(True), evolve(body, body=statements), hint=loop.hint)]
        )
    # A test before each `continue` could not leave the loop from within a `switch`.
    assert loop.condition
    first, declaration, started = _first_pass(at)
    plain = evolve(loop, condition=tree.Operator(BOOL, [first, loop.condition], "||"))
    return [declaration, *_tested_first(plain, evolve(body, body=[started, *body.body]), effects)]
