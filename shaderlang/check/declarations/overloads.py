"""Refuses functions of one name that no call could tell apart."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress

from shaderlang.check.declarations import impls
from shaderlang.check.resolutions import Bindings
from shaderlang.diagnostics import Reported
from shaderlang.modules.index import Item
from shaderlang.query import Session


def check_distinct(session: Session, functions: Sequence[Item], known: Bindings | None) -> bool:
    """`known` has `Self` for methods. Where that is `None`, types can only be compared as they are written."""
    seen: dict[object, Item] = {}
    are_distinct = True
    for function in functions:
        with suppress(Reported):
            first = seen.setdefault(_parameters(session, function, known), function)
            if first is not function:
                are_distinct = False
                session.error(
                    "duplicate-name",
                    f"`{function.name.text}` is declared twice",
                    function.name,
                    related=[(first.name, "first declared here")],
                    note="functions of one name must differ in the number or the types of their parameters",
                )
    return are_distinct


def _parameters(session: Session, function: Item, known: Bindings | None) -> object:
    node = function.function
    if known is not None:
        types, demands, _, _ = impls.outline(session, function, known)
        if None not in types:
            return types, demands
    written = [*[each.type for each in node.generics], *[each.type for each in node.parameters]]
    return len(node.generics), *["".join(each.spelling.split()) if each else None for each in written]
