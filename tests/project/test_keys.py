"""The keys of `shc.toml` that choose variants, names, settings and what is written."""

import json
from pathlib import Path

import jsonschema
import pytest

from shaderlang import CompileError, ProjectError
from shaderlang.project.builder import build
from shaderlang.reflect.keys import variant_key
from tests.support.projects import FLAT, LIT, PROJECT, ROOT, contents, edit, write

HEAD = '[build]\nout = "out"\ninclude = ["modules"]\n'
SHADER = '[[shader]]\nsource = "materials/lit.sl"\n'


def variants_of(text, **keywords):
    write(".", {"shc.toml": text})
    manifest = build(**keywords).manifest
    jsonschema.validate(manifest, json.loads((ROOT / "docs/schemas/manifest.schema.json").read_text()))
    return manifest["shaders"][-1]["variants"]


def test_a_list_and_a_file_give_just_their_variants_each_once(project):
    write(project, {"used.json": json.dumps([{"Steps": 1, "Lift": True}, {"Steps": 4}]).encode("utf-16")})
    text = HEAD + SHADER + 'variants = [{}, { Lift = true }, { Lift = false }]\nvariants_from = "used.json"'
    expected = [(False, 1), (True, 1), (False, 4)]
    assert [(each["options"]["Lift"], each["options"]["Steps"]) for each in variants_of(text)] == expected
    assert "used.json" in build().dependencies
    write(project, {"used.json": '[{"Steps": 2}]'})
    assert [each["options"] for each in variants_of(HEAD + SHADER + 'variants_from = "used.json"')] == [{"Steps": 2}]


def test_a_key_does_not_depend_on_which_variants_are_built(project):
    every = variants_of(PROJECT)
    assert len({each["key"] for each in every}) == 12
    for each in every:
        assert each["key"] == variant_key(json.loads(Path("out", each["reflection"]).read_text())["options"])
    [one] = variants_of(HEAD + SHADER + "variants = [{ Steps = 4 }]\noptions = { Warm = true }")
    assert [each["options"] for each in every if each["key"] == one["key"]] == [
        {"Lift": False, "Steps": 4, "Warm": True}
    ]


def test_an_error_of_a_listed_variant_names_it(project):
    edit("materials/lit.sl", "return Tint()", "const if (!Lift) { oops(); } return Tint()")
    with pytest.raises(CompileError, match="1 of 2 variants, with `Lift` at its default"):
        variants_of(HEAD + SHADER + "variants = [{}, { Lift = true }]")


@pytest.mark.parametrize(
    ("content", "line", "words"),
    [
        ('[{},\n{"Lifts": true}]', 2, "did you mean `Lift`?"),
        ('[{},\n{"Lift": null}]', 2, "the value of `Lift` must be"),
        ('[{},\n{"Lift": true},]', 2, "not valid JSON"),
        ("[{\n\u201cLift\u201d: true}]", 2, "left double quotation mark"),
        ('{"Lift": true}', 1, "must be a list"),
        pytest.param("[" * 100_000, 1, "nests too deeply", id="deep"),
    ],
)
def test_a_mistake_in_the_file_of_variants_is_located_there(project, content, line, words):
    write(project, {"used.json": content})
    with pytest.raises(ProjectError) as caught:
        variants_of(HEAD + SHADER + 'variants_from = "used.json"')
    assert (caught.value.filename, caught.value.line) == ("used.json", line) and words in str(caught.value)


def test_a_name_stands_for_the_file_s_in_the_manifest_and_the_bindings(project):
    write(project, {"shc.toml": f'{HEAD}bindings = ["c"]\n{SHADER}name = "brick"\n{SHADER}name = "../stone"'})
    assert [each["name"] for each in build().manifest["shaders"]] == ["brick", "../stone"]
    assert "shaders_brick_" in Path("out/shaders.h").read_text()


def test_without_reflection_the_bindings_are_the_same(project):
    with_json = variants_of(PROJECT + 'bindings = ["c"]')
    before = contents("out")
    without = variants_of(PROJECT + 'bindings = ["c"]\nreflection = false')
    assert without == [{key: value for key, value in each.items() if key != "reflection"} for each in with_json]
    assert [name for name in contents("out") if name.endswith(".json")] == ["manifest.json"]
    assert contents("out")["shaders.h"] == before["shaders.h"]


def test_a_shader_s_setting_is_over_its_target_s_and_that_over_the_build_s(project, shc):
    head = HEAD + 'targets = ["spv", "wgsl"]\ndepth_range = "gl"\n[target.wgsl]\nflip_y = true\n' + SHADER
    for more, flips in [("", {"wgsl"}), ("flip_y = false", set())]:
        for target, name in variants_of(head + more)[0]["entry_points"][0]["files"].items():
            flags = ["--depth-range", "gl", *["--flip-y"] * (target in flips)]
            shc("compile", "materials/lit.sl", "--entry", "Vertex", "-t", target, *flags, "-o", "one")
            assert Path("out", name).read_bytes() == Path("one").read_bytes()


