"""Calls of types: conversions, and the constructors of vectors, matrices, arrays and structs."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from shaderlang import limits
from shaderlang.check.declarations import generics
from shaderlang.check.expressions import access, calls, folding, literals, matching, typenames
from shaderlang.check.expressions.literals import name_of
from shaderlang.check.expressions.matching import Parameter
from shaderlang.check.origins import Archetype, DeclaredStruct, declaration_of
from shaderlang.check.resolutions import MatrixTemplate, Template, VectorTemplate
from shaderlang.diagnostics import Reported
from shaderlang.diagnostics.wording import count, quoted
from shaderlang.ir import operations as ops
from shaderlang.ir import types
from shaderlang.ir.analysis.effects import may_have_effects
from shaderlang.ir.tree import Constant, Value
from shaderlang.ir.types import (
    F32,
    FLOAT_LITERAL,
    INT_LITERAL,
    U32,
    Array,
    Enum,
    Field,
    Matrix,
    Pointer,
    Scalar,
    Type,
    Vector,
    scalar_of,
)
from shaderlang.modules.index import Item, find_attribute
from shaderlang.syntax import ast

if TYPE_CHECKING:
    from shaderlang.check.expressions.checking import Checker


def construct(checker: Checker, type: Type, node: ast.Call) -> Value:
    if isinstance(type, Archetype):
        note = type.promise
        raise checker.error("invalid-constructor", f"`{type}` has no constructor", node.callee, note=note)
    if isinstance(type, DeclaredStruct) and type.is_plain:
        value = _struct(checker, type, node, {})
        return value if node.arguments else Constant(type, type.default)
    if type is U32 and checker.mode.types_literals and len(node.arguments) == 1:
        # Where literals are `i32`, this is the only way to write a large `u32`.
        if isinstance(number := node.arguments[0], ast.Number):
            literal = literals.untyped_number(checker, number)[0]
            if literal.type is INT_LITERAL:
                return literals.adapt(checker, literal, U32, number)
    values = checker.values(node.arguments, type.element if isinstance(type, Array) else None)
    return _from_values(checker, type, values, node)


def construct_inferred(checker: Checker, template: Template, node: ast.Call, expected: Type | None) -> Value:
    """A constructor that leaves out its element type, or an array's length."""
    if template.family not in ("vector", "matrix", "array"):
        return construct(checker, typenames.as_type(checker, template, node.callee), node)
    element_hint = (template.argument or expected.element) if isinstance(expected, Array) else None
    values: Sequence[Value] = checker.values(node.arguments, element_hint)
    if template.family == "array" or checker.mode.infers_constructors:
        values = checker.agreeing(values, node.arguments)
    scalar = literals.common_scalar(values)
    if not isinstance(template, (VectorTemplate, MatrixTemplate)):
        if not values:
            raise checker.error("invalid-constructor", "an array needs at least one element", node)
        firmest_first = sorted(values, key=literals.is_provisional)
        element = next((value.type for value in firmest_first if not value.type.is_literal), values[0].type)
        if element.is_literal and scalar:
            element = types.with_scalar(element, scalar)
        type = typenames.array_of(checker, template.argument or element, len(values), node)
        return _from_values(checker, type, values, node)
    if not checker.mode.infers_constructors or scalar is None or isinstance(scalar, Enum):
        scalar = F32
    # Where the first argument gives the type, a second of another type is likelier a mistake than meant.
    converts = not checker.mode.infers_constructors
    if isinstance(template, VectorTemplate):
        return _vector(checker, types.vector(scalar, template.size), values, node, converts)
    scalar = scalar if scalar.is_float else FLOAT_LITERAL if scalar.is_literal else F32
    return _matrix(checker, types.matrix(scalar, template.columns, template.rows), values, node, converts)


def _from_values(checker: Checker, type: Type, values: Sequence[Value], node: ast.Call) -> Value:
    if isinstance(type, Pointer) or (type.size == 1 and len(values) == 1 and isinstance(values[0].type, Pointer)):
        return _with_pointer(checker, type, values, node)
    if isinstance(type, Scalar):
        return _scalar(checker, type, values, node)
    if isinstance(type, Vector):
        return _vector(checker, type, values, node)
    if isinstance(type, Matrix):
        return _matrix(checker, type, values, node)
    if not isinstance(type, Array) or not type.is_plain:
        raise checker.error("invalid-constructor", f"`{type}` has no constructor", node.callee)
    if len(values) != type.length:
        raise _miscounted(checker, node, type, count(type.length, "element"), len(values))
    if len(values) > limits.ARRAY_ELEMENTS:
        raise checker.session.over_limit("this array has more elements than", limits.ARRAY_ELEMENTS, node.callee)
    if checker.mode.wraps_elements:
        values = [_wrapped(value, type.element) for value in values]
    return folding.construct(type, _coerced(checker, values, [type.element] * len(values), node))


