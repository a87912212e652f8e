"""Address a buffer by the offsets of its bytes.

Direct3D's storage buffers have no layout of their own, and no struct of a uniform buffer has, say, a 4-byte stride.

    lights[i].range  ->  bitcast[f32](lights[u32 at byte u32(i) * 32 + 12])

A uniform buffer becomes an array of `uvec4`. A storage buffer becomes a `dyn_array[u32]` that is only entered by a
`ByteOffset`, to words, 16-bit numbers or an atomic. In an array of them, the offset says which: see `IN_BUFFER`. Runs
after `legalize_buffer_layout`, on the buffers that it left.
"""

from __future__ import annotations

from collections.abc import Hashable, Iterator, Mapping, Sequence
from functools import partial
from typing import NamedTuple

from shaderlang.ir import operations as ops
from shaderlang.ir import tree
from shaderlang.ir.build import (
    NOWHERE,
    apply,
    assign,
    by_components,
    components,
    converted,
    counting,
    declare,
    element_count,
    local,
    part,
    returning,
    type_word,
)
from shaderlang.ir.host_layout import with_element
from shaderlang.ir.layout import Layout, layout_of
from shaderlang.ir.operation import Family, Operation, Purity
from shaderlang.ir.tree import Apply, Body, ByteOffset, Constant, Function, Place, Signature, Statement, Value, Variable
from shaderlang.ir.types import (
    F16,
    F32,
    F64,
    U32,
    U64,
    VOID,
    Array,
    BufferArray,
    Field,
    Struct,
    Type,
    array,
    indexable,
    scalar_of,
    vector,
)
from shaderlang.passes.legalize_buffer_layout import BufferLayouts
from shaderlang.passes.module import Module
from shaderlang.passes.rewriters import ModuleRewriter
from shaderlang.source import Span

#: The size in bytes of a storage buffer that has been decomposed.
BUFFER_BYTES = Operation("buffer.Bytes", Family.ARRAY, " -> u32", purity=Purity.VARYING, is_uniform=True)
#: The offset of every place in an array of storage buffers.
IN_BUFFER = Operation("in_buffer", Family.ANNOTATION, "index: T, offset: u32 -> u32")


def decompose_access(module: Module, layouts: BufferLayouts, merged: Mapping[Variable, Variable] | None = None) -> None:
    """`merged` has the buffer to use in the place of each that shares its memory with others."""
    if layouts.without_host_type:
        _Words(module, layouts.without_host_type, merged or {}).run_keeping()


class _Raw(NamedTuple):
    """The words of one buffer."""

    variable: Variable
    #: Which it is, of an array of buffers.
    element: Value | None = None

    @property
    def space(self) -> str:
        return self.variable.space

    @property
    def is_non_uniform(self) -> bool:
        return isinstance(self.element, Apply) and self.element.operation is ops.NON_UNIFORM

    @property
    def indices(self) -> Sequence[Value]:
        """What a function that takes any element of the array is given."""
        return [] if self.element is None else self.element.operands() if self.is_non_uniform else [self.element]

    @property
    def key(self) -> object:
        return self.variable, self.is_non_uniform, *[each.type for each in self.indices]

    def as_parameter(self) -> tuple[_Raw, list[Variable]]:
        """The same buffer within such a function, and the parameters for that."""
        if self.element is None:
            return self, []
        index = local("index", self.element.type)
        return _Raw(self.variable, apply(ops.NON_UNIFORM, index) if self.is_non_uniform else index), [index.root]

    def whole(self) -> Value:
        return part(tree.whole(self.variable), self.element) if self.element else tree.whole(self.variable)


def _at(raw: _Raw, offset: Value, type: Type, span: Span = NOWHERE) -> Place:
    offset = apply(IN_BUFFER, raw.element, offset, type=U32) if raw.element else offset
    return Place(type, raw.variable, (ByteOffset(offset, type),), None, span)


