"""What the emitter saves: each case has the right values on lavapipe, and no more of an instruction than it needs."""

import re

import numpy as np
import pytest

from tests.judges import spirv
from tests.judges.vulkan import Buffer, dispatch, draw
from tests.support.cases import load_cases
from tests.targets.spirv.running import compiled

PRELUDE = """
struct Lods { count: u32, sizes: array[f32, 7] }
external { res: storage[array[f32, 4]], given: storage[array[vec4, 2], readonly], lods: storage[Lods, readonly] }
let kept: f32;
fn Bump() { kept += 1; }
"""
GIVEN = np.float32([[2, 3, 5, 7], [11, 13, 17, 19]])
LODS = np.uint32(5).tobytes() + np.arange(10, 17, dtype=np.float32).tobytes()

#: The body, the first values of `res`, and how often some instructions stand in the module.
CASES = {
    "constants through locals": (
        "let a = 0.5; let n = 7; let v = vec2(a, 3); res[0] = a * a + f32(n / 2); res[1] = dot(v, v);",
        [3.25, 9.25],
        {"FMul": 0, "FAdd": 0, "SDiv": 0, "ConvertSToF": 0, "Dot": 0},
    ),
    "a divisor through a local needs no guard": (
        "let n = 4; res[0] = f32(-i32(a.w) % n); res[1] = f32(-i32(a.w) / n);",
        [1, -1],
        {"Select": 0},
    ),
    "a count through a local wraps": (
        "let n = 33u; res[0] = f32(u32(a.y) << n); let one = 1u; res[1] = f32(one << n);",
        [6, 2],
        {"BitwiseAnd": 0, "ShiftLeftLogical": 1},
    ),
    "a division by zero is left to the device": (
        "let zero = 0; let one = 1; res[0] = a.x > 0 ? 4 : f32(one / zero);",
        [4],
        {"SDiv": 1},
    ),
    "neutral operands": (
        "let i = i32(a.x); res[0] = f32((0 + i * 1 - 0 | 0) >> 0); res[1] = (a * 1).y / 1 - 0; res[2] = f32(0 - i);",
        [2, 3, -2],
        {"IAdd": 0, "IMul": 0, "ISub": 1, "BitwiseOr": 0, "VectorTimesScalar": 0, "FDiv": 0, "FSub": 0},
    ),
    "a float zero is not neutral in a sum, and absorbs no product": (
        "res[0] = a.x + 0; res[1] = a.x * 0; res[2] = 1 / a.x;",
        [2, 0, 0.5],
        {"FAdd": 1, "FMul": 1, "FDiv": 1},
    ),
    "a cast and its inverse": ("res[0] = f32(i32(u32(-i32(a.x))));", [-2], {"Bitcast": 0}),
    "components of two vectors": (
        "let v = vec3(a.w, b.x, a.x) + a.xxy; res[0] = v.x; res[1] = v.y; res[2] = v.z;",
        [9, 13, 5],
        {"CompositeConstruct": 0, "VectorShuffle": 2},
    ),
    "a constant that is filled part by part": (
        "let m: array[vec2, 2]; m[1].y = 3; m[0] = vec2(1, 2); m[1].x = 4; res[0] = dot(m[1], a.xy) + m[0].y;",
        [19],
        {"CompositeInsert": 0},
    ),
    "a private variable is loaded again only after a call": (
        "kept = a.x; res[0] = kept * kept; Bump(); res[1] = kept * kept;",
        [4, 9],
        {"Load": 3},
    ),
    "a store at another index may hit a loaded element": (
        "let t = array(a.x, a.y, a.z); let i = u32(a.x); res[0] = t[i]; t[2] = 9; res[1] = t[i]; res[2] = t[2];",
        [5, 9, 9],
        {"Load": 3},
    ),
    "a load does not outlive a pass of a loop": (
        "kept = 1; for i in 0 -> u32(a.y) { res[i] = kept; kept *= 2; }",
        [1, 2, 4],
        {"Load": 2},
    ),
    "a copy of a read-only buffer is indexed in place": (
        "let copy = lods; res[0] = copy.sizes[copy.count];",
        [15],
        {"Load": 2, "Store": 1},
    ),
    "a copy of a buffer that changes is kept": (
        "let copy = res; res[2] = 8; res[0] = copy[u32(a.x)];",
        [0, 0, 8],
        {"Store": 3},
    ),
}


