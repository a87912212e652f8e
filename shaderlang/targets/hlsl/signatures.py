"""Direct3D's signatures: the inputs and outputs of its stages.

Stages meet register by register, and the compiler packs small values together. So that stages which are compiled apart
still meet, a signature always starts with the position and then has one whole register for each location from 0.
Builtins follow in one order. So that they too meet, a stage that reads one declares all that comes before it.
A mesh stage meets the next by semantics, and so must have each that the next declares.
"""

from __future__ import annotations

from collections.abc import Sequence

from shaderlang.ir.attribute_values import NO_ATTRIBUTES, Attributes
from shaderlang.ir.attributes import DOMAIN, OUTPUT_VERTICES, PIPELINE
from shaderlang.ir.builtins import (
    BUILTINS,
    CLIP_DISTANCE,
    CULL_DISTANCE,
    FRAG_COORD,
    LAYER,
    POSITION,
    PRIMITIVE_INDEX,
    TESS_COORD,
    TESS_LEVEL_INNER,
    TESS_LEVEL_OUTER,
    VIEWPORT_INDEX,
    Builtin,
)
from shaderlang.ir.stages import FRAGMENT, MESH, STAGES, TESS_EVAL, VERTEX
from shaderlang.ir.types import F32, Array, Type, array, vector, widened
from shaderlang.link.program import EntryPoint, Program, StageVariable
from shaderlang.passes.flatten_io import IoConventions, leaves, unsigned_builtin
from shaderlang.passes.gather_io import Member, StructConventions
from shaderlang.passes.module import IoVariable, LoweredStage
from shaderlang.targets.hlsl.tables import DOMAINS

_ORDER = {stage: rank for rank, stage in enumerate(STAGES.values())}
_REGISTER = vector(F32, 4)
#: Each takes a register for every four.
DISTANCES = (CLIP_DISTANCE, CULL_DISTANCE)
_GIVEN_RATE, _TAKEN_RATE = BUILTINS["primitive_shading_rate"], BUILTINS["shading_rate"]
#: The builtins that pass from stage to stage after the locations, in their order.
_TRAILING = (*DISTANCES, LAYER, VIEWPORT_INDEX, _GIVEN_RATE, _TAKEN_RATE, PRIMITIVE_INDEX)


def neighbours(program: Program, entry: EntryPoint) -> tuple[EntryPoint | None, EntryPoint | None]:
    """The stage before, if this one may have to declare its outputs too, and that of tessellation evaluation."""
    if not entry.stage.is_graphics or entry.stage is VERTEX:
        return None, None
    feeder = _feeder(program, entry)
    if entry.stage.is_tessellation:
        return feeder, next((each for each in [entry, *program.entry_points] if each.stage is TESS_EVAL), None)
    has_trailing = any(each.builtin in _TRAILING for each in entry.io.inputs)
    return feeder if feeder and (has_trailing or feeder.stage is MESH) else None, None


def _control_points(stage: LoweredStage) -> int:
    """A domain shader must declare as many as the hull shader gives."""
    return stage.feeder.settings.get(OUTPUT_VERTICES, 1) if stage.feeder else 1


def _feeder(program: Program, entry: EntryPoint) -> EntryPoint | None:
    """The stage before, if there is just one that it can be."""
    alike = [each for each in program.entry_points if each.attributes.get(PIPELINE) == entry.attributes.get(PIPELINE)]
    latest = max([_ORDER[each.stage] for each in alike if _ORDER[each.stage] < _ORDER[entry.stage]], default=None)
    feeders = [each for each in alike if _ORDER[each.stage] == latest]
    if entry.stage is FRAGMENT and not feeders:
        feeders = [each for each in alike if each.stage is MESH]
    return feeders[0] if len(feeders) == 1 else None


def _is_in_struct(io: IoVariable) -> bool:
    """Whether a builtin input comes from the stage before."""
    return io.builtin in {POSITION, FRAG_COORD, *DISTANCES} or (io.builtin in _TRAILING and io.stage is FRAGMENT)


def evaluation_settings(stage: LoweredStage) -> Attributes:
    """Those of the tessellation evaluation stage, most of which Direct3D takes from the control stage."""
    return stage.evaluation.settings if stage.evaluation else NO_ATTRIBUTES


def builtin_types(stage: LoweredStage, source: StageVariable) -> Sequence[Type]:
    if source.builtin in DISTANCES and isinstance(source.type, Array):
        return [vector(F32, min(source.type.length - start, 4)) for start in range(0, source.type.length, 4)]
    if source.builtin not in (TESS_COORD, TESS_LEVEL_OUTER, TESS_LEVEL_INNER):
        return unsigned_builtin(stage, source)
    _, outer, inner = DOMAINS[evaluation_settings(stage)[DOMAIN]]
    if source.builtin is TESS_COORD:
        return [vector(F32, 3 if outer == 3 else 2)]
    count = outer if source.builtin is TESS_LEVEL_OUTER else inner
    return [array(F32, count) if count > 1 else F32] * bool(count)


