"""Which descriptor a binding holds, where its `aliased` externals are of several kinds.

Vulkan asks only of the variables that a shader uses that they fit the descriptor. A program has one layout, so here
that goes for all of its entry points together.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence

from shaderlang.ir.attributes import ALIASED
from shaderlang.ir.tree import Variable
from shaderlang.link.bindings import COMBINED, descriptor_of, family_of
from shaderlang.link.program import EntryPoint, Resource
from shaderlang.query import Session
from shaderlang.source import Span


def _groups(resources: Mapping[Variable, Resource]) -> Iterable[list[Variable]]:
    by_binding: defaultdict[object, list[Variable]] = defaultdict(list)
    for variable, each in resources.items():
        if ALIASED in variable.attributes and each.binding is not None:
            by_binding[each.set, each.binding].append(variable)
    return by_binding.values()


def _uses(group: Sequence[Variable], entry_points: Sequence[EntryPoint]) -> list[tuple[Variable, Span]]:
    reached = [entry.as_written.globals for entry in entry_points]
    return list({each: uses[each] for each in group for uses in reached if each in uses}.items())


def check(session: Session, entry_points: Sequence[EntryPoint], resources: Mapping[Variable, Resource]) -> None:
    for uses in [_uses(group, entry_points) for group in _groups(resources)]:
        for variable, span in uses[1:]:
            first, first_span = uses[0]
            if family_of(variable) != family_of(first):
                session.error(
                    "binding-collision",
                    f"`{variable.name}` and `{first.name}` share a binding, but no descriptor serves both",
                    span,
                    f"this takes the {descriptor_of(variable)} type",
                    related=[(first_span, f"this takes the {descriptor_of(first)} type")],
                    note="the entry points of a file have one layout, so they may use only one kind",
                )


def descriptors(entry_points: Sequence[EntryPoint], resources: Mapping[Variable, Resource]) -> dict[Variable, str]:
    """The type of descriptor on the binding of each `aliased` external. The first one decides if none is used."""
    found: dict[Variable, str] = {}
    for group in _groups(resources):
        uses = _uses(group, entry_points)
        family = family_of(uses[0][0] if uses else group[0])
        kinds = {descriptor_of(each) for each in group if family_of(each) == family}
        found |= dict.fromkeys(group, kinds.pop() if len(kinds) == 1 else COMBINED)
    return found
