"""What GLSL cannot do with a feature that it has."""

from __future__ import annotations

from shaderlang.ir.attributes import WORKGROUP, WORKGROUP_EXTENTS
from shaderlang.ir.types import BufferArray
from shaderlang.link.program import EntryPoint
from shaderlang.targets.glsl.binding_map import GlslBindingMap
from shaderlang.targets.glsl.printer import as_literal
from shaderlang.targets.glsl.tables import LAYOUT_EXPRESSIONS
from shaderlang.targets.text.limits import Limits, integers_between_invocations


def exceeded_limits(bindings: GlslBindingMap, entry: EntryPoint) -> Limits:
    yield from integers_between_invocations(bindings.uses(entry), entry, 64)
    extents = entry.attributes.get(WORKGROUP_EXTENTS) or ()
    if not bindings.version(entry).has(LAYOUT_EXPRESSIONS) and not all(map(as_literal, extents)):
        yield "arithmetic on specialisation constants in `workgroup`", entry.attributes.spans[WORKGROUP]
    for each in entry.as_written.globals:
        # Such a buffer would be read as one array of words, of a fixed length.
        if each.layout and not bindings.fits[each]:
            if isinstance(each.type, BufferArray) or each.type.is_specialized:
                yield "array of uniform buffers, or specialised length, in this layout", each.span
