"""Host-layout types: for a type as the host lays it out, one that a target's own rules place the same.

    struct Light { on: bool, at: vec3, range: f32 }  ->  struct Light_std430 { on: u32, padding, at: packed vec3, ... }

A target gives its `Rules`. Where they already agree with the host, the host-layout type is the type itself.
"""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from typing import Literal, NamedTuple

from shaderlang.ir.attribute_values import Attributes
from shaderlang.ir.attributes import PADDED_SIZE
from shaderlang.ir.build import NOWHERE, type_word
from shaderlang.ir.layout import Layout, layout_of, round_up
from shaderlang.ir.types import (
    BOOL,
    F16,
    U8,
    U32,
    Array,
    Atomic,
    BufferArray,
    Field,
    Matrix,
    Pointer,
    SpecializedArray,
    Struct,
    Type,
    array,
    matrix,
    vector,
    widened,
)

_REGISTER = 16
#: More bytes of padding than these are an array, not a field for each word.
_MOST_LOOSE_PADDING = 32
#: The scalars that fill a gap, by their size.
_PADDING = [(4, U32), (2, F16), (1, U8)]


class Rules(NamedTuple):
    """How a target lays out one kind of buffer. The default is std430."""

    #: Arrays, structs and columns are aligned to 16 bytes, and their sizes rounded up to that.
    rounds_aggregates: bool = False
    #: They are not moved to multiples of 16 bytes, and yet may only stand there. Columns are exempt.
    demands_rounded_aggregates: bool = False
    #: A vector is aligned like its scalar, but does not cross a 16-byte boundary, and what is left of a register
    #: after an aggregate is filled. Compilers disagree on the last, so nothing is left there.
    packs_registers: bool = False
    #: A vector of three takes the room of four.
    has_wide_vec3: bool = False
    #: Padding is a `size` attribute on the field before it, rather than fields of its own.
    pads_by_size: bool = False
    #: Otherwise an atomic is a plain integer.
    has_atomics: bool = True


class Packed(Array):
    """A vector held as its scalars, and so aligned like one."""


#: How a host-layout type holds a value: as it is but for `bool`; in the first components of a wider vector; as scalars;
#: by its elements, columns or fields; in the only field of a padded struct; transposed, in the only field of a struct;
#: or not at all, as it has no bytes.
Form = Literal["plain", "widened", "packed", "elements", "fields", "wrapped", "rows", "absent"]


class HostLayoutType:
    def __init__(
        self,
        original: Type,
        type: Type,
        form: Form,
        size: int,
        alignment: int,
        members: tuple[HostLayoutType, ...] = (),
        fields: tuple[Field | None, ...] = (),
        offsets: tuple[int, ...] = (),
    ) -> None:
        self.original = original
        self.type = type
        self.form = form
        #: Under the target's rules.
        self.size = size
        self.alignment = alignment
        #: Of the elements or the wrapped value, or of each field of the original.
        self.members = members
        #: Where the host-layout type keeps each field of the original.
        self.fields = fields
        #: Of the fields of the host-layout type, padding included.
        self.offsets = offsets

    @property
    def is_original(self) -> bool:
        return self.type is self.original


class NoHostLayout(Exception):
    """The target's rules can place no type as the host does."""


