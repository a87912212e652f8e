"""Every diagnostic of a whole program has a rule, and every rule is found in the one variant that breaks it."""

import itertools
import random

import pytest

from shaderlang import limits
from shaderlang.check.program import check_program
from shaderlang.compiler import Driver
from shaderlang.link import linker
from shaderlang.variants.exploration import EXPLORED
from shaderlang.variants.rules import RULES
from tests.support.reporters import codes_reported_by, reached_from, unwrapped
from tests.variants.programs import random_kernel
from tests.variants.test_proof import MANY, MANY_OPTIONS, CountingDriver, check, each_of_many

STOPS = {unwrapped(each) for each in EXPLORED}
WITHIN_EXPLORED = set(reached_from(EXPLORED, ()))


def unlisted(rules):
    functions = reached_from([check_program, linker.link], STOPS | {unwrapped(rule.check) for rule in rules})
    return [f"{each.__module__}.{each.__qualname__}" for each in functions if codes_reported_by(each)]


def test_nothing_reports_but_a_rule_or_an_explored_query():
    assert unlisted(RULES) == [], "give each a row in shaderlang/variants/rules.py"


@pytest.mark.parametrize("rule", RULES, ids=lambda rule: rule.codes[0])
def test_a_rule_is_missed_when_it_is_left_out_and_lists_its_codes(rule):
    assert unlisted([each for each in RULES if each is not rule])
    reported = set().union(*map(codes_reported_by, reached_from([rule.check], WITHIN_EXPLORED)))
    assert reported - {"?"} == set(rule.codes)


FRAGMENT = "[entry(frag)] fn Main() -> f32 {{ {} return 1; }}"
MESH = (
    "[entry(mesh), workgroup(1), output(triangles), max_vertices(3), max_primitives(1)]"
    "fn Main(mesh: mesh_output[vec4]{}) {{ {} }}"
)
CHAIN = "".join(f"fn G{i}[T](x: T) {{ G{i + 1}(x); }}\n" for i in range(limits.NESTING))
MODULES = {
    "Util.sl": "[export] const One = 1;",
    "Far/Util.sl": "[export] const Two = 2;",
    "Far/Other.sl": "import Two from Util; [export] const Three = Two + 1;",
    "Typed.sl": "option Level: f32 = 1;",
    "Usual.sl": "option Level: i32 = 2;",
}
#: For each rule with suspects and each of its codes, a program that has it only with `A` and `B`.
BROKEN = {
    ("recursion", "recursion"): "[export] fn F() { const if (A) G(); } fn G() { const if (B) F(); }",
    ("stage_rules_broken", "wrong-stage"): "fn F() { const if (A) workgroup_barrier(); }"
    + FRAGMENT.format("const if (B) F();"),
    ("stage_rules_broken", "invalid-external"): "external { a: push_constant[f32], b: push_constant[f32] }"
    + FRAGMENT.format("const if (A) return a; const if (B) return b;").replace("return a", "if (a > 0) return 0"),
    ("host_rules_broken", "needs-gpu"): "fn F(x: f32) -> f32 { const if (A) x = fwidth(x); return x; }"
    "[host] fn G(x: f32) -> f32 { const if (B) x = F(x); return x; }",
    ("host_rules_broken", "declaration-cycle"): "fn F() -> f32 { const if (A) return b; else return 1; }"
    "external { a: uniform[f32] = F(), b: uniform[f32] = const_select(B, a, 2) }",
    ("stages_left_out", "wrong-stage"): "[stages(vert)] external { a: uniform[f32] }"
    "fn F() -> f32 { const if (A) return a; else return 1; }" + FRAGMENT.format("const if (B) if (F() > 0) return 0;"),
    ("entry_names", "duplicate-name"): f"[cond(A)] {FRAGMENT.format('')} [cond(B)] {FRAGMENT.format('')}",
    ("stage_mismatches", "stage-mismatch"): "struct Out { [builtin(position)] p: vec4, [cond(!A)] x: f32 }"
    "[entry(vert)] fn Vertex() -> Out { return Out(); }"
    "struct In { [cond(B)] x: f32 } [entry(frag)] fn Main(it: In) -> f32 { const if (B) return it.x; else return 0; }",
    ("payload_mismatches", "stage-mismatch"): "[entry(task), workgroup(1)]"
    "fn Task(it: task_payload[const_select(A, f32, u32)]) {}"
    + f"[cond(B)] {MESH.format(', it: task_payload[u32]', '')}",
    ("protocols_broken", "invalid-stage-call"): MESH.format(
        "", "const if (A) mesh.SetCounts(3, 1); const if (B) mesh.SetCounts(0, 0);"
    ),
    ("protocols_broken", "index-out-of-range"): MESH.format("", "const if (A) mesh.SetCounts(B ? 4 : 3, 1);"),
    ("protocols_broken", "type-mismatch"): MESH.format(
        "", "mesh.SetCounts(3, 1); const if (A) mesh.SetIndices(0, const_select(B, uvec2(0), uvec3(0)));"
    ),
    ("deep_pointers", "limit-exceeded"): "struct Chain[const N: u32] { [cond(A)] next: ptr[Chain[N + 1]], x: f32 }"
    "[cond(B)] external { first: uniform[ptr[Chain[0]]] }",
    ("option_conflicts", "option-conflict"): "const if (A) option Level: i32 = 1; const if (B) import * from Typed;",
    ("option_conflicts", "option-defaults-differ"): "const if (A) option Level: i32 = 1;"
    "const if (B) import * from Usual;",
    ("binding_conflicts", "duplicate-name"): "[cond(A)] external N { t: sampler2D }"
    "[cond(B)] external { N_t: sampler2D }",
    ("mixed_aliases", "binding-collision"): """
        external { [aliased(any), binding(0)] a: uniform[f32], [aliased(any), binding(0)] b: storage[f32] }
        [entry(comp), workgroup(1)] fn Main() { const if (A) b = 1; const if (B) { let _a = a; } }""",
    ("binding_conflicts", "binding-collision"): "[cond(A)] external { a: sampler2D }"
    "[cond(B)] external { [binding(0)] b: sampler2D }",
    ("binding_conflicts", "invalid-external"): "[auto_binding(!A)] external { [cond(B)] a: sampler2D }",
    ("ambiguous_modules", "ambiguous-module"): "const if (A) import * from Util; const if (B) import * from Far.Other;",
    ("deep_generics", "limit-exceeded"): f"{CHAIN.replace('G5(x);', 'const if (A) G5(x);')}"
    f"fn G{limits.NESTING}[T](x: T) {{}} {FRAGMENT.format('const if (B) G0(1);')}",
    ("divergent_barriers", "divergent-barrier"): "fn Wait(n: u32) { const if (B) { if (n > 1) workgroup_barrier(); } }"
    "[entry(comp), workgroup(4)] fn Main([builtin(local_invocation_index)] lane: u32)"
    "{ let n = lane; const if (!A) n = 0; Wait(n); }",
}


