"""No text, cut off anywhere, makes a feature fail. `SHC_EVERY_CUT=1` tries every token, not a sample of them."""

import os
import random
from pathlib import Path

import pytest
from lsprotocol import types as lsp
from pygls.exceptions import JsonRpcException

from shaderlang.syntax.lexer import Tokens

ROOT = Path(__file__).parents[2]
SAMPLES = sorted((ROOT / "samples").rglob("*.sl"))
CUTS_IN_ALL = 75
REQUESTS = {
    "hover": {},
    "completion": {},
    "signatureHelp": {},
    "definition": {},
    "documentHighlight": {},
    "documentSymbol": {},
    "inlayHint": {},
    "semanticTokens/full": {},
    "codeAction": {"context": lsp.CodeActionContext([])},
    "formatting": {"options": lsp.FormattingOptions(4, True)},
}


def ask_everything(editor, text, uri):
    editor.open(text, uri)
    for feature, more in REQUESTS.items():
        try:
            editor.ask(feature, **more)
        except JsonRpcException as error:
            raise AssertionError(f"{feature} failed at {text[: text.index('§')][-200:]!r}: {error.data}") from None
    assert "compiler-fault" not in [each.code for each in editor.client.diagnostics.get(editor.uri(uri), ())]


@pytest.mark.parametrize("path", SAMPLES, ids=lambda path: path.name)
def test_a_sample_cut_off(editor, path):
    text = path.read_text(encoding="utf-8")
    ends = list(Tokens(text).ends)
    if not os.environ.get("SHC_EVERY_CUT"):
        ends = random.Random(path.name).sample(ends, min(len(ends), CUTS_IN_ALL // len(SAMPLES)))
    for end in ends:
        ask_everything(editor, f"{text[:end]}§", path.as_uri())
    # While a line is typed, the rest of the file is usually there.
    for end in ends[::3]:
        ask_everything(editor, f"{text[:end]}§\n{text[end:].partition(chr(10))[2]}", path.as_uri())


@pytest.mark.parametrize(
    "text",
    [
        "§",
        "/* §",
        "\0§\x7f",
        "(" * 200 + "§",
        "alias A = B; alias B = A; const C = D.x; const D = C.y; fn F(a: A) { a.b; C.§ }",
        "alias A = array[A, 2]; fn F(a: A) { a[0][0].§ }",
        "struct S { s: S } impl S.T { fn F(self) { self.s.§ } } impl Self { fn G(self) { self.x; } }",
        "import main; import main as again; const K = again.§",
        "fn F(v: vec2) { let a = v" + ".yx" * 300 + " + 1" * 3000 + "; a.§ }",
        "fn F(a: i32) { " + "if (a == 1) { } else " * 1000 + "{ § } }",
    ],
    ids=lambda text: ascii(text[:20]),
)
def test_odd_text(editor, text):
    ask_everything(editor, text, "main.sl")
