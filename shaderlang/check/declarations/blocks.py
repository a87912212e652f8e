"""`block[T]`: a struct of resources, which becomes one variable for each of them and one buffer for its plain fields.

struct Layer { albedo: sampler2D, tint: vec4 }        grass: uniform[Layer], with `tint` alone
external { grass: block[Layer] }                 ->   grass_albedo: sampler2D
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from shaderlang.check.declarations import top_level
from shaderlang.check.expressions import typenames
from shaderlang.check.origins import BlockVariable
from shaderlang.ir import tree, types
from shaderlang.ir.attribute_values import Attributes
from shaderlang.ir.attributes import ALIASED, BINDING, SET
from shaderlang.ir.tree import Place, Value, as_place
from shaderlang.ir.types import Array, Block, Field, MeshOutput, Struct, Type, View, innermost
from shaderlang.source import Span
from shaderlang.syntax import ast

if TYPE_CHECKING:
    from shaderlang.check.expressions.checking import Checker


def instantiate(checker: Checker, node: ast.Expression) -> Type:
    """A struct with data and no resource needs just the buffer, so its block is that."""
    content = checker.type(node)
    if isinstance(content, Block):
        return content
    if not isinstance(content, Struct) or isinstance(content, MeshOutput):
        raise checker.error("invalid-type", f"a block holds a struct, not `{content}`", node)
    if not content.is_resource and not content.is_empty:
        return typenames.view_of(checker, "uniform", content, node)
    return of_struct(checker, content, node)


def of_struct(checker: Checker, content: Struct, span: Span) -> Block:
    typenames.check_parts(checker.session, content, span)
    block = types.block(content)
    if buffer := _buffer_type(block):
        typenames.view_of(checker, "uniform", buffer, span)
    return block


def check_field(checker: Checker, type: Type, written: Attributes, node: ast.Expression) -> None:
    """For a field of a struct that is a resource."""
    inner = innermost(type)
    is_buffer = isinstance(inner, View) and inner.space in ("uniform", "storage")
    is_struct = isinstance(type, Struct) and not isinstance(type, MeshOutput)
    if not (is_buffer or is_struct or typenames.is_handle(type)):
        note = "a struct may hold images, samplers, uniform and storage buffers, and other such structs"
        raise checker.error("invalid-type", f"a field cannot be `{type}`", node, note=note)
    for attribute in (SET, BINDING, ALIASED):
        if attribute in written:
            message, note = f"a field has no `{attribute}`", "the parts of a block take their numbers together"
            checker.error("invalid-attribute", message, written.spans[attribute], note=note)


def check_element(checker: Checker, block: Block, span: Span) -> None:
    """An array of blocks is an array of each of their parts."""
    for *_, field in _resources(block, ()):
        if isinstance(field.type, Array):
            message, related = f"an array cannot hold `{block}`", [(field.span, "this is an array already")]
            raise checker.error("invalid-type", message, span, related=related)


def _resources(block: Block, outer: tuple[Field, ...]) -> Iterator[tuple[Field, ...]]:
    """The fields that lead to each, depth first."""
    for field in block.fields:
        if isinstance(field.type, Block):
            yield from _resources(field.type, (*outer, field))
        elif field.type.is_resource:
            yield (*outer, field)


def _buffer_type(block: Block) -> Struct | None:
    """The struct less its resources, and less the structs within that are then empty."""
    if "buffer" not in block.derived:
        fields: list[Field] = []
        for field in block.fields:
            if isinstance(field.type, Block) and (inner := _buffer_type(field.type)):
                fields.append(Field(field.name, inner, len(fields), field.span))
            elif not field.type.is_resource:
                fields.append(field.moved_to(len(fields)))
        whole = block.content
        made = Struct(whole.name, fields, whole.span, whole.attributes, whole.mode, whole.doc, whole.places_fields)
        block.derived["buffer"] = made if fields else None
    found: Struct | None = block.derived["buffer"]
    return found


def variable(name: str, type: Type, block: Block, span: Span, written: Attributes) -> BlockVariable:
    """`type` is the block, or an array of it."""

    def repeated(part: Type) -> Type:
        return types.array(part, type.length) if isinstance(type, Array) else part

    buffer = None
    if content := _buffer_type(block):
        buffer = top_level.resource_variable(name, repeated(types.view("uniform", content, "readonly")), span, written)
    resources = {
        path: top_level.resource_variable(
            "_".join([name, *[field.name for field in path]]),
            repeated(path[-1].type),
            path[-1].span,
            path[-1].attributes,
        )
        for path in _resources(block, ())
    }
    return BlockVariable(name, type, span, written, buffer, resources)


def member(base: Place, field: Field, span: Span) -> Value:
    """A field of a block: a block again, a resource, or a part of the buffer."""
    root = base.root
    assert isinstance(root, BlockVariable)
    if isinstance(field.type, Block):
        return tree.part(base, field, span)
    path = (*[step for step in base.path if isinstance(step, Field)], field)
    if field.type.is_resource:
        return _indexed(root.resources[path], base.operands(), span)
    assert root.buffer
    place = _indexed(root.buffer, base.operands(), span)
    for step in path:
        assert isinstance(place.type, Struct)
        place = as_place(tree.part(place, place.type.by_name[step.name], span))
    return place


def _indexed(part: tree.Variable, indices: Sequence[Value], span: Span) -> Place:
    place = tree.whole(part, span)
    return as_place(tree.part(place, indices[0], span)) if indices else place
