"""How declarations, intrinsics and attributes are shown to a reader."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

import attrs

from shaderlang.diagnostics.wording import joined, quoted
from shaderlang.editor.scopes import Symbol
from shaderlang.ir import images
from shaderlang.ir.attributes import ATTRIBUTES, DERIVATIVES
from shaderlang.ir.builtins import BUILTINS
from shaderlang.ir.evaluate.evaluator import show
from shaderlang.ir.operation import Family, Operation
from shaderlang.ir.operations import RAY_DEFAULTS
from shaderlang.ir.prototypes import type_of
from shaderlang.ir.stages import Ability, stages_with
from shaderlang.ir.types import VOID, Image, Matrix, Pointer, Type, Vector
from shaderlang.source import Span
from shaderlang.syntax import ast
from shaderlang.syntax.lexer import Tokens

_LETTERS = {"S": "its scalar", "B": "`bool` in its shape", "I": "`i32` in its shape"}
#: The codes of a prototype that stand for one type, and are not its name.
_NICKNAMES = ("count", "lane", "cluster", "query", "corners")
_DEMANDS = {
    "P": "`P` is any type that can be copied.",
    "lane": "`{}` is a constant.",
    "cluster": "`{}` is a constant power of two.",
}


@attrs.frozen
class Prototype:
    head: str
    parameters: Sequence[str]
    tail: str
    documentation: str
    #: Its declaration, if it has one.
    node: ast.Node | None = None

    def __str__(self) -> str:
        return f"{self.head}({', '.join(self.parameters)}){self.tail}"


def one_line(span: Span, end: int | None = None) -> str:
    """Source text without its comments and line ends."""
    tokens = Tokens(span.source.text[span.start : end or span.end])
    ends = [0, *tokens.ends]
    parts = [f" {text}" if end < start else text for end, start, text in zip(ends, tokens.starts, tokens.texts)]
    return "".join(parts).strip()


def documentation(symbol: Symbol) -> str:
    return ast.documentation(symbol.node) if isinstance(symbol.node, ast.Declaration) else ""


def function_prototype(symbol: Symbol, node: ast.Function) -> Prototype:
    generics = f"[{', '.join(map(one_line, node.generics))}]" if node.generics else ""
    result = f" -> {one_line(node.result)}" if node.result else ""
    parameters = [one_line(each) for each in node.parameters]
    return Prototype(f"fn {node.name.text}{generics}", parameters, result, documentation(symbol), node)


def named_parameters(method: Operation, receiver: Type | None) -> dict[str, str]:
    """Those that a call gives by name or leaves out, each as a prototype shows it."""
    if isinstance(receiver, Image) and images.takes_offset(receiver, method):
        type = images.parameter_type(receiver, method, "offset")
        return {"offset": f"offset: {type} = {show(type, type.zero)}"}
    names = method.prototype.names if method.family is Family.ACCELERATION_STRUCTURE else []
    return {name: f"{name}: u32 = {RAY_DEFAULTS[name]}" for name in names if name in RAY_DEFAULTS}


def intrinsic_prototype(intrinsic: Operation, receiver: Type | None = None) -> Prototype:
    named = named_parameters(intrinsic, receiver)
    parameters = [
        each.text.removesuffix(each.code) + _spelled(each.code)
        for each in intrinsic.prototype.parameters
        if each.name not in named
    ]
    result = _spelled(intrinsic.prototype.result)
    if isinstance(receiver, Image):
        has_sampler = receiver.kind == "sampled" and intrinsic.takes_sampler
        parameters = (["sampler"] if has_sampler else []) + images.parameters_of(receiver, intrinsic)
    tail = f" -> {result}" if result not in ("", "()") else ""
    return Prototype(f"fn {intrinsic.word}", [*parameters, *named.values()], tail, "\n\n".join(_notes(intrinsic)))


def _spelled(code: str) -> str:
    return type_of(code, VOID).name if code in _NICKNAMES else code


def _notes(intrinsic: Operation) -> Iterator[str]:
    yield intrinsic.documentation
    prototype = intrinsic.prototype
    if intrinsic.domain:
        parts = [f"`{letter}` is {text}" for letter, text in _LETTERS.items() if letter in prototype.text]
        yield "; ".join([f"`T` is {intrinsic.domain}", *parts]) + "."
    for parameter in prototype.parameters:
        if parameter.code in _DEMANDS:
            yield _DEMANDS[parameter.code].format(parameter.name)
    if intrinsic.needs and (stages := [stage.title for stage in stages_with(intrinsic.needs)]):
        granted = f", or under `[{DERIVATIVES}(...)]`" if intrinsic.needs is Ability.DERIVATIVES else ""
        yield f"Only in the {joined(stages, 'or')} stage{granted}."


def constructor_prototypes(type: Type) -> list[Prototype]:
    """The plainest of a built-in type's."""
    if isinstance(type, Vector):
        parameters = [f"{letter}: {type.scalar}" for letter in "xyzw"[: type.size]]
        return [Prototype(type.name, parameters, "", "A vector may stand for several components, or a scalar for all.")]
    if isinstance(type, Matrix):
        parameters = [f"column{index}: {type.element}" for index in range(type.columns)]
        return [Prototype(type.name, parameters, "", "Or every component, column by column; or one, for the diagonal.")]
    if isinstance(type, Pointer):
        return [Prototype(type.name, ["address: u64"], "", "Or a `uvec2`, or another pointer; or nothing, for null.")]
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
    if isinstance(node, ast.Pipeline):
        generics = f"[{', '.join(map(one_line, node.generics))}]" if node.generics else ""
        return f"pipeline {node.name.text}{generics}({', '.join(map(one_line, node.parameters))})"
    if isinstance(node, (ast.Alias, ast.Parameter, ast.PipelineInstance, ast.Name)):
        return one_line(node).removesuffix(";")
    if isinstance(node, ast.For):
        return f"let {node.name.text}"
    return one_line(node, (node.type if isinstance(node, ast.Binding) and node.type else symbol.name).end)


def attribute_help(name: str) -> str:
    return ATTRIBUTES[name].help if name in ATTRIBUTES else ""


def builtin_help(name: str) -> str:
    builtin = BUILTINS[name]
    roles = [("input", builtin.input_of), ("output", builtin.output_of)]
    sentences = [f"An {role} of the {joined([each.title for each in of], 'or')} stage." for role, of in roles if of]
    return " ".join([*sentences, f"It is {quoted(builtin.types, 'or', 2)}."])
