"""Drives a real `shc lsp` through pytest-lsp's client, as an editor would. In a text, `§` is the cursor."""

import asyncio
import re
import sys

import pytest_lsp
from lsprotocol import types as lsp
from pygls import uris

PATIENCE = 60


def position_in(text, offset):
    line = text[:offset].rpartition("\n")[2]
    return lsp.Position(text.count("\n", 0, offset), len(line.encode("utf-16-le")) // 2)


def offset_in(text, position):
    lines = text.split("\n")
    before = lines[position.line].encode("utf-16-le")[: 2 * position.character].decode("utf-16-le")
    return sum(len(line) + 1 for line in lines[: position.line]) + len(before)


def text_at(text, range):
    return text[offset_in(text, range.start) : offset_in(text, range.end)]


def edited(text, edits):
    for edit in sorted(edits, key=lambda edit: edit.range.start, reverse=True):
        text = text[: offset_in(text, edit.range.start)] + edit.new_text + text[offset_in(text, edit.range.end) :]
    return text


class Connection:
    def __init__(self, client_name="visual-studio-code", settings=None):
        self.loop = asyncio.new_event_loop()
        self.client = self.run(pytest_lsp.ClientServerConfig([sys.executable, "-m", "shaderlang", "lsp"]).start())
        self.registrations = []
        self.client.feature(lsp.CLIENT_REGISTER_CAPABILITY)(
            lambda params: self.registrations.extend(params.registrations)
        )
        self.client.feature(lsp.WORKSPACE_SEMANTIC_TOKENS_REFRESH)(lambda params: None)
        self.client.feature(lsp.WORKSPACE_INLAY_HINT_REFRESH)(lambda params: None)
        capabilities = pytest_lsp.client_capabilities(client_name) if client_name else lsp.ClientCapabilities()
        params = lsp.InitializeParams(capabilities, initialization_options=settings)
        self.capabilities = self.run(self.client.initialize_session(params)).capabilities

    def run(self, awaitable):
        return self.loop.run_until_complete(asyncio.wait_for(awaitable, PATIENCE))

    def request(self, method, params):
        async def ask():
            return await self.client.protocol.send_request_async(method, params)

        return self.run(ask())

    def close(self):
        self.run(self.client.shutdown_session())
        self.run(self.client.stop())
        self.loop.close()


class Editor:
    """One folder, opened as the workspace. Requests are about the file that was opened or edited last."""

    def __init__(self, connection, folder):
        self.connection = connection
        self.client = connection.client
        self.folder = folder
        self.buffers = {}
        self.version = 0
        self._folders(added=True)

    def _folders(self, added):
        folders = [lsp.WorkspaceFolder(self.uri(""), "shaders")]
        event = lsp.WorkspaceFoldersChangeEvent(folders if added else [], [] if added else folders)
        self.client.workspace_did_change_workspace_folders(lsp.DidChangeWorkspaceFoldersParams(event))

    def leave(self):
        for name in list(self.buffers):
            self.close(name)
        self.configure()
        self._folders(added=False)

    def uri(self, name):
        return name if ":" in name else uris.from_fs_path(str(self.folder / name))

    def name(self, uri):
        return uris.to_fs_path(uri).removeprefix(f"{self.folder}/")

    def text(self, name):
        return self.buffers[name] if name in self.buffers else (self.folder / name).read_text(encoding="utf-8")

    def write(self, name, text):
        (self.folder / name).parent.mkdir(parents=True, exist_ok=True)
        (self.folder / name).write_text(text, encoding="utf-8")

    def open(self, text, name="main.sl"):
        """Open a file, or replace all its text if it is open."""
        cursor, text = max(text.find("§"), 0), text.replace("§", "")
        self.version += 1
        if name in self.buffers:
            self._change(name, lsp.TextDocumentContentChangeWholeDocument(text))
        else:
            item = lsp.TextDocumentItem(self.uri(name), "sl", self.version, text)
            self.client.text_document_did_open(lsp.DidOpenTextDocumentParams(item))
        self.buffers[name] = text
        self.current, self.position = name, position_in(text, cursor)
        return self

    def replace(self, old, new, name="main.sl"):
        text = self.buffers[name]
        start = text.index(old)
        range = lsp.Range(position_in(text, start), position_in(text, start + len(old)))
        self.version += 1
        self._change(name, lsp.TextDocumentContentChangePartial(range, new))
        self.buffers[name] = text.replace(old, new, 1)

    def _change(self, name, change):
        document = lsp.VersionedTextDocumentIdentifier(self.version, self.uri(name))
        self.client.text_document_did_change(lsp.DidChangeTextDocumentParams(document, [change]))

    def close(self, name):
        del self.buffers[name]
        self.client.text_document_did_close(lsp.DidCloseTextDocumentParams(lsp.TextDocumentIdentifier(self.uri(name))))

    def configure(self, **settings):
        self.client.workspace_did_change_configuration(lsp.DidChangeConfigurationParams({"shaderlang": settings}))

    def expect(self, *codes, name="main.sl"):
        """Wait until a file shows diagnostics with just these codes, and give them."""

        def shown():
            found = self.client.diagnostics.get(self.uri(name))
            return None if found is None else [each.code for each in found]

        async def wait():
            while shown() != list(codes):
                await asyncio.sleep(0.005)

        try:
            self.connection.run(asyncio.wait_for(wait(), PATIENCE / 4))
        except TimeoutError:
            raise AssertionError(f"{name} shows {self.client.diagnostics.get(self.uri(name))}, not {codes}") from None
        return self.client.diagnostics[self.uri(name)]

    def ask(self, feature, **more):
        """Make a `textDocument/` request, with the document, the cursor and the whole range where it takes them."""
        method = f"textDocument/{feature}"
        kind, text = lsp.METHOD_TO_TYPES[method][2], self.buffers[self.current]
        known = {
            "text_document": lsp.TextDocumentIdentifier(self.uri(self.current)),
            "position": self.position,
            "range": lsp.Range(lsp.Position(0, 0), position_in(text, len(text))),
        }
        return self.connection.request(method, kind(**{key: known[key] for key in known if hasattr(kind, key)} | more))

    def command(self, name, *arguments):
        params = lsp.ExecuteCommandParams(f"shaderlang.{name}", list(arguments))
        return self.connection.request(lsp.WORKSPACE_EXECUTE_COMMAND, params)

    def places(self, locations):
        """Each as its file's name and its line, with the range in guillemets."""
        found = []
        for each in locations or ():
            name = self.name(each.uri)
            text = self.text(name)
            start, end = offset_in(text, each.range.start), offset_in(text, each.range.end)
            marked = f"{text[:start]}«{text[start:end]}»{text[end:]}".split("\n")[each.range.start.line]
            found.append(f"{name}: {re.sub(' +', ' ', marked.strip())}")
        return found
