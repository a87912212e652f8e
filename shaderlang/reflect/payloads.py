"""The sizes of what mesh and ray stages hand to each other."""

from __future__ import annotations

from collections import defaultdict

from shaderlang.ir import operations as ops
from shaderlang.ir.layout import layout_of, round_up
from shaderlang.ir.stages import CALLABLE
from shaderlang.ir.types import Array, Struct, Type
from shaderlang.link.program import EntryPoint
from shaderlang.link.protocols import reports_with_attributes, uses_of

#: The operations that hand a value to another stage: the name of its parameter, and the key of its size.
_HANDOVERS = {
    ops.TRACE: ("payload", "payload_size"),
    ops.CALL_SHADER: ("data", "callable_data_size"),
}


def sizes(entry: EntryPoint) -> dict[str, int]:
    """By the reflection's key, the greatest size of each kind that an entry point takes or hands on."""
    taken = {
        "callable_data_size" if entry.stage is CALLABLE else "payload_size": entry.payload,
        "hit_attribute_size": entry.hit_attribute,
        "task_payload_size": entry.function.signature.task_payload,
    }
    types = defaultdict(list, {key: [variable.type] for key, variable in taken.items() if variable})
    for operation, (name, key) in _HANDOVERS.items():
        names = operation.prototype.names
        for use in uses_of(operation, entry):
            # From the end, since the receiver of a method is an argument but no parameter.
            types[key].append(use.arguments[names.index(name) - len(names)].type)
    for report in reports_with_attributes(entry):
        types["hit_attribute_size"].append(report.arguments[-1].type)
    return {key: max(_measure(type)[0] for type in found) for key, found in types.items()}


def _measure(type: Type) -> tuple[int, int]:
    """Size and alignment. Vulkan measures a payload by the scalar rule, whatever its layout in a buffer would be."""
    if isinstance(type, Array):
        size, alignment = _measure(type.element)
        return size * type.length, alignment
    if isinstance(type, Struct):
        end, alignment = 0, 1
        for size, needed in [_measure(field.type) for field in type.fields]:
            end, alignment = round_up(end, needed) + size, max(alignment, needed)
        return round_up(end, alignment), alignment
    layout = layout_of(type, "scalar")
    return layout.size, layout.alignment
