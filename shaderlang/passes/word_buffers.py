"""Address a buffer by the offsets of its bytes.

Direct3D's storage buffers have no layout of their own, and no struct of a uniform buffer has, say, a 4-byte stride.

    lights[i].range  ->  bitcast[f32](lights at u32(i) * 32 + 12)

A uniform buffer becomes an array of `uvec4`. A storage buffer becomes a `dyn_array[u32]` whose "index" is an offset in
bytes, whose "elements" are whatever words, halves or atomic lie there, and whose size is in bytes.
Runs after `buffers`.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from shaderlang.ir import tree
from shaderlang.ir.layout import Layout, layout_of
from shaderlang.ir.tree import Body, Constant, Function, Operation, Place, Signature, Statement, Value, Variable
from shaderlang.ir.types import F16, F32, F64, U32, VOID, Array, Field, Struct, Type, Vector, array, vector
from shaderlang.passes.building import (
    NOWHERE,
    apply,
    assign,
    components,
    converted,
    counting,
    declare,
    local,
    part,
    returning,
    type_word,
)
from shaderlang.passes.module import Module, Pass
from shaderlang.passes.swizzle_stores import by_components
from shaderlang.records import changed


def address_by_offset(module: Module, buffers: Sequence[Variable]) -> None:
    _Words(module, buffers).run()


def unsized_tail(layout: Layout) -> tuple[int, int]:
    """The offset and the stride of the `dyn_array` that a buffer ends in."""
    return (layout.offsets[-1], layout.members[-1].stride) if layout.offsets else (0, layout.stride)


def element_count(size: Value, layout: Layout) -> Value:
    """The length of that array, in a buffer of so many bytes."""
    offset, stride = unsized_tail(layout)
    return apply("/", apply("-", size, Constant(U32, offset)) if offset else size, Constant(U32, stride))


def _advanced(offset: Value, index: Value | int, stride: int = 1) -> Value:
    """An offset plus some strides, with the constant part of the sum kept last."""
    constant = 0
    rest: Value | None = offset
    if isinstance(offset, Constant):
        rest, constant = None, offset.data
    elif isinstance(offset, Operation) and offset.name == "+" and isinstance(offset.arguments[1], Constant):
        rest, constant = offset.arguments[0], offset.arguments[1].data
    if isinstance(index, (int, Constant)):
        constant += stride * (index if isinstance(index, int) else index.data)
    else:
        scaled = apply("*", converted(U32, index), Constant(U32, stride))
        rest = apply("+", rest, scaled) if rest else scaled
    last = Constant(U32, constant & 0xFFFFFFFF)
    return last if rest is None else apply("+", rest, last) if constant else rest


def _recast(type: Type, value: Value) -> Value:
    """Between words and the 32-bit scalars or vectors in them."""
    return apply("bitcast", value, type=type) if F32 in (type.scalar, value.type.scalar) else converted(type, value)


class _Words(Pass):
    def __init__(self, module: Module, buffers: Sequence[Variable]) -> None:
        super().__init__(module)
        self._raw: dict[Variable, Variable] = {}
        for variable in buffers:
            assert variable.layout
            registers = array(vector(U32, 4), max(-(-variable.layout.size // 16), 1))
            raw = changed(variable, type=array(U32, 0) if variable.space == "storage" else registers)
            self._raw[variable] = raw
            module.originals[raw] = variable

    def concerns(self, function: Function) -> bool:
        return any(variable in self._raw for variable in function.summary.globals)

    def _locate(self, node: Place) -> tuple[Variable, Layout, Value]:
        """The words, and the layout and offset of a place, whose swizzle counts only if it picks one component."""
        layout = node.root.layout
        assert layout
        offset: Value = Constant(U32, 0)
        swizzle = node.swizzle if node.swizzle and len(node.swizzle) == 1 else ()
        for step in [*map(self.step, node.path), *swizzle]:
            if isinstance(step, Field):
                layout, offset = layout.members[step.index], _advanced(offset, layout.offsets[step.index])
            elif isinstance(layout.type, Vector):
                layout = layout_of(layout.type.scalar, layout.rule)
                offset = _advanced(offset, step, layout.size)
            else:
                layout, offset = layout.members[0], _advanced(offset, step, layout.stride)
        return self._raw[node.root], layout, offset

    def operation(self, node: Operation) -> Value:
        place = node.arguments[0] if node.name == "array.Size" else None
        if not isinstance(place, Place) or place.root not in self._raw:
            return super().operation(node)
        assert place.root.layout
        return element_count(changed(node, arguments=[tree.whole(self._raw[place.root])]), place.root.layout)

    # Loads

    def load(self, node: Place) -> Value:
        if node.root not in self._raw:
            return super().load(node)
        raw, layout, offset = self._locate(node)
        if node.type.has_atomics:
            return Place(node.type, raw, (offset,), None, node.span)
        value = self._load(raw, layout, offset)
        return components(value, node.swizzle) if node.swizzle and len(node.swizzle) > 1 else value

    def _load(self, raw: Variable, layout: Layout, offset: Value) -> Value:
        type, scalar = layout.type, layout.type.scalar
        if raw.space == "storage" and type.size and scalar is not F64:
            stored = Place(type if scalar is F16 else vector(U32, type.size), raw, (offset,), None, NOWHERE)
            # Always wrapped, since nothing may take a part of this as it would of a place.
            return tree.Convert(type, stored) if stored.type is type else _recast(type, stored)
        if raw.space != "storage" and type.size and scalar not in (F16, F64) and isinstance(offset, Constant):
            register, first = divmod(offset.data // 4, 4)
            if first + type.size <= 4:
                return _recast(type, components(part(tree.whole(raw), register), range(first, first + type.size)))
        return self.module.call(self.helper((raw, layout), lambda: self._loader(raw, layout)), offset)

    def _loader(self, raw: Variable, layout: Layout) -> Signature:
        type, offset = layout.type, local("offset", U32)
        body: list[Statement]
        if isinstance(type, Array):
            result, element = local("result", type), layout.members[0]
            loop = counting(
                type.length,
                lambda i: assign(part(result, i), self._load(raw, element, _advanced(offset, i, layout.stride))),
            )
            body = [declare(result), loop, returning(result)]
        elif type.size == 1:
            body = [returning(self._scalar(raw, layout, offset))]
        else:
            parts = [self._load(raw, member, _advanced(offset, at)) for member, at in _members(layout)]
            body = [returning(tree.Construct(type, parts))]
        return self.module.define(f"load_{raw.name}_{type_word(type)}", [offset.root], type, body)

    def _scalar(self, raw: Variable, layout: Layout, offset: Value) -> Value:
        if layout.type is F64:
            return apply("pack_double2x32", self._load(raw, layout_of(vector(U32, 2), "scalar"), offset), type=F64)

        def digit(unit: int, count: int) -> Value:
            return apply("%", apply("/", offset, Constant(U32, unit)), Constant(U32, count))

        word = part(part(tree.whole(raw), apply("/", offset, Constant(U32, 16))), digit(4, 4))
        if layout.type is F16:
            return converted(F16, part(apply("unpack_half2x16", word, type=vector(F32, 2)), digit(2, 2)))
        return _recast(layout.type, word)

    # Stores

    def assign(self, node: tree.Assign) -> Body:
        if node.place.root not in self._raw:
            return super().assign(node)
        if len(node.place.swizzle or ()) > 1:
            return self.body(by_components(node))
        return [self._store(*self._locate(node.place), self.value(node.value))]

    def _store(self, raw: Variable, layout: Layout, offset: Value, value: Value) -> Statement:
        type = layout.type
        if type is F64:
            value = apply("unpack_double2x32", value, type=vector(U32, 2))
        elif not type.size or type.scalar is F64:
            storer = self.helper((raw, layout, "store"), lambda: self._storer(raw, layout))
            return tree.Evaluate(NOWHERE, self.module.call(storer, offset, value))
        elif type.scalar is not F16:
            value = _recast(vector(U32, type.size), value)
        return assign(Place(value.type, raw, (offset,), None, NOWHERE), value)

    def _storer(self, raw: Variable, layout: Layout) -> Signature:
        type, offset, value = layout.type, local("offset", U32), local("value", layout.type)
        body: list[Statement]
        if isinstance(type, Array):
            element, stride = layout.members[0], layout.stride
            body = [
                counting(type.length, lambda i: self._store(raw, element, _advanced(offset, i, stride), part(value, i)))
            ]
        else:
            body = [
                self._store(
                    raw, member, _advanced(offset, at), part(value, type.fields[i] if isinstance(type, Struct) else i)
                )
                for i, (member, at) in enumerate(_members(layout))
            ]
        return self.module.define(f"store_{raw.name}_{type_word(type)}", [offset.root, value.root], VOID, body)


def _members(layout: Layout) -> Iterator[tuple[Layout, int]]:
    """The fields, columns or components, with their offsets."""
    type = layout.type
    if isinstance(type, Struct):
        return zip(layout.members, layout.offsets)
    member = layout_of(type.element, layout.rule)  # type: ignore[attr-defined]
    return ((member, index * (layout.stride or member.size)) for index in range(type.length))  # type: ignore[attr-defined]
