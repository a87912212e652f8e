"""Writes docs/language-intrinsics.md from the table of operations: `python scripts/intrinsics_page.py`."""

from pathlib import Path

from shaderlang.diagnostics.wording import quoted
from shaderlang.ir.operation import Family
from shaderlang.ir.operations import FUNCTIONS, of_family
from shaderlang.ir.stages import stages_with

PAGE = Path(__file__).resolve().parent.parent / "docs" / "language-intrinsics.md"

#: Those that are checked by a rule of their own have no types in the table.
IRREGULAR = {
    "debug_print": '"x = {}", x, ... -> ()',
    "assert": "condition: bool -> ()",
    "assert_eq": "a, b -> ()",
    "assert_near": "a, b, tolerance -> ()",
}

TEMPLATE = """\
# Intrinsics

The predeclared functions and methods of [SL](language.md). This page is made from the compiler's own table, by
`python scripts/intrinsics_page.py`.

## Functions

`T` is one type throughout a call, and functions work on each component unless they say otherwise. `S` is the scalar
of `T`, and `T|S` takes either. `B` and `I` are `bool` and `i32` in the shape of `T`; the condition of `select` may
also be one `bool`. A `count` is any integer scalar, and a `lane` a constant one. A call on constants is a constant,
unless it involves other invocations or has an effect.

| Function | `T` | Meaning |
|---|---|---|
{functions}

## Methods of images

| Method | Meaning |
|---|---|
{images}

- A `point` is of `f32`, and a `texel` of `i32` or `u32`. Each has a component for each axis (three for a cube), and
  then one for the layer of an array. An `index` is a level or a sample.
- Colour images have the `Sample` methods without `DepthComp`, and `Gather` if they are 2D or cubes; depth images have
  the two with `DepthComp`. Both have `Size` and `Levels`, and but for cubes `Fetch`. Multisampled images have only
  `Fetch` and `Size()`, and storage images only `Read`, `Write` and `Size()`.
- A texel is a `vec4` of the image's component type. Comparisons give an `f32`, and `Size` and `Levels` give `u32`s.
- On an image without a sampler, sampling and `Gather` take the sampler first. Except on cubes they also take a last,
  constant `offset: ivec2(1, 0)`, of -8 to 7 texels.

## Methods of atomics

| Method | Meaning |
|---|---|
{atomics}

## Methods of arrays and streams

| Method | Meaning |
|---|---|
{others}
"""


def meaning(intrinsic):
    if not intrinsic.needs:
        return intrinsic.documentation
    stages = stages_with(intrinsic.needs)
    return f"{intrinsic.documentation} Only in {quoted(stages, 'or') if stages else 'tests'}."


def table(rows):
    return "\n".join("| " + " | ".join(cell.replace("|", r"\|") for cell in row) + " |" for row in rows)


def function_row(name, intrinsic):
    parameters, _, result = IRREGULAR.get(name, intrinsic.prototype.text).partition(" -> ")
    call = f"`{name}({parameters}) -> {result}`".replace(" -> ()", "")
    return call, str(intrinsic.domain or ""), meaning(intrinsic)


def methods(*families):
    rows = [each for family in families for each in of_family(family).values()]
    return table((f"`{each.word}({each.prototype.text})`", meaning(each)) for each in rows)


def page():
    return TEMPLATE.format(
        functions=table(function_row(*each) for each in FUNCTIONS.items()),
        images=methods(Family.IMAGE),
        atomics=methods(Family.ATOMIC),
        others=methods(Family.ARRAY, Family.STREAM),
    )


if __name__ == "__main__":
    PAGE.write_text(page(), encoding="utf-8", newline="\n")
