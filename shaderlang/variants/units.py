"""Splits a body into the pieces that options can act on one by one.

Forty `const if`s in a row are forty pieces with two cases each, not one with 2^40. A piece depends on the options
that it reads itself, on the `const if`s around it, and on the declarations that it names.
"""

from __future__ import annotations

import re
from bisect import bisect_left, bisect_right
from collections.abc import Sequence

import attrs

from shaderlang.ir.operations import FUNCTIONS
from shaderlang.source import Span
from shaderlang.syntax import ast


@attrs.define(eq=False)
class Unit:
    """A statement that holds no other, or the head of one that does."""

    span: Span
    #: The conditions of the `const if`s that decide whether it is checked.
    guards: tuple[Unit, ...]
    #: The conditions that, if they fold, decide whether it is kept.
    conditions: tuple[Unit, ...]
    #: The declarations that its names may refer to.
    declarations: Sequence[Unit]
    #: The name that it declares.
    name: ast.Name | None = None


class Units:
    def __init__(self, functions: Sequence[ast.Function]) -> None:
        """Takes a function, or the blocks of a pipeline, which share a scope."""
        self.all: list[Unit] = []
        #: The conditions on which it depends whether a statement can be reached.
        self.flow: dict[Unit, None] = {}
        #: Whether those can make the difference between a `return` and none.
        self.may_miss_return = False
        #: The innermost `switch` that each piece stands in.
        self._switch_around: dict[Unit, Unit | None] = {}
        self._switch: Unit | None = None
        scope: dict[str, list[Unit]] = {}
        for function in functions:
            statements = function.body.statements if function.body else ()
            for statement in statements:
                self._add(statement, scope, (), ())
            has_result = function.result is not None or len(functions) > 1
            self.may_miss_return |= has_result and not any(map(_always_returns, statements))
        self._starts = [unit.span.start for unit in self.all]

    def at(self, span: Span) -> Unit | None:
        index = bisect_right(self._starts, span.start) - 1
        unit = self.all[index] if index >= 0 else None
        while unit and not unit.span.holds(span):
            unit = self._switch_around[unit]
        return unit

    def first_in(self, span: Span) -> Unit | None:
        index = bisect_left(self._starts, span.start)
        return self.all[index] if index < len(self.all) and self._starts[index] < span.end else self.at(span)

    def _unit(
        self,
        span: Span,
        scope: dict[str, list[Unit]],
        guards: tuple[Unit, ...],
        conditions: tuple[Unit, ...],
        own_parts: Sequence[Span] = (),
    ) -> Unit:
        words = dict.fromkeys(word for part in own_parts or [span] for word in re.findall(r"\w+", part.spelling))
        self.all.append(Unit(span, guards, conditions, [unit for word in words for unit in scope.get(word, ())]))
        self._switch_around[self.all[-1]] = self._switch
        return self.all[-1]

    def _add(
        self,
        node: ast.Statement,
        scope: dict[str, list[Unit]],
        guards: tuple[Unit, ...],
        conditions: tuple[Unit, ...],
        is_arm: bool = False,
    ) -> None:
        """`is_arm` says that it is all of an arm of a `const if`, and so declares its name only at times."""
        if isinstance(node, ast.Block):
            inner = dict(scope)
            for statement in node.statements:
                self._add(statement, inner, guards, conditions)
        elif isinstance(node, ast.ConstIf):
            for condition, arm in ast.arms(node.chain):
                guards += (self._unit(condition, scope, guards, conditions),) if condition else ()
                self._add(arm, scope, guards, conditions, is_arm=True)
        elif isinstance(node, ast.If):
            for condition, arm in ast.arms(node):
                conditions += (self._unit(condition, scope, guards, conditions),) if condition else ()
                self._add(arm, dict(scope), guards, conditions)
        elif isinstance(node, (ast.While, ast.For)):
            start = node.attributes[0].start if node.attributes else node.start
            head = self._unit(Span(node.source, start, node.body.start), scope, guards, conditions)
            if isinstance(node, ast.For):
                head.name, scope = node.name, scope | {node.name.text: [head]}
            else:
                self.flow |= dict.fromkeys([*guards, *conditions, head])
            self._add(node.body, dict(scope), guards, (*conditions, head))
        elif isinstance(node, ast.Switch):
            # Its labels are checked against each other, so they are one piece: all of it that is in no other.
            parts = [node.selector, *(label for case in node.cases for label in case.labels)]
            head = self._unit(node, scope, guards, conditions, parts)
            outer, self._switch = self._switch, head
            self.flow |= dict.fromkeys([*guards, *conditions, head])
            for case in node.cases:
                self._add(case.body, dict(scope), (*guards, head), conditions)
            self._switch = outer
        else:
            unit = self._unit(node, scope, guards, conditions)
            if isinstance(node, (ast.Return, ast.Jump)):
                self.flow |= dict.fromkeys([*guards, *conditions])
            elif _may_end_invocation(node):
                self.flow |= dict.fromkeys([*guards, *conditions, unit])
            elif isinstance(node, ast.Binding):
                unit.name = node.name
                scope[node.name.text] = [*(scope.get(node.name.text, ()) if is_arm else ()), unit]


def _may_end_invocation(node: ast.Statement) -> bool:
    """Whether it calls an intrinsic that does not return, unless some declaration hides that."""
    call = node.expression if isinstance(node, ast.Evaluate) else None
    intrinsic = FUNCTIONS.get(call.callee.spelling) if isinstance(call, ast.Call) else None
    return intrinsic is not None and not intrinsic.returns


def _always_returns(node: ast.Statement) -> bool:
    """Whether its form alone shows that, under any options."""
    if isinstance(node, ast.Block):
        return any(map(_always_returns, node.statements))
    if isinstance(node, (ast.If, ast.ConstIf)):
        arms = list(ast.arms(node.chain if isinstance(node, ast.ConstIf) else node))
        return arms[-1][0] is None and all(_always_returns(arm) for _, arm in arms)
    return isinstance(node, ast.Return)
