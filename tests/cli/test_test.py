import re

import pytest

from shaderlang.cli import main

PASSING = 'option N: i32 = 2;\n[test] fn Doubles() { debug_print("n = {}", N); assert_eq(N + N, 4); }\n'
FAILING = "[test] fn Fine() { assert(true); }\n[test] fn Wrong() { assert_eq(1 + 1, 3); }\n"


@pytest.fixture
def shc(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "lib").mkdir()
    (tmp_path / "lib/good.sl").write_text(PASSING)
    (tmp_path / "lib/wrong.sl").write_text(FAILING)
    (tmp_path / "empty.sl").write_text("")
    (tmp_path / "broken.sl").write_text("[test] fn T() { assert(nothing); }")

    def run(*words):
        status = main(["test", *words])
        out, error = capsys.readouterr()
        return status, re.sub(r"=+ (.*) in \d+\.\d\ds =+", r"\1", out), error

    return run


def test_a_line_for_each_test_with_what_it_printed(shc):
    assert shc("lib/good.sl") == (0, "lib/good.sl::Doubles PASSED\n    n = 2\n\n1 passed\n", "")


@pytest.mark.parametrize("flags", [[], pytest.param(["--gpu"], marks=pytest.mark.full)])
def test_a_folder_with_a_failure(shc, flags):
    status, out, _ = shc("lib", *flags)
    assert status == 1
    assert "lib/wrong.sl::Fine PASSED\nlib/wrong.sl::Wrong FAILED\n" in out
    assert "--> lib/wrong.sl:2:21" in out and "left: 2" in out and "right: 3" in out
    assert out.endswith("1 failed, 2 passed\n")


def test_options_and_patterns(shc):
    assert shc("lib", "-k", "not wrong")[1].endswith("1 passed, 2 deselected\n")
    assert shc("lib", "-k", "doubles", "-D", "N=3")[0] == 1


def test_a_file_with_errors_does_not_stop_the_others(shc):
    status, out, error = shc("broken.sl", "lib/good.sl")
    assert status == 1 and "broken.sl:1:24" in error
    assert out.endswith("1 passed, 1 file with errors\n")


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["empty.sl"], "found no tests"),
        (["missing.sl"], "cannot read `missing.sl`"),
        (["lib", "-k", "typo"], "selects none of the 3 tests"),
        (["lib", "-k", "a and"], "expected part of a name at the end"),
    ],
)
def test_running_nothing_is_no_success(shc, words, message):
    status, _, error = shc(*words)
    assert status == 2 and message in error
