"""The struct rewriter: for a type as the host lays it out, a twin that a target's own rules place the same.

    struct Light { on: bool, at: vec3, range: f32 }  ->  struct Light_std430 { on: u32, padding, at: packed vec3, ... }

A target gives its `Rules`. Where they already agree with the host, the twin is the type itself.
"""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from typing import Literal, NamedTuple

from shaderlang.ir.layout import Layout, round_up
from shaderlang.ir.types import (
    BOOL,
    F16,
    U32,
    Array,
    Atomic,
    Attributes,
    Field,
    Matrix,
    Struct,
    Type,
    array,
    vector,
)
from shaderlang.passes.building import NOWHERE, type_word
from shaderlang.records import changed, record

_REGISTER = 16


class Rules(NamedTuple):
    """How a target lays out one kind of buffer. The default is std430."""

    #: Arrays, structs and columns are aligned to 16 bytes, and their sizes rounded up to that.
    rounds_aggregates: bool = False
    #: They are not moved to multiples of 16 bytes, and yet may only stand there. Columns are exempt.
    demands_rounded_aggregates: bool = False
    #: A vector is aligned like its scalar, but does not cross a 16-byte boundary, and what is left of a register
    #: after an aggregate is filled. Compilers disagree on the last, so twins leave nothing there.
    packs_registers: bool = False
    #: A vector of three takes the room of four.
    has_wide_vec3: bool = False
    #: Padding is a `size` attribute on the field before it, rather than fields of its own.
    pads_by_size: bool = False


class Packed(Array):
    """A vector held as its scalars, and so aligned like one."""


#: How the twin holds a value: as it is but for `bool`; in the first components of a wider vector; as scalars; by its
#: elements, columns or fields; in the only field of a padded struct; or not at all, as it has no bytes.
Form = Literal["plain", "widened", "packed", "elements", "fields", "wrapped", "absent"]


@record
class Twin:
    original: Type
    type: Type
    form: Form
    #: Under the target's rules.
    size: int
    alignment: int
    #: Of the elements or the wrapped value, or of each field of the original.
    members: tuple[Twin, ...] = ()
    #: Where the twin keeps each field of the original.
    fields: tuple[Field | None, ...] = ()
    #: Of the fields of the twin, padding included.
    offsets: tuple[int, ...] = ()

    @property
    def is_original(self) -> bool:
        return self.type is self.original


class NoTwin(Exception):
    """The target's rules can place no type as the host does."""


class Twins:
    def __init__(self) -> None:
        self._made: dict[tuple[object, ...], Twin] = {}
        self._structs: dict[tuple[object, ...], Struct] = {}
        #: For each struct that a buffer holds, where its fields lie.
        self.structs: dict[Struct, Twin] = {}

    def first_fit(self, layout: Layout, choices: Sequence[Rules]) -> tuple[Rules, Twin] | None:
        """The first of the rules under which a buffer has a twin, and that twin."""
        for rules in choices:
            with suppress(NoTwin):
                return rules, self.of_buffer(layout, rules)
        return None

    def of_buffer(self, layout: Layout, rules: Rules) -> Twin:
        """Nothing follows a whole buffer, so its end needs no padding, unless its size is to be asserted."""
        if isinstance(layout.type, Struct) and not rules.has_wide_vec3:
            return self._struct(layout, rules, layout.size, is_open=True)
        return self.of(layout, rules, layout.size)

    def of(self, layout: Layout, rules: Rules, room: int | None = None) -> Twin:
        """`room` is the number of bytes up to whatever comes next."""
        key = (layout, rules, room if layout.type.size else None)
        if key not in self._made:
            type = layout.type
            if isinstance(type, Atomic):
                twin = Twin(type, type, "plain", 4, 4)
            elif isinstance(type, Struct):
                twin = self._struct(layout, rules, layout.size)
            else:
                twin = _vector(layout, rules, room) if type.size else self._elements(layout, rules)
            self._made[key] = twin
        return self._made[key]

    def _elements(self, layout: Layout, rules: Rules) -> Twin:
        type, stride = layout.type, layout.stride
        assert isinstance(type, (Array, Matrix))
        element = self.of(layout.members[0], rules, stride)
        if rules.packs_registers and isinstance(element.type, Matrix):
            # Slang ignores `row_major` on an array.
            element = changed(element, type=array(element.type.element, element.type.columns))
        least = _REGISTER if rules.rounds_aggregates else 1
        fills_register = not rules.packs_registers or element.size % _REGISTER == 0
        is_natural = fills_register and round_up(element.size, max(element.alignment, least)) == stride
        if isinstance(type, Matrix) and type.rows == 2 and rules.demands_rounded_aggregates:
            is_natural = False  # naga gives up on some nestings of these in a uniform buffer.
        if isinstance(type, Matrix) and is_natural and element.is_original:
            return Twin(type, type, "elements", layout.size, max(element.alignment, least), (element,))
        if not is_natural or element.form == "absent":
            element = self._stretched(layout.members[0], element, rules, stride)
        alignment = max(element.alignment, least)
        if stride % alignment or (rules.demands_rounded_aggregates and stride % _REGISTER):
            raise NoTwin
        return Twin(type, array(element.type, type.length), "elements", layout.size, alignment, (element,))

    def _stretched(self, layout: Layout, twin: Twin, rules: Rules, size: int) -> Twin:
        """A twin of just that size."""
        if twin.size > size:
            raise NoTwin
        if isinstance(layout.type, Struct):
            return self._struct(layout, rules, size)
        scalar = twin.type.scalar
        if scalar and twin.form == "plain" and size == scalar.bits // 2:
            return Twin(
                twin.original, vector(scalar, 4), "widened", size, twin.alignment if rules.packs_registers else size
            )
        name = f"{type_word(twin.original)}_padded"
        wrapper = self._assemble(twin.original, name, [("value", twin, 0)], size, rules)
        wrapper.form = "wrapped"
        return wrapper

    def _struct(self, layout: Layout, rules: Rules, size: int, is_open: bool = False) -> Twin:
        type = layout.type
        assert isinstance(type, Struct)
        if not size and not type.is_unsized:
            return Twin(type, type, "absent", 0, 1)
        ends = [*layout.offsets[1:], size]
        members = [
            (field.name, self.of(member, rules, end - offset), offset)
            for field, member, offset, end in zip(type.fields, layout.members, layout.offsets, ends)
        ]
        return self._assemble(type, f"{type_word(type)}_{layout.rule}", members, size, rules, is_open)

    def _assemble(
        self,
        original: Type,
        name: str,
        members: list[tuple[str, Twin, int]],
        size: int,
        rules: Rules,
        is_open: bool = False,
    ) -> Twin:
        """A struct of that size, with each member at its offset."""
        fields = _Fields(rules)
        kept = [None if twin.form == "absent" else fields.place(label, twin, at) for label, twin, at in members]
        if not (is_open or original.is_unsized):
            fields.close(size)
        twins = tuple([twin for _, twin, _ in members])
        is_same = not fields.is_padded and all(twin.is_original and twin.form != "absent" for twin in twins)
        if isinstance(original, Struct) and is_same:
            type = original
        else:
            shape = (original, *[(each.name, each.type, each.attributes.get("size")) for each in fields.made])
            type = self._structs.setdefault(shape, Struct(name, fields.made, NOWHERE))
        own = tuple([field and type.fields[field.index] for field in kept])
        twin = Twin(original, type, "fields", size, fields.alignment, twins, own, tuple(fields.offsets))
        self.structs[type] = twin
        return twin


