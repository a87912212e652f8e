"""Runs batches of random programs on targets, and shrinks what fails."""

import signal
from contextlib import suppress
from typing import NamedTuple

import shaderlang
from tests.support import targets
from tests.support.run import run_on_vulkan

from .oracle import Unspecified, case_of
from .programs import batch
from .shrinker import shrink

TARGETS = ["spv", *targets.TEXT_TARGETS]
PATIENCE_SECONDS = 120


class Fault(NamedTuple):
    #: What shrinking must keep.
    kind: str
    message: str


def run(case, target):
    if target == "spv":
        run_on_vulkan(case, shaderlang.compile_source(case.source, options=case.options).code)
    else:
        case.check_output(targets.run(case.source, target, case.input, case.output_size, case.input_kind, case.options))


def judge(case, target):
    """What is wrong with a case on a target, if anything."""
    try:
        run(case, target)
    except Exception as error:
        message = str(error)
        return Fault("wrong values" if "gave wrong values" in message else type(error).__name__, message)
    return None


def judge_in_time(case, target):
    """The same, but a hang ends this process."""
    signal.alarm(PATIENCE_SECONDS)
    try:
        return judge(case, target)
    finally:
        signal.alarm(0)


def specified(seed, size):
    """The programs of a batch that have one right output, and their case."""
    indices = list(range(size))
    with suppress(Unspecified):
        return indices, case_of(batch(seed, indices))
    for index in range(size):
        try:
            case_of(batch(seed, [index]))
        except Unspecified:
            indices.remove(index)
    return indices, case_of(batch(seed, indices))


def shrunk(seed, indices, target, fault, judge=judge):
    """A small case that fails as the batch does."""

    def fails(candidate):
        try:
            found = judge(case_of(candidate), target)
        except (Unspecified, shaderlang.CompileError):
            return False
        return found is not None and found.kind == fault.kind

    alone = (batch(seed, [index]) for index in indices)
    failing = next(filter(fails, alone), None) or batch(seed, indices)
    shrink(failing.source, lambda: fails(failing))
    return case_of(failing)
