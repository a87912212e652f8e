"""The SPIR-V visitor of values and places."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import TypeVar

from shaderlang import limits
from shaderlang.ir import operations as ops
from shaderlang.ir import tree
from shaderlang.ir.attribute_values import NO_ATTRIBUTES, Attributes
from shaderlang.ir.attributes import MEDIUMP, PRECISE
from shaderlang.ir.operation import Purity
from shaderlang.ir.tree import FALSE, TRUE, Constant, Place, Value, Variable, as_place
from shaderlang.ir.types import (
    BOOL,
    F32,
    RAY_QUERY,
    U32,
    Array,
    BufferArray,
    Field,
    Type,
    Vector,
    array,
    indexable,
    scalar_of,
    vector,
)
from shaderlang.ir.visitor import Visitor
from shaderlang.targets.spirv import composites, handovers, images, invocations, operations
from shaderlang.targets.spirv.instructions import Global, Instruction
from shaderlang.targets.spirv.memory import Memory, Pointer
from shaderlang.targets.spirv.pool import can_relax
from shaderlang.targets.spirv.spec import Op, SelectionControl, StorageClass
from shaderlang.targets.spirv.ssa import Block, Builder

T = TypeVar("T")

#: A field or a constant index, or an index that has been evaluated.
Index = int | Instruction
#: A place whose indices have been evaluated: in memory, or in a variable that is held as a value.
Location = Pointer | list[Index]


def _named_instruction(emitter: ValueEmitter, node: tree.Apply) -> Instruction:
    from shaderlang.targets.spirv import by_name

    return by_name.emit(emitter, node)


#: Every operation that the target spells, with the function that emits it.
EMITTERS = operations.EMITTERS | images.EMITTERS | invocations.EMITTERS | handovers.EMITTERS
EMITTERS[ops.SPIRV_INSTRUCTION] = _named_instruction

#: Validators and drivers limit how deeply selections nest. Past this depth, the arms of a chain follow each other.
_DEEPEST_CHAIN = 48
#: How many operations are worth computing needlessly to save a branch.
_MOST_SPECULATED = 8
#: A table with more elements than one instruction can list is held in rows of this length.
_ROW = 256


class ValueEmitter(Visitor[Instruction, None]):
    def __init__(self, builder: Builder) -> None:
        self.builder: Builder = builder
        self.pool = builder.pool
        self.memory = Memory(builder)
        #: The locals that are indexed at run time.
        self.in_memory: dict[Variable, Pointer] = {}
        self.depth = 0
        #: The attributes of the function, if it is `mediump`.
        self.qualifiers = NO_ATTRIBUTES

    # Places

    def locate(self, place: Place) -> Location:
        if place.root.space == "function" and place.root not in self.in_memory:
            return [self._index(step) for step in place.steps()]
        return self.pointer(place)

    def pointer(self, place: Place) -> Pointer:
        """The location of a place that is in memory."""
        root, memory, path = place.root, self.memory, place.path
        if root.space == "device" and isinstance(path[0], tree.Address):
            pointer, path = memory.at_address(path[0], self.value(path[0].offset)), path[1:]
        else:
            pointer = self.in_memory[root] if root.space == "function" else memory.of_global(root)
        for step in path:
            if isinstance(step, Field):
                pointer = memory.field(pointer, step)
            elif not isinstance(step, Value):
                raise TypeError("SPIR-V has no byte offsets")
            elif isinstance(pointer.type, BufferArray):
                pointer = memory.buffer(pointer, index := self.value(step))
                pointer.is_non_uniform = images.is_non_uniform(place)
                images.note_indexing(self.builder, place, index)
            else:
                pointer = memory.element(pointer, self.value(step))
        return pointer

    def qualified(self, written: Attributes, type: Type, value: Instruction) -> Instruction:
        """A value as one that is `precise` or `mediump`, if its attributes or its function's say so."""
        if isinstance(value, Global):
            return value
        if PRECISE in written:
            self.builder.precise.append(value)
        is_relaxed = MEDIUMP in written or (MEDIUMP in self.qualifiers and type.scalar is F32)
        if is_relaxed and value.type and type.scalar and can_relax(type):
            # A copy, since the same instruction may serve what needs full precision.
            value = self.builder.add(Op.CopyObject, value.type, [value])
            self.builder.relaxed.append(value)
        return value

    def _index(self, step: tree.Step) -> Index:
        if isinstance(step, Field):
            return step.index
        return step.data if isinstance(step, Constant) else self.value(step)

    def _part(self, base: Instruction, index: Index) -> Instruction:
        if isinstance(index, int):
            return composites.extract(self.builder, base, index)
        return self.builder.pure(Op.VectorExtractDynamic, composites.part_type(base.type, 0), base, index)

    def read(self, place: Place, location: Location) -> Instruction:
        if isinstance(location, Pointer):
            value = self.memory.load(location)
            may_relax = self.pool.has_mediump and location.storage != StorageClass.Function
            for marked in (place.root, *place.path) if may_relax else ():
                if isinstance(marked, (Variable, Field)) and MEDIUMP in marked.attributes:
                    value = self.qualified(marked.attributes, place.type, value)
        else:
            value = self.builder.values[place.root]
            for index in location:
                value = self._part(value, index)
        if not place.swizzle:
            return value
        return composites.swizzle(self.builder, self.pool.type(place.type), value, place.swizzle)

    def write(self, place: Place, location: Location, value: Instruction) -> None:
        builder = self.builder
        if place.root.attributes.spans or self.qualifiers.spans:
            value = self.qualified(place.root.attributes, place.type, value)
        if isinstance(location, Pointer):
            if place.swizzle:
                self.memory.store_components(location, place.swizzle, value)
            else:
                self.memory.store(location, value)
            return
        containers = [builder.values[place.root]]
        for index in location:
            containers.append(self._part(containers[-1], index))
        old = containers.pop()
        value = composites.overlay(builder, old, place.swizzle, value) if place.swizzle else value
        for container, index in zip(reversed(containers), reversed(location)):
            if isinstance(index, int):
                value = composites.insert(builder, container, index, value)
            else:
                assert container.type
                value = builder.pure(Op.VectorInsertDynamic, container.type, container, value, index)
        builder.name(value, place.root.name)
        builder.assign(place.root, value)

    # Values

    def visit_constant(self, node: Constant) -> Instruction:
        return self.pool.constant(node.type, node.data)

    def visit_undefined(self, node: tree.Undefined) -> Instruction:
        return self.pool.null(self.pool.type(node.type))

    def visit_place(self, node: Place) -> Instruction:
        if not node.path and not node.swizzle and (value := self.builder.values.get(node.root)):
            return value
        if node.root.space == "specialization":
            return self.pool.variable(node.root)
        location = self.locate(node)
        if node.swizzle and isinstance(location, Pointer) and node.type.size == 1 and scalar_of(node.type).bits < 32:
            # To take a narrow vector apart would be to compute with it.
            return self.memory.load(self.memory.element(location, self.pool.unsigned(node.swizzle[0])))
        return self.read(node, location)

    def visit_apply(self, node: tree.Apply) -> Instruction:
        return EMITTERS[node.operation.base](self, node)

    def visit_construct(self, node: tree.Construct) -> Instruction:
        if node.order:
            by_index = {index: self.value(node.arguments[index]) for index in node.order}
            parts = [by_index[index] for index in range(len(by_index))]
        else:
            parts = [self.value(argument) for argument in node.arguments]
        return composites.construct(self.builder, self.pool.type(node.type), parts)

    def visit_extract(self, node: tree.Extract) -> Instruction:
        if isinstance(table := node.base, Constant) and isinstance(node.step, Value) and _is_too_long(table):
            return self._look_up_in_rows(table, node.step)
        base, index = self.value(node.base), self._index(node.step)
        if isinstance(index, int) or isinstance(node.base.type, Vector):
            return self._part(base, index)
        return self.memory.load(self.memory.element(self.memory.spill(node.base.type, base), index))

    def _look_up_in_rows(self, table: Constant, step: Value) -> Instruction:
        builder, memory, pool, flat = self.builder, self.memory, self.pool, indexable(table.type)
        type = array(array(flat.element, _ROW), -(-flat.length // _ROW))
        index = operations.convert(builder, U32, step.type, self.value(step))
        pointer = memory.spill(type, pool.in_rows(type, table.data))
        for op in (Op.UDiv, Op.UMod):
            pointer = memory.element(pointer, builder.pure(op, pool.type(U32), index, pool.unsigned(_ROW)))
        return memory.load(pointer)

    def visit_swizzle(self, node: tree.Swizzle) -> Instruction:
        return composites.swizzle(self.builder, self.pool.type(node.type), self.value(node.base), node.components)

    def visit_convert(self, node: tree.Convert) -> Instruction:
        builder, source = self.builder, node.operand
        if isinstance(source, Place) and source.swizzle and source.type.size > 1 and scalar_of(source.type).bits < 32:
            # Converted first, for the same reason.
            location = self.locate(source)
            if isinstance(location, Pointer):
                whole = vector(scalar_of(node.type), location.type.size)
                value = operations.convert(builder, whole, location.type, self.memory.load(location))
                return composites.swizzle(builder, self.pool.type(node.type), value, source.swizzle)
            return operations.convert(builder, node.type, source.type, self.read(source, location))
        value = self.value(source)
        if value.op in composites.CONSTANTS:
            from shaderlang.targets.spirv import folding

            if folded := folding.converted(self.pool, node, value):
                return folded
        return operations.convert(builder, node.type, source.type, value)

    def visit_call(self, node: tree.Call) -> Instruction:
        arguments = []
        returns = []
        for parameter, argument in zip(node.callee.parameters, node.arguments):
            if parameter.mode == "in":
                arguments.append(self.value(argument))
                continue
            place = as_place(argument)
            if place.type is RAY_QUERY:
                arguments.append(self.pointer(place).base)
                continue
            location, copy = self.locate(place), self.memory.allocate(parameter.type)
            if parameter.mode == "inout":
                self.memory.store(copy, self.read(place, location))
            arguments.append(copy.base)
            returns.append((place, location, copy))
        result = self.builder.effect(
            Op.FunctionCall, self.pool.type(node.type), self.pool.function(node.callee), *arguments
        )
        for place, location, copy in returns:
            self.write(place, location, self.memory.load(copy))
        return result

    def visit_conditional(self, node: tree.Conditional) -> Instruction:
        builder, type = self.builder, self.pool.type(node.type)
        if node.type.size and _cost(node.then, _cost(node.otherwise, 0)) <= _MOST_SPECULATED:
            condition, then, otherwise = self.value(node.condition), self.value(node.then), self.value(node.otherwise)
            if node.otherwise is FALSE or node.then is TRUE:
                op, other = (Op.LogicalAnd, then) if node.otherwise is FALSE else (Op.LogicalOr, otherwise)
                return builder.pure(op, type, condition, other)
            if node.type.size > 1:
                condition = composites.construct(builder, self.pool.type(vector(BOOL, node.type.size)), [condition])
            return builder.pure(Op.Select, type, condition, then, otherwise)

        arms = []
        last: Value = node
        while isinstance(last, tree.Conditional):
            arms.append((last.condition, last.then))
            last = last.otherwise
        # A constant needs no block of its own.
        builder.define(node, self.value(last) if isinstance(last, Constant) else self.pool.null(type))
        self.choose(
            arms, None if isinstance(last, Constant) else last, lambda arm: builder.assign(node, self.value(arm))
        )
        return builder.values[node]

    # Branches

    def choose(self, arms: Sequence[tuple[Value, T]], otherwise: T | None, emit: Callable[[T], object]) -> None:
        """Emit the first arm whose condition holds."""
        if len(arms) == 1 or self.depth + len(arms) <= _DEEPEST_CHAIN:
            (condition, arm), *rest = arms
            if rest:
                self.fork(self.value(condition), lambda: emit(arm), lambda: self.choose(rest, otherwise, emit))
            else:
                self.fork(
                    self.value(condition), lambda: emit(arm), None if otherwise is None else lambda: emit(otherwise)
                )
            return

        builder, is_open = self.builder, object()
        builder.define(is_open, self.visit_constant(TRUE))

        def take(arm: T) -> None:
            builder.assign(is_open, self.visit_constant(FALSE))
            emit(arm)

        def attempt(condition: Value | None, arm: T) -> None:
            def action() -> None:
                self.fork(self.value(condition), lambda: take(arm), None) if condition else take(arm)

            # While every arm so far has left by a jump, there is nothing to test.
            action() if builder.values[is_open] is self.visit_constant(TRUE) else self.fork(
                builder.values[is_open], action, None
            )

        for condition, arm in arms:
            attempt(condition, arm)
        if otherwise is not None:
            attempt(None, otherwise)

    def fork(self, condition: Instruction, then: Callable[[], object], otherwise: Callable[[], object] | None) -> None:
        builder = self.builder
        join = builder.join()
        ways = [(Block(), then), *([(Block(), otherwise)] if otherwise else [])]
        if otherwise is None:
            builder.arrive(join)
        builder.effect(Op.SelectionMerge, None, join.block, SelectionControl.MaskNone)
        builder.end(Op.BranchConditional, condition, ways[0][0], ways[1][0] if otherwise else join.block)
        self.depth += 1
        for block, emit in ways:
            builder.rewind(join)
            builder.start(block)
            emit()
            builder.leave_for(join)
        self.depth -= 1
        builder.merge(join)


def _is_too_long(table: Constant) -> bool:
    type = table.type
    return isinstance(type, Array) and type.length > limits.ARRAY_ELEMENTS and table.data is not type.zero


def _cost(value: Value, spent: int) -> int:
    """Adds the operations of a value, or too many if computing it needlessly could do harm."""
    never = _MOST_SPECULATED + 1
    if spent >= never or isinstance(value, Constant):
        return spent
    parts: Sequence[Value]
    if isinstance(value, Place):
        # One of an array of buffers may not be bound.
        is_safe = not value.root.type.is_resource and all(isinstance(step, (Field, Constant)) for step in value.path)
        return spent if is_safe and value.root.space not in tree.SHARED_SPACES and value.type.scalar else never
    if isinstance(value, tree.Apply):
        if value.operation.purity is not Purity.PURE or (
            value.operation in (ops.DIVIDE, ops.REMAINDER) and not scalar_of(value.type).is_float
        ):
            return never
        parts = value.arguments
    elif isinstance(value, tree.Construct):
        parts = value.arguments
    elif isinstance(value, tree.Convert):
        parts = [value.operand]
    elif isinstance(value, tree.Swizzle):
        parts = [value.base]
    else:
        return never
    spent += 1
    for part in parts:
        spent = _cost(part, spent)
    return spent
