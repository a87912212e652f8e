import pytest

from shaderlang.testing.selection import matches


@pytest.mark.parametrize(
    ("pattern", "expected"),
    [
        ("", True),
        ("SRGB", True),
        ("hsv", False),
        ("color and not srgb", False),
        ("hsv and x or round", True),
        ("hsv and (x or round)", False),
        ("not not color.sl::", True),
    ],
)
def test_patterns(pattern, expected):
    assert matches(pattern, "Color.sl::SrgbRoundTrip") is expected


@pytest.mark.parametrize("pattern", ["a b", "a and", "(a", "a)", "or a", "not", "()"])
def test_malformed_patterns(pattern):
    with pytest.raises(ValueError):
        matches(pattern, "a")
