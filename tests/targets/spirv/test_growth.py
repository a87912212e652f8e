"""Ten times the input makes at most 13 times the calls, the memory and the output."""

import cProfile
import pstats
import tracemalloc

import numpy as np
import pytest

import shaderlang
from tests.targets.spirv.running import computed


def each(template, count):
    return "".join(template.replace("#", str(i)) for i in range(count))


def shader(body, declarations=""):
    return f"external {{ res: storage[dyn_array[f32]] }} {declarations} [entry(comp), workgroup(1)] fn main() {{ {body} }}"


def with_locals(n, body, declarations=""):
    return shader(each("let v# = res[#];", n) + body + each("res[#] = v#;", n), declarations)


def table(n):
    return f"const Table = array[f32]({each('#.5,', 10 * n)});"


def leaving(jump):
    return lambda n: with_locals(n, f"for i in 0 -> 2 {{ {each(f'v# += 1; if (# == 7 + v0) {jump};', n)} }}")


def returning(n):
    function = f"fn F({each('inout v#: f32,', n)}) {{ {each('v# += 1; if (# == 7 + v0) return;', n)} }}"
    return with_locals(n, f"F({each('inout v#,', n)});", function)


#: A shader of some size, and the first numbers that it leaves in a buffer of zeros.
KINDS = {
    "a table in many places": (lambda n: shader(each("res[#] = Table[u32(res[#]) + #];", n), table(n)), [0.5, 1.5]),
    "a table in many functions": (
        lambda n: shader(each("F#();", n), table(n) + each("fn F#() { res[#] = Table[u32(res[#]) + #]; }", n)),
        [0.5, 1.5],
    ),
    "breaks": (leaving("break"), [1] * 9 + [0]),
    "continues": (leaving("continue"), [2] * 9 + [1, 0]),
    "returns": (returning, [1] * 9 + [0]),
    "cases": (
        lambda n: with_locals(n, f"switch (u32(v0) + 2) {{ {each('case #: { v# += 1; }', n)} default: {{ }} }}"),
        [0, 0, 1, 0],
    ),
    "nested ifs": (lambda n: with_locals(n, each("if (# < 2 + v0) { v# += 1;", n) + "}" * n), [1, 1, 1, 0]),
    "nested loops": (lambda n: with_locals(n, each("while (v# < 3 - #) { v# += 1;", n) + "}" * n), [3, 2, 1, 0]),
    "breaks with one variable": (
        lambda n: with_locals(1, f"while (v0 < 9) {{ {each('let t# = v0 > # ? res[#] : 1; v0 += t#; if (v0 > 4) break;', n)} }}"),
        [5],
    ),
}


def cost(source):
    profile = cProfile.Profile()
    tracemalloc.start()
    code = profile.runcall(shaderlang.compile_source, source).code
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    return np.array([pstats.Stats(profile).total_calls, peak, len(code)])


@pytest.mark.parametrize("kind", KINDS)
def test_grows_with_its_source(kind, monkeypatch):
    source, expected = KINDS[kind]
    # lavapipe takes minutes over large ones. At 30, the jumps and cases already send the variables to memory.
    run, count = (4, 40) if kind.startswith("nested") else (30, 60)
    assert computed(source(run), np.float32, run).tolist()[: len(expected)] == expected
    monkeypatch.delenv("SHADERLANG_VALIDATE_IR")  # The validator walks a constant at each use.
    assert max(cost(source(count)) / cost(source(count // 10))) <= 13


def test_a_table_may_be_longer_than_one_instruction():
    declarations = """
    fn Fill() -> array[f32, 65600] { let t: array[f32, 65600]; t[255] = 1; t[256] = 2; t[65599] = 3; return t; }
    const Table = Fill();"""
    body = "".join(f"res[{i}] = Table[i32(res[{i}]) + {at}];" for i, at in enumerate([255, 256, 257, 65599]))
    assert computed(shader(body, declarations), np.float32, 4).tolist() == [1, 2, 0, 3]
