"""What WGSL demands of a barrier: that it can see every invocation reach it."""

from __future__ import annotations

from collections.abc import Sequence

from shaderlang.diagnostics import Report
from shaderlang.ir.build import apply, returning
from shaderlang.ir.operation import Family, Operation, Purity
from shaderlang.ir.tree import Body, Place, Statement
from shaderlang.link import divergence
from shaderlang.link.program import EntryPoint
from shaderlang.passes.prove_uniformity import UniformityRules

_UNIFORM_LOAD = Operation("uniform_load", Family.BARRIER, "x: u32 -> u32", purity=Purity.EFFECT)


def _agree(value: Place, shared: Place, store: Statement) -> Body:
    return [store, returning(apply(_UNIFORM_LOAD, shared))]


UNIFORMITY = UniformityRules(doubted=("private", "workgroup", "storage"), agree=_agree)


def refuse_divergent(entry_points: Sequence[EntryPoint], report: Report) -> None:
    barriers = {at: cause for entry in entry_points for at, cause in divergence.divergent_barriers(entry).items()}
    for barrier, cause in barriers.items():
        message, related = "WGSL has no barrier that some invocations may skip", [(cause, divergence.CAUSE)]
        report.error("unsupported-by-target", message, barrier, related=related, help=divergence.HELP)
