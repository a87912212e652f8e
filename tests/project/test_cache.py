"""What is compiled again, and what is not."""

import os
import shutil
from pathlib import Path

import pytest

from shaderlang import CompileError
from shaderlang.project import cache
from shaderlang.project.builder import build
from tests.support.projects import PROJECT, ROOT, SHC, TINT, contents, edit, environment, run, times, write


def hits(**keywords):
    """Those of a build, which must make just what one without a cache makes."""
    made = build(**keywords)
    build(out="fresh", cache=False, **keywords)
    assert contents("out") == contents("fresh")
    return made.cache_hits


def test_nothing_to_do_touches_nothing_and_imports_no_compiler(project):
    write(project, {"shc.toml": PROJECT + 'bindings = ["c"]'})
    run(*SHC, "build")
    before = times("out")
    done = run(SHC[0], "-X", "importtime", *SHC[1:], "build")
    assert "13 cache hits" in done.stdout and times("out") == before
    imported = [line.rpartition("|")[2].strip().split(".") for line in done.stderr.splitlines()]
    assert not [name for name in imported if name[0] in ("attr", "attrs", "lark", "concurrent")]
    ours = {name[1] for name in imported if name[0] == "shaderlang" and name[1:]}
    assert "project" in ours
    assert ours <= {"bundled", "cli", "files", "frozen", "limits", "project", "reflect", "stack", "version"}


def test_an_edit_rebuilds_only_its_importers_and_undoing_it_nothing(project):
    build()
    before, stamp = times("out"), os.stat("modules/Colors.sl")
    edit("modules/Colors.sl", "0.25", "0.35")
    os.utime("modules/Colors.sl", ns=(stamp.st_atime_ns, stamp.st_mtime_ns))
    assert hits() == 1
    after = times("out")
    assert [name for name in before if after.get(name, before[name]) != before[name]] == ["manifest.json"]
    assert len(before.keys() - after.keys()) == len(after.keys() - before.keys()) == 3
    edit("modules/Colors.sl", "0.35", "0.25")
    assert hits() == 13


def test_a_new_file_that_hides_a_module_is_an_edit(project):
    build()
    write(project, {"materials/Colors.sl": TINT.replace("0.25", "0.5")})
    assert hits() == 1
    os.unlink("materials/Colors.sl")
    assert hits() == 13


def test_modules_that_are_found_by_their_header(project):
    os.unlink("modules/Colors.sl")
    write(project, {"modules/deep/tints.sl": "module Colors;" + TINT, "modules/other.sl": "module Other;"})
    build()
    edit("materials/flat.sl", "0.75", "0.5")
    write(project, {"modules/new.sl": "module New;"})
    assert hits() == 12
    edit("modules/other.sl", "Other", "Colors")
    with pytest.raises(CompileError, match="ambiguous-module"):
        build()
    os.unlink("modules/other.sl")
    assert hits() == 13
    write(project, {"modules/deep/er/again.sl": "module Colors;"})
    with pytest.raises(CompileError, match="ambiguous-module"):
        build()


@pytest.mark.parametrize(
    "key", ['target_env = "vulkan1.0"', "flip_y = true", "link = true", 'targets = ["spv-asm"]', "options.Steps = 2"]
)
def test_every_setting_is_in_the_key(project, key):
    build()
    write(project, {"shc.toml": PROJECT + key})
    assert hits() == 0


def test_flags_are_in_the_key(project):
    assert [hits(), hits(debug=True), hits(options={"Warm": True}), hits()] == [0, 0, 0, 13]


def test_a_failed_build_keeps_what_did_compile(project):
    edit("materials/flat.sl", "0.75", "oops")
    with pytest.raises(CompileError):
        build()
    edit("materials/flat.sl", "oops", "0.75")
    assert hits() == 12


def test_the_cache_moves_with_its_project(project, tmp_path):
    build()
    moved = shutil.copytree(project, tmp_path / "moved")
    assert build(moved).cache_hits == 13
    edit(moved / "modules/Colors.sl", "0.25", "0.5")
    assert build(moved).cache_hits == 1


def test_the_cache_of_another_compiler_is_ignored(project, tmp_path):
    other = tmp_path / "other"
    for name in ("shaderlang", "grammar", "stdlib"):
        shutil.copytree(ROOT / name, other / name)
    command = {"env": environment(PYTHONPATH=str(other))}
    run(*SHC, "build", **command)
    assert " 13 cache hits" in run(*SHC, "build", **command).stdout
    write(other, {"shaderlang/compiler.py": (other / "shaderlang/compiler.py").read_text() + "\n"})
    assert " 0 cache hits" in run(*SHC, "build", **command).stdout


@pytest.mark.parametrize(
    "damage",
    [
        lambda data, other: b"",
        lambda data, other: data[:-1],
        lambda data, other: data[:-9] + bytes([data[-9] ^ 1]) + data[-8:],
        lambda data, other: other,
    ],
    ids=["empty", "cut", "flipped", "swapped"],
)
def test_damage_to_the_cache_or_the_outputs_is_mended(project, damage):
    build()
    for paths in (Path("out").rglob("*.*/*"), Path("out").glob("lit/*"), Path("out").rglob("*")):
        found = {path: path.read_bytes() for path in sorted(paths) if path.is_file()}
        assert len(found) > 1
        for (path, data), other in zip(found.items(), [*found.values(), *found.values()][1:]):
            path.write_bytes(damage(data, other))
        hits()
    assert hits() == 13


def test_a_cache_that_cannot_be_written_is_done_without(project):
    write(project, {"out/.shc-cache": "in the way"})
    assert [hits(), hits()] == [0, 0]


def test_spare_results_are_bounded(project, monkeypatch):
    monkeypatch.setattr(cache, "_SPARE_BYTES", 2 * 2**16)
    for number in range(6):
        edit("materials/flat.sl", "vec4(", f"{number} + vec4(")
        build()
    assert len(list(Path("out/.shc-cache").glob("*.entry"))) == 1 + 2 + 2
    assert hits() == 13
