"""Gives every external its set and binding number."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Sequence

from shaderlang.ir.attributes import ALIASED, AUTO_BINDING, BINDING, DYNAMIC, EXPORT, SEALED, SET, STAGE_FLAGS
from shaderlang.ir.program import External, ExternalBlock
from shaderlang.ir.tree import UNBOUND_SPACES, Variable
from shaderlang.ir.types import SHAPES, Array, Image, Sampler, Type, View, innermost
from shaderlang.link.numbering import Numbering
from shaderlang.link.program import EntryPoint, Program, Resource
from shaderlang.query import Session, query

COMBINED = "combined image sampler"
_IMAGE_DESCRIPTORS = {
    ("sampler", None): COMBINED,
    ("sampled", None): "sampled image",
    ("texture", None): "storage image",
    ("sampled", "buffer"): "uniform texel buffer",
    ("texture", "buffer"): "storage texel buffer",
    ("sampled", "attachment"): "input attachment",
}


class Bindings:
    def __init__(self, by_variable: dict[Variable, Resource]) -> None:
        self.by_variable = by_variable
        #: Those whose block names its `stages`.
        self.fixed = [each for each in by_variable.values() if STAGE_FLAGS in each.block]
        self.has_aliases = any(ALIASED in variable.attributes for variable in by_variable)


@query
def assign(session: Session, blocks: tuple[ExternalBlock, ...]) -> Bindings:
    sets: defaultdict[int, Numbering[External]] = defaultdict(Numbering)
    resources: dict[Variable, Resource] = {}
    names: dict[str, Variable] = {}
    for block in blocks:
        numbers = _number_block(session, block, sets)
        for external in block.externals:
            set, binding = numbers.get(external, (None, None))
            for variable in external.variables:
                resources[variable] = Resource(variable, set, binding, block.attributes, block.name)
                binding = None if binding is None else binding + number_count(block, variable.type)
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
    if any(SEALED in block.attributes for block in blocks):
        _check_seals(session, blocks)
    return Bindings(resources)


def _check_seals(session: Session, blocks: Sequence[ExternalBlock]) -> None:
    bound = [(block, each, *demand(block, each)) for block in blocks for each in block.externals]
    owners = {set: block for block, _, set, count in reversed(bound) if count and SEALED in block.attributes}
    for block, external, set, count in bound:
        if count and external.variable and owners.get(set, block) is not block:
            related = [(owners[set].attributes.spans[SEALED], "another block seals it here")]
            help = "give this block another `set`"
            session.error("binding-collision", f"set {set} is sealed", external.span, related=related, help=help)


def check_stage_flags(session: Session, entry_points: Iterable[EntryPoint], fixed: Sequence[Resource]) -> None:
    """Only the `stages` of a block may use its externals."""
    for entry in entry_points:
        for each in fixed:
            if (use := entry.as_written.globals.get(each.variable)) and entry.stage not in each.block[STAGE_FLAGS]:
                message = f"`{each.variable.name}` is not bound in the {entry.stage.title} stage"
                related = [(each.block.spans[STAGE_FLAGS], "its block has only these stages")]
                session.error("wrong-stage", message, use, related=related, help=f"add `{entry.stage.name}` to them")


def seen_by(program: Program, entry: EntryPoint) -> list[Variable]:
    """The variables that an entry point reaches, and the externals whose `stages` have it bound besides."""
    fixed = [each.variable for each in program.resources.values() if entry.stage in each.block.get(STAGE_FLAGS, ())]
    return list(dict.fromkeys([*entry.globals, *fixed]))


def is_always_in_layout(resource: Resource) -> bool:
    """Whether it is a push constant that has its range, read or not. Sets are compatible only under equal ranges."""
    return resource.variable.space == "push_constant" and bool(resource.block.get(EXPORT))


def _number_block(
    session: Session, block: ExternalBlock, sets: defaultdict[int, Numbering[External]]
) -> dict[External, tuple[int, int]]:
    numbers: dict[External, tuple[int, int]] = {}
    for external in sorted(block.externals, key=lambda external: BINDING not in external.attributes.spans):
        set, count = demand(block, external)
        if not count:
            continue
        if BINDING in external.attributes.spans:
            if external.variable and BINDING in external.attributes:
                numbers[external] = (set, external.attributes[BINDING])
                clash = sets[set].claim(external.attributes[BINDING], count, external)
                if clash and not _may_share(block, external, clash[1]):
                    _refuse_clash(session, external, set, *clash)
        elif block.attributes.get(AUTO_BINDING, True):
            numbers[external] = (set, sets[set].take(count, external))
        elif external.variable:
            related = [(block.attributes.spans[AUTO_BINDING], "automatic numbers are turned off here")]
            session.error(
                "invalid-external", f"`{external.variable.name}` needs a `binding`", external.span, related=related
            )
    return numbers


def demand(block: ExternalBlock, external: External) -> tuple[int, int]:
    """The set of an external, and how many binding numbers it takes there."""
    if external.parts is not None:
        count = sum([number_count(block, part.type) for part in external.parts])
    else:
        count = 0 if _is_unbound(external) else number_count(block, external.type)
    return external.attributes.get(SET, block.attributes.get(SET, 0)), count


def number_count(block: ExternalBlock, type: Type | None) -> int:
    return max(type.length, 1) if block.mode.spreads_arrays and isinstance(type, Array) and type.is_resource else 1


def _is_unbound(external: External) -> bool:
    if external.variable:
        return external.variable.space in UNBOUND_SPACES
    return isinstance(external.type, View) and external.type.space in UNBOUND_SPACES


def descriptor_of(variable: Variable) -> str:
    """What kind of descriptor the host binds for an external."""
    inner = innermost(variable.type)
    if isinstance(inner, Image):
        return _IMAGE_DESCRIPTORS[inner.kind, inner.shape.dimension if inner.shape not in SHAPES else None]
    if variable.space == "handle":
        return "sampler" if isinstance(inner, Sampler) else "acceleration structure"
    return f"{variable.space} buffer"


def family_of(variable: Variable) -> str:
    """The same for externals that one descriptor can serve. A combined one serves its image and its sampler too."""
    descriptor = descriptor_of(variable)
    return COMBINED if descriptor in ("sampled image", "sampler") else descriptor


def shared_kind(block: ExternalBlock, variable: Variable) -> tuple[str | None, bool]:
    """What `aliased` externals must agree on, used or not. The layout of a sealed set cannot follow their use."""
    kind: str | None = descriptor_of(variable)
    if variable.attributes[ALIASED] == "any":
        kind = family_of(variable) if SEALED in block.attributes else None
    return kind, DYNAMIC in variable.attributes


def _may_share(block: ExternalBlock, first: External, second: External) -> bool:
    if not first.variable or not second.variable or ALIASED not in first.attributes or ALIASED not in second.attributes:
        return False
    is_same_number = first.attributes.get(BINDING) == second.attributes.get(BINDING)
    return is_same_number and shared_kind(block, first.variable) == shared_kind(block, second.variable)


def _refuse_clash(session: Session, external: External, set: int, binding: int, owner: External) -> None:
    how = "it is taken here" if BINDING in owner.attributes else "it was given to this automatically"
    message = f"binding {binding} of set {set} is already in use"
    help = None
    if ALIASED in external.attributes or ALIASED in owner.attributes:
        help = "to share a binding, each must be `aliased` and give that `binding`"
    if ALIASED in external.attributes and ALIASED in owner.attributes and BINDING in owner.attributes:
        help = "they must agree on `binding`, `dynamic` and, unless each is `aliased(any)`, their type of descriptor"
        help += "; in a sealed block one descriptor must serve all"
    session.error(
        "binding-collision", message, external.attributes.spans[BINDING], related=[(owner.span, how)], help=help
    )
