"""Lets a library be checked alone, though its importers give its type options their values.

Such an option is set to `ANY_TYPE`, which stands in for every type that has its interface.
"""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from contextlib import suppress

from shaderlang.check.declarations.options import ANY_TYPE, interface_of
from shaderlang.compiler import Driver, Unit
from shaderlang.diagnostics import CompileError, Diagnostic, Reported
from shaderlang.modules.index import Item, declared_namespaces
from shaderlang.query import TooManyErrors
from shaderlang.syntax import ast


def library_options(driver: Driver, unit: Unit, given: Mapping[str, str]) -> dict[str, str]:
    """A stand-in for each type option that no struct could be the value of, until a material imports the file."""
    lacking = [each for each in options_without_value(unit) if each.name.text not in given]
    open_ended = [each.name.text for each in lacking if is_type_option(driver, unit, each)]
    return {name: ANY_TYPE for name in open_ended if name not in listed_values(driver, unit)}


def without_stand_ins(diagnostics: Iterable[Diagnostic], options: Mapping[str, str]) -> list[Diagnostic]:
    """It is no fault of a library that its importers give a type option its value."""
    return [
        each for each in diagnostics if each.code != "invalid-option" or options.get(each.span.spelling) != ANY_TYPE
    ]


def listed_values(driver: Driver, unit: Unit) -> dict[str, list[str]]:
    """Those of each option whose type or `values` lists them. Empty if the options have errors."""
    with suppress(CompileError):
        return driver.option_space(unit, {})
    return {}


def options_without_value(unit: Unit) -> list[Item]:
    settled = {item.name.text for item in unit.root.namespace.eager_of[ast.Setting]}
    options = [item for each in declared_namespaces(unit.root) for item in each.eager_of[ast.Option]]
    return [item for item in options if item.option.value is None and item.name.text not in settled]


def is_type_option(driver: Driver, unit: Unit, item: Item) -> bool:
    with suppress(Reported, TooManyErrors):
        return interface_of(driver.session(unit, {}), item) is not None
    return False
