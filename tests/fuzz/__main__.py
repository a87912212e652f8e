"""Hunts miscompiles with random programs: `python -m tests.fuzz -t spv -t fxc --programs 1000`."""

import argparse
import collections
import itertools
import sys
from pathlib import Path

from . import harness
from .traits import REACH, STAGES, Trait
from .worker import Worker

TRAITS = {trait.name.lower().replace("_", "-"): trait for trait in Trait if trait is not Trait.STORAGE}


def hunt(judge, reach, arguments, worker):
    """Prints each failure and a summary. Gives whether any program failed."""
    counts, groups = collections.Counter(), collections.defaultdict(list)
    for seed in itertools.count(arguments.seed):
        indices, outcome = harness.specified(seed, arguments.batch, reach, judge, worker.attempt)
        counts["dropped"] += arguments.batch - len(indices)
        counts[outcome.status] += len(indices)
        if outcome.status == "failed":
            print(f"{judge} seed {seed}: {outcome.error[:200]}", flush=True)
            seeds = groups[outcome.kind]
            seeds.append(seed)
            counts["wrong"] += len(indices) * (outcome.kind == harness.WRONG_VALUES)
            if len(seeds) <= arguments.shrink:
                outcome = harness.shrunk(seed, indices, reach, judge, outcome, worker.attempt)
            _keep(outcome, arguments.output / f"{judge}-{seed}.sl")
        if (programs := counts["right"] + counts["accepted"] + counts["failed"]) >= arguments.programs:
            break
    run = counts["right"] + counts["wrong"]
    print(
        f"{judge}, to seed {seed}: {programs} programs, {run + counts['accepted']} accepted, {run} run for values,"
        f" {counts['failed']} failed; {counts['dropped']} more dropped as unspecified"
    )
    for kind, seeds in sorted(groups.items(), key=lambda group: -len(group[1])):
        print(f"{len(seeds):6} x {kind} (seeds {' '.join(map(str, seeds[:8]))}{' ...' * (len(seeds) > 8)})")
    sys.stdout.flush()
    return bool(groups)


def _keep(outcome, path):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(outcome.source)
    path.with_suffix(".txt").write_text(outcome.message)


def main(words=None):
    parser = argparse.ArgumentParser(prog="python -m tests.fuzz", description=__doc__)
    parser.add_argument("-t", "--target", action="append", choices=REACH, help="a target or a vendor; default: all")
    parser.add_argument("--programs", type=int, default=1000, help="how many to give to each")
    parser.add_argument("--seed", type=int, default=0, help="that of the first batch; the others count up")
    parser.add_argument("--batch", type=int, default=1, help="programs in a shader; lavapipe is slow on many")
    parser.add_argument("--without", action="append", default=[], choices=TRAITS, help="leave this out of programs")
    parser.add_argument("--shrink", type=int, default=0, metavar="N", help="shrink the first N failures of each group")
    parser.add_argument("--patience", type=int, default=5, help="seconds until a vendor's compiler counts as hung")
    parser.add_argument("-o", "--output", type=Path, default=Path("build/fuzz"), help="where failing cases go")
    arguments = parser.parse_args(words)

    reaches = {judge: REACH[judge] for judge in arguments.target or REACH}
    for judge in reaches:
        for word in arguments.without:
            reaches[judge] &= ~TRAITS[word]
        if not any(stage in reaches[judge] for stage in STAGES):
            parser.error(f"--without leaves no stage that {judge} runs")
    worker = Worker(arguments.patience)
    try:
        return int(sum(hunt(judge, reach, arguments, worker) for judge, reach in reaches.items()) > 0)
    finally:
        worker.close()


if __name__ == "__main__":
    sys.exit(main())
