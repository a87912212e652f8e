"""The `#extension` lines of a stage."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterator, Mapping

from shaderlang.ir.builtins import LAYER, POINT_SIZE, VIEWPORT_INDEX, Builtin
from shaderlang.ir.features import Feature
from shaderlang.ir.operation import Operation
from shaderlang.ir.stages import GEOMETRY, TESS_EVAL, VERTEX
from shaderlang.link.program import EntryPoint
from shaderlang.source import Span
from shaderlang.targets.glsl import tables
from shaderlang.targets.glsl.binding_map import GlslBindingMap


def extensions(
    bindings: GlslBindingMap, entry: EntryPoint, builtins: Mapping[Builtin, Span], operations: Collection[Operation]
) -> Iterator[tuple[str, Span]]:
    """Those that the text asks for, each with a place that needs it."""
    version, features = bindings.version(entry), bindings.uses(entry).features
    if not version.has(tables.VARYING_LOCATIONS) and bindings.locates_varyings(entry):
        yield "GL_ARB_separate_shader_objects", entry.function.signature.span
    if (span := builtins.get(LAYER) or builtins.get(VIEWPORT_INDEX)) and entry.stage in (VERTEX, TESS_EVAL):
        yield "GL_ARB_shader_viewport_layer_array", span
    if POINT_SIZE in builtins and version.is_es and entry.stage is not VERTEX:
        yield f"GL_EXT_{'geometry' if entry.stage is GEOMETRY else 'tessellation'}_point_size", builtins[POINT_SIZE]
    yield from ((name, features[feature]) for feature, name in tables.EXTENSIONS.items() if feature in features)
    names = [*[each.name for each in builtins], *[each.name for each in operations]]
    for name, pattern in tables.SUBGROUP_EXTENSIONS.items() if Feature.SUBGROUPS in features else ():
        if any(re.fullmatch(f"subgroup_({pattern})", each) for each in names):
            yield f"GL_KHR_shader_subgroup_{name}", features[Feature.SUBGROUPS]
