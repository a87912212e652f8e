"""The process in which a long run judges its programs."""

import gc
import multiprocessing
import os
from concurrent.futures.process import BrokenProcessPool, ProcessPoolExecutor

from tests.judges.installation import FRUGAL

from . import harness


class Worker:
    """Judges in another process, since a driver may crash or hang."""

    def __init__(self, seconds):
        self.seconds = seconds
        self.pool = None

    def attempt(self, batch, judge):
        self.pool = self.pool or ProcessPoolExecutor(1, multiprocessing.get_context("spawn"), _prepare)
        try:
            return self.pool.submit(harness.attempt_in_time, batch.flattened(), judge, self.seconds).result()
        except BrokenProcessPool:
            self.close()
            return harness.Outcome("failed", "the judge crashed or hung", batch.text)

    def close(self):
        if self.pool:
            self.pool.shutdown()
        self.pool = None


def _prepare():
    for name, value in FRUGAL.items():
        os.environ.setdefault(name, value)
    # The compiler's memos grow with each program, and every full collection would walk them again.
    gc.freeze()
    gc.set_threshold(50_000, 20, 100)
