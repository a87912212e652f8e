"""The full text of typical diagnostics. Each is marked in its source too, so a new snapshot cannot hide a lost one."""

import os
import re
from pathlib import Path

import pytest

from tests.support.marked import check_marks, read_programs

PROGRAMS = Path(__file__).with_name("typical.test")
SNAPSHOT = PROGRAMS.with_suffix(".txt")


@pytest.mark.full
def test_reads_as_in_the_snapshot(tmp_path, monkeypatch):
    parts = []
    for number, program in enumerate(read_programs(PROGRAMS)):
        parts += [f"=== {program.name}", *map(str, check_marks(program, tmp_path / str(number), monkeypatch))]
    # Where the standard library lies depends on the installation.
    text = re.sub(r"`[^`]*stdlib`", "`stdlib`", "\n\n".join(parts)) + "\n"
    if os.environ.get("UPDATE_SNAPSHOTS"):
        SNAPSHOT.write_text(text, encoding="utf-8")
    assert text == SNAPSHOT.read_text(encoding="utf-8"), "if this is better, run again with UPDATE_SNAPSHOTS=1"
