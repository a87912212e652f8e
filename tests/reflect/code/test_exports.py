"""What the bindings offer of host code, as a program in each language uses it."""

import json
import re
from pathlib import Path

import numpy as np
import pytest

from shaderlang.cli import main
from tests.reflect import hosts
from tests.reflect.code.corpora import CORPORA, trial
from tests.reflect.code.trials import SANITIZED, generator
from tests.reflect.pack import project
from tests.reflect.typescript import tools

PROBE = Path(__file__).parent / "probe.sl"


@pytest.fixture(scope="module")
def generate():
    return generator(hosts.link(PROBE), "lit")


@pytest.fixture(scope="module")
def lit(generate):
    return hosts.load_python(generate("python"))


@pytest.fixture(scope="module")
def buffers(lit):
    """The inputs of `changed`, and its value as numpy computes it."""
    model, given, changed = lit.model_Buffer_default(), lit.Mixed_std140_default(), lit.Mixed_std430_default()
    model["value"] = np.arange(16).reshape(4, 4)
    given["weights"]["value"], changed["weights"] = [1, 2, 3], [1, 2, 16]
    given["lights"]["color"] = changed["lights"]["color"] = [[1, 2, 3], [4, 5, 6]]
    given["lights"]["is_on"], changed["lights"]["is_on"], changed["lights"]["kind"] = [0, 9], [0, 1], [0, 4]
    given["turns"][..., :2] = changed["turns"] = rows = np.arange(12).reshape(2, 3, 2)
    changed["turns"][0, :, 1] = rows[1] @ [1, 10]
    given["normals"][:, :3] = columns = np.arange(9).reshape(3, 3)
    changed["normals"][:, :3] = columns.T
    given["half"], changed["half"] = [1, 2], [2 / 3, 1 / 3]
    given["wide"], changed["wide"] = -3, -3 << 40
    given["tiny"], changed["tiny"] = 2, -127
    return model, given, changed


def test_the_reflection_lists_the_inputs_in_the_order_of_their_declaration():
    resources = {each["name"]: each for each in hosts.reflect(PROBE)["resources"]}
    found = {name: (each.get("derived_from"), each["used"], each["binding"]) for name, each in resources.items()}
    assert found == {
        "model": (None, False, 0),
        "changed": (["model", "given"], True, None),
        "given": (None, False, 1),
        "corner": (["model"], True, 2),
    }


def test_python(lit, buffers):
    model, given, changed = buffers
    assert lit.changed_derive(model, given).tobytes() == changed.tobytes()
    for each in (model, model[None], model["value"].tolist()):
        assert lit.corner_derive(each)["value"].tolist() == [24, 26, 28, 30]
    assert lit.IsVisible([0, 1, 0, -2], np.ones(3), 1.5) is True
    assert lit.IsVisible([0, 1, 0, -2], (1, 1, 1), 1) is False
    assert lit.Axis().tolist() == [0, 1, 0]
    assert lit.Flip([[1, 2, 3], [4, 5, 6]]).tolist() == [[1, 4], [2, 5], [3, 6]]
    assert lit.Next(lit.Kind.Point) == lit.Kind.Spot
    assert lit.Dim(changed["lights"][0], 0.1)["plane"][0] == np.float16(0.1)
    fraction, whole, sum = lit.Split(2.25, [1, 2])
    assert (fraction, whole, sum.tolist()) == (0.25, 2, [3.25, 4.25])
    assert (lit.Twice_i32(2**30), lit.Twice_vec2([1, 2]).tolist()) == (-(2**31), [2, 4])
    assert (64, -(2**31), np.inf, True, (0, 0.1, -1)) == (lit.MAX_BONES, lit.LEAST, lit.FAR, lit.IS_FAST, lit.UP)
    assert lit.USUAL is lit.Kind.Spot
    assert lit.SAMPLE["turns"][0].tolist() == [[1, 4], [2, 5], [3, 6]]
    assert not hasattr(lit, "HIDDEN")


