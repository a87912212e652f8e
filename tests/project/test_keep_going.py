"""`--keep-going`, and builds that are interrupted."""

import json
import os
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from shaderlang import CompileError
from shaderlang.project.builder import build
from tests.support.projects import FLAT, LIT, contents, edit, with_switches, write

PACKED = '[build]\npack = "all.pak"\nreflection = false\nbindings = ["c"]'


@pytest.mark.parametrize(
    ("keys", "flags"),
    [("[build]", []), ("[build]", ["--no-cache"]), (PACKED, []), ('[build]\npack = "all.pak"', ["--no-cache"])],
)
def test_the_rest_is_published_beside_the_last_good_outputs(project, shc, keys, flags):
    edit("shc.toml", "[build]", keys)
    shc("build", *flags)
    for value in ("0.5", "0.25"):
        write(project, {"materials/lit.sl": LIT, "materials/flat.sl": FLAT.replace("0.75", value)})
        shc("build", "-o", "expected", *flags)
        write(project, {"materials/lit.sl": LIT.replace("Lift ?", "Lift ? oops +"), "materials/new.sl": "fn"})
        printed = shc("build", "--keep-going", "--diagnostics", "json", *flags, status=1)
        line = json.loads(printed.out)
        assert (line["ok"], line["failed"]) == (False, ["materials/lit.sl", "materials/new.sl"])
        assert "oops" in printed.err and contents("out") == contents("expected")
        os.unlink("materials/new.sl")


def test_nothing_is_published_if_a_shader_would_be_lost(project, shc):
    edit("shc.toml", "[build]", PACKED)
    shc("build", "--no-cache")
    before = contents("out")
    write(project, {"materials/lit.sl": "fn", "materials/flat.sl": FLAT.replace("0.75", "0.5")})
    printed = shc("build", "--keep-going", "--diagnostics", "json", status=1)
    assert contents("out") == before and json.loads(printed.out)["failed"] == ["materials/lit.sl"]
    assert "nothing is published, since the cache lacks the last good outputs of `materials/lit.sl`" in printed.err


def test_the_api_raises_after_it_has_published(project):
    write(project, {"materials/lit.sl": "fn"})
    with pytest.raises(CompileError):
        build(keep_going=True)
    assert [each["name"] for each in json.loads(Path("out/manifest.json").read_text())["shaders"]] == ["flat"]


def test_under_werror_a_warning_fails_its_shader_alone(project, shc):
    write(project, {"materials/flat.sl": FLAT + "const Spare = 1;"})
    assert shc("build", "--keep-going", "-Werror", status=1).out.startswith("12 variants")


@pytest.mark.parametrize("has_workers", [False, True])
def test_an_interrupted_build_keeps_the_shaders_that_were_finished(project, has_workers):
    write(project, {f"materials/many{number}.sl": with_switches(5) for number in range(3)})

    def interrupt(done, total):
        if done > total / 2:
            raise KeyboardInterrupt

    with ThreadPoolExecutor(1) as pool, pytest.raises(KeyboardInterrupt):
        build(executor=pool if has_workers else None, jobs=1, progress=interrupt)
    made = build()
    assert 64 <= made.cache_hits < made.variants
