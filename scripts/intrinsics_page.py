"""Writes docs/language-intrinsics.md from the table of operations: `python scripts/intrinsics_page.py`."""

from pathlib import Path

from shaderlang.diagnostics.wording import quoted
from shaderlang.ir.operation import Family
from shaderlang.ir.operations import FUNCTIONS, OPERATIONS
from shaderlang.ir.stages import Ability, stages_with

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
also be one `bool`. A `count` is any integer scalar, and a `lane` a constant one; a `cluster` is a
constant power of two. `P` is any plain type. A call on constants is a constant,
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
- Colour images have the `Sample` methods without `DepthComp`, and `Gather` if they are 2D or cubes. Depth images have
  `Sample`, `SampleLevel`, `Gather` and the methods with `DepthComp`. Both have `Size`, `Levels` and `QueryLevel`, and
  but for cubes `Fetch`.
- Multisampled images have `Fetch`, `Size()` and `Samples()`, texel buffers `Fetch(i)` and `Size()`, and input
  attachments `Read`. Storage images and storage texel buffers have `Read`, `Write` and `Size()`, and the `Atomic`
  methods if they are `readwrite` and `r32ui` or `r32i`. A multisampled storage image also has `Samples()`, and takes
  a sample after each `texel`: `Write(texel, sample, value)`.
- A texel is a `vec4` of the image's component type, and a depth is its `x`. A comparison gives an `f32`, and `Size`,
  `Levels` and `Samples` give `u32`s.
- On an image without a sampler, sampling and `Gather` take the sampler first: a `comparison_state` to compare, and else
  a `sampler_state`.
- Except on cubes, they and `Fetch` also take a last, constant `offset: ivec2(1, 0)`, of -8 to 7 texels. That of a
  gather need not be constant.

## Methods of atomics

| Method | Meaning |
|---|---|
{atomics}

An `atomic[f32]` has only `Load`, `Store`, `Add` and `Exchange`.

## Methods of arrays and streams

| Method | Meaning |
|---|---|
{others}

## Methods of meshes and rays

Of a `mesh_output`, an `acceleration_structure` and a `ray_query`, in that order. See
[Meshes and rays](language-meshes-and-rays.md).

| Method | Meaning |
|---|---|
{handovers}
"""


def meaning(intrinsic):
    if not intrinsic.needs:
        return intrinsic.documentation
    stages = stages_with(intrinsic.needs)
    also = ", or under `derivatives`" * (intrinsic.needs is Ability.DERIVATIVES)
    return f"{intrinsic.documentation} Only in {quoted(stages, 'or') if stages else 'tests'}{also}."


def table(rows):
    return "\n".join("| " + " | ".join(cell.replace("|", r"\|") for cell in row) + " |" for row in rows)


def call(name, prototype):
    parameters, _, result = prototype.partition(" -> ")
    result = {"query": "ray_query", "corners": "array[vec3, 3]"}.get(result, result)
    return f"`{name}({parameters})`" if result in ("", "()") else f"`{name}({parameters}) -> {result}`"


def function_row(name, intrinsic):
    return call(name, IRREGULAR.get(name, intrinsic.prototype.text)), str(intrinsic.domain or ""), meaning(intrinsic)


def methods(*families):
    rows = [each for family in families for each in OPERATIONS.values() if each.family is family]
    return table((call(each.word, each.prototype.text), meaning(each)) for each in rows)


def page():
    return TEMPLATE.format(
        functions=table(function_row(*each) for each in FUNCTIONS.items()),
        images=methods(Family.IMAGE),
        atomics=methods(Family.ATOMIC),
        handovers=methods(Family.MESH, Family.ACCELERATION_STRUCTURE, Family.RAY_QUERY),
        others=methods(Family.ARRAY, Family.STREAM),
    )


if __name__ == "__main__":
    PAGE.write_text(page(), encoding="utf-8", newline="\n")
