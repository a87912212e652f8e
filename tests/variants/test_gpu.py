"""`--all-variants` on pointers, resources, and mesh, task and ray stages, held to brute force."""

import itertools
import random

import pytest

from shaderlang.compiler import Driver
from tests.variants.test_proof import MANY, MANY_OPTIONS, CountingDriver, check, each_of_many

OPTIONS = "option A: bool = false; option B: bool = false; option C: bool = false;\n"
MODULES = {
    "Nodes.sl": """option A: bool = false; option B: bool = false;
    [export] struct Leaf { [cond(A)] wide: vec4, [offset(B ? 8 : 16)] late: f32 }
    [export] struct Node { next: ptr[Node], leaf: ptr[Leaf] }
    [export] external Heap { first: uniform[ptr[Node]] }"""
}
COMPUTE = "[entry(comp), workgroup(4)] fn Main([builtin(local_invocation_index)] lane: u32)"
TASK = COMPUTE.replace("comp", "task").replace("Main", "Task")
SIZED = "[constant_id(0)] option N: u32 = 4;"


def mesh(body, outputs="vec4", settings="output(triangles), max_vertices(3), max_primitives(1)", more=""):
    return f"[entry(mesh), workgroup(3), {settings}] fn Mesh(mesh: mesh_output[{outputs}]{more}) {{ {body} }}"


def frag(body, settings="", inputs="x: f32"):
    return f"[entry(frag){settings}] fn Shade({inputs}) -> f32 {{ {body} return 1; }}"


