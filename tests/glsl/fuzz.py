"""Coverage-guided fuzzing of `shc import`, with the `atheris` package: `python -m tests.glsl.fuzz -runs=100000`.

Any input must give SL or a `CompileError`. With `--whole`, it goes through all stages, and not only to the syntax tree.
"""

import sys
import tempfile
from pathlib import Path

import atheris

with atheris.instrument_imports(include=["shaderlang.glsl"]):
    from tests.glsl import damage


def main(*flags):
    with tempfile.TemporaryDirectory() as folder:
        seeds, words = Path(folder, "seeds"), Path(folder, "words")
        seeds.mkdir()
        for index, content in enumerate(damage.seeds()):
            (seeds / str(index)).write_text(content, encoding="utf-8")
        words.write_text("".join(f'"{word}"\n'.replace("\n#", "\\x0a#") for word in damage.WORDS))
        read = damage.convert if "--whole" in flags else damage.parse
        flags = [each for each in flags if each != "--whole"]
        atheris.Setup(
            ["glsl", str(seeds), f"-dict={words}", "-max_len=700", "-timeout=30", *flags],
            lambda content: read(content, Path(folder)),
        )
        atheris.Fuzz()


main(*sys.argv[1:])
