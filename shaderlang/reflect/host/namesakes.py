"""Where one name means several things, each gets the words that tell it from the others:

Light_std140, Light_std430           one struct in two layouts
lit_Material, water_Material         two shaders' structs
Material_Coat, Material_NoCoat       one struct in two variants
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import TypeVar

from shaderlang.reflect.host.definitions import Definition
from shaderlang.reflect.host.entries import Entry

T = TypeVar("T")
#: For each definition, the shaders that have it, in order, each with the indices of the variants that do.
Uses = Mapping[Definition, Mapping[Entry, Sequence[int]]]


def tell_apart(family: Sequence[Definition], uses: Uses) -> None:
    """Add to the words of definitions that stand for one thing in the source."""
    for layout, namesakes in _by_layout(family):
        for each in namesakes:
            each.words += layout
        if len(namesakes) == 1:
            continue
        users = {frozenset(uses[each]) for each in namesakes}
        for entry, own in _grouped(namesakes, lambda each: next(iter(uses[each]))).items():
            for each, labels in _labels(entry, own, uses).items():
                each.words = [*(entry.words if len(users) > 1 else []), *each.words, *labels]


def own_names(family: Sequence[Definition], uses: Uses) -> Iterator[tuple[list[str], Definition]]:
    """For each shader, words that start with its name and that no other shader has a say in."""
    by_entry: defaultdict[Entry, list[Definition]] = defaultdict(list)
    for each in family:
        for entry in uses[each]:
            by_entry[entry].append(each)
    for entry, own in by_entry.items():
        for layout, namesakes in _by_layout(own):
            for each, labels in _labels(entry, namesakes, uses).items():
                yield [*entry.words, *each.words, *layout, *labels], each


def _by_layout(family: Sequence[Definition]) -> list[tuple[list[str], list[Definition]]]:
    groups = _grouped(family, lambda each: each.layout)
    return [([layout] if layout and len(groups) > 1 else [], group) for layout, group in groups.items()]


def _labels(entry: Entry, namesakes: Sequence[Definition], uses: Uses) -> dict[Definition, list[str]]:
    """The values of the options that matter, in the first variant that has each."""
    if len(namesakes) == 1:
        return {namesakes[0]: []}
    present: defaultdict[int, set[Definition]] = defaultdict(set)
    for each in namesakes:
        for variant in uses[each][entry]:
            present[variant].add(each)
    needed = entry.deciding(present, entry.switches)
    keys = {each: entry.keys[uses[each][entry][0]] for each in namesakes}
    return {each: [switch.label(key[switch]) for switch in needed if switch in key] for each, key in keys.items()}


def _grouped(items: Iterable[Definition], key: Callable[[Definition], T]) -> dict[T, list[Definition]]:
    groups: dict[T, list[Definition]] = {}
    for item in items:
        groups.setdefault(key(item), []).append(item)
    return groups
