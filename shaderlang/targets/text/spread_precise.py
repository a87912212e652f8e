"""Make each operation on floats `precise` in a function that is marked so, or that may compute a precise variable.

In GLSL and HLSL the word stands on variables, and does not reach into the functions that are called.

    [precise] fn Area(a, b) { return a * b; }  ->  return precise_multiply(a, b), which has `[precise] let result`

Runs first. Afterwards only variables need the mark.
"""

from __future__ import annotations

from shaderlang.ir import operations as ops
from shaderlang.ir import tree
from shaderlang.ir.analysis.call_graph import reached_from
from shaderlang.ir.attribute_values import Attributes
from shaderlang.ir.attributes import PRECISE
from shaderlang.ir.build import declare, local, returning
from shaderlang.ir.operation import Family, Purity
from shaderlang.ir.tree import Apply, Function, Signature, Value
from shaderlang.ir.types import scalar_of
from shaderlang.ir.visitor import Traverser
from shaderlang.passes.module import Module
from shaderlang.passes.rewriters import ModuleRewriter

_ROUNDING = (Family.ARITHMETIC, Family.MATRIX, Family.MATH)
_NAMES = {
    ops.ADD: "add",
    ops.SUBTRACT: "subtract",
    ops.MULTIPLY: "multiply",
    ops.DIVIDE: "divide",
    ops.REMAINDER: "mod",
}


def spread_precise(module: Module) -> None:
    starts: list[Signature] = []
    for function in module.reached():
        if PRECISE in function.signature.attributes:
            starts.append(function.signature)
        elif _Marks(function).found:
            starts += function.summary.callees
    _Spreader(module, {each.signature for start in starts for each in reached_from(start, module.functions)}).run()
    for stage in module.stages:
        module.find_helpers(stage)


class _Marks(Traverser):
    """Whether a function gives a value to a precise variable."""

    def __init__(self, function: Function) -> None:
        self.found = any(PRECISE in variable.attributes for variable in function.summary.written)
        self.body(function.body)

    def visit_declare(self, node: tree.Declare) -> None:
        self.found |= PRECISE in node.variable.attributes


class _Spreader(ModuleRewriter):
    def __init__(self, module: Module, precise: set[Signature]) -> None:
        super().__init__(module)
        self._precise = precise

    def concerns(self, function: Function) -> bool:
        return function.signature in self._precise

    def visit_apply(self, node: Apply) -> Value:
        operation, arguments = node.operation, [self.value(each) for each in node.arguments]
        if (
            operation.family not in _ROUNDING
            or operation.purity is not Purity.PURE
            or not scalar_of(node.type).is_float
        ):
            return node.with_arguments(arguments)
        key = (operation, node.type, *[each.type for each in arguments])
        return self.module.call(self.helper(key, lambda: self._define(node)), *arguments)

    def _define(self, node: Apply) -> Signature:
        parameters = [local(name, each.type) for name, each in zip("abc", node.arguments)]
        result = local("result", node.type)
        result.root.attributes = Attributes()
        result.root.attributes.add(PRECISE, True)
        body = [declare(result, node.with_arguments(parameters)), returning(result)]
        name = f"precise_{_NAMES.get(node.operation, node.operation.name)}"
        return self.module.define(name, [each.root for each in parameters], node.type, body)
