"""Reads the attributes of an item into typed values, with one reader for each form of `ir.attribute_forms`."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import TYPE_CHECKING, Any, Final, TypeVar

from shaderlang.check.declarations import functions
from shaderlang.check.expressions import checking
from shaderlang.diagnostics import WARNINGS, Label, Reported
from shaderlang.diagnostics.wording import count, joined, misspelt, nearest, quoted
from shaderlang.ir import attribute_forms as forms
from shaderlang.ir.attribute_forms import Site
from shaderlang.ir.attribute_values import NO_ATTRIBUTES, Attributes
from shaderlang.ir.attributes import (
    ALLOW,
    ATTRIBUTES,
    BUILTIN,
    FEATURE,
    INVARIANT,
    LOCATION,
    UNINITIALIZED,
    WORKGROUP,
    WORKGROUP_EXTENTS,
    Attribute,
)
from shaderlang.ir.builtins import CLIP_DISTANCE, CULL_DISTANCE, POSITION, Builtin
from shaderlang.ir.evaluate import arithmetic
from shaderlang.ir.stages import STAGE_WORDS, Stage
from shaderlang.ir.tree import Constant, Function, Signature, Value, Variable
from shaderlang.ir.types import F32, U32, Array, Data, Type
from shaderlang.modules.index import nzsl_version
from shaderlang.query import Session
from shaderlang.source import Span
from shaderlang.syntax import ast

if TYPE_CHECKING:
    from shaderlang.check.expressions.checking import Checker


T = TypeVar("T")


def _arguments(checker: Checker, attribute: ast.Attribute, least: int, most: int | None) -> Sequence[ast.Expression]:
    given = len(attribute.arguments)
    if given < least or (most is not None and given > most):
        wanted = f"at least {count(least, 'argument')}" if most is None else count(most, "argument")
        wanted = f"{least} to {wanted}" if most not in (None, least) else wanted
        raise checker.error("invalid-attribute", f"`{attribute.name.text}` takes {wanted}, not {given}", attribute)
    return attribute.arguments


def flag(checker: Checker, attribute: ast.Attribute) -> bool:
    return not _arguments(checker, attribute, 0, 1) or checker.truth(attribute.arguments[0])


def _unevaluated(checker: Checker, attribute: ast.Attribute) -> ast.Expression:
    return _arguments(checker, attribute, 1, 1)[0]


def _number(checker: Checker, attribute: ast.Attribute, form: forms.Number) -> int:
    if not _arguments(checker, attribute, int(form.default is None), 1) and form.default is not None:
        return form.default
    return checker.natural(attribute.arguments[0], form.least, form.most)


def _string(checker: Checker, attribute: ast.Attribute) -> str:
    argument = _unevaluated(checker, attribute)
    if not isinstance(argument, ast.String):
        raise checker.error("invalid-attribute", f"`{attribute.name.text}` takes a string", argument)
    return argument.value


def _strings(checker: Checker, attribute: ast.Attribute) -> Sequence[str]:
    found = []
    for argument in _arguments(checker, attribute, 1, None):
        if not isinstance(argument, ast.String):
            raise checker.error("invalid-attribute", f"`{attribute.name.text}` takes strings", argument)
        found.append(argument.value)
    return found


def _pick_word(checker: Checker, attribute: ast.Attribute, node: ast.Expression, words: Sequence[str]) -> str:
    while isinstance(node, ast.ConstSelect):
        node = checker.chosen(node)
    if isinstance(node, ast.Name) and node.text in words:
        return node.text
    from shaderlang.diagnostics.habits import foreign_word

    guess = foreign_word(node.spelling)
    guess = guess if guess in words else None
    message = f"`{attribute.name.text}` does not take `{node.spelling}`"
    guess = (
        guess
        or misspelt(node.spelling.strip('"'), words)
        or next((w for w in words if f'"{w}"' == node.spelling), None)
    )
    raise checker.error(
        "invalid-attribute", message, node, note=f"it takes {quoted(words, 'or', 40)}", replacement=guess
    )


def _word(checker: Checker, attribute: ast.Attribute, form: forms.Word[T]) -> T:
    if form.default is not None and not attribute.arguments:
        return form.default
    return form.values[_pick_word(checker, attribute, _unevaluated(checker, attribute), form.words)]


def _words(checker: Checker, attribute: ast.Attribute, form: forms.Words) -> dict[str, str]:
    nodes = _arguments(checker, attribute, len(form.parts), len(form.parts))
    return {
        name: part.values[_pick_word(checker, attribute, node, part.words)]
        for (name, part), node in zip(form.parts.items(), nodes)
    }


def _reals(checker: Checker, attribute: ast.Attribute, form: forms.Reals) -> dict[str, float]:
    found = {}
    for name, node in zip(form.parts, _arguments(checker, attribute, len(form.parts), len(form.parts))):
        number = checker.constant(node, F32).data
        if not math.isfinite(number):
            raise checker.error("invalid-attribute", f"`{attribute.name.text}` takes finite numbers", node)
        found[name] = float(arithmetic.spell(F32, number))
    return found


def _stages(checker: Checker, attribute: ast.Attribute, form: forms.Stages) -> tuple[Stage, ...]:
    words = [_pick_word(checker, attribute, node, form.words) for node in _arguments(checker, attribute, 1, None)]
    return tuple(dict.fromkeys([form.values[word] for word in words]))


def _builtin(checker: Checker, attribute: ast.Attribute, form: forms.BuiltinName) -> Builtin:
    name = _unevaluated(checker, attribute)
    if not isinstance(name, ast.String) or name.value in form.words:
        return _word(checker, attribute, form)
    from shaderlang.check.declarations import instructions

    return instructions.builtin(checker, name)


class _Formula(forms.BlendFormula):
    """The syntax of a `blend`, with the scope that it was written in."""

    def __init__(self, checker: Checker, node: ast.Expression) -> None:
        super().__init__(node)
        self._node = node
        self._namespace = checker.namespace
        self._scope = dict(checker.scope)

    def typed(self, session: Session, inputs: Sequence[Variable], type: Type, because: Label) -> Value:
        checker = checking.Checker(session, self._namespace)
        checker.scope = dict(self._scope)
        for variable in inputs:
            checker.scope[variable.name] = variable
        return checker.typed(self._node, type, because)

    def function_of(self, session: Session, signature: Signature) -> Function:
        return functions.runnable(session, signature)


def _version(checker: Checker, attribute: ast.Attribute) -> str:
    text = _string(checker, attribute)
    version = nzsl_version(text)
    if version is None or version > (1, 1, 0):
        help = 'the versions are "1.0" and "1.1"'
        raise checker.error("invalid-attribute", "unknown NZSL version", attribute.arguments[0], help=help)
    return text


def _sizes(checker: Checker, attribute: ast.Attribute) -> tuple[int, ...]:
    x, y, z = [size for size, _ in _extents(checker, attribute)]
    if x * y * z > U32.greatest:
        message = f"a workgroup of {x * y * z:,} invocations has more than a `u32` can count"
        raise checker.error("invalid-argument", message, attribute)
    return x, y, z


def _extents(checker: Checker, attribute: ast.Attribute) -> list[tuple[int, Value]]:
    """The three sizes, each as it is by default and as a value."""
    found = []
    for argument in _arguments(checker, attribute, 1, 3):
        value = checker.value(argument)
        if not isinstance(value, Constant):
            from shaderlang.check.expressions import extents

            if extents.is_open(checker, value, argument):
                found.append(extents.extent(checker, value, argument))
                continue
        size = checker.as_natural(value, argument, 1, 2**32 - 1, casts=True)
        found.append((size, Constant(U32, size)))
    return [*found, *[(1, Constant(U32, 1))] * 2][:3]


def _interpolation(checker: Checker, attribute: ast.Attribute, form: forms.Interpolation) -> tuple[str, str | None]:
    first, *rest = _arguments(checker, attribute, 1, 2)
    kind = _pick_word(checker, attribute, first, form.kinds)
    return kind, _pick_word(checker, attribute, rest[0], form.samplings) if rest else None


def warning_code(argument: ast.Expression) -> str:
    """`unused-name` reads as a subtraction, so it is taken by its spelling."""
    return "".join(argument.spelling.split()).strip('"').replace("_", "-")


def _warnings(checker: Checker, attribute: ast.Attribute) -> Sequence[str]:
    for argument in _arguments(checker, attribute, 1, None):
        if (code := warning_code(argument)) not in WARNINGS:
            note = f"the warnings are {quoted(WARNINGS)}"
            message = f"there is no warning `{code}`"
            raise checker.error("invalid-attribute", message, argument, note=note, replacement=nearest(code, WARNINGS))
    return [warning_code(argument) for argument in attribute.arguments]


def _named_values(checker: Checker, attribute: ast.Attribute) -> forms.NamedConstants:
    entries: dict[str, str | tuple[Type, Data]] = {}
    for argument in attribute.arguments:
        if not isinstance(argument, ast.Argument) or not argument.name:
            raise checker.error(
                "invalid-attribute", "`meta` takes named values", argument, help="write `meta(min: 0.0)`"
            )
        if argument.name.text in entries:
            raise checker.error("invalid-attribute", f"`{argument.name.text}` is given twice", argument.name)
        node = argument.value
        if isinstance(node, ast.String):
            entries[argument.name.text] = node.value
        else:
            constant = checker.constant(node)
            entries[argument.name.text] = (constant.type, constant.data)
    return entries


#: Each takes the checker, the attribute as it is written, and its form.
_READERS: Final[dict[type, Callable[[Checker, ast.Attribute, Any], object]]] = {
    forms.Marker: lambda checker, node, _: not _arguments(checker, node, 0, 0),
    forms.Flag: lambda checker, node, _: flag(checker, node),
    forms.Text: lambda checker, node, _: _string(checker, node),
    forms.Texts: lambda checker, node, _: _strings(checker, node),
    forms.Version: lambda checker, node, _: _version(checker, node),
    forms.Number: _number,
    forms.Sizes: lambda checker, node, _: _sizes(checker, node),
    forms.Word: _word,
    forms.Words: _words,
    forms.Reals: _reals,
    forms.Stages: _stages,
    forms.BuiltinName: _builtin,
    forms.Interpolation: _interpolation,
    forms.Warnings: lambda checker, node, _: _warnings(checker, node),
    forms.NamedValues: lambda checker, node, _: _named_values(checker, node),
    forms.Condition: lambda checker, node, _: " ".join(_unevaluated(checker, node).spelling.split()),
    forms.Choices: lambda checker, node, _: len(_arguments(checker, node, 1, None)),
    forms.Blend: lambda checker, node, _: _Formula(checker, _unevaluated(checker, node)),
}


def read(checker: Checker, nodes: ast.Attributes, site: Site) -> Attributes:
    """The values of an item's attributes. One with an error has its span there, but no value."""
    if not nodes:
        return NO_ATTRIBUTES
    result = Attributes()
    seen: dict[str, ast.Attribute] = {}
    for node in nodes:
        name = node.name.text
        try:
            attribute = _row(checker, node, site)
            value = _READERS[type(attribute.form)](checker, node, attribute.form)
        except Reported:
            # What was probably meant is then not missed as well.
            if meant := ATTRIBUTES.get(name) or ATTRIBUTES.get((_meant(name, site) or "").partition("(")[0]):
                result.spans.setdefault(meant, node)
            continue
        identity = f"{name}({value})" if attribute is FEATURE else name
        if identity in seen and attribute is not ALLOW:
            related = [(seen[identity], "first given here")]
            checker.error("invalid-attribute", f"`{identity}` is given twice", node, related=related)
            continue
        seen[identity] = node
        result.add(attribute, value, node)
        if attribute is WORKGROUP and checker.mentions:
            values = [extent for _, extent in _extents(checker, node)]
            if not all(isinstance(each, Constant) for each in values):
                result.add(WORKGROUP_EXTENTS, values, node)
    return result


