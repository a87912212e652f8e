"""Direct3D's signatures: the inputs and outputs of its stages.

Stages meet register by register, and the compiler packs small values together. So that stages which are compiled apart
still meet, a signature always starts with the position and then has one whole register for each location from 0.
"""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any

from shaderlang.ir.types import F32, Array, Type, array, vector
from shaderlang.link.program import Program, StageVariable
from shaderlang.passes.module import Port, Stage
from shaderlang.passes.port_structs import Member
from shaderlang.passes.ports import leaves, unsigned_builtin
from shaderlang.records import changed
from shaderlang.targets.hlsl.tables import DOMAINS

_REGISTER = vector(F32, 4)
INPUT_BUILTINS = ("position", "frag_coord", "clip_distance")


def evaluation_settings(program: Program, stage: Stage) -> Mapping[str, Any]:
    """Those of the tessellation evaluation stage, most of which Direct3D takes from the control stage."""
    entries = [stage.entry, *program.entry_points]
    return next((entry.settings for entry in entries if entry.stage == "tess_eval"), {})


def builtin_types(program: Program, stage: Stage, source: StageVariable) -> Sequence[Type]:
    if source.builtin == "clip_distance" and isinstance(source.type, Array):
        # An array takes a register for each element, and there are only two.
        if source.type.length <= 2:
            return [source.type]
        return [vector(F32, min(source.type.length - start, 4)) for start in range(0, source.type.length, 4)]
    if not (source.builtin or "").startswith("tess_"):
        return unsigned_builtin(stage, source)
    _, outer, inner = DOMAINS[evaluation_settings(program, stage)["domain"]]
    if source.builtin == "tess_coord":
        return [vector(F32, 3 if outer == 3 else 2)]
    count = outer if source.builtin == "tess_level_outer" else inner
    return [array(F32, count) if count > 1 else F32] * bool(count)


def arrange(program: Program, stage: Stage, side: Port, members: list[Member]) -> list[Member]:
    if not side.is_varying or side.stage == "comp":
        return members
    located = {member.port.location: member for member in members if not member.port.builtin}
    builtins = [member for member in members if member.port.builtin]
    if side.is_patch:
        return [*_levels(program, stage, side, builtins), *_registers(stage, side, located)]
    if side.stage == "frag" and not members:
        return []
    position = Member("position", _REGISTER, changed(side, builtin="position"))
    position = next((each for each in builtins if each.port.builtin in ("position", "frag_coord")), position)
    rest = sorted([each for each in builtins if each is not position], key=lambda each: each.port.builtin or "")
    return [position, *_registers(stage, side, located), *rest]


def _registers(stage: Stage, side: Port, located: dict[int | None, Member]) -> list[Member]:
    """Builtins may follow the last location, so one that is declared counts whether or not it is used."""
    interface = stage.entry.interface
    declared = [each for each in (interface.inputs if side.is_input else interface.outputs) if not each.builtin]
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
        assert type.scalar
        if location not in others:
            port = changed(side, location=location, source=source)
            members.append(located.get(location) or Member(name, vector(type.scalar, 4), port))
    return members


def _levels(program: Program, stage: Stage, side: Port, builtins: list[Member]) -> list[Member]:
    _, outer, inner = DOMAINS[evaluation_settings(program, stage)["domain"]]
    present = {member.port.builtin: member for member in builtins}
    return [
        present.get(f"tess_level_{name}")
        or Member(name, array(F32, count) if count > 1 else F32, changed(side, builtin=f"tess_level_{name}"))
        for name, count in [("outer", outer), ("inner", inner)]
        if count
    ]
