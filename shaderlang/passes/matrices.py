"""Build matrices from their columns, where a target has none of GLSL's other ways.

    mat3(m)  ->  mat3_from_mat4(m), which returns mat3(m[0].xyz, m[1].xyz, m[2].xyz)

Leaves no diagonal matrix, no conversion of one matrix to another, and no division of one.
"""

from __future__ import annotations

from collections.abc import Callable

from shaderlang.ir import tree
from shaderlang.ir.tree import Constant, Operation, Signature, Value
from shaderlang.ir.types import Matrix
from shaderlang.passes.building import apply, converted, local, part, resized, returning, type_word
from shaderlang.passes.module import Module, Pass


def build_from_columns(module: Module) -> None:
    _Columns(module).run()


class _Columns(Pass):
    def operation(self, node: Operation) -> Value:
        type = node.type
        if not isinstance(type, Matrix) or node.name not in ("diagonal", "resize", "matrix/scalar"):
            return super().operation(node)

        def identity(column: int) -> list[int]:
            return [int(row == column) for row in range(type.rows)]

        def diagonal(column: int, value: Value) -> Value:
            return tree.Construct(
                type.element, [value if one else Constant(type.scalar, 0.0) for one in identity(column)]
            )

        def resize(column: int, source: Value) -> Value:
            assert isinstance(source.type, Matrix)
            if column >= source.type.columns:
                return Constant(type.element, tuple(map(float, identity(column))))
            return resized(part(source, column), type.rows, identity(column))

        def divide(column: int, source: Value, divisor: Value) -> Value:
            return apply("/", part(source, column), tree.Construct(type.element, [divisor]))

        arguments = [self.value(argument) for argument in node.arguments]
        if node.name == "matrix/scalar":
            return self._call(f"divide_{type_word(type)}", type, divide, *arguments)
        name = f"{type_word(type)}_from_{type_word(arguments[0].type)}"
        return self._call(name, type, diagonal if node.name == "diagonal" else resize, *arguments)

    def convert(self, node: tree.Convert) -> Value:
        type = node.type
        if not isinstance(type, Matrix):
            return super().convert(node)
        name = f"{type_word(type)}_from_{type_word(node.operand.type)}"
        return self._call(name, type, lambda i, m: converted(type.element, part(m, i)), self.value(node.operand))

    def _call(self, name: str, type: Matrix, column: Callable[..., Value], *arguments: Value) -> Value:
        def make() -> Signature:
            parameters = [local("x" if each.type.size else "m", each.type) for each in arguments]
            result = tree.Construct(type, [column(index, *parameters) for index in range(type.columns)])
            return self.module.define(name, [each.root for each in parameters], type, [returning(result)])

        return self.module.call(self.helper(name, make), *arguments)
