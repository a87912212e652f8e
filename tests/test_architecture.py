"""The worked examples of docs/architecture.md do what the page says, and the files that the guides name exist."""

import re

import pytest

from shaderlang.check.statements.body import BodyChecker
from shaderlang.compiler import Driver
from shaderlang.targets import Settings
from shaderlang.variants.exploration import Exploration
from shaderlang.variants.space import Model, Space
from tests.test_completeness import ROOT

PAGE = (ROOT / "docs" / "architecture.md").read_text(encoding="utf-8")


def block(section, language):
    return re.search(rf"^## {section}\n.*?^```{language}\n(.*?)^```", PAGE, re.M | re.S)[1]


def test_each_variant_checks_only_the_bodies_that_the_table_says(monkeypatch):
    checked, check = [], BodyChecker.check
    monkeypatch.setattr(BodyChecker, "check", lambda self, node: checked.append(node.name.text) or check(self, node))
    driver = Driver()
    unit = driver.load("shader.sl", content=block("Checking", "sl"))
    outputs = []
    for samples, bodies in [("1", ["Edge", "Main"]), ("2", ["Edge"]), ("4", [])]:
        checked.clear()
        program = driver.analyse(unit, {"Samples": samples}).program
        assert checked == bodies
        outputs.append(driver.emit(program, program.entry_points, "spv", Settings()))
    assert outputs[0] != outputs[1] and outputs[1] is outputs[2]


def test_exploration_checks_each_body_twice_and_the_proof_gives_the_error_shown():
    driver = Driver()
    unit = driver.load("shader.sl", content=block("All variants", "sl"))
    exploration = Exploration(Model(Space(unit.root, {}), unit.root, has_shapes=True), unit.root)
    assert {each.name: len(task.runs) for task, each in exploration.bodies.items()} == {"Fade": 2, "Main": 2}
    (error,) = driver.check_all_variants(unit, {})
    assert str(error).splitlines()[0] == block("All variants", "text").strip()


@pytest.mark.parametrize("page", ["docs/architecture.md", "CONTRIBUTING.md"])
def test_every_file_that_a_guide_names_exists(page):
    folders = ("shaderlang", "tests", "scripts", "docs", "grammar", "editors")
    paths = [f"/{path.relative_to(ROOT).as_posix()}" for folder in folders for path in (ROOT / folder).rglob("*")]
    paths += [f"/{folder}" for folder in folders]
    named = re.findall(r"`([\w/]+(?:/|\.(?:py|sl|lark|md)))`", (ROOT / page).read_text(encoding="utf-8"))
    assert len(named) > 20
    assert [name for name in named if not any(path.endswith(f"/{name.rstrip('/')}") for path in paths)] == []
