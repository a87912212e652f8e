"""Every pure operation on every type, with operands that are only known at run time."""

import pytest

import shaderlang
from tests.support.operations import checks, operation_cases
from tests.support.run import run_on_vulkan


@pytest.mark.parametrize("name", checks())
def test_gives_what_numpy_gives(name):
    for case in operation_cases(name):
        run_on_vulkan(case, shaderlang.compile_source(case.source).code)