@pytest.mark.parametrize(
    ("rule", "code"), [(rule.suspects.__name__, code) for rule in RULES if rule.suspects for code in rule.codes]
)
def test_a_rule_is_found_in_the_one_variant_that_breaks_it(rule, code):
    source = f"option A: bool = false; option B: bool = false;\n{BROKEN[rule, code]}"
    driver = Driver(MODULES.get)
    unit = driver.load("shader.sl", content=source)
    for options in ({}, {"A": "true"}, {"B": "true"}):
        assert code not in [each.code for each in driver.analyse(unit, options).diagnostics]
    (found,) = [each for each in driver.check_all_variants(unit, {}) if each.code == code]
    assert found.message.endswith("with `A=true` and `B=true`")


@pytest.mark.parametrize(
    ("declaration", "code"),
    [
        ("[cond(A), set(nothing)] external {}", "unknown-name"),
        ("const if (A) [requires(nothing)] option B: bool = false;", "unknown-name"),
    ],
)
def test_finds_an_error_in_a_declaration_that_nothing_names(declaration, code):
    (error,) = check(f"option A: bool = false; {declaration}")
    assert error.code == code and error.message.endswith("with `A=true`")


def test_finds_a_warning_that_another_statement_hides_in_other_variants():
    body = "const if (A) { x = 2; } x *= 2; return 1;"
    (warning,) = check(f"option A: bool = false; [entry(frag)] fn Main(x: f32) -> f32 {{ {body} }}")
    assert warning.code == "unused-write" and warning.message.endswith("with `A=true`")


def divergent(diagnostics):
    return {each.span.start for each in diagnostics if each.code == "divergent-barrier"}


def test_divergent_barriers_agree_with_brute_force():
    only_in_some = 0
    for seed in range(60):
        source, driver = random_kernel(random.Random(seed)), Driver()
        unit = driver.load("shader.sl", content=source)
        space = driver.option_space(unit, {})
        each = [
            divergent(driver.analyse(unit, dict(zip(space, values))).diagnostics)
            for values in itertools.product(*space.values())
        ]
        assert divergent(check(source)) == set().union(*each), f"seed {seed}\n{source}"
        only_in_some += set().union(*each) != each[0]
    assert only_in_some > 5


KERNEL = f"""{MANY_OPTIONS}shared tile: array[u32, 64];
[entry(comp), workgroup(64)] fn Main([builtin(local_invocation_index)] lane: u32)
{{
    let x = lane; let n = 4u;
    {each_of_many("const if (O#) x += #;")}
    EXTRA
    for i in 0 -> n {{ if (lane < i) tile[lane] = x; workgroup_barrier(); }}
}}"""


def test_a_barrier_that_nothing_divergent_decides_takes_no_search():
    driver = CountingDriver()
    assert check(KERNEL.replace("EXTRA", ""), driver=driver) == []
    assert driver.analysed == 1


@pytest.mark.parametrize(
    "extra",
    ["let m = 0u; const if (O7) m = lane; const if (O31) n = m;", "const if (O7 && O31) n = x;"],
    ids=["few options decide", "forty options decide"],
)
def test_finds_the_divergent_barrier_among_forty_options(extra):
    found = [each for each in check(KERNEL.replace("EXTRA", extra)) if each.code == "divergent-barrier"]
    assert len(found) == 1 and "`O7=true`" in found[0].message and "`O31=true`" in found[0].message


def test_a_barrier_that_is_only_suspected_does_not_fail_the_proof():
    assert check(KERNEL.replace("EXTRA", "n = x; n = 4;")) == []


@pytest.mark.parametrize("values", ["0, 4", "0, 2, 4"])
def test_a_field_whose_type_needs_its_cond_does_not_make_the_others_multiply(values):
    driver = CountingDriver()
    source = f"""{MANY_OPTIONS}[values({values})] option Lights: u32 = 4;
    struct S {{ {each_of_many("[cond(O#)] f#: f32,")} [cond(Lights > 0)] lights: array[vec4, Lights] }}
    external {{ s: uniform[S] }}
    [entry(frag)] fn Main(x: f32) -> f32
    {{
        {each_of_many("const if (O#) x += s.f#;")}
        const if (Lights > 0) x += s.lights[0].x;
        return x;
    }}"""
    assert check(source.replace("struct S {", "struct S { base: f32,"), driver=driver) == []
    assert driver.analysed < 4 * len(MANY)
