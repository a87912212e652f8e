"""Depfiles and the CMake package, under the real tools."""

import os
import re
import shutil
import sys
import time
from pathlib import Path

import pytest

from shaderlang.project.depfile import depfile
from tests.support.projects import FLAT, LIT, PROJECT, ROOT, TINT, assert_whole, contents, edit, run, write

ODD = "a b#c$dé:f"


def is_up_to_date(tool):
    if tool == "ninja":
        return "no work to do" in run("ninja", "-n").stdout
    return "shc" not in run("make", "-n").stdout


def rebuilds(tool, change):
    """Whether the change makes the tool run `shc`, after which there must be nothing to do."""
    time.sleep(0.02)  # Past the clock's tick.
    change()
    was_stale = not is_up_to_date(tool)
    run(tool)
    return was_stale and is_up_to_date(tool)


@pytest.mark.parametrize("tool", ["make", "ninja"])
def test_compile(project, tool):
    command = f"shc compile lit.sl -I '{ODD}' -o 'o ut#$.spv' --depfile lit.d".replace("$", "$$")
    rules = {
        "Makefile": f"o\\ ut\\#$$.spv:\n\t{command}\n-include lit.d\n",
        "build.ninja": f"rule shc\n  command = {command}\n  depfile = lit.d\nbuild o$ ut#$$.spv: shc\n",
    }
    write(project, {**rules, "lit.sl": LIT, f"{ODD}/Colors.sl": TINT})
    assert rebuilds(tool, lambda: None)
    assert rebuilds(tool, lambda: edit(f"{ODD}/Colors.sl", "0.25", "0.5"))
    assert rebuilds(tool, lambda: os.unlink(f"{ODD}/Colors.sl"))


@pytest.mark.parametrize(("tool", "name"), [("make", "Makefile"), ("ninja", "build.ninja")])
def test_build_with_the_manual_s_rules(project, tool, name):
    rules = re.search(f"```{tool}\n(.*?)```", (ROOT / "docs/build.md").read_text(), re.S)[1]
    toml = PROJECT.replace('"out"', '"build/shaders"').replace('["modules"]', f'["{ODD}", "modules"]')
    write(project, {name: rules, "shc.toml": toml, f"{ODD}/Colors.sl": TINT})
    assert rebuilds(tool, lambda: None)
    assert rebuilds(tool, lambda: edit(f"{ODD}/Colors.sl", "option", "// Changes no output.\noption"))
    assert rebuilds(tool, lambda: write(project, {f"materials/{ODD}.sl": FLAT}))
    assert "c$d" in Path("build/shaders/manifest.json").read_text()
    assert rebuilds(tool, lambda: os.unlink(f"{ODD}/Colors.sl"))
    assert rebuilds(tool, lambda: write(project, {f"{ODD}/Colors.sl": TINT}))


@pytest.mark.parametrize("name", ["a=b", "a|b", "a%b", "a\\ b", "a(b)c", "a[b]", "a'b", "a&b"])
def test_make_follows_other_odd_names(tmp_path, name):
    write(tmp_path, {name: "", "out": "", "Makefile": b"out:\n\ttrue\n" + depfile(["out"], [name])})
    os.utime(tmp_path / name, (1, 1))
    run("make", "-q", cwd=tmp_path)
    os.utime(tmp_path / "out", (0, 0))
    run("make", "-q", cwd=tmp_path, status=1)


@pytest.mark.parametrize("name", ["a\nb", "a;b/c.sl"])
def test_a_name_that_cannot_be_written_is_refused(name):
    with pytest.raises(OSError, match="cannot hold this name") as caught:
        depfile(["out"], [name])
    assert caught.value.filename == name


#: `shc`, with a save of a source once it has been read, if the file `save` asks for one.
SAVING = f"""#!{sys.executable}
import os, sys
from shaderlang.cli import main
from shaderlang.compiler import Driver

def emit(*arguments, real=Driver.emit):
    if os.path.exists("save"):
        os.replace("save", "materials/flat.sl")
        os.utime("materials/flat.sl")
    return real(*arguments)

Driver.emit = emit
sys.exit(main(sys.argv[1:]))
"""


@pytest.mark.parametrize(("tool", "name"), [("make", "Makefile"), ("ninja", "build.ninja")])
@pytest.mark.parametrize("command", ["build", "compile"])
def test_a_save_while_it_runs_is_not_lost(project, tool, name, command):
    rules = re.search(f"```{tool}\n(.*?)```", (ROOT / "docs/build.md").read_text(), re.S)[1]
    if command == "compile":
        rules = rules.replace("shc build", "shc compile materials/flat.sl -o build/shaders/manifest.json")
    toml = PROJECT.replace('"out"', '"build/shaders"').replace("*", "flat")
    write(project, {name: rules.replace("shc " + command, "./saving " + command), "shc.toml": toml, "saving": SAVING})
    os.chmod("saving", 0o755)
    # On a first build, and then on one that changes no output.
    for number in (1, 2):
        write(project, {"save": FLAT.replace("0.75", f"{number}.5")})
        run(tool)
        assert not os.path.exists("save")
        stale = contents("build/shaders")
        run(tool)
        assert contents("build/shaders") != stale and "saving" not in run(tool, "-n").stdout
        assert tool == "make" or is_up_to_date(tool)
        time.sleep(0.02)
        edit("materials/flat.sl", "[entry", "// Changes no output.\n[entry")


def test_a_build_that_kept_going_is_not_up_to_date(project, shc):
    write(project, {"materials/lit.sl": "fn", "Makefile": "out/manifest.json:\n\tshc\n-include build/a.d\n"})
    shc("build", "--keep-going", "--depfile", "build/a.d", status=1)
    assert not is_up_to_date("make")


@pytest.mark.parametrize("generator", ["Ninja", "Unix Makefiles"])
def test_cmake_compiles_c_again_when_a_layout_changes(project, tmp_path, generator):
    snippet = re.search("```cmake\n(.*?)```", (ROOT / "docs/build.md").read_text(), re.S)[1]
    head = "cmake_minimum_required(VERSION 3.20)\nproject(game C)\nadd_executable(game main.c)\n"
    main = '#include <stdio.h>\n#include "shaders.h"\nint main(void) { printf("%d", (int)sizeof(shaders_Material)); }'
    write(project, {"CMakeLists.txt": head + snippet, "shc.toml": PROJECT + 'bindings = ["c"]', "main.c": main})
    source, built = shutil.copytree(project, tmp_path / "my gâme"), tmp_path / "bu ilt"
    run("cmake", "-S", source, "-B", built, "-G", generator)
    run("cmake", "--build", built)
    before = int(run(built / "game").stdout)
    assert "variants" not in run("cmake", "--build", built).stdout
    edit(source / "materials/lit.sl", "scale: f32", "scale: f32, more: mat4")
    run("cmake", "--build", built)
    assert int(run(built / "game").stdout) == 80 > before
    write(source, {"materials/new.sl": FLAT})
    assert "14 variants" in run("cmake", "--build", built).stdout
    assert_whole(built / "shaders")


def test_the_sample_game_builds(tmp_path):
    run("cmake", "-S", ROOT / "samples/game", "-B", tmp_path, "-G", "Ninja")
    run("cmake", "--build", tmp_path)
    assert_whole(tmp_path / "shaders")
