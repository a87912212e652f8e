"""Which variant of a file the editor shows, and which others it could."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from typing import Any

from shaderlang.check.declarations.options import ANY_TYPE, interface_of
from shaderlang.compiler import Driver, Unit
from shaderlang.diagnostics import CompileError, Diagnostic, Reported
from shaderlang.ir.attributes import EXPORT
from shaderlang.modules.index import Item, declared_namespaces, declared_options
from shaderlang.option_text import option_text, option_texts
from shaderlang.project.config import Recipe
from shaderlang.query import TooManyErrors
from shaderlang.syntax import ast


def shown_options(driver: Driver, unit: Unit, recipes: Sequence[Recipe], wishes: Mapping[str, str]) -> dict[str, str]:
    """The user's wishes, then what the project fixes. An option that is left without a value gets one, if it can."""
    given = {**(option_texts(recipes[0].options) if recipes else {}), **wishes}
    declared = declared_options(unit.root) if given else {}
    options = {name: text for name, text in given.items() if name in declared}
    lacking = [item for item in _without_value(unit) if item.name.text not in options]
    is_library = EXPORT.name in unit.root.file.occurrences
    if lacking and (is_library or recipes):
        built, space = _built_values(recipes), option_space(driver, unit, recipes)
        has_all = any(recipe.variants == "all" for recipe in recipes)
        for item in lacking:
            name = item.name.text
            if name in built:
                options[name] = built[name][0]
            elif is_library and _is_type_option(driver, unit, item):
                options[name] = ANY_TYPE
            elif name in space and (is_library or has_all):
                options[name] = space[name][0]
    return options


def option_space(driver: Driver, unit: Unit, recipes: Sequence[Recipe]) -> dict[str, list[str]]:
    """The values of each option that its type or its `values` lists, and those that the project builds."""
    space: dict[str, list[str]] = {}
    with suppress(CompileError):
        space = driver.option_space(unit, {})
    declared = declared_options(unit.root)
    for name, values in _built_values(recipes).items():
        if name in declared:
            space[name] = list(dict.fromkeys([*space.get(name, ()), *values]))
    return space


def library_options(driver: Driver, unit: Unit, given: Mapping[str, str]) -> dict[str, str]:
    """A stand-in for each type option that no struct could be the value of, until a material imports the file."""
    lacking = [each for each in _without_value(unit) if each.name.text not in given]
    open_ended = [each.name.text for each in lacking if _is_type_option(driver, unit, each)]
    return {name: ANY_TYPE for name in open_ended if name not in option_space(driver, unit, ())}


def without_stand_ins(diagnostics: Iterable[Diagnostic], options: Mapping[str, str]) -> list[Diagnostic]:
    """It is no fault of a library that its importers give a type option its value."""
    return [
        each for each in diagnostics if each.code != "invalid-option" or options.get(each.span.spelling) != ANY_TYPE
    ]


def _without_value(unit: Unit) -> list[Item]:
    settled = {item.name.text for item in unit.root.namespace.eager_of[ast.Setting]}
    options = [item for each in declared_namespaces(unit.root) for item in each.eager_of[ast.Option]]
    return [item for item in options if item.option.value is None and item.name.text not in settled]


def _is_type_option(driver: Driver, unit: Unit, item: Item) -> bool:
    with suppress(Reported, TooManyErrors):
        return interface_of(driver.session(unit, {}), item) is not None
    return False


def _built_values(recipes: Sequence[Recipe]) -> dict[str, list[str]]:
    found: dict[str, list[Any]] = {}
    for recipe in recipes:
        for name, values in recipe.variants.items() if isinstance(recipe.variants, dict) else ():
            found.setdefault(name, []).extend(values)
        for name, value in [pair for variant in [recipe.options, *recipe.listed] for pair in variant.items()]:
            found.setdefault(name, []).append(value)
    return {name: list(dict.fromkeys(map(option_text, values))) for name, values in found.items()}
