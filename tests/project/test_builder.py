"""What a build makes: its variants, its files and its diagnostics."""

import json
import os
import pty
import re
import runpy
import shutil
import subprocess
import sys
from pathlib import Path

import jsonschema
import pytest

from shaderlang import CompileError
from shaderlang.project.builder import build
from tests.judges import spirv
from tests.support.projects import FLAT, LIT, PROJECT, ROOT, SHC, contents, edit, environment, run, write

HEAD = '[build]\nout = "out"\ninclude = ["modules"]\n[[shader]]\nsource = "materials/lit.sl"\n'


def options_of(made, shader=-1):
    return [variant["options"] for variant in made.manifest["shaders"][shader]["variants"]]


@pytest.mark.parametrize(
    ("keys", "flags", "both"),
    [
        ("", [], []),
        ('targets = ["spv", "spv-asm"]\ntarget_env = "vulkan1.3"', ["--target-env", "vulkan1.3"], ["-g"]),
        ('link = true\nflip_y = true\ndepth_range = "gl"', ["--link", "--flip-y", "--depth-range", "gl"], []),
        ('targets = ["glsl", "hlsl", "msl", "wgsl"]\nglsl_version = 430', ["--glsl-version", "430"], []),
    ],
)
def test_each_file_has_the_bytes_of_shc_compile(project, shc, keys, flags, both):
    write(project, {"shc.toml": PROJECT + keys})
    shc("build", *both)
    compared = set()
    for shader in json.loads(Path("out/manifest.json").read_text())["shaders"]:
        for variant in shader["variants"]:
            defines = [f"-D{name}={str(value).lower()}" for name, value in variant["options"].items()]
            command = ["compile", shader["source"], *defines, *flags, *both]
            for entry in variant["entry_points"]:
                for target, name in entry["files"].items():
                    shc(*command, "--entry", entry["name"], "-t", target, "-o", "one")
                    assert Path("out", name).read_bytes() == Path("one").read_bytes()
                    compared.add(name)
            shc(*command, *(f"-t{target}" for target in entry["files"]), "--reflect", "-o", "all/")
            reflection = Path("all", Path(shader["source"]).stem + ".json").read_bytes()
            assert Path("out", variant["reflection"]).read_bytes() == reflection
            compared.add(variant["reflection"])
    assert compared | {"manifest.json"} == set(contents("out"))


def test_mesh_and_ray_stages_have_their_own_extensions_and_a_later_environment(project):
    rays = "ray_gen closest_hit any_hit miss intersection callable".split()
    source = """
        [entry(task), workgroup(1)] fn Cull() { launch_meshes(uvec3(1)); }
        [entry(mesh), workgroup(1), output(triangles), max_vertices(3), max_primitives(1)]
        fn Expand(mesh: mesh_output[vec4]) { mesh.SetCounts(0, 0); }
    """
    source += FLAT + "".join(f"[entry({stage})] fn Of_{stage}() {{}}" for stage in rays)
    write(project, {"shc.toml": HEAD + 'link = true\nbindings = ["python"]\n', "materials/lit.sl": source})
    manifest = build().manifest
    jsonschema.validate(manifest, json.loads((ROOT / "docs/schemas/manifest.schema.json").read_text()))
    found = {}
    for entry in manifest["shaders"][0]["variants"][0]["entry_points"]:
        code = Path("out", entry["files"]["spv"]).read_bytes()
        assert spirv.entry_points(code) == [(entry["stage"], entry["name"])]
        found[entry["files"]["spv"].split(".")[1]] = spirv.ENVIRONMENTS[code[5]]
    later = dict.fromkeys("task mesh rgen rchit rahit rmiss rint rcall".split(), "vulkan1.2")
    assert found == later | {"frag": "vulkan1.1"}
    assert runpy.run_path("out/shaders.py")["lit_variant"]().file("miss", "spv").path.endswith(".rmiss.spv")

    edit("shc.toml", "link = true", 'target_env = "vulkan1.1"')
    with pytest.raises(CompileError, match=r"(?s)lit.sl:2:.*vulkan1.2"):
        build()


