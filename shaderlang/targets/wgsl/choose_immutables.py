"""Mark the locals that are declared with `let` rather than `var`.

A `let` cannot be written, and naga does not index one at run time. It also sees through one: to an `override`, and to
a constant index or shift count, which it refuses if that is out of range, even in a branch that never runs.

    let a = x + 1; let b = 0; b += a;  ->  let readonly a = x + 1; let b = 0; b += a;

Runs last.
"""

from __future__ import annotations

from shaderlang.ir import tree
from shaderlang.ir.operation import Family
from shaderlang.ir.tree import Apply, Body, Constant, Function, Place, Value, Variable
from shaderlang.ir.visitor import Traverser
from shaderlang.passes.module import Module
from shaderlang.passes.rewriters import StatementRewriter


def choose_immutables(module: Module) -> None:
    _Chooser(module).run_keeping()


class _Chooser(StatementRewriter):
    def function(self, function: Function) -> Body:
        #: The locals that only name constants.
        self._constants: set[Variable] = set()
        self._bounded: set[Variable | None] | None = None
        return super().function(function)

    def visit_declare(self, node: tree.Declare) -> Body:
        variable, value, summary = node.variable, node.value, self.current.summary
        if variable in summary.written or variable in summary.indexed or isinstance(value, tree.Undefined):
            return [node]
        if isinstance(value, Place) and value.root.space == "specialization":
            return [node]
        if self._constants.issuperset(_sources(value)):
            self._constants.add(variable)
            if self._is_bounded(variable):
                return [node]
        return [tree.Declare(node.span, variable, value, is_immutable=True)]

    def _is_bounded(self, variable: Variable) -> bool:
        if self._bounded is None:
            self._bounded = _Bounded(self.current.body).found
        return variable in self._bounded


def _sources(value: Value) -> list[Variable | None]:
    """The variables that a value is put together from, besides constants. `None` stands for anything computed."""
    if isinstance(value, tree.Construct):
        return [each for argument in value.arguments for each in _sources(argument)]
    return [] if isinstance(value, Constant) else [value.root if isinstance(value, Place) else None]


class _Bounded(Traverser):
    """Finds the variables that stand as an index or as the count of a shift."""

    def __init__(self, body: Body) -> None:
        self.found: set[Variable | None] = set()
        self.body(body)

    def visit_place(self, node: Place) -> None:
        self.found.update([step.root for step in node.path if isinstance(step, Place)])
        super().visit_place(node)

    def visit_extract(self, node: tree.Extract) -> None:
        if isinstance(node.step, Place):
            self.found.add(node.step.root)
        super().visit_extract(node)

    def visit_apply(self, node: Apply) -> None:
        if node.operation.family is Family.SHIFT:
            self.found.update(_sources(node.arguments[1]))
        super().visit_apply(node)
