"""Host code in Rust 1.63, with or without `std`. It has nothing unsafe, and never panics."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import ClassVar

from shaderlang.ir.evaluate.arithmetic import spell
from shaderlang.reflect import rust, rust_records
from shaderlang.reflect.code import nodes
from shaderlang.reflect.code.boundary import Crossing, Outer, Storage
from shaderlang.reflect.code.constants import Fields, Number, Shaped, shaped
from shaderlang.reflect.code.exports import Port, PublicConstant, PublicFunction
from shaderlang.reflect.code.printer import Lines, Printer
from shaderlang.reflect.host.definitions import Enum, Field, Struct
from shaderlang.reflect.host.writer import half_bits
from shaderlang.reflect.scalars import HOST_SCALARS

#: The lints that deny by default are not among `warnings`. A NaN or a zero that a shader computes with is no slip.
_ALLOW = "#[allow(warnings, missing_docs, unconditional_panic, arithmetic_overflow, clippy::all)]"
_PRIMITIVES = {
    "negate": "-{a}",
    "!": "!{a}",
    "to_bits": "f32::to_bits({0})",
    "from_bits": "f32::from_bits({0})",
    "low_word": "f64::to_bits({0}) as u32",
    "high_word": "(f64::to_bits({0}) >> 32) as u32",
    "from_words": "f64::from_bits(({b} as u64) << 32 | {a} as u64)",
}
_WRAPPING = {"+": "add", "-": "sub", "*": "mul", "/": "div", "<<": "shl", ">>": "shr"}


class RustPrinter(Printer):
    STORAGE = Storage(has_half_bits=True)
    PRIVATE = "sl"
    TEMPLATES: ClassVar = {
        "element": "{a}[{1}]",
        "index": "{a} as usize",
        "copy": "{0}",
        "choice": "if {0} {{ {1} }} else {{ {2} }}",
        "cell": "*{0}",
        "let": "let mut {0}: {1} = {2};",
        "let cell": "let {0}: &mut {1} = &mut {{ {2} }};",
        "table": _ALLOW + "\nstatic {0}: {1} = {2};",
        "statement": "{0};",
        "if": "if {0}",
        "else if": "else if {0}",
        "loop": "loop",
        "for": "for {0} in 0..{1}u32",
    }

    def is_reserved(self, name: str) -> bool:
        return name in rust.KEYWORDS or name in ("Some", "None", "Ok", "Err")

    def type(self, type: nodes.Type) -> str:
        if isinstance(type, nodes.Array):
            return f"[{self.type(type.element)}; {type.length}]"
        return type if isinstance(type, str) else self.names[type]

    def literal(self, scalar: str, value: bool | int | float) -> str:
        return spell(HOST_SCALARS[scalar], value) + (scalar if scalar != "bool" else "")

    def aggregate(self, type: nodes.Type, parts: Sequence[str]) -> str:
        if isinstance(type, nodes.Record):
            return _struct_value(self.type(type), self.member_names(type), parts)
        return f"[{', '.join(parts)}]"

    def zeros(self, type: nodes.Array | nodes.Record) -> str:
        if isinstance(type, nodes.Array):
            return f"[{self.expression(nodes.zero(type.element))}; {type.length}]"
        return self.aggregate(type, [self.expression(nodes.zero(each)) for _, each in type.fields])

    def primitive(self, node: nodes.Operate, operand: str) -> str:
        primitive = node.primitive
        if primitive == "convert":
            return f"{{a}} as {node.type}"
        if HOST_SCALARS[operand].is_integer and primitive in _WRAPPING:
            return f"{operand}::wrapping_{_WRAPPING[primitive]}({{0}}, {{1}})"
        return _PRIMITIVES.get(primitive, f"{{a}} {primitive} {{b}}")

    def outer(self, node: Outer, is_read: bool) -> str:
        name, path = self.local(node.port), self.path(node) + ".0" * node.is_enum
        return f"*{name}" if not path and node.port in self._references else f"{name}{path}"

    def type_definition(self, name: str, type: nodes.Array | nodes.Record) -> Lines:
        if isinstance(type, nodes.Array):
            return []
        fields = [f"{own}: {self.type(each)}," for own, (_, each) in zip(self.member_names(type), type.fields)]
        return [_ALLOW, "#[derive(Clone, Copy)]", *self.block(f"struct {name}", fields)]

    def function(self, name: str, function: nodes.Function) -> Lines:
        parameters = [f"{self.local(p)}: {'&mut ' * p.is_cell}{self.type(p.type)}" for p in function.parameters]
        head = _head(name, parameters, self.type(function.result))
        return [_ALLOW, *self.block(head, self.body(function.body))]

    def public_function(self, name: str, function: PublicFunction, parameters: list[Port], body: Crossing) -> Lines:
        self._references = [port for port in parameters if port.mode != "in"]
        field, own = function.result.field, self.local(function.result)
        start, end = ([f"let mut {own} = {self._blank(field)};"], [own]) if field else ([], [])
        head = _head(name, list(map(self._parameter, parameters)), self._type(field) if field else nodes.VOID)
        lines = [*self.body(body.before), *start, *self.body(body.after), *end]
        return [*rust.doc(function.doc), _ALLOW, *self.block(f"pub {head}", lines)]

    def _type(self, field: Field) -> str:
        element = field.element
        text = self.writer.names[element] if not isinstance(element, str) else "f32" if element == "f16" else element
        for length in reversed(field.lengths):
            text = f"[{text}; {length}]"
        return text

    def _blank(self, field: Field) -> str:
        element = field.element
        if isinstance(element, Struct):
            text = f"{self.writer.names[element]}::default()"
        else:
            text = self._value(Number(element, False if element == "bool" else 0, False))
        for length in reversed(field.lengths):
            text = f"[{text}; {length}]"
        return text

    def _parameter(self, port: Port) -> str:
        assert port.field
        reference = "&mut " if port.mode != "in" else "&" if isinstance(port.field.element, Struct) else ""
        return f"{self.local(port)}: {reference}{self._type(port.field)}"

    def constant(self, name: str, constant: PublicConstant) -> Lines:
        value = self._value(shaped(constant.field, constant.value, self.STORAGE))
        return [*rust.doc(constant.doc), _ALLOW, f"pub const {name}: {self._type(constant.field)} = {value};"]

    def _value(self, value: Shaped) -> str:
        names = self.writer.names
        if isinstance(value, list):
            return f"[{', '.join(map(self._value, value))}]"
        if isinstance(value, Fields):
            fields, parts = zip(*value.values)
            return _struct_value(names[value.struct], [names[each] for each in fields], list(map(self._value, parts)))
        element, number = value.element, value.value
        if isinstance(element, Enum):
            member = self.writer.member_of(element, number)
            return f"{names[element]}::{member}" if member else f"{names[element]}({number})"
        if value.is_stored and element in ("bool", "f16"):
            return half_bits(number) if element == "f16" else str(int(number))
        scalar = "f32" if element == "f16" else element
        if not math.isfinite(number):
            return rust_records.number(scalar, number)
        return f"{number}{scalar}" if scalar != "bool" else str(number).lower()


def _head(name: str, parameters: Sequence[str], result: str) -> str:
    return f"fn {name}({', '.join(parameters)})" + (f" -> {result}" if result != nodes.VOID else "")


def _struct_value(name: str, fields: Sequence[str], values: Sequence[str]) -> str:
    return f"{name} {{ {', '.join(f'{field}: {value}' for field, value in zip(fields, values))} }}"
