"""The case reader reads what the files say, and its comparisons can fail."""

import struct
from math import inf, nan

import numpy as np
import pytest

from tests.support.cases import load_case, load_cases


@pytest.fixture
def read(tmp_path):
    def read(text):
        path = tmp_path / "sample.sl"
        path.write_text(text)
        return load_case(path)

    return read


def test_every_case_file_is_readable():
    assert {case.kind for case in load_cases()} == {"run", "draw", "error", "compile"}
    assert {case.kind for case in load_cases("draw")} == {"draw"}


def test_headers(read):
    case = read("// input: -7 0xFFu\n// input: _ 1.5\n// input-kind: uniform\n// options: A=true B=3\n// output: 1 _")
    assert case.input == struct.pack("<iIIf", -7, 255, 0, 1.5)
    assert (case.kind, case.input_kind, case.output_size) == ("run", "uniform", 8)
    assert case.options == {"A": "true", "B": "3"}


def test_lists(read):
    case = read("// says: a b | c\n// says: d\n// never-says: e f\n// unused: g h\n// may-refuse: msl\n[entry(frag)]")
    assert (case.kind, case.says, case.never_says) == ("compile", [["a b", "c"], ["d"]], ["e f"])
    assert (case.unused, case.may_refuse) == (["g", "h"], ["msl"])


def test_addresses_take_two_words(read):
    case = read("// input: 7u _ @0\n// input: @0x18 1\n// output: 1")
    assert (case.input, case.addresses) == (struct.pack("<I4xQQi", 7, 0, 0, 1), {8: 0, 16: 24})


def test_headers_of_the_pipeline(read):
    case = read("// specialize: 3=12u 0=1.5\n// pipeline: Lit\n// lacks: Int64 Int8\n// pixel 0 0: 1 1 1 1")
    assert case.specialization == {3: struct.pack("<I", 12), 0: struct.pack("<f", 1.5)}
    assert (case.pipeline, case.lacks) == ("Lit", ["Int64", "Int8"])


def test_error_marks_end_a_line(read):
    assert read("// errors are marked\na; // error\nb;\nc; // error\n").error_lines == [2, 4]


@pytest.mark.parametrize(
    "text",
    [
        "module;",
        "// output: _",
        "// output: one",
        "// output: 2147483648",
        "// output: -1u",
        "// pixel 0 0: 1.0 2.0",
        "// output: 1\n// input-kind: push",
        "// output: 1\n// options: Fast",
        "// output: 1\na; // error",
        "// output: @0",
        "// output: 1\n// input: @9",
        "// output: 1\n// input: @-8",
        "// output: 1\n// specialize: 3",
        "// output: 1\n// specialize: Lanes=3",
        "// output: 1\n// pipeline: Lit",
        "// pixel 0 0: 1 1 1 1\n// pipeline: Lit Flat",
    ],
)
def test_malformed_case_is_refused(read, text):
    with pytest.raises(ValueError, match=r"sample\.sl"):
        read(text)


@pytest.mark.parametrize(
    ("word", "packing", "right", "wrong"),
    [
        ("-7", "<i", -7, 7),
        ("2147483646", "<i", 2147483646, 2147483647),
        ("0xFFFFFFFFu", "<I", 2**32 - 1, 2**32 - 2),
        ("0.0", "<f", 0.00009, 0.0002),
        ("3000000.0", "<f", 3000200, 3000400),
        ("1.0", "<f", 1, nan),
        ("1.0", "<f", 1, inf),
        ("nan", "<f", nan, 0),
        ("inf", "<f", inf, 3e38),
        ("-inf", "<f", -inf, inf),
    ],
)
def test_output_comparison(read, word, packing, right, wrong):
    case = read(f"// output: _ {word}")
    case.check_output(b"junk" + struct.pack(packing, right))
    with pytest.raises(AssertionError, match=rf"word 1 \(byte 4\): expected {word}, got "):
        case.check_output(b"junk" + struct.pack(packing, wrong))


def test_short_output_fails(read):
    with pytest.raises(AssertionError, match="4 bytes of output, expected 8"):
        read("// output: 0 0").check_output(bytes(4))


def test_pixel_comparison(read):
    case = read("// pixel 3 1: 1.0 2.0 3.0 4.0")
    image = np.zeros((4, 4, 4))
    image[1, 3] = 1, 2, 3, 4
    case.check_pixels(image)
    for wrong in (image.transpose(1, 0, 2), image[..., :3], image * [1, 1, 1, 1.001], image * nan):
        with pytest.raises(AssertionError, match="pixel 3 1: expected"):
            case.check_pixels(wrong)
