"""Barriers under conditions that are the same for a whole workgroup, though a vendor's compiler may not see it."""

import numpy as np
import pytest

from tests.judges.vulkan import Buffer
from tests.support.targets import Shader
from tests.support.vendors import shader_for
from tests.targets.text.running import unless_refused

HEAD = """
external { args: uniform[ivec4], res: storage[array[i32, 4]], limit: storage[i32] }
shared flag: i32;
shared board: array[i32, 4];
let lane = 0;
let two = 2;
fn Pass(x: i32) -> i32
{ board[lane] = x; workgroup_barrier(); let next = board[(lane + 1) % 4]; workgroup_barrier(); return next; }
fn Flag() -> i32 { return flag; }
fn Fetch(out n: i32) { n = flag; if (args.x == 2) return; n = 0; }
fn Clear(out n: i32) -> bool { n = 0; return true; }
fn Counted() -> i32 { let n = 0; for i in 0 -> 2 { n += 1; if (lane > i) continue; board[lane] = 0; } return n; }
"""
UNIFORM = {
    "a uniform buffer": "if (args.x == 2) x = Pass(x);",
    "a counter": "for i in 0 -> 3 { if (i == 1) x = Pass(x); }",
    "what only the other branch spoils": "let n = 2; if (args.x == 7) n = lane; else if (n == 2) x = Pass(x);",
    "what each branch mends": "let n = lane; if (args.x == 2) n = 2; else n = 3; if (n == 2) x = Pass(x);",
    "what is spoilt before a return": "let n = 2; if (args.x == 7) { n = lane; return; } if (n == 2) x = Pass(x);",
    "the branch beside a divergent return": "if (args.x == 7) { if (lane == 0) return; x = 0; } else x = Pass(x);",
    "the size of a buffer": "if (res.Size() > 2) x = Pass(x);",
}
UNPROVED = {
    "a writable buffer": "if (limit == 2) x = Pass(x);",
    "a later arm": "if (args.x == 7) x = 0; else if (flag == 2) x = Pass(x);",
    "a selector": "switch (flag) { case 2: { x = Pass(x); } default: { } }",
    "the head of a loop": "for _i in 1 -> two { x = Pass(x); }",
    "a break": "let n = 0; while (true) { x = Pass(x); n += 1; if (n + 1 == flag) break; }",
    "a continue": "for i in 0 -> 3 { if (i != flag) continue; x = Pass(x); }",
    "a return in a loop": "for i in 0 -> 2 { if (i == flag) return; } x = Pass(x);",
    "a function's result": "if (Flag() == 2) x = Pass(x);",
    "the left of &&": "let y = x; if (flag == 2 && Pass(y) >= 0) x = (lane + 1) % 4;",
    "what a break carries": "let n = 0; for i in 0 -> 3 { n = flag; if (i == 1) break; n = 0; }"
    "if (n == 2) x = Pass(x);",
    "what a continue carries": "let n = 0; for i in 0 -> 2 { n = flag; if (i == 1) continue; n = 0; }"
    "if (n == 2) x = Pass(x);",
    "what a return carries": "let n = 0; Fetch(out n); if (n == 2) x = Pass(x);",
    "what && may not clear": "let n = flag; if (args.x == 7 && Clear(out n)) x = 0; if (n == 2) x = Pass(x);",
    "a count beside a continue": "if (Counted() == 2) x = Pass(x);",
}
REJOINED = {
    "after a continue": "for i in 0 -> 2 { if (args.x == 7) return; if (lane > i) continue; x += 0; } x = Pass(x);",
    "after a break": "switch (args.x) { case 7: { return; } default: { if (lane > 1) break; x += 0; } } x = Pass(x);",
}
BODIES = UNIFORM | UNPROVED | REJOINED


def source_of(body):
    return f"""{HEAD} [entry(comp), workgroup(4)] fn Main([builtin(local_invocation_indices)] at: ivec3)
    {{ lane = at.x; if (lane == 3) flag = args.x; workgroup_barrier(); let x = lane; {body} res[lane] = x; }}"""


@pytest.mark.parametrize("name", BODIES)
@pytest.mark.parametrize("judge", ["tint", "wgsl", "fxc"])
def test_a_barrier_may_hang_on(judge, name):
    resources = {"args": Buffer(np.int32([2, 0, 0, 0]), "uniform"), "res": Buffer(bytes(16))}
    shader_for(judge, source_of(BODIES[name])).dispatch(resources | {"limit": Buffer(np.int32([2]))})
    assert np.frombuffer(resources["res"].data, np.int32).tolist() == [1, 2, 3, 0]


@pytest.mark.parametrize("name", BODIES)
def test_wgsl_pays_only_for_what_it_cannot_see(name):
    assert ("workgroupUniformLoad" in Shader(source_of(BODIES[name]), "wgsl").text) == (name in UNPROVED)


def test_wgsl_refuses_a_barrier_that_some_may_skip():
    messages = unless_refused(source_of("if (lane < 2) workgroup_barrier();"), "wgsl")
    assert messages == ["WGSL has no barrier that some invocations may skip"]
