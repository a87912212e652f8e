"""What each declaration at top level stands for. Every one is checked when it is first named."""

from __future__ import annotations

from typing import Any

from shaderlang import limits
from shaderlang.check import attributes, names
from shaderlang.check.declarations import constants, generics, options
from shaderlang.check.expressions import checking, typenames
from shaderlang.check.origins import BlockVariable, DeclaredEnum, DeclaredStruct
from shaderlang.check.resolutions import Bindings, Callee, ConstArgument, Resolution, describe
from shaderlang.diagnostics import Reported
from shaderlang.diagnostics.wording import nearest
from shaderlang.ir import types
from shaderlang.ir.attribute_forms import Site
from shaderlang.ir.attribute_values import NO_ATTRIBUTES, Attributes
from shaderlang.ir.attributes import (
    ALIASED,
    ATTACHMENT_INDEX,
    BINDING,
    COHERENT,
    DYNAMIC,
    LAYOUT,
    ROW_MAJOR,
    SET,
    Attribute,
)
from shaderlang.ir.evaluate.evaluator import show
from shaderlang.ir.layout import buffer_layout
from shaderlang.ir.operation import Operation
from shaderlang.ir.tree import UNBOUND_SPACES, Constant, Value, Variable
from shaderlang.ir.types import U32, Array, Enum, Field, Struct, Type, View
from shaderlang.modules.index import Item, find_attribute, written_attributes
from shaderlang.query import Session, query
from shaderlang.source import Span
from shaderlang.syntax import ast

_SITES = {
    ast.Alias: Site.ALIAS,
    ast.Const: Site.CONSTANT,
    ast.Enum: Site.ENUM,
    ast.External: Site.BLOCK,
    ast.Field: Site.EXTERNAL,
    ast.Impl: Site.IMPL,
    ast.Import: Site.IMPORT,
    ast.Interface: Site.INTERFACE,
    ast.Let: Site.VARIABLE,
    ast.ModuleDeclaration: Site.MODULE,
    ast.Option: Site.OPTION,
    ast.Shared: Site.SHARED,
}


@query
def attributes_of(session: Session, item: Item) -> Attributes:
    """Of anything but a function or a struct, whose attributes may use their generic parameters."""
    nodes = written_attributes(item.node)
    return attributes.read(checking.Checker(session, item.namespace), nodes, _SITES.get(type(item.node), Site.OTHER))


@query
def resolve(session: Session, item: Item) -> Resolution:
    node = item.node
    if isinstance(node, ast.Function):
        return Callee(item)
    if isinstance(node, ast.Struct):
        return item if node.generics else struct(session, item, ())
    if isinstance(node, ast.Import):
        return names.imported_namespace(session, item)
    if isinstance(node, ast.Field):
        return external(session, item)
    if isinstance(node, (ast.Pipeline, ast.PipelineInstance)):
        return item
    written = attributes_of(session, item)
    checker = checking.Checker(session, item.namespace)
    if isinstance(node, ast.Const):
        return constants.declared(checker, node)
    if isinstance(node, ast.Option):
        return options.resolve(checker, item)
    if isinstance(node, ast.Alias):
        return _alias(checker, node)
    if isinstance(node, ast.Enum):
        return _enum(checker, item, node)
    if isinstance(node, ast.Let):
        initial = constants.initial(checker, node)
        return Variable(node.name.text, initial.type, node.name, "private", initial=initial.data, attributes=written)
    if isinstance(node, ast.Shared):
        return _shared(checker, node)
    return item.inner or item


def _alias(checker: checking.Checker, node: ast.Alias) -> Resolution:
    assert node.value
    target = checker.resolve(node.value)
    if isinstance(target, (Value, Operation)):
        what = describe(target) if isinstance(target, Value) else "an intrinsic"
        help = "write `const`" if isinstance(target, Constant) else None
        note = "an alias names a type, a function or a module"
        raise checker.error("not-a-type", f"`{node.value.spelling}` is {what}", node.value, note=note, help=help)
    return target


def _enum(checker: checking.Checker, item: Item, node: ast.Enum) -> Enum:
    if not node.members:
        raise checker.error("invalid-type", "an enum needs at least one member", node.name)
    members: dict[str, int] = {}
    spans: dict[str, Span] = {}
    number = -1
    for member in node.members:
        number = checker.natural(member.value) if member.value else number + 1
        if number > U32.greatest:
            raise checker.error("literal-out-of-range", f"{number} does not fit in `u32`", member)
        if is_new(checker, spans, member.name):
            members[member.name.text] = number
    docs = [ast.documentation(member) for member in node.members]
    return DeclaredEnum(item, members, ast.documentation(node), docs)


