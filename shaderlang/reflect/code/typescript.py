"""Host code in TypeScript, or without its types in JavaScript. A 64-bit integer is a `bigint`."""

from __future__ import annotations

import math
import re
from collections.abc import Callable, Iterator, Sequence
from typing import ClassVar

from shaderlang.ir.types import Scalar
from shaderlang.reflect.code import nodes
from shaderlang.reflect.code.boundary import Crossing, Outer, Storage
from shaderlang.reflect.code.constants import Fields, Number, Shaped, shaped
from shaderlang.reflect.code.exports import Port, PublicConstant, PublicFunction
from shaderlang.reflect.code.printer import Lines, Printer
from shaderlang.reflect.host.definitions import Enum, Field, Struct
from shaderlang.reflect.host.writer import Writer
from shaderlang.reflect.scalars import HOST_SCALARS

_PRIMITIVES = {
    "negate": "-{a}",
    "!": "!{a}",
    "==": "{a} === {b}",
    "!=": "{a} !== {b}",
    "to_bits": "($bits.setFloat32(0, {0}), $bits.getUint32(0))",
    "from_bits": "($bits.setUint32(0, {0}), $bits.getFloat32(0))",
    "low_word": "($bits.setFloat64(0, {0}), $bits.getUint32(4))",
    "high_word": "($bits.setFloat64(0, {0}), $bits.getUint32(0))",
    "from_words": "$from_words({0}, {1})",
}
#: What only TypeScript has stands between these marks, until the text is finished.
_TYPED = re.compile("\x02([^\x03]*)\x03")


def _typed(text: str) -> str:
    return f"\x02{text}\x03"


