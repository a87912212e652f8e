"""Our loop over Lark's tables against Lark's own runtime, and the parser on damaged text."""

import random
from pathlib import Path
from types import SimpleNamespace

import lark
import pytest

import shaderlang
from shaderlang import bundled, limits
from shaderlang.source import Source, Span
from shaderlang.syntax import ast, tables
from shaderlang.syntax.builder import Builder
from shaderlang.syntax.lexer import Tokens, blank_block_comments
from shaderlang.syntax.parser import parse
from tests.support.cases import load_cases
from tests.support.marked import read_programs

ROOT = Path(__file__).parents[2]
FILES = sorted(
    path for folder in ("benchmarks", "samples", "stdlib", "tests") for path in (ROOT / folder).rglob("*.sl")
)


@pytest.fixture(scope="module")
def reference():
    return tables.lark_parser(Path(bundled.GRAMMAR).read_text(encoding="utf-8"))


def parse_with_lark(reference, source):
    """Lark lexes and parses; the builder then makes nodes of its tree."""
    tokens = SimpleNamespace(texts=[], starts=[], ends=[])
    builder = Builder(source, tokens)

    def build(node):
        if isinstance(node, lark.Token):
            tokens.texts.append(node.value)
            tokens.starts.append(node.start_pos)
            tokens.ends.append(node.end_pos)
            return len(tokens.texts) - 1
        return node and getattr(builder, node.data)(*[build(child) for child in node.children])

    return build(reference.parse(blank_block_comments(source.text)))


def fields(node):
    slots = [name for each in type(node).__mro__ for name in vars(each).get("__slots__", ())]
    return [*[getattr(node, name) for name in slots], *getattr(node, "__dict__", {}).values()]


def outline(node, into):
    if isinstance(node, Span):
        into.append(type(node).__name__)
        for value in fields(node):
            outline(value, into)
    elif isinstance(node, (list, tuple)):
        into.append(len(node))
        for each in node:
            outline(each, into)
    else:
        into.append(node)
    return into


def test_children_are_all_the_nodes_that_a_node_holds():
    waiting = [node for path in FILES for node in parse(Source(str(path), path.read_bytes())).declarations]
    for node in waiting:
        held = [each for value in fields(node) for each in (value if isinstance(value, list) else [value])]
        nodes = [each for each in held if isinstance(each, ast.Node)]
        assert sorted(node.children(), key=id) == sorted(nodes, key=id)
        if len(node.spelling) < 10_000:
            waiting += node.children()
    assert len({type(node) for node in waiting}) > 35


def assert_agree(reference, source):
    with limits.deep_stack:
        ours = parse(source)
        if ours.errors:
            with pytest.raises(lark.UnexpectedInput):
                reference.parse(blank_block_comments(source.text))
        else:
            assert outline(ours.declarations, []) == outline(parse_with_lark(reference, source), [])


@pytest.mark.parametrize("path", FILES, ids=lambda path: path.relative_to(ROOT).as_posix())
def test_lark_gives_the_same_tree(reference, path):
    assert_agree(reference, Source(str(path), path.read_bytes()))


def test_lark_takes_and_refuses_the_same_oddities(reference):
    for path in Path(__file__).parent.glob("*.test"):
        for program in read_programs(path):
            assert_agree(reference, Source(program.name, program.files["main.sl"]))


def test_documentation_is_the_lines_above_the_attributes():
    text = "/// Not this.\n\n/// First.\n///  Second.\n[export]\nconst A = 1; const B = 2;\n// Plain.\nconst C = 3;"
    assert [ast.documentation(each) for each in parse(Source("a.sl", text)).declarations] == [
        "First.\n Second.",
        "",
        "",
    ]


def damaged(text, generator):
    tokens = Tokens(text)
    index = generator.randrange(len(tokens.texts) - 1)
    other = generator.choice(tokens.texts)
    new = generator.choice(["", other, f"{other} {tokens.texts[index]}", generator.choice('{}[]();,#@"')])
    return text[: tokens.starts[index]] + new + text[tokens.ends[index] :]


def test_a_damaged_token_gives_few_errors_in_the_words_of_the_source():
    generator = random.Random(1)
    sources = [case.source for case in load_cases("run") if len(case.source) < 2500]
    counts = []
    for _ in range(400):
        try:
            shaderlang.compile_source(damaged(generator.choice(sources), generator))
        except shaderlang.CompileError as error:
            assert not any(word in str(error) for word in ("NAME", "NUMBER", "STRING", "BROKEN", "$END", "something"))
            counts.append(sum(each.code in ("syntax", "unclosed-bracket") for each in error.diagnostics))
    assert len(counts) > 300
    assert sum(count > 2 for count in counts) < len(counts) / 25


@pytest.mark.parametrize("line", ["let a = sin(1.0;", "F(a[0], G(1);"])
def test_many_unclosed_brackets_are_not_taken_for_nesting(line):
    (error,) = parse(Source("", "fn F()\n{\n" + f"{line}\n" * 200 + "}")).errors
    assert error.line == 3 and "`)`" in str(error)
