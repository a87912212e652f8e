"""Hunts miscompiles with random programs: `python -m tests.fuzz -t spv -t fxc --programs 1000`.

No failure ends a run, and an interrupt still prints the counts. To cut a failure down, give its `--seed` and
`--shrink 1`.
"""

import argparse
import collections
import itertools
import sys
from pathlib import Path

from . import harness
from .traits import REACH, STAGES, Trait
from .worker import Worker

TRAITS = {trait.name.lower().replace("_", "-"): trait for trait in Trait if trait is not Trait.STORAGE}


class Hunt:
    """One judge's part of a run."""

    def __init__(self, judge, reach, arguments, worker):
        self.judge, self.reach, self.arguments, self.worker = judge, reach, arguments, worker
        self.counts = collections.Counter()
        #: The seeds of each kind of failure.
        self.failures = collections.defaultdict(list)

    @property
    def programs(self):
        return self.counts.total() - self.counts["dropped"]

    def try_batch(self, seed):
        judge, arguments, attempt = self.judge, self.arguments, self.worker.attempt
        indices, outcome = harness.specified(seed, arguments.batch, self.reach, judge, attempt)
        self.counts["dropped"] += arguments.batch - len(indices)
        self.counts["wrong" if outcome.kind == harness.WRONG_VALUES else outcome.status] += len(indices)
        if outcome.status == "failed":
            print(f"{judge} seed {seed}: {outcome.error[:200]}", flush=True)
            seeds = self.failures[outcome.kind]
            seeds.append(seed)
            if len(seeds) <= arguments.shrink:
                outcome = harness.shrunk(seed, indices, self.reach, judge, outcome, attempt)
            _keep(outcome, arguments.output / f"{judge}-{seed}.sl")

    def report(self):
        """A failure counts for every program of its batch."""
        counts = self.counts
        print(
            f"{self.judge}: {self.programs} programs, {self.programs - counts['failed']} accepted,"
            f" {counts['right']} right, {counts['wrong']} wrong, {counts['accepted']} not run for values,"
            f" {counts['failed']} failed; {counts['dropped']} more dropped as unspecified"
        )
        for kind, seeds in sorted(self.failures.items(), key=lambda group: -len(group[1])):
            print(f"{len(seeds):6} x {kind} (seeds {' '.join(map(str, seeds[:8]))}{' ...' * (len(seeds) > 8)})")


def _keep(outcome, path):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(outcome.source)
    path.with_suffix(".txt").write_text(outcome.message)


def main(words=None):
    parser = argparse.ArgumentParser(prog="python -m tests.fuzz", description=__doc__)
    parser.add_argument("-t", "--target", action="append", choices=REACH, help="a target or a vendor; default: all")
    parser.add_argument("--programs", type=int, default=1000, help="how many to give to each")
    parser.add_argument("--seed", type=int, default=0, help="that of the first batch; the others count up")
    parser.add_argument("--batch", type=int, default=4, help="programs in a shader, which share a compile")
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
    hunts = [Hunt(judge, reach, arguments, worker) for judge, reach in reaches.items()]
    try:
        # The judges take each seed in turn, so that those which get the same batch share its evaluation.
        seeds = itertools.count(arguments.seed)
        while unfinished := [hunt for hunt in hunts if hunt.programs < arguments.programs]:
            seed = next(seeds)
            for hunt in unfinished:
                hunt.try_batch(seed)
    finally:
        for hunt in hunts:
            hunt.report()
        worker.close()
    return int(any(hunt.failures for hunt in hunts))


if __name__ == "__main__":
    sys.exit(main())
