"""How a file is saved changes neither its output nor the places of its errors."""

import codecs

import pytest

import shaderlang

MAIN = """\
import Gain from Library;
/* A comment
   of two lines. */
[entry(frag)]
fn Main(uv: vec2) -> vec4
{
    return vec4(uv * Gain, 0, 1); // The end.
}
"""
LIBRARY = "// Found by its header.\nmodule Library;\n[export] const Gain = 2.0;\n"

WAYS = {
    "bom": lambda text: codecs.BOM_UTF8 + text.encode(),
    "utf-16-le": lambda text: codecs.BOM_UTF16_LE + text.encode("utf-16-le"),
    "utf-16-be": lambda text: codecs.BOM_UTF16_BE + text.encode("utf-16-be"),
    "crlf": lambda text: text.replace("\n", "\r\n").encode(),
    "cr": lambda text: text.replace("\n", "\r").encode(),
    "tabs": lambda text: text.replace(" ", "\t").encode(),
    "non-ascii": lambda text: text.replace("The end", "終 \u2028 é \x85 🎨").replace("comment", "ü").encode(),
    "no final newline": lambda text: text.rstrip().encode(),
}


def saved(folder, encode, main=MAIN):
    folder.mkdir()
    (folder / "a library.sl").write_bytes(encode(LIBRARY))
    (folder / "main.sl").write_bytes(encode(main))
    return folder / "main.sl"


@pytest.mark.parametrize("way", WAYS)
def test_gives_the_same_bytes(way, tmp_path):
    clean = shaderlang.compile_file(saved(tmp_path / "clean", str.encode)).code
    assert shaderlang.compile_file(saved(tmp_path / "with spaces é", WAYS[way])).code == clean


@pytest.mark.parametrize("way", WAYS)
def test_gives_the_same_places(way, tmp_path):
    (error,) = shaderlang.Compiler().check(saved(tmp_path / "a", WAYS[way], MAIN.replace("uv *", "st *")))
    assert (error.code, error.line, error.column) == ("unknown-name", 7, 17)


@pytest.mark.parametrize(
    ("content", "code", "line", "column"),
    [
        (b"// \xe9\nconst caf\xe9 = 1;\n", "invalid-encoding", 2, 10),
        (b'[tag("caf\xe9")] option A: bool = true;', "invalid-encoding", 1, 10),
        (codecs.BOM_UTF16_LE + "// a".encode("utf-16-le") + b"b", "invalid-encoding", 1, 5),
        (b"const A\0 = 1;", "invalid-character", 1, 8),
        (b"\x1b[31m", "invalid-character", 1, 1),
    ],
)
def test_what_is_no_text_gets_a_located_error(content, code, line, column):
    with pytest.raises(shaderlang.CompileError) as caught:
        shaderlang.compile_source(content)
    first = caught.value.diagnostics[0]
    assert (first.code, first.line, first.column) == (code, line, column)
    assert str(caught.value).replace("\n", "").isprintable()
