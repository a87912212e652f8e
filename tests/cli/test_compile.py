"""`shc compile` and `shc check`, as a user meets them."""

import json
import os
import pty
import subprocess
import sys
from pathlib import Path

import pytest

from shaderlang.cli import main
from tests.judges import spirv

MATERIAL = Path(__file__).parents[2] / "samples" / "material.sl"
GOOD = """option Tint: vec3 = vec3(1);
option Dim: bool = false;
[entry(vert)] fn Vertex(p: vec4) -> vec4 { return p; }
[entry(frag)] fn Fragment() -> vec4 { return vec4(Tint, Dim ? 0.5 : 1); }
"""
BAD = "[entry(frag)] fn Fragment() -> vec4\n{\n    return colour;\n}\n"
WARNED = "[entry(frag)] fn Fragment() -> vec4 { let spare = 1; return vec4(1); }"


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name, text in {"good.sl": GOOD, "bad.sl": BAD, "warned.sl": WARNED}.items():
        (tmp_path / name).write_text(text)
    return tmp_path


@pytest.fixture
def shc(capsys):
    def run(line):
        return main(line.split() if isinstance(line, str) else line), capsys.readouterr().err

    return run


def process(*arguments, **options):
    return subprocess.run([sys.executable, "-m", "shaderlang", *arguments], **{"capture_output": True} | options)


def outputs():
    return sorted(str(path) for path in Path().rglob("*") if path.is_file() and path.suffix != ".sl")


@pytest.mark.full
def test_writes_one_module_with_every_entry_point_to_the_current_folder(shc):
    assert shc(["compile", str(MATERIAL)]) == (0, "")
    code = Path("material.spv").read_bytes()
    spirv.validate(code)
    assert [stage for stage, _ in spirv.entry_points(code)] == ["vert", "frag"]


@pytest.mark.parametrize(
    ("flags", "expected"),
    [
        ("-o a.bin", ["a.bin"]),
        ("-o new/deep/", ["new/deep/good.spv"]),
        ("-o . -t spv -t spv-asm", ["good.spv", "good.spvasm"]),
        ("-o out/a.spv --reflect --depfile a.d", ["a.d", "out/a.json", "out/a.spv"]),
        ("warned.sl -D Dim --reflect", ["good.json", "good.spv", "warned.json", "warned.spv"]),
    ],
)
def test_where_outputs_go(shc, flags, expected):
    assert shc(f"compile good.sl {flags}")[0] == 0
    assert outputs() == expected


@pytest.mark.parametrize("flags", ["--entry Fragment", "--stage frag", "--stage fragment --entry Fragment"])
def test_chooses_entry_points(shc, flags):
    assert shc(f"compile good.sl {flags}") == (0, "")
    assert spirv.entry_points(Path("good.spv").read_bytes()) == [("frag", "Fragment")]


@pytest.mark.parametrize("value", ["2,3,4", "vec3(2, 3.0, 4e0)"])
def test_sets_options(shc, value):
    assert shc(["compile", "good.sl", "--reflect", "-DDim", "-D", f"Tint={value}"]) == (0, "")
    assert [each["value"] for each in json.loads(Path("good.json").read_text())["options"]] == [[2, 3, 4], True]


@pytest.mark.parametrize(
    ("line", "status", "words"),
    [
        ("compile bad.sl", 1, "--> bad.sl:3:12"),
        ("compile good.sl bad.sl", 1, "cannot find `colour`"),
        ("compile warned.sl -Werror", 1, "error[unused-name]"),
        ("check warned.sl -Werror", 1, "error[unused-name]"),
        ("compile good.sl -D Tnit=1,1,1", 1, "did you mean `Tint`?"),
        ("compile good.sl -D Dim=ture", 1, "did you mean `true`?"),
        ("compile good.sl -D Tint=1,2", 1, "no value for the option `Tint`"),
        ("compile good.sl --entry Fragmnet", 1, "did you mean `Fragment`?"),
        ("compile good.sl --stage comp", 1, "no compute entry point"),
        ("compile missing.sl", 2, "cannot read `missing.sl`"),
        ("compile .", 2, "cannot read `.`"),
        ("compile good.sl -o good.sl/a.spv", 2, "cannot write `good.sl/a.spv`"),
        ("compile good.sl -o /dev/full", 2, "No space left"),
        ("compile good.sl -o good.sl", 2, "would overwrite a source file"),
        ("compile good.sl warned.sl -o a.spv", 2, "there are 2 outputs"),
        ("compile good.sl -o a.json --reflect", 2, "written twice"),
        ("compile good.sl -o - --reflect", 2, "need an output file"),
        ("compile good.sl -t dxil", 2, "invalid choice"),
        ("compile good.sl -t glsl --glsl-version 310", 2, "330"),
        ("compile good.sl -D =1", 2, "names no option"),
        ("compile", 2, "FILE"),
        ("frobnicate", 2, "invalid choice"),
    ],
)
def test_a_failed_run_says_why_and_leaves_earlier_outputs_alone(shc, line, status, words):
    Path("good.spv").write_text("earlier")
    actual, printed = shc(line)
    assert (actual, words in printed) == (status, True), printed
    assert outputs() == ["good.spv"]
    assert Path("good.spv").read_text() == "earlier"


