"""Takes assignments out of expressions, since SL has them only as statements.

    x = a[i++] + f(n -= 2);   ->   n -= 2; x = a[i] + f(n); i += 1;

An operand that is evaluated before such an effect keeps its value in a variable, if the effect could change it.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection, Sequence

from attrs import evolve

from shaderlang.glsl.ir import build, tree
from shaderlang.glsl.ir.effects import Effects, Places, place_of, written_operands
from shaderlang.glsl.ir.symbols import Storage
from shaderlang.glsl.ir.tree import Statement, Value
from shaderlang.glsl.ir.types import Pointer, is_resource
from shaderlang.glsl.preprocess.lexer import Token

_HOISTED = (tree.Assign, tree.Comma, tree.Bind)
_PATHS = (tree.Member, tree.Swizzle, tree.Index)


def needs_statements(value: Value, effects: Effects) -> bool:
    return any(
        isinstance(part, _HOISTED) or (isinstance(part, tree.Call) and _late_arguments(part, effects))
        for part in tree.parts_of(value)
    )


def _late_arguments(call: tree.Call, effects: Effects) -> list[int]:
    """The variables that a later argument changes. glslang reads those only after it has evaluated all arguments."""
    return [
        index
        for index, (parameter, argument) in enumerate(zip(call.function.parameters, call.operands[:-1]))
        if "const" not in parameter.qualifiers
        and (place := place_of(argument))
        and not all(map(build.is_repeatable, call.operands[index + 1 :]))
        and place in effects.of(*call.operands[index + 1 :])[1]
    ]


class Hoister:
    """Lowers the values of one statement. `before` gathers what must run first."""

    def __init__(self, effects: Effects, at: Token) -> None:
        self._effects = effects
        self._at = at
        self.before: list[Statement] = []

    def _inner(self) -> Hoister:
        return Hoister(self._effects, self._at)

    def postponing(self, value: Value) -> tuple[Value, list[Statement]]:
        """Without the `i++` whose step can as well follow the whole statement, and those steps."""
        parts = tree.parts_of(value)
        if not any(isinstance(part, tree.Assign) and part.is_postfix for part in parts[1:]):
            return value, []
        counts = Counter([part.variable for part in parts if isinstance(part, tree.Reference)])
        steps: list[Statement] = []

        def without_steps(part: Value) -> Value:
            if (
                isinstance(part, tree.Assign)
                and part.is_postfix
                and isinstance(place := part.operands[0], tree.Reference)
            ):
                if place.variable.storage is Storage.LOCAL and counts[place.variable] == 1:
                    steps.append(tree.Evaluate(self._at, part))
                    return place
            certain = 1 if tree.skips_operands(part) else len(part.operands)
            return tree.with_operands(
                part, [*[without_steps(each) for each in part.operands[:certain]], *part.operands[certain:]]
            )

        return without_steps(value), steps

    def run(self, value: Value) -> None:
        """For its effects alone."""
        if isinstance(value, tree.Assign):
            self._assign(value, is_read=False)
        elif isinstance(value, tree.Comma):
            for operand in value.operands:
                self.run(operand)
        elif isinstance(value, tree.Bind):
            self.before.append(tree.Declare(self._at, value.variable, self.value(value.operands[0])))
            self.run(value.operands[1])
        elif build.is_repeatable(value):
            return
        elif tree.skips_operands(value):
            arms = [self._inner() for _ in value.operands[1:]]
            for arm, operand in zip(arms, value.operands[1:]):
                arm.run(operand)
            self._branch(value, self.value(value.operands[0]), arms)
        elif isinstance(value, (tree.Call, tree.Atomic)) or (
            isinstance(value, tree.Intrinsic) and not build.is_repeatable(evolve(value, operands=()))
        ):
            self.before.append(tree.Evaluate(self._at, self.value(value)))
        else:
            for operand in value.operands:
                self.run(operand)

    def value(self, value: Value) -> Value:
        if not needs_statements(value, self._effects):
            return value
        if isinstance(value, tree.Assign):
            return self._assign(value, is_read=True)
        if isinstance(value, tree.Comma):
            for operand in value.operands[:-1]:
                self.run(operand)
            return self.value(value.operands[-1])
        if isinstance(value, tree.Bind):
            self.before.append(tree.Declare(self._at, value.variable, self.value(value.operands[0])))
            return self.value(value.operands[1])
        if tree.skips_operands(value) and any(needs_statements(each, self._effects) for each in value.operands[1:]):
            return self._choice(value)
        if isinstance(value, tree.Call) and (late := _late_arguments(value, self._effects)):
            return tree.with_operands(value, self._operands(value.operands, [*written_operands(value), *late], True))
        places = [0] if isinstance(value, _PATHS) else written_operands(value)
        return tree.with_operands(value, self._operands(value.operands, places))

    def _operands(self, operands: Sequence[Value], places: Collection[int], fixes_all: bool = False) -> list[Value]:
        last = max([index for index, each in enumerate(operands) if needs_statements(each, self._effects)], default=-1)
        last = len(operands) if fixes_all else last
        # What the operands after each may write, as far as the last that needs statements.
        changes: list[Places] = [set()]
        for operand in reversed(operands[1 : last + 1]):
            changes.append(changes[-1] | self._effects.of(operand)[1])
        changes.reverse()
        lowered = []
        for index, operand in enumerate(operands):
            operand = self.value(operand)
            if index < last:
                later = changes[index]
                is_place = index in places or is_resource(operand.type)
                operand = self._fixed_place(operand, later) if is_place else self._fixed(operand, later)
            lowered.append(operand)
        return lowered

    def _fixed(self, value: Value, changes: Places, name: str = "earlier") -> Value:
        """The value as it is now, whatever follows."""
        reads, writes = self._effects.of(value)
        return self._named(value, name) if reads & changes or writes else value

    def _fixed_place(self, place: Value, changes: Places) -> Value:
        if not isinstance(place, _PATHS):
            return place if isinstance(place, tree.Reference) else self._fixed(place, changes)
        fix = self._fixed if isinstance(place.operands[0].type, Pointer) else self._fixed_place
        base = fix(place.operands[0], changes)
        return tree.with_operands(place, [base, *[self._fixed(each, changes, "index") for each in place.operands[1:]]])

    def _named(self, value: Value, name: str) -> Value:
        variable = build.temporary(self._at, name, value.type)
        self.before.append(tree.Declare(self._at, variable, evolve(value, is_grouped=False)))
        return tree.reference(variable)

    def _assign(self, assign: tree.Assign, is_read: bool) -> Value:
        place, value = self._operands(assign.operands, [0])
        target = {place_of(place) or ()}
        changes = self._effects.of(value)[1]
        variable = tree.variable_of(place)
        if is_read or (assign.operator != "=" and not build.is_repeatable(place)):
            place = self._fixed_place(place, changes | target)
        if assign.operator != "=" and changes & target:
            # glslang reads the target after the right side has run, and SL before.
            place = self._fixed_place(place, changes)
            value = self._named(value, "operand")
        result = place
        if is_read and assign.is_postfix:
            result = self._named(place, "old")
        elif is_read and not (
            variable and variable.storage in (Storage.LOCAL, Storage.GLOBAL) and target == {variable.key}
        ):
            if assign.operator != "=":
                value, assign = (
                    tree.Operator(place.type, [place, value], assign.operator[:-1]),
                    evolve(assign, operator="="),
                )
            result = value = value if isinstance(value, tree.Literal) else self._named(value, "value")
        self.before.append(tree.Evaluate(self._at, evolve(assign, operands=[place, value], is_postfix=False)))
        return result

    def _choice(self, value: Value) -> Value:
        condition = self.value(value.operands[0])
        variable = build.temporary(self._at, "chosen" if isinstance(value, tree.Choice) else "holds", value.type)
        result = tree.reference(variable)
        self.before.append(tree.Declare(self._at, variable, None if isinstance(value, tree.Choice) else condition))
        arms = [self._inner() for _ in value.operands[1:]]
        for arm, operand in zip(arms, value.operands[1:]):
            arm.run(tree.Assign(value.type, [result, operand], "="))
        self._branch(value, condition if isinstance(value, tree.Choice) else result, arms)
        return result

    def _branch(self, value: Value, condition: Value, arms: Sequence[Hoister]) -> None:
        is_or = isinstance(value, tree.Operator) and value.operator == "||"
        blocks = [tree.Block(self._at, arm.before, has_braces=False) for arm in arms]
        self.before.append(tree.If(self._at, build.negation(condition) if is_or else condition, *blocks))
