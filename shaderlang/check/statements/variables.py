"""`let` and `const` in a body."""

from __future__ import annotations

from typing import TYPE_CHECKING

from shaderlang.check import attributes
from shaderlang.check.declarations import constants
from shaderlang.check.expressions import calls, literals, matching, typenames
from shaderlang.diagnostics import Reported
from shaderlang.ir import tree
from shaderlang.ir.attribute_forms import Site
from shaderlang.ir.attributes import UNINITIALIZED
from shaderlang.ir.tree import Constant, Place, Value, Variable
from shaderlang.ir.types import RAY_QUERY, Block, Type, innermost
from shaderlang.query import FAILED
from shaderlang.syntax import ast

if TYPE_CHECKING:
    from shaderlang.check.statements.body import BodyChecker


def let(checker: BodyChecker, node: ast.Let) -> None:
    written = attributes.read(checker, node.attributes, Site.LOCAL)
    value = _first_value(checker, node, UNINITIALIZED in written)
    if node.value and written.spans:
        attributes.refuse_uninitialized(checker, written)
    if value.type.is_resource:
        _name_resource(checker, node, value)
        return
    variable = checker.declare(node.name, value, node, written=written)
    if value.type is RAY_QUERY and node.value is None:
        checker.unstarted[variable] = None
    if value.type.is_specialized and UNINITIALIZED not in written:
        from shaderlang.check.expressions.extents import set_to_default

        checker.emit(set_to_default(tree.whole(variable)))


def const(checker: BodyChecker, node: ast.Const) -> None:
    written = attributes.read(checker, node.attributes, Site.LOCAL)
    attributes.refuse_uninitialized(checker, written)
    value = _first_value(checker, node, False)
    if value.type.is_resource:
        _name_resource(checker, node, value)
        return
    try:
        assert node.value
        constant = constants.folded(checker, node, checker.loaded(value, node.value))
    except Reported:
        checker.bind(node.name, FAILED)
        raise
    if constant is None:
        checker.immutable.add(checker.declare(node.name, value, node, written=written))
    else:
        _bind_folded(checker, node.name, constant)


def _first_value(checker: BodyChecker, node: ast.Binding, is_uninitialized: bool) -> Value:
    """Where that has an error, the name is bound all the same, so that its uses cause no more."""
    type = None
    try:
        type = _local_type(checker, node.type, has_value=node.value is not None) if node.type else None
        if node.value is None:
            assert type
            return Constant(type, type.default) if type.is_plain and not is_uninitialized else tree.Undefined(type)
        resolved = checker.resolve(node.value, type)
        if isinstance(resolved, Place) and _can_be_named(resolved.type) and not (type and type.is_plain):
            value: Value = resolved
        else:
            value = checker.storable(resolved, node.value)
        if node.type and type:
            return matching.coerce(checker, value, type, node.value, (node.type, "because of this type"))
        return literals.with_default_type(checker, value, node.value)
    except Reported:
        if node.type and node.value and not type:
            calls.check_alone(checker, [node.value])
        is_variable = type and isinstance(node, ast.Let) and not type.is_resource
        checker.bind(node.name, Variable(node.name.text, type, node.name) if type and is_variable else FAILED)
        raise


def _can_be_named(type: Type) -> bool:
    return type.is_resource and (typenames.is_handle(type) or isinstance(innermost(type), Block))


def _local_type(checker: BodyChecker, node: ast.Expression, has_value: bool) -> Type:
    type = checker.type(node)
    is_sized_late = type.is_specialized and not (has_value or type.has_atomics or type.is_unsized or type.is_resource)
    if type.is_plain or type is RAY_QUERY or is_sized_late or (has_value and _can_be_named(type)):
        return type
    return typenames.as_plain(checker, type, node, "a variable")


def _name_resource(checker: BodyChecker, node: ast.Binding, resource: Value) -> None:
    """The name stands for the resource itself. Only its index is kept in a variable."""
    _bind_folded(checker, node.name, checker.with_temporary_indices(tree.as_place(resource)))


def _bind_folded(checker: BodyChecker, name: ast.Name, value: Value) -> None:
    checker.bind(name, value)
    # Its uses leave no trace in the tree, so they are counted in the text.
    if checker.namespace.module.file.occurrences.get(name.text) == 1 and not name.text.startswith("_"):
        checker.warn_of_unused_name(name.text, name)
