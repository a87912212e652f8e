"""Every pure operation on every type, with operands that are only known at run time."""

import pytest

import shaderlang
from tests.support.operations import EDGE_ROUNDS, INTEGERS, case_of, checks, edge_checks, operation_cases
from tests.support.run import run_on_vulkan


@pytest.mark.parametrize("name", checks())
def test_gives_what_numpy_gives(name):
    for case in operation_cases(name, 30 if "widths" in name else 12):
        run_on_vulkan(case, shaderlang.compile_source(case.source).code)


@pytest.mark.parametrize("scalar", INTEGERS)
def test_integers_at_their_edges(scalar):
    case = case_of(f"edges-{scalar}", list(edge_checks(scalar)), EDGE_ROUNDS)
    run_on_vulkan(case, shaderlang.compile_source(case.source).code)
