"""Load and store a task's payload vector by vector, and hold its matrices as arrays of columns.

DXC crashes, or makes invalid DXIL, where a struct or an array with a vector in it is copied from or to a payload, and
where a matrix in one is indexed.

    let item = batch.items[i];  ->  let item = Item(batch.items[i].at, batch.items[i].size);

To pass the payload is to copy it, so the helpers of a mesh stage read a private copy of such a one. Runs between the
two runs of `hoist_side_effects`.
"""

from __future__ import annotations

from collections.abc import Sequence

from shaderlang.ir import operations as ops
from shaderlang.ir import tree
from shaderlang.ir.analysis.effects import may_have_effects
from shaderlang.ir.build import NOWHERE, assign, components, counting, declare, local, overloaded, part, type_word
from shaderlang.ir.stages import MESH
from shaderlang.ir.tree import (
    Apply,
    Body,
    Function,
    Place,
    Statement,
    Step,
    Value,
    Variable,
    as_place,
    step_type,
    whole,
)
from shaderlang.ir.types import VOID, Array, Field, Matrix, Struct, Type, array, part_types
from shaderlang.passes.module import LoweredStage, Module
from shaderlang.passes.rewriters import ModuleRewriter, RootReplacer


def split_payload_copies(module: Module) -> None:
    held: dict[Variable, Variable] = {}
    for stage in module.stages:
        for payload in stage.privates if stage.entry.stage.is_meshing else ():
            if _has_vectors(payload.type):
                held[payload] = payload.replace(type=_by_columns(payload.type))
                if stage.entry.stage is MESH:
                    _receive(module, stage, payload, held[payload])
    _Splitter(module, held).run()


def _has_vectors(type: Type) -> bool:
    if isinstance(type, Struct):
        return any(_has_vectors(field.type) for field in type.fields)
    return _has_vectors(type.element) if isinstance(type, Array) else bool(type.scalar and type is not type.scalar)


def _is_split(type: Type) -> bool:
    return type.is_plain and not type.size and _has_vectors(type)


def _by_columns(type: Type) -> Type:
    if isinstance(type, (Array, Matrix)):
        return array(_by_columns(type.element), type.length)
    if not isinstance(type, Struct):
        return type
    if _by_columns not in type.derived:
        fields = [Field(each.name, _by_columns(each.type), each.index, NOWHERE) for each in type.fields]
        is_same = all(new.type is old.type for new, old in zip(fields, type.fields))
        type.derived[_by_columns] = type if is_same else Struct(f"{type_word(type)}_columns", fields, NOWHERE)
    found: Type = type.derived[_by_columns]
    return found


def _receive(module: Module, stage: LoweredStage, payload: Variable, held: Variable) -> None:
    module.find_helpers(stage)
    *helpers, start = module.functions_of(stage)
    copy = whole(payload.replace(name=f"{payload.name}_copy", space="private"))
    readers = [each for each in helpers if payload in each.summary.globals]
    for each in readers:
        module.add(Function(each.signature, RootReplacer(module, {payload: copy}).body(each.body)))
    signature = start.signature.replace(
        parameters=[held if each is payload else each for each in start.signature.parameters]
    )
    stage.signature = module.add(Function(signature, [*[assign(copy, whole(payload))] * bool(readers), *start.body]))


def _part(base: Value, step: Step | int) -> Value:
    """A field is taken by its number, so that a step serves in a type and in its `_by_columns`."""
    if isinstance(base.type, Struct) and not isinstance(step, Value):
        step = base.type.fields[step.index if isinstance(step, Field) else step]
    return part(base, step)


def _loaded(place: Value, type: Type) -> Value:
    if not _is_split(type):
        return place
    return tree.Construct(type, [_loaded(_part(place, at), each) for at, each in enumerate(part_types(type))])


def _stored(place: Value, value: Value) -> Statement:
    type = value.type
    if not _is_split(type):
        return assign(place, value)
    if isinstance(type, Array):
        return counting(type.length, lambda index: _stored(part(place, index), part(value, index)))
    return tree.Block(NOWHERE, [_stored(_part(place, at), _part(value, at)) for at in range(len(part_types(type)))])


class _Splitter(ModuleRewriter):
    def __init__(self, module: Module, held: dict[Variable, Variable]) -> None:
        super().__init__(module)
        self._held = held

    def concerns(self, function: Function) -> bool:
        return not self._held.keys().isdisjoint(function.summary.globals)

    def _follow(self, node: Place, steps: Sequence[Step]) -> Value:
        """What holds a place. An index with an effect must not be repeated, and so picks from a copy."""
        value: Value = whole(self._held[node.root])
        type = node.root.type
        for step in steps:
            if _is_split(node.type) and isinstance(value, Place) and isinstance(step, Value) and may_have_effects(step):
                value = _loaded(value, type)
            value, type = _part(value, step), step_type(type, step)
        return components(value, node.swizzle) if node.swizzle else value

    def visit_apply(self, node: Apply) -> Value:
        payload = as_place(node.arguments[1]).root if node.operation.base is ops.LAUNCH_MESHES else None
        if payload is None or payload not in self._held:
            return super().visit_apply(node)
        operands = {"groups": self.value(node.arguments[0]), "payload": whole(self._held[payload])}
        return overloaded(ops.LAUNCH_MESHES, (), operands, VOID)

    def visit_place(self, node: Place) -> Value:
        if node.root not in self._held:
            return super().visit_place(node)
        value = self._follow(node, self.steps(node))
        return _loaded(value, node.type) if isinstance(value, Place) else value

    def visit_assign(self, node: tree.Assign) -> Body:
        place = node.place
        if place.root not in self._held:
            return super().visit_assign(node)
        if not _is_split(place.type):
            return [assign(self._follow(place, self.steps(place)), self.value(node.value))]
        given = [*place.operands(), node.value]
        *indices, value = kept = [local("operand", each.type) for each in given]
        target = self._follow(place, place.with_operands(indices).steps())
        return [*map(declare, kept, map(self.value, given)), _stored(target, value)]
