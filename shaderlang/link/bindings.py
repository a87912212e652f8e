"""Gives every external its set and binding number."""

from __future__ import annotations

from collections import defaultdict

from shaderlang.check.externals import External, ExternalBlock
from shaderlang.check.queries import Session, query
from shaderlang.ir.tree import Variable
from shaderlang.ir.types import Array, View
from shaderlang.link.numbering import Numbering
from shaderlang.link.program import Resource
from shaderlang.records import record


@record
class Bindings:
    by_variable: dict[Variable, Resource]


@query
def assign(session: Session, blocks: tuple[ExternalBlock, ...]) -> Bindings:
    sets: defaultdict[int, Numbering[External]] = defaultdict(Numbering)
    resources: dict[Variable, Resource] = {}
    names: dict[str, Variable] = {}
    for block in blocks:
        numbers = _number_block(session, block, sets)
        for external in block.externals:
            if variable := external.variable:
                set, binding = numbers.get(external, (None, None))
                resources[variable] = Resource(variable, set, binding, block.attributes)
                if (first := names.setdefault(variable.name, variable)) is not variable:
                    note = "the host finds externals by name, so theirs are unique in a program"
                    related = [(first.span, "first declared here")]
                    session.error(
                        "duplicate-name",
                        f"`{variable.name}` is declared twice",
                        variable.span,
                        related=related,
                        note=note,
                    )
    return Bindings(resources)


def _number_block(
    session: Session, block: ExternalBlock, sets: defaultdict[int, Numbering[External]]
) -> dict[External, tuple[int, int]]:
    numbers: dict[External, tuple[int, int]] = {}
    for external in sorted(block.externals, key=lambda external: "binding" not in external.attributes.spans):
        set, count = demand(block, external)
        if not count:
            continue
        if "binding" in external.attributes.spans:
            if external.variable and "binding" in external.attributes:
                numbers[external] = (set, external.attributes["binding"])
                if clash := sets[set].claim(external.attributes["binding"], count, external):
                    _refuse_clash(session, external, set, *clash)
        elif block.attributes.get("auto_binding", True):
            numbers[external] = (set, sets[set].take(count, external))
        elif external.variable:
            related = [(block.attributes.spans["auto_binding"], "automatic numbers are turned off here")]
            session.error(
                "invalid-external", f"`{external.variable.name}` needs a `binding`", external.span, related=related
            )
    return numbers


def demand(block: ExternalBlock, external: External) -> tuple[int, int]:
    """The set of an external, and how many binding numbers it takes there."""
    type, count = external.type, int(not _is_push_constant(external))
    if block.mode.spreads_arrays and isinstance(type, Array) and type.is_resource:
        count = max(type.length, 1)
    return external.attributes.get("set", block.attributes.get("set", 0)), count


def _is_push_constant(external: External) -> bool:
    if external.variable:
        return external.variable.space == "push_constant"
    return isinstance(external.type, View) and external.type.space == "push_constant"


def _refuse_clash(session: Session, external: External, set: int, binding: int, owner: External) -> None:
    how = "it is taken here" if "binding" in owner.attributes else "it was given to this automatically"
    message = f"binding {binding} of set {set} is already in use"
    session.error("binding-collision", message, external.attributes.spans["binding"], related=[(owner.span, how)])
