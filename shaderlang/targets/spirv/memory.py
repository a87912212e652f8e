"""Loads and stores. In a buffer a value has another type than elsewhere, so it moves part by part."""

from __future__ import annotations

from collections.abc import Callable, Sequence

from shaderlang.ir import types
from shaderlang.ir.attributes import ALIASED, COHERENT
from shaderlang.ir.layout import Layout, layout_of
from shaderlang.ir.tree import Address, Variable
from shaderlang.ir.types import BOOL, U32, Array, BufferArray, Field, Struct, Type, indexable, with_scalar
from shaderlang.targets.spirv import composites
from shaderlang.targets.spirv.instructions import Global, Instruction
from shaderlang.targets.spirv.spec import Capability, LoopControl, MemoryAccess, Op, StorageClass
from shaderlang.targets.spirv.ssa import Block, Builder

#: An array with more scalars, vectors and matrices in it than this is copied in a loop.
_MOST_UNROLLED = 32
#: Here only the invocation itself writes, and no two variables overlap.
_OWN_STORAGE: frozenset[int] = frozenset(
    [
        StorageClass.Function,
        StorageClass.Private,
        StorageClass.RayPayloadKHR,
        StorageClass.IncomingRayPayloadKHR,
        StorageClass.CallableDataKHR,
        StorageClass.IncomingCallableDataKHR,
    ]
)


class Pointer:
    """A variable and the indices into it. The access chain is only made when it is needed."""

    __slots__ = ("base", "indices", "is_constant", "is_non_uniform", "layout", "storage", "type")

    def __init__(
        self,
        base: Instruction,
        type: Type,
        storage: int = StorageClass.Function,
        layout: Layout | None = None,
        is_constant: bool = False,
        indices: tuple[Instruction, ...] = (),
    ) -> None:
        self.base = base
        self.type = type
        self.storage = storage
        self.layout = layout
        #: Whether nothing writes there while the shader runs, so that a load can be reused.
        self.is_constant = is_constant
        self.indices = indices
        #: Whether it leads through an index of buffers that differs between invocations.
        self.is_non_uniform = False


