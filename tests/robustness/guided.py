"""Coverage-guided fuzzing, with the `atheris` package: `python -m tests.robustness.guided syntax|project -runs=N`."""

import sys
import tempfile
from pathlib import Path

import atheris

with atheris.instrument_imports(include=["shaderlang.syntax", "shaderlang.source", "shaderlang.project", "tomllib"]):
    from tests.robustness import readers


def main(name, *flags):
    with tempfile.TemporaryDirectory() as folder:
        seeds = Path(folder, "seeds")
        seeds.mkdir()
        for index, content in enumerate(readers.SEEDS[name]()):
            (seeds / str(index)).write_bytes(content)
        atheris.Setup(
            [name, str(seeds), "-max_len=600", "-timeout=20", *flags],
            lambda content: readers.READERS[name](content, Path(folder)),
        )
        atheris.Fuzz()


main(*sys.argv[1:])
