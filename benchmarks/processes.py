"""The CPU time and memory of whole processes."""

import os
import statistics
import subprocess
import sys
from pathlib import Path
from typing import NamedTuple

SHC = str(Path(sys.executable).with_name("shc"))
UBER = Path(__file__).parent / "uber"


class Cost(NamedTuple):
    seconds: float
    mebibytes: float


def cost(command, folder):
    """User and system time. Memory is GNU time's figure, since a child of Python starts with Python's own."""
    report = Path(folder, "memory.txt")
    process = subprocess.Popen(
        ["time", "-f", "%M", "-o", report, *map(str, command)],
        cwd=folder,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
    )
    complaints = process.stdout.read()
    _, status, usage = os.wait4(process.pid, 0)
    process.returncode = status
    if status:
        raise RuntimeError(f"{command} failed:\n{complaints.decode()}")
    return Cost(usage.ru_utime + usage.ru_stime, int(report.read_text()) / 1024)


def side_by_side(commands, folder, rounds):
    """The median cost of each. They take turns, so that a busy moment slows all of them."""
    samples = [[cost(command, folder) for command in commands] for _ in range(rounds + 1)][1:]
    return [Cost(*map(statistics.median, zip(*costs))) for costs in zip(*samples)]
