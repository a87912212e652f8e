"""What follows a `.` or stands in `[]` after a value: fields, swizzles and elements."""

from __future__ import annotations

from typing import TYPE_CHECKING, Final

from shaderlang.check.declarations import members
from shaderlang.check.expressions import folding, literals, matching, methods
from shaderlang.check.origins import Archetype, DeclaredStruct
from shaderlang.diagnostics import Reported
from shaderlang.diagnostics.wording import count, nearest, quoted
from shaderlang.ir import operations as ops
from shaderlang.ir import tree
from shaderlang.ir.evaluate import evaluator
from shaderlang.ir.tree import Apply, Constant, Place, Value
from shaderlang.ir.types import (
    I32,
    U32,
    Array,
    Block,
    Enum,
    Image,
    Matrix,
    MeshOutput,
    Pointer,
    Pseudo,
    Struct,
    Vector,
    extent_of,
    scalar_of,
    vector,
)
from shaderlang.syntax import ast

if TYPE_CHECKING:
    from shaderlang.check.expressions.checking import Checker

#: What is expected of an index into an array of resources: an integer, which `non_uniform` may mark.
RESOURCE_INDEX: Final = Pseudo("index")

_COMPONENTS = {letter: index for letters in ("xyzw", "rgba", "stpq") for index, letter in enumerate(letters)}


def through_pointer(checker: Checker, pointer: Value, node: ast.Expression) -> Place:
    from shaderlang.check.expressions import pointers

    return pointers.followed(checker, checker.loaded(pointer, node), node)


def member(checker: Checker, base: Value, node: ast.Member) -> Value:
    type = base.type
    if isinstance(type, Pointer):
        return member(checker, through_pointer(checker, base, node.base), node)
    if isinstance(type, Struct):
        field = type.by_name.get(node.name.text)
        if field is None:
            raise unknown_field(checker, type.content if isinstance(type, Block) else type, node.name)
        if isinstance(type, Block):
            from shaderlang.check.declarations import blocks

            return blocks.member(tree.as_place(base), field, node)
        return (
            Constant(field.type, base.data[field.index]) if isinstance(base, Constant) else tree.part(base, field, node)
        )
    if type.size and not isinstance(type, Enum):
        return _swizzle(checker, base, node)
    help = None
    if node.name.text in methods.builtin_methods(type):
        help = f"it is a method; call it: `{node.name.text}()`"
    elif isinstance(type, Array):
        help = "for the number of elements, write `.Size()`"
    elif isinstance(type, Matrix):
        help = "index a column first: `m[0].x`"
    raise checker.error("unknown-member", f"`{type}` has no field `{node.name.text}`", node.name, help=help)


def unknown_field(checker: Checker, struct: Struct, name: ast.Name) -> Reported:
    message = f"`{struct}` has no field `{name.text}`"
    if isinstance(struct, Archetype):
        help = (
            f"write `{struct}.{name.text}`" if name.text in members.member_names(checker, struct, ast.Binding) else None
        )
        return checker.error("unknown-member", message, name, note=struct.promise, help=help)
    if isinstance(struct, DeclaredStruct):
        if name.text in struct.failed_fields:
            return Reported()
        if removed := struct.removed_fields.get(name.text):
            return checker.error("unknown-member", message, name, related=[(removed, "removed under these options")])
    if name.text in members.member_names(checker, struct, ast.Binding):
        return checker.error("unknown-member", message, name, help=f"it belongs to the type: `{struct}.{name.text}`")
    if name.text in members.method_names(checker, struct):
        return checker.error("unknown-member", message, name, help=f"it is a method; call it: `{name.text}()`")
    if isinstance(struct, MeshOutput) and name.text == "indices":
        return checker.error("unknown-member", message, name, help="call `SetIndices(primitive, vertices)`")
    guess = nearest(name.text, struct.by_name)
    listing = f"its fields are {quoted(struct.by_name)}" if struct.fields and not guess else None
    return checker.error("unknown-member", message, name, note=listing, replacement=guess)


