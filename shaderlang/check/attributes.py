"""Which attributes stand where, and what their arguments are."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from typing import TYPE_CHECKING, Any, NamedTuple

from shaderlang.check import literals
from shaderlang.check.modules import nzsl_version
from shaderlang.diagnostics import Reported
from shaderlang.diagnostics.wording import count, joined, nearest, quoted
from shaderlang.ir.layout import RULES
from shaderlang.ir.stages import (
    BUILTINS,
    INPUT_PRIMITIVES,
    STAGE_SYNONYMS,
    STAGES,
    STATE_WORDS,
    VERTEX_FORMATS,
    WORD_SYNONYMS,
)
from shaderlang.ir.types import NO_ATTRIBUTES, Array, Attributes, Type
from shaderlang.source import Span
from shaderlang.syntax import ast

if TYPE_CHECKING:
    from shaderlang.check.expressions import Checker
    from shaderlang.check.meanings import Meaning
    from shaderlang.check.modules import Namespace

Reader = Callable[["Checker", ast.Attribute], Any]

WARNINGS = (
    "divergent-barrier",
    "integer-division",
    "never-compiled",
    "option-defaults-differ",
    "stage-mismatch",
    "unreachable-code",
    "unused-name",
    "unused-value",
    "unused-write",
)

_INTERPOLATIONS, _SAMPLINGS = ("flat", "no_perspective", "smooth"), ("centroid", "sample")
_SYNONYMS = STAGE_SYNONYMS | WORD_SYNONYMS

#: The bare words that attributes take.
WORDS: dict[str, Sequence[str]] = {
    "allow": WARNINGS,
    "builtin": [*BUILTINS],
    "depth_write": ["replace", "greater", "less", "unchanged"],
    "domain": ["triangles", "quads", "isolines"],
    "entry": [*STAGES, *STAGE_SYNONYMS],
    "feature": ["float64", "primitive_externals", "texture1D"],
    "format": [*VERTEX_FORMATS],
    "input": [*INPUT_PRIMITIVES],
    "interp": [*_INTERPOLATIONS, *_SAMPLINGS],
    "layout": RULES,
    "output": ["points", "line_strip", "triangle_strip"],
    "spacing": ["equal", "fractional_even", "fractional_odd"],
    "unroll": ["always", "hint", "never"],
    "winding": ["ccw", "cw"],
    **STATE_WORDS,
}


class Deferred(NamedTuple):
    """An argument that is checked later, with the scope that it was written in."""

    node: ast.Expression
    namespace: Namespace
    scope: Mapping[str, Meaning]


def _arguments(checker: Checker, attribute: ast.Attribute, least: int, most: int | None) -> Sequence[ast.Expression]:
    given = len(attribute.arguments)
    if given < least or (most is not None and given > most):
        wanted = f"at least {count(least, 'argument')}" if most is None else count(most, "argument")
        wanted = f"{least} to {wanted}" if most not in (None, least) else wanted
        raise checker.error("invalid-attribute", f"`{attribute.name.text}` takes {wanted}, not {given}", attribute)
    return attribute.arguments


def flag(checker: Checker, attribute: ast.Attribute) -> bool:
    return not _arguments(checker, attribute, 0, 1) or checker.truth(attribute.arguments[0])


def _marker(checker: Checker, attribute: ast.Attribute) -> bool:
    return not _arguments(checker, attribute, 0, 0)


def _unevaluated(checker: Checker, attribute: ast.Attribute) -> ast.Expression:
    return _arguments(checker, attribute, 1, 1)[0]


def _number(least: int = 0, most: int = 2**32 - 1) -> Reader:
    return lambda checker, attribute: checker.natural(_unevaluated(checker, attribute), least, most)


def _string(checker: Checker, attribute: ast.Attribute) -> str:
    argument = _unevaluated(checker, attribute)
    if not isinstance(argument, ast.String):
        raise checker.error("invalid-attribute", f"`{attribute.name.text}` takes a string", argument)
    return argument.value


def _pick_word(checker: Checker, attribute: ast.Attribute, node: ast.Expression, words: Sequence[str]) -> str:
    while isinstance(node, ast.ConstSelect):
        node = checker.chosen(node)
    if isinstance(node, ast.Name) and node.text in words:
        return node.text
    from shaderlang.diagnostics.habits import foreign_builtin

    guess = foreign_builtin(node.spelling) if attribute.name.text == "builtin" else None
    message = f"`{attribute.name.text}` does not take `{node.spelling}`"
    guess = (
        guess or nearest(node.spelling.strip('"'), words) or next((w for w in words if f'"{w}"' == node.spelling), None)
    )
    raise checker.error(
        "invalid-attribute", message, node, note=f"it takes {quoted(words, 'or', 40)}", replacement=guess
    )


def _word(checker: Checker, attribute: ast.Attribute) -> str:
    word = _pick_word(checker, attribute, _unevaluated(checker, attribute), WORDS[attribute.name.text])
    return _SYNONYMS.get(word, word)


def _deferred(checker: Checker, attribute: ast.Attribute) -> Deferred:
    return Deferred(_unevaluated(checker, attribute), checker.namespace, dict(checker.scope))


def _divisor(checker: Checker, attribute: ast.Attribute) -> int:
    return checker.natural(attribute.arguments[0], 1) if _arguments(checker, attribute, 0, 1) else 1


def _version(checker: Checker, attribute: ast.Attribute) -> str:
    text = _string(checker, attribute)
    version = nzsl_version(text)
    if version is None or version > (1, 1, 0):
        help = 'the versions are "1.0" and "1.1"'
        raise checker.error("invalid-attribute", "unknown NZSL version", attribute.arguments[0], help=help)
    return text


def _workgroup(checker: Checker, attribute: ast.Attribute) -> tuple[int, ...]:
    sizes = [checker.natural(argument, 1, 2**32 - 1, casts=True) for argument in _arguments(checker, attribute, 1, 3)]
    return (*sizes, 1, 1)[:3]


def _interpolation(checker: Checker, attribute: ast.Attribute) -> tuple[str, str | None]:
    first, *rest = _arguments(checker, attribute, 1, 2)
    kind = _pick_word(checker, attribute, first, _INTERPOLATIONS)
    return kind, _pick_word(checker, attribute, rest[0], _SAMPLINGS) if rest else None


def _unroll(checker: Checker, attribute: ast.Attribute) -> Any:
    return _word(checker, attribute) if attribute.arguments else "always"


def warning_code(argument: ast.Expression) -> str:
    """`unused-name` reads as a subtraction, so it is taken by its spelling."""
    return "".join(argument.spelling.split()).strip('"').replace("_", "-")


def _allowed(checker: Checker, attribute: ast.Attribute) -> None:
    for argument in _arguments(checker, attribute, 1, None):
        if (code := warning_code(argument)) not in WARNINGS:
            note = f"the warnings are {quoted(WARNINGS)}"
            message = f"there is no warning `{code}`"
            raise checker.error("invalid-attribute", message, argument, note=note, replacement=nearest(code, WARNINGS))


def _meta(checker: Checker, attribute: ast.Attribute) -> dict[str, Any]:
    """Strings and `Constant`s, by key."""
    entries: dict[str, Any] = {}
    for argument in attribute.arguments:
        if not isinstance(argument, ast.Argument) or not argument.name:
            raise checker.error(
                "invalid-attribute", "`meta` takes named values", argument, help="write `meta(min: 0.0)`"
            )
        if argument.name.text in entries:
            raise checker.error("invalid-attribute", f"`{argument.name.text}` is given twice", argument.name)
        node = argument.value
        entries[argument.name.text] = (
            node.value
            if isinstance(node, ast.String)
            else checker.evaluated(literals.with_default_type(checker, checker.value(node), node), node)
        )
    return entries


_CONDITIONAL = "constant alias struct field external function enum interface impl variable shared pipeline"
_INTERFACE = "field parameter result"

#: How to read each attribute, and the kinds of item that it stands on.
ATTRIBUTES: dict[str, tuple[Reader, str]] = {
    "nzsl_version": (_version, "module"),
    "author": (_string, "module"),
    "desc": (_string, "module"),
    "license": (_string, "module"),
    "feature": (_word, "module"),
    "allow": (_allowed, f"{_CONDITIONAL} module import option block local parameter method loop"),
    "cond": (_unevaluated, f"{_CONDITIONAL} block method"),
    "export": (flag, "constant alias struct function enum interface option block pipeline"),
    "tag": (_string, "struct field external block"),
    "meta": (_meta, "field parameter option external"),
    "layout": (_word, "struct"),
    "set": (_number(), "block external"),
    "binding": (_number(), "external"),
    "auto_binding": (flag, "block"),
    "values": (lambda checker, attribute: _arguments(checker, attribute, 1, None), "option"),
    "requires": (_unevaluated, "option"),
    "constant_id": (_number(), "option"),
    "location": (_number(), _INTERFACE),
    "builtin": (_word, _INTERFACE),
    "interp": (_interpolation, _INTERFACE),
    "blend_index": (_number(0, 1), _INTERFACE),
    "invariant": (_marker, _INTERFACE),
    "patch": (_marker, _INTERFACE),
    "format": (_word, "field parameter"),
    "offset": (_number(0, 2**31), "field parameter"),
    "stride": (_number(0, 2**31), "parameter"),
    "per_instance": (_divisor, "parameter"),
    "blend": (_deferred, "field result"),
    **dict.fromkeys(STATE_WORDS, (_word, "pipeline function")),
    "depth_store": (flag, "pipeline function"),
    "unroll": (_unroll, "loop"),
    "test": (_marker, "function"),
    "entry": (_word, "function"),
    "workgroup": (_workgroup, "function"),
    "depth_write": (_word, "function stage"),
    "early_fragment_tests": (flag, "function stage"),
    "output_vertices": (_number(1, 32), "function"),
    "domain": (_word, "function"),
    "spacing": (_word, "function"),
    "winding": (_word, "function"),
    "input": (_word, "function"),
    "output": (_word, "function"),
    "max_vertices": (_number(1), "function"),
    "invocations": (_number(1), "function"),
}

_KIND_NAMES = {
    "alias": "an alias",
    "block": "an external block",
    "constant": "a top-level constant",
    "enum": "an enum",
    "external": "an external",
    "impl": "an `impl`",
    "import": "an import",
    "interface": "an interface",
    "local": "a local variable or a parameter of a plain function",
    "option": "an option",
    "parameter": "a parameter of an entry point",
    "result": "the result of an entry point",
    "other": "this",
    "stage": "a block of a pipeline",
    "shared": "a `shared` variable",
    "variable": "a top-level variable",
}


def read(checker: Checker, nodes: ast.Attributes, kind: str) -> Attributes:
    """The values of an item's attributes. One with an error has its span there, but no value."""
    if not nodes:
        return NO_ATTRIBUTES
    result = Attributes()
    seen: dict[str, ast.Attribute] = {}
    for attribute in nodes:
        name = attribute.name.text
        try:
            value = _reader(checker, attribute, kind)(checker, attribute)
        except Reported:
            # What was probably meant is then not missed as well.
            result.spans.setdefault(
                name if name in ATTRIBUTES else (_meant(name, kind) or name).partition("(")[0], attribute
            )
            continue
        identity = f"{name}({value})" if name == "feature" else name
        if identity in seen and name != "allow":
            related = [(seen[identity], "first given here")]
            checker.error("invalid-attribute", f"`{identity}` is given twice", attribute, related=related)
            continue
        result[name] = value
        result.spans[name] = seen[identity] = attribute
    return result


