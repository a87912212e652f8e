"""`shc check --all-variants`."""

import itertools
import random

import pytest

import shaderlang
from shaderlang import limits
from shaderlang.cli import main
from shaderlang.compiler import Driver
from tests.support.long import long
from tests.variants.programs import random_program, random_project

MANY = range(40)
MANY_OPTIONS = "".join(f"option O{i}: bool = false;\n" for i in MANY)


class CountingDriver(Driver):
    analysed = 0

    def analyse(self, *arguments):
        self.analysed += 1
        return super().analyse(*arguments)


def check(source, fixed=None, driver=None):
    driver = driver or Driver()
    return driver.check_all_variants(driver.load("shader.sl", content=source), fixed or {})


def errors(diagnostics):
    return [each for each in diagnostics if each.severity == "error"]


def brute_force(source, driver=None):
    driver = driver or Driver()
    unit = driver.load("shader.sl", content=source)
    space = driver.option_space(unit, {})
    variants = [dict(zip(space, values)) for values in itertools.product(*space.values())]
    permitted = [options for options in variants if driver.permits(unit, options)]
    return {
        (each.code, each.line, each.column) for o in permitted for each in errors(driver.analyse(unit, o).diagnostics)
    }


def test_agrees_with_brute_force():
    codes, clean = set(), 0
    for seed in range(80):
        source = random_program(random.Random(seed))
        expected = brute_force(source)
        found = {(each.code, each.line, each.column) for each in errors(check(source))}
        assert found <= expected, f"seed {seed}\n{source}"
        # Of several cycles or clashes it may show only some, but it misses no kind of error.
        assert {code for code, _, _ in found} == {code for code, _, _ in expected}, f"seed {seed}\n{source}"
        codes |= {code for code, _, _ in expected}
        clean += not expected
    assert clean > 15
    assert codes >= {"binding-collision", "wrong-stage", "recursion", "missing-return", "invalid-external"}


@pytest.mark.parametrize("seed", [8, 12, 35, 42, *map(long, [0, 20, 23, 28, 29, 31])])
def test_agrees_with_brute_force_across_modules_types_and_fields(seed):
    files = random_project(random.Random(seed))
    found = errors(check(files["shader.sl"], driver=Driver(files.get)))
    assert {(each.code, each.line, each.column) for each in found} == brute_force(files["shader.sl"], Driver(files.get))


def each_of_many(text):
    return "".join(text.replace("#", str(i)) + "\n" for i in MANY)


FIELDS = f"struct S {{ base: f32, {each_of_many('[cond(O#)] f#: f32,')} }}\n"
FORTY = {
    "one block": f"external {{ {each_of_many('[cond(O#)] t#: sampler2D,')} }}\n"
    "[entry(frag)] fn Main(x: f32) -> f32 {\n"
    f"{each_of_many('const if (O#) x += t#.Sample(x.xx).x;')} EXTRA return x; }}",
    "fields built from what only their option has": f"{FIELDS}{each_of_many('[cond(O#)] const K# = 1.0;')}"
    f"[entry(frag)] fn Main(x: f32) -> f32 {{ {each_of_many('x += S(f#: K#).base;')} EXTRA return x; }}",
    "fields": FIELDS + "external { s: uniform[S] }\n"
    f"[entry(frag)] fn Main(x: f32) -> f32 {{ {each_of_many('const if (O#) x += s.f#;')} EXTRA return x; }}",
    "cases": "[entry(frag)] fn Main(x: f32) -> f32 { switch (i32(x)) {\n"
    f"{each_of_many('case #: { const if (O#) x += 1; }')} default: {{}} }} EXTRA return x; }}",
    "early returns": "[entry(frag)] fn Main(x: f32) -> f32 {\n"
    f"{each_of_many('if (O# && x > #) return 0;')} EXTRA if (x > 0) return x; else return -x; }}",
    "functions": "".join(f"fn F{i}(x: f32) -> f32 {{ const if (O{i}) return x * {i}; return x; }}\n" for i in MANY)
    + f"[entry(frag)] fn Main(x: f32) -> f32 {{\n{''.join(f'x = F{i}(x);' for i in MANY)}\nEXTRA return x; }}",
    "one body": "[entry(frag)] fn Main(x: f32) -> f32 {\n"
    + "".join(f"const if (O{i}) {{ let t = x * {i}; if (t > 1) discard; x += t; }}\n" for i in MANY)
    + "EXTRA return x; }",
    "a chain of values": "[entry(frag)] fn Main(x: f32) -> f32 {\n"
    + "".join(f"let x = O{i} ? x * {i} : x;\n" for i in MANY)
    + "EXTRA return x; }",
    "resources": "".join(f"[cond(O{i})] external {{ t{i}: sampler2D }}\n" for i in MANY)
    + "".join(f"[cond(O{i})] fn F{i}(x: f32) -> f32 {{ return t{i}.Sample(x.xx).x; }}\n" for i in MANY)
    + "[entry(frag)] fn Main(x: f32) -> f32 {\n"
    + "".join(f"const if (O{i}) x = F{i}(x);\n" for i in MANY)
    + "EXTRA return x; }",
    "a pipeline": "pipeline P(x: f32) { vert { return vec4(x); } frag {\n"
    + "".join(f"if (O{i}) x += {i};\n" for i in MANY)
    + "EXTRA return vec4(x); } }",
}


@pytest.mark.parametrize("shape", FORTY)
def test_forty_independent_options_need_few_variants(shape):
    driver = CountingDriver()
    assert check(MANY_OPTIONS + FORTY[shape].replace("EXTRA", ""), driver=driver) == []
    assert driver.analysed < 100


