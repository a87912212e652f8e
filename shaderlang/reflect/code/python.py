"""Host code in Python. It computes with plain numbers and lists; numpy only holds what the caller gives and gets.

It names no builtin but `int`, `list` and `range`, since a shader's struct may have the name of any other.
"""

from __future__ import annotations

import errno
import math
from collections.abc import Iterable, Sequence
from typing import ClassVar

from shaderlang.reflect import python
from shaderlang.reflect.code import nodes
from shaderlang.reflect.code.boundary import Crossing, Outer, Storage
from shaderlang.reflect.code.constants import Fields, Number, Shaped, shaped
from shaderlang.reflect.code.exports import Port, PublicConstant, PublicFunction
from shaderlang.reflect.code.printer import Lines, Printer
from shaderlang.reflect.host.definitions import Enum, Field, Struct
from shaderlang.reflect.host.writer import indented
from shaderlang.reflect.scalars import HOST_SCALARS

#: How many of each CPython compiles inside one another, in the body of a function.
_MOST_LOOPS, _MOST_BLOCKS = 20, 98

_PRIMITIVES = {
    "negate": "-{a}",
    "!": "not {a}",
    "&&": "{a} and {b}",
    "||": "{a} or {b}",
    "to_bits": '$struct.unpack("<I", $struct.pack("<f", {0}))[0]',
    "from_bits": '$struct.unpack("<f", $struct.pack("<I", {0}))[0]',
    "low_word": '$struct.unpack("<II", $struct.pack("<d", {0}))[0]',
    "high_word": '$struct.unpack("<II", $struct.pack("<d", {0}))[1]',
    "from_words": '$struct.unpack("<d", $struct.pack("<II", {0}, {1}))[0]',
}


