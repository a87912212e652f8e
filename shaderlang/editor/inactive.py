"""The code that the current options turn off, and the options that would turn it on."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Iterator, Mapping, Sequence
from itertools import combinations, islice, product

from shaderlang.check.declarations.options import spell
from shaderlang.editor.resolver import Resolver
from shaderlang.editor.scopes import Symbol
from shaderlang.ir.attributes import COND, REQUIRES
from shaderlang.modules.index import find_attribute, written_start
from shaderlang.query import SKIPPED
from shaderlang.source import Span
from shaderlang.syntax import ast

_MOST_TRIED = 128


def unchecked(resolver: Resolver) -> Iterator[Span]:
    snapshot, source = resolver.snapshot, resolver.snapshot.source
    checked = sorted(span.start for span in snapshot.observed if span.source is source)
    for span, resolved in snapshot.analysis.observations:
        if resolved is SKIPPED and span.source is source:
            # One use of a generic may skip what another runs.
            if bisect_left(checked, span.start) == bisect_left(checked, span.end):
                yield span
    for symbol in snapshot.outline().symbols:
        if symbol.item and symbol.item.owner and symbol.item.guard and not resolver.exists(symbol):
            yield symbol.node


def is_off(resolver: Resolver, offset: int) -> bool:
    return any(span.start <= offset <= span.end for span in unchecked(resolver))


def turning_on(resolver: Resolver, offset: int, space: Mapping[str, Sequence[str]]) -> dict[str, str]:
    """The fewest options to set for the code at an offset to be checked. Empty if none were found.

    `space` has the values that each option can take.
    """
    snapshot = resolver.snapshot
    deciding = [name for name in _deciding(resolver, offset) if name in space]
    linked = snapshot.analysis.linked
    present = {each.name: spell(each.value) for each in linked.options} if linked else {}
    candidates = (
        dict(zip(names, values))
        for count in range(1, len(deciding) + 1)
        for names in combinations(deciding, count)
        for values in product(*[[value for value in space[name] if value != present.get(name)] for name in names])
    )
    for changes in islice(candidates, _MOST_TRIED):
        other = snapshot.under(changes)
        if snapshot.driver.permits(snapshot.unit, other.options) and not is_off(Resolver(other), offset):
            return changes
    return {}


def _deciding(resolver: Resolver, offset: int) -> list[str]:
    """The options that the conditions around an offset name, directly or not, and those that these require."""
    snapshot = resolver.snapshot
    waiting = [(each, snapshot.outline()) for each in _conditions(snapshot.module.file.declarations, offset)]
    seen: dict[Symbol, None] = {}
    for span, outline in waiting:
        for mention in outline.mentions_in(span):
            for symbol in resolver.followed(resolver.targets(mention)):
                if symbol not in seen:
                    seen[symbol] = None
                    parts = [symbol.node, *(find_attribute(symbol.node, each.name) for each in (COND, REQUIRES))]
                    waiting += [(each, snapshot.outline(symbol.scope.namespace.module)) for each in parts if each]
    return list(dict.fromkeys(each.name.text for each in seen if each.kind == "option"))


def _conditions(nodes: Sequence[ast.Node], offset: int) -> Iterator[Span]:
    while node := next((each for each in nodes if written_start(each) <= offset <= each.end), None):
        if attribute := find_attribute(node, COND.name):
            yield attribute
        if isinstance(node, (ast.If, ast.Ternary)):
            yield node.condition
        elif isinstance(node, ast.ConstSelect):
            yield from node.arguments[:1]
        nodes = node.children()