def test_the_table_of_a_target_that_is_not_built_gets_a_warning(project, shc):
    Path("shc.toml").write_text(HEAD + "[target.wgsl]\nflip_y = true\n" + SHADER)
    for _ in ("cold", "from the cache"):
        found = json.loads(shc("build", "--diagnostics", "json").err)
        assert (found["severity"], found["line"]) == ("warning", 4) and "built for `wgsl`" in found["message"]
    assert not shc("build", "--profile", "webgpu").err


def test_a_profile_picks_the_target_and_the_flag_is_over_the_key(project, shc):
    assert list(variants_of(HEAD + 'profile = "webgpu"\n' + SHADER)[0]["entry_points"][0]["files"]) == ["wgsl"]
    shc("build", "--profile", "d3d11")
    assert {Path(name).suffix for name in contents("out")} == {".hlsl", ".json"}


@pytest.mark.parametrize(
    ("limit", "words"),
    [
        ("variants = 11", "12 variants, over the limit of 11"),
        ("instructions = 3", "instructions"),
        ("sets = 0", "sets"),
    ],
)
def test_a_limit_that_is_passed_is_an_error_of_that_shader(project, shc, limit, words):
    write(project, {"shc.toml": f"{PROJECT}[limits]\n{limit}"})
    printed = shc("build", "--keep-going", status=1)
    assert "error[exceeds-profile]" in printed.err and words in printed.err and printed.out.startswith("1 variant,")
    write(project, {"shc.toml": f"{PROJECT}limits.{limit.split()[0]} = 100\n[limits]\n{limit}"})
    shc("build")


@pytest.mark.parametrize(
    ("text", "line", "words"),
    [
        ('profile = "webgl"', 4, "did you mean `webgl2`?"),
        ('binding_model = "stabel"', 4, "did you mean `stable`?"),
        ('features = ["shaderFloat61"]', 4, "not `shaderFloat61`"),
        ('bindings = ["typscript"]', 4, "unknown value `typscript` for `bindings`"),
        ("[target.wsgl]\nflip_y = true", 4, "did you mean `wgsl`?"),
        ('[target.wgsl]\nprofile = "web"', 5, "unknown value `web` for `profile`"),
        ('[target.wgsl]\nout = "x"', 5, "it belongs in `[build]`"),
        ("[target.glsl-es]\nglsl_version = 450", 5, "not 450"),
        ("[limits]\ninstuctions = 1", 5, "did you mean `instructions`?"),
        ("[limits]\nsets = -1", 5, "must be a whole number"),
        ("limits = { sets = 1 }", 4, "a table of its own"),
        ('pack = "../a.pak"', 4, "the name of a file in the output folder"),
        ('pack = "nul.pak"', 4, "the name of a file in the output folder"),
        ('pack = "manifest.json"', 4, "the name of another output"),
        (f'pack = "a.pak"\n{SHADER}', 9, "two `[[shader]]` of `materials/lit.sl` would both have the name `lit`"),
        ('[[shader]]\nsource = "materials/*.sl"\nname = "a"', 6, "would both have the name `a`"),
        (f"{SHADER}variants = []", 6, "this list has no variant"),
        (f"{SHADER}variants = [\n{{}},\n{{ Lifts = true }}]", 8, "did you mean `Lift`?"),
        (f'{SHADER}variants_from = "none.json"', 6, "cannot read `none.json`"),
    ],
)
def test_a_mistake_is_located_and_explained(project, text, line, words):
    with pytest.raises(ProjectError) as caught:
        variants_of(f"{HEAD}{text}\n{SHADER}")
    assert words in str(caught.value) and caught.value.line == line and not contents("out")


@pytest.mark.parametrize("name", ["aux", "CON", "Lpt1", "nul"])
def test_no_output_folder_has_the_name_of_a_device_of_windows(project, name):
    write(project, {f"materials/{name}.sl": FLAT.replace("0.75", "0.5"), "materials/lit.sl": LIT})
    build()
    assert {path.split("/")[0] for path in contents("out")} == {f"{name}_", "flat", "lit", "manifest.json"}


def test_two_listed_variants_with_one_key_and_different_code_are_refused(project):
    write(".", {"a.sl": "[constant_id(0)] option Taps: u32 = 4; [entry(frag)] fn Main() -> u32 { return Taps; }"})
    assert len(variants_of('[[shader]]\nsource = "a.sl"\nvariants = [{ Taps = 8 }, {}]')) == 2
    with pytest.raises(CompileError, match="two variants have one key: one sets `Taps` to its default"):
        variants_of('[[shader]]\nsource = "a.sl"\nvariants = [{ Taps = 4 }, {}]')
