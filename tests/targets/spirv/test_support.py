"""A row of the typed tree's tables that the back end has no answer for is refused where the shader uses it."""

import subprocess
import sys

import pytest

SOURCE = """
[entry(frag)]
fn main([builtin(frag_coord)] p: vec4, [builtin(layer)] n: i32) -> vec4 {
    let wide = f64(p.y);
    return vec4(sin(p.x), f32(wide * 3), f32(n), 1);
}"""

# `Binary` reads the tables when it is defined, so the row must go before that, in a process of its own.
SCRIPT = """
import shaderlang
from shaderlang.ir.builtins import BUILTINS
from shaderlang.ir.operations import FUNCTIONS
from shaderlang.ir.stages import FRAGMENT
from shaderlang.ir.types import F64
from shaderlang.targets.spirv import pool, stages, values
del {row}
try:
    shaderlang.compile_source({source!r})
except shaderlang.CompileError as failure:
    (error,) = failure.diagnostics
    print(error.message, error.span.spelling, sep="\\n")
"""


@pytest.mark.parametrize(
    ("row", "name", "place"),
    [
        ("values.EMITTERS[FUNCTIONS['sin']]", "sin", "sin(p.x)"),
        ("pool.SCALAR_CAPABILITIES[F64]", "f64", "wide"),
        ("stages.MODELS[FRAGMENT]", "frag", "entry(frag)"),
        ("stages.BUILTIN_VARIABLES[BUILTINS['frag_coord']]", "frag_coord", "p"),
        ("stages.BUILTIN_VARIABLES[BUILTINS['layer']][1][FRAGMENT]", "layer", "n"),
    ],
    ids=["operation", "scalar", "stage", "builtin", "builtin in one stage"],
)
def test_a_row_without_an_answer_is_a_located_error(row, name, place):
    printed = subprocess.check_output([sys.executable, "-c", SCRIPT.format(row=row, source=SOURCE)], text=True)
    assert printed.splitlines() == [f"SPIR-V has no `{name}`", place]
