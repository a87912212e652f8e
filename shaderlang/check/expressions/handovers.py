"""The methods of mesh outputs, acceleration structures and ray queries."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING, Final

from shaderlang.check.expressions import calls, intrinsic_calls, literals, matching
from shaderlang.diagnostics.wording import misspelt, quoted
from shaderlang.ir import operations as ops
from shaderlang.ir import tree
from shaderlang.ir.analysis.effects import may_have_effects
from shaderlang.ir.operation import Family, Operation
from shaderlang.ir.prototypes import type_of
from shaderlang.ir.tree import Apply, Constant, Value, as_place
from shaderlang.ir.types import MESH_PRIMITIVES, U32, VOID, MeshOutput, indexable, vector
from shaderlang.source import Span
from shaderlang.syntax import ast

if TYPE_CHECKING:
    from shaderlang.check.expressions.checking import Checker

_ARRAYS: Final = {ops.SET_VERTEX: "vertices", ops.SET_PRIMITIVE: "primitives"}

#: A ray has at most one flag of each group.
_EXCLUSIVE_FLAGS = [
    ["Opaque", "NoOpaque", "CullOpaque", "CullNoOpaque"],
    ["SkipTriangles", "SkipAABBs"],
    ["SkipTriangles", "CullBackFacingTriangles", "CullFrontFacingTriangles"],
]


def call(checker: Checker, method: Operation, base: Value, node: ast.Call) -> Value:
    if isinstance(base.type, MeshOutput) and method is not ops.SET_COUNTS:
        return _mesh_write(checker, method, base, base.type, node)
    parameters = method.prototype.parameters
    optional = [each.name for each in parameters if each.name in ops.RAY_DEFAULTS]
    required = parameters[: len(parameters) - len(optional)]
    named = _named(checker, method, optional, node)
    positional = node.arguments[: len(node.arguments) - len(named)]
    if len(positional) != len(required):
        usage = f"it is `{method.word}({', '.join([each.text.partition(':')[0] for each in required])})`"
        usage += f", and then takes {quoted(optional)} by name" * bool(optional)
        calls.check_alone(checker, node.arguments)
        raise calls.miscounted(checker, node, method.word, len(required), len(positional), note=usage)
    given = [each for each in parameters if each in required or each.name in named]
    nodes = [*positional, *[named[name] for name in optional if name in named]]
    _, values = intrinsic_calls.typed_arguments(checker, method, given, nodes)
    by_parameter = dict(zip(given, values))
    if list(named) != [name for name in optional if name in named] and any(
        map(may_have_effects, values[len(required) :])
    ):
        message = f"these arguments have effects, so give them in the order {quoted(optional)}"
        raise checker.error("invalid-argument", message, node.arguments[len(required)])
    arguments = [by_parameter.get(each) or Constant(U32, ops.RAY_DEFAULTS[each.name]) for each in parameters]
    if method.family is Family.ACCELERATION_STRUCTURE:
        _check_ray(checker, dict(zip(method.prototype.names, arguments)), named.get("flags", node), positional[2])
    return Apply(type_of(method.prototype.result, VOID), method, [base, *arguments], node)


def _check_ray(checker: Checker, arguments: dict[str, Value], flags: Span, start: Span) -> None:
    """Vulkan's rules, as far as the arguments are constants."""
    known = {name: value.data for name, value in arguments.items() if isinstance(value, Constant)}
    if not 0 <= known.get("tmin", 0) <= known.get("tmax", math.inf):
        raise checker.error("invalid-argument", "a ray needs `0 <= tmin <= tmax`", start)
    for group in _EXCLUSIVE_FLAGS:
        if len(given := [name for name in group if known.get("flags", 0) & ops.RAY_FLAGS[name]]) > 1:
            raise checker.error("invalid-argument", f"{quoted(given)} exclude each other", flags)


def _named(checker: Checker, method: Operation, optional: list[str], node: ast.Call) -> dict[str, ast.Expression]:
    named: dict[str, ast.Expression] = {}
    for argument in node.arguments:
        if not isinstance(argument, ast.Argument) or not argument.name:
            if named:
                raise checker.error("invalid-argument", "the named arguments come last", argument)
        elif argument.name.text in named:
            raise checker.error("invalid-argument", f"`{argument.name.text}` is given twice", argument.name)
        elif argument.name.text in optional:
            named[argument.name.text] = calls.without_mode(checker, argument, "in", may_be_named=True)
        else:
            raise checker.error(
                "invalid-argument",
                f"`{method.word}` takes no `{argument.name.text}` by name",
                argument.name,
                note=f"it takes {quoted(optional)}" if optional else None,
                replacement=misspelt(argument.name.text, optional),
            )
    return named


def _mesh_write(checker: Checker, method: Operation, base: Value, mesh: MeshOutput, node: ast.Call) -> Value:
    calls.expect_count(checker, node, method.word, 2)
    first, second = node.arguments
    index = matching.index(checker, checker.value(first), first)
    if method is ops.SET_INDICES:
        value = literals.offer(checker, checker.value(second), U32, second)
        size = value.type.size if value.type.size in MESH_PRIMITIVES.values() else MESH_PRIMITIVES["triangles"]
        value = matching.passed(checker, value, matching.Parameter(vector(U32, size), also_takes="integer"), second)
    elif field := mesh.by_name.get(_ARRAYS[method]):
        value = checker.typed(second, indexable(field.type).element)
    else:
        help = f"give it their type: `mesh_output[{mesh.vertex}, Face]`"
        raise checker.error("unknown-member", f"`{mesh}` has no values for each primitive", node.callee, help=help)
    return Apply(VOID, method, [base, index, value], node)


def as_assignment(node: Apply) -> tree.Assign:
    """What `SetVertex`, `SetPrimitive` and `SetIndices` stand for."""
    base, index, value = node.arguments
    assert isinstance(base.type, MeshOutput)
    if node.operation is ops.SET_INDICES:
        (field,) = [each for each in base.type.indices.values() if indexable(each.type).element is value.type]
    else:
        field = base.type.by_name[_ARRAYS[node.operation]]
    return tree.Assign(node.span, as_place(tree.part(tree.part(base, field, node.span), index, node.span)), value)
