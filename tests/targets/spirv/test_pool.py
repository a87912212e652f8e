"""The words of constants of every width."""

import pytest

from shaderlang.ir.types import Scalar
from shaderlang.targets.spirv import pool


@pytest.mark.parametrize(
    ("kind", "bits", "number", "words"),
    [
        ("int", 16, -2, [0xFFFFFFFE]),
        ("uint", 16, 0xFFFE, [0xFFFE]),
        ("float", 16, -2.0, [0xC000]),
        ("int", 64, -2, [0xFFFFFFFE, 0xFFFFFFFF]),
        ("uint", 64, 0x1_0000_0002, [2, 1]),
        ("float", 64, -2.0, [0, 0xC0000000]),
    ],
)
def test_a_literal_goes_by_width_and_sign(kind, bits, number, words):
    assert pool.literal(Scalar("number", kind, bits), number) == words
