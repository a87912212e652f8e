"""The three highlighters, each in its real engine, held to the compiler's own lexer, parser and tables."""

import json
import re
import runpy
from itertools import groupby, pairwise

import pytest
from pygments.lexers import get_lexer_by_name, get_lexer_for_filename

from shaderlang.check.predeclared import PREDECLARED
from shaderlang.editor.vocabulary import predeclared_kind
from shaderlang.ir.attributes import ATTRIBUTES
from shaderlang.source import Source
from shaderlang.syntax import ast
from shaderlang.syntax.lexer import KEYWORDS, Tokens
from shaderlang.syntax.parser import parse
from shaderlang.syntax.words import CONTEXTUAL_KEYWORDS, RESERVED_WORDS
from tests.editor.programs import ENGINES, ROOT, neovim, output_of

#: What each engine calls a kind of text, as the starts of its names.
KINDS = {
    "comment": ("Token.Comment Token.Literal.String.Doc", "comment", "slComment slBlockComment slDocumentation"),
    "string": ("Token.Literal.String", "string constant.character", "slString slEscape"),
    "number": ("Token.Literal.Number", "constant.numeric", "slNumber"),
    "type": ("Token.Keyword.Type", "support.type", "slType."),
    "operator": ("Token.Operator", "keyword.operator", "slOperator"),
    "keyword": ("Token.Keyword", "keyword constant.language", "slKeyword slControl slBoolean"),
    "attribute": ("Token.Name.Decorator", "entity.other.attribute-name", "slAttribute."),
    "function": ("Token.Name.Builtin.", "support.function", "slIntrinsic"),
    "constant": ("Token.Name.Constant", "support.constant", "slConstant"),
    "error": ("Token.Error", "invalid", "Error"),
}
NUMBERS = "0 010 1_000 2u 0xFFu 0X_a 0b10_1 0B1u 2. 1_0.25 .5 1e-3 1.5E+3 2.0f 1e3f"

GRAMMAR = "grammar/sl.tmLanguage.json"
WRITTEN = (ROOT / GRAMMAR).read_text(encoding="utf-8")
#: The names that the grammars are yet to be generated for, which `tests/test_completeness.py` asks for.
OWED = set(re.findall(r"\w+", runpy.run_path(str(ROOT / "editors" / "generate.py"))["FILES"][GRAMMAR]()))
OWED -= set(re.findall(r"\w+", WRITTEN))

#: Lines in which `«kind text»` says what some text must be; `plain` is none of the kinds.
MARKED = [
    "«comment /* a /* b */ fn /*/ */ c */» «keyword let» «comment /**/» «plain a» «comment // /* open»",
    "«comment /* over» ",
    "«comment lines // */» «keyword let» «comment /// 1 fn»",
    '[«attribute tag»(«string "a \\" // ] \\\\"»)]',
    "[«attribute location»(«function max»(«number 1», «plain a»[«plain set»]))]",
    "[«attribute export»] [«attribute cond»(«plain A»)][«attribute test»] «keyword fn» F()",
    "{ «plain x» = y[«plain input»]; }",
    "«keyword let» «plain step» = «plain x2» «operator +» «number 1.0».«plain xxx»;",
    "a «operator <<=» v.«plain sin»(«plain vec33»);",
    *(f"«keyword let» «plain {word}» = «plain {word}» - f(«plain {word}»: 1);" for word in sorted(CONTEXTUAL_KEYWORDS)),
    "«keyword for» «plain case» «keyword in» a { «keyword case» «operator -»1: { } «keyword default»: { } }",
    *(f"«keyword {word}» Name" for word in sorted(CONTEXTUAL_KEYWORDS - {"default"})),
    "    «keyword frag» -> Targets",
    *(f"«keyword {word}»;" for word in sorted(RESERVED_WORDS)),
    *(f"«{predeclared_kind(each)} {name}»(a);" for name, each in PREDECLARED.items() if name not in OWED | KEYWORDS),
    "«keyword fn» F(«plain items»: «type shared»[«type f32»], «plain layer»: «type block»[«plain Layer»])",
    "[«attribute export»] «keyword import» «operator *» «keyword from» A; «keyword pipeline» Lit «operator =» F[B];",
    *(f"[«attribute {name}»] «plain {name}_»;" for name in ATTRIBUTES if name not in OWED),
    *(f"a = «number {number}»;" for number in NUMBERS.split()),
]
MARK = re.compile(r"«(\w+) (.*?)»")
SHADERS = [*sorted((ROOT / "samples").glob("*.sl")), ROOT / "tests" / "editor" / "gpu.sl"]
SAMPLES = "\n".join(path.read_text(encoding="utf-8") for path in SHADERS)
# The engines count in different units, which only agree on ASCII.
SAMPLES = SAMPLES.encode("ascii", "replace").decode()
TEXT = "\n".join([*(MARK.sub(r"\2", line) for line in MARKED), SAMPLES])


