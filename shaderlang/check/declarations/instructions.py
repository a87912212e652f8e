"""Holds a function with the attribute `spirv`, or a builtin with a SPIR-V name, against Khronos' grammar."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from typing import TYPE_CHECKING, Final

from shaderlang.diagnostics import Reported
from shaderlang.diagnostics.wording import count, nearest
from shaderlang.ir import spirv_grammar as grammar
from shaderlang.ir import spirv_rows
from shaderlang.ir.attributes import CAPABILITY, ENTRY, EXTENSION, PURE, SPIRV, TEST
from shaderlang.ir.builtins import Builtin
from shaderlang.ir.spirv_grammar import Member
from shaderlang.ir.types import ACCELERATION_STRUCTURE, I32, RAY_QUERY, U32, VOID, Atomic, Image, Sampler, Type
from shaderlang.source import Span
from shaderlang.syntax import ast

if TYPE_CHECKING:
    from shaderlang.check.declarations.functions import Header
    from shaderlang.check.expressions.checking import Checker

#: The classes of instructions that make up a module, its declarations or its blocks.
_STRUCTURAL_GROUPS: Final = frozenset(
    "Annotation Constant-Creation Control-Flow Debug Extension Function Graph Mode-Setting Type-Declaration".split()
)
#: The grammar files these under other classes.
_STRUCTURAL_PREFIXES: Final = tuple(
    "OpType OpConstant OpSpecConstant OpVariable OpUntypedVariable OpIgnoreIntersection OpTerminateRay "
    "OpEmitMeshTasks".split()
)
_PLAIN_OPERANDS: Final = ("id", "constant", "number")


class Declared:
    def __init__(self, instruction: Member, capabilities: Sequence[Member], extensions: Sequence[str]) -> None:
        self.instruction = instruction
        #: The kinds of the operands that arguments give, with their `?` or `*`.
        self.operands = [kind for kind in instruction.operands if kind not in ("type", "result")]
        self.capabilities = capabilities
        self.extensions = extensions


def builtin(checker: Checker, name: ast.String) -> Builtin:
    return spirv_rows.builtin_of(_member(checker, "BuiltIn", "builtin", name.value, name))


def declared(checker: Checker, header: Header) -> Declared:
    node, written = header.item.function, header.attributes
    if SPIRV not in written.spans:
        for attribute in (CAPABILITY, EXTENSION, PURE):
            if attribute in written.spans:
                message = f"`{attribute}` only stands on a function with the attribute `spirv`"
                raise checker.error("invalid-attribute", message, written.spans[attribute])
        note = "a function can be called above its definition, so it needs no forward declaration"
        help = 'give it a body, or name the instruction that it stands for: `[spirv("Op...")]`'
        raise checker.error("invalid-instruction", f"`{node.name.text}` has no body", node.name, note=note, help=help)
    if node.body:
        raise checker.error(
            "invalid-instruction", "a `spirv` function has no body", node.name, help="end its header with `;`"
        )
    for role in (ENTRY, TEST):
        if role in written.spans:
            raise checker.error("invalid-instruction", f"a `spirv` function cannot have `{role}`", written.spans[role])
    if SPIRV not in written or header.result is None:
        raise Reported
    span = written.spans[SPIRV]
    instruction = _member(checker, "Op", "instruction", written[SPIRV], span)
    if instruction.group in _STRUCTURAL_GROUPS or instruction.name.startswith(_STRUCTURAL_PREFIXES):
        raise checker.error(
            "invalid-instruction", f"`{instruction.name}` belongs to the structure of a module, and is no call", span
        )
    names = written.get(CAPABILITY, ())
    capabilities = [_member(checker, "Capability", "capability", name, written.spans[CAPABILITY]) for name in names]
    for name in written.get(EXTENSION, ()):
        _expect_name(checker, grammar.extensions(), "extension", name, written.spans[EXTENSION])
    made = Declared(instruction, capabilities, written.get(EXTENSION, ()))
    _check_result(checker, header, instruction)
    _check_parameters(checker, header, made)
    return made


def _expect_name(checker: Checker, names: Collection[str], what: str, name: str, span: Span) -> None:
    if name not in names:
        guess = f"Op{name}" if f"Op{name}" in names else nearest(name, names)
        raise checker.error(
            "invalid-instruction", f"SPIR-V has no {what} `{name}`", span, help=guess and f"did you mean `{guess}`?"
        )


def _member(checker: Checker, kind: str, what: str, name: str, span: Span) -> Member:
    members = grammar.by_name(kind)
    _expect_name(checker, members, what, name, span)
    if grammar.is_for_kernels(members[name]):
        raise checker.error("invalid-instruction", f"`{name}` is for OpenCL kernels, not for shaders", span)
    return members[name]


def _check_result(checker: Checker, header: Header, instruction: Member) -> None:
    node, has_result = header.item.function, "type" in instruction.operands
    if has_result == (header.result is VOID):
        message = f"`{instruction.name}` has {'a' if has_result else 'no'} result, and so must `{node.name.text}`"
        raise checker.error("invalid-instruction", message, node.result or node.name)
    if PURE in header.attributes and (not has_result or any(each.mode != "in" for each in node.parameters)):
        message = "a `pure` function has a result, and writes no argument"
        raise checker.error("invalid-instruction", message, header.attributes.spans[PURE])


def _check_parameters(checker: Checker, header: Header, made: Declared) -> None:
    """As far as can be told without the arguments: an enumerant may bring operands of its own."""
    node, name, kinds = header.item.function, made.instruction.name, made.operands
    bare = [kind.rstrip("?*") for kind in kinds]
    if strange := [kind for kind in bare if kind not in _PLAIN_OPERANDS and kind not in grammar.KINDS]:
        raise checker.error(
            "invalid-instruction", f"`{name}` takes a {strange[0]}, which no parameter can give", node.name
        )
    openers = [
        index
        for index, kind in enumerate(bare)
        if kind in grammar.KINDS and any(each.operands for each in grammar.by_name(kind).values())
    ]
    least = sum(map(str.__eq__, kinds, bare))
    most = None if openers or any(kind.endswith("*") for kind in kinds) else len(kinds)
    if len(node.parameters) < least or (most is not None and len(node.parameters) > most):
        raise miscounted(checker, name, least, most, len(node.parameters), node.name)
    known = bare[: openers[0] + 1] if openers else bare
    for index, (parameter, type) in enumerate(zip(node.parameters, header.types)):
        if type is None:
            raise Reported
        check_operand(checker, name, known[index] if index < len(known) else "id", parameter, type)


def miscounted(checker: Checker, name: str, least: int, most: int | None, given: int, span: Span) -> Reported:
    wanted = count(least, "operand") if least == most else f"at least {count(least, 'operand')}"
    wanted = f"{least} to {most} operands" if most not in (least, None) else wanted
    return checker.error("invalid-instruction", f"`{name}` takes {wanted}, but is given {given}", span)


def check_operand(checker: Checker, name: str, kind: str, parameter: ast.Parameter, type: Type) -> None:
    if kind != "id":
        fits, wanted = type in (U32, I32) and parameter.mode == "in", "a `u32`"
    elif parameter.mode != "in":
        fits = bool(type.size) or isinstance(type, Atomic) or type is RAY_QUERY
        wanted = "a pointer to a scalar, a vector, an atomic or a query"
    else:
        fits = type.is_plain or isinstance(type, (Image, Sampler)) or type is ACCELERATION_STRUCTURE
        wanted = "a value, an image, a sampler or an acceleration structure"
    if not fits:
        raise checker.error("invalid-instruction", f"this operand of `{name}` must be {wanted}", parameter)
