"""What a build may overwrite: its own earlier outputs, of an earlier release too, and nothing else."""

import json
import os
import shutil
from pathlib import Path

import pytest

from shaderlang.project.builder import build
from tests.support.projects import PROJECT, assert_whole, contents, edit, write

OTHER = '[build]\nout = "out"\n[[shader]]\nsource = "materials/flat.sl"\n'


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("shaders.h", b"#pragma once\nvoid load_shaders(void);\n"),
        ("shaders.py", b"import os\n"),
        ("game.pak", b"PK\x03\x04"),
        ("manifest.json", b'{"format": 3, "assets": []}'),
        ("manifest.json", b'{"format": 1, "shaders": ["a.glsl"]}'),
        ("manifest.json", b'\xef\xbb\xbf["a.png"]'),
        ("manifest.json", b'// Keep sorted.\n{"assets": []}'),
    ],
)
def test_a_file_of_someone_else_is_refused_and_stays_whole(project, shc, name, content):
    edit("shc.toml", "[build]", '[build]\nbindings = ["c", "python"]\npack = "game.pak"')
    write("out", {name: content})
    for _ in range(2):
        assert f"`out/{name}`: this file was not written by `shc build`" in shc("build", status=2).err
        assert contents("out") == {name: content}


def test_its_own_bindings_are_known_without_the_manifest_and_a_replacement_is_never_removed(project):
    write(project, {"shc.toml": PROJECT + 'bindings = ["c"]'})
    build()
    os.unlink("out/manifest.json")
    edit("materials/flat.sl", "0.75", "0.5")
    assert "shaders.h" in build().written
    write(project, {"shc.toml": PROJECT, "out/shaders.h": "int mine;"})
    build()
    assert Path("out/shaders.h").read_text() == "int mine;"


@pytest.mark.parametrize("flags", [[], ["--no-cache"], ["-o", "elsewhere"], ["--cache-dir", "shared"]])
def test_another_project_is_refused_while_the_first_exists(project, shc, flags):
    out = "elsewhere" if "-o" in flags else "out"
    write(project, {"other.toml": OTHER})
    shc("build", *flags)
    before = contents(out)
    assert "`shc.toml` builds into this folder" in shc("build", "other.toml", *flags, status=2).err
    assert contents(out) == before
    os.rename("shc.toml", "shc.old")
    shc("build", "other.toml", *flags)
    assert not Path(out, "lit").exists()


def test_a_folder_is_free_once_its_project_builds_elsewhere(project, shc):
    write(project, {"other.toml": OTHER})
    shc("build")
    edit("shc.toml", '"out"', '"new"')
    shc("build", "other.toml")
    assert "`other.toml` builds into" in shc("build", "-o", "out", status=2).err


@pytest.fixture
def released(tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(Path(__file__).with_name("earlier_release"), tmp_path / "copy"))
    assert len(os.listdir("out/.shc-cache")) == 4


def test_the_folder_of_an_earlier_release_is_taken_over(released):
    old_cache = set(os.listdir("out/.shc-cache"))
    os.unlink("flat.sl")
    made = build()
    assert (made.variants, made.cache_hits) == (2, 0)
    build(out="fresh")
    assert contents("out") == contents("fresh") and not os.path.exists("out/flat")
    assert old_cache.isdisjoint(os.listdir("out/.shc-cache"))
    assert (build().cache_hits, build().written) == (2, [])


def test_an_earlier_release_s_outputs_are_good_to_keep(released, shc):
    before = json.loads(Path("out/manifest.json").read_text())["shaders"][1]["variants"]
    edit("glow.sl", "0.5", "oops")
    shc("build", "--keep-going", status=1)
    assert json.loads(Path("out/manifest.json").read_text())["shaders"][1]["variants"] == before
    assert_whole("out")
