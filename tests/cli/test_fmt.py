import io
import os
from pathlib import Path

import pytest

from shaderlang.cli import main

UNTIDY, TIDY, BROKEN = "const A=1;", "const A = 1;\n", "const  A = ;"


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("deep/er").mkdir(parents=True)
    for name, text in {"a.sl": UNTIDY, "deep/er/b.nzsl": UNTIDY, "deep/tidy.sl": TIDY, "deep/c.txt": UNTIDY}.items():
        Path(name).write_text(text)


def texts():
    return {path.as_posix(): path.read_text() for path in Path().rglob("*") if path.is_file()}


def test_formats_folders_and_does_not_touch_what_is_tidy():
    os.utime("deep/tidy.sl", (1, 1))
    os.chmod("deep/er/b.nzsl", 0o640)
    Path("deep/.#tidy.sl").symlink_to("nothing")
    assert main(["fmt", "deep"]) == 0
    assert texts() == {"a.sl": UNTIDY, "deep/er/b.nzsl": TIDY, "deep/tidy.sl": TIDY, "deep/c.txt": UNTIDY}
    assert (os.stat("deep/tidy.sl").st_mtime, os.stat("deep/er/b.nzsl").st_mode & 0o777) == (1, 0o640)


def test_check_lists_files_and_changes_nothing(capsys):
    before = texts()
    assert main(["fmt", "--check", "."]) == 1
    assert capsys.readouterr().out.splitlines() == ["a.sl: not formatted", "deep/er/b.nzsl: not formatted"]
    assert texts() == before
    assert main(["fmt", "--check", "deep/tidy.sl"]) == 0


def test_a_file_with_a_syntax_error_is_left_alone_and_the_others_are_done(capsys):
    Path("broken.sl").write_text(BROKEN)
    assert main(["fmt", "broken.sl", "a.sl"]) == 1
    assert "broken.sl:1:" in capsys.readouterr().err
    assert (texts()["broken.sl"], texts()["a.sl"]) == (BROKEN, TIDY)


def test_a_link_stays_a_link():
    Path("link.sl").symlink_to("a.sl")
    assert main(["fmt", "link.sl"]) == 0
    assert Path("link.sl").is_symlink() and texts()["a.sl"] == TIDY


@pytest.mark.parametrize(
    ("text", "flags", "status", "output"),
    [
        (UNTIDY, [], 0, TIDY),
        (BROKEN, [], 1, ""),
        (TIDY, ["--check"], 0, ""),
        (UNTIDY, ["--check"], 1, "<stdin>: not formatted\n"),
    ],
)
def test_standard_input(monkeypatch, capsys, text, flags, status, output):
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(text.encode())))
    assert main(["fmt", "-", *flags]) == status
    assert capsys.readouterr().out == output


@pytest.mark.parametrize(
    ("other", "why"), [("missing.sl", "cannot read `missing.sl`"), ("-", "`-`"), ("locked.sl", "read-only")]
)
def test_wrong_usage_changes_nothing(capsys, other, why):
    Path("locked.sl").write_text(UNTIDY)
    os.chmod("locked.sl", 0o444)
    before = texts()
    assert main(["fmt", "a.sl", other]) == 2
    assert why in capsys.readouterr().err and texts() == before
