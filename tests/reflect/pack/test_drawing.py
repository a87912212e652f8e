"""State, sealed sets and blocks from a pack, drawn on lavapipe under the validation layers.

test_readers.py holds a header without a pack to the same structures.
"""

from pathlib import Path

import pytest

from tests.reflect import hosts
from tests.reflect.pack import project

FRAME = """
    struct View { scale: f32 = 1 }
    [export, set(0), sealed, stages(vert, frag)] external Frame { [dynamic] view: uniform[View], spare: sampler2D }
    [export] fn Corner(index: u32) -> vec2 { return (vec2(index & 1, index >> 1) * 2 - 1) * Frame.view.scale; }
"""
RED, GREEN = "vec4(1, 0, 0, 1)", "vec4(0, 1, 0, 1)"
LEFT, MIRRORED = "min(at.x, 0), at.y, 0.25", "-at.x, at.y, 0.5"
SLOPED = "at, 0.5 + at.x / 4"


def shader(state="", place="at, 0.5", color=GREEN, declarations=""):
    """A rectangle that shows its back, unless it is mirrored. Without a colour it has no fragment stage."""
    return f"""
        import * from Frame;
        {declarations}
        [topology(triangle_strip), {state}] pipeline Main([builtin(vertex_index)] index: u32) {{
            vert {{ let at = Corner(index); return vec4({place}, 1); }}
            {f"frag {{ return {color}; }}" if color else ""}
        }}
    """.replace(", ]", "]")


SHADERS = {
    "red": shader("depth_test(less)", color=RED),
    "green": shader("depth_test(less)"),
    "biased": shader("depth_test(less), depth_bias(-100, 0)"),
    "by_slope": shader("depth_test(less), depth_bias(0, -1)"),
    "red_slope": shader("depth_test(less)", SLOPED, RED),
    "green_slope": shader("depth_test(less), depth_bias(0, -1)", SLOPED),
    "far": shader("", "at, 1.5"),
    "clamped": shader("depth_clamp", "at, 1.5"),
    "depth_only": shader("depth_test(less)", LEFT, None),
    "on_pass": shader("stencil(always, replace, keep, keep)", LEFT, None),
    "on_fail": shader("stencil(never, keep, increment_and_clamp, keep)", LEFT, None),
    "on_depth_fail": shader("depth_test(never), stencil(always, keep, keep, replace)", LEFT, None),
    "masked": shader("stencil(equal, keep, keep, keep)"),
    "back": shader("stencil(never, keep, keep, keep), stencil_back(always, keep, keep, keep)"),
    "front": shader("stencil(never, keep, keep, keep), stencil_back(always, keep, keep, keep)", MIRRORED),
    "faded": shader("", color="vec4(0, 1, 0, at.x < 0 ? 1 : 0)"),
    "covered": shader("alpha_to_coverage", color="vec4(0, 1, 0, at.x < 0 ? 1 : 0)"),
    "outline": shader("polygon_mode(line)", "at * 0.875, 0.5"),
    "block": shader(
        color="grass.albedo.Sample(at) * grass.tint",
        declarations="""
            struct Layer { albedo: sampler2D, tint: vec4 = vec4(1, 0, 1, 1) }
            [set(1)] external { grass: block[Layer] }
        """,
    ),
}
#: The shaders that are drawn in turn, and the picture's second row.
ROWS = {
    "red green": "RRRRRRRR",
    "red biased": "GGGGGGGG",
    "red by_slope": "RRRRRRRR",
    "red_slope green_slope": "GGGGGGGG",
    "far": "........",
    "clamped": "GGGGGGGG",
    "depth_only red": "....RRRR",
    "masked": "........",
    "on_pass masked": "GGGG....",
    "on_fail masked": "GGGG....",
    "on_depth_fail masked": "GGGG....",
    "back": "GGGGGGGG",
    "front": "........",
    "faded": "GGGGGGGG",
    "covered": "GGGG....",
    "outline": "G.....GG",
    "red block": "BBBBBBBB",
}


@pytest.fixture(scope="module")
def pictures(tmp_path_factory):
    folder, game = tmp_path_factory.mktemp("drawing"), hosts.ROOT / "samples/game/src"
    files = {"Frame.sl": FRAME, **{f"s/{name}.sl": text for name, text in SHADERS.items()}}
    out = project.built(folder, project.PACKED, '[[shader]]\nsource = "s/*.sl"', files, ["c"])
    sources = [Path(__file__).parent / "hosts/draw.c", game / "gpu.c"]
    hosts.run(*hosts.COMPILERS["gcc"], "-I", out, "-I", game, "-o", folder / "draw", *sources, "-lvulkan")
    with (out / "shaders.pak").open("rb") as pack:
        printed = hosts.run(folder / "draw", *" / ".join(ROWS).split(), stdin=pack, env=hosts.validated(folder))
    assert list(map(len, printed.splitlines())) == [64] * len(ROWS), printed
    return dict(zip(ROWS, printed.splitlines()))


@pytest.mark.parametrize("draws", ROWS)
def test_draws(pictures, draws):
    assert pictures[draws][8:16] == ROWS[draws]
