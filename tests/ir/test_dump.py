"""The dump of every kind of node."""

from pathlib import Path

from shaderlang.compiler import Driver
from shaderlang.ir import tree
from shaderlang.ir.dump import dump
from shaderlang.ir.visitor import Traverser
from shaderlang.targets import Settings
from tests.support.snapshots import expect_snapshot
from tests.support.tree import program_of

SOURCE = """
enum Mode { Off, On }
struct Pair { a: i32, b: f32 }
[constant_id(0)] option Count: u32 = 8;
external { pairs: storage[dyn_array[Pair]], mode: uniform[Mode], albedo: sampler2D }
let total = 0.5;

fn Next(inout n: i32, out done: bool) -> i32 { n += 1; done = n > 2; return n; }

fn Values(n: i32, v: vec2) -> f32
{
    let done = false;
    let pair = Pair(b: f32(Next(inout n, out done)), a: n);
    let halves = vec2[f16](1.5, 2) * f16(0.25);
    let parts = (v * 2).yx + mat2(v.x)[n] + v.xx;
    debug_print("n = {}", n);
    return done && n > 0 ? pair.b + f32(halves.x) : parts.x + f32(bitcast[u32](v.y) & Count) + f32(f64(v.x) * 2);
}

fn Statements(n: i32)
{
    if (n == 0) return; else if (n == 1) discard; else total = -total;
    [unroll(never)] for i in 0 -> n
    {
        switch (n) { case 1, 2: { continue; } default: { pairs[i] = Pair(1, 2); } }
        let n = i;
        while (true) { if (mode == Mode.On || n > 3) break; }
    }
}

[entry(frag)] fn Main(uv: vec2) -> vec4
{
    let bins: array[i32, 256];
    Statements(bins[pairs[0].a]);
    return albedo.Sample(uv) * Values(1, uv);
}
"""


class Kinds(Traverser):
    def __init__(self, functions):
        self.found = set()
        for function in functions:
            self.body(function.body)

    def value(self, node):
        self.found |= {type(node), *[type(step) for step in getattr(node, "path", ())]}
        super().value(node)

    def statement(self, node):
        self.found.add(type(node))
        super().statement(node)


def test_every_kind_of_node_is_dumped():
    """Only passes make some kinds, so the tree is also shown as HLSL's last pass leaves it."""
    modules = []
    driver = Driver(observers=[lambda _, module: modules.append(module.reached())])
    program = driver.analyse(driver.load("shader.sl", content=SOURCE), {}).program
    driver.emit(program, program.entry_points, "hlsl", Settings())
    first, last = modules[0], modules[-1]
    kinds = {*tree.Value.__subclasses__(), *tree.Statement.__subclasses__(), tree.ByteOffset}
    assert {kind for kind in kinds if kind.__module__ == tree.__name__} - Kinds([*first, *last]).found == set()
    expect_snapshot(Path(__file__).with_name("dump.txt"), f"--- linked\n{dump(first)}\n--- lowered\n{dump(last)}")


def test_functions_and_structs_that_share_a_name_are_told_apart():
    source = "struct Box { n: i32 } fn Open(box: Box) -> i32 { return box.n; }"
    source += "let n = 0; [entry(comp), workgroup(1)] fn Main() { n = Open(Box(1)); }"
    text = dump([function for _ in range(2) for function in program_of(source).entry_points[0].functions])
    assert "fn Open(box: Box) -> i32" in text
    assert "fn Open#2(box: Box#2) -> i32" in text
    assert "Open#2(Box#2(n: 1));" in text
