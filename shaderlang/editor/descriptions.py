"""How declarations, intrinsics and attributes are shown to a reader."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from shaderlang.check.signatures import describe_domain
from shaderlang.diagnostics.wording import joined, quoted
from shaderlang.editor.scopes import Symbol
from shaderlang.ir.intrinsics import ATOMIC_UPDATES, IMAGE_METHODS, Intrinsic, samples
from shaderlang.ir.stages import BUILTINS, STAGES
from shaderlang.ir.types import Image, Matrix, Type, Vector
from shaderlang.source import Span
from shaderlang.syntax import ast
from shaderlang.syntax.lexer import Tokens

ATTRIBUTE_HELP = {
    "allow": "Silences the named warnings here.",
    "author": "Who wrote the module.",
    "auto_binding": "Whether externals without a `binding` take the lowest free one.",
    "binding": "The binding number, within its set.",
    "blend": "How the target blends, as an expression over `src`, `src1`, `dst` and `blend_constant`.",
    "blend_index": "Which of the two sources of dual-source blending this is.",
    "builtin": "Makes this a value that the pipeline itself gives or takes.",
    "cond": "Removes the item unless the constant condition holds.",
    "constant_id": "Makes the option a specialisation constant, unless it is set.",
    "cull": "Which faces are not drawn.",
    "depth_store": "Whether fragments that pass write their depth.",
    "depth_test": "The comparison that a fragment's depth must pass.",
    "depth_write": "How the written `frag_depth` relates to the interpolated depth.",
    "desc": "What the module is for.",
    "domain": "The shape that is tessellated.",
    "early_fragment_tests": "Runs the depth and stencil tests before the shader.",
    "entry": "Makes the function an entry point of a stage.",
    "export": "Lets other modules import the item.",
    "feature": "Names an NZSL feature. It has no effect: capabilities follow from use.",
    "format": "How the attribute is stored in its vertex buffer.",
    "front_face": "The winding of triangles that face the viewer.",
    "input": "The primitive that a geometry stage takes.",
    "interp": "How the value is interpolated across a primitive.",
    "invariant": "Makes equal computations give the very same position in every shader.",
    "invocations": "How often a geometry stage runs for each primitive.",
    "layout": "The rule that places the fields in a buffer.",
    "license": "The module's licence.",
    "location": "The location of an input or an output.",
    "max_vertices": "The most vertices that a geometry stage emits.",
    "meta": "Named constants and strings, passed on to the reflection.",
    "nzsl_version": "Keeps the rules of that version of NZSL.",
    "offset": "The attribute's offset in its vertex buffer, in bytes.",
    "output": "The primitive that a geometry stage emits.",
    "output_vertices": "The number of vertices of an output patch.",
    "patch": "One value for the whole patch, not one for each vertex.",
    "per_instance": "Advances the vertex buffer once for each instance, or for every N.",
    "requires": "The option may differ from its default only where the condition holds.",
    "set": "The descriptor set.",
    "spacing": "How tessellated edges are divided.",
    "stride": "The distance between the elements of the vertex buffer, in bytes.",
    "tag": "A label for the reflection.",
    "test": "Makes the function a test, which `shc test` runs.",
    "topology": "How vertices make primitives.",
    "unroll": "Asks the target to unroll the loop, or not to.",
    "values": "The values that the option may have.",
    "winding": "The winding of tessellated triangles.",
    "workgroup": "The size of a workgroup, in one to three dimensions.",
}

_LETTERS = {"S": "its scalar", "B": "`bool` in its shape", "I": "`i32` in its shape"}
#: The parameters of what the checker has a rule of its own for.
_OWN_RULES = {
    "assert": ["condition"],
    "assert_eq": ["a", "b"],
    "assert_near": ["a", "b", "tolerance"],
    "debug_print": ["format", "values..."],
    "stream.Emit": ["vertex"],
}


class Prototype(NamedTuple):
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


def intrinsic_prototype(intrinsic: Intrinsic, receiver: Type | None = None) -> Prototype:
    family, _, name = intrinsic.name.rpartition(".")
    written, _, result = intrinsic.signature.partition(" -> ")
    parameters = written.split(", ") if written else _OWN_RULES.get(intrinsic.name, [])
    if family == "atomic":
        parameters = ATOMIC_UPDATES[name][0].split()
    elif family == "image":
        takes_sampler = isinstance(receiver, Image) and receiver.kind == "sampled" and samples(name)
        parameters = ["sampler"] * takes_sampler + IMAGE_METHODS[name][0].split()
    notes = [intrinsic.documentation]
    if intrinsic.domain:
        used = {letter for letter in _LETTERS if letter in intrinsic.signature}
        parts = [f"`{letter}` is {text}" for letter, text in _LETTERS.items() if letter in used]
        notes.append("; ".join([f"`T` is {describe_domain(intrinsic.domain)}", *parts]) + ".")
    if stages := [STAGES[stage] for stage in intrinsic.stages or () if stage in STAGES]:
        notes.append(f"Only in the {joined(stages)} stage.")
    return Prototype(f"fn {name}", parameters, f" -> {result}" if result not in ("", "()") else "", "\n\n".join(notes))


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


def builtin_help(name: str) -> str:
    builtin = BUILTINS[name]
    roles = [("input", builtin.input_of), ("output", builtin.output_of)]
    sentences = [f"An {role} of the {joined(STAGES[each] for each in of)} stage." for role, of in roles if of]
    return " ".join([*sentences, f"It is {quoted(builtin.types, 'or', 2)}."])
