"""Gather the outputs of a mesh stage into the three arrays that are its parameters.

    out_uv[i] = uv;  out_triangles_indices[i] = t;  ->  vertices[i].uv = vec4(uv, 0, 0);  indices[i] = t;

As in any signature, each location from 0 has a vector of four. A `SetCounts(0, 0)` goes, since Direct3D allows one call
and starts with those counts. DXC refuses a stage that writes no whole position, so such a one gets a write that never
runs. Runs after `lower_mesh_outputs` and `declare_payloads`, and before `flatten_io`.
"""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from shaderlang.ir import operations as ops
from shaderlang.ir import tree
from shaderlang.ir.attributes import MAX_PRIMITIVES, MAX_VERTICES, OUTPUT
from shaderlang.ir.build import (
    NOWHERE,
    apply,
    assign,
    components,
    converted,
    evaluate,
    filled,
    local,
    part,
    resized,
    when,
)
from shaderlang.ir.builtins import POSITION, PRIMITIVE_INDICES, Builtin
from shaderlang.ir.operation import Family, Operation, Purity
from shaderlang.ir.stages import MESH, Ability
from shaderlang.ir.tree import Apply, Body, Constant, Function, Place, Signature, Statement, Value, Variable, whole
from shaderlang.ir.types import BOOL, U32, VOID, Array, Field, Struct, Type, array, scalar_of, with_scalar
from shaderlang.link.program import StageVariable
from shaderlang.passes.flatten_io import leaves
from shaderlang.passes.module import IoVariable, LoweredStage, Module
from shaderlang.passes.polyfill import LANE_QUERIES
from shaderlang.passes.rewriters import ModuleRewriter
from shaderlang.targets.hlsl.meshes import sets_no_counts
from shaderlang.targets.hlsl.signatures import mesh_members

_SET_COUNTS = Operation(
    "set_counts",
    Family.HANDOVER,
    "vertices: u32, primitives: u32 -> ()",
    purity=Purity.EFFECT,
    needs=Ability.WRITES_MESH,
)
_ZERO = Constant(U32, 0)


class _Leaf(NamedTuple):
    """A scalar or vector of an output, and where it is now."""

    path: tuple[int, ...]
    holder: Variable
    field: Field
    #: Of a distance, which shares its field with three others.
    component: int | None = None


def gather_mesh_outputs(module: Module) -> None:
    for stage in module.stages:
        if stage.entry.stage is MESH:
            _Gatherer(module, stage).run()
            module.find_helpers(stage)


