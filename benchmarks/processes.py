"""The CPU time and memory of whole processes."""

import os
import statistics
import subprocess
import sys
from functools import partial
from pathlib import Path
from typing import NamedTuple

SHC = str(Path(sys.executable).with_name("shc"))
UBER = Path(__file__).resolve().parent / "uber"
#: Less what would change which compiler runs, or how.
ENVIRONMENT = {
    name: value for name, value in os.environ.items() if not name.startswith(("PYTHON", "SHADERLANG_", "SHC_"))
}


class Cost(NamedTuple):
    seconds: float
    mebibytes: float = 0


def cost(command, folder):
    """User and system time. Memory is GNU time's figure, since a child of Python starts with Python's own."""
    report = Path(folder, "memory.txt")
    process = subprocess.Popen(
        ["time", "-f", "%M", "-o", report, *map(str, command)],
        cwd=folder,
        env=ENVIRONMENT,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
    )
    complaints = process.stdout.read()
    _, status, usage = os.wait4(process.pid, 0)
    process.returncode = status
    if status:
        raise RuntimeError(f"{command} failed:\n{complaints.decode()}")
    return Cost(usage.ru_utime + usage.ru_stime, int(report.read_text()) / 1024)


def in_turns(contenders, rounds):
    """The median `Cost` of each function, under its key. They take turns, so that a busy moment slows all of them."""
    samples = [[measure() for measure in contenders.values()] for _ in range(rounds)]
    return {key: Cost(*map(statistics.median, zip(*costs))) for key, costs in zip(contenders, zip(*samples))}


def side_by_side(commands, folder, rounds):
    """The median cost of each command."""
    contenders = {index: partial(cost, command, folder) for index, command in enumerate(commands)}
    return list(in_turns(contenders, rounds).values())