def _words_of(buffer: Variable) -> Variable:
    assert buffer.layout
    registers = array(vector(U32, 4), max(-(-buffer.layout.size // 16), 1))
    words = array(U32, 0) if buffer.space == "storage" else registers
    return buffer.stand_in(with_element(buffer.type, words) if isinstance(buffer.type, BufferArray) else words)


def _advanced(offset: Value, index: Value | int, stride: int = 1) -> Value:
    """An offset plus some strides, with the constant part of the sum kept last."""
    constant = 0
    rest: Value | None = offset
    if isinstance(offset, Constant):
        rest, constant = None, offset.data
    elif isinstance(offset, Apply) and offset.operation is ops.ADD and isinstance(offset.arguments[1], Constant):
        rest, constant = offset.arguments[0], offset.arguments[1].data
    if isinstance(index, (int, Constant)):
        constant += stride * (index if isinstance(index, int) else index.data)
    else:
        scaled = apply(ops.MULTIPLY, converted(U32, index), Constant(U32, stride))
        rest = apply(ops.ADD, rest, scaled) if rest else scaled
    last = Constant(U32, constant & U32.mask)
    return last if rest is None else apply(ops.ADD, rest, last) if constant else rest


def _recast(type: Type, value: Value) -> Value:
    """Between words and the 32-bit scalars or vectors in them."""
    return apply(ops.BITCAST, value, type=type) if F32 in (type.scalar, value.type.scalar) else converted(type, value)


class _Words(ModuleRewriter):
    def __init__(self, module: Module, buffers: Sequence[Variable], merged: Mapping[Variable, Variable]) -> None:
        super().__init__(module)
        owners = {each: merged.get(each, each) for each in buffers}
        self._raw = {each: module.kept.get(_words_of, it, partial(_words_of, it)) for each, it in owners.items()}

    def context(self, function: Function) -> Hashable:
        return tuple(map(self._raw.get, function.summary.globals))

    def concerns(self, function: Function) -> bool:
        return any(variable in self._raw for variable in function.summary.globals)

    def _buffer(self, node: Place) -> tuple[_Raw, list[tree.Step]]:
        """The buffer that a place is in, and the steps within it."""
        raw, steps = self._raw[node.root], self.steps(node)
        element = steps.pop(0) if isinstance(node.root.type, BufferArray) else Constant(U32, 0)
        assert isinstance(element, Value)
        return _Raw(raw, element if isinstance(raw.type, BufferArray) else None), steps

    def _locate(self, node: Place) -> tuple[_Raw, Layout, Value]:
        """The words, and the layout and offset of a place, whose swizzle counts only if it picks one component."""
        layout = node.root.layout
        assert layout
        offset: Value = Constant(U32, 0)
        swizzle = node.swizzle if node.swizzle and len(node.swizzle) == 1 else ()
        raw, steps = self._buffer(node)
        for step in [*steps, *swizzle]:
            if isinstance(step, Field):
                layout, offset = layout.members[step.index], _advanced(offset, layout.offsets[step.index])
            else:
                layout, offset = _element(layout), _advanced(offset, step, _stride(layout))
        return raw, layout, offset

    def visit_apply(self, node: Apply) -> Value:
        if (
            node.operation is ops.ATOMIC_LOAD
            and (root := node.receiver.root) in self._raw
            and root.access == "readonly"
        ):
            # A read-only buffer has no atomic operations, and nothing writes to it meanwhile.
            raw, layout, offset = self._locate(node.receiver)
            return self._load(raw, layout_of(node.type, layout.rule), offset)
        place = node.arguments[0] if node.operation is ops.ARRAY_SIZE else None
        if not isinstance(place, Place) or place.root not in self._raw:
            return super().visit_apply(node)
        assert place.root.layout
        return element_count(Apply(U32, BUFFER_BYTES, [self._buffer(place)[0].whole()], node.span), place.root.layout)

    # Loads

    def visit_place(self, node: Place) -> Value:
        if node.root not in self._raw:
            return super().visit_place(node)
        raw, layout, offset = self._locate(node)
        if node.type.has_atomics:
            return _at(raw, offset, node.type, node.span)
        value = self._load(raw, layout, offset)
        return components(value, node.swizzle) if node.swizzle and len(node.swizzle) > 1 else value

    def _load(self, raw: _Raw, layout: Layout, offset: Value) -> Value:
        type, scalar = layout.type, layout.type.scalar
        bits = scalar.bits if scalar and type.size and not layout.stride else 0
        if raw.space == "storage" and bits == 16:
            return _at(raw, offset, type)
        if raw.space == "storage" and bits == 32:
            return _recast(type, _at(raw, offset, vector(U32, type.size)))
        if bits == 32 and isinstance(offset, Constant):
            register, first = divmod(offset.data // 4, 4)
            if first + type.size <= 4:
                return _recast(type, components(part(raw.whole(), register), range(first, first + type.size)))
        return self.module.call(self.helper((raw.key, layout), lambda: self._loader(raw, layout)), *raw.indices, offset)

    def _loader(self, raw: _Raw, layout: Layout) -> Signature:
        type, offset = layout.type, local("offset", U32)
        raw, indices = raw.as_parameter()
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
        return self.module.define(f"load_{raw.variable.name}_{type_word(type)}", [*indices, offset.root], type, body)

    def _scalar(self, raw: _Raw, layout: Layout, offset: Value) -> Value:
        if layout.type is F64:
            return apply(ops.PACK_DOUBLE, self._load(raw, layout_of(vector(U32, 2), "scalar"), offset), type=F64)
        scalar = scalar_of(layout.type)
        if scalar.bits == 64:
            low, high = [self._load(raw, layout_of(U32, "scalar"), _advanced(offset, at)) for at in (0, 4)]
            high = apply(ops.SHIFT_LEFT, converted(U64, high), Constant(U32, 32))
            return converted(scalar, apply(ops.OR, converted(U64, low), high))

        def digit(unit: int, count: int) -> Value:
            return apply(ops.REMAINDER, apply(ops.DIVIDE, offset, Constant(U32, unit)), Constant(U32, count))

        word = part(part(raw.whole(), apply(ops.DIVIDE, offset, Constant(U32, 16))), digit(4, 4))
        if layout.type is F16:
            return converted(F16, part(apply(ops.UNPACK_HALVES, word, type=vector(F32, 2)), digit(2, 2)))
        if scalar.bits < 32:
            word = apply(ops.SHIFT_RIGHT, word, apply(ops.MULTIPLY, digit(1, 4), Constant(U32, 8)))
        return _recast(layout.type, word)

    # Stores

    def visit_assign(self, node: tree.Assign) -> Body:
        if node.place.root not in self._raw:
            return super().visit_assign(node)
        if len(node.place.swizzle or ()) > 1:
            return self.body(by_components(node))
        return [self._store(*self._locate(node.place), self.value(node.value))]

    def _store(self, raw: _Raw, layout: Layout, offset: Value, value: Value) -> Statement:
        type = layout.type
        if type is F64:
            value = apply(ops.UNPACK_DOUBLE, value, type=vector(U32, 2))
        elif not type.size or layout.stride or scalar_of(type).bits == 64:
            storer = self.helper((raw.key, layout, "store"), lambda: self._storer(raw, layout))
            return tree.Evaluate(NOWHERE, self.module.call(storer, *raw.indices, offset, value))
        elif scalar_of(type).bits == 32:
            value = _recast(vector(U32, type.size), value)
        return assign(_at(raw, offset, value.type), value)

    def _storer(self, raw: _Raw, layout: Layout) -> Signature:
        type, offset, value = layout.type, local("offset", U32), local("value", layout.type)
        raw, indices = raw.as_parameter()
        body: list[Statement]
        if isinstance(type, Array):
            element, stride = layout.members[0], layout.stride
            body = [
                counting(type.length, lambda i: self._store(raw, element, _advanced(offset, i, stride), part(value, i)))
            ]
        elif type.size == 1:
            high = apply(ops.SHIFT_RIGHT, value, Constant(U32, 32))
            words = tree.Construct(vector(U32, 2), [converted(U32, value), converted(U32, high)])
            body = [assign(_at(raw, offset, words.type), words)]
        else:
            body = [
                self._store(
                    raw, member, _advanced(offset, at), part(value, type.fields[i] if isinstance(type, Struct) else i)
                )
                for i, (member, at) in enumerate(_members(layout))
            ]
        return self.module.define(
            f"store_{raw.variable.name}_{type_word(type)}", [*indices, offset.root, value.root], VOID, body
        )


def _members(layout: Layout) -> Iterator[tuple[Layout, int]]:
    """The fields, columns or components, with their offsets."""
    type = layout.type
    if isinstance(type, Struct):
        return zip(layout.members, layout.offsets)
    return ((_element(layout), index * _stride(layout)) for index in range(indexable(type).length))


def _element(layout: Layout) -> Layout:
    """Of an array, matrix or vector. A column of a `row_major` matrix is a vector with a `stride`."""
    type = indexable(layout.type).element
    if not layout.is_row_major:
        return layout.members[0] if layout.members else layout_of(type, layout.rule)
    column = Layout(type, layout.rule, layout.size, layout.alignment, stride=layout.stride)
    return type.layouts.setdefault(f"{layout.rule} by {layout.stride}", column)


def _stride(layout: Layout) -> int:
    """From one element, column or component to the next."""
    return layout.stride if layout.stride and not layout.is_row_major else scalar_of(layout.type).bits // 8
