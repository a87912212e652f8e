"""`NonSemantic.Shader.DebugInfo.100`, as read from Khronos's disassembly."""

import re
import subprocess
import sys
from typing import NamedTuple

import numpy as np
import pytest

import shaderlang
from tests.judges import spirv
from tests.judges.vulkan import Buffer, dispatch
from tests.support.cases import load_cases
from tests.support.run import run_on_vulkan
from tests.targets.spirv.running import compiled

SOURCE = """struct Light { color: vec3, on: bool, weights: array[f32, 2] }
enum Mode { Dark, Bright }
external { res: storage[array[f32, 4]], image: sampler2D }
shared tile: array[i64, 2];
let calls = 0u;
fn Scale(inout x: f32, by: mat2x3) -> f32
{
    calls += 1;
    x *= by[1].z;
    return x;
}
[entry(comp), workgroup(1)] fn main([builtin(local_invocation_index)] lane: u32)
{
    let sum = 1.5;
    let light = Light(vec3(res[0]), true, array(2.0, 3.0));
    let table = array(4, 5, 6);
    for i in 0 -> i32(res[1])
    {
        let step = f32(table[i]);
        if (step > 4)
        {
            let sum = Mode.Bright;
            tile[lane] = i64(u32(sum));
        }
        else if (step < 0)
            sum = 7;
        sum += step;
    }
    res[2] = Scale(inout sum, mat2x3(vec3(1), light.color));
    res[3] = sum + image.SampleLevel(vec2(0), 0).x;
}
"""


class Line(NamedTuple):
    op: str
    operands: list
    id: str | None


class Module:
    """A disassembly. Debug instructions go by their own names, and constants and strings stand for themselves."""

    def __init__(self, code):
        self.lines, self.by_id, literals = [], {}, {}
        text = re.sub(r'(?s)"(?:\\.|[^"\\])*"', lambda it: it[0].replace("\n", "\0"), spirv.disassemble(code))
        for id, op, rest in re.findall(r"(?m)^ *(?:(%\w+) = )?Op(\w+)(.*)", text):
            words = re.findall(r'"(?:\\.|[^"\\])*"|\S+', rest)
            if op == "String":
                literals[id] = words[0][1:-1].replace("\0", "\n")
            elif op == "Constant":
                literals[id] = float(words[1])
            elif op == "ExtInst":
                _, _, op, *words = words
            self.lines.append(Line(op, [literals.get(each, each) for each in words], id))
            self.by_id[id] = self.lines[-1]

    def all(self, op):
        return [each.operands for each in self.lines if each.op == op]

    def type(self, id):
        op, (first, *rest), _ = self.by_id[id]
        if op == "DebugTypeBasic":
            encoding = {2: "bool", 3: "float", 4: "signed", 6: "unsigned"}[rest[1]]
            return f"{first}={encoding}{rest[0]:.0f}"
        if op == "DebugTypeComposite":
            members = [self.by_id[each].operands for each in rest[8:]]
            return first + "".join(f" {name}:{self.type(type)}" for name, type, *_ in members)
        return f"{op.removeprefix('DebugType')}({self.type(first)} {rest[0]:.0f})"

    def scope(self, id):
        """The function, and the first line of each block in it."""
        op, operands, _ = self.by_id[id]
        return [operands[0]] if op == "DebugFunction" else [*self.scope(operands[3]), operands[1]]

    def seen_at(self, line):
        """What RenderDoc takes each variable to be at a line: by the last statement of it, in the innermost scope."""
        stated, scope = {}, None
        for op, operands, _ in self.lines:
            if op == "DebugScope":
                scope = tuple(self.scope(operands[0]))
            elif op in ("DebugValue", "DebugDeclare"):
                stated.setdefault(scope, {})[self.by_id[operands[0]].operands[0]] = operands[1]
                continue
            elif op == "DebugLine":
                at = operands[1]
            elif scope and op not in ("Line", "DebugFunctionDefinition") and at == line:
                seen = {name: it for end in range(len(scope)) for name, it in stated.get(scope[: end + 1], {}).items()}
                return {name: self.by_id[it].op if it in self.by_id else it for name, it in seen.items()}
        raise AssertionError(f"no code has line {line}")


@pytest.fixture(scope="module")
def module():
    return Module(compiled(SOURCE, debug=True, name="lit.sl"))


F32, I32, U32 = "f32=float32", "i32=signed32", "u32=unsigned32"
VEC3 = f"Vector({F32} 3)"


def test_each_local_has_its_name_type_place_and_scope(module):
    found = [
        (name, module.type(type), line, column, module.scope(scope), *argument)
        for name, type, _, line, column, scope, _, *argument in module.all("DebugLocalVariable")
    ]
    assert sorted(found, key=lambda each: each[2:4]) == [
        ("x", F32, 6, 16, ["Scale"], 1),
        ("by", f"Matrix({VEC3} 2)", 6, 24, ["Scale"], 2),
        ("lane", U32, 12, 71, ["main"]),
        ("sum", F32, 14, 9, ["main"]),
        ("light", f"Light color:{VEC3} on:bool=bool32 weights:Array({F32} 2)", 15, 9, ["main"]),
        ("table", f"Array({I32} 3)", 16, 9, ["main"]),
        ("i", I32, 17, 9, ["main", 17]),
        ("step", F32, 19, 13, ["main", 17, 19]),
        ("sum", "Mode=unsigned32", 22, 17, ["main", 17, 19, 22]),
    ]