def _with_pointer(checker: Checker, type: Type, values: Sequence[Value], node: ast.Call) -> Value:
    from shaderlang.check.expressions import pointers

    if len(values) > 1:
        raise _miscounted(checker, node, type, "1 argument or none", len(values))
    if not isinstance(type, Pointer):
        return pointers.address(checker, type, values[0], node)
    return pointers.construct(checker, type, values[0], node.arguments[0]) if values else Constant(type, type.zero)


def _wrapped(value: Value, type: Type) -> Value:
    """An integer literal as the integers that have its bits, if they are wide enough."""
    scalar = type.scalar
    if not (scalar and scalar.is_integer and isinstance(value, Constant) and literals.can_become(value.type, type)):
        return value
    numbers = value.data if type.size > 1 else [value.data]
    fits = all(-(1 << scalar.bits - 1) <= number <= scalar.mask for number in numbers)
    return folding.convert(type, value) if fits else value


def _coerced(checker: Checker, values: Sequence[Value], wanted: Sequence[Type], node: ast.Call) -> list[Value]:
    return matching.all_passed(checker, values, [Parameter(type) for type in wanted], node.arguments)


def _components(
    checker: Checker, values: Sequence[Value], wanted: Sequence[Type], node: ast.Call, converts: bool
) -> list[Value]:
    """The arguments of a vector or a matrix. Each that has a type is converted, but a literal must fit."""

    def converted(value: Value, type: Type) -> Value:
        scalar = value.type.scalar
        if not scalar or scalar.is_literal or value.type.size != type.size or matching.fits(value, Parameter(type)):
            return value
        return value if isinstance(scalar, Enum) and not scalar_of(type).is_integer else folding.convert(type, value)

    return _coerced(checker, list(map(converted, values, wanted)) if converts else values, wanted, node)


def _miscounted(
    checker: Checker, node: ast.Call, type: Type, wanted: str, given: int, help: str | None = None
) -> Reported:
    name = node.callee.spelling if type.is_literal else type
    return checker.error("invalid-constructor", f"`{name}` takes {wanted}, but is given {given}", node, help=help)


def _converted(checker: Checker, type: Type, value: Value, node: ast.Expression) -> Value:
    return folding.convert(type, _typed_for(checker, value, scalar_of(type), node))


def _typed_for(checker: Checker, value: Value, scalar: Scalar, node: ast.Expression) -> Value:
    """A literal that is converted takes the new type if it can, and else keeps its 64 bits if it is constant."""
    value = literals.adapt(checker, value, scalar, node)
    return (
        value if isinstance(value, Constant) or scalar.is_literal else literals.with_default_type(checker, value, node)
    )


def _scalar(checker: Checker, type: Scalar, values: Sequence[Value], node: ast.Call) -> Value:
    if len(values) != 1:
        raise _miscounted(checker, node, type, "1 argument", len(values))
    value, argument = values[0], node.arguments[0]
    if isinstance(type, Enum) and value.type is not type:
        return folding.convert(type, matching.integer(checker, literals.adapt(checker, value, U32, argument), argument))
    if value.type.size != 1 or (isinstance(value.type, Enum) and not type.is_integer and value.type is not type):
        help = "take one component, such as `.x`" if value.type.size > 1 else None
        raise checker.error(
            "invalid-constructor", f"cannot convert {name_of(value.type)} to `{type}`", argument, help=help
        )
    return _converted(checker, type, value, argument)


def _vector(checker: Checker, type: Type, values: Sequence[Value], node: ast.Call, converts: bool = True) -> Value:
    if len(values) == 1 and isinstance(values[0].type, Pointer):
        return _with_pointer(checker, type, values, node)
    sizes = [value.type.size for value in values]
    if sizes == [type.size]:
        return _converted(checker, type, values[0], node.arguments[0])
    if 0 in sizes:
        culprit = sizes.index(0)
        message = f"a vector is made of scalars and vectors, not of `{values[culprit].type}`"
        raise checker.error("invalid-constructor", message, node.arguments[culprit])
    if sum(sizes) != type.size and sizes != [1]:
        help = f"nothing is dropped silently; write `.{'xyzw'[: type.size]}`" if sizes[:1] > [type.size] else None
        raise _miscounted(checker, node, type, count(type.size, "component"), sum(sizes), help)
    wanted = [types.vector(scalar_of(type), size) for size in sizes]
    return folding.construct(type, _components(checker, values, wanted, node, converts))