def test_a_name_that_the_bindings_had_stays(lit):
    assert (lit.MODEL_BINDING, lit.MODEL_BINDING_2) == (0, 77)
    source = "struct A { x: f32 } external { a: uniform[A] } [entry(vert)] fn V(a: A) -> vec4 { return vec4(a.x); }"
    more = "struct B { a: A } [export] const Zero = B(); [export] const Variants = 1; [host] fn variant(_b: B) { }"
    for language in ("c", "rust", "python"):
        before, after = (hosts.bindings(language, text).splitlines() for text in (source, source + more))
        assert [line for line in before if line not in after] == []


C_PROGRAM = """
#include <assert.h>
#include <stdio.h>
#include "lit.h"
#if LIT_MAX_BONES != 64 || !LIT_IS_FAST
#error
#endif
int main(void)
{
    void (*derive)(lit_Mixed_std430 *, const lit_model_Buffer *, const lit_Mixed_std140 *) = lit_changed_derive;
    bool (*is_visible)(const float[4], const float[3], float) = lit_IsVisible;
    lit_model_Buffer model;
    lit_Mixed_std140 given;
    lit_Mixed_std430 changed;
    assert(fread(&model, sizeof model, 1, stdin) && fread(&given, sizeof given, 1, stdin));
    memset(&changed, 0xFF, sizeof changed);
    derive(&changed, &model, &given);
    for (size_t i = 0; i < sizeof changed; i++)
        printf("%02x", ((const unsigned char *)&changed)[i]);

    const float plane[4] = {0, 1, 0, -2}, centre[3] = {1, 1, 1}, m[2][3] = {{1, 2, 3}, {4, 5, 6}};
    float axis[3], flipped[3][2], sum[2] = {1, 2};
    int32_t whole;
    lit_Options_std430 dimmed;
    assert(is_visible(plane, centre, 1.5f) && !is_visible(plane, centre, 1));
    lit_Axis(axis);
    lit_Flip(flipped, m);
    lit_Dim(&dimmed, &changed.lights[1], 0.5f);
    assert(axis[1] == 1 && flipped[2][0] == 3 && dimmed.plane[2] == 3 && dimmed.light.kind == LIT_KIND_SPOT);
    assert(lit_Split(2.25f, &whole, sum) == 0.25f && whole == 2 && sum[1] == 4.25f);
    assert(lit_Next(LIT_USUAL) == LIT_KIND_POINT && lit_Twice_i32(1 << 30) == LIT_LEAST);
    assert(LIT_UP[1] == 0.1f && LIT_FAR > 1e38f && LIT_SAMPLE.turns[0][0][1] == 4 && LIT_SAMPLE.half[0] == 0x3800);
}
"""
RUST_PROGRAM = """
mod lit { include!(env!("BINDINGS")); }
use lit::*;
fn main() {
    let bytes = std::fs::read(concat!(env!("BINDINGS"), ".bytes")).unwrap();
    let model: model_Buffer = unsafe { std::ptr::read_unaligned(bytes.as_ptr().cast()) };
    let given: Mixed_std140 = unsafe { std::ptr::read_unaligned(bytes[64..].as_ptr().cast()) };
    let changed = changed_derive(&model, &given);
    for byte in changed.as_bytes() { print!("{:02x}", byte); }

    assert!(IsVisible([0.0, 1.0, 0.0, -2.0], [1.0; 3], 1.5) && Axis() == [0.0, 1.0, 0.0]);
    assert_eq!(Flip([[1.0, 2.0, 3.0], [4.0, 5.0, 6.0]]), [[1.0, 4.0], [2.0, 5.0], [3.0, 6.0]]);
    assert_eq!(Dim(&changed.lights[1], 0.5).plane, [2.0, 2.5, 3.0, 1.0]);
    let (mut whole, mut sum) = (0, [1.0, 2.0]);
    assert_eq!((Split(2.25, &mut whole, &mut sum), whole, sum), (0.25, 2, [3.25, 4.25]));
    assert_eq!((Next(USUAL), Twice_i32(1 << 30), MAX_BONES, FAR, UP[1]), (Kind::Point, LEAST, 64, f32::INFINITY, 0.1));
    assert_eq!((SAMPLE.turns[0][0], SAMPLE.half[0], SAMPLE.lights[1].is_on), ([1.0, 4.0], 0x3800, 1));
}
"""


