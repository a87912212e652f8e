"""The output, the tools and how costs grow, all of the pure build."""

import shutil

import numpy as np

import shaderlang
from benchmarks import big_project, drawing, edit, growth_rows, live, scaling, table
from benchmarks.peers import TWIN
from benchmarks.processes import UBER, cost, side_by_side
from benchmarks.speed import SHADER
from tests.judges import spirv


def heading(run):
    table.heading("", "Against", "Ratio", "Goal")


def _twin_code(folder):
    cost(["glslc", "-O", "-c", *TWIN], folder)
    return [(folder / f"{path.name}.spv").read_bytes() for path in TWIN]


def _instructions(code):
    """From each `OpFunction` to its `OpFunctionEnd`, both included."""
    text = spirv.disassemble(code)
    return len(text[text.index("OpFunction ") :].strip().splitlines())


def size(run, folder):
    ours, theirs = _instructions(shaderlang.compile_file(SHADER).code), sum(map(_instructions, _twin_code(folder)))
    table.row("Instructions in function bodies", "`glslc -O`", table.ratio(ours, theirs), "1.05")


def draw(run, folder):
    shader, (vertex, fragment) = shaderlang.compile_file(SHADER), _twin_code(folder)
    contenders = [
        {"vert": (shader.code, "vertexMain"), "frag": (shader.code, "fragmentMain")},
        {"vert": (vertex, "main"), "frag": (fragment, "main")},
    ]
    difference = np.abs(np.subtract(*(drawing.picture(stages, shader.reflection, 256) for stages in contenders))).max()
    seconds = drawing.seconds(contenders, shader.reflection, run.rounds or 5)
    what = f"Drawing on lavapipe; pixels differ by {difference:.1e} at most"
    table.row(what, "`glslc -O`", table.time_ratio(*seconds), "1.05")


def idle(run, folder):
    project = shutil.copytree(UBER, folder / "uber") / "shc.toml"
    build = [run.pure.shc, "build", project, "-o", folder / "out"]
    cost(build, folder)
    ours, bare = side_by_side([build, [run.pure.python, "-c", "pass"]], folder, run.rounds or 21)
    table.row("A build with nothing to do", "a bare Python start", table.time_ratio(ours.seconds, bare.seconds), "")


def editing(run, folder):
    (theirs,) = side_by_side([["glslc", "-c", *TWIN]], folder, run.rounds or 5)
    table.row("Diagnostics after a one-line edit", "`glslc`", table.time_ratio(edit.measure(), theirs.seconds), "0.25")


def preview(run, folder):
    figures = table.time_ratio(*live.measure(folder))
    table.row("An edit of `samples/material.sl` reaches the live preview", "a cold `shc compile`", figures, "0.5")


def growth(run, folder):
    for what, make in [("source", scaling.copies), ("variants", scaling.variants)]:
        commands = [[run.pure.shc, *make(folder / f"{what}{count}", count)] for count in (10, 1)]
        large, small = side_by_side(commands, folder, run.rounds or 3)
        table.row(f"Ten times the {what}", "once", _time_and_memory(large, small), "13")


def shapes(run, folder):
    for number, row in enumerate(growth_rows.ROWS):
        commands = []
        for count in (row.larger, row.smaller):
            (own := folder / f"{number}-{count}").mkdir()
            commands.append([run.pure.shc, *row.make(own, count)])
        try:
            large, small = side_by_side(commands, folder, run.rounds or 1)
            figures = _time_and_memory(large, small)
        except RuntimeError as failure:
            if "error[limit-exceeded]" not in str(failure):
                raise
            figures = "refused at a limit"
        table.row(f"{row.title}; N = {row.larger:,}", f"N = {row.smaller:,}", figures, "13")


def _time_and_memory(ours, theirs):
    return f"{table.time_ratio(ours.seconds, theirs.seconds)}, {table.ratio(ours.mebibytes, theirs.mebibytes, 'MiB')}"


def big(run, folder):
    setups = big_project.SETUPS
    projects = [big_project.make(folder / str(number), keys) for number, keys in enumerate(setups.values())]
    for name, project in zip(setups, projects):
        cold = big_project.build(run.pure.shc, project)
        what = f"The big project, cold, with {name}, in {cold.seconds:.0f} s"
        table.row(what, "a budget of memory", table.ratio(cold.mebibytes, 250, "MiB"), "1")
    (plain, *others), (_, *rewritten) = big_project.edits(run.pure.shc, projects, run.rounds or 7)
    for name, ours, is_rewritten in zip(list(setups)[1:], others, rewritten):
        what = f"An edit of one body there, with {name}; the header is {'rewritten' if is_rewritten else 'untouched'}"
        table.row(what, "loose files", table.time_ratio(ours.seconds, plain.seconds), "1.5")
