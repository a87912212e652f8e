"""Which inputs an entry point reads, field by field, and through the functions that it passes them to."""

from __future__ import annotations

from collections.abc import Sequence

from shaderlang.ir.tree import Constant, Function, Place, Variable
from shaderlang.ir.types import Field
from shaderlang.link.program import StageVariable

#: Fields and indices; `None` for an index that is only known at run time.
Path = tuple[Field | int | None, ...]


def read_inputs(functions: Sequence[Function], inputs: Sequence[StageVariable]) -> tuple[StageVariable, ...]:
    by_signature = {function.signature: function for function in functions}
    entry = functions[-1]
    reads: dict[Variable, set[Path]] = {parameter: set() for parameter in entry.signature.parameters}
    # Each is a function, a parameter of it, and which part of which input that parameter holds.
    waiting: list[tuple[Function, Variable, Variable, Path]] = [(entry, each, each, ()) for each in reads]
    seen = set(waiting)
    while waiting:
        function, parameter, root, prefix = waiting.pop()
        summary = function.summary
        reads[root].update([prefix + _path(place) for place in summary.parameter_reads if place.root is parameter])
        for place, callee, receiver in summary.parameter_passes:
            if place.root is not parameter:
                continue
            path = prefix + _path(place)
            if place.type.scalar or callee not in by_signature:
                reads[root].add(path)
            elif (passed := (by_signature[callee], receiver, root, path)) not in seen:
                seen.add(passed)
                waiting.append(passed)
    return tuple([each for each in inputs if each.parameter and _is_read(each, reads[each.parameter])])


def _path(place: Place) -> Path:
    return tuple(
        [step if isinstance(step, Field) else step.data if isinstance(step, Constant) else None for step in place.path]
    )


def _is_read(variable: StageVariable, reads: set[Path]) -> bool:
    own: Path = (None, *variable.path) if variable.is_in_vertex_array else variable.path
    return any(all(a is None or b is None or a == b for a, b in zip(own, path)) for path in reads)