def in_pygments(path):
    lexer = get_lexer_by_name("sl")
    names = [str(type) for _, type, text in lexer.get_tokens_unprocessed(TEXT) for _ in text]
    starts = Source("", TEXT).line_starts
    return [names[start:end] for start, end in pairwise(starts)]


def in_textmate(path):
    packages = ["vscode-textmate@9", "vscode-oniguruma@2"]
    output_of(
        "npm", "install", "--prefix", path.parent, "--prefer-offline", "--no-audit", "--ignore-scripts", *packages
    )
    grammar = ROOT / GRAMMAR
    return json.loads(
        output_of("node", ENGINES / "textmate.js", grammar, path, NODE_PATH=f"{path.parent}/node_modules")
    )


def in_neovim(path):
    answer = json.loads(neovim(path, "syntax.lua"))
    assert answer["filetype"] == "sl"
    return [list(line) for line in answer["lines"]]


def claims():
    """The offset, text and kind of all that is known about `TEXT`."""
    start = 0
    for line in MARKED:
        for mark in MARK.finditer(line):
            yield start + len(MARK.sub(r"\2", line[: mark.start()])), mark[2], mark[1]
        start += len(MARK.sub(r"\2", line)) + 1
    tokens = Tokens(SAMPLES)
    nodes = list(parse(Source("", SAMPLES)).declarations)
    for node in nodes:
        nodes += node.children()
    attributes = {node.start for node in nodes if isinstance(node, ast.Attribute)}
    variables = {
        node.name.start
        for node in nodes
        if isinstance(node, (ast.Let, ast.Field)) and node.name.text not in PREDECLARED
    }
    assert attributes and variables
    for kind, text, first, gap in zip(tokens.kinds, tokens.texts, tokens.starts, [0, *tokens.ends]):
        yield from (
            (start + each.start(), each[0], "comment") for each in re.compile(r"\S+").finditer(SAMPLES, gap, first)
        )
        if first in attributes or first in variables:
            yield start + first, text, "attribute" if first in attributes else "plain"
        elif kind in ("NUMBER", "STRING") or kind in KEYWORDS - CONTEXTUAL_KEYWORDS:
            yield start + first, text, "keyword" if kind in KEYWORDS else kind.lower()


@pytest.mark.parametrize(("column", "engine"), list(enumerate([in_pygments, in_textmate, in_neovim])))
def test_every_token_has_its_kind(tmp_path, column, engine):
    def kind_of(name):
        # Pygments' `Name.Builtin.Pseudo` and Vim's `slTypeName` only start like one of the kinds.
        found = (kind for kind, starts in KINDS.items() if f"{name}.".startswith(tuple(starts[column].split())))
        return next(found, "plain")

    path = tmp_path / "all.sl"
    path.write_text(TEXT, encoding="utf-8")
    lines, source = engine(path), Source("", TEXT)
    wrong = []
    for offset, text, kind in claims():
        line, first = source.position(offset)
        names = [name for name, _ in groupby(lines[line - 1][first - 1 : first - 1 + len(text)])]
        if {kind_of(name) for name in names} != {kind}:
            wrong.append(f"`{text}` in `{source.line(line)}` is {names}, not {kind}")
    assert not wrong, "\n".join(wrong[:20])
    assert "error" not in {kind_of(name) for name in {name for line in lines for name in line}}


@pytest.mark.parametrize(
    ("code", "name"),
    [
        (None, "SL"),
        ("const A = 1;", "SL"),
        (SAMPLES, "SL"),
        ("#!/bin/bash\nls", "Slurm"),
        ("#SBATCH -N 1\nls", "Slurm"),
    ],
    ids=["name alone", "one line", "samples", "script", "batch"],
)
def test_pygments_tells_shaders_from_slurm_scripts(code, name):
    assert get_lexer_for_filename("material.sl", code).name == name
