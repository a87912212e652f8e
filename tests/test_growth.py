"""Ten times the input takes at most thirteen times the calls."""

import cProfile

import pytest

from benchmarks import growth_rows as rows
from shaderlang.cli import main


def calls(make, folder, size):
    folder.mkdir()
    arguments = list(map(str, make(folder, size)))
    with cProfile.Profile() as profile:
        assert main(arguments) == 0
    return sum(each.callcount for each in profile.getstats())


@pytest.mark.parametrize(
    ("make", "size"),
    [
        (rows.filled_table, 100),
        (rows.wildcard_modules, 10),
        (rows.wildcard_chain, 10),
        (rows.modules_by_header, 10),
        (rows.options, 6),
        (rows.varyings, 6),
        (rows.statements, 1),
    ],
    ids=lambda each: getattr(each, "__name__", None),
)
def test_cost_grows_no_faster_than_the_input(tmp_path, make, size):
    calls(make, tmp_path / "imports", size)
    assert calls(make, tmp_path / "larger", 10 * size) <= 13 * calls(make, tmp_path / "smaller", size)