@pytest.mark.parametrize("compiler", hosts.COMPILERS)
def test_c_and_cpp(generate, buffers, compiler, tmp_path):
    model, given, changed = buffers
    (tmp_path / "lit.h").write_text(generate("c"))
    (tmp_path / "bytes").write_bytes(model.tobytes() + given.tobytes())
    flags = SANITIZED if compiler == "gcc" else []
    hosts.run(*hosts.COMPILERS[compiler], *flags, "-I", tmp_path, "-o", tmp_path / "program", "-", input=C_PROGRAM)
    with open(tmp_path / "bytes") as content:
        assert hosts.run(tmp_path / "program", stdin=content) == changed.tobytes().hex()


def test_rust(generate, buffers, tmp_path):
    model, given, changed = buffers
    (tmp_path / "bindings.rs.bytes").write_bytes(model.tobytes() + given.tobytes())
    assert hosts.run_rust(tmp_path, RUST_PROGRAM, generate("rust")) == changed.tobytes().hex()


TYPESCRIPT_PROGRAM = """
import * as lit from "./lit.js";
const model = { value: Array.from({ length: 16 }, (_, i) => i) };
const given = lit.Mixed_std140.create({
    weights: [1, 2, 3],
    lights: [{ color: [1, 2, 3] }, { color: [4, 5, 6], is_on: true }],
    turns: [[0, 2, 4, 1, 3, 5], [6, 8, 10, 7, 9, 11]],
    normals: [0, 1, 2, 3, 4, 5, 6, 7, 8],
    half: [1, 2],
    wide: -3n,
    tiny: 2,
});
export const changed: lit.Mixed_std430 = lit.changed_derive(model, given);
const split: [number, number, number[]] = lit.Split(2.25, [1, 2]);
export const found = [
    lit.IsVisible(new Float32Array([0, 1, 0, -2]), [1, 1, 1], 1.5),
    lit.Flip([1, 2, 3, 4, 5, 6]),
    lit.Dim(changed.lights[1]!, 0.5).plane,
    split,
    [lit.Next(lit.USUAL), lit.Twice_i32(2 ** 30), lit.MAX_BONES, lit.SAMPLE.weights, lit.SAMPLE.turns[0]],
];
"""


def test_typescript(generate, buffers, tmp_path):
    """The corpora are here for their types alone, which `tsc` checks with its strictest settings."""
    files = {f"{corpus.__name__}.ts": trial(corpus).generate("typescript") for corpus in CORPORA}
    assert tools.compile_all(tmp_path, files | {"lit.ts": generate("typescript"), "use.ts": TYPESCRIPT_PROGRAM}) == ""
    script = """
        import { Mixed_std430 } from "./lit.js";
        import { changed, found } from "./use.js";
        print([hex(Mixed_std430.bytes(changed)), ...found]);
    """
    assert tools.run(tmp_path, script) == [
        buffers[2].tobytes().hex(),
        True,
        [1, 4, 2, 5, 3, 6],
        [2, 2.5, 3, 1],
        [0.25, 2, [3.25, 4.25]],
        [0, -(2**31), 64, [1, 2, 3], [1, 2, 3, 4, 5, 6]],
    ]


def test_mathematics_needs_no_library(tmp_path):
    source = "[host] fn F(x: f32) -> f32 { return pow(sin(x), sqrt(x)) + floor(log(x)); }"
    (tmp_path / "shader.h").write_text(hosts.bindings("c", source))
    program = '#include <stdio.h>\n#include "shader.h"\nint main(void) { printf("%.5f", shader_F(2)); }'
    assert hosts.run_c(tmp_path, program) == f"{np.sin(2) ** np.sqrt(2):.5f}"
    library = "#![no_std]\n" + hosts.bindings("rust", source)
    hosts.run("rustc", "-Dwarnings", "--crate-type=lib", "--emit=metadata", "--out-dir", tmp_path, "-", input=library)


