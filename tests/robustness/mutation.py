"""Feeds the compiler damaged shaders. For a long run: `python -m tests.robustness.mutation FIRST LAST`, of seeds.

A seed gives 50 inputs. No failure ends a run, and an interrupt still prints the counts.
"""

import functools
import gc
import random
import re
import signal
import sys
import traceback
from collections import Counter
from pathlib import Path

from shaderlang.check.predeclared import PREDECLARED
from shaderlang.compiler import Driver
from shaderlang.diagnostics import CompileError, render
from shaderlang.ir.attributes import ATTRIBUTES
from shaderlang.syntax.lexer import TABLES
from shaderlang.targets import TARGETS, Settings
from tests.judges import spirv

ROOT = Path(__file__).parents[2]
SECONDS_AN_INPUT = 20
STEPS = 50
OUTCOMES = ("refused", "checked", "compiled")

_PIECE = re.compile(r"\s*(?://[^\n]*\s*)*(?:\w[\w.]*(?<=\d)|\w+|->|[-+*/%&|^<>=!]+|\S)")
_NUMBERS = "0 1 2 3 -1 0u 31 32 64 0.0 0.5 1e38 1e39 2147483647 2147483648 4294967295 65536 100000 true false".split()
_WORDS = [
    *PREDECLARED,
    *ATTRIBUTES,
    *(word for each in ATTRIBUTES.values() for word in each.form.words),
    "self",
    "Self",
]
_TYPES = "f32 f64 f16 i32 u32 bool vec2 vec3 vec4 ivec2 uvec3 bvec2 mat2 mat3x2 mat4".split()
_TYPES += "sampler2D array[f32,2] atomic[u32]".split()
_OPERATORS = "+ - * / % & | ^ << >> < <= == != && || = += -= *= /= %= <<= &&=".split()


@functools.cache
def corpus():
    """Texts without errors and texts with. Each imports only the standard library."""
    files = [*ROOT.glob("tests/cases/*/*.sl"), *ROOT.glob("samples/*.sl")]
    texts = [path.read_text(encoding="utf-8") for path in sorted(files)]
    for path in sorted(ROOT.glob("tests/*/*.test")):
        texts += [
            case.partition("\n")[2]
            for case in path.read_text(encoding="utf-8").split("=== ")[1:]
            if "// file:" not in case
        ]
    texts = [re.sub(r"//(?! error).*", "", text) for text in texts if 0 < len(text) < 8000]
    good = [text for text in texts if "// error" not in text and "entry(" in text]
    return good, [text for text in texts if text not in good]


def mutate_tokens(text, rng):
    pieces = _PIECE.findall(text) or [""]
    for _ in range(rng.choice([1, 1, 1, 1, 1, 2])):
        index = rng.randrange(len(pieces))
        word = pieces[index].split()[-1] if pieces[index].strip() else ""
        roll = rng.random()
        if roll < 0.7:
            # Like for like, so that most of these get past the parser.
            names = [piece for piece in pieces if piece.strip().isidentifier() and piece.strip() not in TABLES.literals]
            like = (
                _NUMBERS
                if word[:1].isdigit()
                else _OPERATORS
                if word in _OPERATORS
                else _TYPES
                if word in _TYPES
                else None
            )
            pieces[index] = " " + rng.choice(like or rng.choice([names or _WORDS, names or _WORDS, _WORDS, _NUMBERS]))
        elif roll < 0.8:
            pieces.insert(index, " " + rng.choice([*TABLES.literals, *pieces]))
        else:
            pieces[index : index + rng.choice([1, 1, 2, 8])] = [""]
    return "".join(pieces).encode()


def mutate_lines(text, rng):
    lines = text.splitlines(keepends=True) or [""]
    index = rng.randrange(len(lines))
    donor = rng.choice([lines, lines, rng.choice(rng.choice(corpus())).splitlines(keepends=True)])
    lines[index : index + rng.randrange(2)] = rng.choice([[], [rng.choice(donor)]])
    return "".join(lines).encode()


def mutate_bytes(text, rng):
    data = bytearray(text.encode())
    for _ in range(rng.randint(1, 4)):
        index = rng.randrange(len(data) + 1)
        data[index : index + rng.randrange(3)] = rng.choice(
            [rng.randbytes(1), bytes([rng.randrange(128)]), b"", "é☃".encode()]
        )
    return bytes(data[: rng.randrange(len(data) + 1)] if rng.random() < 0.1 else data)


def walk(seed, attempt):
    """Mutate one text again and again, going on from each mutant that `attempt` says is still a program."""
    rng = random.Random(seed)
    text = rng.choice(corpus()[rng.random() < 0.25])
    for _ in range(STEPS):
        content = rng.choices([mutate_tokens, mutate_lines, mutate_bytes], [6, 3, 1])[0](text, rng)
        if attempt(content) == "compiled" and rng.random() < 0.7:
            text = content.decode(errors="replace")


def check_located(diagnostics):
    for each in diagnostics:
        assert 0 <= each.span.start <= each.span.end <= len(each.span.source.text)
        assert f":{each.line}:{each.column}" in render.human(each)


def outcome(driver, content, validated):
    """Compile for every target. Raises unless that ends in valid SPIR-V or in located errors."""
    analysis = driver.analyse(driver.load("mutant.sl", content=content), {}, link=len(content) % 2 == 0)
    check_located(analysis.diagnostics)
    program = analysis.program
    if program is None or not program.entry_points:
        return "refused" if program is None else "checked"
    settings = Settings(debug=len(content) % 5 == 0)
    for name, target in TARGETS.items():
        for group in [[entry] for entry in program.entry_points] if target.is_per_entry else [program.entry_points]:
            try:
                code = driver.emit(program, group, name, settings)
            except CompileError as error:
                check_located(error.diagnostics)
                continue
            if name == "spv" and hash(code) not in validated:
                spirv.validate(code, scalar_layout=True)
                validated.add(hash(code))
    driver.reflection_text(program, program.entry_points, TARGETS, settings)
    return "compiled"


def _time_out(*_):
    raise TimeoutError


def main(first, last):
    """Leaves the first input of each kind of failure in the current folder."""
    signal.signal(signal.SIGALRM, _time_out)
    corpus()
    # Every full collection would walk the corpus and the compiler's memos again.
    gc.freeze()
    gc.set_threshold(50_000, 20, 100)
    drivers, validated, counts = [Driver()], set(), Counter()

    def attempt(content):
        signal.alarm(SECONDS_AN_INPUT)
        try:
            kind = outcome(drivers[0], content, validated)
        except Exception as error:
            place = traceback.extract_tb(error.__traceback__)[-1]
            words = re.sub("[0-9]+", "N", str(error))[:100]
            kind = f"{type(error).__name__} at {Path(place.filename).name}:{place.lineno} {words!r}"
            if not counts[kind]:
                Path(f"failure-{first}-{len(counts)}.sl").write_bytes(content)
                print(f"failure-{first}-{len(counts)}.sl: {kind}", flush=True)
            drivers[0] = Driver()
        finally:
            signal.alarm(0)
        counts[kind] += 1
        return kind

    try:
        for seed in range(first, last):
            walk(seed, attempt)
    finally:
        failed = sum(number for kind, number in counts.items() if kind not in OUTCOMES)
        print(f"{counts.total()} inputs, {failed} failed")
        print(*(f"{number:8} {kind}" for kind, number in counts.most_common()), sep="\n")
    return int(failed > 0)


if __name__ == "__main__":
    sys.exit(main(*map(int, sys.argv[1:])))