class _Gatherer(ModuleRewriter):
    def __init__(self, module: Module, stage: LoweredStage) -> None:
        super().__init__(module)
        self._stage = stage
        settings = stage.entry.settings
        self._arrays: list[Variable] = []
        #: By location, or by builtin and its index.
        self._homes: dict[int | tuple[Builtin, int] | None, tuple[Variable, Field]] = {}
        vertices, primitives = mesh_members(stage)
        for name, members, most in [("vertices", vertices, MAX_VERTICES), ("primitives", primitives, MAX_PRIMITIVES)]:
            fields = [Field(member.name, member.type, index, NOWHERE) for index, member in enumerate(members)]
            if fields:
                struct = Struct(f"{stage.entry.name}{name.capitalize()}", fields, NOWHERE)
                holder = self._array(name, struct, settings[most])
            for io, field in zip([member.io for member in members], fields):
                module.io_variables[field] = io
                self._homes[(io.builtin, io.index) if io.builtin else io.location] = holder, field
        self._indices = self._array("indices", PRIMITIVE_INDICES[settings[OUTPUT]].types[0], settings[MAX_PRIMITIVES])
        self._outputs = {each: module.io_variables.pop(each) for each in stage.variables if each.space == "output"}
        self._writes_position = self._sets_counts = False

    def _array(self, name: str, element: Type, length: int) -> Variable:
        """Its name is HLSL's word for its role."""
        self._arrays.append(Variable(name, array(element, length), NOWHERE, "stream", mode="out"))
        return self._arrays[-1]

    def run(self) -> None:
        stage, module = self._stage, self.module
        for function in module.functions_of(stage):
            module.add(Function(function.signature, self.body(function.body)))
        if not self._writes_position:
            setter = self._feigning_setter()
            for function in module.functions_of(stage):
                module.add(Function(function.signature, _Feigner(module, setter).body(function.body)))
        body = module.functions[stage.signature].body
        if not self._sets_counts and not self._writes_position:
            body = [evaluate(module.call(setter, _ZERO, _ZERO)), *body]
        stage.variables = [each for each in stage.variables if each not in self._outputs]
        signature = stage.signature.replace(parameters=[*stage.signature.parameters, *self._arrays])
        stage.signature = module.add(Function(signature, body))

    def _feigning_setter(self) -> Signature:
        counts = [local("vertex_count", U32), local("primitive_count", U32)]
        holder, field = self._homes[POSITION, 0]
        never = apply(ops.EQUAL, apply(LANE_QUERIES["lanes"], type=U32), _ZERO, type=BOOL)
        write = assign(part(part(whole(holder), 0), field), filled(field.type, 0.0))
        body = [evaluate(apply(_SET_COUNTS, *counts, type=VOID)), when(never, [write])]
        return self.module.define("set_counts", [each.root for each in counts], VOID, body)

    def visit_evaluate(self, node: tree.Evaluate) -> Body:
        return [] if sets_no_counts(node.value) else super().visit_evaluate(node)

    def visit_apply(self, node: Apply) -> Value:
        if node.operation is not ops.SET_COUNTS:
            return super().visit_apply(node)
        self._sets_counts = True
        return Apply(VOID, _SET_COUNTS, [self.value(each) for each in node.arguments[1:]], node.span)

    def visit_assign(self, node: tree.Assign) -> Body:
        io, place = self._outputs.get(node.place.root), node.place
        if io is None:
            return super().visit_assign(node)
        if io.builtin in PRIMITIVE_INDICES.values():
            return [assign(place.moved(self._indices), node.value)]
        self._writes_position |= io.builtin is POSITION and place.type.size == 4
        return [store for leaf in self._leaves(io) for store in _stores(leaf, place, node.value)]

    def _leaves(self, io: IoVariable) -> list[_Leaf]:
        source: StageVariable | None = io.source
        assert source
        if io.builtin is None:
            return [_Leaf(path, *self._homes[location]) for *_, path, location in leaves(source)]
        if isinstance(source.type, Array):
            return [_Leaf((at,), *self._homes[io.builtin, at // 4], at % 4) for at in range(source.type.length)]
        return [_Leaf((), *self._homes[io.builtin, 0])]


class _Feigner(ModuleRewriter):
    def __init__(self, module: Module, setter: Signature) -> None:
        super().__init__(module)
        self._setter = setter

    def visit_apply(self, node: Apply) -> Value:
        value = super().visit_apply(node)
        return self.module.call(self._setter, *value.operands()) if node.operation is _SET_COUNTS else value


def _stores(leaf: _Leaf, place: Place, value: Value) -> Iterator[Statement]:
    """The write to a leaf, if the place may hold it or be part of it. The value and the indices are trivial."""
    index, *steps = place.steps()
    if any(isinstance(step, Constant) and step.data != number for step, number in zip(steps, leaf.path)):
        return
    target = part(part(whole(leaf.holder), index), leaf.field)
    for number in leaf.path[len(steps) :]:
        value = part(value, number)
    for step in steps[len(leaf.path) :]:
        target = part(target, step)
    if picked := place.swizzle if leaf.component is None else [leaf.component]:
        target = components(target, picked)
    value = converted(with_scalar(value.type, scalar_of(target.type)), value)
    store: Statement = assign(target, resized(value, target.type.size))
    for step, number in zip(steps, leaf.path):
        if isinstance(step, Place):
            store = when(apply(ops.EQUAL, step, Constant(step.type, number), type=BOOL), [store])
    yield store
