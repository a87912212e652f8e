"""Calls of functions with the attribute `spirv`, each of which becomes the instruction itself."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from shaderlang.check.declarations import instructions
from shaderlang.check.declarations.instructions import Declared
from shaderlang.check.expressions import calls, matching
from shaderlang.check.expressions.arguments import Given
from shaderlang.diagnostics import Reported
from shaderlang.ir import spirv_grammar as grammar
from shaderlang.ir.analysis.effects import may_have_effects
from shaderlang.ir.attributes import PURE
from shaderlang.ir.spirv_grammar import Member
from shaderlang.ir.spirv_rows import SpirvInstruction
from shaderlang.ir.tree import Apply, Place, Value
from shaderlang.ir.types import Atomic, Type
from shaderlang.source import Span
from shaderlang.syntax import ast

if TYPE_CHECKING:
    from shaderlang.check.declarations.functions import Header
    from shaderlang.check.expressions.checking import Checker


def call(checker: Checker, header: Header, declared: Declared, given: Sequence[Given], node: Span) -> Value:
    found = sorted(given, key=lambda each: each.index)
    if found != given and any(each.value and may_have_effects(each.value) for each in given):
        raise checker.error("invalid-argument", "these arguments have effects, so give them in their order", node)
    parameters, name = header.item.function.parameters, declared.instruction.name
    arguments = checker.each(lambda i: _argument(checker, parameters[i], header.types[i], found[i]), range(len(found)))
    required = [declared.instruction, *declared.capabilities]
    literals, kinds = [], list(declared.operands)
    for index, (parameter, written) in enumerate(zip(parameters, [each.node for each in found])):
        if not kinds:
            raise instructions.miscounted(checker, name, index, index, len(arguments), node)
        kind = (kinds[0] if kinds[0].endswith("*") else kinds.pop(0)).rstrip("?*")
        instructions.check_operand(checker, name, kind, parameter, arguments[index].type)
        if kind != "id":
            arguments[index] = constant = checker.evaluated(arguments[index], written)
            literals += [index] * (kind != "constant")
            for enumerant in reversed(_enumerants(checker, kind, constant.data, written)):
                required.append(enumerant)
                kinds[:0] = enumerant.operands
    if missing := [kind for kind in kinds if kind[-1] not in "?*"]:
        raise instructions.miscounted(checker, name, len(arguments) + len(missing), None, len(arguments), node)
    assert header.result
    row = SpirvInstruction(
        declared.instruction,
        ", ".join(each.name.text if each.mode == "in" else f"{each.mode} {each.name.text}" for each in parameters),
        [*[each.type for each in arguments], header.result],
        is_pure=PURE in header.attributes,
        literals=literals,
        required=required,
        extensions=declared.extensions,
    )
    return Apply(header.result, row, arguments, node)


def _argument(checker: Checker, parameter: ast.Parameter, type: Type | None, found: Given) -> Value:
    value, node = found.value, found.node
    if type is None or value is None:
        raise Reported
    if isinstance(type, Atomic) and isinstance(value, Place) and value.type is type:
        if value.root.access == "readonly":
            raise checker.error("buffer-access", f"`{node.spelling}` is read-only", node)
        return value
    if parameter.mode != "in":
        value = calls.written_argument(checker, value, node, parameter.mode)
    elif not type.is_resource:
        value = checker.loaded(value, node)
    return matching.passed(checker, value, matching.Parameter(type, (parameter, "declared here")), node)


def _enumerants(checker: Checker, kind: str, word: int, node: ast.Expression) -> list[Member]:
    if kind not in grammar.KINDS:
        return []
    members = grammar.enumerants(kind, word % 2**32)
    if members is None:
        note = ", ".join(f"{number} is `{each.name}`" for number, each in sorted(grammar.by_number(kind).items())[:12])
        raise checker.error("invalid-instruction", f"{word} is no `{kind}`", node, note=note)
    return members