def check_placement(checker: Checker, nodes: ast.Attributes, kind: str) -> None:
    """That the attributes exist and may stand there, where their arguments cannot be read yet."""
    for attribute in nodes:
        with suppress(Reported):
            _reader(checker, attribute, kind)


def check_builtin(checker: Checker, written: Attributes, type: Type, node: Span) -> None:
    """That what a field, parameter or result says about a builtin fits its type and its other attributes."""
    builtin = written.get("builtin")
    if "invariant" in written and builtin != "position" and not (builtin is None and isinstance(node, ast.Result)):
        checker.error("invalid-attribute", "`invariant` only stands on `position`", written.spans["invariant"])
    if builtin is None:
        return
    if "location" in written:
        checker.error("invalid-attribute", "a builtin has no `location`", written.spans["location"])
    facts = BUILTINS[builtin]
    may_repeat = isinstance(node, ast.Parameter) and facts.is_per_vertex
    if type not in facts.types and not (may_repeat and isinstance(type, Array) and type.element in facts.types):
        wanted = "`array[f32, N]`, with N up to 8" if builtin == "clip_distance" else quoted(facts.types, "or")
        checker.error("type-mismatch", f"`{builtin}` is {wanted}, not `{type}`", node)


def _meant(name: str, kind: str) -> str | None:
    guess = nearest(name, [other for other, (_, kinds) in ATTRIBUTES.items() if kind in kinds.split()])
    guess = {"numthreads": "workgroup", "workgroup_size": "workgroup", "group": "set"}.get(name, guess)
    return f"entry({STAGE_SYNONYMS.get(name, name)})" if name in STAGES or name in STAGE_SYNONYMS else guess


def _reader(checker: Checker, attribute: ast.Attribute, kind: str) -> Reader:
    name = attribute.name.text
    if name not in ATTRIBUTES:
        raise checker.error(
            "unknown-attribute", f"unknown attribute `{name}`", attribute.name, replacement=_meant(name, kind)
        )
    reader, kinds = ATTRIBUTES[name]
    if kind not in kinds.split():
        note = f"it stands on {joined([_KIND_NAMES.get(each, f'a {each}') for each in kinds.split()], 'or')}"
        message = f"`{name}` cannot stand on {_KIND_NAMES.get(kind, f'a {kind}')}"
        raise checker.error("invalid-attribute", message, attribute, note=note)
    return reader