SET, WRITE = "mesh.SetCounts(3, 1);", "mesh.SetVertex(0, vec4(0));"
CORNER = "struct Corner { [builtin(position)] p: vec4, x: f32 }"
#: For each code, programs that have it only in the variant with `A`, `B` and `C`.
WRONG_IN_ONE = {
    "invalid-stage-call": [
        mesh(f"const if (!A) {SET} else const if (!B) {SET} const if (C) {WRITE}"),
        mesh(f"const if (A && B) {{ const if (C) mesh.vertices[0].x = 1; }} {SET}"),
        f"fn Start(mesh: mesh_output[vec4]) {{ const if (A) {{ if (B) return; }} {SET} }}"
        f"fn Fill(mesh: mesh_output[vec4]) {{ const if (C) {WRITE} }} {mesh('Start(mesh); Fill(mesh);')}",
        f"fn Start(mesh: mesh_output[vec4]) {{ const if (A) {SET} }}"
        + mesh("const if (B) Start(mesh); if (C) Start(mesh);"),
        mesh(
            f"if (n > 0) {{ {SET} const if (A) return; }} const if (B && C) {WRITE}",
            more=", [builtin(draw_index)] n: u32",
        ),
        frag("const if (A) begin_interlock(); const if (A && !(B && C)) end_interlock();"),
        frag(
            "const if (A) begin_interlock(); const if (B) { if (C && x > 0) return 0; } const if (A) end_interlock();"
        ),
        "fn Lock() { const if (A) begin_interlock(); }" + frag("const if (B) { const if (C) Lock(); }"),
        "[cond(A)]"
        + frag(
            "const if (!B || !C) begin_interlock(); const if (!C || !B) end_interlock();", ", interlock(pixel_ordered)"
        ),
        "pipeline P(x: f32) { vert { return vec4(x); } frag { begin_interlock();"
        "const if (A) { const if (B) { const if (C) return vec4(0); } } end_interlock(); return vec4(1); } }",
        "fn Box() { const if (A) report_hit(1, 0, const_select(B, 1u, 1.0)); }"
        "[entry(intersection)] fn Main() { Box(); const if (C) report_hit(2, 0, 1.0); }",
    ],
    "index-out-of-range": [
        "fn Fill(mesh: mesh_output[vec4]) { const if (A) mesh.vertices[B ? 3 : 2] = vec4(0); }"
        + mesh(f"{SET} Fill(mesh);", settings="output(points), max_vertices(C ? 3 : 4), max_primitives(1)"),
        mesh(f"{SET} const Last: u32 = A && B ? 3 : 2; const if (C) mesh.SetIndices(0, uvec3(0, 1, Last));"),
        mesh(f"{SET} const if (A) {{ const if (B) mesh.SetPrimitive(C ? 1 : 0, 1); }}", "vec4, u32"),
    ],
    "type-mismatch": [
        mesh(
            f"{SET} const if (B) {{ const if (C) mesh.SetIndices(0, uvec3(0)); }}",
            settings="output(const_select(A, lines, triangles)), max_vertices(3), max_primitives(1)",
        ),
    ],
    "stage-mismatch": [
        f"struct Face {{ [cond(A)] id: u32, [cond(!A)] _no: u32 }} {CORNER} {mesh('', 'Corner, Face')}"
        "struct In { x: f32, [cond(A && B && C)] id: u32 }"
        + frag("const if (A && B && C) return f32(it.id);", inputs="it: In"),
        "struct Corner { [builtin(position)] p: vec4, [cond(!B)] x: f32 }"
        f"[cond(A)] {mesh('', 'Corner')} struct Out {{ [builtin(position)] p: vec4, x: f32 }}"
        f"[cond(!A), entry(vert)] fn Vertex() -> Out {{ return Out(); }} [cond(C)] {frag('if (x > 0) discard;')}",
        f"[cond(A)] {TASK} {{ }} [cond(B && C)] {mesh('', more=', it: task_payload[u32]')}",
    ],
    "binding-collision": [
        "external { [aliased(any), binding(0), cond(A)] a: storage[f32],"
        "[aliased(any), binding(0), cond(B)] b: const_select(C, uniform[u32], storage[u32]) }"
        "fn First() -> f32 { const if (A) return a; return 0; }" + frag("const if (B) return First() + f32(b);"),
        "external { [aliased, binding(0), cond(A)] a: sampled2D, [cond(B), binding(C ? 0 : 1)] c: sampled2D }",
    ],
    "invalid-external": [
        "external { a: shader_record[f32], b: shader_record[f32] } fn F() -> f32 { const if (A) return a; return 0; }"
        "[entry(miss)] fn Main(inout it: f32) { const if (B) it = F(); const if (C) it += b; }",
        "[cond(A)] external { [cond(B)] a: const_select(C, input_attachment, sampled2D) }",
    ],
    "invalid-attribute": [
        "[cond(A)] external { [cond(B), attachment_index(0)] a: const_select(C, sampled2D, input_attachment) }",
        "[cond(A)] external { [cond(B), coherent] a: const_select(C, uniform[f32], storage[f32]) }",
        "[entry(comp), workgroup(A && B ? 1 : 4, 1, 1), derivatives(linear), cond(C)] fn Main() { }",
    ],
    "wrong-stage": [
        "external { a: shader_record[f32] } fn F() -> f32 { const if (A) return a; return 0; }"
        + frag("const if (B) { if (C) x = F(); }"),
        "fn F() { const if (A) ignore_hit(); } [entry(const_select(B, miss, any_hit))] fn Main() { const if (C) F(); }",
        f"fn F() {{ const if (A) launch_meshes(uvec3(1)); }} [cond(B)] {COMPUTE} {{ const if (C) F(); }}",
    ],
    "invalid-interface": [
        "struct Face { [cond(A), builtin(point_size)] size: f32, id: u32 }"
        f"[cond(B)] {mesh('', 'vec4, const_select(C, Face, u32)')}",
        f"struct In {{ [cond(A), per_vertex] x: array[f32, B ? 2 : 3], y: f32 }} [cond(C)] {frag('', inputs='it: In')}",
    ],
    "invalid-entry-point": [
        "[cond(A && B), entry(const_select(C, ray_gen, miss))] fn Main(inout it: f32) { }",
    ],
    "invalid-layout": [
        "import Nodes; [cond(C)] external { first: uniform[ptr[Nodes.Node]] }",
        f"import Nodes; {COMPUTE} {{ const if (C) {{ let _first = Nodes.Heap.first; }} }}",
    ],
    "invalid-operands": [
        "struct Run { count: u32, [cond(A)] items: dyn_array[u32] }"
        "[export] fn F(p: ptr[Run]) -> u32 { const if (B) return p[C ? 1 : 0].count; return 0; }",
    ],
    "buffer-access": [
        "[export] fn F(p: ptr[u32, const_select(A, readonly, readwrite)], other: ptr[u32])"
        "{ let q = const_select(B, p, other); const if (C) q[0] = 1; }",
    ],
    "unknown-member": [
        "struct Node { [cond(!A)] x: f32, next: ptr[Node] }"
        "[export] fn F(p: ptr[Node]) -> f32 { let q = p.next; const if (B) { const if (C) return q.x; } return 0; }",
    ],
    "invalid-type": [
        f"{SIZED} struct S {{ a: array[f32, const_select(A, N, 4)], [cond(B)] b: f32 }}"
        "[cond(C)] external { s: storage[S] }",
    ],
    "not-a-value": [
        f"{SIZED} {COMPUTE} {{ let a: array[f32, const_select(A, N, 4)];"
        "const if (B) { const if (C) { let _b = a; } } }",
    ],
    "invalid-instruction": [
        '[spirv("OpGroupNonUniformIAdd")] fn Sum(scope: u32, way: u32, x: u32) -> u32;'
        "[export] fn F(x: u32) -> u32 { const Way: u32 = A && B ? 99 : 0; const if (C) x = Sum(3, Way, x); return x; }",
    ],
    "missing-return": [
        "fn F() -> f32 { const if (!A) ignore_hit(); const if (!B) accept_hit_and_end(); const if (!C) return 1; }"
        "[entry(any_hit)] fn Main(inout it: f32) { it = F(); }",
    ],
    "divergent-barrier": [
        f"{TASK} {{ let n = 0u; const if (A) n = lane; const if (B) {{ if (n > 0) return; }}"
        "const if (C) launch_meshes(uvec3(1)); }",
        mesh(
            f"let n = 0u; const if (A) n = lane; const if (B) {{ if (n > 0) return; }} const if (C) {SET}",
            more=", [builtin(local_invocation_index)] lane: u32",
        ),
    ],
}


