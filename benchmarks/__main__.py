"""Prints each figure of docs/performance.md beside its peer's. Name some rows to run only those."""

import compileall
import itertools
import shutil
import sys
import tempfile
from pathlib import Path

import numpy as np

import shaderlang
from benchmarks import big_project, drawing, edit, live, scaling
from benchmarks.processes import SHC, UBER, cost, side_by_side
from tests.judges import spirv

TWIN = [UBER / "glsl" / "uber.vert", UBER / "glsl" / "uber.frag"]
SHADER = UBER / "sl" / "uber.sl"


def row(what, ours, peer, theirs, unit, goal, more=""):
    figures = f"{what:<28}{ours:>9,.1f} {unit:<4}{peer:>16}{theirs:>10,.1f}"
    print(
        f"{figures}   ratio {ours / theirs:6.3f}   goal {goal:<6} {more}",
        flush=True,
    )


def compile(folder):
    # Away from the project file, which `shc compile` would read too.
    source = shutil.copytree(UBER / "sl", folder / "sl") / "uber.sl"
    ours, optimised, plain = side_by_side(
        [[SHC, "compile", source], ["glslc", "-O", "-c", *TWIN], ["glslc", "-c", *TWIN]], folder, 40
    )
    row(
        "one compile",
        ours.seconds * 1000,
        "glslc -O",
        optimised.seconds * 1000,
        "ms",
        "0.9",
        f"{ours.mebibytes:.0f} MiB",
    )
    row("", ours.seconds * 1000, "glslc", plain.seconds * 1000, "ms", "-")


def _twin_code(folder):
    cost(["glslc", "-O", "-c", *TWIN], folder)
    return [(folder / f"{path.name}.spv").read_bytes() for path in TWIN]


def _instructions(code):
    """From each `OpFunction` to its `OpFunctionEnd`, both included."""
    text = spirv.disassemble(code)
    return len(text[text.index("OpFunction ") :].strip().splitlines())


def size(folder):
    theirs = sum(map(_instructions, _twin_code(folder)))
    row(
        "instructions in functions", _instructions(shaderlang.compile_file(SHADER).code), "glslc -O", theirs, "", "1.05"
    )


def draw(folder):
    shader, (vertex, fragment) = shaderlang.compile_file(SHADER), _twin_code(folder)
    contenders = [
        {"vert": (shader.code, "vertexMain"), "frag": (shader.code, "fragmentMain")},
        {"vert": (vertex, "main"), "frag": (fragment, "main")},
    ]
    difference = np.abs(np.subtract(*(drawing.picture(stages, shader.reflection, 256) for stages in contenders))).max()
    ours, theirs = drawing.seconds(contenders, shader.reflection)
    row(
        "drawing on lavapipe",
        ours * 1000,
        "glslc -O",
        theirs * 1000,
        "ms",
        "1.05",
        f"pixels differ by {difference:.1e} at most",
    )


def variants(folder):
    build = [SHC, "build", UBER / "shc.toml", "-j", "1", "--no-cache", "-o"]
    ours, theirs = [], 0.0
    for index, options in enumerate(shaderlang.Compiler().variants(SHADER)):
        theirs += cost(
            ["glslc", "-c", *(f"-D{name}={int(value)}" for name, value in options.items()), *TWIN], folder
        ).seconds
        if index % 24 == 0:
            ours.append(cost([*build, folder / f"out{index}"], folder))
    seconds, mebibytes = np.median(ours, axis=0)
    files = [len(list((folder / "out0").rglob(f"*.{stage}.spv"))) for stage in ("vert", "frag")]
    more = f"{theirs / seconds:.1f} times faster, {mebibytes:.0f} MiB, {files[0]} + {files[1]} files"
    row("256 variants", seconds * 1000, "glslc for each", theirs * 1000, "ms", "0.025", more)


def idle(folder):
    project = shutil.copytree(UBER, folder / "uber") / "shc.toml"
    ours, bare = side_by_side(
        [[SHC, "build", project, "-o", folder / "out"], [sys.executable, "-c", "pass"]], folder, 30
    )
    row("a build with nothing to do", ours.seconds * 1000, "python -c pass", bare.seconds * 1000, "ms", "6")


def editing(folder):
    (theirs,) = side_by_side([["glslc", "-c", *TWIN]], folder, 15)
    row("diagnostics after an edit", edit.measure() * 1000, "glslc", theirs.seconds * 1000, "ms", "0.25")


def preview(folder):
    ours, theirs = live.measure(folder)
    row("an edit reaches the preview", ours * 1000, "shc compile", theirs * 1000, "ms", "0.5")


def growth(folder):
    for what, make in [("source", scaling.copies), ("variants", scaling.variants)]:
        large, small = side_by_side([[SHC, *make(folder / f"{what}{count}", count)] for count in (10, 1)], folder, 3)
        row(f"ten times the {what}", large.seconds * 1000, "once", small.seconds * 1000, "ms", "13")
        row("", large.mebibytes, "once", small.mebibytes, "MiB", "13")


def big(folder):
    setups = big_project.SETUPS
    projects = [big_project.make(folder / str(number), keys) for number, keys in enumerate(setups.values())]
    for name, project in zip(setups, projects):
        cold = big_project.build(project)
        row(f"cold, {name}", cold.mebibytes, "the limit", 250, "MiB", "1", f"{cold.seconds:.1f} s")
    (plain, *others), (_, *rewritten) = big_project.edits(projects, 7)
    for name, ours, is_rewritten in zip(list(setups)[1:], others, rewritten):
        more = f"{ours.mebibytes:.0f} MiB; the header {'is written again' if is_rewritten else 'is untouched'}"
        row(f"edit, {name}", ours.seconds * 1000, "loose files", plain.seconds * 1000, "ms", "1.5", more)


def main(names):
    rows = {each.__name__: each for each in (compile, size, draw, variants, idle, editing, preview, growth, big)}
    for tool in itertools.filterfalse(shutil.which, ("glslc", "time")):
        sys.exit(f"the benchmarks need `{tool}`; Debian has it in the package of that name")
    if set(names) - rows.keys():
        sys.exit(f"the rows are: {' '.join(rows)}")
    # As an install does.
    compileall.compile_dir(Path(shaderlang.__file__).parent, quiet=1)
    for name in names or rows:
        with tempfile.TemporaryDirectory() as folder:
            rows[name](Path(folder))


main(sys.argv[1:])
