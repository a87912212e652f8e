"""The stages that may see each resource.

Sets are compatible only if their stage flags agree, so a resource has the same in all shaders that declare it.
"""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from typing import Protocol

from shaderlang.reflect import Json
from shaderlang.reflect.vulkan import descriptor_of

#: By the identity of a resource: the stages that use it, and the stages of the programs that declare it.
Uses = Mapping[str, Sequence[Sequence[str]]]


class StagesOf(Protocol):
    def __call__(self, resource: Json, or_declarers: bool = True) -> set[str]:
        """A resource that no shader uses has the stages of those that declare it, or else none."""


def uses_in(reflections: Iterable[Json]) -> Uses:
    def of(reflection: Json) -> Iterable[Uses]:
        stages = [point["stage"] for point in reflection["entry_points"]]
        return ({_identity(each): (each.get("stages", ()), stages)} for each in reflection["resources"])

    return united(uses for reflection in reflections for uses in of(reflection))


def united(parts: Iterable[Uses]) -> Uses:
    found: dict[str, tuple[set[str], set[str]]] = {}
    for uses in parts:
        for identity, (users, declarers) in uses.items():
            known = found.get(identity) or found.setdefault(identity, (set(), set()))
            known[0].update(users)
            known[1].update(declarers)
    return {identity: [sorted(users), sorted(declarers)] for identity, (users, declarers) in found.items()}


def stages_by(uses: Uses) -> StagesOf:
    def stages(resource: Json, or_declarers: bool = True) -> set[str]:
        if resource["kind"] == "input_attachment":
            return {"frag"}  # Vulkan allows no other stage, even for one that is not used.
        if resource.get("fixed_stages"):
            return set(resource["stages"])
        users, declarers = uses[_identity(resource)]
        # The bindings hold the layout of a sealed set, which therefore cannot follow what function bodies use.
        return set(declarers if "sealed" in resource or (or_declarers and not users) else users)

    return stages


def _identity(resource: Json) -> str:
    what = [descriptor_of(resource)] if resource.get("aliased") else [resource["name"], resource["kind"]]
    return " ".join(map(str, [*what, resource["set"], resource["binding"], resource.get("sealed", "")]))