def is_new(checker: checking.Checker, seen: dict[str, Span], name: ast.Name) -> bool:
    """Note a name of a list in which none may stand twice."""
    first = seen.setdefault(name.text, name)
    if first is not name:
        checker.error(
            "duplicate-name", f"`{name.text}` is declared twice", name, related=[(first, "first declared here")]
        )
    return first is name


def _shared(checker: checking.Checker, node: ast.Shared) -> Variable:
    assert node.type
    type = typenames.view_of(checker, "workgroup", checker.type(node.type), node.type).content
    return Variable(node.name.text, type, node.name, "workgroup")


def resource_variable(name: str, type: Type, span: Span, written: Attributes = NO_ATTRIBUTES) -> Variable:
    inner = type.element if isinstance(type, Array) else type
    if isinstance(inner, View):
        content = types.buffer_array(type, inner.content) if isinstance(type, Array) else inner.content
        layout = None if inner.space in ("task_payload", "workgroup") else buffer_layout(inner.content, inner.space)
        return Variable(name, content, span, inner.space, inner.access, layout, attributes=written)
    if isinstance(inner, types.Block):
        from shaderlang.check.declarations import blocks

        return blocks.variable(name, type, inner, span, written)
    if isinstance(type, types.Atomic):
        return Variable(name, type, span, "workgroup")
    if isinstance(type, (types.Stream, types.MeshOutput)):
        return Variable(name, type, span, "stream", "readwrite" if isinstance(type, types.Stream) else "writeonly")
    return Variable(name, type, span, "handle" if type.is_resource else "primitive", "readonly", attributes=written)


@query
def external(session: Session, item: Item) -> Variable:
    node, written, checker = item.field, attributes_of(session, item), checking.Checker(session, item.namespace)
    assert node.type and item.owner
    type = checker.type(node.type)
    is_primitive = type.is_plain and types.innermost(type).scalar is not None
    inner = type.element if isinstance(type, Array) else type
    is_buffer = isinstance(inner, View) and inner.space not in ("task_payload", "workgroup")
    if not (is_buffer or typenames.is_handle(type) or isinstance(inner, types.Block) or is_primitive):
        help: str | None = f"put it in a buffer: `{'uniform' if type.is_plain else 'storage'}[{node.type.spelling}]`"
        if type.is_resource:
            help = f"write `block[{node.type.spelling}]`" if typenames.is_bare_block(type) else None
        note = "an external is a buffer, an image, a sampler or a block"
        raise checker.error("invalid-external", f"an external cannot be `{type}`", node.type, note=note, help=help)
    block = item.owner.external.name
    name = f"{block.text}_{node.name.text}" if block else node.name.text
    variable = resource_variable(name, type, node.name, written)
    if isinstance(variable, BlockVariable) and ALIASED in written:
        checker.error("invalid-attribute", "a block cannot be `aliased`", written.spans[ALIASED])
    for part in variable.parts if isinstance(variable, BlockVariable) else [variable]:
        if part.attributes.spans or part.space == "handle":
            _check_external_attributes(checker, part)
        if part.layout and part.layout.has_placed_fields:
            from shaderlang.check.declarations.offsets import check_offsets  # Few buffers have any.

            check_offsets(session, part.layout, node.name)
    if isinstance(variable, BlockVariable) and not variable.buffer:
        _check_external_attributes(checker, variable)
    return variable


def _check_external_attributes(checker: checking.Checker, variable: Variable) -> None:
    written, inner = variable.attributes, types.innermost(variable.type)
    is_attachment = isinstance(inner, types.Image) and inner.shape.dimension == "attachment"
    misplaced: list[tuple[Attribute[Any], bool, str]] = [
        *[
            (each, variable.space in UNBOUND_SPACES, f"a {variable.space.replace('_', ' ')} has no `{each}`")
            for each in (SET, BINDING, ALIASED)
        ],
        (COHERENT, not variable.host_access, "`coherent` only stands on a storage buffer or a storage image"),
        (DYNAMIC, variable.space not in ("uniform", "storage"), "`dynamic` only stands on a uniform or storage buffer"),
        (ATTACHMENT_INDEX, not is_attachment, "`attachment_index` only stands on an input attachment"),
    ]
    for attribute, is_misplaced, message in misplaced:
        if is_misplaced and attribute in written:
            checker.error("invalid-attribute", message, written.spans[attribute])
    if is_attachment and ATTACHMENT_INDEX not in written.spans:
        help = "add `[attachment_index(0)]`, say"
        checker.error("invalid-external", "an input attachment needs its `attachment_index`", variable.span, help=help)