@pytest.mark.parametrize("shape", FORTY)
def test_names_the_few_of_forty_that_break_it(shape):
    (error,) = check(MANY_OPTIONS + FORTY[shape].replace("EXTRA", "const if (O7 && O31 && !O12) x = nothing;"))
    assert error.message == "cannot find `nothing`, with `O7=true`, `O12=false` and `O31=true`"


def test_finds_a_clash_of_two_bindings_among_forty():
    blocks = "".join(f"[cond(O{i})] external {{ [binding({5 if i == 33 else i})] t{i}: sampler2D }}\n" for i in MANY)
    (error,) = check(MANY_OPTIONS + blocks)
    assert error.message == "binding 5 of set 0 is already in use, with `O5=true` and `O33=true`"


def test_follows_options_into_imports(tmp_path, capsys):
    (tmp_path / "Lib.sl").write_text(
        "option Fine: bool = true;\n[export] fn F(x: f32) -> f32 { return Fine ? x : ddx(x); }"
    )
    shader = tmp_path / "shader.sl"
    shader.write_text("import Lib;\n[entry(vert)] fn Main(x: f32) -> vec4 { return vec4(Lib.F(x)); }")
    assert main(["check", str(shader)]) == 0
    assert main(["check", "--all-variants", "-D", "Fine", str(shader)]) == 0
    assert main(["check", "--all-variants", str(shader)]) == 1
    assert "`ddx` only works in the fragment stage, with `Fine=false`" in capsys.readouterr().err


REQUIRES = """
option HasUv: bool = false;
[requires(HasUv)] option HasMap: bool = false;
struct In { [cond(HasUv)] uv: vec2, x: f32 }
[entry(frag)] fn Main(input: In) -> f32
{
    const if (HasMap) return input.uv.x;
    EXTRA
    return input.x;
}
"""


def test_skips_what_requires_forbids():
    assert check(REQUIRES.replace("EXTRA", "")) == []
    assert errors(check(REQUIRES.replace("EXTRA", "").replace("[requires(HasUv)]", "")))


@pytest.mark.parametrize(
    "dead", ["const if (HasMap && !HasUv) { nonsense(); }", "const if (HasUv) { const if (!HasUv) nonsense(); }"]
)
def test_names_code_that_no_variant_reaches(dead):
    (warning,) = check(REQUIRES.replace("EXTRA", dead))
    assert (warning.code, warning.line) == ("never-compiled", 8)


def test_code_behind_an_option_that_is_set_is_not_dead():
    assert check(REQUIRES.replace("EXTRA", ""), {"HasMap": "false"}) == []


def test_fails_clearly_past_its_budget(monkeypatch):
    monkeypatch.setattr(limits, "VARIANT_CHECKS", 300)
    (error,) = check(MANY_OPTIONS + f"const_assert({' + '.join(f'i32(O{i})' for i in MANY)} >= 0);")
    assert error.code == "limit-exceeded"
    assert "limit of 300 checks" in error.message


def test_variants_lists_what_is_permitted(tmp_path):
    path = tmp_path / "shader.sl"
    path.write_text(
        REQUIRES.replace("EXTRA", "")
        + "enum Curve { Aces, Flat } option Tonemap: Curve = Curve.Aces; [values(1, 4)] option Count: u32 = 1;"
        + "option Free: f32 = 1; [constant_id(0)] option Late: bool = true;"
    )
    variants = list(shaderlang.Compiler().variants(path, options={"Count": 4}))
    pairs = [(False, False), (True, False), (True, True)]
    assert variants == [
        {"Count": 4, "HasUv": uv, "HasMap": m, "Tonemap": t} for uv, m in pairs for t in ("Aces", "Flat")
    ]


@pytest.mark.parametrize(
    ("code", "causes"),
    [
        ("const if (O3) return s.f4;", "with `O3=true` and `O4=false`"),
        ("return S(f7: s.f30).base;", "with `O7=true` and `O30=false`"),
    ],
)
def test_finds_the_missing_one_of_forty_fields(code, causes):
    source = f"{MANY_OPTIONS}{FIELDS}[entry(frag)] fn Main(s: S) -> f32 {{ {code} return s.base; }}"
    (error,) = errors(check(source))
    assert error.code == "unknown-member" and error.message.endswith(causes)


def test_two_of_forty_fields_collide_unless_requires_keeps_them_apart():
    fields = FIELDS.replace("[cond(O5)]", "[cond(O5), location(1)]").replace("[cond(O9)]", "[cond(O9), location(1)]")
    source = f"{MANY_OPTIONS}{fields}[entry(frag)] fn Main(s: S) -> f32 {{ return s.base; }}"
    (error,) = errors(check(source))
    assert error.code == "location-collision" and error.message.endswith("with `O5=true` and `O9=true`")
    assert not errors(check(source.replace("option O9:", "[requires(!O5)] option O9:")))


def test_a_field_may_be_made_of_one_that_its_option_requires():
    options = "option O0: bool = false;" + "".join(f"[requires(O{i - 1})] option O{i}: bool = false;" for i in MANY[1:])
    arguments = ", ".join(f"f{i}: s.f{i - 1}" for i in MANY[1:])
    assert not check(f"{options}{FIELDS}[entry(frag)] fn Main(s: S) -> f32 {{ return S({arguments}).base; }}")


def test_warns_of_stages_that_match_only_in_some_variants():
    (warning,) = check("""
    option Tint: bool = false;
    struct Out { [builtin(position)] position: vec4, [cond(Tint)] tint: vec4, uv: vec2 }
    [entry(vert)] fn Vertex() -> Out { return Out(); }
    [entry(frag)] fn Fragment(uv: vec2) -> f32 { return uv.x; }""")
    assert warning.code == "stage-mismatch" and warning.message.endswith("with `Tint=true`")
