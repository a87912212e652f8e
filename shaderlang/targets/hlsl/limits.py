"""The limits that every shader model has. FXC and DXC both refuse what is past them."""

from __future__ import annotations

from collections.abc import Iterator
from math import prod

from shaderlang.ir.attributes import INVOCATIONS, WORKGROUP
from shaderlang.ir.layout import layout_of
from shaderlang.ir.stages import MESH
from shaderlang.link.numbering import location_count
from shaderlang.link.program import EntryPoint
from shaderlang.source import Span

#: A signature has 32 registers, of which one is the position's.
_LOCATIONS = 31
_WORKGROUP_SIZES = (1024, 1024, 64)
_WORKGROUP_INVOCATIONS = 1024
_MESHING_INVOCATIONS = 128
_GEOMETRY_INVOCATIONS = 32
_SHARED_BYTES = 32 * 2**10
_MESH_SHARED_BYTES = 28 * 2**10
_UNIFORM_BYTES = 64 * 2**10


def exceeded_limits(entry: EntryPoint) -> Iterator[tuple[str, Span, str]]:
    """What follows "HLSL has no", the place, and a note."""
    for each in [*entry.io.inputs, *entry.io.outputs]:
        if each.location is not None and (last := each.location + location_count(each.located_type) - 1) >= _LOCATIONS:
            yield f"location {last}", each.span, f"its locations are 0 to {_LOCATIONS - 1}"
    settings = entry.settings
    sizes = settings.get(WORKGROUP, (1, 1, 1))
    invocations = _MESHING_INVOCATIONS if entry.stage.is_meshing else _WORKGROUP_INVOCATIONS
    if prod(sizes) > invocations or any(size > most for size, most in zip(sizes, _WORKGROUP_SIZES)):
        note = f"a workgroup has at most {invocations:,} invocations, and is at most {_WORKGROUP_SIZES[2]} deep"
        yield f"workgroup of {' x '.join(map(str, sizes))}", settings.spans[WORKGROUP], note
    if (count := settings.get(INVOCATIONS, 1)) > _GEOMETRY_INVOCATIONS:
        yield f"geometry stage of {count} invocations", settings.spans[INVOCATIONS], f"it has {_GEOMETRY_INVOCATIONS}"
    shared, room = 0, _MESH_SHARED_BYTES if entry.stage is MESH else _SHARED_BYTES
    for variable in entry.globals:
        if variable.space == "workgroup" or (variable.space == "task_payload" and entry.stage is not MESH):
            before, shared = shared, shared + layout_of(variable.type, "scalar").size
            if before <= room < shared:
                yield f"room for {shared:,} bytes of `shared` variables", variable.span, f"it has {room:,}"
        elif variable.layout and variable.space != "storage" and variable.layout.size > _UNIFORM_BYTES:
            note = f"the largest has {_UNIFORM_BYTES:,}; a `storage` buffer has no such limit"
            yield f"uniform buffer of {variable.layout.size:,} bytes", variable.span, note
