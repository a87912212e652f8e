"""Where a derived buffer or a `[host]` function may break the rules of `link.host_rules` in some variant."""

from __future__ import annotations

from collections.abc import Iterator

from shaderlang.ir import tree
from shaderlang.link import host_rules
from shaderlang.source import Span
from shaderlang.syntax import ast
from shaderlang.variants.exploration import Exploration
from shaderlang.variants.suspects import Suspect, discards, reached
from shaderlang.variants.tasks import Site, Task


def host_rules_broken(exploration: Exploration) -> Iterator[Suspect]:
    #: For each derived buffer, by its declaration, where its value may read each buffer.
    reads: dict[Span, list[tuple[Span, Site]]] = {}
    for item, root in exploration.hosted:
        is_derivation = isinstance(item.node, ast.Field)
        starts = [root] if is_derivation else [task for task in exploration.bodies if _is_used_by(task, root)]
        for task in dict.fromkeys(task for start in starts for task in reached(start)):
            for run, span, resolved in task.observed():
                is_refused = isinstance(resolved, tree.Apply) and not host_rules.allows_operation(resolved.operation)
                if is_refused or (isinstance(resolved, tree.Variable) and not resolved.type.is_plain):
                    yield Suspect("needs-gpu", None, [task.site(run, span)])
                elif isinstance(resolved, tree.Place) and resolved.root.space != "function":
                    if host_rules.objection(resolved.root, is_derivation):
                        yield Suspect("needs-gpu", None, [task.site(run, span)])
                    elif is_derivation:
                        reads.setdefault(item.name, []).append((resolved.root.span, task.site(run, span)))
            for jump in discards(task):
                runs = [run for run in task.runs if not run.skips(jump)]
                yield from (Suspect("needs-gpu", None, [task.site(run, jump)]) for run in runs)
    yield from _cycles(reads)


def _is_used_by(task: Task, user: Task) -> bool:
    return any(site.task is user for site in task.users)


def _cycles(reads: dict[Span, list[tuple[Span, Site]]]) -> Iterator[Suspect]:
    """What is left when buffers that read no derived one are taken away, again and again, is on a cycle or above."""
    remaining = dict(reads)
    while leaves := [each for each, own in remaining.items() if not any(read in remaining for read, _ in own)]:
        for leaf in leaves:
            del remaining[leaf]
    sites = [site for own in remaining.values() for read, site in own if read in remaining]
    yield from (Suspect("declaration-cycle", None, [site], sites) for site in sites)
