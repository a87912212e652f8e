"""Host code in C11, which is also C++17. It needs no library but `string.h`."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from typing import ClassVar

from shaderlang.ir.evaluate.arithmetic import narrow, spell
from shaderlang.reflect import c
from shaderlang.reflect.code import nodes
from shaderlang.reflect.code.boundary import Crossing, Outer, Storage
from shaderlang.reflect.code.constants import Fields, Number, Shaped, shaped
from shaderlang.reflect.code.exports import Port, PublicConstant, PublicFunction
from shaderlang.reflect.code.printer import Lines, Printer
from shaderlang.reflect.host import c_names
from shaderlang.reflect.host.definitions import Enum, Field, Struct
from shaderlang.reflect.host.writer import half_bits, indented
from shaderlang.reflect.scalars import HOST_SCALARS

#: What a shader may well do, and a C compiler takes for a slip. Each compiler knows only some of the names.
_QUIET = """
    pragmas unknown-warning-option unused-parameter unused-variable unused-but-set-variable unused-value type-limits
    tautological-compare self-assign missing-braces missing-field-initializers logical-op
"""
_OPENING = """\
#ifndef SHC_VALUE
#ifdef __cplusplus
#define SHC_VALUE(type) type
#define SHC_ZEROS {}
#else
#define SHC_VALUE(type) (type)
#define SHC_ZEROS {0}
#endif
#endif"""
_PRIMITIVES = {
    "negate": "-{a}",
    "!": "!{a}",
    "to_bits": "$bits_of_float({0})",
    "from_bits": "$float_of_bits({0})",
    "low_word": "(uint32_t)$bits_of_double({0})",
    "high_word": "(uint32_t)($bits_of_double({0}) >> 32)",
    "from_words": "$double_of_bits((uint64_t){b} << 32 | {a})",
}


def _recast(name: str, target: str, source: str) -> tuple[str, str]:
    body = [f"{target} result;", "memcpy(&result, &value, sizeof result);", "return result;"]
    return name, "\n".join([f"SHC_FUNCTION {target} ${name}({source} value)", "{", *indented(body), "}"])


