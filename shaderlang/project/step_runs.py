"""Starts the program of a step, with no shell, for many outputs at once."""

from __future__ import annotations

import os
import re
import subprocess
from collections.abc import Callable, Mapping
from concurrent.futures import ThreadPoolExecutor, as_completed
from tempfile import TemporaryDirectory, TemporaryFile

from shaderlang.project.config import Step
from shaderlang.project.request import core_count
from shaderlang.project.steps import PLACEHOLDER, Run

_MOST_LINES = 20
_MOST_SAID_BYTES = 2**14


class Failure:
    def __init__(self, what: str, said: str = "") -> None:
        lines = [line.rstrip() for line in said.splitlines() if line.strip()]
        gist = next((line for line in lines if "error" in line.lower()), lines[0] if lines else "")
        self.summary = f"{what}: {gist}" if gist else what
        #: What the program printed, unless the summary has it all.
        self.lines = lines[:_MOST_LINES] if lines[1:] else []


def run_each(
    step: Step,
    program: str,
    folder: str,
    inputs: Mapping[Run, bytes],
    jobs: int | None,
    keep: Callable[[Run, bytes | Failure], None],
) -> None:
    """`keep` is called in this thread, as each ends."""
    pool = ThreadPoolExecutor(jobs or core_count())
    try:
        futures = {pool.submit(_run, step, program, folder, run, content): run for run, content in inputs.items()}
        for future in as_completed(futures):
            keep(futures[future], future.result())
    finally:
        pool.shutdown(cancel_futures=True)


def _run(step: Step, program: str, folder: str, run: Run, content: bytes) -> bytes | Failure:
    """Without `{input}` the program reads standard input, and without `{output}` it writes standard output."""
    used = {name for argument in step.run for name in re.findall(PLACEHOLDER, argument)}
    # What it prints goes to a file, since a pipe stays open for as long as any server that it has started.
    with TemporaryDirectory(prefix="shc-", ignore_cleanup_errors=True) as scratch, TemporaryFile() as said:
        input, output = os.path.join(scratch, run.input), os.path.join(scratch, f"output.{step.target}")
        with open(input, "wb") as stream:
            stream.write(content)
        arguments = _arguments(step, run, input, output)
        with (
            open(os.devnull if "input" in used else input, "rb") as stdin,
            open(os.devnull if "output" in used else output, "wb") as stdout,
        ):
            try:
                status = subprocess.call(
                    [program, *arguments],
                    cwd=folder,
                    stdin=stdin,
                    stdout=said if "output" in used else stdout,
                    stderr=said,
                )
            except FileNotFoundError:
                return Failure(f"`{step.run[0]}` cannot be started: check its `#!` line, and how that ends")
            except OSError as error:
                return Failure(f"`{step.run[0]}` cannot be started: {error.strerror}")
        if not status and os.path.isfile(output) and os.path.getsize(output):
            with open(output, "rb") as result:
                return result.read()
        said.seek(0)
        text = said.read(_MOST_SAID_BYTES).decode(errors="replace").replace(scratch + os.sep, "")
    ending = f"was killed by signal {-status}" if status < 0 else f"ended with status {status}"
    return Failure(f"`{step.run[0]}` {ending if status else 'wrote no output'}", text)


def _arguments(step: Step, run: Run, input: str, output: str) -> list[str]:
    values = {"input": input, "output": output, "entry": run.entry, "stage": run.stage, "profile": run.profile}
    found: list[str] = []
    for argument in step.run[1:]:
        if argument == "{flags}":
            found += run.flags
        else:
            found.append(re.sub(PLACEHOLDER, lambda match: values[match[1]] if match[1] else match[0][0], argument))
    return found
