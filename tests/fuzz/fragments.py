"""The types and the text that random programs are made of."""

from typing import NamedTuple

import attrs


class Type(NamedTuple):
    name: str
    #: `scalar`, `enum`, `vector`, `matrix`, `array` or `struct`.
    kind: str = "scalar"
    #: The components, columns, elements or fields.
    parts: tuple["Type", ...] = ()

    def __str__(self):
        return self.name

    @property
    def scalar(self):
        """The component of a scalar or a vector, else `None`."""
        return self if self.kind == "scalar" else self.parts[0] if self.kind == "vector" else None

    @property
    def size(self):
        return len(self.parts) or 1

    @property
    def bits(self):
        """Of a number, or of each component of a vector of them."""
        return int(self.scalar.name[1:])

    @property
    def is_signed(self):
        return self.scalar.name[0] == "i"

    def holds(self, wanted):
        """Whether fields, indices and swizzles lead from here to that type."""
        is_swizzle = self.kind == wanted.kind == "vector" and self.scalar == wanted.scalar and wanted.size < self.size
        return self == wanted or is_swizzle or any(part.holds(wanted) for part in set(self.parts))

    def closure(self):
        return [self, *[each for part in dict.fromkeys(self.parts) for each in part.closure()]]


I32, U32, F32, BOOL = SCALARS = [Type(name) for name in ("i32", "u32", "f32", "bool")]
F16 = Type("f16")
FLOATS = (F32, F16)
INTEGERS = tuple(Type(f"{sign}{bits}") for bits in (32, 8, 16, 64) for sign in "iu")
NUMBERS = (*INTEGERS, *FLOATS)
KIND = Type("Kind", "enum")
MEMBERS = ["Kind.A", "Kind.B", "Kind.C"]


def vector(scalar, size):
    name = f"{scalar.name[0]}vec{size}".removeprefix("f") if scalar in SCALARS else f"vec{size}[{scalar}]"
    return scalar if size == 1 else Type(name, "vector", (scalar,) * size)


def matrix(columns, rows, scalar):
    return Type(f"mat{columns}x{rows}{'[f16]' * (scalar == F16)}", "matrix", (vector(scalar, rows),) * columns)


def array(element, length):
    return Type(f"array[{element}, {length}]", "array", (element,) * length)


def simplest(type):
    if type.kind in ("enum", "struct"):
        return MEMBERS[0] if type == KIND else f"{type}()"
    if type.kind == "array":
        return f"Default[{type}]()"
    return f"{type}({'true' if type.scalar == BOOL else 1})"


@attrs.define(eq=False)
class Fragment:
    """Source text as a tree. `role` is an expression's type, `"statement"`, `"hint"`, or `None` if it must stay."""

    role: Type | str | None
    pieces: list

    def __str__(self):
        return "".join(map(str, self.pieces))

    def children(self):
        return [piece for piece in self.pieces if isinstance(piece, Fragment)]

    def descendants(self):
        return [each for child in self.children() for each in (child, *child.descendants())]


def text(role, template, *arguments):
    """A fragment with an argument for each `$` of the template."""
    first, *rest = template.split("$")
    return Fragment(role, [first, *[piece for pair in zip(arguments, rest, strict=True) for piece in pair]])


def statement(template, *arguments):
    return text("statement", template + "\n", *arguments)


def joined(items, separator=", "):
    return Fragment(None, [piece for item in items for piece in (separator, item)][1:])


def indented(source):
    lines, depth = [], 0
    for line in filter(None, source.splitlines()):
        depth -= line == "}"
        lines.append("    " * depth + line)
        depth += line in ("{", "else {")
    return "\n".join(lines) + "\n"
