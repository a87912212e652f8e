"""Whether an argument fits a parameter can be asked without a checker, and agrees with what a call does."""

import itertools

import pytest

from shaderlang.check.expressions.matching import Parameter, fits
from shaderlang.check.predeclared import PREDECLARED
from shaderlang.compiler import Driver
from shaderlang.ir.types import F32, vector
from shaderlang.syntax import ast

TYPES = {name: PREDECLARED[name] for name in ("bool", "i32", "u32", "f16", "f32", "uvec2")} | {"vec2": vector(F32, 2)}
ARGUMENTS = ["1", "1.5", "c", "i", "1u", "1 << i", "~(1 << i)", "c ? 1 : 2", "vec2(1)", "1 << ivec2(i)", "f16(1)"]


def analysed(source):
    driver = Driver(observes=True)
    return driver.analyse(driver.load("shader.sl", content=source), {})


def value_of(text):
    observations = analysed(f"[export] fn F(c: bool, i: i32) {{ let _x = ({text}); }}").observations
    return next(value for span, value in reversed(observations) if isinstance(span, ast.Group))


@pytest.mark.parametrize("argument", ARGUMENTS)
def test_an_argument_fits_just_where_a_call_passes(argument):
    value = value_of(argument)
    for name, type in TYPES.items():
        call = analysed(f"fn G(x: {name}) {{}} [export] fn F(c: bool, i: i32) {{ G({argument}); }}")
        assert fits(value, Parameter(type)) == (call.program is not None), name


def test_a_lenient_parameter_takes_a_scalar_or_another_integer():
    taken = {
        (argument, leniency)
        for argument, leniency in itertools.product(["1u", "ivec2(i)", "i", "vec2(1)"], [None, "scalar", "integer"])
        if fits(value_of(argument), Parameter(TYPES["uvec2"], also_takes=leniency))
    }
    assert taken == {("1u", "scalar"), ("ivec2(i)", "integer")}