def test_one_unwritable_output_keeps_the_others_from_appearing(shc):
    Path("warned.spv").mkdir()
    assert shc("compile good.sl warned.sl")[0] == 2
    assert outputs() == []


def test_a_module_is_for_check(shc):
    Path("module.sl").write_text("[export] const Answer = 42;")
    assert shc("check module.sl") == (0, "")
    status, printed = shc("compile module.sl")
    assert (status, "`shc check`" in printed) == (1, True)


def test_short_and_json_diagnostics(shc):
    assert shc("check bad.sl --diagnostics short") == (1, "bad.sl:3:12: error: cannot find `colour` [unknown-name]\n")
    data = json.loads(shc("check bad.sl --diagnostics json")[1])
    expected = {
        "severity": "error",
        "code": "unknown-name",
        "path": "bad.sl",
        "line": 3,
        "column": 12,
        "end_column": 18,
    }
    assert data.items() >= expected.items()


def test_include_folders_come_from_flags_and_from_the_nearest_project(shc):
    Path("modules").mkdir()
    Path("modules/Lib.sl").write_text("[export] const One = 1;")
    Path("deep").mkdir()
    Path("deep/user.sl").write_text("import Lib; const_assert(Lib.One == 1);")
    assert shc("check deep/user.sl")[0] == 1
    assert shc("check deep/user.sl -I modules") == (0, "")
    Path("shc.toml").write_text('[build]\ninclude = ["modules"]')
    assert shc("check deep/user.sl") == (0, "")


def test_standard_input_and_output(shc):
    shc("compile good.sl")
    done = process("compile", "-", "-o", "-", input=GOOD.encode())
    assert (done.returncode, done.stdout, done.stderr) == (0, Path("good.spv").read_bytes(), b"")


@pytest.mark.full
def test_closed_standard_streams_do_no_harm():
    assert (
        subprocess.run(["sh", "-c", f"{sys.executable} -m shaderlang compile warned.sl <&- >&- 2>&-"]).returncode == 0
    )
    assert outputs() == ["warned.spv"]


def test_an_endless_file_is_refused(shc):
    status, printed = shc("check /dev/zero")
    assert (status, "limit of 4 MiB" in printed) == (1, True)


@pytest.mark.parametrize(("no_color", "is_coloured"), [("", True), ("1", False)])
def test_colour_only_on_a_terminal_that_wants_it(no_color, is_coloured):
    assert b"\x1b" not in process("check", "bad.sl").stderr
    ours, theirs = pty.openpty()
    environment = os.environ | {"NO_COLOR": no_color, "TERM": "xterm"}
    process("check", "bad.sl", capture_output=False, stderr=theirs, env=environment)
    assert (b"\x1b[" in os.read(ours, 4096)) == is_coloured


def test_a_fault_of_the_compiler_is_one_line(shc, monkeypatch):
    monkeypatch.setattr("shaderlang.compiler.check_program", lambda *_: 1 / 0)
    status, printed = shc("compile good.sl")
    assert (status, printed.count("\n"), "report" in printed) == (70, 1, True)
    assert "Traceback" in shc("compile good.sl --debug")[1]


def test_a_compile_imports_no_more_than_it_needs():
    script = "import sys; from shaderlang.cli import main; main(['compile', 'good.sl']); print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout.split()
    assert "shaderlang.targets.spirv.module" in loaded
    unwanted = (
        "attr",
        "lark",
        "pygments",
        "difflib",
        "json",
        "shutil",
        "shaderlang.reflect",
        "shaderlang.targets.text",
        "shaderlang.variants",
    )
    assert [name for name in loaded if name.startswith(unwanted)] == []


def test_a_compile_has_python_compile_no_annotation():
    """`typing` compiles a postponed annotation of a `NamedTuple`, and the first `compile` costs 2% of a run."""
    script = "import typing; typing.compile = None; from shaderlang.cli import main\n"
    script += "exit(main(['compile', 'good.sl']))"
    subprocess.run([sys.executable, "-c", script], check=True)
