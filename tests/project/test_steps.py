"""`[[step]]`, with a program of our own and with the real DXC."""

import json
import os
import re
import sys
from pathlib import Path

import pytest

from shaderlang import ProjectError
from shaderlang.project.builder import build
from shaderlang.reflect.pack.reader import shc_pack_open
from tests.judges.direct3d import signatures
from tests.support.projects import FLAT, PROJECT, ROOT, assert_whole, contents, edit, write

#: Gives its arguments and its input back, fails on a marked input, and logs each call.
TOOL = """#!/bin/sh
echo called >> calls.log
if grep -q 0.125 "$1"; then echo "$1:3: error: too dim" >&2; exit 3; fi
input=$1 output=$2; shift 2
{ printf '%s\\n' "$@"; cat "$input"; } > "$output"
"""


def with_step(*arguments, run=("./tool.sh", "{input}", "{output}"), to="blob", more=""):
    head = PROJECT.replace("[build]", '[build]\ntargets = ["spv", "hlsl"]')
    step = f'[[step]]\nfrom = "hlsl"\nto = "{to}"\nrun = {json.dumps([*run, *arguments])}\n{more}'
    write(".", {"shc.toml": head + step, "tool.sh": TOOL})
    os.chmod("tool.sh", 0o755)


def calls():
    log = Path("calls.log")
    count = len(log.read_text().split()) if log.exists() else 0
    log.unlink(missing_ok=True)
    return count


def entry_points(made):
    return [
        entry for shader in made.manifest["shaders"] for each in shader["variants"] for entry in each["entry_points"]
    ]


def test_each_distinct_output_is_run_once_and_arguments_stay_text(project):
    odd = "$(touch pwned); `x` 'a b' {{entry}} *"
    with_step("-T{profile}", "{entry}", "{stage}", "{flags}", odd)
    made = build(jobs=2)
    for entry in entry_points(made):
        head = (
            f"-T{'vs' if entry['stage'] == 'vert' else 'ps'}_6_0\n{entry['name']}\n{entry['stage']}\n{odd.format()}\n"
        )
        assert Path("out", entry["files"]["blob"]).read_text() == head + Path("out", entry["files"]["hlsl"]).read_text()
    assert calls() == len({entry["files"]["hlsl"] for entry in entry_points(made)}) == 9
    assert made.manifest["shaders"][0]["steps"] == {"blob": "hlsl"} and not Path("pwned").exists()
    assert_whole("out")


def test_a_result_is_cached_by_its_input_the_arguments_and_the_program(project):
    def runs():
        assert os.path.abspath("tool.sh") in build().dependencies
        return calls()

    with_step()
    assert [runs(), runs()] == [9, 0]
    edit("materials/flat.sl", "0.75", "0.5")
    assert runs() == 1
    with_step("-O3")
    assert runs() == 9
    edit("tool.sh", "called", "again")
    assert runs() == 9


def test_a_script_counts_as_the_program_and_steps_follow_each_other(project):
    with_step(
        run=["sh", "tool.sh", "{input}", "{output}"], more='[[step]]\nfrom = "blob"\nto = "size"\nrun = ["wc", "-c"]'
    )
    files = entry_points(build())[0]["files"]
    assert int(Path("out", files["size"]).read_text()) == Path("out", files["blob"]).stat().st_size
    edit("tool.sh", "called", "again")
    build()
    assert calls() == 18


def test_a_failure_names_the_shader_and_the_variant_and_loses_nothing(project, shc):
    with_step()
    shc("build")
    before = contents("out")
    edit("materials/lit.sl", "Lift ? 0.5", "Lift ? 0.125")
    printed = shc("build", "--diagnostics", "short", status=1).err
    assert "failed on `Vertex` of `materials/lit.sl`, with `Lift=true`" in printed
    assert "ended with status 3" in printed and "too dim" in printed and "[step-failed]" in printed
    shc("build", "--keep-going", status=1)
    assert contents("out") == before


def test_only_a_build_runs_steps(project, shc):
    with_step()
    for command in (["check", "shc.toml"], ["stats"], ["compile", "materials/flat.sl"]):
        shc(*command)
    assert not calls() and not Path("out").exists()


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ('from = "hlsl"', 'from = "hsl"', "did you mean `hlsl`?"),
        ('to = "blob"', 'to = "spv"', "there is a target `spv` already"),
        ('to = "blob"', 'to = "../x"', "`to` must be a short name"),
        ('to = "blob"', "", "has no `to`"),
        ("{output}", "{ouptut}", "did you mean `output`?"),
        ("./tool.sh", "./nothing", "cannot find the program `./nothing`"),
        ('["./tool.sh", "{input}", "{output}"]', '"tool.sh {input}"', "there is no shell"),
    ],
)
def test_a_mistake_in_a_step(project, old, new, words):
    with_step()
    edit("shc.toml", old, new)
    with pytest.raises(ProjectError) as caught:
        build()
    assert words in str(caught.value) and caught.value.line > 9


