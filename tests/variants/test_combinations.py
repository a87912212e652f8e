"""Listing what `requires` and `where` leave of a great many combinations."""

import itertools
import random

import pytest

from shaderlang import Compiler, ProjectError
from shaderlang.project.builder import build
from tests.support.projects import FLAT, write

NAMES = [f"S{number}" for number in range(24)]


def source(requirements, names=NAMES):
    heads = {name: f"[requires({rule})] " for name, rule in requirements.items()}
    return "".join(f"{heads.get(name, '')}option {name}: bool = false;\n" for name in names) + FLAT


def built(folder, text, where="true"):
    write(folder, {"a.sl": text, "shc.toml": f'[[shader]]\nsource = "a.sl"\nvariants = "all"\nwhere = "{where}"'})
    return [each["options"] for each in build(folder, cache=False).manifest["shaders"][0]["variants"]]


@pytest.mark.parametrize(
    "requirements",
    [
        dict(zip(NAMES[1:], NAMES)),
        dict(itertools.pairwise(NAMES)),
        {name: f"!({' || '.join(other for other in NAMES if other != name)})" for name in NAMES},
    ],
    ids=["the one before", "the one after", "no other"],
)
def test_requires_leaves_25_of_16_million(tmp_path, requirements):
    found = built(tmp_path, source(requirements))
    assert len(found) == 25 and found == list(Compiler().variants(tmp_path / "a.sl"))


@pytest.mark.parametrize(
    ("where", "requirements", "count"),
    [
        (" && ".join(f"(!{b} || {a})" for a, b in itertools.pairwise(NAMES)), {}, 25),
        (" + ".join(f"u32({name})" for name in NAMES) + " <= 1", {}, 25),
        (" + ".join(f"({name} ? 1 : 0)" for name in NAMES) + " > 22", {}, 25),
        (" && ".join(f"{name} == S23" for name in NAMES), {}, 2),
        ("!S23", dict.fromkeys(NAMES[:-1], "S23"), 1),
    ],
    ids=["chain", "at most one", "nearly all", "all alike", "both"],
)
def test_where_leaves_few_of_16_million(tmp_path, where, requirements, count):
    assert len(built(tmp_path, source(requirements), where)) == count


def test_too_many_are_still_refused_and_a_wrong_where_is_told_first(tmp_path):
    with pytest.raises(ProjectError, match="over the limit of 100,000"):
        built(tmp_path, source({"S1": "S0"}))
    with pytest.raises(ProjectError, match="did you mean `S23`"):
        built(tmp_path, source({}), "S233")


@pytest.mark.parametrize("seed", range(30))
def test_the_variants_are_those_that_python_finds_by_trying_all(tmp_path, seed):
    chance, names = random.Random(seed), NAMES[:5]

    def rule(depth):
        """In SL, and in Python."""
        if not depth:
            name, number = chance.choice(names), chance.randint(0, 3)
            leaves = [(name, name), (f"!{name}", f"(not {name})"), (f"N > {number}", f"N > {number}")]
            return chance.choice(
                [*leaves, (f"u32({name}) + N * 50 < 101", f"{name} + N * 50 < 101"), ("Both", "S0 and S4")]
            )
        (a, x), (b, y), (c, z) = rule(depth - 1), rule(chance.randrange(depth)), rule(0)
        forms = [("({}) && ({})", "({}) and ({})"), ("({}) || ({})", "({}) or ({})"), ("({}) != ({})", "({}) != ({})")]
        ours, python = chance.choice([*forms, ("({2}) ? ({0}) : ({1})", "({0}) if ({2}) else ({1})")])
        return ours.format(a, b, c), python.format(x, y, z)

    rules = {name: rule(chance.randint(0, 2)) for name in chance.sample(names, 3)}
    where = rule(2)
    text = source({name: each[0] for name, each in rules.items()}, names)
    text += "[values(1, 2, 3)] option N: u32 = 1; const Both = S0 && S4;"
    expected = []
    for values in itertools.product(*[[False, True]] * 5, [1, 2, 3]):
        options = dict(zip([*names, "N"], values))
        if all(not options[name] or eval(each[1], {}, options) for name, each in rules.items()):
            expected += [options] * eval(where[1], {}, options)
    try:
        assert built(tmp_path, text, where[0]) == expected
    except ProjectError as error:
        assert "leaves no variant" in error.message and not expected
