"""What a program has for the host: derived buffers, `[host]` functions and constants.

The linker checks that none of them reaches what needs a GPU.
"""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress

from shaderlang.check import names
from shaderlang.check.declarations import functions, top_level
from shaderlang.check.expressions import checking
from shaderlang.check.origins import Generated
from shaderlang.check.roots import Roots
from shaderlang.diagnostics import Reported
from shaderlang.ir import tree
from shaderlang.ir.attributes import ENTRY, HOST
from shaderlang.ir.layout import buffer_layout
from shaderlang.ir.program import HostConstant, HostPart
from shaderlang.ir.tree import DERIVABLE_SPACES, Constant, Function, Signature, Variable
from shaderlang.ir.types import Struct, Type, innermost
from shaderlang.modules.index import Item, find_attribute
from shaderlang.query import Session, query
from shaderlang.source import Span
from shaderlang.syntax import ast


@query
def derivation(session: Session, member: Item) -> tuple[Variable, Signature] | None:
    """An external that has a value, and a function that computes that."""
    node = member.field
    assert node.value and node.type and member.owner
    if not names.exists(session, member):
        return None
    variable, checker = top_level.external(session, member), checking.Checker(session, member.namespace)
    if variable.space not in DERIVABLE_SPACES or not variable.type.is_plain:
        note = "the host computes the value of one `uniform` or `push_constant`, whose size is fixed"
        raise checker.error("invalid-external", f"a `{node.type.spelling}` cannot have a value", node.value, note=note)
    value = checker.typed(node.value, variable.type, (node.type, "because of this type"))
    signature = Generated(f"{variable.name}_value", [], variable.type, node.name)
    signature.body = functions.CheckedBody(Function(signature, [tree.Return(node.value, value)]), checker.mentions)
    return variable, signature


@query
def function(session: Session, item: Item) -> Roots:
    """A function with the attribute `host`."""
    node, attribute = item.function, find_attribute(item.node, HOST.name)
    assert attribute
    if not names.exists(session, item):
        return Roots()
    if node.generics:
        help = "give `[host]` to a function that calls it with the types that the host needs"
        raise session.error("invalid-attribute", "a generic function cannot have `host`", attribute, help=help)
    header = functions.header(session, item, ())
    if ENTRY in header.attributes or node.body is None:
        what = "an entry point" if node.body else "an instruction"
        raise session.error("needs-gpu", f"the host cannot compute this: `{node.name.text}` is {what}", attribute)
    for type, span in [*zip(header.types, header.parameters), (header.result, node.name)]:
        if type and span is not node.name and not type.is_plain:
            raise session.error("needs-gpu", f"the host cannot compute this: it has no `{type}` to pass", span)
        _check_offsets(session, type, span)
    return Roots([functions.standalone(session, item)])


@query
def constant(session: Session, item: Item) -> HostConstant | None:
    """One with `host`, or one that the main file exports. Of those, what a host cannot hold is left out."""
    if not names.exists(session, item):
        return None
    value, is_asked_for = top_level.resolve(session, item), item.has_attribute(HOST.name)
    if not is_asked_for and not names.is_exported(session, item):
        return None
    if not isinstance(value, Constant) or not value.type.is_plain:
        if is_asked_for:
            message = f"the host cannot know `{item.name.text}`: it has no value until a pipeline is made"
            session.error("needs-gpu", message, item.name)
        return None
    if is_asked_for:
        _check_offsets(session, value.type, item.name)
    elif _places_fields(value.type):
        return None
    return HostConstant(item.name.text, value, ast.documentation(item.binding))


def _places_fields(type: Type) -> bool:
    return isinstance(innermost(type), Struct) and buffer_layout(type, "storage").has_placed_fields


def _check_offsets(session: Session, type: Type | None, use: Span) -> None:
    """A struct is in the bindings now, though no buffer may hold it."""
    if type and _places_fields(type):
        from shaderlang.check.declarations.offsets import check_offsets

        check_offsets(session, buffer_layout(type, "storage"), use)


def declared_part(session: Session, items: Sequence[Item], derivations: dict[Variable, Signature]) -> HostPart:
    """Of these functions and constants. The caller may add to the derivations."""
    signatures: dict[Signature, str] = {}
    constants = []
    for item in items:
        with suppress(Reported):
            if isinstance(item.node, ast.Function):
                signatures |= dict.fromkeys(function(session, item).functions, ast.documentation(item.node))
            elif isinstance(item.node, ast.Const) and (found := constant(session, item)):
                constants.append(found)
    return HostPart(derivations, signatures, constants)
