"""Spells lowered statements. The formatter indents them and breaks long lines."""

from __future__ import annotations

from collections.abc import Sequence

from shaderlang.glsl.ir import tree
from shaderlang.glsl.ir.symbols import Function, Storage
from shaderlang.glsl.ir.tree import Body, Statement
from shaderlang.glsl.ir.types import UINT
from shaderlang.glsl.lower.flow import declarations_of
from shaderlang.glsl.lower.sides import is_bare
from shaderlang.glsl.preprocess.conditions import Condition
from shaderlang.glsl.problems import Problem
from shaderlang.glsl.write.conditions import condition_text
from shaderlang.glsl.write.lines import Line, add_comment, assertion, attributes, is_only_code
from shaderlang.glsl.write.qualifiers import variable_attributes
from shaderlang.glsl.write.values import Values

_NESTING = (tree.If, tree.Loop, tree.Range, tree.Switch, tree.Block)


class Statements:
    def __init__(self, values: Values, function: Function, condition: Condition) -> None:
        self._values = values
        self._context = values.context
        self._function = function
        self._condition = condition
        #: The conditionals that have been written as a `const if`, which can follow an `else` without braces.
        self._chains: set[Statement] = set()
        self._interface = self._context.interface if function in self._context.entry.mains else None

    def lines(self, body: Body) -> list[str]:
        """A mistake that shows only now fails the side that it is on."""
        lines: list[str] = []
        try:
            self._add(lines, body)
        except Problem as problem:
            return self._failure(problem)
        return lines

    def _add(self, lines: list[str], body: Body) -> None:
        for statement in body:
            if isinstance(statement, tree.Comment):
                add_comment(lines, statement.text, statement.is_trailing)
            else:
                self._values.at = statement.at
                lines += [
                    each if isinstance(each, Line) else Line.of(each, statement.at)
                    for each in self._statement(statement)
                ]

    def _inner(self, body: Body) -> list[str]:
        lines: list[str] = []
        self._add(lines, body)
        return lines

    def _failure(self, problem: Problem) -> list[str]:
        self._context.written.failures.append((self._condition, problem, self._function))
        return [assertion(problem)]

    def _statement(self, statement: Statement) -> Sequence[str]:
        values = self._values
        match statement:
            case tree.Evaluate():
                return self._evaluation(statement.value)
            case tree.Declare():
                return [self._declaration(statement)]
            case tree.Block():
                return ["{", *self._inner(statement.body), "}"]
            case tree.If():
                return self._if(statement)
            case tree.Loop():
                assert statement.condition
                return [
                    f"{attributes([statement.hint])}while ({values.text(statement.condition)})",
                    *self._body(statement.body),
                ]
            case tree.Range():
                return [f"{attributes([statement.hint])}for {self._range(statement)}", *self._body(statement.body)]
            case tree.Switch():
                return [
                    f"switch ({values.text(statement.selector, False)})",
                    "{",
                    *[line for each in statement.cases for line in self._case(each)],
                    "}",
                ]
            case tree.Return(value=tree.Value() as value):
                return [f"return {values.text(value)};"]
            case tree.Return():
                return self._interface.leaving() if self._interface else ["return;"]
            case tree.Jump():
                interface = self._context.interface if statement.ends_ray else None
                closing = interface.before_ray_ends(self._function, statement.at) if interface else []
                return [*closing, f"{statement.word};"]
            case tree.Conditional():
                return self._conditional(statement)
            case tree.Failure():
                return self._failure(statement.problem)
        raise AssertionError(type(statement).__name__)

    def _evaluation(self, value: tree.Value) -> list[str]:
        values = self._values
        if isinstance(value, tree.Intrinsic) and tree.Trait.WAITS in value.traits:
            if self._context.entry.stage == "tesc" and not self._context.is_header:
                # No invocation of a control stage reads another's outputs, so none has anything to wait for.
                return []
        if not isinstance(value, tree.Assign):
            return [f"{values.text(value)};"]
        place, operand = value.operands
        if values.is_atomic(place):
            stored = (
                operand if value.operator == "=" else tree.Operator(place.type, [place, operand], value.operator[:-1])
            )
            return [f"{values.place(place)}.Store({values.text(stored)});"]
        is_shift = value.operator in ("<<=", ">>=")
        return [
            f"{values.place(place)} {value.operator} {values.index(operand) if is_shift else values.text(operand)};"
        ]

    def _declaration(self, statement: tree.Declare) -> str:
        variable, values = statement.variable, self._values
        name, words = values.locals[variable], variable_attributes(variable)
        is_fixed = "const" in variable.qualifiers and statement.value is not None and not variable.is_reassigned
        is_plain = not (words or variable.hides or variable.is_hidden)
        is_constant = variable.storage is Storage.CONSTANT or (is_fixed and is_plain)
        head = f"const {name}" if is_constant else f"{attributes(words)}let {name}"
        if statement.value:
            return f"{head} = {values.text(statement.value, is_placed=False)};"
        return f"{head}: {values.type(variable.type)};"

    def _range(self, loop: tree.Range) -> str:
        values = self._values
        first, end = values.siblings([loop.first, loop.end])
        step = f" : {values.text(loop.step)}" if loop.step else ""
        if loop.variable.type is UINT and first.is_untyped and end.is_untyped:
            first = values.code(loop.first)
        return f"{values.locals[loop.variable]} in {first.text} -> {end.text}{step}"

    def _body(self, block: tree.Block, is_followed: bool = False) -> list[str]:
        """`is_followed` by an `else`, which an `if` within it would take."""
        lines, only = self._inner(block.body), _only(block.body)
        if block.has_braces or only is None or isinstance(only, tree.Declare) or _hint_of(only):
            is_bare_body = False
        else:
            is_bare_body = _is_one_line(lines) or (isinstance(only, _NESTING) and not is_followed)
        return lines if is_bare_body else ["{", *lines, "}"]

    def _if(self, statement: tree.If) -> list[str]:
        otherwise = statement.otherwise
        lines = [
            f"if ({self._values.text(statement.condition)})",
            *self._body(statement.then, is_followed=otherwise is not None),
        ]
        return [*lines, "else", *self._body(otherwise)] if otherwise else lines

    def _case(self, case: tree.Case) -> list[str]:
        lines: list[str] = []
        add_comment(lines, case.before)
        labels = ", ".join([self._values.text(each) for each in case.labels if each])
        head, body = "default:" if None in case.labels else f"case {labels}:", self._inner(case.body)
        if None in case.labels and labels:
            lines.append(f"// Also for {labels}.")
        if len(body) < 2 and is_only_code(body):
            return [*lines, Line.of(f"{head} {{ {''.join(body)} }}", case.at)]
        return [*lines, head, "{", *body, "}"]

    def _conditional(self, statement: tree.Conditional) -> list[str]:
        outer, condition = self._condition, statement.condition
        sides = []
        for test, body in ((condition, statement.then), (~condition, statement.otherwise)):
            self._condition = outer & test
            sides.append((body, self.lines(body)))
        self._condition = outer
        if sides[0][1] == sides[1][1]:
            return sides[0][1]
        comments: list[str] = []
        if not tree.without_comments(statement.then):
            condition, comments, sides = ~condition, sides[0][1], sides[1:]
        elif not tree.without_comments(statement.otherwise):
            comments = sides.pop()[1]
        if not tree.without_comments(sides[0][0]):
            return comments + sides[0][1]
        lines = [f"const if ({condition_text(self._context, condition)})"]
        for index, (body, inner) in enumerate(sides):
            only = _only(body)
            is_chain = index == 1 and only is body[0] and only in self._chains
            needs_scope = any(each.variable.outlives_side for each in declarations_of(body)) and is_bare(body)
            lines += ["else"] if index else []
            lines += inner if (only and _is_one_line(inner)) or is_chain or needs_scope else ["{", *inner, "}"]
        self._chains.add(statement)
        return lines + comments


def _only(body: Body) -> Statement | None:
    statements = tree.without_comments(body)
    return statements[0] if len(statements) == 1 else None


def _hint_of(statement: Statement) -> str:
    return statement.hint if isinstance(statement, (tree.Loop, tree.Range)) else ""


def _is_one_line(lines: Sequence[str]) -> bool:
    return sum(isinstance(each, Line) for each in lines) == 1
