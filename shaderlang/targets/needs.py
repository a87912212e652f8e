"""What a device must have to run an entry point, in its API's own words."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence

from shaderlang.ir.types import Array, Atomic, Scalar, Struct, Type, innermost
from shaderlang.link.program import EntryPoint
from shaderlang.source import Span


class Need:
    """One thing that not every device can do. If it names nothing that brings it, no device of the API can."""

    def __init__(
        self,
        span: Span,
        feature: str | None = None,
        extension: str | None = None,
        version: str | None = None,
        subject: str | None = None,
    ) -> None:
        self.span = span
        self.feature = feature
        self.extension = extension
        #: The first version that has it.
        self.version = version
        #: What the shader does, as it reads on from "`webgpu` has no". The name of a feature may say enough.
        self.subject = subject


class Needs:
    def __init__(self, base: str | None, each: Sequence[Need]) -> None:
        #: The version of the output where the settings choose one, and else the least that any shader takes.
        self.base = base
        self.each = each

    def as_data(self) -> dict[str, object]:
        """As the reflection has it."""
        versions = list(filter(None, [self.base, *[need.version for need in self.each]]))
        return {
            **({"version": max(versions, key=float)} if versions else {}),
            "features": sorted({need.feature for need in self.each if need.feature}),
            "extensions": sorted({need.extension for need in self.each if need.extension}),
        }


def atomic_scalars(type: Type) -> set[Scalar]:
    """Those of the atomics in a type."""
    inner = innermost(type)
    if isinstance(inner, Struct) and inner.has_atomics:
        return {scalar for field in inner.fields for scalar in atomic_scalars(field.type)}
    return {inner.element} if isinstance(inner, Atomic) else set()


def long_arrays(entry: EntryPoint, types: Mapping[Type, Span], most: int) -> Iterator[tuple[str, Span]]:
    """The arrays among the types of an entry point that are longer, but for those of storage buffers."""
    stored = [each.type for each in entry.globals if each.space == "storage"]
    for type, span in types.items():
        if isinstance(type, Array) and type.length > most and not any(_holds(each, type) for each in stored):
            yield f"array of {type.length} elements outside a storage buffer, past {most}", span


def _holds(outer: Type, inner: Type) -> bool:
    if isinstance(outer, Struct):
        return any(_holds(field.type, inner) for field in outer.fields)
    return outer is inner or (isinstance(outer, Array) and _holds(outer.element, inner))


def state_of(entry: EntryPoint) -> Iterator[tuple[str, Span]]:
    """The fixed-function state of an entry point, in the words by which the targets' tables know it."""
    for attribute, span in entry.attributes.spans.items():
        value = entry.attributes.get(attribute)
        if attribute.key and value is True:
            yield attribute.name, span
        elif attribute.key and isinstance(value, str):
            yield f"{attribute.name}({value})", span
    for buffer in entry.io.vertex_buffers:
        if buffer.divisor != 1 and buffer.attributes:
            yield "per_instance(N)", buffer.attributes[0].input.span
    targets = [each for each in entry.outputs if not each.builtin] if entry.io.blends else []
    blends = [blend and (blend.write_mask, blend.color, blend.alpha) for blend in map(entry.io.blends.get, targets)]
    for target, blend in zip(targets, blends):
        if blend != blends[0] and target.location != targets[0].location:
            yield "independent blending", target.span
