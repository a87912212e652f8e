"""Each pass, shown by the typed tree before and after it.

A file here is called `PASS.txt`, or `PASS.BEHAVIOUR.txt`. To add one, write its first two parts, run this test with
`UPDATE_SNAPSHOTS=1`, and read the two that it adds:

    # What the file shows. This part is TOML: the target, and any field of `Settings`.
    target = "wgsl"
    --- source
    --- before
    --- after

Where a target runs a pass twice, `run = 2` picks the second.
"""

import inspect
import re
import tomllib
from pathlib import Path

import pytest

import shaderlang
from shaderlang.compiler import Driver
from shaderlang.ir.visitor import Traverser
from shaderlang.passes import rewrite_operators
from shaderlang.passes.observers import module_text
from shaderlang.targets import Settings
from tests.support.snapshots import expect_snapshot

FILES = sorted(Path(__file__).parent.glob("*.txt"))
#: The linker runs this one, so it is in no target's list.
DEAD_OUTPUTS = "dead_outputs"
RULES = {
    name: function
    for name, function in inspect.getmembers(rewrite_operators, inspect.isfunction)
    if function.__module__ == rewrite_operators.__name__ and not name.startswith("_") and name != "rewrite_operators"
}


class Step:
    """The module as one pass has left it."""

    def __init__(self, name, module):
        self.name, self.text, self.functions = name, module_text(module), module.reached()


def steps_of(source, target, link=False, **settings):
    steps = []
    driver = Driver(observers=[lambda name, module: steps.append(Step(name, module))])
    analysis = driver.analyse(driver.load("shader.sl", content=source), {}, link)
    assert [each.message for each in analysis.diagnostics] == []
    driver.emit(analysis.program, analysis.program.entry_points, target, Settings(**settings))
    return steps


class Example:
    def __init__(self, path):
        self.header, self.source, *_ = re.split(r"(?m)^--- (?:source|before|after)\n", path.read_text(encoding="utf-8"))
        name, settings = path.name.partition(".")[0], tomllib.loads(self.header)
        run = settings.pop("run", 1)
        steps = steps_of(self.source, **settings)
        if name == DEAD_OUTPUTS:
            self.before, self.after = steps[0], steps_of(self.source, link=True, **settings)[0]
            return
        places = [index for index, step in enumerate(steps) if step.name == name]
        assert len(places) >= run, f"{settings['target']} runs `{name}` {len(places)} times"
        self.before, self.after = steps[places[run - 1] - 1], steps[places[run - 1]]

    def text(self):
        source = self.source.rstrip("\n")
        return f"{self.header}--- source\n{source}\n\n--- before\n{self.before.text}\n--- after\n{self.after.text}"


@pytest.mark.parametrize("path", FILES, ids=lambda path: path.stem)
def test_a_pass_changes_the_tree_as_its_file_shows(path):
    example = Example(path)
    assert example.after.text != example.before.text, "the pass changes nothing in this source"
    expect_snapshot(path, example.text())


def test_every_pass_of_every_target_has_a_file():
    sources = [path.read_text(encoding="utf-8") for path in Path(shaderlang.__file__).parent.rglob("*.py")]
    passes = {name for source in sources for name in re.findall(r"\bPass\(\s*(?:\w+\.)?(\w+)[,)]", source)}
    assert {path.name.partition(".")[0] for path in FILES} == passes | {DEAD_OUTPUTS}


@pytest.mark.parametrize("name", RULES)
def test_every_rule_for_operators_has_a_file_in_which_it_applies(name):
    def matches(step):
        found = []

        class Matcher(Traverser):
            def visit_apply(self, node):
                found.append(RULES[name](node))
                super().visit_apply(node)

        for function in step.functions:
            Matcher().body(function.body)
        return any(found)

    assert matches(Example(Path(__file__).with_name(f"rewrite_operators.{name}.txt")).before)
