"""Which parts of its parameters a function reads, field by field, and through the functions that it passes them to."""

from __future__ import annotations

from collections.abc import Callable, Iterable

from shaderlang.ir.tree import Constant, Function, Place, Signature, Variable
from shaderlang.ir.types import Field

#: Fields and indices; `None` for an index that is only known at run time.
Path = tuple[Field | int | None, ...]


def parts_read(start: Function, function_of: Callable[[Signature], Function | None]) -> dict[Variable, set[Path]]:
    reads: dict[Variable, set[Path]] = {parameter: set() for parameter in start.signature.parameters}
    # Each is a function, a parameter of it, and which part of which first parameter that one holds.
    waiting: list[tuple[Function, Variable, Variable, Path]] = [(start, each, each, ()) for each in reads]
    seen = set(waiting)
    while waiting:
        function, parameter, root, prefix = waiting.pop()
        summary = function.summary
        reads[root].update([prefix + path_of(place) for place in summary.parameter_reads if place.root is parameter])
        for place, signature, receiver in summary.parameter_passes:
            if place.root is not parameter:
                continue
            path = prefix + path_of(place)
            callee = None if place.type.scalar else function_of(signature)
            if callee is None:
                reads[root].add(path)
            elif (passed := (callee, receiver, root, path)) not in seen:
                seen.add(passed)
                waiting.append(passed)
    return reads


def overlaps(part: Path, paths: Iterable[Path]) -> bool:
    """Whether any of the paths leads into that part, or to something that holds it."""
    return any(all(a is None or b is None or a == b for a, b in zip(part, path)) for path in paths)


def path_of(place: Place) -> Path:
    return tuple(
        [step if isinstance(step, Field) else step.data if isinstance(step, Constant) else None for step in place.path]
    )
