"""The suspects of `link.bindings` and `link.aliases`: externals that may take one name or one number."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import combinations, product

import attrs

from shaderlang.ir import tree
from shaderlang.ir.attributes import (
    ALIASED,
    AUTO_BINDING,
    BINDING,
    SEALED,
)
from shaderlang.ir.program import External, ExternalBlock
from shaderlang.link import bindings
from shaderlang.modules.index import Item
from shaderlang.source import Span
from shaderlang.variants.exploration import Exploration
from shaderlang.variants.suspects import Suspect, distinct, reached, values_of
from shaderlang.variants.tasks import Site


@attrs.define(eq=False)
class _Claim:
    member: Item
    block: ExternalBlock
    external: External
    site: Site
    set: int
    count: int
    binding: int | None

    @property
    def alias(self) -> tuple[int | None, object] | None:
        """What other `aliased` externals must agree on to share its binding."""
        variable = self.external.variable
        return (
            (self.binding, bindings.shared_kind(self.block, variable))
            if variable and ALIASED in variable.attributes
            else None
        )


def binding_conflicts(exploration: Exploration) -> Iterator[Suspect]:
    by_set: dict[int, list[_Claim]] = defaultdict(list)
    by_name: dict[str, list[_Claim]] = defaultdict(list)
    seals: list[_Claim] = []
    for member, task in exploration.externals:
        for block, site in values_of(task):
            for external in block.externals if isinstance(block, ExternalBlock) else ():
                claim = _Claim(
                    member, block, external, site, *bindings.demand(block, external), external.attributes.get(BINDING)
                )
                for variable in external.variables:
                    by_name[variable.name].append(claim)
                if claim.count and SEALED in block.attributes:
                    seals.append(claim)
                if claim.count and (external.variable or claim.binding is None):
                    by_set[claim.set].append(claim)
                if (
                    claim.count
                    and external.variable
                    and claim.binding is None
                    and not block.attributes.get(AUTO_BINDING, True)
                ):
                    yield Suspect("invalid-external", external.span, [site], exploration.block_uses(member))

    def around(claims: Iterable[_Claim]) -> list[Site]:
        return [site for claim in claims for site in (claim.site, *exploration.block_uses(claim.member))]

    for claims in by_name.values():
        for pair in combinations(claims, 2):
            if pair[0].member is not pair[1].member:
                yield Suspect("duplicate-name", None, [claim.site for claim in pair], around(pair))
    for seal in seals:
        for claim in by_set[seal.set]:
            if claim.member.owner is not seal.member.owner:
                yield Suspect("binding-collision", claim.external.span, [seal.site, claim.site], around([seal, claim]))
    for claims in by_set.values():
        explicit = [(claim.binding, claim) for claim in claims if claim.binding is not None]
        for (start, first), (other, second) in combinations(explicit, 2):
            if first.member is second.member or (first.alias and first.alias == second.alias):
                continue
            if start < other + second.count and other < start + first.count:
                yield Suspect("binding-collision", None, [first.site, second.site], around([first, second]))
        for start, claim in explicit:
            earlier = [other for other in claims if _may_come_before(other.member, claim.member)]
            # Each automatic run may skip a gap that is just too small for it, before every number that is taken.
            widest = max((other.count for other in earlier if other.binding is None), default=0)
            if start < widest * sum(
                {other.member: other.count for other in sorted(earlier, key=lambda each: each.count)}.values()
            ):
                yield Suspect(
                    "binding-collision",
                    claim.external.attributes.spans[BINDING],
                    [claim.site],
                    around([claim, *earlier]),
                )


def _may_come_before(first: Item, second: Item) -> bool:
    """Whether the block of one external may be numbered before that of another."""
    if first.namespace.items is second.namespace.items:
        return first.owner is not second.owner and first.node.start < second.node.start
    return True


def mixed_aliases(exploration: Exploration) -> Iterator[Suspect]:
    """Pairs of uses of `aliased` externals that may share a binding, and take different descriptors."""
    views: dict[object, dict[str, list[tuple[Span, Site]]]] = defaultdict(lambda: defaultdict(list))
    for _, task in exploration.externals:
        for block, site in values_of(task):
            for external in block.externals if isinstance(block, ExternalBlock) else ():
                if (variable := external.variable) and ALIASED in variable.attributes:
                    binding = bindings.demand(block, external)[0], external.attributes.get(BINDING)
                    views[binding][bindings.family_of(variable)].append((variable.span, site))
    rivals = [pair for families in views.values() for pair in combinations(families.values(), 2)]
    uses: dict[Span, dict[object, Site]] = defaultdict(dict)
    for _, body, _ in distinct(exploration.entry_points) if rivals else ():
        for task in reached(body):
            for run, span, resolved in task.observed():
                if isinstance(resolved, tree.Place) and ALIASED in resolved.root.attributes:
                    site = task.site(run, span)
                    uses[resolved.root.span][task, site.unit, frozenset(site.cube.items())] = site
    for pair in rivals:
        sides = [[(site, use) for span, site in each for use in uses[span].values()] for each in pair]
        yield from (Suspect("binding-collision", None, [*one, *other]) for one, other in product(*sides))
