"""Leaving shapes out loses no error."""

import pytest

from shaderlang.compiler import Driver
from tests.variants.test_proof import brute_force, check, errors

FLAGS = "ABCDEF"
LIBRARY = f"""
{"".join(f"option {each}: bool = true;" for each in FLAGS)}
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
    source = f"""import * from Library; {"".join(f"option {each}: bool = true;" for each in FLAGS)}
    struct Other {{ z: f32 }} external {{ s: uniform[S] }}
    [entry(frag)] fn Main(x: f32) -> f32 {{ {body} return x; }}"""
    loader = {"Library.sl": LIBRARY}.get
    found = {(each.code, each.line, each.column) for each in errors(check(source, driver=Driver(loader)))}
    assert found == brute_force(source, Driver(loader))
    assert len(found) == BODIES[body]
