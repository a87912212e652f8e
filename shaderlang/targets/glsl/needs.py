"""OpenGL's extensions: those of the text, and those of the state."""

from __future__ import annotations

from collections.abc import Iterator

from shaderlang.link.program import EntryPoint
from shaderlang.targets.glsl.binding_map import GlslBindingMap
from shaderlang.targets.glsl.extensions import extensions
from shaderlang.targets.glsl.tables import Since
from shaderlang.targets.needs import Need, state_of

#: The versions that have some state, and the extension that brings it to the others.
_STATE: dict[str, tuple[Since, str]] = {
    "depth_clamp": ((330, None), "GL_EXT_depth_clamp"),
    "polygon_mode(line)": ((330, None), "GL_NV_polygon_mode"),
    "polygon_mode(point)": ((330, None), "GL_NV_polygon_mode"),
    "independent blending": ((400, 320), "GL_OES_draw_buffers_indexed"),
}


def needs_of(bindings: GlslBindingMap, entry: EntryPoint) -> Iterator[Need]:
    builtins = {io.builtin: io.span for io in [*entry.inputs, *entry.outputs] if io.builtin}
    yield from (Need(span, extension=name) for name, span in extensions(bindings, entry, builtins, entry.operations))
    version = bindings.version(entry)
    for word, span in state_of(entry):
        if word in _STATE and not version.has(_STATE[word][0]):
            yield Need(span, extension=_STATE[word][1] if version.is_es else "GL_ARB_draw_buffers_blend")