def places(diagnostics, keep):
    return {(each.code, each.span.source.name, each.span.start) for each in diagnostics if keep(each)}


def in_each_variant(source, keep):
    driver = Driver(MODULES.get)
    unit = driver.load("shader.sl", content=source)
    return [
        places(driver.analyse(unit, dict(zip("ABC", values))).diagnostics, keep)
        for values in itertools.product(["false", "true"], repeat=3)
    ]


@pytest.mark.parametrize(
    ("code", "program"),
    [
        pytest.param(code, program, id=f"{code} {number}")
        for code, programs in WRONG_IN_ONE.items()
        for number, program in enumerate(programs)
    ],
)
def test_finds_the_one_variant_that_is_wrong(code, program):
    def keep(each):
        return each.code == code or each.severity == "error"

    *right, wrong = in_each_variant(OPTIONS + program, keep)
    assert not any(right) and [each[0] for each in wrong] == [code]
    assert places(check(OPTIONS + program, driver=Driver(MODULES.get)), keep) == wrong


def random_body(rng, simple, count, depth=0):
    def statement():
        if depth == 2 or rng.random() < 0.15:
            return rng.choice(simple)
        option = rng.choice(["", "", "!"]) + rng.choice("ABC")
        head = rng.choice([*[f"const if ({option})"] * 4, f"if ({option})", "if (n > 1)", "for _i in 0u -> n"])
        return f"{head} {{ {random_body(rng, simple, 1, depth + 1)} }}"

    return " ".join(statement() for _ in range(count))


def random_mesh(rng):
    simple = [SET, SET, WRITE, "mesh.vertices[2].x = 1;", "return;"]
    start = rng.choice(["", "", SET])
    body = f"{random_body(rng, simple, 1)} {start} {random_body(rng, [*simple, *['Help(mesh, n);'] * 3], 3)}"
    helper = f"fn Help(mesh: mesh_output[vec4], n: u32) {{ {random_body(rng, simple, 2)} }}"
    return helper + mesh(body, more=", [builtin(draw_index)] n: u32")


def random_interlock(rng):
    def guard():
        return rng.choice(["", "const if (A)", "const if (A)", "const if (A || B && C)"])

    first, second, third = [random_body(rng, ["return 0;", "discard;", *["x += 1;"] * 5], 1) for _ in range(3)]
    body = f"{first} {guard()} begin_interlock(); {second} {guard()} end_interlock(); {third}"
    return frag(body, inputs="x: f32, n: u32")


@pytest.mark.parametrize("make", [random_mesh, random_interlock])
def test_the_order_of_calls_agrees_with_brute_force(make):
    def keep(each):
        return each.severity == "error"

    right = hidden = 0
    for seed in range(40):
        source = OPTIONS + make(random.Random(seed))
        first, *others = in_each_variant(source, keep)
        expected, found = first.union(*others), places(check(source), keep)
        # Of several errors in the order of one entry point's calls, it may show only some.
        assert found <= expected and bool(found) == bool(expected), f"seed {seed}\n{source}"
        right += not expected
        hidden += bool(expected) and not first
    assert right > 5 and hidden > 5


VARYINGS = f"struct V {{ [builtin(position)] p: vec4, {each_of_many('[cond(O#)] f#: f32,')} }}"
WRITES = each_of_many("const if (O#) mesh.vertices[0].f# = 1;")
RIGHT_IN_FORTY = {
    "a mesh": VARYINGS + mesh(f"{SET} {WRITES}", "V"),
    "counts by an option": VARYINGS + mesh(f"const if (O1) {SET} else mesh.SetCounts(2, 1); {WRITES}", "V"),
    "an interlock": VARYINGS
    + frag(
        f"let x = 0.0; const if (O1) begin_interlock(); {each_of_many('const if (O#) x += it.f#;')}"
        "const if (O1) end_interlock(); if (x > 0) discard;",
        inputs="it: V",
    ),
    "derivatives in compute": f"shared x: f32; [derivatives(linear)] {COMPUTE}"
    f"{{ {each_of_many('const if (O#) x = ddx(x);')} }}",
    "aliases": f"external {{ {each_of_many('[cond(O#), aliased, binding(0)] t#: sampled2D,')} }}",
    "a ring of pointers": "".join(f"struct S{i} {{ [cond(O{i})] x: f32, next: ptr[S{(i + 1) % 40}] }}" for i in MANY)
    + "external { first: uniform[ptr[S0]] }",
}


@pytest.mark.parametrize("shape", RIGHT_IN_FORTY)
def test_forty_independent_options_need_few_variants(shape):
    driver = CountingDriver()
    assert check(MANY_OPTIONS + RIGHT_IN_FORTY[shape], driver=driver) == []
    assert driver.analysed < 100


def test_names_the_few_of_forty_that_write_a_mesh_too_early():
    body = f"const if (!O7 || !O31) {SET} const if (O12) mesh.vertices[0].f12 = 1;"
    (error,) = check(MANY_OPTIONS + VARYINGS + mesh(body, "V"))
    assert error.message == "this writes to the mesh before `SetCounts`, with `O7=true`, `O12=true` and `O31=true`"
