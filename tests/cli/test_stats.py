"""`shc stats`, and `shc check` of folders and projects."""

import json
import re
from pathlib import Path

import pytest

import shaderlang
from shaderlang.cli import main
from tests.judges import spirv
from tests.support.projects import FILES, PROJECT, edit, write

SOURCE = """
option Detail: bool = false;
option Cut: bool = false;
option Idle: bool = false;
struct Camera { view: mat4, projection: mat4 }
external { camera: uniform[Camera], albedo: sampler2D[f32] }
struct Varyings { [builtin(position)] clip: vec4, uv: vec2, frame: mat3 }
fn Look(uv: vec2) -> vec4 { return albedo.Sample(uv); }
[entry(vert)] fn Vertex(place: vec4, frame: mat3) -> Varyings {
    let view = camera.view;
    let fine = camera.projection * (camera.view * place);
    return Varyings(camera.projection * view * place + fine, place.xy, frame);
}
[entry(frag)] fn Fragment(input: Varyings) -> vec4 {
    let color = Look(input.uv);
    const if (Detail) { color *= Look(input.uv * 8) + albedo.Sample(input.uv * 64); }
    const if (Cut) { if (color.a < 0.5) { discard; } }
    return color;
}
"""


@pytest.fixture
def shc(tmp_path, monkeypatch, capsys):
    write(tmp_path, {**FILES, "wall.sl": SOURCE})
    monkeypatch.chdir(tmp_path)

    def run(*arguments, status=0):
        assert main(["--debug", *arguments]) == status
        return capsys.readouterr()

    return run


def disassembled_instructions(**options):
    text = spirv.disassemble(shaderlang.compile_file("wall.sl", entry="Fragment", options=options).code)
    return len(re.findall(r"\bOp(?!Function\b|FunctionEnd|FunctionParameter|Label)", text[text.index("OpFunction ") :]))


@pytest.mark.full
def test_the_figures_of_a_file(shc):
    [shader] = json.loads(shc("stats", "wall.sl", "--format", "json").out)["shaders"]
    assert [shader[key] for key in ("variants", "outputs", "samples", "varyings", "discard")] == [8, 5, 3, 4, True]
    vertex, fragment = shader["entry_points"]
    assert (vertex["discard"], fragment["samples"], fragment["varyings"]) == (False, [1, 3], [1, 1])
    assert fragment["instructions"] == [disassembled_instructions(), disassembled_instructions(Detail=True, Cut=True)]
    options = {each["name"]: each for each in shader["options"]}
    assert [name for name, each in options.items() if each["changes_nothing"]] == ["Idle"]
    added = [disassembled_instructions(Detail=True, Cut=cut) - disassembled_instructions(Cut=cut) for cut in (0, 1)]
    assert options["Detail"]["costs"] == [{"value": True, "instructions": sum(added) / 2, "samples": 2, "varyings": 0}]
    assert [(each["line"], each["text"]) for each in shader["uniform_products"]] == [(12, "camera.projection * view")]


def test_the_text_says_the_same(shc):
    printed = shc("stats", "wall.sl", "-D", "Cut=false").out
    assert printed.startswith("wall.sl: 4 variants, 3 distinct outputs") and "`Idle` changes nothing" in printed
    assert "wall.sl:12:21: the matrix product `camera.projection * view` reads only uniforms" in printed


def test_a_project_s_counts_are_those_of_its_build(shc):
    shaders = json.loads(shc("stats", "--format", "json").out)["shaders"]
    assert not Path("out").exists()
    shc("build")
    for shader in shaders:
        sizes = [path.stat().st_size for path in Path("out", shader["name"]).glob("*.spv")]
        assert (shader["outputs"], shader["bytes"]) == (len(sizes), sum(sizes))
    assert [each["variants"] for each in shaders] == [1, 12]


def test_an_option_that_only_the_host_sees_changes_something(shc):
    edit("wall.sl", "projection: mat4", "projection: mat4, gain: f32 = Idle ? 1.0 : 2.0")
    assert "changes nothing" not in shc("stats", "wall.sl").out


def test_stats_of_what_is_wrong(shc):
    assert "`none.sl`: No such file" in shc("stats", "none.sl", status=2).err
    edit("wall.sl", "* 8", "* oops")
    printed = shc("stats", "wall.sl", status=1)
    assert "with `Detail=true`" in printed.err and not printed.out


def test_check_takes_every_file_of_a_folder(shc):
    shc("check", ".")
    write(".", {"materials/deep/bad.sl": "[export] const A = oops;", "modules/Bad.sl": "fn", "empty/notes.txt": ""})
    printed = shc("check", "materials", "modules", "--diagnostics", "short", status=1).err
    assert [line.partition(":")[0] for line in printed.splitlines()] == ["materials/deep/bad.sl", "modules/Bad.sl"]
    assert "there is no shader in `empty`" in shc("check", "empty", status=2).err


def test_check_takes_just_the_variants_that_a_project_builds(shc):
    edit("modules/Colors.sl", "0.5, 0", "oops, 0")
    assert "with `Warm=true`" in shc("check", "shc.toml", status=1).err
    write(".", {"shc.toml": PROJECT + 'where = "!Warm"'})
    shc("check", "shc.toml")
    shc("check", "shc.toml", "--all-variants", status=1)
    assert not Path("out").exists()
    write(".", {"shc.toml": "[biuld]"})
    assert "did you mean `build`?" in shc("check", "shc.toml", status=2).err


def test_a_project_over_its_budgets_still_gets_its_figures(tmp_path, capsys):
    write(tmp_path, {**FILES, "shc.toml": f"{PROJECT}[limits]\nvariants = 1\ninstructions = 1"})
    assert main(["stats", str(tmp_path)]) == 0
    assert "lit.sl: 12 variants" in capsys.readouterr().out
