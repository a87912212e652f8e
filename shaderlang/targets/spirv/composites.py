"""Builds and takes apart vectors, matrices, arrays and structs, looking through what it has built before.

So a struct that is filled field by field and then read costs no instruction at all.
"""

from __future__ import annotations

from collections.abc import Sequence

from shaderlang.targets.spirv.instructions import Global, Instruction
from shaderlang.targets.spirv.spec import Op
from shaderlang.targets.spirv.ssa import Builder

_MADE_OF_PARTS = (Op.CompositeConstruct, Op.ConstantComposite)
CONSTANTS: frozenset[int] = frozenset(
    [Op.Constant, Op.ConstantTrue, Op.ConstantFalse, Op.ConstantComposite, Op.ConstantNull]
)
#: Filling a struct rebuilds it at each field, which past this many would take too long.
_MOST_REBUILT_PARTS = 64
_LONGEST_LOOK_BACK = 64


def part_type(type: Global | None, index: int) -> Global:
    assert type
    part: Global = type.operands[index if type.op == Op.TypeStruct else 0]
    return part


def width(value: Instruction) -> int:
    """The number of components of a scalar or vector."""
    assert value.type
    size: int = value.type.operands[1] if value.type.op == Op.TypeVector else 1
    return size


def splatted(value: Instruction) -> Instruction | None:
    parts = value.operands
    is_splat = value.op in _MADE_OF_PARTS and len(parts) == width(value) == parts.count(parts[0])
    return parts[0] if is_splat else None


def construct(builder: Builder, type: Global, parts: Sequence[Instruction]) -> Instruction:
    if type.op == Op.TypeVector and len(parts) == 1:
        parts = [parts[0]] * type.operands[1]
    is_flat = type.op != Op.TypeVector or len(parts) == type.operands[1]
    if is_flat and all([part.op in CONSTANTS for part in parts]):  # noqa: C419
        return builder.pool.shared(Op.ConstantComposite, type, *parts) if parts else builder.pool.null(type)
    shuffled = _shuffled(builder, type, parts) if is_flat and type.op == Op.TypeVector else None
    return shuffled or builder.pure(Op.CompositeConstruct, type, *parts)


def _shuffled(builder: Builder, type: Global, parts: Sequence[Instruction]) -> Instruction | None:
    """A vector whose components come from one or two others. A splat is left for `splatted` to find."""
    for part in parts:
        if part.op != Op.CompositeExtract or part.operands[0].type.op != Op.TypeVector:
            return None
    sources = list(dict.fromkeys([part.operands[0] for part in parts]))
    if len(sources) > 2 or parts.count(parts[0]) == len(parts):
        return None
    first = sources[0]
    picks = [part.operands[1] + (0 if part.operands[0] is first else width(first)) for part in parts]
    if len(sources) == 1:
        return swizzle(builder, type, first, picks)
    return builder.pure(Op.VectorShuffle, type, first, sources[1], *picks)


def extract(builder: Builder, base: Instruction, index: int) -> Instruction:
    type = part_type(base.type, index)
    for _ in range(_LONGEST_LOOK_BACK):
        if base.op != Op.CompositeInsert:
            break
        if base.operands[2] == index:
            return base.operands[0]  # type: ignore[no-any-return]
        base = base.operands[1]
    if base.op in _MADE_OF_PARTS or base.op == Op.VectorShuffle:
        source, inner = _origin(base, index)
        return source if inner is None else extract(builder, source, inner)
    if base.op == Op.ConstantNull:
        return builder.pool.null(type)
    if base.op == Op.CompositeExtract:
        return builder.pure(Op.CompositeExtract, type, *base.operands, index)
    return builder.pure(Op.CompositeExtract, type, base, index)


def _origin(base: Instruction, index: int) -> tuple[Instruction, int | None]:
    """The operand that a part of a construct or shuffle comes from, and which of its components, if it is one."""
    assert base.type
    if base.type.op != Op.TypeVector:
        return base.operands[index], None
    sources = base.operands
    if base.op == Op.VectorShuffle:
        sources, index = base.operands[:2], base.operands[2 + index]
    for source in sources:
        if index < width(source):
            break
        index -= width(source)
    return source, index if width(source) > 1 else None


def insert(builder: Builder, base: Instruction, index: int, part: Instruction) -> Instruction:
    type = base.type
    assert type
    # Only a struct is rebuilt from values: for a vector or an array that takes no fewer instructions.
    is_constant = base.op in CONSTANTS and part.op in CONSTANTS
    if (is_constant or type.op == Op.TypeStruct) and (parts := _known_parts(builder, type, base)):
        parts[index] = part
        return construct(builder, type, parts)
    return builder.pure(Op.CompositeInsert, type, part, base, index)


def _known_parts(builder: Builder, type: Global, value: Instruction) -> list[Instruction]:
    """Empty if they are not at hand, or too many."""
    if value.op in _MADE_OF_PARTS:
        return list(value.operands) if len(value.operands) <= _MOST_REBUILT_PARTS else []
    count = _part_count(type) if value.op == Op.ConstantNull else 0
    return [builder.pool.null(part_type(type, i)) for i in range(count if count <= _MOST_REBUILT_PARTS else 0)]


def _part_count(type: Global) -> int:
    """Zero for an array whose length the host sets."""
    if type.op == Op.TypeStruct:
        return len(type.operands)
    length = type.operands[1]
    if type.op == Op.TypeArray:
        length = length.operands[0] if length.op == Op.Constant else 0
    return int(length)


def swizzle(builder: Builder, type: Global, base: Instruction, components: Sequence[int]) -> Instruction:
    if len(components) == 1:
        return extract(builder, base, components[0])
    if base.op in _MADE_OF_PARTS or base.op == Op.VectorShuffle:
        origins = [_origin(base, index) for index in components]
        inner = [index for source, index in origins if index is not None and source is origins[0][0]]
        if len(inner) == len(origins):
            return swizzle(builder, type, origins[0][0], inner)
        if all(index is None for _, index in origins):
            return construct(builder, type, [source for source, _ in origins])
    if base.type is type and list(components) == list(range(len(components))):
        return base
    return builder.pure(Op.VectorShuffle, type, base, base, *components)


def overlay(builder: Builder, base: Instruction, components: Sequence[int], new: Instruction) -> Instruction:
    """A vector with some of its components replaced."""
    if len(components) == 1:
        return insert(builder, base, components[0], new)
    assert base.type
    size = width(base)
    if len(components) == size:
        return swizzle(builder, base.type, new, [components.index(index) for index in range(size)])
    picks = [size + components.index(index) if index in components else index for index in range(size)]
    return builder.pure(Op.VectorShuffle, base.type, base, new, *picks)