class Memory:
    def __init__(self, builder: Builder) -> None:
        self.builder = builder
        self.pool = builder.pool
        self._globals: dict[Variable, Pointer] = {}
        self._tables: dict[Instruction, Instruction] = {}

    def of_global(self, variable: Variable) -> Pointer:
        return self._globals.get(variable) or self._globals.setdefault(variable, self._whole(variable))

    def _whole(self, variable: Variable) -> Pointer:
        pool, layout = self.pool, variable.layout
        is_wrapped = layout is not None and not isinstance(variable.type, (Struct, BufferArray))
        indices = (pool.unsigned(0),) if is_wrapped else ()
        storage = pool.storage_class(variable)
        return Pointer(pool.variable(variable), variable.type, storage, layout, is_constant(variable), indices)

    def at_address(self, address: Address, words: Instruction) -> Pointer:
        """What a pointer points at. Any two may alias, so no load is reused."""
        pool, layout, type = self.pool, address.layout, address.offset.type
        assert isinstance(type, types.Pointer)
        block = pool.device_pointer(layout, type.is_coherent)
        base = self.builder.needing(
            self.builder.pure(Op.Bitcast, block, words), Capability.PhysicalStorageBufferAddresses
        )
        indices = () if isinstance(layout.type, Struct) else (pool.unsigned(0),)
        return Pointer(base, layout.type, StorageClass.PhysicalStorageBuffer, layout, indices=indices)

    def buffer(self, buffers: Pointer, index: Instruction) -> Pointer:
        """One of an array of buffers."""
        type = indexable(buffers.type).element
        indices = (index,) if isinstance(type, Struct) else (index, self.pool.unsigned(0))
        return Pointer(buffers.base, type, buffers.storage, buffers.layout, buffers.is_constant, indices)

    def allocate(self, type: Type) -> Pointer:
        return Pointer(self.builder.variable(self.pool.type(type)), type)

    def spill(self, type: Type, value: Instruction) -> Pointer:
        """A place that holds the value, to be indexed at run time and never written."""
        if isinstance(value, Global):
            if value not in self._tables:
                self._tables[value] = self.builder.variable(self.pool.type(type), value)
            return Pointer(self._tables[value], type, is_constant=True)
        pointer = self.allocate(type)
        self.store(pointer, value)
        return pointer

    def field(self, pointer: Pointer, field: Field) -> Pointer:
        return self._inner(pointer, field.type, field.index, self.pool.unsigned(field.index))

    def element(self, pointer: Pointer, index: Instruction) -> Pointer:
        return self._inner(pointer, indexable(pointer.type).element, 0, index)

    def _inner(self, pointer: Pointer, type: Type, member: int, index: Instruction) -> Pointer:
        layout = pointer.layout
        if layout:
            # The components of a column that is stored by rows lie apart.
            layout = layout.members[member] if layout.members and not layout.is_row_major else layout_of(type, "scalar")
        inner = Pointer(pointer.base, type, pointer.storage, layout, pointer.is_constant, (*pointer.indices, index))
        inner.is_non_uniform = pointer.is_non_uniform
        return inner

    def _pointee(self, pointer: Pointer) -> Global:
        return self.pool.stored_type(pointer.layout) if pointer.layout else self.pool.type(pointer.type)

    def address(self, pointer: Pointer) -> Instruction:
        if not pointer.indices:
            return pointer.base
        return self.chain(pointer, self._pointee(pointer), pointer.indices)

    def chain(self, pointer: Pointer, pointee: Global, indices: Sequence[Instruction]) -> Instruction:
        made = self.builder.pure(Op.AccessChain, self.pool.pointer(pointer.storage, pointee), pointer.base, *indices)
        if pointer.is_non_uniform:
            self.builder.mark_non_uniform(made)
        return made

    def load(self, pointer: Pointer) -> Instruction:
        builder, type = self.builder, pointer.type
        if pointer.layout and isinstance(type, Array) and _parts(type) > _MOST_UNROLLED:
            copy = self.allocate(type)
            self._copy_elements(copy, pointer, type.length)
            return self.load(copy)
        if pointer.layout and isinstance(type, (Struct, Array)):
            return composites.construct(
                builder, self.pool.type(type), [self.load(each) for each in self._members(pointer)]
            )
        stored = self._pointee(pointer)
        address = self.chain(pointer, stored, pointer.indices) if pointer.indices else pointer.base
        if pointer.is_constant:
            value = builder.pure(Op.Load, stored, address)
        elif pointer.storage in _OWN_STORAGE:
            value = builder.load_once(stored, pointer.base, address)
        else:
            value = builder.add(Op.Load, stored, [address, *_alignment(pointer)])
        if pointer.layout and type.scalar is BOOL:
            return builder.pure(Op.INotEqual, self.pool.type(type), value, self._words(type, 0))
        return value

    def store(self, pointer: Pointer, value: Instruction) -> None:
        builder, type = self.builder, pointer.type
        if pointer.layout and isinstance(type, Array) and _parts(type) > _MOST_UNROLLED:
            self._copy_elements(pointer, self.spill(type, value), type.length)
        elif pointer.layout and isinstance(type, (Struct, Array)):
            for index, member in enumerate(self._members(pointer)):
                self.store(member, composites.extract(builder, value, index))
        else:
            if pointer.layout and type.scalar is BOOL:
                value = builder.pure(
                    Op.Select, self._pointee(pointer), value, self._words(type, 1), self._words(type, 0)
                )
            builder.store(pointer.base, self.address(pointer), value, _alignment(pointer))

    def store_components(self, pointer: Pointer, components: Sequence[int], value: Instruction) -> None:
        # One by one, since other invocations may be writing the other components.
        for place, component in enumerate(components):
            part = composites.extract(self.builder, value, place) if len(components) > 1 else value
            self.store(self.element(pointer, self.pool.unsigned(component)), part)

    def _words(self, shape: Type, number: int) -> Instruction:
        return self.pool.constant(with_scalar(shape, U32), (number,) * shape.size if shape.size > 1 else number)

    def _members(self, pointer: Pointer) -> list[Pointer]:
        if isinstance(pointer.type, Struct):
            return [self.field(pointer, field) for field in pointer.type.fields]
        return [self.element(pointer, self.pool.unsigned(index)) for index in range(indexable(pointer.type).length)]

    def _copy_elements(self, target: Pointer, source: Pointer, count: int) -> None:
        self._repeat(
            count, lambda index: self.store(self.element(target, index), self.load(self.element(source, index)))
        )

    def _repeat(self, count: int, emit: Callable[[Instruction], None]) -> None:
        builder, pool = self.builder, self.pool
        before, after = builder.block, builder.join()
        header, body, step = Block(), Block(), Block()
        builder.end(Op.Branch, header)
        builder.start(header)
        index = builder.add(Op.Phi, pool.type(U32), [])
        builder.effect(Op.LoopMerge, None, after.block, step, LoopControl.MaskNone)
        builder.end(Op.Branch, body)
        builder.start(body)
        emit(index)
        builder.end(Op.Branch, step)
        builder.start(step)
        following = builder.pure(Op.IAdd, pool.type(U32), index, pool.unsigned(1))
        index.operands = [pool.unsigned(0), before, following, step]
        goes_on = builder.pure(Op.ULessThan, pool.type(BOOL), following, pool.unsigned(count))
        builder.end(Op.BranchConditional, goes_on, header, after.block)
        builder.enter(after)


def is_constant(variable: Variable) -> bool:
    """Whether a variable outside functions stays as it is while the shader runs."""
    if variable.access != "readonly" or variable.space in ("function", "device"):
        return False
    return variable.space != "storage" or (ALIASED not in variable.attributes and COHERENT not in variable.attributes)


def _alignment(pointer: Pointer) -> tuple[int, ...]:
    """The operands that an access through a device address must have."""
    is_physical = pointer.storage == StorageClass.PhysicalStorageBuffer
    return (MemoryAccess.Aligned, pointer.layout.alignment) if is_physical and pointer.layout else ()


def _parts(type: Type) -> int:
    if isinstance(type, Array):
        return type.length * max(_parts(type.element), 1)
    return sum([_parts(field.type) for field in type.fields]) if isinstance(type, Struct) else 1