class CPrinter(Printer):
    STORAGE = Storage(has_half_bits=True)
    PRIVATE = "sl"
    RUNTIME: ClassVar = dict(
        [
            _recast("bits_of_float", "uint32_t", "float"),
            _recast("float_of_bits", "float", "uint32_t"),
            _recast("bits_of_double", "uint64_t", "double"),
            _recast("double_of_bits", "double", "uint64_t"),
        ]
    )
    TEMPLATES: ClassVar = {
        "element": "{a}.e[{1}]",
        "index": "{0}",
        "copy": "{0}",
        "choice": "{a} ? {b} : {c}",
        "cell": "{0}[0]",
        "let": "{1} {0} = {2};",
        "let cell": "{1} {0}[1] = {{{2}}};",
        "statement": "{0};",
        "if": "if ({0})",
        "else if": "else if ({0})",
        # Only with a constant condition may a loop go on for ever.
        "loop": "for (;;)",
        "for": "for (uint32_t {0} = 0; {0} < {1}; {0}++)",
    }

    def is_reserved(self, name: str) -> bool:
        return c_names.is_reserved_field(name) or name == "memset"

    def type(self, type: nodes.Type) -> str:
        return _scalar_type(type) if isinstance(type, str) else self.names[type]

    def literal(self, scalar: str, value: bool | int | float) -> str:
        if scalar == "bool":
            return str(value).lower()
        row = HOST_SCALARS[scalar]
        if row.is_signed and value == row.least:
            return f"({self.type(scalar)})INT{row.bits}_MIN"
        text = f"{spell(row, narrow(row, value))}{c.SCALAR_TYPES[scalar].suffix}"
        return f"({self.type(scalar)}){text}" if row.bits < 32 else text

    def aggregate(self, type: nodes.Type, parts: Sequence[str]) -> str:
        return f"SHC_VALUE({self.type(type)}){_braces(type, parts)}"

    def zeros(self, type: nodes.Array | nodes.Record) -> str:
        return f"SHC_VALUE({self.type(type)}) SHC_ZEROS"

    def primitive(self, node: nodes.Operate, operand: str) -> str:
        primitive, row, type = node.primitive, HOST_SCALARS[operand], self.type(node.type)
        if primitive == "convert":
            return f"({type}){{a}}"
        if primitive in _PRIMITIVES or node.type == "bool" or not row.is_integer:
            return _PRIMITIVES.get(primitive, f"{{a}} {primitive} {{b}}")
        if row.bits >= 32 and not row.is_signed:
            return f"{{a}} {primitive} {{b}}"
        # Only unsigned integers wrap, and narrow ones are promoted to `int`.
        wide = f"(uint{max(row.bits, 32)}_t)" if primitive in ("+", "-", "*", "<<") else ""
        return f"({type})({wide}{{a}} {primitive} {wide}{{b}})"

    def outer(self, node: Outer, is_read: bool) -> str:
        name, path = self.local(node.port), self.path(node)
        if node.port.is_struct:
            return f"{name}->{path[1:]}"
        return f"*{name}" if not path and node.port in self._pointers else f"{name}{path}"

    def type_definition(self, name: str, type: nodes.Array | nodes.Record) -> Lines:
        if isinstance(type, nodes.Array):
            members = [f"{self.type(type.element)} e[{type.length}];"]
        else:
            members = [f"{self.type(each)} {own};" for own, (_, each) in zip(self.member_names(type), type.fields)]
        return [f"typedef struct {{ {' '.join(members) or 'char unused;'} }} {name};"]

    def table(self, name: str, table: nodes.Table) -> Lines:
        def initialiser(node: nodes.Expression) -> str:
            if isinstance(node, nodes.Make):
                return _braces(node.type, list(map(initialiser, node.parts)))
            return "SHC_ZEROS" if isinstance(node, nodes.Zero) else self.expression(node)

        return [f"static const {self.type(table.type)} {name} = {initialiser(table.value)};"]

    def function(self, name: str, function: nodes.Function) -> Lines:
        parameters = [f"{self.type(each.type)} {'*' * each.is_cell}{self.local(each)}" for each in function.parameters]
        return _function(self.type(function.result), name, parameters, self.body(function.body))

    def public_function(self, name: str, function: PublicFunction, parameters: list[Port], body: Crossing) -> Lines:
        result, own = function.result, self.local(function.result)
        field, returned, start, end = result.field, "void", [], []
        if field and (field.lengths or result.is_struct):
            parameters = [result, *parameters]
            start = [f"memset({own}, 0, {field.size});"] if isinstance(field.element, Struct) else []
        elif field:
            returned = self._element_type(field)
            start, end = [f"{returned} {own};"], [f"return {own};"]
        self._pointers = [port for port in parameters if port.mode != "in"]
        lines = [*self.body(body.before), *start, *self.body(body.after), *end]
        return [*c.comment(function.doc), *_function(returned, name, list(map(self._parameter, parameters)), lines)]

    def _element_type(self, field: Field) -> str:
        return _scalar_type(field.element) if isinstance(field.element, str) else self.writer.names[field.element]

    def _declaration(self, field: Field, name: str) -> str:
        return f"{self._element_type(field)} {name}{''.join(f'[{length}]' for length in field.lengths)}"

    def _parameter(self, port: Port) -> str:
        assert port.field
        is_pointer = not port.field.lengths and (port.is_struct or port.mode != "in")
        is_const = port.mode == "in" and (is_pointer or bool(port.field.lengths))
        return "const " * is_const + self._declaration(port.field, "*" * is_pointer + self.local(port))

    def constant(self, name: str, constant: PublicConstant) -> Iterator[str]:
        value = shaped(constant.field, constant.value, self.STORAGE)
        text = self._initialiser(value)
        yield from ["#include <math.h>"] * ("INFINITY" in text or "NAN" in text)
        yield from c.comment(constant.doc)
        if isinstance(value, Number):
            yield f"#define {name} {f'({text})' if text[0] in '-(' else text}"
        else:
            yield f"static const {self._declaration(constant.field, name)} = {text};"

    def _initialiser(self, value: Shaped) -> str:
        if not isinstance(value, Number):
            parts = [part for _, part in value.values] if isinstance(value, Fields) else value
            return f"{{{', '.join(map(self._initialiser, parts))}}}"
        element, number = value.element, value.value
        if isinstance(element, Enum):
            return self.writer.member_of(element, number) or f"{number}u"
        if element == "f16" and value.is_stored:
            return half_bits(number)
        if not math.isfinite(number):
            return str(number).upper().replace("INF", "INFINITY")
        # Without a cast, so that `#if` can read it.
        return self.literal("f32" if element == "f16" else element, number).rpartition(")")[2]

    def enclosed(self, code: list[list[str]]) -> list[list[str]]:
        quiet = [f'#pragma GCC diagnostic ignored "-W{name}"' for name in _QUIET.split()]
        opening = ["#ifdef __GNUC__", "#pragma GCC diagnostic push", *quiet, "#endif"]
        return [[_OPENING], opening, *code, ["#ifdef __GNUC__", "#pragma GCC diagnostic pop", "#endif"]]


def _scalar_type(name: str) -> str:
    """Outside a struct."""
    return {nodes.VOID: "void", "bool": "bool", "f16": "float"}.get(name) or c.SCALAR_TYPES[name].name


def _braces(type: nodes.Type, parts: Sequence[str]) -> str:
    inner = f"{{{', '.join(parts) or '0'}}}"
    return f"{{{inner}}}" if isinstance(type, nodes.Array) else inner


def _function(result: str, name: str, parameters: Sequence[str], body: Lines) -> list[str]:
    return [f"SHC_FUNCTION {result} {name}({', '.join(parameters) or 'void'})", "{", *indented(body), "}"]
