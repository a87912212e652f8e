"""Give mesh and ray stages the payloads and hit attributes that Direct3D wants: structs, whether or not they are read.

    [entry(any_hit)] fn Main(inout t: f32) { t = 1; }
    ->  fn Main(inout t: wrapped_f32, weights: wrapped_vec2) { t.value = 1; }

The payload of a task becomes a `shared` variable. A stage that leaves its payload out takes the type that the rest of
its file agrees on. Runs after `lower_ray_parameters` and `lower_stage_io`.
"""

from __future__ import annotations

from collections.abc import Iterator

from shaderlang.ir import operations as ops
from shaderlang.ir.build import NOWHERE, part, type_word
from shaderlang.ir.stages import CALLABLE, MESH, TASK, Stage
from shaderlang.ir.tree import Function, Place, Space, Variable, as_place, whole
from shaderlang.ir.types import F32, U32, Field, Struct, Type, vector
from shaderlang.link.program import EntryPoint, Program
from shaderlang.link.protocols import uses_of
from shaderlang.passes.module import LoweredStage, Module
from shaderlang.passes.rewriters import RootReplacer


def declare_payloads(module: Module, program: Program) -> None:
    replacements: dict[Variable, Place] = {}
    for stage in module.stages:
        pairs = list(_payloads(stage, program))
        replacements |= {old: unwrapped(whole(new), old.type) for old, new in pairs if old}
        stage.privates = [new for _, new in pairs] or stage.privates
        if pairs and stage.entry.stage is not TASK:
            signature = stage.signature.replace(parameters=stage.privates)
            stage.signature = module.add(Function(signature, module.functions[stage.signature].body))
    RootReplacer(module, replacements).run()


def as_struct(type: Type) -> Struct:
    """The type itself, or a struct with one field of it."""
    if isinstance(type, Struct):
        return type
    wrapper = Struct(f"wrapped_{type_word(type)}", [Field("value", type, 0, NOWHERE)], NOWHERE)
    found: Struct = type.derived.setdefault(as_struct, wrapper)
    return found


def unwrapped(place: Place, type: Type) -> Place:
    """The value of a type, in a place of its `as_struct`."""
    return place if place.type is type else as_place(part(place, as_struct(type).fields[0]))


def _payloads(stage: LoweredStage, program: Program) -> Iterator[tuple[Variable | None, Variable]]:
    """The shader's own variable, if it has one, and the one that takes its place."""
    kind, given = stage.entry.stage, {each.space: each for each in stage.privates}
    if kind.is_meshing:
        own = stage.entry.function.signature.task_payload
        if type := own.type if own else U32 if kind is TASK else _agreed(program, kind):
            yield own, _variable(own, "payload", type, "workgroup" if kind is TASK else "task_payload")
    if kind.takes_payload:
        space: Space = "callable_data" if kind is CALLABLE else "ray_payload"
        own = given.get(space)
        yield own, _variable(own, "payload", own.type if own else _agreed(program, kind) or U32, space)
    if kind.takes_hit_attribute:
        own = given.get("hit_attribute")
        yield own, _variable(own, "weights", own.type if own else vector(F32, 2), "hit_attribute")


def _variable(own: Variable | None, name: str, type: Type, space: Space) -> Variable:
    is_passed_back = space in ("ray_payload", "callable_data")
    return Variable(
        own.name if own else name, as_struct(type), NOWHERE, space, mode="inout" if is_passed_back else "in"
    )


def _agreed(program: Program, receiver: Stage) -> Type | None:
    types = {type for entry in program.entry_points for type in _passed(entry.as_written, receiver)}
    return types.pop() if len(types) == 1 else None


def _passed(entry: EntryPoint, receiver: Stage) -> list[Type]:
    """The types of the payloads that an entry point gives to a kind of stage, or takes in the same way."""
    if receiver is MESH:
        own = entry.function.signature.task_payload
        return [own.type if own else U32] if entry.stage is TASK else []
    operation = ops.CALL_SHADER if receiver is CALLABLE else ops.TRACE
    types = [each.arguments[operation.writes[0]].type for each in uses_of(operation, entry)]
    is_alike = (entry.stage is CALLABLE) == (receiver is CALLABLE)
    return [*types, entry.payload.type] if entry.payload and is_alike else types
