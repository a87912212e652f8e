"""Shares tasks out among processes, or the workers of any executor."""

from __future__ import annotations

import errno
import gc
import os
import sys
from collections.abc import Callable, Generator, Iterator, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING, NamedTuple

from shaderlang.compiler import Driver, Unit
from shaderlang.project.inputs import compiler_digest
from shaderlang.project.jobs import Outcome, Task, run_batch, run_task
from shaderlang.project.snapshot import take_snapshot
from shaderlang.targets import TARGETS

if TYPE_CHECKING:
    from concurrent.futures import Executor

# Work is counted in variants of SPIR-V. A text target shares less between variants, and costs this many.
_TEXT_TARGET = 2
#: The first variant of a shader finds the memos empty, and costs one more for so much source.
_COLD_CHARACTERS = 800
#: Less than this is done sooner than processes are started for it.
_WORTH_PROCESSES = 128
#: Variants share most of their work, so two processes do no better on less than twice this of one shader.
_SMALLEST_PIECE = 512
_LARGEST_PIECE = 2048
_SMALLEST_BATCH = 64
#: What is lost if a worker dies or the build is interrupted, unless one shader is more.
_LARGEST_BATCH = 256
#: How much one driver does before it is dropped with its memos. This bounds the memory of each process.
_STINT = 768
#: Python allows no more in one pool there.
_MOST_PROCESSES_ON_WINDOWS = 61


class Work(NamedTuple):
    unit: Unit
    include: list[str]
    task: Task


#: The index of some work, and a task with some of its variants.
Piece = tuple[int, Task]


def run_all(
    driver: Driver,
    work: Sequence[Work],
    jobs: int,
    executor: Executor | None,
    advance: Callable[[int], None],
    finish: Callable[[int, Outcome], None],
) -> None:
    """Hands on the outcome of each piece of work as soon as it is whole. It does not depend on who made it."""
    left = set(range(len(work)))
    batches = _batches(work, jobs, _SMALLEST_BATCH if executor else _SMALLEST_PIECE)
    costs = [sum(_cost(work[index].unit, task) for index, task in batch) for batch in batches]
    if executor or (jobs > 1 and sum(costs) - max(costs, default=0) >= _WORTH_PROCESSES):
        from concurrent.futures import BrokenExecutor
        from contextlib import closing, nullcontext, suppress

        # A pool of processes breaks for good when one is killed. What it left undone is done here.
        with (
            nullcontext(executor) if executor else _processes(min(jobs, len(batches))) as pool,
            suppress(BrokenExecutor),
            closing(_outcomes(pool, work, batches, advance)) as outcomes,
        ):
            for index, outcome in outcomes:
                finish(index, outcome)
                left.remove(index)
    # The caller keeps its driver, so work that needs several leaves that one's memos empty.
    spent = sum(_cost(work[index].unit, work[index].task) for index in left)
    spent = spent if spent > _STINT else 0
    for index in sorted(left):
        unit, _, task = work[index]
        if spent > _STINT:
            driver, spent = Driver(), 0
            gc.collect()
        finish(index, run_task(driver, unit, task, advance))
        spent += _cost(unit, task)


def _outcomes(
    pool: Executor, work: Sequence[Work], batches: list[list[Piece]], advance: Callable[[int], None]
) -> Generator[tuple[int, Outcome], None, None]:
    from collections import Counter
    from concurrent.futures import as_completed

    snapshots = [take_snapshot(each.unit, each.include) for each in work]
    counts = Counter(index for batch in batches for index, _ in batch)
    #: For each piece of work, the outcomes that have come, by their place in the batches.
    parts: dict[int, dict[tuple[int, int], Outcome]] = {}
    futures = {
        pool.submit(run_batch, compiler_digest(), [(snapshots[index], task) for index, task in batch]): number
        for number, batch in enumerate(batches)
    }
    try:
        for future in as_completed(futures):
            number = futures.pop(future)
            if (result := future.result()) is None:
                raise OSError(errno.EINVAL, "a worker has another version of shaderlang; install this one on all")
            for place, ((index, _), part) in enumerate(zip(batches[number], result)):
                parts.setdefault(index, {})[number, place] = part
                if len(parts[index]) == counts[index]:
                    yield index, _joined([each for _, each in sorted(parts.pop(index).items())])
            advance(sum(len(outcome.diagnostics) for outcome in result))
    finally:
        for future in futures:
            future.cancel()


def _joined(parts: Sequence[Outcome]) -> Outcome:
    whole = Outcome([], {}, [])
    for part in parts:
        whole.variants.extend(part.variants)
        whole.files.update(part.files)
        whole.diagnostics.extend(part.diagnostics)
    return whole


def _cost(unit: Unit, task: Task) -> int:
    cold_start = sum(len(module.file.source.text) for module in unit.load.modules) // _COLD_CHARACTERS
    weight = sum(_TEXT_TARGET if TARGETS[target].sees_whole_program else 1 for target in task.settings)
    return (cold_start + len(task.variants)) * weight


def _batches(work: Sequence[Work], jobs: int, smallest_piece: int) -> list[list[Piece]]:
    """Runs of neighbouring variants, in which a shader is cut only if it is more than one worker's share."""
    share = -(-sum(_cost(each.unit, each.task) for each in work) // jobs)
    piece_size = min(max(share, smallest_piece), _LARGEST_PIECE)
    batch_size = min(max(share // 4, _SMALLEST_BATCH), _LARGEST_BATCH)
    batches: list[list[Piece]] = []
    room = 0
    for index, (unit, _, task) in enumerate(work):
        step = -(-len(task.variants) // max(round(_cost(unit, task) / piece_size), 1))
        for start in range(0, len(task.variants), step):
            piece = task._replace(variants=task.variants[start : start + step])
            if room < (cost := _cost(unit, piece)) / 2:
                batches.append([])
                room = batch_size
            batches[-1].append((index, piece))
            room -= cost
    return batches


@contextmanager
def _processes(count: int) -> Iterator[Executor]:
    import multiprocessing
    import threading
    from concurrent.futures import ProcessPoolExecutor

    # A forked worker starts with the compiler imported, but forking is only safe without other threads.
    method = "fork" if sys.platform == "linux" and threading.active_count() == 1 else "spawn"
    count = min(count, _MOST_PROCESSES_ON_WINDOWS) if sys.platform == "win32" else count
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
