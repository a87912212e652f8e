"""Shares tasks out among processes, or the workers of any executor."""

from __future__ import annotations

import errno
import os
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING, NamedTuple

from shaderlang.compiler import Driver, Unit
from shaderlang.project.inputs import compiler_digest
from shaderlang.project.jobs import Outcome, Task, run_batch, run_task
from shaderlang.project.snapshot import take_snapshot

if TYPE_CHECKING:
    from concurrent.futures import Executor

# Work is counted in variants. The first of a shader finds the memos empty, and costs about this many more.
_COLD_START = 16
#: Less than this is done sooner than a process is started for it.
_SMALLEST_BATCH = 64
#: This bounds a worker's memory, what is lost if it dies, and the steps of the progress bar.
_LARGEST_BATCH = 1024


class Work(NamedTuple):
    unit: Unit
    include: list[str]
    task: Task


#: The index of some work, and a task with some of its variants.
Piece = tuple[int, Task]


def core_count() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def run_all(
    driver: Driver, work: Sequence[Work], jobs: int, executor: Executor | None, advance: Callable[[int], None]
) -> list[Outcome]:
    """The outcome of each piece of work, which does not depend on how it was shared out."""
    batches = _batches([each.task for each in work], jobs)
    if executor is None and (jobs == 1 or len(batches) <= 1):
        return [run_task(driver, each.unit, each.task, advance) for each in work]

    from concurrent.futures import BrokenExecutor, as_completed
    from contextlib import nullcontext, suppress

    snapshots = [take_snapshot(each.unit, each.include) for each in work]
    done: dict[int, list[Outcome]] = {}
    with nullcontext(executor) if executor else _processes(min(jobs, len(batches))) as pool, suppress(BrokenExecutor):
        futures = {
            pool.submit(run_batch, compiler_digest(), [(snapshots[index], task) for index, task in batch]): number
            for number, batch in enumerate(batches)
        }
        try:
            for future in as_completed(futures):
                if (result := future.result()) is None:
                    raise OSError(errno.EINVAL, "a worker has another version of shaderlang; install this one on all")
                done[futures[future]] = result
                advance(sum(len(outcome.diagnostics) for outcome in result))
        finally:
            for future in futures:
                future.cancel()

    outcomes = [Outcome([], {}, []) for _ in work]
    for number, batch in enumerate(batches):
        # A pool of processes breaks for good when one is killed. What it left undone is done here.
        parts = done.get(number) or [run_task(driver, work[index].unit, task, advance) for index, task in batch]
        for (index, _), part in zip(batch, parts):
            outcomes[index].variants.extend(part.variants)
            outcomes[index].files.update(part.files)
            outcomes[index].diagnostics.extend(part.diagnostics)
    return outcomes


def _batches(tasks: Sequence[Task], jobs: int) -> list[list[Piece]]:
    """Equal runs of neighbouring variants, in which a shader is cut only if it is too large for one."""
    total = sum(_COLD_START + len(task.variants) for task in tasks)
    size = min(max(-(-total // jobs), _SMALLEST_BATCH), _LARGEST_BATCH)
    batches: list[list[Piece]] = []
    room = 0
    for index, task in enumerate(tasks):
        step = -(-len(task.variants) // -(-len(task.variants) // size))
        for start in range(0, len(task.variants), step):
            piece = task._replace(variants=task.variants[start : start + step])
            cost = _COLD_START + len(piece.variants)
            if room < cost / 2:
                batches.append([])
                room = size
            batches[-1].append((index, piece))
            room -= cost
    return batches


@contextmanager
def _processes(count: int) -> Iterator[Executor]:
    import multiprocessing
    import sys
    import threading
    from concurrent.futures import ProcessPoolExecutor

    # A forked worker starts with the compiler imported, but forking is only safe without other threads.
    method = "fork" if sys.platform == "linux" and threading.active_count() == 1 else "spawn"
    with ProcessPoolExecutor(count, multiprocessing.get_context(method), _end_with_parent) as pool:
        yield pool


def _end_with_parent() -> None:
    """Or a killed build would leave its workers waiting for ever, and holding its lock."""
    import multiprocessing
    import signal
    import threading

    def wait() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_DFL)
    threading.Thread(target=wait, daemon=True).start()
