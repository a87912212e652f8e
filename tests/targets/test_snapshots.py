"""The code of every sample on every target, as committed. `UPDATE_SNAPSHOTS=1` rewrites it; read the diff."""

from pathlib import Path

import pytest

from shaderlang import CompileError
from shaderlang.compiler import Driver
from shaderlang.targets import TARGETS, Settings
from tests.support.snapshots import expect_snapshot

SAMPLES = Path(__file__).parents[2] / "samples"
SNAPSHOTS = Path(__file__).parent / "snapshots"
#: `spv-asm` is the text of the very words that `spv` gives.
TEXTS = [name for name in TARGETS if name != "spv"]


def outputs(path, name):
    driver, target = Driver(), TARGETS[name]
    program = driver.analyse(driver.load(str(path), [str(SAMPLES / "game" / "modules")]), {}).program
    for group in [[entry] for entry in program.entry_points] if target.is_per_entry else [program.entry_points]:
        try:
            yield driver.emit(program, group, name, Settings())
        except CompileError as refusal:
            yield "".join(f"refused: {each.line}:{each.column}: {each.message}\n" for each in refusal.diagnostics)


@pytest.mark.parametrize("target", TEXTS)
@pytest.mark.parametrize(
    "path", sorted(set(SAMPLES.rglob("*.sl")) - set(SAMPLES.rglob("modules/**/*.sl"))), ids=lambda path: path.stem
)
def test_a_sample_gives_its_snapshot(path, target):
    expect_snapshot(SNAPSHOTS / f"{path.stem}.{TARGETS[target].extension}", "\n".join(outputs(path, target)))
