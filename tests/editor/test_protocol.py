"""What any client may send, and what a long session costs."""

import asyncio
import gc
from concurrent.futures import Future

import pytest
from lsprotocol import types as lsp
from pygls.exceptions import JsonRpcException

from shaderlang.editor.server import memory, rename
from shaderlang.editor.server.workspace import Workspace
from shaderlang.modules.index import SourceModule
from tests.editor.client import edited


def test_edits_keep_crlf(editor):
    text = "const A=1;\r\nfn F()\r\n{ let b=A;\r\n}\r\n"
    assert edited(text, editor.open(text).ask("formatting", options=lsp.FormattingOptions(4, True))) == (
        "const A = 1;\r\nfn F()\r\n{\r\n    let b = A;\r\n}\r\n"
    )


@pytest.mark.parametrize(
    "params", [None, {}, {"textDocument": {"uri": "file:///a.sl"}, "position": {"line": -1, "character": 0}}]
)
def test_a_request_with_wrong_parameters_is_answered(editor, params):
    async def ask():
        protocol = editor.client.protocol
        # The client would refuse to send these.
        future = protocol._request_futures["wrong"] = Future()
        protocol._send_data({"jsonrpc": "2.0", "id": "wrong", "method": lsp.TEXT_DOCUMENT_HOVER, "params": params})
        return await asyncio.wrap_future(future)

    with pytest.raises(JsonRpcException, match="not the parameters of `textDocument/hover`"):
        editor.connection.run(ask())


def opened(workspace, path, text):
    workspace.open(lsp.TextDocumentItem(path.as_uri(), "sl", 1, text))
    return lsp.TextDocumentIdentifier(path.as_uri())


def test_old_versions_of_a_file_are_let_go(tmp_path, monkeypatch):
    monkeypatch.setattr(memory, "_MOST_EDITED_TEXT", 1000)
    workspace, path = Workspace(), tmp_path / "main.sl"
    for number in range(100):
        workspace.forget_if_full()
        text = f"struct S {{ a: f32 }} external {{ s: uniform[array[S, 2]] }} const K = {number}; // {'.' * 100}"
        assert workspace.snapshot(opened(workspace, path, text)).analysis.program
    kept = [each for each in gc.get_objects() if type(each) is SourceModule and each.file.source.path == str(path)]
    assert 0 < len(kept) < 20


def test_a_rename_checks_no_file_that_leaves_no_doubt(tmp_path):
    for number in range(20):
        (tmp_path / f"user{number}.sl").write_text("import Light from Lib;\nfn F(light: Light) { }")
    workspace, checked = Workspace(), set()
    document = opened(workspace, tmp_path / "Lib.sl", "[export] struct Light { }")
    driver = workspace.snapshot(document).driver
    analyse = driver.analyse
    driver.analyse = lambda unit, options: checked.add(unit.root.file.source.name) or analyse(unit, options)
    changes = rename.rename(workspace, lsp.RenameParams(document, lsp.Position(0, 17), "Lamp")).changes
    assert (len(changes), checked) == (21, {"Lib.sl"})
