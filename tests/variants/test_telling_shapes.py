"""Leaving shapes out loses no error."""

import pytest

from shaderlang.compiler import Driver
from tests.variants.test_proof import brute_force, check, errors

FLAGS = "ABCDEF"
OPTIONS = "".join(f"option {each}: bool = true;" for each in FLAGS)
LIBRARY = f"""
{OPTIONS}
[export] struct S {{ base: f32, {", ".join(f"[cond({each})] {each.lower()}: f32" for each in FLAGS)} }}
[export] fn Both(s: S) -> f32 {{ let first = s.a; return first + s.b; }}
[export] fn Generic[T](s: T) -> f32 {{ return s.c; }}
[export] const Folded = Both(S());
"""
BODIES = {
    "const if (A) x += s.a;": 0,
    "const if (A) x += s.b;": 1,
    "const if (A || B) x += s.a;": 1,
    "const if (A) x += s.a + s.b;": 1,
    "const if (A) { let first = s.a; x += first + s.b; }": 1,
    "const if (A) x += Both(s);": 1,
    "const if (A && B) x += Both(s);": 0,
    "const if (A) x += Folded;": 1,
    "const if (C) x += Generic(s);": 0,
    "const if (D) x += Generic(s);": 1,
    "const if (!B) x += S(a: s.b).base;": 1,
    "let copy = s; const if (E) copy.f = 1;": 1,
    "const if (A) x += Other().a; const if (B) x += s.b;": 1,
    "const if (!A) { let made = S(a: true); x += made.base + s.b; }": 1,
}


@pytest.mark.parametrize("body", BODIES)
def test_agrees_with_brute_force(body):
    source = f"""import * from Library; {OPTIONS}
    struct Other {{ z: f32 }} external {{ s: uniform[S] }}
    [entry(frag)] fn Main(x: f32) -> f32 {{ {body} return x; }}"""
    loader = {"Library.sl": LIBRARY}.get
    found = {(each.code, each.line, each.column) for each in errors(check(source, driver=Driver(loader)))}
    assert found == brute_force(source, Driver(loader))
    assert len(found) == BODIES[body]


REST = ", ".join(f"[cond({each})] {each.lower()}: f32" for each in FLAGS[2:])


def test_finds_the_output_that_another_option_removes_than_its_input():
    (warning,) = check(f"""{OPTIONS}
    struct Out {{ [builtin(position)] position: vec4, {REST}, [cond(A)] uv: vec2 }}
    struct In {{ {REST}, [cond(B)] uv: vec2 }}
    [entry(vert)] fn Vertex() -> Out {{ return Out(); }}
    [entry(frag)] fn Fragment(given: In) -> f32 {{ const if (B) return given.uv.x; return 1; }}""")
    assert warning.code == "stage-mismatch" and "`A=false`" in warning.message