def test_each_distinct_output_is_written_once(project):
    write(project, {"materials/twin.sl": FLAT})
    made = build()
    assert (made.variants, made.outputs, made.cache_hits) == (14, 9, 0)
    code = [content for name, content in contents("out").items() if name.endswith(".spv")]
    assert len(code) == len(set(code)) == 9
    spirv.validate(code[0])
    assert made.manifest == json.loads(Path("out/manifest.json").read_text())
    jsonschema.validate(made.manifest, json.loads((ROOT / "docs/schemas/manifest.schema.json").read_text()))
    assert made.dependencies == [
        "shc.toml",
        *"materials/flat.sl materials/lit.sl modules/Colors.sl materials/twin.sl".split(),
    ]


def test_the_benchmark_comes_to_32_and_64_files(tmp_path):
    made = build(ROOT / "benchmarks/uber", out=tmp_path, cache=False)
    assert made.variants == 256
    assert [len(list(tmp_path.rglob(f"*.{stage}.spv"))) for stage in ("vert", "frag")] == [32, 64]
    assert not (tmp_path / ".shc-cache").exists()


def test_bytes_depend_on_neither_the_hash_seed_nor_the_folder(project, tmp_path):
    build(debug=True)
    moved = shutil.copytree(project, tmp_path / "else where" / "[é]", ignore=shutil.ignore_patterns("out"))
    for seed in ("1", "2"):
        run(*SHC, "build", moved / "shc.toml", "-g", "--no-cache", "-o", seed, env=environment(PYTHONHASHSEED=seed))
        assert contents(seed) == contents("out")


def test_listed_variants_where_and_overrides(project):
    lists = 'variants = { Steps = [4, 1, 4], Lift = [false, true] }\nwhere = "Warm && !(Lift && Steps == 4)"\n'
    write(project, {"shc.toml": f"{HEAD}{lists}options = {{ Warm = true }}"})
    expected = [{"Steps": 4, "Lift": False}, {"Steps": 1, "Lift": False}, {"Steps": 1, "Lift": True}]
    assert options_of(build()) == expected
    assert options_of(build(options={"Lift": True})) == expected[2:]
    write(project, {"shc.toml": PROJECT})
    assert options_of(build(options={"Steps": 2, "Warm": True})) == [{"Lift": False}, {"Lift": True}]


def test_an_option_applies_to_the_files_that_have_it(project):
    edit("shc.toml", '"all"', "{ Lift = [false, true] }\noptions = { Steps = 2 }")
    write(project, {"materials/Helpers.sl": "[export] fn Half() -> f32 { return 0.5; }"})
    made = build()
    assert [shader["source"] for shader in made.manifest["shaders"]] == ["materials/flat.sl", "materials/lit.sl"]
    assert (options_of(made, 0), options_of(made, 1)) == ([{}], [{"Lift": False}, {"Lift": True}])


def test_values_are_typed_as_in_the_reflection(project):
    source = f"""
        enum Curve {{ Soft, Hard }}
        option Tone: Curve = Curve.Soft; option Gain: f32 = 1; option Size: vec2[u32] = vec2[u32](1);
        option On: bool = true; const if (!On) {{ import Colors; }}
        {FLAT}"""
    lists = 'variants = { Tone = ["Curve.Hard"], Gain = [2], Size = [[3, 4]], On = [1], Warm = [true] }'
    write(project, {"materials/lit.sl": source, "shc.toml": HEAD + lists})
    expected = '[{"Tone": "Hard", "Gain": 2.0, "Size": [3, 4], "On": true, "Warm": true}]'
    assert json.dumps(options_of(build())) == expected


def test_requires_skips_a_listed_variant_but_refuses_a_fixed_one(project):
    edit("materials/lit.sl", "option Lift", "[requires(Steps > 1)] option Lift")
    write(project, {"shc.toml": HEAD + "variants = { Lift = [false, true], Steps = [1, 2] }"})
    assert [tuple(each.values()) for each in options_of(build())] == [(False, 1), (False, 2), (True, 2)]
    write(project, {"shc.toml": HEAD + "options = { Lift = true }"})
    with pytest.raises(CompileError, match="option-requires"):
        build()


def test_too_many_variants_are_refused_at_once(project, shc):
    write(project, {"materials/flat.sl": "".join(f"option S{n}: bool = false;" for n in range(40)) + FLAT})
    assert "over the limit of 100,000" in shc("build", status=2).err