class HostLayoutTypes:
    def __init__(self) -> None:
        self._made: dict[tuple[object, ...], HostLayoutType] = {}
        self._structs: dict[tuple[object, ...], Struct] = {}
        #: For each struct that a buffer holds, where its fields lie.
        self.structs: dict[Struct, HostLayoutType] = {}

    def first_fit(self, layout: Layout, choices: Sequence[Rules]) -> tuple[Rules, HostLayoutType] | None:
        """The first of the rules under which a buffer has a host-layout type, and that host-layout type."""
        for rules in choices:
            with suppress(NoHostLayout):
                return rules, self.of_buffer(layout, rules)
        return None

    def of_buffer(self, layout: Layout, rules: Rules) -> HostLayoutType:
        """Nothing follows a whole buffer, so its end needs no padding, unless its size is to be asserted."""
        if isinstance(layout.type, Struct) and not rules.has_wide_vec3:
            return self._struct(layout, rules, layout.size, is_open=True)
        return self.of(layout, rules, layout.size)

    def of(self, layout: Layout, rules: Rules, room: int | None = None) -> HostLayoutType:
        """`room` is the number of bytes up to whatever comes next."""
        key = (layout, rules, room if layout.type.size else None)
        if key not in self._made:
            type = layout.type
            if isinstance(type, Atomic):
                held = type if rules.has_atomics else type.element
                host = HostLayoutType(type, held, "plain", layout.size, layout.alignment)
            elif isinstance(type, Pointer):
                host = HostLayoutType(type, type, "plain", layout.size, layout.alignment)
            elif isinstance(type, Struct):
                host = self._struct(layout, rules, layout.size)
            elif layout.is_row_major:
                host = self._rows(layout, rules)
            else:
                host = _vector(layout, rules, room) if type.size else self._elements(layout, rules)
            self._made[key] = host
        return self._made[key]

    def _rows(self, layout: Layout, rules: Rules) -> HostLayoutType:
        """The struct tells a square matrix from its transpose."""
        type = layout.type
        assert isinstance(type, Matrix)
        rows = self.of(layout_of(matrix(type.scalar, type.rows, type.columns), layout.rule), rules)
        host = self._assemble(type, f"{type_word(type)}_rows", [("rows", rows, 0)], layout.size, rules)
        host.form = "rows"
        return host

    def _elements(self, layout: Layout, rules: Rules) -> HostLayoutType:
        type, stride = layout.type, layout.stride
        assert isinstance(type, (Array, Matrix))
        element = self.of(layout.members[0], rules, stride)
        if rules.packs_registers and isinstance(element.type, Matrix):
            # Slang ignores `row_major` on an array.
            columns = array(element.type.element, element.type.columns)
            element = HostLayoutType(
                element.original, columns, element.form, element.size, element.alignment, element.members
            )
        least = _REGISTER if rules.rounds_aggregates else 1
        fills_register = not rules.packs_registers or element.size % _REGISTER == 0
        is_natural = fills_register and round_up(element.size, max(element.alignment, least)) == stride
        if isinstance(type, Matrix) and type.rows == 2 and rules.demands_rounded_aggregates:
            is_natural = False  # naga gives up on some nestings of these in a uniform buffer.
        if isinstance(type, Matrix) and is_natural and element.is_original:
            return HostLayoutType(type, type, "elements", layout.size, max(element.alignment, least), (element,))
        if not is_natural or element.form == "absent":
            element = self._stretched(layout.members[0], element, rules, stride)
        alignment = max(element.alignment, least)
        if stride % alignment or (rules.demands_rounded_aggregates and stride % _REGISTER):
            raise NoHostLayout
        return HostLayoutType(type, with_element(type, element.type), "elements", layout.size, alignment, (element,))

    def _stretched(self, layout: Layout, host: HostLayoutType, rules: Rules, size: int) -> HostLayoutType:
        """A host-layout type of just that size."""
        if host.size > size:
            raise NoHostLayout
        if isinstance(layout.type, Struct):
            return self._struct(layout, rules, size)
        scalar = host.type.scalar
        if scalar and host.form == "plain" and size == scalar.bits // 2:
            return HostLayoutType(
                host.original, widened(host.type), "widened", size, host.alignment if rules.packs_registers else size
            )
        name = f"{type_word(host.original)}_padded"
        wrapper = self._assemble(host.original, name, [("value", host, 0)], size, rules)
        wrapper.form = "wrapped"
        return wrapper

    def _struct(self, layout: Layout, rules: Rules, size: int, is_open: bool = False) -> HostLayoutType:
        type = layout.type
        assert isinstance(type, Struct)
        if not size and not type.is_unsized:
            return HostLayoutType(type, type, "absent", 0, 1)
        order = layout.in_memory_order()
        ends = dict(zip(order, [*[layout.offsets[index] for index in order[1:]], size]))
        members = [
            (field.name, self.of(member, rules, ends[field.index] - offset), offset)
            for field, member, offset in zip(type.fields, layout.members, layout.offsets)
        ]
        return self._assemble(type, f"{type_word(type)}_{layout.rule}", members, size, rules, is_open)

    def _assemble(
        self,
        original: Type,
        name: str,
        members: list[tuple[str, HostLayoutType, int]],
        size: int,
        rules: Rules,
        is_open: bool = False,
    ) -> HostLayoutType:
        """A struct of that size, with each member at its offset."""
        fields = _Fields(rules)
        kept: list[Field | None] = [None] * len(members)
        for index, (label, member, offset) in sorted(enumerate(members), key=lambda each: each[1][2]):
            kept[index] = None if member.form == "absent" else fields.place(label, member, offset)
        if not (is_open or original.is_unsized):
            fields.close(size)
        host_types = tuple([host for _, host, _ in members])
        is_same = not fields.is_padded and kept == fields.made and all(host.is_original for host in host_types)
        if isinstance(original, Struct) and is_same:
            type = original
        else:
            shape = (original, *[(each.name, each.type, each.attributes.get(PADDED_SIZE)) for each in fields.made])
            # Variants share the struct, and so the functions that name it.
            made = original.derived.setdefault((name, shape), Struct(name, fields.made, NOWHERE))
            type = self._structs.setdefault(shape, made)
        own = tuple([field and type.fields[field.index] for field in kept])
        host = HostLayoutType(original, type, "fields", size, fields.alignment, host_types, own, tuple(fields.offsets))
        self.structs[type] = host
        return host


