"""The output folder under kills, a full disk and other builds."""

import errno
import itertools
import json
import os
import resource
import shutil
import signal
import subprocess
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from shaderlang.project.builder import build
from tests.support.projects import FLAT, SHC, assert_whole, contents, edit, run, with_switches, write


@pytest.fixture
def two_builds(project):
    """What the project made before an edit, which is in `out` and `before`, and what it makes now."""
    write(project, {"shc.toml": '[build]\nout = "out"\n[[shader]]\nsource = "materials/flat.sl"\nvariants = "all"'})
    build()
    shutil.copytree("out", "before")
    write(project, {"materials/flat.sl": "option On: bool = false;" + FLAT.replace("0.75", "On ? 0.1 : 0.2")})
    build(out="after")
    return contents("before"), contents("after")


def failing_at(step, failure, patch):
    """Make the nth change to the file system fail."""
    steps = itertools.count()

    def guarded(function):
        return lambda *arguments: failure() if next(steps) == step else function(*arguments)

    for name in ("replace", "unlink", "mkdir"):
        patch.setattr(os, name, guarded(getattr(os, name)))


def test_a_kill_at_any_step_leaves_a_whole_build_and_later_no_litter(two_builds, monkeypatch):
    before, after = two_builds
    manifests = set()
    for step in itertools.count():
        shutil.rmtree("out")
        shutil.copytree("before", "out")
        if not (child := os.fork()):
            try:
                failing_at(step, lambda: os.kill(os.getpid(), signal.SIGKILL), monkeypatch)
                build()
            finally:
                os._exit(0)
        if not os.WIFSIGNALED(os.waitpid(child, 0)[1]):
            break
        assert_whole("out")
        manifests.add(Path("out/manifest.json").read_bytes())
        # The next build is of other variants, so it does not just write the same files again.
        build(options={"On": True})
        build(options={"On": True}, out="expected")
        assert contents("out") == contents("expected")
    assert manifests == {before["manifest.json"], after["manifest.json"]}
    assert contents("out") == after


def test_a_disk_that_fills_at_any_step_leaves_one_build_or_the_other(two_builds, monkeypatch):
    def full():
        raise OSError(errno.ENOSPC, "No space left on device")

    outcomes = set()
    for step in range(20):
        shutil.rmtree("out")
        shutil.copytree("before", "out")
        with monkeypatch.context() as patch:
            failing_at(step, full, patch)
            try:
                build()
                outcomes.add("built")
            except OSError as error:
                outcomes.add(error.errno)
        assert_whole("out")
        build()
        assert contents("out") == two_builds[1]
    assert outcomes == {"built", errno.ENOSPC}


def test_a_write_that_is_cut_short_is_a_clear_error(two_builds):
    done = run(*SHC, "build", status=2, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (250, 250)))
    assert done.stderr.startswith("shc: error: `out/flat/") and "File too large" in done.stderr
    assert {name: data for name, data in contents("out").items() if name != ".shc-journal"} == two_builds[0]


def test_builds_at_once_take_turns(project):
    write(project, {"materials/many.sl": with_switches(5)})
    expected = []
    for debug in (False, True):
        build(out="expected", debug=debug)
        expected.append(contents("expected"))
    processes = [subprocess.Popen([*SHC, "build", "-j1", *flags]) for flags in ([], ["-g"], [])]
    assert [process.wait(60) for process in processes] == [0, 0, 0]
    assert contents("out") in expected
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda debug: build(debug=debug), [False, True] * 4))
    assert contents("out") in expected


def test_only_its_own_files_are_removed(project):
    build()
    mine = {"notes.txt": b"1", "flat/0123456789abcdef.frag.spv": b"2", "shaders.h": b"3"}
    write("out", mine)
    manifest = json.loads(Path("out/manifest.json").read_text())
    for variant, name in zip(
        manifest["shaders"][1]["variants"], ["../shc.toml", str(project / "shc.toml"), "notes.txt"]
    ):
        variant["reflection"] = name
    Path("out/manifest.json").write_text(json.dumps(manifest))
    edit("materials/flat.sl", "0.75", "0.5")
    assert len(build().removed) == 1
    assert mine.items() <= contents("out").items() and Path("shc.toml").exists()


def test_the_manifest_of_another_program_is_left_alone(project, shc):
    write(project, {"out/manifest.json": '{"name": "A web page"}'})
    assert "not written by `shc build`" in shc("build", status=2).err
    assert contents("out") == {"manifest.json": b'{"name": "A web page"}'}


def test_a_shader_whose_name_changes_its_case_keeps_its_files(project):
    build()
    os.rename("materials/flat.sl", "materials/Flat.sl")
    os.symlink("flat", "out/Flat")  # One folder under two names, as on Windows and macOS.
    assert build().removed == []
    assert_whole("out")
