"""Each limit from both sides. A program that might take the interpreter with it runs in a confined process."""

import json
import resource
import subprocess
import sys

import pytest

import shaderlang
from shaderlang import limits
from tests.judges import spirv

LINKS = 5000


def shader(body, top=""):
    main = f"[entry(comp), workgroup(1)]\nfn Main()\n{{\nlet x = data;\n{body}\ndata = x;\n}}"
    return f"external {{ data: storage[i32] }}\n{top}\n{main}\n"


def lines(pattern, count):
    return "\n".join(pattern.format(i=i, next=i + 1) for i in range(count))


def compile_apart(text, folder):
    """The module, or else the errors."""

    def confine():
        resource.setrlimit(resource.RLIMIT_DATA, (2**30, 2**30))
        resource.setrlimit(resource.RLIMIT_CPU, (60, 60))

    command = [sys.executable, "-m", "shaderlang", "compile", "-", "-o", "-", "--diagnostics", "json"]
    result = subprocess.run(command, input=text.encode(), capture_output=True, cwd=folder, preexec_fn=confine)
    assert result.returncode in (0, 1), result.stderr
    return result.stdout, [json.loads(line) for line in result.stderr.splitlines()]


CHAINS = {
    "operators": lambda n: shader("x = x" + " * 3 + x" * (n // 2) + ";"),
    "prefixes": lambda n: shader("x = " + "~ - " * (n // 2) + "x;"),
    "and": lambda n: shader("if (x > 0" + lines(" && x != {i}", n) + ") x = 1;"),
    "conditionals": lambda n: shader("x = " + lines("x == {i} ? data :", n) + " 0;"),
    "else if": lambda n: shader(lines("if (x == {i}) x = {next}; else", n) + " x = 0;"),
    "calls": lambda n: shader(
        "x = F0(x);",
        lines("fn F{i}(x: i32) -> i32 {{ return F{next}(x); }}", n) + f"fn F{n}(x: i32) -> i32 {{ return x; }}",
    ),
    "methods": lambda n: shader(
        "x = S(x)" + ".Next()" * n + ".a;",
        "struct S { a: i32 } impl S { fn Next(self) -> S { return S(self.a + 1); } }",
    ),
    "constants": lambda n: shader("x += C0;", lines("const C{i} = C{next} + 1;", n) + f"const C{n} = 0;"),
}
BRANCHING = ("conditionals", "else if", "calls")


@pytest.mark.parametrize("chain", CHAINS)
def test_a_long_chain_compiles(chain, tmp_path):
    code, diagnostics = compile_apart(CHAINS[chain](LINKS), tmp_path)
    assert code and not diagnostics
    # The validator's time grows with the square of the blocks or the functions.
    spirv.validate(shaderlang.compile_source(CHAINS[chain](LINKS // 10)).code if chain in BRANCHING else code)


def counting(passes):
    return shader(
        "x += N;", f"fn Count() -> i32 {{ let n = 0; while (n != {passes}) n += 1; return n; }} const N = Count();"
    )


ENDLESS = {
    "operators": (CHAINS["operators"](2 * limits.CHAIN_LINKS + 100), "20,000"),
    "prefixes": (CHAINS["prefixes"](limits.CHAIN_LINKS + 100), "20,000"),
    "brackets": (shader("x = " + "(" * 100_000), "128"),
    "evaluation": (counting(-1), "1,000,000"),
    "generic types": (shader("", "struct S[T] { a: S[array[T, 1]] } shared s: S[i32];"), "limit of"),
    "generic uses": (
        shader("F(x);", "struct A[T] { a: T } struct B[T] { b: T } fn F[T](x: T) { F(A(x)); F(B(x)); }"),
        "limit of",
    ),
}


@pytest.mark.parametrize("name", ENDLESS)
def test_what_would_not_end_is_refused(name, tmp_path):
    text, limit = ENDLESS[name]
    code, diagnostics = compile_apart(text, tmp_path)
    errors = [each for each in diagnostics if each["severity"] == "error"]
    assert not code and {each["code"] for each in errors} == {"limit-exceeded"}
    assert limit in errors[0]["message"] and errors[0]["line"] > 1
    assert len(errors) < 10


def nested_generics(depth):
    chain = lines("fn F{i}[T](x: T) -> T {{ return F{next}(x); }}", depth - 1)
    return shader("x = F0(x);", chain + f"fn F{depth - 1}[T](x: T) -> T {{ return x; }}")


def struct_of_parts(count):
    """`Whole`, with that many members at all depths, itself included."""
    rows, rest = divmod(count - 1, 256)
    row = f"struct Row {{ {lines('f{i}: i32,', 255)} }}"
    return f"{row} struct Whole {{ {lines('r{i}: Row,', rows)} {lines('f{i}: i32,', rest)} }}"


def padded(size):
    text = shader("")
    return text + "//" + "." * (size - len(text) - 2)


#: A program of any size, and the largest size that compiles.
BOUNDED = {
    "file": (padded, 4 * 2**20),
    "brackets": (lambda n: shader(f"x = {'(' * n}x{')' * n};"), 128),
    "blocks": (lambda n: shader("{" * (n - 1) + "x += 1;" + "}" * (n - 1)), 128),
    "statements": (lambda n: shader("if (x > 0) " * n + "x += 1;"), 128),
    "structs": (lambda n: shader("let _s: S0;", lines("struct S{i} {{ a: S{next} }}", n) + f"alias S{n} = i32;"), 128),
    "generic uses": (nested_generics, 128),
    "type size": (lambda n: shader("", f"external {{ big: storage[array[vec4, {n}]] }}"), 2**27),
    "fields": (lambda n: shader("x = S(f1: x).f1;", f"struct S {{ {lines('f{i}: i32,', n)} }}"), limits.FIELDS),
    "labels": (
        lambda n: shader(f"switch (x) {{ case {lines('{i},', n)}: {{ x = 1; }} default: {{ }} }}"),
        limits.SWITCH_LABELS,
    ),
    "images": (lambda n: shader("", f"external {{ all: array[sampler2D, {n}] }}"), limits.ARRAY_ELEMENTS),
    "elements": (lambda n: shader(f"x = array({'x,' * n})[x];"), limits.ARRAY_ELEMENTS),
    "buffer members": (
        lambda n: shader("", f"external {{ all: storage[Whole] }} {struct_of_parts(n)}"),
        limits.TYPE_PARTS,
    ),
    "locations": (lambda n: f"[entry(frag)] fn Main(a: array[f32, {n}]) -> f32 {{ return a[0]; }}", limits.LOCATIONS),
    "parameters": (lambda n: shader(f"F({'x, ' * n});", f"fn F({lines('p{i}: i32,', n)}) {{ }}"), limits.PARAMETERS),
}


@pytest.mark.parametrize("name", BOUNDED)
def test_compiles_up_to_the_limit_and_no_further(name):
    program, most = BOUNDED[name]
    spirv.validate(shaderlang.compile_source(program(most)).code)
    with pytest.raises(shaderlang.CompileError) as caught:
        shaderlang.compile_source(program(most + 1))
    assert [each.code for each in caught.value.diagnostics] == ["limit-exceeded"]


def test_distinct_generic_uses_stop_at_a_limit(monkeypatch):
    def uses(count):
        return shader(lines("x += F[{i}]();", count), "fn F[const N: i32]() -> i32 { return N; }")

    monkeypatch.setattr(limits, "INSTANCES", 50)
    spirv.validate(shaderlang.compile_source(uses(50)).code)
    with pytest.raises(shaderlang.CompileError, match="more distinct generic uses than the limit of 50") as caught:
        shaderlang.compile_source(uses(51))
    assert len(caught.value.diagnostics) == 1


def test_a_long_evaluation_within_the_limit_ends():
    spirv.validate(shaderlang.compile_source(counting(100_000)).code)


@pytest.mark.parametrize(("line", "most"), [("const = ;", limits.SYNTAX_ERRORS), ("const _{i} = no;", limits.ERRORS)])
def test_errors_stop_at_a_limit(line, most):
    with pytest.raises(shaderlang.CompileError) as caught:
        shaderlang.compile_source(lines(line, most + 10))
    codes = [each.code for each in caught.value.diagnostics]
    assert len(codes) == most + 1 and codes.count("limit-exceeded") == 1


@pytest.mark.parametrize(
    "doubling",
    [
        "const A0 = 1.0;" + "".join(f"const A{i + 1} = array(A{i}, A{i});" for i in range(26)),
        "fn F() -> array[array[f32, 1000], 1000] { let a: array[array[f32, 1000], 1000]; a[1][1] = 1; return a; }"
        "const A = F();",
    ],
    ids=["constructed", "computed"],
)
def test_a_constant_that_no_target_could_spell_out_is_refused(doubling):
    with pytest.raises(shaderlang.CompileError, match="this constant is larger than the limit of 1 MiB"):
        shaderlang.compile_source(doubling)