def _arrange(stage: LoweredStage, side: IoVariable, members: list[Member]) -> list[Member]:
    if not side.is_varying or not side.stage.is_graphics or side.stage.is_meshing:
        return members
    located = {member.io.location: member for member in members if not member.io.builtin}
    builtins = [member for member in members if member.io.builtin]
    if side.is_patch:
        return [*_levels(stage, side, builtins), *_registers(side, _declared(stage, side), located)]
    if side.stage is FRAGMENT and not members:
        return []
    position = Member("position", _REGISTER, side.as_builtin(POSITION))
    position = next((each for each in builtins if each.io.builtin in (POSITION, FRAG_COORD)), position)
    trailing = {(each.io.builtin, each.io.index): each for each in builtins if each is not position}
    # A domain shader must declare all that the hull shader gives.
    meets = bool(trailing) or side.stage is TESS_EVAL or bool(stage.feeder and stage.feeder.stage is MESH)
    declared = _declared(stage, side, meets)
    if side.is_input and (trailing or side.stage is TESS_EVAL):
        last = len(_TRAILING) if side.stage is TESS_EVAL else max(_rank(builtin) for builtin, _ in trailing)
        for source in [each for each in declared if each.builtin in _TRAILING[:last] and not each.is_patch]:
            for index, type in enumerate(builtin_types(stage, source)):
                filler = Member("unused", type, side.as_builtin(source.builtin, index))
                is_read = source.builtin is _GIVEN_RATE and (_TAKEN_RATE, 0) in trailing
                if _is_in_struct(filler.io) and not is_read:
                    trailing.setdefault((source.builtin, index), filler)
    rest = sorted(trailing.values(), key=lambda each: (_rank(each.io.builtin), each.io.index))
    return [position, *_registers(side, declared, located), *rest]


def mesh_members(stage: LoweredStage) -> tuple[list[Member], list[Member]]:
    """What a mesh stage has for each vertex, and for each primitive."""
    side, outputs = IoVariable(False, stage.entry, None, None), stage.entry.io.outputs
    members = _registers(side, list(outputs), {})
    for source in [each for each in outputs if each.builtin]:
        types = enumerate(builtin_types(stage, source))
        io = IoVariable(False, stage.entry, source.builtin, None, source)
        members += [Member(source.name, type, io.as_builtin(source.builtin, index)) for index, type in types]
    if all(each.builtin is not POSITION for each in outputs):
        members.append(Member("position", _REGISTER, side.as_builtin(POSITION)))
    members.sort(key=lambda each: each.io.builtin is not POSITION)
    primitives = [each for each in members if each.io.source and each.io.source.is_per_primitive]
    return [each for each in members if each not in primitives], primitives


def _rank(builtin: Builtin | None) -> int:
    return _TRAILING.index(builtin) if builtin in _TRAILING else len(_TRAILING)


def _declared(stage: LoweredStage, side: IoVariable, meets: bool = True) -> list[StageVariable]:
    """One side of a stage, used or not. With `meets`, inputs include what the stage before writes, if that is known."""
    entry = stage.entry
    if not side.is_input:
        return list(entry.io.outputs)
    feeder = stage.feeder if meets else None
    return [*(feeder.io.outputs if feeder else ()), *entry.io.inputs]


def _registers(side: IoVariable, interface: list[StageVariable], located: dict[int | None, Member]) -> list[Member]:
    """Builtins may follow the last location, so one that is declared counts whether or not it is used."""
    declared = [each for each in interface if not each.builtin]
    own = {
        at: (name, type, each)
        for each in declared
        if each.is_patch == side.is_patch
        for name, type, _, at in leaves(each)
    }
    others = {at for each in declared if each.is_patch != side.is_patch for *_, at in leaves(each)}
    members = []
    for location in range(max(own, default=-1) + 1):
        name, type, source = own.get(location, ("unused", _REGISTER, None))
        if location not in others:
            io = side.at_location(location, source)
            members.append(located.get(location) or Member(name, widened(type), io))
    return members


def _levels(stage: LoweredStage, side: IoVariable, builtins: list[Member]) -> list[Member]:
    _, outer, inner = DOMAINS[evaluation_settings(stage)[DOMAIN]]
    present = {member.io.builtin: member for member in builtins}
    return [
        present.get(builtin) or Member(name, array(F32, count) if count > 1 else F32, side.as_builtin(builtin))
        for name, builtin, count in [("outer", TESS_LEVEL_OUTER, outer), ("inner", TESS_LEVEL_INNER, inner)]
        if count
    ]


IO = IoConventions(builtin_types, widens=lambda io: io.is_varying, has_clip_w=True)
STRUCTS = StructConventions(_arrange, _is_in_struct, _control_points)
