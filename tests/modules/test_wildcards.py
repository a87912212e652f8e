"""Names that come through a chain of `[export] import *`."""

import pytest

import shaderlang

MAIN = "option On: bool = false; import * from Top; [entry(frag)] fn Main() -> f32 { return Value; }"
FILES = {"Top.sl": "[export] import * from Middle;", "Bottom.sl": "[export] const Value = 1.25;"}


def compiled(middle, **more):
    files = FILES | {"Middle.sl": f"option On: bool = false; {middle}"} | more
    return shaderlang.Compiler(loader=files.get).compile_source(MAIN, target="wgsl").code


@pytest.mark.parametrize(
    ("middle", "value"),
    [
        ("[export] import * from Bottom;", "1.25"),
        ("[export(!On)] import * from Bottom;", "1.25"),
        ("[export] import * from Bottom; const Value = 2.25;", "1.25"),
        ("[export] import * from Bottom; [export] const Value = 2.25;", "2.25"),
        ("[export] import * from Bottom; [export, cond(On)] const Value = 2.25;", "1.25"),
        ("[export] import * from Bottom; [export] import * from Side;", "1.25"),
    ],
)
def test_is_passed_on(middle, value):
    assert value in compiled(middle, **{"Side.sl": "[export] import * from Bottom;"})


@pytest.mark.parametrize(
    "middle",
    [
        "import * from Bottom;",
        "[export(On)] import * from Bottom;",
        "const if (On) [export] import * from Bottom;",
        "[export] import *, Value as Other from Bottom;",
    ],
)
def test_is_held_back(middle):
    with pytest.raises(shaderlang.CompileError) as caught:
        compiled(middle)
    assert [each.code for each in caught.value.diagnostics if each.severity == "error"] == ["unknown-name"]
