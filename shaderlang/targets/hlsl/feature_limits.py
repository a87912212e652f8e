"""What HLSL cannot do with a feature that it has. Each phrase reads on from "HLSL has no"."""

from __future__ import annotations

from collections.abc import Callable
from itertools import combinations

from shaderlang.ir.attributes import ALIASED, DERIVATIVES, INTERLOCK, WORKGROUP
from shaderlang.ir.features import Feature
from shaderlang.ir.host_layout import HostLayoutTypes
from shaderlang.ir.layout import layout_of
from shaderlang.ir.stages import FRAGMENT
from shaderlang.ir.types import I64, U64, indexable, innermost
from shaderlang.link.program import EntryPoint, Program
from shaderlang.source import Span
from shaderlang.targets.hlsl.signatures import DISTANCES
from shaderlang.targets.hlsl.tables import CBUFFER
from shaderlang.targets.text.limits import Limits

_MOST_DISTANCES = 8
_ATTRIBUTE_BYTES = 32


def _wide_varyings(_: Program, entry: EntryPoint, __: Span) -> Limits:
    for io in [*entry.io.inputs, *entry.io.outputs]:
        if innermost(io.type).scalar in (I64, U64):
            yield "64-bit integer inputs or outputs", io.span


def _specialized_constant_buffers(_: Program, entry: EntryPoint, __: Span) -> Limits:
    """One that is read word by word has a fixed number of them."""
    for each in entry.globals:
        is_sized = each.layout and each.space != "storage" and each.type.is_specialized
        if is_sized and each.layout and not HostLayoutTypes().first_fit(each.layout, [CBUFFER]):
            yield "specialised length in a uniform buffer of this layout", each.span


def _aliased_images(program: Program, entry: EntryPoint, _: Span) -> Limits:
    """Each has a register of its own, and a driver may reorder what happens to two of them."""
    images = [each for each in entry.globals if each.space == "handle" and ALIASED in each.attributes]
    for first, second in combinations([program.resources[each] for each in images], 2):
        is_written = first.variable.is_writable_resource or second.variable.is_writable_resource
        if is_written and (first.set, first.binding) == (second.set, second.binding):
            yield "entry point that uses two `aliased` storage images of one binding", entry.globals[second.variable]


def _quads(_: Program, entry: EntryPoint, span: Span) -> Limits:
    if entry.stage is not FRAGMENT and not entry.stage.has_workgroup:
        yield f"quad operations in the {entry.stage.title} stage", span


def _derivatives(_: Program, entry: EntryPoint, span: Span) -> Limits:
    """Direct3D goes by the shape of the workgroup."""
    if entry.settings[DERIVATIVES] == "linear" and tuple(entry.settings[WORKGROUP][1:]) != (1, 1):
        yield "`derivatives(linear)` in a workgroup of more than one row", span


def _interlocks(program: Program, entry: EntryPoint, span: Span) -> Limits:
    """Its writable resources are declared as rasterizer-ordered, which only a pixel shader may use."""
    others = [each.as_written for each in program.entry_points if each.stage is not FRAGMENT]
    for variable in entry.globals if INTERLOCK in entry.settings else ():
        if variable.is_writable_resource and (users := [each for each in others if variable in each.globals]):
            subject = f"`{variable.name}`, which the {users[0].stage.title} stage uses too"
            yield f"interlock in a stage that can write to {subject}", span


def _distances(_: Program, entry: EntryPoint, span: Span) -> Limits:
    for side in (entry.io.inputs, entry.io.outputs):
        lengths = {each.builtin: indexable(each.type).length for each in side if each.builtin in DISTANCES}
        if sum(lengths.values()) > _MOST_DISTANCES:
            yield f"room for more than {_MOST_DISTANCES} clip and cull distances together", span


def _rays(_: Program, entry: EntryPoint, __: Span) -> Limits:
    from shaderlang.link.protocols import reports_with_attributes

    attributes = [(each.arguments[-1].type, each.span) for each in reports_with_attributes(entry)]
    attributes += [(entry.hit_attribute.type, entry.hit_attribute.span)] if entry.hit_attribute else []
    for type, span in attributes:
        if layout_of(type, "scalar").size > _ATTRIBUTE_BYTES:
            yield f"hit attribute of more than {_ATTRIBUTE_BYTES} bytes", span
    for each in entry.globals:
        if each.space == "shader_record" and each.type.is_unsized:
            yield "shader record that ends in a `dyn_array`", each.span


def _meshes(program: Program, entry: EntryPoint, _: Span) -> Limits:
    from shaderlang.targets.hlsl.meshes import mesh_limits

    yield from mesh_limits(entry) if entry.stage.is_meshing else ()


#: Each is given the entry point as it is written, and the place where that first uses the feature.
LIMITS: dict[Feature, Callable[[Program, EntryPoint, Span], Limits]] = {
    Feature.INT64: _wide_varyings,
    Feature.SPECIALIZED_SIZES: _specialized_constant_buffers,
    Feature.ALIASED: _aliased_images,
    Feature.SUBGROUP_QUADS: _quads,
    Feature.COMPUTE_DERIVATIVES: _derivatives,
    Feature.INTERLOCK: _interlocks,
    Feature.CULL_DISTANCE: _distances,
    Feature.RAY_PIPELINE: _rays,
    Feature.MESH: _meshes,
}
