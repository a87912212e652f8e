"""What Metal cannot do with a feature that it has."""

from __future__ import annotations

from shaderlang.ir.attributes import COHERENT
from shaderlang.ir.images import ImageOperands
from shaderlang.ir.stages import VERTEX
from shaderlang.ir.types import F32, Array, Atomic, Struct, Type
from shaderlang.link.program import EntryPoint
from shaderlang.passes.polyfill import Library
from shaderlang.targets.msl.tables import POLYFILLED
from shaderlang.targets.text.features import OF_SUBGROUPS, Uses
from shaderlang.targets.text.limits import Limits, integers_between_invocations


def exceeded_limits(uses: Uses, entry: EntryPoint) -> Limits:
    yield from integers_between_invocations(uses, entry, 64)
    for variable in entry.globals:
        if variable.space == "workgroup" and _has_float_atomics(variable.type):
            yield "`atomic[f32]` in a `shared` variable", variable.span
        if variable.space == "handle" and COHERENT in variable.attributes:
            yield "`coherent` images", variable.attributes.spans[COHERENT]
    for node in uses.image_atomics:
        if ImageOperands(node).type.shape.dimension == "cube":
            yield "atomics on cube images", node.span
    if entry.stage is VERTEX:
        spans = [io.span for io in entry.inputs if io.builtin and io.builtin.feature in OF_SUBGROUPS]
        for node in uses.subgroup_operations:
            if node.operation.name in POLYFILLED and Library().lane_queries(node.operation):
                spans.append(node.span)
        yield from (("index or size within a subgroup in the vertex stage", span) for span in spans)


def _has_float_atomics(type: Type) -> bool:
    if isinstance(type, Struct) and type.has_atomics:
        return any(_has_float_atomics(field.type) for field in type.fields)
    if isinstance(type, Array):
        return _has_float_atomics(type.element)
    return isinstance(type, Atomic) and type.element is F32