def _matrix(checker: Checker, type: Matrix, values: Sequence[Value], node: ast.Call, converts: bool = True) -> Value:
    if len(values) == 1 and isinstance(source := values[0].type, Matrix):
        value = _converted(checker, types.with_scalar(source, type.scalar), values[0], node.arguments[0])
        return value if value.type is type else folding.apply(checker, type, ops.RESIZE, [value], node)
    if len(values) == 1:
        return folding.apply(
            checker, type, ops.DIAGONAL, _components(checker, values, [type.scalar], node, converts), node
        )
    if len(values) == type.columns and any(value.type.size != 1 for value in values):
        return folding.construct(type, _components(checker, values, [type.element] * type.columns, node, converts))
    if len(values) != type.columns * type.rows:
        wanted = f"{type.columns} columns, {type.columns * type.rows} scalars, one scalar or a matrix"
        raise _miscounted(checker, node, type, wanted, len(values))
    scalars = _components(checker, values, [type.scalar] * len(values), node, converts)
    starts = range(0, len(scalars), type.rows)
    return folding.construct(type, [folding.construct(type.element, scalars[i : i + type.rows]) for i in starts])


def construct_generic(checker: Checker, item: Item, node: ast.Call, expected: Type | None) -> Value:
    """A generic struct whose arguments follow from its context, or else from its fields."""
    if expected and declaration_of(expected) is item:
        return construct(checker, expected, node)
    by_name = {field.name.text: field for field in item.struct.fields}
    pairs: list[tuple[ast.Field | None, ast.Expression]] = [
        (by_name.get(argument.name.text), argument.value)
        if isinstance(argument, ast.Argument) and argument.name
        else (item.struct.fields[index] if index < len(item.struct.fields) else None, argument)
        for index, argument in enumerate(node.arguments)
    ]
    telling = [
        (field.type, value) for field, value in pairs if field and field.type and not find_attribute(field, "cond")
    ]
    values = checker.values([value for _, value in telling])
    arguments_given = [(type, value.type, argument) for (type, argument), value in zip(telling, values)]
    bindings = generics.infer(checker, item, (), arguments_given, node)
    struct = generics.struct_instance(checker, item, bindings, node)
    if not struct.is_plain:
        raise checker.error("invalid-constructor", f"`{struct}` has no constructor", node.callee)
    return _struct(checker, struct, node, dict(zip([value for _, value in telling], values)))


def _struct(checker: Checker, struct: DeclaredStruct, node: ast.Call, checked: dict[ast.Expression, Value]) -> Value:
    try:
        given = _given_fields(checker, struct, node)
    except Reported:
        if not struct.removed_fields:
            calls.check_alone(checker, [argument for argument in node.arguments if argument not in checked])
        raise

    def check(field: Field) -> Value:
        argument = given[field]
        value = checked.get(argument) or checker.value(argument, field.type)
        return matching.coerce(checker, value, field.type, argument, (field.span, f"`{field.name}` is declared here"))

    values = dict(zip(given, checker.each(check, list(given))))
    arguments = [values.get(field) or Constant(field.type, struct.default[field.index]) for field in struct.fields]
    order = [field.index for field in given]
    if order == sorted(order) or not any(may_have_effects(value) for value in values.values()):
        return folding.construct(struct, arguments)
    return folding.construct(struct, arguments, order + [field.index for field in struct.fields if field not in given])


def _given_fields(checker: Checker, struct: DeclaredStruct, node: ast.Call) -> dict[Field, ast.Expression]:
    """Which argument is for which field, in the order of the arguments."""
    named = [argument for argument in node.arguments if isinstance(argument, ast.Argument) and argument.name]
    if node.arguments and not named:
        help = f"name the fields: `{node.callee.spelling}({struct.fields[0].name if struct.fields else 'field'}: ...)`"
        if any(find_attribute(field, "cond") for field in struct.item.struct.fields):
            raise checker.error(
                "invalid-constructor", f"`{struct}` has `cond` fields, so it is built by name", node, help=help
            )
        if struct.failed_fields:
            raise Reported
        if len(node.arguments) != len(struct.fields):
            message = f"`{struct}` has {count(len(struct.fields), 'field')}, but is given {len(node.arguments)}"
            help = f"to leave some at their defaults, {help}" if len(node.arguments) < len(struct.fields) else ""
            raise checker.error(
                "invalid-constructor", message, node, note=f"they are {quoted(struct.by_name)}", help=help
            )
        return dict(zip(struct.fields, node.arguments))

    given: dict[Field, ast.Expression] = {}

    def add(argument: ast.Expression) -> None:
        if not isinstance(argument, ast.Argument) or not argument.name:
            raise checker.error("invalid-constructor", "either all arguments are named, or none", argument)
        calls.without_mode(checker, argument, "in", may_be_named=True)
        field = struct.by_name.get(argument.name.text)
        if field in given:
            raise checker.error("invalid-constructor", f"`{argument.name.text}` is given twice", argument.name)
        if field:
            given[field] = argument.value
            checker.session.observe(argument.name, field)
        elif argument.name.text in struct.removed_fields:
            checker.skip(argument.value)
        else:
            raise access.unknown_field(checker, struct, argument.name)

    checker.each(add, node.arguments)
    return given
