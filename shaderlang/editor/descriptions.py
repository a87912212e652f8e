"""How declarations, intrinsics and attributes are shown to a reader."""

from __future__ import annotations

from collections.abc import Sequence

import attrs

from shaderlang.diagnostics.wording import joined, quoted
from shaderlang.editor.scopes import Symbol
from shaderlang.ir.attributes import ATTRIBUTES
from shaderlang.ir.builtins import BUILTINS
from shaderlang.ir.operation import Operation
from shaderlang.ir.stages import stages_with
from shaderlang.ir.types import Image, Matrix, Type, Vector
from shaderlang.source import Span
from shaderlang.syntax import ast
from shaderlang.syntax.lexer import Tokens

_LETTERS = {"S": "its scalar", "B": "`bool` in its shape", "I": "`i32` in its shape"}


@attrs.frozen
class Prototype:
    head: str
    parameters: Sequence[str]
    tail: str
    documentation: str

    def __str__(self) -> str:
        return f"{self.head}({', '.join(self.parameters)}){self.tail}"


def one_line(span: Span, end: int | None = None) -> str:
    """Source text without its comments and line ends."""
    tokens = Tokens(span.source.text[span.start : end or span.end])
    ends = [0, *tokens.ends]
    return "".join(" " * (end < start) + text for end, start, text in zip(ends, tokens.starts, tokens.texts)).strip()


def documentation(symbol: Symbol) -> str:
    return ast.documentation(symbol.node) if isinstance(symbol.node, ast.Declaration) else ""


def function_prototype(symbol: Symbol, node: ast.Function) -> Prototype:
    generics = f"[{', '.join(map(one_line, node.generics))}]" if node.generics else ""
    result = f" -> {one_line(node.result)}" if node.result else ""
    parameters = [one_line(each) for each in node.parameters]
    return Prototype(f"fn {node.name.text}{generics}", parameters, result, documentation(symbol))


def intrinsic_prototype(intrinsic: Operation, receiver: Type | None = None) -> Prototype:
    parameters, result = [each.text for each in intrinsic.prototype.parameters], intrinsic.prototype.result
    if isinstance(receiver, Image) and receiver.kind == "sampled" and intrinsic.takes_sampler:
        parameters.insert(0, "sampler")
    notes = [intrinsic.documentation]
    if intrinsic.domain:
        used = {letter for letter in _LETTERS if letter in intrinsic.prototype.text}
        parts = [f"`{letter}` is {text}" for letter, text in _LETTERS.items() if letter in used]
        notes.append("; ".join([f"`T` is {intrinsic.domain}", *parts]) + ".")
    if intrinsic.needs and (stages := [stage.title for stage in stages_with(intrinsic.needs)]):
        notes.append(f"Only in the {joined(stages)} stage.")
    return Prototype(
        f"fn {intrinsic.word}", parameters, f" -> {result}" if result not in ("", "()") else "", "\n\n".join(notes)
    )


def constructor_prototypes(type: Type) -> list[Prototype]:
    """The plainest of a built-in type's."""
    if isinstance(type, Vector):
        parameters = [f"{letter}: {type.scalar}" for letter in "xyzw"[: type.size]]
        return [Prototype(type.name, parameters, "", "A vector may stand for several components, or a scalar for all.")]
    if isinstance(type, Matrix):
        parameters = [f"column{index}: {type.element}" for index in range(type.columns)]
        return [Prototype(type.name, parameters, "", "Or every component, column by column; or one, for the diagonal.")]
    return []


def heading(symbol: Symbol) -> str:
    """A declaration without its body or its value."""
    node = symbol.node
    if isinstance(node, ast.Function):
        return str(function_prototype(symbol, node))
    if isinstance(node, ast.Import):
        return f"module {node.path.text}"
    if isinstance(node, ast.Struct) and node.generics:
        return f"struct {node.name.text}[{', '.join(map(one_line, node.generics))}]"
    if isinstance(node, (ast.Alias, ast.Parameter, ast.Name)):
        return one_line(node).removesuffix(";")
    if isinstance(node, ast.For):
        return f"let {node.name.text}"
    return one_line(node, (node.type if isinstance(node, ast.Binding) and node.type else symbol.name).end)


def attribute_help(name: str) -> str:
    return ATTRIBUTES[name].help if name in ATTRIBUTES else ""


def builtin_help(name: str) -> str:
    builtin = BUILTINS[name]
    roles = [("input", builtin.input_of), ("output", builtin.output_of)]
    sentences = [f"An {role} of the {joined(each.title for each in of)} stage." for role, of in roles if of]
    return " ".join([*sentences, f"It is {quoted(builtin.types, 'or', 2)}."])
