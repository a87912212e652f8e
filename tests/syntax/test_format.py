import codecs
import random
import re
from pathlib import Path

import pytest

from shaderlang.compiler import Driver
from shaderlang.diagnostics import CompileError
from shaderlang.project.discovery import include_folders
from shaderlang.source import Source
from shaderlang.syntax.format import format_file, format_source
from shaderlang.syntax.lexer import Tokens
from shaderlang.syntax.parser import parse
from shaderlang.targets import Settings

ROOT = Path(__file__).parents[2]
KEPT_FORMATTED = sorted([*(ROOT / "samples").rglob("*.sl"), *(ROOT / "stdlib").rglob("*.sl")])
SHADERS = sorted([*(ROOT / "tests" / "cases").rglob("*.sl"), *(ROOT / "benchmarks").rglob("*.sl"), *KEPT_FORMATTED])
#: Pairs of a text and its formatted form.
STYLE = re.findall(
    r"^=== (.*?)\n(.*?)^---\n(.*?)(?=^===|\Z)",
    Path(__file__).with_name("format.txt").read_text(encoding="utf-8"),
    re.MULTILINE | re.DOTALL,
)
FILLERS = [" /* # */ ", " // #\n", "\n// #\n", "\n/* # */ ", " /* #\n /* */ */ ", "\n\n/// #\n\n", "\n", "\n\n", "\t"]


def formatted(text):
    return format_source(Source("test.sl", text))


def relative(path):
    return path.relative_to(ROOT).as_posix()


@pytest.mark.parametrize(("before", "after"), [each[1:] for each in STYLE], ids=[each[0] for each in STYLE])
def test_style(before, after):
    assert formatted(before) == after
    assert formatted(after) == after


@pytest.mark.parametrize("path", KEPT_FORMATTED, ids=relative)
def test_samples_and_the_standard_library_are_formatted(path):
    assert formatted(path.read_bytes()) == path.read_text(encoding="utf-8"), f"run `shc fmt {relative(path)}`"


def littered(text, seed, rate):
    """The text with blanks and numbered comments between its tokens, and the numbers in order."""
    chance = random.Random(seed)
    starts = [start for start in Tokens(text).starts if chance.random() < rate]
    pieces = [text[start:end] for start, end in zip([0, *starts], [*starts, len(text)])]
    text = "".join(piece + chance.choice(FILLERS).replace("#", f"§{index}") for index, piece in enumerate(pieces))
    return text, re.findall(r"§\d+", text)


def outcome(path, text):
    """The SPIR-V of a shader, or else the codes of its errors."""
    driver = Driver()
    options = dict(
        re.findall(r"(\w+)=(\S+)", "".join(re.findall(r"// options:(.*)", path.read_text(encoding="utf-8"))))
    )
    analysis = driver.analyse(driver.load(str(path), include_folders(str(path.parent)), content=text), options)
    if program := analysis.program:
        return program.entry_points and driver.emit(program, program.entry_points, "spv", Settings())
    return [each.code for each in analysis.diagnostics]


@pytest.mark.parametrize("path", SHADERS, ids=relative)
def test_promises(path):
    original = Source(str(path), path.read_bytes())
    if parse(original).errors:
        with pytest.raises(CompileError):
            format_source(original)
        return
    text, marks = littered(original.text, path.name, 0.05)
    result = formatted(text)
    assert re.findall(r"§\d+", result) == marks
    assert all(comment.rstrip() in result for comment in re.findall(r"//.*", original.text))
    assert formatted(result) == result
    assert outcome(path, result) == outcome(path, original.text)


@pytest.mark.parametrize("seed", range(6))
def test_comments_anywhere(seed):
    for _, before, _ in STYLE:
        text, marks = littered(before, seed, (0.1, 0.4, 1)[seed % 3])
        result = formatted(text)
        assert re.findall(r"§\d+", result) == marks
        assert formatted(result) == result


@pytest.mark.parametrize(
    "text",
    [
        "const K = 1" + " + 1" * 5000 + ";",
        "const K = " + "a ? 1 : " * 5000 + "2;",
        "const K = a" + ".b()" * 2000 + ";",
        "const K = " + "f(" * 120 + "x, y" + ")" * 120 + ";",
        "const K = array(" + "0.5, " * 5000 + ");",
        "fn F() { " + "if (a) b = 1; else " * 2000 + "b = 2; }",
    ],
    ids=["operators", "ternaries", "calls", "nesting", "list", "arms"],
)
def test_long_chains(text):
    assert re.sub(r"[\s,]", "", formatted(text)) == re.sub(r"[\s,]", "", text)


@pytest.mark.parametrize("text", ["", " \n\n"])
def test_an_empty_file_stays_empty(text):
    assert formatted(text) == ""


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
@pytest.mark.parametrize(
    ("mark", "encoding"),
    [
        (b"", "utf-8"),
        (codecs.BOM_UTF8, "utf-8"),
        (codecs.BOM_UTF16_LE, "utf-16-le"),
        (codecs.BOM_UTF16_BE, "utf-16-be"),
    ],
)
def test_a_file_keeps_its_encoding_and_line_ends(mark, encoding, line_end):
    def encoded(text):
        return mark + text.replace("\n", line_end).encode(encoding)

    assert format_file("a.sl", encoded("/* é\n🌈 */\nconst A=1;")) == encoded("/* é\n🌈 */\nconst A = 1;\n")
