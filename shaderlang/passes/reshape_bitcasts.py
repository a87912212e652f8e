"""Take every `bitcast` between types of different widths by way of 32-bit words.

GLSL and HLSL only recast component by component, and naga does the same to WGSL.

    bitcast[vec2](d)  ->  bitcast[vec2](unpack_double2x32(d))

Leaves `bitcast` only between types of one width, and none of `f64`. Runs before `polyfill`.
"""

from __future__ import annotations

from shaderlang.ir import operations as ops
from shaderlang.ir import tree
from shaderlang.ir.build import apply, components, converted, declare, local, returning, type_word
from shaderlang.ir.tree import Apply, Constant, Function, Signature, Value
from shaderlang.ir.types import F16, F32, F64, U32, Type, bit_width, scalar_of, vector, without_sign
from shaderlang.passes.module import Module
from shaderlang.passes.rewriters import ModuleRewriter


def reshape_bitcasts(module: Module) -> None:
    _Bitcasts(module).run_keeping()


def _to_words(value: Value) -> Value:
    size, scalar = value.type.size, value.type.scalar
    if scalar is F64:
        pieces = [apply(ops.UNPACK_DOUBLE, components(value, [i]), type=vector(U32, 2)) for i in range(size)]
    elif scalar is F16:
        pairs = [converted(vector(F32, 2), components(value, [i, i + 1])) for i in range(0, size, 2)]
        pieces = [apply(ops.PACK_HALVES, pair, type=U32) for pair in pairs]
    elif scalar and scalar.bits != 32:
        return _regrouped(converted(without_sign(value.type), value), vector(U32, bit_width(value.type) // 32))
    else:
        return value if scalar is U32 else apply(ops.BITCAST, value, type=vector(U32, size))
    return _joined(vector(U32, sum(each.type.size for each in pieces)), [*pieces])


def _from_words(type: Type, words: Value) -> Value:
    if type.scalar is F64:
        pairs = [components(words, [2 * i, 2 * i + 1]) for i in range(type.size)]
        return _joined(type, [apply(ops.PACK_DOUBLE, pair, type=F64) for pair in pairs])
    if type.scalar is F16:
        wide = [apply(ops.UNPACK_HALVES, components(words, [i]), type=vector(F32, 2)) for i in range(words.type.size)]
        return _joined(type, [converted(vector(F16, 2), pair) for pair in wide])
    if scalar_of(type).bits != 32:
        return converted(type, _regrouped(words, without_sign(type)))
    return words if type.scalar is U32 else apply(ops.BITCAST, words, type=type)


def _regrouped(value: Value, type: Type) -> Value:
    """The bits of unsigned integers as wider or narrower ones, the first lowest."""
    old, new = scalar_of(value.type), scalar_of(type)
    given = [components(value, [index]) for index in range(value.type.size)]
    if old.bits > new.bits:
        counts = [Constant(old, count) for count in range(0, old.bits, new.bits)]
        shifted = [apply(ops.SHIFT_RIGHT, each, count) if count.data else each for each in given for count in counts]
        return _joined(type, [converted(new, each) for each in shifted])
    pieces: list[Value] = []
    for index, each in enumerate(given):
        piece, count = converted(new, each), index * old.bits % new.bits
        if count:
            piece = apply(ops.OR, pieces.pop(), apply(ops.SHIFT_LEFT, piece, Constant(new, count)))
        pieces.append(piece)
    return _joined(type, pieces)


def _keeps_shape(source: Type, type: Type) -> bool:
    return source.size == type.size and (source is type or F64 not in (source.scalar, type.scalar))


def _joined(type: Type, pieces: list[Value]) -> Value:
    return pieces[0] if len(pieces) == 1 else tree.Construct(type, pieces)


class _Bitcasts(ModuleRewriter):
    def concerns(self, function: Function) -> bool:
        return ops.BITCAST in function.summary.operations

    def visit_apply(self, node: Apply) -> Value:
        if node.operation is not ops.BITCAST or _keeps_shape(node.arguments[0].type, node.type):
            return super().visit_apply(node)
        source = node.arguments[0].type
        callee = self.helper((source, node.type), lambda: self._make(source, node.type))
        return self.module.call(callee, self.value(node.arguments[0]))

    def _make(self, source: Type, type: Type) -> Signature:
        value = local("value", source)
        body: list[tree.Statement] = []
        if source.size == type.size > 1:
            # No vector holds all the words of three or four 64-bit numbers.
            casts = [apply(ops.BITCAST, components(value, [i]), type=scalar_of(type)) for i in range(type.size)]
            body.append(returning(tree.Construct(type, [self.value(each) for each in casts])))
        elif any(each.is_integer and each.bits != 32 for each in (scalar_of(source), scalar_of(type))):
            words = _to_words(value)
            body += [declare(kept := local("words", words.type), words), returning(_from_words(type, kept))]
        else:
            body.append(returning(_from_words(type, _to_words(value))))
        return self.module.define(f"bitcast_{type_word(source)}_to_{type_word(type)}", [value.root], type, body)