class PythonPrinter(Printer):
    STORAGE = Storage(has_half_bits=False)
    PRIVATE = "_sl"
    RUNTIME: ClassVar = {
        "struct": "import struct as $struct",
        "f32": """\
def $f32(x):
    if -3.4028235677973366e38 < x < 3.4028235677973366e38:
        return $struct.unpack("<f", $struct.pack("<f", x))[0]
    return x * np.inf""",
        "over": """\
def $over(a, b):
    return a / b if b else a * np.copysign(np.inf, b).item()""",
        "quotient": """\
def $quotient(a, b):
    return a // b if (a < 0) == (b < 0) else -(-a // b)""",
        "copy": """\
def $copy(value):
    return [$copy(part) if part.__class__ is list else part for part in value]""",
        "record": '''\
def $record(value):
    """A record, also from an array of one."""
    return np.asarray(value).reshape(())''',
        "buffer": '''\
def $buffer(value):
    """The record round a buffer's one value, also from that value itself."""
    return $record(value) if np.asarray(value).dtype.names == ("value",) else {"value": value}''',
    }
    TEMPLATES: ClassVar = {
        "element": "{a}[{1}]",
        "index": "{0}",
        "copy": "$copy({0})",
        "choice": "{b} if {a} else {c}",
        "cell": "{0}[0]",
        "let": "{0} = {2}",
        "let cell": "{0} = [{2}]",
        "table": "{0} = {2}",
        "statement": "{0}",
        "if": "if {0}",
        "else if": "elif {0}",
        "loop": "while True",
        "for": "for {0} in range({1})",
    }

    def is_reserved(self, name: str) -> bool:
        return self.writer.is_reserved(name) and name not in ("value", "shape")

    def type(self, type: nodes.Type) -> str:
        return ""

    def literal(self, scalar: str, value: bool | int | float) -> str:
        return repr(value)

    def aggregate(self, type: nodes.Type, parts: Sequence[str]) -> str:
        return f"[{', '.join(parts)}]"

    def zeros(self, type: nodes.Array | nodes.Record) -> str:
        if isinstance(type, nodes.Record):
            return self.aggregate(type, [self.expression(nodes.zero(each)) for _, each in type.fields])
        element = self.expression(nodes.zero(type.element))
        is_shared = isinstance(type.element, str)
        return f"[{element}] * {type.length}" if is_shared else f"[{element} for _ in range({type.length})]"

    def member(self, base: str, record: nodes.Record, index: int) -> str:
        return f"{base}[{index}]"

    def primitive(self, node: nodes.Operate, operand: str) -> str:
        primitive, source, target = node.primitive, HOST_SCALARS[operand], HOST_SCALARS[str(node.type)]
        if primitive == "convert":
            if source.is_float:
                return "int({0})" if target.is_integer else _narrowed(target.name, "{0}")
            return _narrowed(target.name, "{a} + 0.0" if target.is_float else "{a}")
        if primitive == "/":
            return _narrowed(operand, "$over({0}, {1})") if source.is_float else "$quotient({0}, {1})"
        exact = _PRIMITIVES.get(primitive, f"{{a}} {primitive} {{b}}")
        return _narrowed(operand, exact) if primitive in ("+", "-", "*", "<<") else exact

    def outer(self, node: Outer, is_read: bool) -> str:
        steps = [ascii(step.name) if isinstance(step, Field) else self.expression(step) for step in node.path]
        place, scalar = self.local(node.port) + "".join(f"[{step}]" for step in steps), HOST_SCALARS[str(node.type)]
        if not is_read:
            return place
        if not scalar.is_number:
            return f"not not {place}"
        exact = f"np.float64({place}).item()" if scalar.is_float else f"int({place})"
        return self.with_runtime_names(_narrowed(scalar.name, exact))

    def block(self, head: str, body: Lines) -> list[str]:
        return [f"{head}:", *indented(list(body) or ["pass"])]

    def branches(self, blocks: Sequence[list[str]]) -> list[str]:
        return [line for block in blocks for line in block]

    def type_definition(self, name: str, type: nodes.Array | nodes.Record) -> Lines:
        return []

    def function(self, name: str, function: nodes.Function) -> Lines:
        if excess := _too_deep(function.body):
            advice = "move the inner ones into a function of their own"
            raise OSError(
                errno.EINVAL, f"Python cannot run `{function.name}`, which nests more than {excess}; {advice}"
            )
        head = f"def {name}({', '.join(map(self.local, function.parameters))})"
        return self.block(head, self.body(function.body))

    def public_function(self, name: str, function: PublicFunction, parameters: list[Port], body: Crossing) -> Lines:
        inputs = [port for port in parameters if port.mode != "out"]
        outputs = [port for port in (function.result, *parameters) if port.field and port.mode != "in"]
        records = [(self.local(port), "$buffer" if port.is_wrapped else "$record") for port in inputs if port.is_struct]
        lines = [
            *[self.with_runtime_names(f"{own} = {reader}({own})") for own, reader in records],
            *self.body(body.before),
            *[f"{self.local(port)} = {blank}" for port in outputs if (blank := self._blank(port))],
            *self.body(body.after),
            *([f"return {', '.join(map(self.local, outputs))}"] if outputs else []),
        ]
        return [*python.comment(function.doc), *self.block(f"def {name}({', '.join(map(self.local, inputs))})", lines)]

    def _blank(self, port: Port) -> str | None:
        assert port.field
        element = port.field.element
        if not port.field.lengths and not port.is_struct:
            return None
        type = (
            "np.bool_" if element == "bool" else self.writer.type_name("u32" if isinstance(element, Enum) else element)
        )
        return f"np.zeros({port.field.lengths}, {type})"

    def constant(self, name: str, constant: PublicConstant) -> Lines:
        element, value = constant.field.element, shaped(constant.field, constant.value, self.STORAGE)
        text = self._value(value, is_numpy=isinstance(element, Struct))
        text = f"np.array({text}, {self.writer.names[element]})" if isinstance(element, Struct) else text
        return [*python.comment(constant.doc), f"{name} = {text}"]

    def _value(self, value: Shaped, is_numpy: bool) -> str:
        """To numpy, a tuple is a record and a list an array."""
        if not isinstance(value, Number):
            parts = [part for field, part in value.values if field.name] if isinstance(value, Fields) else value
            text = ", ".join(self._value(part, is_numpy) for part in parts)
            return f"[{text}]" if is_numpy and isinstance(value, list) else f"({text}{',' * (len(parts) == 1)})"
        element, number = value.element, value.value
        if isinstance(element, Enum) and (member := self.writer.member_of(element, number)):
            return f"{self.writer.names[element]}.{member}"
        return str(number) if math.isfinite(number) else str(number).replace("inf", "np.inf").replace("nan", "np.nan")


def _too_deep(body: Iterable[nodes.Node], loops: int = 0, blocks: int = 0) -> str | None:
    """The limit that these statements pass, if they stand within so many loops and blocks."""
    if loops > _MOST_LOOPS:
        return f"{_MOST_LOOPS} loops"
    if blocks > _MOST_BLOCKS:
        return f"{_MOST_BLOCKS} blocks"
    for node in body:
        is_loop = isinstance(node, (nodes.Loop, nodes.For))
        if (is_loop or isinstance(node, nodes.If)) and (
            excess := _too_deep(node.children(), loops + is_loop, blocks + 1)
        ):
            return excess
    return None


def _narrowed(scalar: str, exact: str) -> str:
    """An exact result, rounded or wrapped. It has no operator that binds less tightly than a shift."""
    row = HOST_SCALARS[scalar]
    if row.is_float:
        return f"$f32({exact})" if row.bits == 32 else exact
    if row.is_signed:
        return f"((({exact}) + {-row.least:#x}) & {row.mask:#x}) - {-row.least:#x}"
    return f"({exact}) & {row.mask:#x}"