def test_dxc_makes_dxil_for_the_manifest_and_the_pack(project, shc, monkeypatch):
    monkeypatch.setenv("PYTHONPATH", str(ROOT))
    wave = "external { sums: storage[array[u32, 4]] }\n"
    wave += "[entry(comp), workgroup(4)] fn line() { sums[0] = subgroup_add(1u); }"
    dxc = [sys.executable, "-m", "tests.project.dxc", "-T", "{profile}", "-E", "{entry}", "{input}", "-Fo", "{output}"]
    with_step(run=dxc, to="dxil")
    write(project, {"materials/lit.sl": wave, "materials/flat.sl": FLAT})
    made = [Path("out", entry["files"]["dxil"]).read_bytes() for entry in entry_points(build())]
    # The validator signs a container by filling in its digest.
    assert all(code.startswith(b"DXBC") and b"DXIL" in code and any(code[4:20]) for code in made)
    assert [each.name for each in signatures.read(made[0]).outputs] == ["SV_TARGET"]
    edit("shc.toml", "[build]", '[build]\npack = "all.pak"')
    shc("build")
    assert all(code in Path("out/all.pak").read_bytes() for code in made) and not list(Path("out").rglob("*.dxil"))


def test_the_end_of_a_chain_has_the_names_and_slots_of_its_start(project):
    steps = "".join(
        f'[[step]]\nfrom = "{a}"\nto = "{b}"\nrun = ["cat"]\n' for a, b in [("glsl", "mini"), ("mini", "spv")]
    )
    write(".", {"shc.toml": PROJECT.replace("[build]", '[build]\ntargets = ["glsl"]\npack = "all.pak"') + steps})
    build()
    variant = shc_pack_open(Path("out/all.pak").read_bytes())["lit"].variants()[0]
    assert (
        {file.emitted_name for file in variant.files}
        == {point.vulkan_name for point in variant.entry_points}
        == {"main"}
    )
    assert [variant.slot("material", target).number for target in ("glsl", "mini", "spv")] == [0, 0, 0]


@pytest.mark.parametrize(("target", "embedded"), [("spv", "0x64636261, 0x000000FF,"), ("wgsl", "100, 255, 0,")])
def test_whatever_a_step_writes_can_be_embedded(project, target, embedded):
    head = PROJECT.replace("[build]", '[build]\ntargets = ["glsl"]\nbindings = ["c", "typescript"]\nembed = true')
    write(".", {"shc.toml": head + f"[[step]]\nfrom = 'glsl'\nto = '{target}'\nrun = ['printf', 'abcd\\377']"})
    build()
    assert embedded in Path("out/shaders.h").read_text()


@pytest.mark.parametrize("run", [("sh", "tool"), ("sh", "-c", "cat tool", "@tool")])
def test_a_script_without_an_extension_and_a_response_file_count_as_the_program(project, run):
    with_step(run=run)
    for word in ("first", "second"):
        write(".", {"tool": f"echo {word}"})
        assert word in Path("out", entry_points(build())[0]["files"]["blob"]).read_text()


def test_a_script_that_windows_saved_is_not_said_to_be_missing(project, shc):
    with_step()
    write(".", {"tool.sh": TOOL.replace("\n", "\r\n")})
    assert "its `#!` line" in shc("build", status=1).err


def test_embedded_spirv_from_a_step_is_words(project, shc):
    grow = "import sys; sys.stdout.buffer.write(sys.stdin.buffer.read() + bytes(4))"
    step = f'[[step]]\nfrom = "spv"\nto = "tuned"\nrun = {json.dumps([sys.executable, "-c", grow])}\n'
    head = '[build]\nout = "out"\nbindings = ["c"]\nembed = true\n[[shader]]\nsource = "flat.sl"\n'
    write(project, {"shc.toml": head + step, "flat.sl": "[entry(frag)] fn Main() -> f32 { return 1; }"})
    shc("build")
    assert re.findall(r"static const ([\w ]+) shaders_code_", Path("out/shaders.h").read_text()) == ["uint32_t"] * 2