def _vector(layout: Layout, rules: Rules, room: int | None) -> Twin:
    type = layout.type
    assert type.scalar
    scalar = U32 if type.scalar is BOOL else type.scalar
    width = scalar.bits // 8
    natural = width * (4 if type.size == 3 else type.size)
    size = natural if rules.has_wide_vec3 else layout.size
    if rules.packs_registers:
        return Twin(type, vector(scalar, type.size), "plain", size, width)
    if natural <= layout.alignment and size <= (room or size):
        return Twin(type, vector(scalar, type.size), "plain", size, natural)
    if rules.rounds_aggregates or rules.demands_rounded_aggregates:
        raise NoTwin
    key = (Packed, type.size)
    return Twin(type, scalar.derived.setdefault(key, Packed(scalar, type.size)), "packed", layout.size, width)


class _Fields:
    """Lays out the fields of a struct by a target's rules, and pads where they fall short of the host's."""

    def __init__(self, rules: Rules) -> None:
        self._rules = rules
        self._end = 0
        #: No field may start before this.
        self._reserved = 0
        self.made: list[Field] = []
        self.offsets: list[int] = []
        self.alignment = _REGISTER if rules.rounds_aggregates else 1
        self.is_padded = False

    def place(self, name: str, twin: Twin, offset: int) -> Field:
        is_misplaced = self._rules.demands_rounded_aggregates and not twin.type.scalar and offset % _REGISTER
        if offset < max(self._end, self._reserved) or self._position(offset, twin) != offset or is_misplaced:
            raise NoTwin
        if self._position(self._end, twin) != offset:
            self._pad(offset)
        self._add(name, twin.type, offset, twin.size)
        self.alignment = max(self.alignment, twin.alignment)
        if self._rules.demands_rounded_aggregates and isinstance(twin.type, Struct):
            self._reserved = offset + round_up(twin.size, _REGISTER)
        return self.made[-1]

    def close(self, size: int) -> None:
        if self._end > size or (size % self.alignment and self._end):
            raise NoTwin
        if round_up(self._end, 1 if self._rules.packs_registers else self.alignment) != size:
            self._pad(size)

    def _position(self, start: int, twin: Twin) -> int:
        start = round_up(start, twin.alignment)
        crosses = self._rules.packs_registers and start % _REGISTER + twin.size > _REGISTER
        return round_up(start, _REGISTER) if crosses else start

    def _add(self, name: str, type: Type, offset: int, size: int) -> None:
        self.made.append(Field(name, type, len(self.made), NOWHERE, attributes=Attributes()))
        self.offsets.append(offset)
        self._end = offset + size

    def _pad(self, end: int) -> None:
        self.is_padded = True
        while self._end < end:
            if self._rules.pads_by_size and self.made:
                self.made[-1].attributes["size"] = end - self.offsets[-1]
                self._end = end
            else:
                scalar = F16 if self._end % 4 or end - self._end < 4 else U32
                self._add("padding", scalar, self._end, scalar.bits // 8)
                self.alignment = max(self.alignment, scalar.bits // 8)
