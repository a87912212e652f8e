"""`shc import`."""

import json
import subprocess
import sys
from pathlib import Path

import pytest

import shaderlang
from shaderlang.cli import main

GOOD = "layout(location = 0) out vec4 color;\nvoid main() { color = vec4(1); }\n"


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def save(files):
    for name, text in files.items():
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_text(text)


def written(folder="."):
    return sorted(path.relative_to(folder).as_posix() for path in Path(folder).rglob("*.sl"))


def test_a_file_that_fails_writes_nothing_and_does_not_stop_the_others(capsys):
    save({"in/a.frag": GOOD, "in/deep/b.v2.fs.glsl": GOOD, "in/bad.frag": '#include "own.h"\nvoid main() { x; }'})
    save({"in/own.h": "float y;", "in/notes.txt": "void main() {"})
    assert main(["import", "in", "-o", "out"]) == 1
    assert written("out") == ["a_frag.sl", "deep/b_v2_fs.sl"]
    assert capsys.readouterr().err.endswith("imported 2 of 3 shaders, with 0 modules; 1 failed\n")
    assert main(["compile", "out/a_frag.sl", "-I", "out"]) == 0


def test_modules_are_named_from_the_include_folders_and_macros_are_settled():
    save({"src/a.frag": '#include <lib/tone_map.h>\n#include "../far/x.h"\n#if !ON\n#error\n#endif\n' + GOOD})
    save({"inc/lib/tone_map.h": "const int A = N;", "far/x.h": "const int B = 1;"})
    assert main(["import", "src/a.frag", "-I", "inc", "-DN=2", "-D", "ON=1"]) == 0
    assert written() == ["Lib/ToneMap.sl", "X.sl", "a_frag.sl"]
    assert Path("Lib/ToneMap.sl").read_text() == "[export] const A = 2;\n"


def test_the_stage_comes_from_a_pragma_the_name_or_the_flag(capsys):
    save({"a.glsl": "#pragma shader_stage(compute)\nvoid main() { }", "b.glsl": "void main() { }", "c.gs.txt": ""})
    assert main(["import", "b.glsl"]) == 1
    assert "--stage" in capsys.readouterr().err
    assert main(["import", ".", "--stage", "vert"]) == 0
    assert "entry(comp)" in Path("a.sl").read_text() and "entry(vert)" in Path("b.sl").read_text()


def test_a_file_that_differs_is_replaced_only_by_force(capsys):
    save({"a.frag": GOOD})
    assert main(["import", "a.frag"]) == main(["import", "a.frag"]) == 0
    save({"a_frag.sl": "// Mine."})
    capsys.readouterr()
    assert main(["import", "a.frag", "--diagnostics", "json"]) == 1
    assert json.loads(capsys.readouterr().err)["code"] == "output-conflict"
    assert Path("a_frag.sl").read_text() == "// Mine."
    assert main(["import", "a.frag", "--force"]) == 0
    assert {"a_frag.sl": Path("a_frag.sl").read_text()} == shaderlang.import_glsl("a.frag")


def test_two_files_cannot_have_one_output():
    save({"a.frag": GOOD, "a.frag.glsl": GOOD})
    assert main(["import", "."]) == 1
    assert written() == []


def test_option_gives_the_values():
    save({"a.frag": "layout(location = 0) out int n;\nvoid main() { n = COUNT; }"})
    assert main(["import", "a.frag", "--option", "COUNT=0,2,4"]) == 0
    assert [each["COUNT"] for each in shaderlang.Compiler().variants("a_frag.sl")] == [0, 2, 4]


@pytest.mark.parametrize(
    "flags",
    [
        "missing.frag",
        "empty",
        "a.frag --stage pixel",
        "a.frag -D 1=2",
        "a.frag -D A=/*",
        "a.frag --option A=b",
        "a.frag -D A --option A",
    ],
)
def test_wrong_usage(flags, capsys):
    save({"a.frag": GOOD, "empty/notes.txt": ""})
    assert main(["import", *flags.split()]) == 2
    assert capsys.readouterr().err.startswith("shc: error: ") and written() == []


def test_progress_shows_on_a_terminal(capsys, monkeypatch):
    save({"a.frag": GOOD, "b.frag": GOOD})
    monkeypatch.setattr(sys.stderr, "isatty", lambda: True)
    assert main(["import", "."]) == 0
    assert "\rconverting 2/2" in capsys.readouterr().err


def test_other_commands_do_not_load_the_converter():
    script = "import sys, shaderlang.cli as c; c.main(['check', 'a.sl']); print('shaderlang.glsl' in sys.modules)"
    save({"a.sl": "[entry(frag)] fn main() { }"})
    assert subprocess.run([sys.executable, "-c", script], capture_output=True, text=True).stdout == "False\n"
