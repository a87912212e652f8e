"""The options that "all variants" ranges over, and the combinations that are permitted."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from contextlib import suppress

from shaderlang.check import declarations, expressions, names, options
from shaderlang.check.modules import Item, Module
from shaderlang.check.options import Choice
from shaderlang.check.program import declared_namespaces
from shaderlang.check.queries import Session, query
from shaderlang.diagnostics import Reported
from shaderlang.records import record
from shaderlang.source import Source
from shaderlang.syntax import ast
from shaderlang.syntax.parser import parse


@record
class Range:
    values: Sequence[Choice]
    #: The text of its default, or of its first value if it has none.
    start: str


@query
def option_items(session: Session, root: Module) -> tuple[Item, ...]:
    """The options of a file and its imports, under any options."""
    return tuple(item for each in declared_namespaces(root) for item in each.eager if isinstance(item.node, ast.Option))


def option_ranges(session: Session, root: Module) -> dict[str, Range]:
    """Those with a known list of values, less any that the session sets or that have a `constant_id`."""
    ranges: dict[str, Range] = {}
    fixed = set(session.options)
    for item in option_items(session, root):
        name = item.name.text
        # An option's own errors are for the variants that have it to report.
        with suppress(Reported), session.quietly():
            if "constant_id" in declarations.attributes_of(session, item):
                fixed.add(name)
            elif values := options.choices(session, item):
                known = ranges[name].values if name in ranges else values
                shared = [each for each in known if options.spell(each) in map(options.spell, values)] or known
                ranges.setdefault(name, Range(shared, options.spell(shared[0]))).values = shared
                default = options.default(session, item)
                if known is values and default and options.spell(default) in map(options.spell, values):
                    ranges[name].start = options.spell(default)
    return {name: each for name, each in ranges.items() if name not in fixed}


def forbidding_item(session: Session, root: Module) -> Item | None:
    """An option whose `requires` forbids the session's options."""
    for item in option_items(session, root):
        with suppress(Reported), session.quietly():
            if (
                item.has_attribute("requires")
                and names.exists(session, item)
                and not options.is_permitted(session, item)
            ):
                return item
    return None


@query
def satisfies(session: Session, root: Module, where: str) -> bool:
    """Whether an expression over the options, of the file and of its imports, holds."""
    checker = expressions.Checker(session, root.namespace)
    node, words = _expression(session, where)
    for item in reversed(option_items(session, root)):
        name = item.name.text
        if name in words and names.exists(session, item):
            checker.scope[name] = meaning = declarations.meaning(session, item)
            # So that `Tonemap == Curve.Aces` can be said of an imported option.
            if (type := getattr(meaning, "type", None)) and type.name in words:
                checker.scope.setdefault(type.name, type)
    return checker.truth(node)


@query
def _expression(session: Session, text: str) -> tuple[ast.Expression, frozenset[str]]:
    # On a line of its own, which is then all that a diagnostic shows.
    file = parse(Source("<where>", f"const _ = (\n{text}\n);"))
    first = file.declarations[0] if file.declarations else None
    if file.errors or len(file.declarations) != 1 or not isinstance(first, ast.Const) or not first.value:
        session.diagnostics += file.errors[:1]
        raise Reported if file.errors else session.error("syntax", "expected one expression", file.declarations[-1])
    return first.value, frozenset(file.occurrences)


def texts(ranges: Mapping[str, Range]) -> dict[str, list[str]]:
    return {name: list(dict.fromkeys(map(options.spell, each.values))) for name, each in ranges.items()}