@pytest.mark.parametrize(
    ("condition", "words"),
    [
        ("Lift", "6 of 12 variants, with `Lift=true`"),
        ("Warm && Steps > 1", "4 of 12 variants, with (`Steps=2` or `Steps=4`) and `Warm=true`"),
        ("Lift || Steps == 4", "8 of 12 variants, with `Steps=4`; or with `Lift=true`"),
        ("true", None),
    ],
)
def test_a_shared_error_is_printed_once_with_its_cause(project, shc, condition, words):
    broken = f"option Warm: bool = false;\n[export] fn F() {{ const if ({condition}) {{ missing(); }} }}"
    write(project, {"materials/lit.sl": LIT + broken})
    printed = shc("build", status=1).err
    assert printed.count("error[") == 1
    assert re.findall("this happens in `materials/lit.sl` in (.*)", printed) == ([words] if words else [])
    assert (words or "") in shc("build", "--diagnostics", "short", status=1).err
    assert contents("out") == {}


def test_an_error_in_a_module_is_printed_once_for_all_shaders(project, shc):
    write(project, {"materials/copy.sl": LIT})
    build()
    before = contents("out")
    edit("modules/Colors.sl", "vec4(0.25)", "nothing")
    printed = shc("build", status=1).err
    assert (printed.count("error["), printed.count("with `Warm=false`")) == (1, 2)
    assert contents("out") == before


@pytest.mark.parametrize(
    ("name", "old", "new", "code"),
    [
        ("materials/lit.sl", "option Lift: bool", "option : bool", "syntax"),
        ("materials/lit.sl", "from Colors", "from Colours", "unknown-module"),
        ("materials/lit.sl", "[entry(", "// [entry(", "no-entry-point"),
        ("shc.toml", "Lift = [true]", 'Lift = ["maybe"]', "invalid-option"),
    ],
)
def test_a_broken_shader_is_not_blamed_on_the_project(project, name, old, new, code):
    write(project, {"shc.toml": HEAD + 'variants = { Lift = [true], Warm = [true] }\nwhere = "Lift && Warm"'})
    edit(name, old, new)
    with pytest.raises(CompileError) as caught:
        build()
    assert any(code in each.code for each in caught.value.diagnostics)


def test_warnings_come_from_the_cache_too(project, shc, monkeypatch):
    write(project, {"materials/flat.sl": FLAT + "const Spare = 1;"})
    assert "makes this warning an error" in shc("build", "-Werror", status=1).err
    assert contents("out") == {}
    printed = shc("build")
    assert "--> materials/flat.sl:2:7" in printed.err
    assert printed.out.startswith("13 variants, 9 distinct outputs, 13 cache hits in ")
    monkeypatch.chdir("materials")
    assert "--> ../materials/flat.sl:2:7" in shc("build").err


def test_wrong_usage(project, shc, monkeypatch, tmp_path):
    assert "did you mean `Warm`?" in shc("build", "-D", "Warn", status=1).err
    assert "not a number from 1 up" in shc("build", "-j", "0", status=2).err
    assert "`none.toml`: No such file" in shc("build", "none.toml", status=2).err
    assert "`shc.toml`: Not a directory" in shc("build", "-o", "shc.toml", status=2).err
    assert "would overwrite" in shc("build", "--depfile", "shc.toml", status=2).err
    monkeypatch.chdir(tmp_path)
    assert "there is no `shc.toml`" in shc("build", status=2).err


def test_bindings_come_and_go_with_their_key(project):
    write(project, {"shc.toml": PROJECT + 'bindings = ["c", "python"]'})
    assert build().manifest["bindings"] == {"c": "shaders.h", "python": "shaders.py"}
    plain = Path("out/shaders.h").read_text()
    assert all(name in plain for name in contents("out") if name.endswith(".spv"))
    write(project, {"shc.toml": PROJECT + 'bindings = ["c"]\nembed = true'})
    made = build()
    assert (made.written, made.removed) == (["shaders.h", "manifest.json"], ["shaders.py"])
    assert "07230203" in Path("out/shaders.h").read_text() and "07230203" not in plain


@pytest.mark.parametrize("stem", ["manifest.json", "a b#$'\"", "é𝛼", '{"source": '])
def test_any_name_of_a_source_stays_in_the_folder(project, stem):
    write(project, {f"materials/{stem}.sl": FLAT.replace("0.75", "0.5")})
    build()
    sources = [shader["source"] for shader in json.loads(Path("out/manifest.json").read_text())["shaders"]]
    assert f"materials/{stem}.sl" in sources
    os.unlink(f"materials/{stem}.sl")
    assert len(build().removed) >= 1
    assert set(os.listdir("out")) == {".shc-cache", "flat", "lit", "manifest.json"}


