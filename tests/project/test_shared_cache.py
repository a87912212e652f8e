"""A cache that several checkouts use, and that may hold anything."""

import json
import os
import shutil
import subprocess
from pathlib import Path

import pytest

from shaderlang.project.builder import build
from shaderlang.project.cache import Cache, content_name
from tests.support.projects import FLAT, PROJECT, SHC, contents, environment, write


def test_checkouts_share_results_and_their_warnings(project, tmp_path):
    write(project, {"materials/flat.sl": FLAT + "const Spare = 1;"})
    other = shutil.copytree(project, tmp_path / "other")
    assert build(cache_dir=tmp_path / "shared").cache_hits == 0
    made = build(other, cache_dir=tmp_path / "shared")
    assert made.cache_hits == 13 and contents(other / "out") == contents("out")
    assert [each.path for each in made.warnings] == [str(other / "materials/flat.sl")]


def test_builds_fill_one_cache_at_the_same_time(project, tmp_path):
    shared = environment(SHC_CACHE_DIR=str(tmp_path / "shared"))
    processes = [subprocess.Popen([*SHC, "build", "-o", name], env=shared) for name in "abc"]
    assert [process.wait(120) for process in processes] == [0, 0, 0]
    assert build(cache_dir=tmp_path / "shared").cache_hits == 13
    assert contents("a") == contents("b") == contents("c") == contents("out")
    assert len(os.listdir(tmp_path / "shared")) == 2


def test_what_is_no_output_setting_compiles_nothing_again(project):
    write(project, {"shc.toml": PROJECT + 'bindings = ["c"]'})
    build()
    for keys in ("", "reflection = false", 'bindings = ["rust"]'):
        write(project, {"shc.toml": PROJECT + keys})
        assert build().cache_hits == 13


def renamed(to):
    def forge(data, files):
        name = next(iter(files))
        new = to.format(name)
        return json.loads(json.dumps(data).replace(name, new)), {new if n == name else n: c for n, c in files.items()}

    return forge


@pytest.mark.parametrize(
    "forge",
    [
        lambda data, files: (data, dict.fromkeys(files, b"other code")),
        lambda data, files: (data, {}),
        lambda data, files: (data[:1], files),
        lambda data, files: ([[[1, 2, 3, 4, 5]], *data[1:]], files),
        lambda data, files: ([data[0], [[["warning"], None]], *data[2:]], files),
        lambda data, files: (None, {content_name(b"", "spv"): b""}),
        renamed("../../{}"),
        renamed("{}/../../../escaped"),
    ],
)
def test_a_sealed_entry_that_is_not_as_we_write_them_is_a_miss(project, tmp_path, forge):
    shared = str(tmp_path / "shared")
    build(out="expected", cache_dir=shared)
    cache = Cache("unused", shared)
    for path in Path(shared).iterdir():
        cache.put(path.stem, *forge(*cache.get(path.stem)))
    before = set(tmp_path.rglob("*"))
    assert build(cache_dir=shared).cache_hits == 0
    assert contents("out") == contents("expected")
    assert all(path.is_relative_to(project / "out") for path in set(tmp_path.rglob("*")) - before)


def test_a_file_in_place_of_the_folder_is_refused(project, shc):
    assert "`shc.toml`: Not a directory" in shc("build", "--cache-dir", "shc.toml", status=2).err
