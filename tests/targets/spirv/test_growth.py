"""Ten times the input makes at most 13 times the calls, the memory and the output."""

import cProfile
import pstats
import re
import tracemalloc

import numpy as np
import pytest

import shaderlang
from tests.judges import spirv
from tests.judges.equivalence.module import Module
from tests.targets.spirv.running import compiled, computed

RESULTS = "external { res: storage[dyn_array[f32]] }"

RESULTS = "external { res: storage[dyn_array[f32]] }"


def each(template, count):
    return "".join(template.replace("#", str(i)) for i in range(count))


def shader(body, declarations=""):
    return f"{RESULTS} {declarations} [entry(comp), workgroup(1)] fn main() {{ {body} }}"


def with_locals(n, body, declarations=""):
    return shader(each("let v# = res[#];", n) + body + each("res[#] = v#;", n), declarations)


def table(n):
    return f"const Table = array[f32]({each('#.5,', 10 * n)});"


def leaving(jump):
    return lambda n: with_locals(n, f"for i in 0 -> 2 {{ {each(f'v# += 1; if (# == 7 + v0) {jump};', n)} }}")


def returning(n):
    function = f"fn F({each('inout v#: f32,', n)}) {{ {each('v# += 1; if (# == 7 + v0) return;', n)} }}"
    return with_locals(n, f"F({each('inout v#,', n)});", function)


def one_variable(n):
    steps = each("let t# = v0 > # ? res[#] : 1; v0 += t#; if (v0 > 4) break;", n)
    return with_locals(1, f"while (v0 < 9) {{ {steps} }}")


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
    "breaks with one variable": (one_variable, [5]),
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
    # lavapipe takes minutes over so long a table, so the module is read instead.
    code = compiled(shader("res[0] = Table[i32(res[0])];", declarations))
    rows = max((each.value for each in Module(code).constants.values() if isinstance(each.value, tuple)), key=len)
    flat = [element.value for row in rows for element in row.value]
    assert {at: value for at, value in enumerate(flat) if value} == {255: 1, 256: 2, 65599: 3}
    lookup = r"(%\w+) = OpUDiv %uint (%\w+) %uint_256\s+(%\w+) = OpUMod %uint \2 %uint_256\n.* OpAccessChain .* \1 \3\n"
    assert len(rows[0].value) == 256 and re.search(lookup, spirv.disassemble(code))
