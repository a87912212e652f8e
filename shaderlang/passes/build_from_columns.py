"""Build matrices from their columns, where a target has none of GLSL's other ways.

    mat3(m)  ->  mat3_from_mat4(m), which returns mat3(m[0].xyz, m[1].xyz, m[2].xyz)

Leaves no diagonal matrix, no outer product, no conversion of one matrix to another, and no division of one.
"""

from __future__ import annotations

from collections.abc import Callable

from shaderlang.ir import operations as ops
from shaderlang.ir import tree
from shaderlang.ir.analysis.inventory import inventory
from shaderlang.ir.build import apply, components, converted, local, part, resized, returning, type_word
from shaderlang.ir.tree import Apply, Constant, Function, Signature, Value
from shaderlang.ir.types import Matrix, indexable
from shaderlang.passes.module import Module
from shaderlang.passes.rewriters import ModuleRewriter

LOWERED = (ops.DIAGONAL, ops.RESIZE, ops.MATRIX_OVER_SCALAR, ops.OUTER_PRODUCT)


def build_from_columns(module: Module) -> None:
    _Columns(module).run_keeping()


class _Columns(ModuleRewriter):
    def concerns(self, function: Function) -> bool:
        converts = any(isinstance(each.type, Matrix) for each in inventory(function).conversions)
        return converts or not function.summary.operations.keys().isdisjoint(LOWERED)

    def visit_apply(self, node: Apply) -> Value:
        type = node.type
        if not isinstance(type, Matrix) or node.operation not in LOWERED:
            return super().visit_apply(node)

        def identity(column: int) -> list[int]:
            return [int(row == column) for row in range(type.rows)]

        def diagonal(column: int, value: Value) -> Value:
            return tree.Construct(
                type.element, [value if one else Constant(type.scalar, 0.0) for one in identity(column)]
            )

        def resize(column: int, source: Value) -> Value:
            if column >= indexable(source.type).length:
                return Constant(type.element, tuple(map(float, identity(column))))
            return resized(part(source, column), type.rows, identity(column))

        def divide(column: int, source: Value, divisor: Value) -> Value:
            return apply(ops.DIVIDE, part(source, column), tree.Construct(type.element, [divisor]))

        def scale(column: int, left: Value, right: Value) -> Value:
            return apply(ops.MULTIPLY, left, tree.Construct(type.element, [components(right, [column])]))

        arguments = [self.value(argument) for argument in node.arguments]
        if node.operation is ops.OUTER_PRODUCT:
            return self._call(f"outer_product_{type_word(type)}", type, scale, *arguments)
        if node.operation is ops.MATRIX_OVER_SCALAR:
            return self._call(f"divide_{type_word(type)}", type, divide, *arguments)
        name = f"{type_word(type)}_from_{type_word(arguments[0].type)}"
        return self._call(name, type, diagonal if node.operation is ops.DIAGONAL else resize, *arguments)

    def visit_convert(self, node: tree.Convert) -> Value:
        type = node.type
        if not isinstance(type, Matrix):
            return super().visit_convert(node)
        name = f"{type_word(type)}_from_{type_word(node.operand.type)}"
        return self._call(name, type, lambda i, m: converted(type.element, part(m, i)), self.value(node.operand))

    def _call(self, name: str, type: Matrix, column: Callable[..., Value], *arguments: Value) -> Value:
        def make() -> Signature:
            parameters = [local("x" if each.type.size else "m", each.type) for each in arguments]
            result = tree.Construct(type, [column(index, *parameters) for index in range(type.columns)])
            return self.module.define(name, [each.root for each in parameters], type, [returning(result)])

        return self.module.call(self.helper(name, make), *arguments)
