"""Hunts miscompiles with random programs: `python -m tests.fuzz -t spv -t glsl --programs 1000`."""

import argparse
import collections
import itertools
import multiprocessing
import sys
from concurrent.futures.process import BrokenProcessPool, ProcessPoolExecutor
from pathlib import Path

from . import harness


class Worker:
    """Judges in another process, since a driver may crash or hang."""

    def __init__(self):
        self.pool = None

    def judge(self, case, target):
        self.pool = self.pool or ProcessPoolExecutor(1, multiprocessing.get_context("spawn"))
        try:
            return self.pool.submit(harness.judge_in_time, case, target).result()
        except BrokenProcessPool:
            self.close()
            return harness.Fault("crash", "the judge crashed or hung")

    def close(self):
        if self.pool:
            self.pool.shutdown()
        self.pool = None


def main(words=None):
    parser = argparse.ArgumentParser(prog="python -m tests.fuzz", description=__doc__)
    parser.add_argument("-t", "--target", action="append", choices=harness.TARGETS, help="default: all")
    parser.add_argument("--programs", type=int, default=1000, help="how many to run on each target")
    parser.add_argument("--seed", type=int, default=0, help="that of the first batch; the others count up")
    parser.add_argument("--batch", type=int, default=1, help="programs in a shader; lavapipe is slow on many")
    parser.add_argument("--shrink", type=int, default=3, help="how many failures to shrink on each target")
    parser.add_argument("-o", "--output", type=Path, default=Path("build/fuzz"), help="where failing cases go")
    arguments = parser.parse_args(words)

    targets, worker = arguments.target or harness.TARGETS, Worker()
    programs, dropped, failures = 0, 0, collections.Counter(dict.fromkeys(targets, 0))
    for seed in itertools.count(arguments.seed):
        indices, case = harness.specified(seed, arguments.batch)
        dropped += arguments.batch - len(indices)
        programs += len(indices)
        for target in targets if indices else ():
            if fault := worker.judge(case, target):
                failures[target] += 1
                path = arguments.output / f"{target}-{seed}.sl"
                print(f"{path}: {fault.kind}\n{fault.message[:600]}", flush=True)
                is_shrunk = failures[target] <= arguments.shrink
                kept = harness.shrunk(seed, indices, target, fault, worker.judge) if is_shrunk else case
                path.parent.mkdir(parents=True, exist_ok=True)
                path.write_text(kept.source)
        if programs >= arguments.programs or seed % 50 == 49:
            counts = ", ".join(f"{target} {count}" for target, count in failures.items())
            print(
                f"to seed {seed}: {programs} programs, {dropped} dropped as unspecified; failed: {counts}", flush=True
            )
        if programs >= arguments.programs:
            break
    worker.close()
    return int(failures.total() > 0)


if __name__ == "__main__":
    sys.exit(main())
