"""Splits a body into the pieces that options can act on one by one.

Forty `const if`s in a row are forty pieces with two cases each, not one with 2^40. A piece depends on the options
that it reads itself, on the `const if`s around it, and on the declarations that it names.
"""

from __future__ import annotations

import re
from bisect import bisect_right
from collections.abc import Sequence

from shaderlang.records import record
from shaderlang.source import Span
from shaderlang.syntax import ast


@record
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
        scope: dict[str, list[Unit]] = {}
        for function in functions:
            statements = function.body.statements if function.body else ()
            for statement in statements:
                self._add(statement, scope, (), ())
            has_result = function.result is not None or len(functions) > 1
            self.may_miss_return |= has_result and not (statements and isinstance(statements[-1], ast.Return))
        self._starts = [unit.span.start for unit in self.all]

    def at(self, span: Span) -> Unit | None:
        index = bisect_right(self._starts, span.start) - 1
        unit = self.all[index] if index >= 0 else None
        return unit if unit and unit.span.source is span.source and span.start < unit.span.end else None

    def first_in(self, span: Span) -> Unit | None:
        return self.at(span) or next((unit for unit in self.all if span.start <= unit.span.start < span.end), None)

    def _unit(
        self, span: Span, scope: dict[str, list[Unit]], guards: tuple[Unit, ...], conditions: tuple[Unit, ...]
    ) -> Unit:
        words = dict.fromkeys(re.findall(r"\w+", span.spelling))
        self.all.append(Unit(span, guards, conditions, [unit for word in words for unit in scope.get(word, ())]))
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
            # Its labels are checked against each other, so it is all one piece.
            self.flow |= dict.fromkeys([*guards, *conditions, self._unit(node, scope, guards, conditions)])
        else:
            unit = self._unit(node, scope, guards, conditions)
            if isinstance(node, (ast.Return, ast.Jump)):
                self.flow |= dict.fromkeys([*guards, *conditions])
            elif isinstance(node, ast.Binding):
                unit.name = node.name
                scope[node.name.text] = [*(scope.get(node.name.text, ()) if is_arm else ()), unit]