def _swizzle(checker: Checker, base: Value, node: ast.Member) -> Value:
    letters, size, scalar = node.name.text, base.type.size, scalar_of(base.type)
    components = tuple([_COMPONENTS.get(letter, -1) for letter in letters])
    if min(components) < 0 or len(letters) > 4:
        note = "a swizzle is one to four letters of `xyzw`, `rgba` or `stpq`"
        help = "write `length(v)`" if letters == "length" else None
        raise checker.error(
            "invalid-swizzle", f"`{base.type}` has no field `{letters}`", node.name, note=note, help=help
        )
    if max(components) >= size:
        letter = letters[components.index(max(components))]
        note = f"it has {count(size, 'component')}"
        message = f"{literals.name_of(base.type)} has no component `{letter}`"
        raise checker.error("invalid-swizzle", message, node.name, note=note)

    type = vector(scalar, len(components))
    if size == 1:
        return base if len(components) == 1 else folding.splat(checker.loaded(base, node.base), len(components))
    if isinstance(base, Constant):
        return Constant(type, evaluator.pick(base.data, components))
    if isinstance(base, Place) and len(set(components)) == len(components):
        composed = tuple([base.swizzle[index] for index in components]) if base.swizzle else components
        return Place(type, base.root, base.path, composed, node)
    return tree.Swizzle(type, checker.loaded(base, node.base), components)


def element(checker: Checker, base: Value, node: ast.Index) -> Value:
    if not isinstance(base.type, (Array, Matrix, Vector, Pointer)):
        help = "use a method: `Fetch`, `Read` or `Write`" if isinstance(base.type, Image) else None
        message = f"{literals.name_of(base.type)} cannot be indexed"
        raise checker.error("invalid-operands", message, node.base, help=help)
    if len(node.arguments) > 1:
        help = "give each index its own brackets: `a[i][j]`"
        raise checker.error("argument-count", "an element takes one index", node.arguments[1], help=help)
    written = node.arguments[0]
    if isinstance(base.type, Pointer):
        from shaderlang.check.expressions import pointers

        pointer = pointers.advanced(checker, checker.loaded(base, node.base), checker.value(written), written, node)
        return pointers.followed(checker, pointer, node)
    index = matching.integer(
        checker, checker.value(written, RESOURCE_INDEX if base.type.is_resource else None), written
    )
    if isinstance(index, Constant):
        length = 0 if extent_of(base.type) else base.type.length
        if index.data < 0 or (length and index.data >= length):
            note = f"its indices are 0 to {length - 1}" if length else None
            message = f"index {index.data} is out of range for `{base.type}`"
            raise checker.error("index-out-of-range", message, node.arguments[0], note=note)
        if isinstance(base, Constant):
            return Constant(base.type.element, base.data[index.data])
    index = _as_index(checker, index, written)
    if isinstance(base, Place) and base.swizzle:
        # `v.zw[i]` is `v[uvec2(2, 3)[i]]`, which can still be assigned.
        if isinstance(index, Constant):
            return Place(base.type.element, base.root, base.path, (base.swizzle[index.data],), node)
        index = tree.Extract(U32, Constant(vector(U32, len(base.swizzle)), base.swizzle), index, node)
        return Place(base.type.element, base.root, (*base.path, index), None, node)
    return tree.part(base, index, node)


def _as_index(checker: Checker, index: Value, node: ast.Expression) -> Value:
    if index.type is U32 or index.type is I32:
        return index
    if isinstance(index, Apply) and is_non_uniform(index):
        inner = matching.index(checker, index.arguments[0], node)
        return Apply(inner.type, ops.NON_UNIFORM, [inner], index.span)
    return matching.index(checker, index, node)


def is_non_uniform(index: Value) -> bool:
    return isinstance(index, Apply) and index.operation is ops.NON_UNIFORM