class TypeScriptPrinter(Printer):
    STORAGE = Storage(has_half_bits=False, is_plain=True)
    PRIVATE = "shc"
    RUNTIME: ClassVar = {
        "bits": "const $bits = new DataView(new ArrayBuffer(8));",
        "from_words": f"""\
function $from_words(low{_typed(": number")}, high{_typed(": number")}){_typed(": number")} {{
    $bits.setUint32(0, high);
    $bits.setUint32(4, low);
    return $bits.getFloat64(0);
}}""",
        "copy": f"""\
function $copy{_typed("<T>")}(value{_typed(": T")}){_typed(": T")} {{
    return Array.isArray(value) ? value.map($copy){_typed(" as T")} : value;
}}""",
    }
    TEMPLATES: ClassVar = {
        "element": "{a}[{1}]" + _typed("!"),
        "index": "{0}",
        "copy": "$copy({0})",
        "choice": "{a} ? {b} : {c}",
        "cell": "{0}[0]",
        "let": f"let {{0}}{_typed(': {1}')} = {{2}};",
        "let cell": f"const {{0}}{_typed(': [{1}]')} = [{{2}}];",
        "table": f"const {{0}}{_typed(': {1}')} = {{2}};",
        "statement": "{0};",
        "if": "if ({0})",
        "else if": "else if ({0})",
        "loop": "for (;;)",
        "for": "for (let {0} = 0; {0} < {1}; {0}++)",
    }

    def __init__(self, writer: Writer, is_typed: bool, comment: Callable[[str], Lines]) -> None:
        super().__init__(writer)
        self._is_typed = is_typed
        self._comment = comment
        self._unread: set[nodes.Node] = set()

    def paragraphs(self) -> list[list[str]]:
        kept = r"\1" if self._is_typed else ""
        finished = [[_TYPED.sub(kept, line) for line in lines] for lines in super().paragraphs()]
        return [lines for lines in finished if any(lines)]

    def is_reserved(self, name: str) -> bool:
        return self.writer.is_reserved(name)

    def type(self, type: nodes.Type) -> str:
        if isinstance(type, nodes.Array):
            return f"{self.type(type.element)}[]"
        return _scalar_type(type) if isinstance(type, str) else self.names[type]

    def literal(self, scalar: str, value: bool | int | float) -> str:
        return str(value).lower() + "n" * (_scalar_type(scalar) == "bigint")

    def aggregate(self, type: nodes.Type, parts: Sequence[str]) -> str:
        text = f"[{', '.join(parts)}]"
        return f"({text}{_typed(f' as {self.type(type)}')})" if isinstance(type, nodes.Record) else text

    def zeros(self, type: nodes.Array | nodes.Record) -> str:
        if isinstance(type, nodes.Record):
            return self.aggregate(type, [self.expression(nodes.zero(each)) for _, each in type.fields])
        return _repeated(self.expression(nodes.zero(type.element)), type.length)

    def member(self, base: str, record: nodes.Record, index: int) -> str:
        return f"{base}[{index}]"

    def primitive(self, node: nodes.Operate, operand: str) -> str:
        primitive, source, target = node.primitive, HOST_SCALARS[operand], HOST_SCALARS[str(node.type)]
        if primitive == "convert":
            return _conversion(target, source)
        if primitive in ("==", "!=") and not source.is_float:
            # TypeScript refuses a comparison of values that it has found to differ.
            return f"({{a}}{_typed(f' as {_scalar_type(operand)}')}) {primitive}= {{b}}"
        if primitive in _PRIMITIVES or not target.is_number:
            return _PRIMITIVES.get(primitive, f"{{a}} {primitive} {{b}}")
        if _is_big(target):
            return _narrowed(target, f"{{a}} {primitive} {'BigInt({1})' if primitive in ('<<', '>>') else '{b}'}")
        if target.is_integer and primitive == "*":
            return _narrowed(target, "Math.imul({0}, {1})")
        return _narrowed(target, f"{{a}} {'>>>' if primitive == '>>' and not target.is_signed else primitive} {{b}}")

    def outer(self, node: Outer, is_read: bool) -> str:
        place, scalar = self.local(node.port) + self.path(node, _typed("!")), HOST_SCALARS[str(node.type)]
        return _narrowed(scalar, place) if is_read and scalar.is_number else place

    def type_definition(self, name: str, type: nodes.Array | nodes.Record) -> Lines:
        if isinstance(type, nodes.Array):
            return []
        fields = [f"{own}: {self.type(each)}" for own, (_, each) in zip(self.member_names(type), type.fields)]
        return [_typed(f"type {name} = [{', '.join(fields)}];")]

    def function(self, name: str, function: nodes.Function) -> Lines:
        types = [f"[{self.type(each.type)}]" if each.is_cell else self.type(each.type) for each in function.parameters]
        head = _head(name, list(map(self.local, function.parameters)), types, self.type(function.result))
        self._unread = _unread_variables(function)
        marks = [line for each in function.parameters for line in self._mark_if_unread(each)]
        return self.block(head, [*marks, *self.body(function.body)])

    def statement(self, node: nodes.Statement) -> Iterator[str]:
        yield from super().statement(node)
        yield from self._mark_if_unread(node.variable) if isinstance(node, nodes.Let) else []

    def _mark_if_unread(self, variable: nodes.Variable) -> list[str]:
        """Many projects have `tsc` refuse a variable that nothing reads."""
        return [f"void {self.local(variable)};"] if variable in self._unread else []

    def public_function(self, name: str, function: PublicFunction, parameters: list[Port], body: Crossing) -> Lines:
        inputs = {self.local(port): self._type(port, port.mode == "in") for port in parameters if port.mode != "out"}
        outputs = [port for port in (function.result, *parameters) if port.field and port.mode != "in"]
        blanks = [
            f"{self.local(port)} = {self._blank(port.field)};"
            if port.mode == "inout"
            else self.spell("let", self.local(port), self._type(port), self._blank(port.field))
            for port in outputs
            if port.field
        ]
        end = [f"return {_several(list(map(self.local, outputs)))};"] if outputs else []
        head = _head(name, list(inputs), list(inputs.values()), _several(list(map(self._type, outputs))) or "void")
        lines = [*self.body(body.before), *blanks, *self.body(body.after), *end]
        return [*self._comment(function.doc), *self.block(f"export {head}", lines)]

    def _type(self, port: Port, is_read_only: bool = False) -> str:
        assert port.field
        element = port.field.element
        text = self.writer.names[element] if isinstance(element, Struct) else _scalar_type(element)
        for _ in _lengths(port.field):
            text = f"ArrayLike<{text}>" if is_read_only else f"{text}[]"
        return text

    def _blank(self, field: Field) -> str:
        element = field.element
        if not isinstance(element, Struct):
            text = self._value(Number(element, False if element == "bool" else 0, False))
        elif element.is_wrapper:
            text = self._blank(element.named_fields[0])
        else:
            text = self._object([(each, self._blank(each)) for each in element.named_fields])
        for length in reversed(_lengths(field)):
            text = _repeated(text, length)
        return text

    def _object(self, values: Sequence[tuple[Field, str]]) -> str:
        return f"({{ {', '.join(f'{self.writer.names[field]}: {text}' for field, text in values)} }})"

    def constant(self, name: str, constant: PublicConstant) -> Lines:
        value = self._value(shaped(constant.field, constant.value, self.STORAGE))
        type = _typed(f": {self._type(Port(name, constant.field))}")
        return [*self._comment(constant.doc), f"export const {name}{type} = {value};"]

    def _value(self, value: Shaped) -> str:
        if isinstance(value, list):
            return f"[{', '.join(map(self._value, value))}]"
        if isinstance(value, Fields):
            return self._object([(field, self._value(part)) for field, part in value.values])
        if not math.isfinite(value.value):
            return str(value.value).replace("inf", "Infinity").replace("nan", "NaN")
        return self.literal("u32" if isinstance(value.element, Enum) else value.element, value.value)


