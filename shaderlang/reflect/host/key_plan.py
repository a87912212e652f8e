"""How the bindings compute the key of a variant from the switches of its shader."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence

import attrs

from shaderlang.reflect import keys
from shaderlang.reflect.host.entries import Entry, Switch

Condition = Mapping[Switch, int | float]


@attrs.frozen
class Term:
    #: It counts if the switches have all the values of any one of these; or always, if there are none.
    when: Sequence[Condition]
    amount: int
    #: With a switch, the term is `mix(amount + word)`, for the word of its value. Without, it is `amount`.
    switch: Switch | None = None


def key_terms(entry: Entry) -> list[Term]:
    """The key is their sum, modulo 2^53. The first is a constant, for the options that no switch changes."""
    switches = {switch.name: switch for switch in entry.switches}
    variants: defaultdict[str, defaultdict[int, set[int]]] = defaultdict(lambda: defaultdict(set))
    for index, variant in enumerate(entry.variants):
        for option in variant.reflection["options"]:
            variants[option["name"]][keys.term(option)].add(index)

    constant, terms = 0, []
    for name, by_term in variants.items():
        if (switch := switches.get(name)) and switch.is_literal:
            terms.append(Term(_conditions(entry, set().union(*by_term.values())), keys.text_hash(name), switch))
            continue
        # Its value is one of a list, or follows from those of other options.
        for amount, indices in by_term.items():
            if when := _conditions(entry, indices):
                terms.append(Term(when, amount & keys.KEY_MASK))
            else:
                constant += amount
    return [Term([], constant & keys.KEY_MASK), *terms]


def _conditions(entry: Entry, indices: Collection[int]) -> list[Condition]:
    """What holds in just these of the variants that were built."""
    if len(indices) == len(entry.variants):
        return []
    # A host cannot test that an option is absent, so those that all variants have come first.
    switches = sorted(entry.switches, key=lambda switch: not all(switch in key for key in entry.keys))
    needed = entry.deciding({index: index in indices for index in range(len(entry.variants))}, switches)
    values = [tuple((each, entry.keys[n][each]) for each in needed if each in entry.keys[n]) for n in sorted(indices)]
    return [dict(each) for each in dict.fromkeys(values)]