def refuse_uninitialized(checker: Checker, written: Attributes) -> None:
    if UNINITIALIZED in written:
        message = "`uninitialized` only stands on a `let` without a value"
        checker.error("invalid-attribute", message, written.spans[UNINITIALIZED])


def check_placement(checker: Checker, nodes: ast.Attributes, site: Site) -> None:
    """That the attributes exist and may stand there, where their arguments cannot be read yet."""
    for attribute in nodes:
        with suppress(Reported):
            _row(checker, attribute, site)


def check_builtin(checker: Checker, written: Attributes, type: Type, node: Span) -> None:
    """That what a field, parameter or result says about a builtin fits its type and its other attributes."""
    builtin = written.get(BUILTIN)
    if INVARIANT in written and builtin is not POSITION and not (builtin is None and isinstance(node, ast.Result)):
        checker.error("invalid-attribute", "`invariant` only stands on `position`", written.spans[INVARIANT])
    if builtin is None:
        return
    if LOCATION in written:
        checker.error("invalid-attribute", "a builtin has no `location`", written.spans[LOCATION])
    may_repeat = isinstance(node, ast.Parameter) and builtin.is_per_vertex
    if type not in builtin.types and not (may_repeat and isinstance(type, Array) and type.element in builtin.types):
        wanted = (
            "`array[f32, N]`, with N up to 8"
            if builtin in (CLIP_DISTANCE, CULL_DISTANCE)
            else quoted(builtin.types, "or")
        )
        checker.error("type-mismatch", f"`{builtin}` is {wanted}, not `{type}`", node)


def _meant(name: str, site: Site) -> str | None:
    from shaderlang.diagnostics import foreign_names

    if stage := STAGE_WORDS.get(foreign_names.ATTRIBUTE_WORDS.get(name, name)):
        return f"entry({stage.name})"
    guess = misspelt(name, [each.name for each in ATTRIBUTES.values() if site in each.sites])
    return foreign_names.ATTRIBUTES.get(name, guess)


def _row(checker: Checker, node: ast.Attribute, site: Site) -> Attribute[Any]:
    """The attribute of that name, which must exist and be allowed at the site."""
    name = node.name.text
    if name not in ATTRIBUTES:
        raise checker.error(
            "unknown-attribute", f"unknown attribute `{name}`", node.name, replacement=_meant(name, site)
        )
    attribute = ATTRIBUTES[name]
    if site not in attribute.sites:
        note = f"it stands on {joined([each.value for each in attribute.sites], 'or')}"
        raise checker.error("invalid-attribute", f"`{name}` cannot stand on {site.value}", node, note=note)
    return attribute