def test_a_long_chain_nests_no_deeper_than_python_allows():
    arms = " else ".join(f"if (Next(inout x) == {n * 2}) return {n};" for n in range(150))
    source = f"""
        fn Next(inout x: i32) -> i32 {{ x += 1; return x; }}
        [host] fn Sum(x: f32) -> f32 {{ return x{" + x" * 1500}; }}
        [host] fn Chain(x: i32) -> i32 {{ {arms} return -1; }}
        [host] fn Choice(x: i32) -> i32 {{ return {"".join(f"x == {n} ? {n * n} : " for n in range(150))} -1; }}
    """
    module = hosts.load_python(hosts.bindings("python", source))
    assert (module.Sum(2), module.Chain(139), module.Choice(140)) == (3002, 140, 140**2)


def test_a_switch_may_have_thousands_of_cases():
    cases = "".join(f"case {n}: {{ x = {n * 3}; }}" for n in range(3100))
    source = f"[host] fn Look(x: i32) -> i32 {{ switch (x) {{ {cases} default: {{ x = -1; }} }} return x; }}"
    module = hosts.load_python(hosts.bindings("python", source))
    assert [module.Look(x) for x in (1, 3099, 3100)] == [3, 9297, -1]


@pytest.mark.parametrize(
    ("head", "most", "words"), [("for _ in 0 -> 1", 20, "20 loops"), ("if (x > 0)", 98, "98 blocks")]
)
def test_what_nests_deeper_than_python_allows_is_refused(head, most, words, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    for depth, status in [(most, 0), (most + 1, 2)]:
        Path("deep.sl").write_text(f"[host] fn Deep(x: i32) -> i32 {{ {f'{head} ' * depth} x += 1; return x; }}")
        assert main(["reflect", "deep.sl", "--format", "python", "-o", "deep.py"]) == status
        assert hosts.load_python(Path("deep.py").read_text()).Deep(4) == 5
    assert f"Python cannot run `Deep`, which nests more than {words}" in capsys.readouterr().err


def test_the_reader_of_a_pack_leaves_a_shader_its_names(tmp_path):
    source = """
        [export] const Version = 7;
        [host] fn mix(x: i32) -> i32 { return x + 1; }
        option Fog: bool = false;
        [entry(frag)] fn Main() -> f32 { return f32(Fog); }
    """
    shader = '[[shader]]\nsource = "shaders.sl"\nvariants = "all"'
    out = project.built(tmp_path, project.PACKED, shader, {"shaders.sl": source}, ["python"])
    module = hosts.load_python((out / "shaders.py").read_text())
    assert (module.VERSION, module.mix(1)) == (7, 2)
    assert module.variant(module.shc_pack_open((out / "shaders.pak").read_bytes()), Fog=True).options == '{"Fog":true}'


def test_a_build_gives_each_variant_its_code_also_from_the_cache(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("Lib.sl").write_text(
        "[host] const Gain: f32 = 3; [export] const Private = 1; [host] fn One() -> i32 { return 1; }"
    )
    Path("lit.sl").write_text("""
        import Lib;
        option Fog: bool = false;
        option Other: bool = false;
        external { near: uniform[f32], fog: uniform[f32], far: uniform[f32] = const_select(Fog, near * fog, near + 1) }
        [export] const Passes = const_select(Other, 2, 1);
        [entry(frag)] fn Main() -> f32 { return far * f32(Lib.Private); }
    """)
    Path("shc.toml").write_text(
        '[build]\nout = "out"\nbindings = ["python"]\n[[shader]]\nsource = "lit.sl"\nvariants = "all"\n'
    )
    assert main(["build"]) == 0
    first = Path("out/shaders.py").read_text()
    shaders = hosts.load_python(first)
    assert (shaders.lit_far_derive_Fog(2, 5)["value"], shaders.lit_far_derive_NoFog(2)["value"]) == (10, 3)
    assert (shaders.LIT_PASSES_OTHER, shaders.LIT_PASSES_NO_OTHER, shaders.LIT_GAIN, shaders.lit_One()) == (2, 1, 3, 1)
    assert not re.search("PRIVATE", first)

    Path("shc.toml").write_text(Path("shc.toml").read_text().replace('["python"]', '["python", "c"]'))
    assert main(["build"]) == 0
    assert Path("out/shaders.py").read_text() == first
    assert "shaders_lit_far_derive_NoFog(" in Path("out/shaders.h").read_text()
    assert len(json.loads(Path("out/manifest.json").read_text())["shaders"][0]["variants"]) == 4