def block_member(session: Session, block: Item, name: ast.Name) -> Resolution:
    candidates = [member for member in block.members if member.name.text == name.text]
    for member in candidates:
        if names.exists(session, member):
            return resolve(session, member)
    raise session.error(
        "unknown-member",
        f"`{block.name.text}` has no `{name.text}`",
        name,
        related=[(member.name, "removed under these options") for member in candidates],
        replacement=None if candidates else nearest(name.text, [member.name.text for member in block.members]),
    )


def instance_name(name: str, bindings: Bindings) -> str:
    shown = [show(*argument) if isinstance(argument, ConstArgument) else argument.name for _, argument in bindings]
    return f"{name}[{', '.join(shown)}]" if shown else name


@query
def struct(session: Session, item: Item, bindings: Bindings) -> DeclaredStruct:
    node = item.struct
    if bindings:
        session.count_instance()
    checker = generics.checker_of(session, item, bindings)
    written = attributes.read(checker, node.attributes, Site.STRUCT)
    if len(node.fields) > limits.FIELDS:
        raise session.over_limit("this struct has more fields than", limits.FIELDS, node.name)
    fields: list[Field] = []
    removed: dict[str, Span] = {}
    failed: list[str] = []
    seen: dict[str, Span] = {}
    for field in node.fields:
        try:
            cond = find_attribute(field, "cond")
            if cond and len(cond.arguments) == 1 and not _holds(checker, cond.arguments[0], bindings):
                removed[field.name.text] = cond
                checker.skip(field)
            elif is_new(checker, seen, field.name):
                fields.append(struct_field(checker, field, len(fields), written.get(LAYOUT)))
                session.observe(field.name, fields[-1])
        except Reported:
            failed.append(field.name.text)
    for each in fields[:-1]:
        if each.type.is_unsized and not each.type.is_resource:
            raise checker.error("invalid-type", "a `dyn_array` must be the last field", each.span)
    result = DeclaredStruct(instance_name(node.name.text, bindings), fields, written, item, bindings, removed, failed)
    typenames.within_limits(checker, result, node.name)
    return result


def _holds(checker: checking.Checker, node: ast.Expression, bindings: Bindings) -> bool:
    # As a query of its own, so that options which give the same fields give the very same struct.
    return checker.truth(node) if bindings else names.condition(checker.session, checker.namespace, node)


def struct_field(checker: checking.Checker, node: ast.Field, index: int, layout: str | None) -> Field:
    assert node.type
    type = checker.type(node.type)
    written = attributes.read(checker, node.attributes, Site.EXTERNAL if type.is_resource else Site.FIELD)
    if type is types.RAY_QUERY:
        typenames.plain_type(checker, node.type, "a field")
    if type.is_resource:
        from shaderlang.check.declarations import blocks

        type = type.content if isinstance(type, types.Block) else type
        blocks.check_field(checker, type, written, node.type)
    elif type.is_unsized and isinstance(type, Struct):
        note = "a struct that ends in a `dyn_array` is a whole buffer"
        raise checker.error("invalid-type", f"a field cannot be `{type}`", node.type, note=note)
    attributes.check_builtin(checker, written, type, node.type)
    inner = types.innermost(type)
    if ROW_MAJOR in written and not isinstance(inner, types.Matrix):
        checker.error(
            "invalid-attribute", "`row_major` only stands on a matrix, or an array of them", written.spans[ROW_MAJOR]
        )
    if layout and isinstance(inner, Struct) and inner.attributes.get(LAYOUT, layout) != layout:
        message = f"a `{layout}` struct cannot hold `{inner}`, which is `{inner.attributes[LAYOUT]}`"
        help = f"remove `layout` from `{inner}`; it then takes the layout of whatever holds it"
        checker.error("invalid-layout", message, node.type, related=[(inner.attributes.spans[LAYOUT], "")], help=help)
    default = node.value and checker.constant(node.value, type, (node.type, "because of this type"))
    return Field(
        node.name.text, type, index, node.name, default.data if isinstance(default, Constant) else None, written
    )
