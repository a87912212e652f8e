"""`shc pack`."""

import json
import zlib

import pytest

from shaderlang.cli import main
from tests.support import projects


@pytest.fixture
def shc(tmp_path, monkeypatch, capsys):
    """In a folder with the small project, built into `loose`, and with a pack into `out`."""

    def run(line, status=0):
        assert main(["--debug", *line.split()]) == status
        printed = capsys.readouterr()
        return printed.err if status else printed.out

    projects.write(tmp_path, projects.FILES)
    monkeypatch.chdir(tmp_path)
    run("build -j1 -o loose")
    projects.edit("shc.toml", "[build]", '[build]\npack = "all.pak"\nreflection = false')
    run("build -j1")
    return run


def by_key(index):
    return {(s["name"], v["key"]): (v["options"], v["entry_points"]) for s in index["shaders"] for v in s["variants"]}


def test_extract_gives_the_files_of_a_build_without_a_pack(shc):
    assert set(projects.contents("out")) == {"all.pak", "manifest.json"}
    shc("pack extract out/all.pak -o taken")
    taken, loose = projects.contents("taken"), projects.contents("loose")
    index = json.loads(taken.pop("index.json"))
    assert taken == {name: content for name, content in loose.items() if not name.endswith(".json")}
    assert by_key(index) == by_key(json.loads(loose["manifest.json"]))
    assert json.loads(shc("pack list out/all.pak --format json")) == index


def test_list_shows_each_variant_and_its_code(shc):
    lines = shc("pack list out/all.pak").splitlines()
    [(path, code)] = [each for each in projects.contents("loose/flat").items() if each[0].endswith(".spv")]
    assert lines[:4] == ["flat", "  key 0", f"    Fragment  frag  spv  {len(code)} bytes  flat/{path}", "lit"]
    assert sum("Lift=true" in line and "Steps=4" in line for line in lines) == 2
    assert lines[-1].startswith("shaders: 2, variants: 13, distinct outputs: 9,")


def test_what_is_no_whole_pack_is_refused(shc, tmp_path):
    (tmp_path / "cut.pak").write_bytes((tmp_path / "out/all.pak").read_bytes()[:-1])
    assert "cannot read `cut.pak`: the pack is damaged" in shc("pack extract cut.pak -o taken", 2)
    assert "it is not a pack" in shc("pack list shc.toml", 2)
    assert "`none.pak`" in shc("pack list none.pak", 2)
    assert not (tmp_path / "taken").exists()


def test_names_in_a_pack_stay_text(shc, tmp_path):
    good = (tmp_path / "out/all.pak").read_bytes()
    rest = good[16:].replace(b"flat\0", b"../\x1b\0").replace(b"spv\0", b"/..\0")
    (tmp_path / "odd.pak").write_bytes(good[:12] + zlib.crc32(rest).to_bytes(4, "little") + rest)
    assert shc("pack list odd.pak").startswith("../<U+001B>\n")
    shc("pack extract odd.pak -o nest/taken")
    assert len(projects.contents("nest")) == len(projects.contents("nest/taken")) == 10


def test_extract_names_folders_as_a_build_does(shc, tmp_path):
    (tmp_path / "materials/flat.sl").rename(tmp_path / "materials/aux.sl")
    shc("build -j1")
    shc("pack extract out/all.pak -o taken")
    assert (tmp_path / "taken/aux_").is_dir()


def test_extract_replaces_its_own_index_and_no_other(shc, tmp_path):
    shc("pack extract out/all.pak -o taken")
    shc("pack extract out/all.pak -o taken")
    projects.write(tmp_path, {"site/index.json": '{"pages": []}'})
    assert "was not written by `shc pack extract`" in shc("pack extract out/all.pak -o site", 2)
    assert projects.contents("site") == {"index.json": b'{"pages": []}'}
