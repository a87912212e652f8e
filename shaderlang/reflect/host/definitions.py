"""The types and constants that host code defines, in no particular language."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import Any

import attrs

from shaderlang.ir.types import U32
from shaderlang.reflect.scalars import HOST_SCALARS, size_of

_MOST_UNROLLED = 4


@attrs.define(eq=False)
class Definition:
    """A type or constant of the host code. Two with equal fields are still two, and get two names."""

    #: What its name is made of. `catalogue` adds words to tell it from its namesakes.
    words: list[str]
    doc: str
    #: `std140`, `std430`, `scalar` or `vertex`, if it depends on one.
    layout: str
    #: Whether it gets its name after those that do not yield, and so another one where they clash.
    yields: bool = attrs.field(default=False, kw_only=True)


@attrs.define(eq=False)
class Constant(Definition):
    value: int


@attrs.frozen
class Enumerator:
    name: str
    value: int
    doc: str = ""


@attrs.define(eq=False)
class Enum(Definition):
    members: Sequence[Enumerator]


@attrs.frozen(eq=False)
class Field:
    """A member of one struct. Each has its own name there, so fields compare by identity."""

    #: Empty for padding.
    name: str
    offset: int
    #: A key of `HOST_SCALARS`, or a type.
    element: str | Enum | Struct
    #: Of the arrays around the element, outermost first. Vectors and matrices are arrays too.
    lengths: tuple[int, ...] = ()
    #: As the reflection has it.
    default: Any = None
    doc: str = ""
    #: Whether its last two lengths count a matrix's rows and then its columns. Its default is still a list of columns.
    is_row_major: bool = False
    #: Its columns and rows in SL, if it is a matrix or an array of them.
    matrix: tuple[int, int] | None = None

    @property
    def size(self) -> int:
        element = self.element
        size = element.size if isinstance(element, Struct) else self.alignment
        for length in self.lengths:
            size *= length
        return size

    @property
    def alignment(self) -> int:
        """What the host language gives it."""
        element = self.element
        if isinstance(element, Struct):
            return element.alignment
        return size_of(U32.name if isinstance(element, Enum) else element)


@attrs.define(eq=False)
class Struct(Definition):
    """Its fields and padding cover every byte."""

    size: int
    fields: Sequence[Field]
    alignment: int
    #: Whether the host language must be told the alignment, because it would choose a larger one and add padding.
    is_packed: bool
    has_defaults: bool

    @property
    def is_wrapper(self) -> bool:
        """Whether it is just an element of an array, named `value`, with the padding up to the next."""
        return not self.layout

    @property
    def named_fields(self) -> list[Field]:
        return [field for field in self.fields if field.name]


@attrs.define(eq=False)
class Alias(Definition):
    """The element of an array whose length the host chooses, or what a pointer steps over."""

    target: Field


@attrs.define(eq=False)
class SetLayout(Definition):
    """The descriptors of a sealed set."""

    #: As `records.descriptor_set` gives it.
    record: Any
    #: As an interface has them, with the `stages` that the set gives each.
    resources: Sequence[Any]


@attrs.frozen(eq=False)
class Synonym:
    """The name that one shader has for a type, whatever other shaders there are."""

    words: list[str]
    target: Definition


def struct(words: list[str], doc: str, layout: str, size: int, fields: Sequence[Field]) -> Struct:
    """A struct of these fields, which are in order and do not overlap, with padding in the gaps."""
    covered, end = [], 0
    for field in fields:
        covered += [*_padding(end, field.offset), field]
        end = field.offset + field.size
    covered += _padding(end, size)
    alignment = natural = max([field.alignment for field in fields], default=1)
    while size % alignment or any(field.offset % min(field.alignment, alignment) for field in fields):
        alignment //= 2
    has_defaults = any(field.default is not None or _has_defaults(field.element) for field in fields)
    return Struct(words, doc, layout, size, covered, alignment, alignment < natural, has_defaults)


def _padding(start: int, end: int) -> list[Field]:
    return [Field("", start, "u8", (end - start,))] if end > start else []


def _has_defaults(element: str | Enum | Struct) -> bool:
    return isinstance(element, Struct) and element.has_defaults


#: Fields, indices, and the counters of loops.
Path = tuple[Field | int | str, ...]


@attrs.frozen
class Assignment:
    path: Path
    #: With a struct, which takes its own defaults, there is no value.
    element: str | Enum | Struct
    value: int | float = 0


@attrs.frozen
class Loop:
    counter: str
    start: int
    end: int
    body: Sequence[Assignment | Loop]


Step = Assignment | Loop


def default_steps(type: Struct) -> list[Step]:
    """What turns a struct of zeros into one of its fields' defaults."""
    return [step for field in type.named_fields for step in _steps((field,), field, field.lengths, field.default)]


def _steps(path: Path, field: Field, lengths: tuple[int, ...], data: Any) -> Iterator[Step]:
    element = field.element
    if data is None and not _has_defaults(element):
        return
    if lengths:
        data = list(zip(*data)) if field.is_row_major and len(lengths) == 2 else data
        yield from _array_steps(path, field, lengths, data)
    elif isinstance(element, Struct) and (element.is_wrapper or data is not None):
        for inner in element.named_fields:
            part = data if element.is_wrapper else data[inner.name]
            yield from _steps((*path, inner), inner, inner.lengths, part)
    elif isinstance(element, Struct):
        yield Assignment(path, element)
    else:
        if isinstance(element, Enum) and isinstance(data, str):
            data = next(member.value for member in element.members if member.name == data)
        number = float(data) if isinstance(element, str) and HOST_SCALARS[element].is_float else int(data)
        if repr(number) not in ("0", "0.0"):
            yield Assignment(path, element, number)


def _array_steps(path: Path, field: Field, lengths: tuple[int, ...], data: Any) -> Iterator[Step]:
    """A long run of equal elements is a loop."""
    counter, start = f"i{sum(isinstance(step, str) for step in path)}", 0
    runs = [(None, lengths[0])] if data is None else _runs(data)
    for part, count in runs:
        if count <= _MOST_UNROLLED:
            for index in range(start, start + count):
                yield from _steps((*path, index), field, lengths[1:], part)
        elif body := list(_steps((*path, counter), field, lengths[1:], part)):
            yield Loop(counter, start, start + count, body)
        start += count


def _runs(parts: Sequence[Any]) -> list[tuple[Any, int]]:
    # By their text, which tells 0.0 from -0.0.
    runs = [list(run) for _, run in groupby(parts, repr)]
    return [(run[0], len(run)) for run in runs]