def test_globals_functions_and_the_entry_point(module):
    found = {
        name: (module.type(type), line, it) for name, type, _, line, _, _, _, it, _ in module.all("DebugGlobalVariable")
    }
    assert found == {
        "res": (f"Array({F32} 4)", 3, "%res"),
        "image": ("@sampler2D[f32]", 3, "%image"),
        "tile": ("Array(i64=signed64 2)", 4, "%tile"),
        "calls": (U32, 5, "%calls"),
        "lane": (U32, 12, "%lane"),
    }
    functions = {it: module.by_id[described].operands for described, it in module.all("DebugFunctionDefinition")}
    assert {it: (each[0], each[3]) for it, each in functions.items()} == {"%Scale": ("Scale", 6), "%main": ("main", 12)}
    ((function, unit, *_),) = module.all("DebugEntryPoint")
    assert module.scope(function) == ["main"]
    assert module.by_id[module.by_id[unit].operands[2]].operands == ["lit.sl", SOURCE]


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        (8, {"x": "Load", "by": "FunctionParameter"}),
        (10, {"x": "FMul"}),
        (15, {"sum": 1.5, "light": None}),
        (19, {"sum": "Phi", "i": "Phi", "light": "CompositeConstruct", "table": "Variable", "step": None}),
        (23, {"sum": 1, "step": "ConvertSToF"}),
        (25, {"sum": "Phi"}),
        (27, {"sum": "Phi"}),
        (29, {"sum": "Phi", "i": None, "step": None}),
        (30, {"sum": "Load"}),
    ],
)
def test_a_debugger_sees_the_current_values(module, line, expected):
    seen = module.seen_at(line)
    assert {name: seen.get(name) for name in expected} == expected


def test_every_line_with_a_statement_can_be_stopped_at(module):
    lines = {start for _, start, *_ in module.all("DebugLine")}
    assert lines >= {8, 9, 10, 14, 15, 16, 17, 19, 20, 22, 23, 25, 26, 27, 29, 30}
    assert [26, 26, 13, 20] in [each[1:] for each in module.all("DebugLine")]


def test_a_value_that_is_set_in_a_block_is_stated_again_after_it():
    source = """external { res: storage[f32] } [entry(frag)] fn F() { let x = 1.0;
    { x = 2; }
    res += x; }"""
    assert Module(compiled(source, debug=True)).seen_at(3) == {"x": 2}


def test_a_function_is_described_in_its_own_file_whichever_program_imports_it(tmp_path):
    (tmp_path / "Shared.sl").write_text("module Shared;\n[export] fn Twice[T: Float](x: T) -> T { return x + x; }")
    compiler = shaderlang.Compiler()
    for name in ("a", "b"):
        path = tmp_path / f"{name}.sl"
        path.write_text(
            "import Twice from Shared;\n[entry(frag)] fn F(p: vec4) -> vec4 { return Twice(p) * Twice(p.x); }"
        )
        code = compiler.compile_file(path, debug=True).code
        spirv.validate(code)
        assert code == shaderlang.compile_file(path, debug=True).code
        module = Module(code)
        files = [module.by_id[module.by_id[each[5]].operands[2]].operands[0] for each in module.all("DebugFunction")]
        assert files == ["Shared.sl", "Shared.sl", path.name]


def test_debugging_asks_no_more_of_the_device():
    source = """
    struct Packed { id: u8, half: f16 }
    external { res: storage[f32], given: storage[Packed], far: uniform[ptr[f32]] }
    [entry(frag)] fn F(x: f32)
    {
        let packed = given;
        let byte = packed.id;
        let wide = f64(x) * 2;
        let loaded = x + 1;
        loaded = far[0];
        let unread = x * 3;
        res += f32(byte) + f32(packed.half) + x;
    }"""
    code = compiled(source, debug=True)
    assert spirv.capabilities(code) == spirv.capabilities(compiled(source))
    assert Module(code).seen_at(12) == {"x": "Load", "loaded": "Undef", "unread": "FMul"}


def test_the_optimiser_keeps_the_values_and_the_variables():
    code = spirv.optimize(compiled(SOURCE.replace(" + image.SampleLevel(vec2(0), 0).x", ""), debug=True))
    spirv.validate(code)
    result = Buffer(np.float32([2, 3, 0, 0]))
    dispatch(code, "main", {(0, 0): result}, validate=True)
    assert np.frombuffer(result.data, np.float32).tolist() == [2, 3, 33, 33]
    assert {"sum", "step", "x"} <= {name for name, *_ in Module(code).all("DebugLocalVariable")}


@pytest.mark.parametrize(
    "case", [it for it in load_cases("run", "draw") if it.name.startswith("gpu")], ids=lambda it: it.name
)
def test_a_case_survives_the_optimiser(case):
    code = shaderlang.compile_file(case.path, options=case.options, debug=True).code
    run_on_vulkan(case, spirv.optimize(code, case.scalar_layout))


def test_nothing_of_it_is_imported_without_the_flag():
    program = """import sys, shaderlang
shaderlang.compile_source("[entry(frag)] fn main() {}")
print([name for name in sys.modules if "debug_info" in name])"""
    assert subprocess.check_output([sys.executable, "-c", program], text=True).strip() == "[]"