def test_progress_is_shown_only_on_a_terminal(project, shc):
    assert shc("build", "--no-cache").err == ""
    reader, terminal = pty.openpty()
    subprocess.run([*SHC, "build"], stderr=terminal, env=environment(TERM="xterm", NO_COLOR=""), check=True)
    shown = os.read(reader, 4096)
    os.close(reader)
    os.close(terminal)
    assert b"] 0/13 variants" in shown and shown.endswith(b"\r\x1b[K")


def test_the_manual_s_project_and_script(tmp_path):
    manual = (ROOT / "docs/build.md").read_text()
    toml, script, manifest = (re.search(f"```{kind}\n(.*?)```", manual, re.S)[1] for kind in ("toml", "python", "json"))
    game = shutil.copytree(ROOT / "samples/game", tmp_path / "samples/game", ignore=shutil.ignore_patterns("build"))
    write(game, {"shc.toml": toml})
    assert re.fullmatch(r"\d\d variants in .*\n", run(SHC[0], "-c", script, cwd=tmp_path).stdout)
    jsonschema.validate(json.loads(manifest), json.loads((ROOT / "docs/schemas/manifest.schema.json").read_text()))


FRAGMENT = "[entry(frag)] fn Main() -> f32 { return 1; }"


def built(project, table, files):
    write(project, {"shc.toml": f'[[shader]]\nsource = "own/*.sl"\n{table}'})
    write(project, {f"own/{name}.sl": text for name, text in files.items()})
    shaders = build().manifest["shaders"]
    return {each["source"][4:-3]: [tuple(one["options"].values()) for one in each["variants"]] for each in shaders}


def test_a_pattern_takes_every_file_with_an_entry_point_and_passes_over_modules_and_tests(project):
    files = {
        "draw": "[export] const K = 2.0; pipeline P(p: vec4) { vert { return p * K; } frag { return p; } }",
        "module": "[export] fn Look(entry: f32) -> f32 { return entry; }",
        "tests": "[test] fn Holds() { assert(true); }",
        "Generic": "[export] pipeline Tinted[T: Float](p: vec4) { vert { return p; } frag { return p; } }",
        "instance": "import * from Generic; [export] const K = 1; pipeline P = Tinted[f32];",
        "setting": "import * from Base; option On = true; [export] const K = 1;",
    }
    write(project, {"Base.sl": f"option On: bool = false; [export] {FRAGMENT}"})
    assert built(project, 'include = ["."]', files) == {"draw": [()], "instance": [()], "setting": [()]}


def test_where_applies_to_the_files_that_have_its_options(project):
    a, b = "option A: bool = false;", "option B: bool = false;"
    table = 'variants = "all"\nwhere = "A && !(A && B)"'
    found = built(project, table, {"both": a + b + FRAGMENT, "one": a + FRAGMENT, "none": FRAGMENT})
    assert found == {"both": [(True, False)], "one": [(True,)], "none": [()]}
    (project / "own/both.sl").unlink()
    with pytest.raises(OSError, match="nor its imports have an option `B`"):
        build()


def test_where_takes_bare_enum_members(project):
    source = "enum Curve { Flat, Aces, Film } option Tone: Curve = Curve.Flat;" + FRAGMENT
    table = 'variants = "all"\nwhere = "Tone != Aces && Tone != Curve.Film"'
    assert built(project, table, {"a": source}) == {"a": [("Flat",)]}


def test_requires_may_skip_all_listed_variants_of_a_file(project):
    files = {"a": "option A: bool = false; [requires(A)] option B: bool = false;" + FRAGMENT, "b": FRAGMENT}
    assert built(project, "variants = { B = [true] }", files) == {"b": [()]}


def test_one_value_in_two_spellings_is_one_variant(project):
    assert built(project, "variants = { X = [1, 1.0] }", {"a": "option X: f32 = 0;" + FRAGMENT}) == {"a": [(1.0,)]}


def test_neither_a_full_nor_an_idle_build_imports_attrs(tmp_path):
    """The import takes longer than all the rest of an idle build."""
    arguments = ["build", str(ROOT / "benchmarks" / "uber" / "shc.toml"), "-j", "1", "-o", str(tmp_path)]
    script = f"import sys; from shaderlang.cli import main; assert not main({arguments}); print(*sys.modules)"
    full, idle = [set(run(sys.executable, "-c", script).stdout.split()) for _ in range(2)]
    assert "shaderlang.compiler" in full - idle and "shaderlang.project.builder" in idle
    assert not {"attr", "attrs"} & (full | idle)
