"""Writes random programs for `scripts/compare_builds.py`: `python -m tests.native.programs FOLDER COUNT`."""

import sys
from pathlib import Path

from tests.fuzz.batches import batch
from tests.fuzz.traits import REACH

JUDGES = ["spv", "glsl", "glsl-es", "hlsl", "msl", "wgsl"]

if __name__ == "__main__":
    folder, count = Path(sys.argv[1]), int(sys.argv[2])
    folder.mkdir(parents=True, exist_ok=True)
    for seed in range(count):
        # Each target in turn gets a program that has nothing which it lacks.
        (folder / f"{seed}.sl").write_text(batch(seed, reach=REACH[JUDGES[seed % len(JUDGES)]]).text)
