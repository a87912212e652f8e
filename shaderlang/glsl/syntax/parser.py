"""Runs Lark's tables over tokens that hold no conditional any more."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, TypeGuard

from shaderlang import bundled
from shaderlang.glsl.preprocess.lexer import END, NAME, Token
from shaderlang.glsl.problems import Problem, invalid, unsupported
from shaderlang.glsl.syntax import ast
from shaderlang.glsl.syntax.builder import Builder
from shaderlang.syntax.tables import load

TABLES = load(bundled.GLSL_GRAMMAR, bundled.GLSL_PARSE_TABLES)

_QUALIFIERS = """
    const in out inout uniform attribute varying centroid flat smooth noperspective invariant highp mediump lowp
    rayPayloadEXT rayPayloadInEXT hitAttributeEXT callableDataEXT callableDataInEXT taskPayloadSharedEXT
    perprimitiveEXT pervertexEXT nonuniformEXT spirv_by_reference spirv_literal
"""
#: Early versions have these as names, so they qualify only where a name cannot stand.
_LATE_QUALIFIERS = frozenset(
    """buffer shared sample patch precise coherent volatile restrict readonly writeonly subroutine devicecoherent
    queuefamilycoherent workgroupcoherent subgroupcoherent shadercallcoherent nonprivate rayPayloadNV rayPayloadInNV
    hitAttributeNV callableDataNV callableDataInNV perprimitiveNV perviewNV pervertexNV taskNV
    __explicitInterpAMD hitObjectAttributeNV tileImageEXT""".split()
)
_FOREIGN_SYNTAX = ("subroutine", "coopmat", "coopvec", "fcoopmat", "tensorARM", "tensorLayout", "spirv_")
_KINDS = {
    **{word: word for word in TABLES.literals if word.isalpha()},
    **dict.fromkeys(_QUALIFIERS.split(), "QUALIFIER"),
    **dict.fromkeys("layout spirv_instruction spirv_decorate spirv_storage_class".split(), "LAYOUT"),
    **dict.fromkeys("break continue discard demote ignoreIntersectionEXT terminateRayEXT".split(), "JUMP"),
    "terminateInvocation": "JUMP",
}


def parse_expression(tokens: Sequence[Token], at: Token) -> ast.Expression:
    node: ast.Expression = parse("EXPRESSION", tokens, tokens[-1] if tokens else at)
    return node


def parse(start: str, items: Sequence[Token | ast.Item], end: Token) -> Any:
    """`start` is the token by which the grammar knows what these are. A missing token is reported at `end`."""
    values: list[Any] = [end]
    firsts = [0]
    builder = Builder()
    table, rules = TABLES.states, TABLES.rules
    states = [table[TABLES.start], table[table[TABLES.start][start]]]
    for index, (kind, item) in enumerate(zip(_kinds(items), [*items, end]), start=1):
        builder.last_token = index - 1
        while (action := states[-1].get(kind)) is not None and action < 0:
            name, length, method, absent = rules[~action]
            kept = len(values) - length
            children = values[kept:]
            builder.first_token = firsts[kept] if length else index
            del values[kept:], firsts[kept:], states[kept + 1 :]
            for place in absent:
                children.insert(place, None)
            values.append(getattr(builder, method)(*children))
            if name == "<start>":
                return values[0]
            firsts.append(builder.first_token)
            states.append(table[states[-1][name]])
        if action is None:
            if foreign := [each for each in items[max(index - 5, 0) : index] if _is_foreign(each)]:
                raise unsupported(f"`{foreign[0].text}`", foreign[0])
            raise _unexpected(item if isinstance(item, Token) else end, kind, states[-1])
        states.append(table[action])
        values.append(item)
        firsts.append(index)
        if isinstance(item, Token) and (item.before or item.after):
            # What stands above an `else` is about the statement after it.
            places = (2 * index + (kind == "else"), 2 * index + 1)
            builder.comments += [each for each in zip(places, (item.before, item.after)) if each[1]]
    raise AssertionError("the end is never shifted")


def _kinds(items: Sequence[Token | ast.Item]) -> list[str]:
    kinds = [each.kind if isinstance(each, Token) else "READY" for each in items] + [END]
    for index, item in enumerate(items):
        if not isinstance(item, Token) or item.kind != NAME:
            continue
        if item.text in _LATE_QUALIFIERS:
            is_default = kinds[index - 1] == ")" and kinds[index + 1] == ";"
            kinds[index] = "QUALIFIER" if kinds[index + 1] == NAME or is_default else NAME
        elif item.text != "nonuniformEXT" or kinds[index + 1] != "(":
            kinds[index] = _KINDS.get(item.text, NAME)
    return kinds


def _is_foreign(item: Token | ast.Item) -> TypeGuard[Token]:
    """Whether it starts a syntax that the grammar lacks."""
    return isinstance(item, Token) and item.text.startswith(_FOREIGN_SYNTAX)


def _unexpected(token: Token, kind: str, state: dict[str, int]) -> Problem:
    found = "the end" if kind == END else f"`{token.text}`"
    wanted = next((mark for mark in ";)]" if mark in state and NAME not in state), None)
    return invalid(f"expected `{wanted}`, found {found}" if wanted else f"{found} cannot stand here", token)
