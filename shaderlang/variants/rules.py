"""The rules that judge a program as a whole, each with the check that enforces it and the suspects that cover it.

Exploration runs the queries in `EXPLORED` under all options that matter to them, so it sees their diagnostics itself.
Any other check has its row here, or `--all-variants` would miss what it reports. A test walks the checker and the
linker, and fails on a diagnostic that is in neither place.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence

import attrs

from shaderlang.check import program
from shaderlang.check.declarations import options
from shaderlang.check.expressions import pointers
from shaderlang.link import (
    aliases,
    bindings,
    divergence,
    host_rules,
    linker,
    matching,
    protocols,
    recursion,
    stage_rules,
)
from shaderlang.variants import barriers, suspects
from shaderlang.variants.bindings import binding_conflicts, mixed_aliases
from shaderlang.variants.exploration import Exploration
from shaderlang.variants.host import host_rules_broken
from shaderlang.variants.protocols import protocols_broken
from shaderlang.variants.suspects import Suspect


@attrs.frozen
class Rule:
    #: What enforces it in one variant, together with the private functions that this calls.
    check: Callable[..., object]
    #: The diagnostics that the check can give.
    codes: Sequence[str]
    #: Where it may be broken in any variant. `None` if no choice of options has a say, so that any variant shows it.
    suspects: Callable[[Exploration], Iterable[Suspect]] | None


RULES = (
    Rule(recursion.check_recursion, ["recursion"], suspects.recursion),
    Rule(stage_rules.check, ["wrong-stage", "invalid-external"], suspects.stage_rules_broken),
    Rule(host_rules.check, ["needs-gpu", "declaration-cycle"], host_rules_broken),
    Rule(linker.check_entry_name, ["duplicate-name"], suspects.entry_names),
    Rule(matching.check, ["stage-mismatch"], suspects.stage_mismatches),
    Rule(matching.check_payloads, ["stage-mismatch"], suspects.payload_mismatches),
    Rule(protocols.check, ["invalid-stage-call", "index-out-of-range", "type-mismatch"], protocols_broken),
    Rule(options.check_agreement, ["option-conflict", "option-defaults-differ"], suspects.option_conflicts),
    Rule(bindings.assign, ["duplicate-name", "binding-collision", "invalid-external"], binding_conflicts),
    Rule(aliases.check, ["binding-collision"], mixed_aliases),
    Rule(bindings.check_stage_flags, ["wrong-stage"], suspects.stages_left_out),
    Rule(program.check_module_names, ["ambiguous-module"], suspects.ambiguous_modules),
    Rule(program.check_generic_depth, ["limit-exceeded"], suspects.deep_generics),
    Rule(pointers.pointees, ["limit-exceeded"], suspects.deep_pointers),
    Rule(divergence.warn_of_divergent_barriers, ["divergent-barrier"], barriers.divergent_barriers),
    Rule(options.check_given_names, ["unknown-option"], None),
    # A variant that breaks this one is not among "all variants".
    Rule(options.check_requirement, ["option-requires"], None),
)


def all_suspects(exploration: Exploration) -> Iterator[Suspect]:
    yield from suspects.seen_in_exploration(exploration)
    for rule in RULES:
        if rule.suspects:
            yield from rule.suspects(exploration)