def with_element(container: Array | Matrix, element: Type) -> Array:
    """An array that is as long as the container, and of its kind."""
    if isinstance(container, Array) and element is container.element:
        return container
    made: Array
    if isinstance(container, BufferArray):
        made = container.derived.setdefault(element, BufferArray(container.declared, element))
    elif isinstance(container, SpecializedArray):
        made = SpecializedArray(element, container.length, container.extent, container.name)
        made = container.derived.setdefault(element, made)
    else:
        made = array(element, container.length)
    return made


def _vector(layout: Layout, rules: Rules, room: int | None) -> HostLayoutType:
    type = layout.type
    assert type.scalar
    scalar = U32 if type.scalar is BOOL else type.scalar
    width = scalar.bits // 8
    natural = width * (4 if type.size == 3 else type.size)
    size = natural if rules.has_wide_vec3 else layout.size
    if rules.packs_registers:
        return HostLayoutType(type, vector(scalar, type.size), "plain", size, width)
    if natural <= layout.alignment and size <= (room or size):
        return HostLayoutType(type, vector(scalar, type.size), "plain", size, natural)
    if rules.rounds_aggregates or rules.demands_rounded_aggregates:
        raise NoHostLayout
    key = (Packed, type.size)
    return HostLayoutType(type, scalar.derived.setdefault(key, Packed(scalar, type.size)), "packed", layout.size, width)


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

    def place(self, name: str, host: HostLayoutType, offset: int) -> Field:
        is_misplaced = self._rules.demands_rounded_aggregates and not host.type.scalar and offset % _REGISTER
        if offset < max(self._end, self._reserved) or self._position(offset, host) != offset or is_misplaced:
            raise NoHostLayout
        if self._position(self._end, host) != offset:
            self._pad(offset)
        self._add(name, host.type, offset, host.size)
        self.alignment = max(self.alignment, host.alignment)
        if self._rules.demands_rounded_aggregates and isinstance(host.type, Struct):
            self._reserved = offset + round_up(host.size, _REGISTER)
        return self.made[-1]

    def close(self, size: int) -> None:
        if self._end > size or (size % self.alignment and self._end):
            raise NoHostLayout
        if round_up(self._end, 1 if self._rules.packs_registers else self.alignment) != size:
            self._pad(size)

    def _position(self, start: int, host: HostLayoutType) -> int:
        start = round_up(start, host.alignment)
        crosses = self._rules.packs_registers and start % _REGISTER + host.size > _REGISTER
        return round_up(start, _REGISTER) if crosses else start

    def _add(self, name: str, type: Type, offset: int, size: int) -> None:
        self.made.append(Field(name, type, len(self.made), NOWHERE, attributes=Attributes()))
        self.offsets.append(offset)
        self._end = offset + size

    def _pad(self, end: int) -> None:
        self.is_padded = True
        while self._end < end:
            if self._rules.pads_by_size and self.made:
                self.made[-1].attributes.add(PADDED_SIZE, end - self.offsets[-1])
                self._end = end
            elif end - self._end > _MOST_LOOSE_PADDING and self._end % _REGISTER == 0:
                self._pad_by_array(end)
            else:
                scalar = next(each for size, each in _PADDING if self._end % size == 0 and end - self._end >= size)
                self._add("padding", scalar, self._end, scalar.bits // 8)
                self.alignment = max(self.alignment, scalar.bits // 8)

    def _pad_by_array(self, end: int) -> None:
        """An `offset` can leave a gap of any size."""
        has_wide_strides = self._rules.rounds_aggregates or self._rules.demands_rounded_aggregates
        element, stride = (vector(U32, 4), _REGISTER) if has_wide_strides else (U32, 4)
        length = (end - self._end) // stride
        self._add("padding", array(element, length), self._end, length * stride)
        self.alignment = max(self.alignment, stride)
