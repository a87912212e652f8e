"""Damaged GLSL, and what must hold for it: it is converted, or gets a located error."""

import re
from contextlib import suppress
from functools import cache
from pathlib import Path

import shaderlang
from shaderlang import limits
from shaderlang.glsl.preprocess.macros import Options
from shaderlang.glsl.preprocess.outline import outline_of
from shaderlang.glsl.preprocess.preprocessor import Preprocessor
from shaderlang.glsl.preprocess.sources import Sources
from shaderlang.glsl.problems import OverLimit, Problem, Retry
from shaderlang.glsl.syntax.sides import parse_unit
from shaderlang.source import Source

HERE = Path(__file__).parent
WORDS = [
    *[
        f"\n#{line} "
        for line in ("define A", "define F(x)", "undef A", "if A", "ifdef A", "ifndef B", "elif", "else", "endif")
    ],
    *"A B F(A) ## defined { } ( ) [ ] ; , ++ = ? : 0 1u 2.5 float vec2 int uint struct const in out uniform".split(),
    *"if else for while do switch case default break continue return void main gl_Position".split(),
]
_HEADER = "#ifndef H_H\n#define H_H\n#if A\nfloat H() { return B; }\n#endif\n#endif\n"


def shaders():
    paths = [*sorted((HERE / "cases").iterdir()), *sorted((HERE / "shaders").glob("*.*"))]
    return {path.name: path.read_text(encoding="utf-8") for path in paths}


def seeds():
    """Short pieces, as whole shaders and as the bodies of `main`."""
    lines = [line for text in shaders().values() for line in text.splitlines()]
    pieces = ["\n".join(lines[start : start + 12]) for start in range(0, len(lines), 12)]
    return [*pieces, *[f'#include "h.h"\nvoid main() {{\n{each}\n}}' for each in pieces]]


def damaged(text, rng):
    """With a few tokens or lines removed, repeated, swapped or replaced."""
    for _ in range(rng.randint(1, 3)):
        parts = re.findall(r"\w+|\s+|." if rng.random() < 0.7 else r".*\n", text)
        first, second = rng.randrange(len(parts)), rng.randrange(len(parts))
        choices = [[], [parts[first]] * 2, [parts[second]], [f" {rng.choice(WORDS)} "], [parts[first], parts[second]]]
        parts[first : first + 1] = rng.choice(choices)
        text = "".join(parts)
    return text


def _confined(content):
    """The fuzzer must not find its way to other files."""
    return re.sub(rb"(?s)include(?! \"(?:h\.h|lib/\w+\.\w+)\")", b"exclude", content)


@cache
def _sources(folder):
    (folder / "h.h").write_text(_HEADER)
    return Sources([str(folder)])


def parse(content, folder):
    with limits.deep_stack, suppress(Problem, OverLimit, Retry):
        outline = outline_of(Source(f"{folder}/a.frag", _confined(content)))
        parse_unit(Preprocessor(_sources(folder), {}, Options()).run(outline, "frag", set())[0])


def convert(content, folder, name="a.frag"):
    """Gives whether it was converted."""
    _sources(folder)
    (folder / name).write_bytes(_confined(content))
    try:
        return bool(shaderlang.import_glsl(folder / name, include=HERE / "shaders"))
    except shaderlang.CompileError as error:
        assert all(each.line >= 1 and str(each) for each in error.diagnostics)
        return False
