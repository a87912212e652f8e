"""Whatever constant propagation claims of a random function's result, the evaluator gives for every argument."""

import random

from shaderlang.ir.analysis.call_graph import reached_from
from shaderlang.ir.analysis.effects import Effects
from shaderlang.ir.evaluate.evaluator import Evaluator
from shaderlang.link.known_parts import outcome_of
from tests.support.targets import analyse

PARTS = ["v.x", "v.y", "v.z", "v.w", "s.p", "s.q.x", "s.q.y", "a"]
TESTS = ["x > 0", "x > 1", "x < 2", "v.x == 1", "s.p == 0", "a == v.w"]


def condition(rng):
    return rng.choice(TESTS) + rng.choice(["", "", f" && {rng.choice(TESTS)}", " || Turn(x, inout v, out a)"])


def number(rng):
    return rng.choice(["0.0", "1.0", "1.0", rng.choice(PARTS), f"({condition(rng)} ? 1.0 : {rng.choice('01')}.0)"])


def block(rng, depth, jumps):
    ending = rng.choice(jumps) if rng.random() < 0.15 else ""
    return f"{{ {' '.join(statement(rng, depth, jumps) for _ in range(rng.randint(1, 2)))} {ending} }}"


def statement(rng, depth, jumps):
    kind = rng.random() if depth else 0
    if kind < 0.4:
        return f"{rng.choice(PARTS)} = {number(rng)};"
    if kind < 0.8:
        otherwise = rng.choice(["", f"else {block(rng, depth - 1, jumps)}"])
        return f"if ({condition(rng)}) {block(rng, depth - 1, jumps)} {otherwise}"
    if kind < 0.9:
        return f"for _i in 0 -> i32(x) {block(rng, depth - 1, [*jumps, 'break;', 'continue;'])}"
    arms = [block(rng, depth - 1, [*jumps, "break;"]) for _ in range(2)]
    return f"switch (i32({rng.choice(['x', *PARTS])})) {{ case 1: {arms[0]} default: {arms[1]} }}"


def program(rng):
    leave = "return vec4(v.x, v.w, s.p, a);"
    return f"""
    struct S {{ p: f32, q: vec2 }}
    fn Turn(x: f32, inout v: vec4, out a: f32) -> bool
    {{
        if (x > 1) {{ v.{rng.choice("xyzw")} = x > 2 ? 0 : 1; a = {rng.choice("01")}; }}
        return x > 2;
    }}
    [export] fn Result(x: f32) -> vec4
    {{
        let v = vec4(1); let s = S(1, vec2(0)); let a = 0.0;
        {statement(rng, 3, [leave])} {statement(rng, 2, [leave])}
        {leave}
    }}"""


def test_what_is_known_holds_for_every_argument():
    claims = doubts = 0
    for seed in range(250):
        source = program(random.Random(seed))
        functions = analyse(source).functions
        (signature,) = [each for each in functions if each.name == "Result"]
        reached, known = reached_from(signature, functions), {}
        for function in reached:
            known[function.signature] = function, outcome_of(function, known.__getitem__, Effects(reached))
        claimed = known[signature][1].result or [None] * 4
        for x in (0.0, 1.0, 2.0, 3.0):
            actual = Evaluator(functions.__getitem__).run(functions[signature], {signature.parameters[0]: x})
            assert all(claim in (None, value) for claim, value in zip(claimed, actual)), f"x = {x}\n{source}"
        doubts += claimed.count(None)
        claims += 4 - claimed.count(None)
    assert claims > 300 and doubts > 100
