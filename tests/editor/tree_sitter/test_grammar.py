"""The tree-sitter grammar, held to the compiler's parser. Set `SENTENCES` for a longer comparison."""

import os
from itertools import count, product
from random import Random

import pytest
import tree_sitter

from shaderlang.source import Source
from shaderlang.syntax import ast
from shaderlang.syntax.lexer import KEYWORDS, TABLES, Tokens
from shaderlang.syntax.parser import Parser
from tests.editor.programs import ROOT, output_of
from tests.editor.tree_sitter.sentences import RULES, derived, mutant

SENTENCES = int(os.environ.get("SENTENCES", 3000))
#: The nodes that must cover the same text in both trees, which settles precedence and where an `else` belongs.
TWINS = {
    ast.Assign: "assignment_statement",
    ast.Binary: "binary_expression",
    ast.Call: "call_expression",
    ast.Group: "parenthesized_expression",
    ast.Index: "index_expression",
    ast.Member: "member_expression",
    ast.Number: "number",
    ast.Return: "return_statement",
    ast.String: "string",
    ast.Switch: "switch_statement",
    ast.Ternary: "ternary_expression",
    ast.Unary: "unary_expression",
}


def compilers_tree(text):
    """The spans of the nodes of `TWINS`, or `None` if the text has a syntax error."""
    source = Source("", text)
    tokens = Tokens(source.text)
    parser = Parser(source, tokens)
    parser.feed(zip(tokens.kinds, count()))
    if parser.declarations is None:
        return None
    nodes = list(parser.declarations)
    for node in nodes:
        # A directive holds a call only in the compiler's tree.
        nodes += [*node.attributes, *node.call.children()] if isinstance(node, ast.Directive) else node.children()
    spans = {(TWINS[type(node)], node.start, node.end) for node in nodes if type(node) in TWINS}
    return spans | {("if", node.condition.start, node.end) for node in nodes if isinstance(node, ast.If)}


@pytest.fixture(scope="module")
def editors_tree(language):
    parser = tree_sitter.Parser(language)
    patterns = [f"({name}) @{name}" for name in TWINS.values()]
    query = tree_sitter.Query(language, " ".join([*patterns, "[(if_statement) (if_declaration)] @if"]))

    def start(name, node):
        return (node.child_by_field_name("condition") if name == "if" else node).start_byte

    def spans(text):
        root = parser.parse(text.encode()).root_node
        if root.has_error:
            return None
        captures = tree_sitter.QueryCursor(query).captures(root)
        return {(name, start(name, node), node.end_byte) for name, nodes in captures.items() for node in nodes}

    return spans


@pytest.fixture(scope="module")
def compare(editors_tree):
    def share_accepted(texts):
        trees = {text: compilers_tree(text) for text in texts}
        differing = [text for text, tree in trees.items() if editors_tree(text) != tree]
        assert sorted(differing, key=len)[:10] == []
        return sum(tree is not None for tree in trees.values()) / len(trees)

    return share_accepted


def test_both_have_the_same_keywords_and_operators(language):
    kinds = [kind for kind in range(language.node_kind_count) if language.node_kind_is_visible(kind)]
    tokens = {language.node_kind_for_id(kind) for kind in kinds if not language.node_kind_is_named(kind)}
    assert tokens == set(TABLES.literals)


def test_every_shader_of_the_repository_has_the_same_tree(compare):
    names = output_of("git", "-C", ROOT, "ls-files", "-z", "*.sl").split("\0")[:-1]
    # One counts characters and the other bytes.
    texts = [Source(name, (ROOT / name).read_bytes()).text.encode("ascii", "replace").decode() for name in names]
    assert len(texts) > 200
    # A case may hold a syntax error, which both must then refuse.
    assert compare(texts) > 0.98


def test_every_rule_of_the_compiler_is_accepted(compare):
    assert compare(" ".join(derived(rule)) for rule in RULES) == 1


def test_random_sentences_and_their_mutants_are_read_alike(compare):
    random = Random(1)
    sentences = [derived(random.choice(RULES), random, random.randrange(6)) for _ in range(SENTENCES)]
    assert compare(map(" ".join, sentences)) > 0.9
    assert 0.02 < compare(" ".join(mutant(each, random)) for each in sentences * 2) < 0.5


def test_the_same_keywords_can_be_names(compare):
    places = ["const § = §;", "§(1);", "[§] fn §(§: §) { § = f(§: §.§); { } §(); for § in § §; }", "enum E { §, § }"]
    assert 0.1 < compare(place.replace("§", word) for place in places for word in KEYWORDS) < 0.5


def test_operators_bind_alike(compare):
    operators = [text for text in TABLES.literals if compilers_tree(f"const A = a {text} 1;")]
    forms = ["const A = -a {} b {} c ? d : e ? f : g;", "fn F() {{ a {} !b[0] {} c; }}"]
    assert len(operators) > 15
    assert compare(form.format(*pair) for form in forms for pair in product(operators, repeat=2)) == 1


@pytest.mark.parametrize(
    ("form", "characters"),
    [("const A = {};", "01_.xXbBeEfu+-a"), ('const A = "{}";', '"\\ntq/*\n'), ("const A = /*{}*/ 1;", '/**/ "\n')],
    ids=["numbers", "strings", "comments"],
)
def test_tokens_end_at_the_same_place(compare, form, characters):
    random = Random(1)
    texts = (form.format("".join(random.choices(characters, k=random.randrange(9)))) for _ in range(SENTENCES))
    assert 0.02 < compare(texts) < 0.98


def test_files_as_people_save_them_parse(editors_tree):
    text = '// é\nconst A = "🌈"; /* 日\n/* 本 */ */ /// x\n\tconst B = 1 + 2;'
    for saved in ("\ufeff" + text, text.replace("\n", "\r\n"), text.replace("\n", "\r")):
        assert sorted(name for name, _, _ in editors_tree(saved)) == ["binary_expression", "number", "number", "string"]
