"""Projects and sources as people save them, and folders as people link them."""

import os
from pathlib import Path

import pytest

from shaderlang import ProjectError, compile_file
from shaderlang.project.builder import build
from tests.support.projects import FLAT, LIT, PROJECT, TINT, contents, edit, write


def sources():
    return [shader["source"] for shader in build().manifest["shaders"]]


@pytest.mark.parametrize(
    "saved",
    [
        PROJECT.replace('"out"', "'.\\out'").replace('"materials/*.sl"', "'materials\\*.sl'").encode(),
        PROJECT.replace('["modules"]', "['materials\\..\\modules']").encode(),
        PROJECT.replace("\n", "\r\n").encode("utf-16"),
        ("# Matériaux" + PROJECT).encode("latin-1"),
    ],
    ids=["backslashes", "include", "utf-16", "latin-1"],
)
def test_a_project_builds_the_same_however_it_was_saved(project, saved):
    build(out="expected")
    write(project, {"shc.toml": saved})
    build()
    assert contents("out") == contents("expected")


def test_every_pasted_character_of_a_project_is_named(project):
    write(project, {"shc.toml": '[build] # \u00a0\nout\u00a0= "é"\ninclude\u00a0= [\u201cmodules\u201d]'})
    with pytest.raises(ProjectError) as caught:
        build()
    assert caught.value.line == 2 and caught.value.message.endswith(
        "U+00A0 (no-break space) on lines 2 and 3; U+201C (left double quotation mark) on line 3; "
        "U+201D (right double quotation mark) on line 3"
    )


def test_a_stray_byte_in_a_value_is_refused(project):
    write(project, {"shc.toml": b'[build]\nout = "caf\xe9"'})
    with pytest.raises(ProjectError, match="line 2: this file is not valid UTF-8: it has the byte 0xE9"):
        build()


@pytest.mark.parametrize("comment", ["café ±".encode("latin-1"), "表示する能".encode("shift-jis"), b"\xef\xbf\xbd\xe9"])
def test_a_comment_may_hold_any_bytes_and_the_formatter_keeps_them(project, shc, comment):
    clean = compile_file("materials/flat.sl").code
    marked = b"/* %s */\n/// %s\n  %s// %s\n" % (comment, comment, FLAT.encode(), comment)
    write(project, {"materials/flat.sl": marked, "shc.toml": PROJECT + 'bindings = ["c", "python"]'})
    assert compile_file("materials/flat.sl").code == clean
    shc("build", "-g")
    shc("fmt", "materials/flat.sl")
    formatted = Path("materials/flat.sl").read_bytes()
    assert formatted != marked and formatted.count(comment) == 3


def test_every_pasted_character_of_a_source_is_named_in_one_run(project, shc):
    body = "\u00a0\u00a0let a =\u00a0\u22121.0;\ndebug_print(\u201chi\u201d)\uff1b\nreturn\u200b vec4(a);"
    write(project, {"a.sl": f"[entry(frag)] fn Main() -> vec4 {{\n{body}\n}}"})
    lines = shc("check", "a.sl", "--diagnostics", "short", status=1).err.splitlines()
    names = ["no-break", "no-break", "minus", "left double", "right double", "fullwidth semicolon", "zero width space"]
    assert len(lines) == len(names) and all(name in line for name, line in zip(names, lines))
    assert "` `" not in shc("check", "a.sl", status=1).err


def test_extensions_in_capitals_are_taken_and_macos_s_side_files_passed_over(project, shc):
    os.rename("modules/Colors.sl", "modules/Colors.SL")
    write(project, {"materials/B.SL": f"  {FLAT}", "materials/._lit.sl": b"\0\5\26\7\xff", "._a.sl": b"\0\5"})
    assert sources() == ["materials/B.SL", "materials/flat.sl", "materials/lit.sl"]
    assert "B.SL: not formatted" in shc("fmt", "--check", ".", status=1).out
    shc("fmt", ".")
    shc("check", ".")


def test_links_in_a_circle_give_each_shader_once(project, tmp_path):
    edit("shc.toml", "*.sl", "**/*.sl")
    write(tmp_path, {"outside/far.sl": FLAT, "project/materials/deep/near.sl": FLAT, "project/stray.sl": FLAT})
    links = {"self": ".", "again": ".", "up": "..", "alias": "deep", "far": tmp_path / "outside", "deep/back": ".."}
    for name, target in links.items():
        os.symlink(target, f"materials/{name}")
    assert sources() == [f"materials/{name}.sl" for name in ("deep/near", "far/far", "flat", "lit")]


def test_a_module_is_found_by_its_header_under_a_linked_folder(project, tmp_path):
    os.unlink("modules/Colors.sl")
    write(tmp_path, {"library/tints.sl": "module Colors;" + TINT, "project/materials/lit.sl": LIT})
    os.symlink(tmp_path / "library", "modules/linked")
    os.symlink(".", "modules/self")
    assert "modules/linked/tints.sl" in build().dependencies