def _unread_variables(function: nodes.Function) -> set[nodes.Node]:
    declared: set[nodes.Node] = set(function.parameters)
    read: set[nodes.Node] = set()
    waiting: list[nodes.Node] = list(function.body)
    while waiting:
        match waiting.pop():
            case nodes.Let(variable, value) | nodes.Assign(nodes.Variable(is_cell=False) as variable, value):
                declared.add(variable)
                waiting.append(value)
            case nodes.Call(_, _, arguments):
                waiting += arguments
            case node if node not in read:
                read.add(node)
                waiting += node.children()
    return declared - read


def _is_big(scalar: Scalar) -> bool:
    return scalar.is_integer and scalar.bits == 64


def _scalar_type(element: str | Enum) -> str:
    if element in (nodes.VOID, "bool"):
        return "boolean" if element == "bool" else "void"
    return "bigint" if isinstance(element, str) and _is_big(HOST_SCALARS[element]) else "number"


def _narrowed(scalar: Scalar, exact: str) -> str:
    """An exact result, rounded or wrapped."""
    if scalar.is_float:
        return f"Math.fround({exact})" if scalar.bits == 32 else exact
    if _is_big(scalar):
        return f"BigInt.as{'Int' if scalar.is_signed else 'Uint'}N(64, {exact})"
    if scalar.bits == 32:
        return f"({exact}) {'|' if scalar.is_signed else '>>>'} 0"
    rest = 32 - scalar.bits
    return f"({exact}) << {rest} >> {rest}" if scalar.is_signed else f"({exact}) & {scalar.mask:#x}"


def _conversion(target: Scalar, source: Scalar) -> str:
    if _is_big(target):
        return _narrowed(target, "BigInt(Math.trunc({0}))" if source.is_float else "BigInt({0})")
    if _is_big(source):
        return _narrowed(target, "Number({0})" if target.is_float else "Number(BigInt.asUintN(32, {0}))")
    return _narrowed(target, "{a}")


def _lengths(field: Field) -> tuple[int, ...]:
    return (*field.lengths[:-2], math.prod(field.matrix)) if field.matrix else field.lengths


def _repeated(element: str, length: int) -> str:
    is_short = length <= 4 and len(element) <= 5
    return f"[{', '.join([element] * length)}]" if is_short else f"Array.from({{ length: {length} }}, () => {element})"


def _several(texts: Sequence[str]) -> str:
    return f"[{', '.join(texts)}]" if len(texts) > 1 else "".join(texts)


def _head(name: str, parameters: Sequence[str], types: Sequence[str], result: str) -> str:
    listed = ", ".join(parameter + _typed(f": {type}") for parameter, type in zip(parameters, types))
    return f"function {name}({listed}){_typed(f': {result}')}"
