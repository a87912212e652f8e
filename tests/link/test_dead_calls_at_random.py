"""A random entry point gives the same result, and has the same effects in their order, with its dead code and without.

`python -m tests.link.test_dead_calls_at_random 5000` tries that many.
"""

import random
import sys

from shaderlang.ir.evaluate.evaluator import Evaluator
from shaderlang.ir.validate import validate
from tests.support.targets import analyse

PARTS = ["v.x", "v.y", "v.w", "s.p", "s.q.x", "s.q.y", "t.p", "t.q[1]", "a", "b", "row[0]", "row[i32(x > 1)]"]
VARIABLES = "let t = S(1, vec2(0)); let a = 0.0; let b = x; let row = array(1.0, x);"
HEAD = """
struct S { p: f32, q: vec2 }
let log = 0u;
fn Note(n: f32) -> f32 { log = log * 31 + u32(n) + 1; return n; }
fn Yes() -> bool { return true; }
fn Turns(n: i32) -> f32 { let sum = 0.0; for _i in 0 -> n { sum += 1; } return sum; }
"""


class Writer:
    """Writes the body of a function that may call the first `callees` of those before it."""

    def __init__(self, rng, callees):
        self.rng, self.callees = rng, callees

    def pick(self, *choices):
        choice = self.rng.choice(choices)
        return choice() if callable(choice) else choice

    def part(self):
        return self.rng.choice(PARTS)

    def call(self):
        if not self.callees:
            return f"S({self.part()}, vec2({self.part()}, 1))"
        given = self.pick("s", "t", lambda: f"S({self.number()}, vec2(1, {self.part()}))")
        return f"F{self.rng.randrange(self.callees)}({self.number()}, {given}, inout v, out {self.pick('a', 's.p')})"

    def number(self):
        return self.pick(
            *["0.0", "1.0", "Turns(1)", self.part, self.part, self.part],
            lambda: f"Note({self.part()})",
            lambda: f"{self.call()}.{self.pick('p', 'q.x', 'q.y')}",
            lambda: f"({self.condition()} ? {self.number()} : {self.part()})",
            lambda: f"(v * {self.part()} + vec4(s.q, t.q)).{self.pick('x', 'w')}",
        )

    def condition(self):
        return self.pick(
            *["x > 1", "Yes()", "!Yes()", lambda: f"{self.part()} == 1", lambda: f"{self.number()} > 0"],
            lambda: f"({self.condition()} {self.pick('&&', '||')} {self.condition()})",
        )

    def block(self, depth, jumps):
        ending = self.rng.choice(jumps) if self.rng.random() < 0.2 else ""
        return f"{{ {self.statements(depth - 1, jumps)} {ending} }}"

    def statements(self, depth, jumps):
        return " ".join(self.statement(depth, jumps) for _ in range(self.rng.randint(1, 3)))

    def statement(self, depth, jumps):
        if depth and self.rng.random() < 0.3:
            # A part is known, may be changed, and then decides an effect.
            part = self.pick("a", "s.p", "v.x")
            change = self.pick(
                f"if (x > 1) {part} = 0;",
                f"if (x > 1) {{ b = 1; }} else {part} = 0;",
                lambda: f"if ({self.call()}.p > 0) b = 1;",
                lambda: self.statement(depth - 1, jumps),
            )
            return f"{part} = 1; {change} if ({part} == 1) b = Note(3);"
        if not depth or self.rng.random() < 0.6:
            return self.pick(
                lambda: f"{self.part()} {self.pick('=', '=', '+=')} {self.number()};",
                lambda: f"{self.pick('a', 'b')} = {self.number()};",
                lambda: f"b = {self.number()} + 2; {self.part()} += Note(b); b = {self.part()};",
                lambda: f"{self.pick('s', 't')} = {self.call()};",
                lambda: f"v.wx = vec2({self.number()}, {self.part()});",
                lambda: f"{{ let _unused = {self.call()}; }}",
            )
        return self.pick(
            lambda: f"if ({self.condition()}) {self.block(depth, jumps)}",
            lambda: f"if ({self.condition()}) {self.block(depth, jumps)} else {self.block(depth, jumps)}",
            lambda: f"for _i in 0 -> i32(min({self.part()}, 2)) {self.block(depth, [*jumps, 'break;', 'continue;'])}",
            lambda: (
                f"switch (i32({self.number()})) {{ case 1: {self.block(depth, [*jumps, 'break;'])} "
                f"default: {self.block(depth, [*jumps, 'break;'])} }}"
            ),
        )


def program(rng):
    source = HEAD
    for index in range(2):
        writer = Writer(rng, index)
        leave = f"return {writer.pick('s', 't', writer.call)};"
        head = f"fn F{index}(x: f32, s: S, inout v: vec4, out o: f32) -> S"
        source += f"{head} {{ {VARIABLES} {writer.statements(2, [leave])} o = {writer.part()}; {leave} }}\n"
    writer = Writer(rng, 2)
    leave = f"return vec4({writer.part()}, {writer.part()}, {writer.part()}, {writer.number()});"
    body = f"let v = vec4(1); let s = S(x, vec2(1)); {VARIABLES} {writer.statements(2, [leave])} {leave}"
    return source + f"[entry(frag)] fn Main(x: f32) -> vec4 {{ {body} }}"


class Run(Evaluator):
    def __init__(self, entry, x):
        super().__init__({each.signature: each for each in entry.functions}.__getitem__)
        self.private = dict.fromkeys(entry.as_written.globals, 0)
        result = self.run(entry.function, {entry.function.signature.parameters[0]: x})
        self.outcome = repr((result, list(self.private.values())))

    def variables_of(self, place):
        return self.private if place.root.space == "private" else super().variables_of(place)


def simplified_among(seeds):
    count = 0
    for seed in seeds:
        source = program(random.Random(seed))
        (entry,) = analyse(source).entry_points
        count += entry is not entry.as_written
        for function in entry.functions:
            validate(function)
        for x in (0.0, 1.0, 2.0):
            assert Run(entry, x).outcome == Run(entry.as_written, x).outcome, f"seed {seed}, x = {x}\n{source}"
    return count


def test_dead_code_makes_no_difference():
    assert simplified_among(range(40)) > 25


if __name__ == "__main__":
    print(simplified_among(range(int(sys.argv[1]))), "were simplified")