@pytest.mark.parametrize("name", CASES)
def test_is_right_and_short(name):
    body, expected, counts = CASES[name]
    inputs = "let a = given[0]; let b = given[1];"
    code = compiled(f"{PRELUDE} [entry(comp), workgroup(1)] fn main() {{ {inputs} {body} }}")
    output = Buffer(np.zeros(4, np.float32))
    dispatch(code, "main", {(0, 0): output, (0, 1): Buffer(GIVEN), (0, 2): Buffer(LODS)})
    assert np.frombuffer(output.data, np.float32).tolist()[: len(expected)] == expected
    text = spirv.disassemble(code)
    assert {op: len(re.findall(rf"Op{op} ", text)) for op in counts} == counts


def test_an_image_is_loaded_once_in_each_block():
    code = compiled(
        """
    external { images: array[sampler2D, 4] }
    [entry(frag)] fn main(uv: vec2, [interp(flat)] i: u32) -> vec4
    {
        let sum = images[non_uniform(i)].Sample(uv) + images[non_uniform(i)].Sample(uv.yx);
        if (uv.x > 0) sum += images[non_uniform(i)].SampleLevel(uv, 0);
        return sum;
    }""",
        "vulkan1.2",
    )
    text = spirv.disassemble(code)
    image = re.search(r"(%\w+) = OpTypeSampledImage", text)[1]
    assert (text.count(f"OpLoad {image} "), text.count("OpCopyObject")) == (2, 1)


def test_folding_takes_no_capability_for_narrow_numbers():
    source = """
    external { halves: storage[array[f16, 2]] }
    [entry(comp), workgroup(1)] fn main() { let x = 1.5; halves[0] = f16(x * x); }"""
    assert "Float16" not in spirv.capabilities(compiled(source))


def test_a_patch_is_not_copied_to_be_indexed():
    source = """
    struct Corner { [builtin(position)] position: vec4, uv: vec2 }
    struct Output { corner: Corner, [builtin(tess_level_outer)] outer: array[f32, 4] }
    [entry(tess_control), output_vertices(3)]
    fn main(corners: array[Corner, 32], [builtin(invocation_index)] i: i32) -> Output
    {
        return Output(corners[i], array[f32](1, 1, 1, corners[(i + 1) % 3].uv.x));
    }"""
    assert spirv.disassemble(compiled(source)).count("OpLoad") == 4


@pytest.mark.parametrize(("builtin", "is_kept"), [("front_facing", False), ("helper_invocation", True)])
def test_an_input_is_read_in_place_of_its_copy_unless_it_may_change(builtin, is_kept):
    code = compiled(
        f"""
    let flag: bool;
    fn Shade(x: f32) -> f32 {{ if (x < 0) discard; return flag ? x : 1; }}
    [entry(frag)] fn main(x: f32, [builtin({builtin})] given: bool) -> f32 {{ flag = given; return Shade(x); }}""",
        "vulkan1.3",
    )
    assert ("Private" in spirv.disassemble(code)) == is_kept


def test_an_input_that_is_read_in_place_has_its_value():
    case = next(each for each in load_cases("draw") if each.name.endswith("inputs-in-top-level-variables"))
    stages = {stage: compiled(case.source, stage=stage) for stage in ("vert", "frag")}
    assert len(re.findall(r"OpVariable \S+ Private", spirv.disassemble(stages["frag"]))) == 2
    picture = draw({stage: (code, spirv.entry_points(code)[0][1]) for stage, code in stages.items()})
    assert picture.color[1, 1].tolist() == [7, 2, 12, 5]
