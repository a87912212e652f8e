"""The open files, the settings, and the latest analysis of each file."""

from __future__ import annotations

import gc
import os
import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from urllib.parse import quote

import attrs
from lsprotocol import types as lsp
from pygls import uris

from shaderlang import bundled
from shaderlang.compiler import Unit
from shaderlang.diagnostics import Diagnostic
from shaderlang.editor import inactive, shown
from shaderlang.editor.cursor import Cursor
from shaderlang.editor.outline import Outline
from shaderlang.editor.resolver import Resolver
from shaderlang.editor.scopes import Mention
from shaderlang.editor.server.memory import Memory
from shaderlang.editor.server.positions import offset_of, range_of
from shaderlang.editor.server.projects import Projects
from shaderlang.editor.snapshot import Snapshot
from shaderlang.editor.vocabulary import NAME
from shaderlang.files import list_sources, read_file
from shaderlang.ir.attributes import EXPORT
from shaderlang.modules.index import declared_name
from shaderlang.option_text import option_texts
from shaderlang.project.discovery import nearest_project
from shaderlang.source import Source, Span
from shaderlang.syntax import ast
from shaderlang.syntax.parser import parse

SECTION = "shaderlang"
#: Buffers that are no files get paths in this folder, which does not exist.
_NOWHERE = os.path.abspath(os.path.join(os.sep, "<unsaved>"))


@attrs.define
class Document:
    uri: str
    version: int
    #: With LF line ends.
    text: str
    #: What the client's text has.
    line_end: str = "\n"
    #: Those that a command has switched to.
    options: dict[str, str] = attrs.Factory(dict)
    #: The errors that only other variants have, once they are known for this text.
    further_errors: list[Diagnostic] = attrs.Factory(list)

    def note_line_end(self, text: str) -> None:
        if found := re.search(r"\r\n?|\n", text):
            self.line_end = found[0]


@attrs.frozen
class Spot:
    """A position in an analysed file."""

    resolver: Resolver
    offset: int
    #: The options that were changed, from the variant that is shown, to turn the code there on.
    changes: Mapping[str, str] = attrs.Factory(dict)

    @property
    def snapshot(self) -> Snapshot:
        return self.resolver.snapshot

    @property
    def outline(self) -> Outline:
        return self.snapshot.outline()

    @property
    def mention(self) -> Mention | None:
        return self.outline.mention_at(self.offset)

    @property
    def likely_mention(self) -> Mention | None:
        """The same, but also an operator, or a name in a statement that does not parse."""
        if not self.mention and (operator := self.outline.operator_at(self.offset)):
            return operator
        if self.mention or not any(each.start <= self.offset <= each.end for each in self.outline.broken):
            return self.mention
        source = self.snapshot.source
        word = re.compile(NAME).match(source.text, Cursor(source.text, self.offset).word_start)
        if word is None:
            return None
        # A cursor knows only the tokens before its own word, so this one stands after a blank.
        cursor = Cursor(f"{source.text[: word.end()]} ", word.end() + 1)
        operand = cursor.operand_before(len(cursor.kinds)) if cursor.is_in_code else None
        name = ast.Name(source, word.start(), word.end(), word[0])
        return Mention(name, operand, self.outline.scope_at(self.offset)) if operand else None


def path_of(uri: str) -> str:
    path = uris.to_fs_path(uri) if uri.startswith("file:") else None
    return os.path.realpath(path) if path else os.path.join(_NOWHERE, quote(uri, safe=""))


def is_standard(path: str) -> bool:
    return os.path.realpath(path).startswith(os.path.realpath(bundled.STANDARD_LIBRARY) + os.sep)


def _plain(text: str) -> str:
    """With LF line ends. The compiler drops a byte order mark, but a client that sends one counts it as a column."""
    return re.sub("^\ufeff", " ", text).replace("\r\n", "\n").replace("\r", "\n")


class Workspace:
    """Files are known by their real paths."""

    def __init__(self) -> None:
        self.documents: dict[str, Document] = {}
        self.folders: list[str] = []
        self.capabilities = lsp.ClientCapabilities()
        self._options: dict[str, str] = {}
        self._include: list[str] = []
        self._resolvers: dict[str, Resolver] = {}
        self.projects = Projects()
        self._memory = Memory()

    # What the client tells

    def client_can(self, path: str) -> bool:
        """`path` leads through the capabilities, with dots."""
        part: object = self.capabilities
        for name in path.split("."):
            part = getattr(part, name, None)
        return bool(part)

    def configure(self, settings: object) -> None:
        """Take the settings, bare or under their section. Anything of another form counts as not set."""
        settings = settings.get(SECTION, settings) if isinstance(settings, dict) else None
        options, include = [settings.get(key) if isinstance(settings, dict) else None for key in ("options", "include")]
        options = options if isinstance(options, dict) else {}
        self._options = option_texts({name: value for name, value in options.items() if value is not None})
        self._include = [each for each in include if isinstance(each, str)] if isinstance(include, list) else []

    def open(self, item: lsp.TextDocumentItem) -> None:
        document = self.documents[path_of(item.uri)] = Document(item.uri, item.version, _plain(item.text))
        document.note_line_end(item.text)
        self.projects.forget()

    def change(self, params: lsp.DidChangeTextDocumentParams) -> None:
        document = self.documents.get(path_of(params.text_document.uri))
        if document is None:
            return
        document.version = params.text_document.version
        for change in params.content_changes:
            text, start, end = document.text, 0, len(document.text)
            if isinstance(change, lsp.TextDocumentContentChangePartial):
                start, end = offset_of(text, change.range.start), offset_of(text, change.range.end)
            if "\n" not in text[:start] + text[end:]:
                document.note_line_end(change.text)
            document.text = text[:start] + _plain(change.text) + text[end:]

    def close(self, uri: str) -> None:
        self.documents.pop(path_of(uri), None)
        self._resolvers.pop(path_of(uri), None)

    # Analysis

    def include(self, path: str) -> list[str]:
        folders = [os.path.join(root, each) for root in self.folders or [""] for each in self._include]
        return [os.path.abspath(each) for each in [*folders, *self.projects.membership(path).include]]

    def forget_if_full(self) -> None:
        """Called between requests."""
        if self._memory.forget_if_full():
            self._resolvers.clear()
            gc.collect()  # Answers refer to each other.

    def resolver(self, path: str, instead: Mapping[str, str] | None = None, like: Unit | None = None) -> Resolver:
        """For the file and its imports as they are now, or with other texts in place of some. Raises `OSError`.

        `like` is another file, loaded for the same request and with the same texts.
        """
        texts = {name: document.text for name, document in self.documents.items()}
        known = self._memory
        unit, document = known.load(path, self.include(path), texts, instead or {}, like), self.documents.get(path)
        recipes = [table.recipe for table in self.projects.membership(path).tables]
        wishes = self._options | (document.options if document else {})
        options = shown.shown_options(known.driver, unit, recipes, wishes)
        found = self._resolvers.get(path)
        if found is None or found.snapshot.module is not unit.root or found.snapshot.options != options:
            found = Resolver(Snapshot(known.driver, unit, options, known.outlines))
            if document and not instead:
                self._resolvers[path] = found
        return found

    def option_space(self, path: str) -> dict[str, list[str]]:
        snapshot, tables = self.resolver(path).snapshot, self.projects.membership(path).tables
        return shown.option_space(snapshot.driver, snapshot.unit, [table.recipe for table in tables])

    def snapshot(self, document: lsp.TextDocumentIdentifier) -> Snapshot:
        return self.resolver(path_of(document.uri)).snapshot

    def spot(self, document: lsp.TextDocumentIdentifier, position: lsp.Position) -> Spot:
        resolver = self.resolver(path_of(document.uri))
        return Spot(resolver, offset_of(resolver.snapshot.source.text, position))

    def live_spot(self, document: lsp.TextDocumentIdentifier, position: lsp.Position) -> Spot:
        """The same; but in code that the options turn off, as the nearest variant that has the code sees it."""
        spot = self.spot(document, position)
        if inactive.is_off(spot.resolver, spot.offset):
            if changes := inactive.turning_on(spot.resolver, spot.offset, self.option_space(path_of(document.uri))):
                return Spot(Resolver(spot.snapshot.under(changes)), spot.offset, changes)
        return spot

    # Files

    def edit(self, span: Span, text: str) -> lsp.TextEdit:
        """With the line ends of its file."""
        document = self.documents.get(os.path.realpath(span.source.path))
        return lsp.TextEdit(range_of(span), text.replace("\n", document.line_end) if document else text)

    def uri(self, path: str) -> str:
        document = self.documents.get(os.path.realpath(path))
        return document.uri if document else uris.from_fs_path(os.path.abspath(path)) or path

    def location(self, span: Span) -> lsp.Location:
        return lsp.Location(self.uri(span.source.path), range_of(span))

    def texts(self, near: str | None = None) -> Iterator[tuple[str, str]]:
        """The path and text of every shader that is open, in the workspace, or in the project of a file."""
        folders = [(folder, True) for folder in self.folders]
        if near:
            project = nearest_project(os.path.dirname(near))
            folders += [(os.path.dirname(project or near), bool(project))]
            folders += [(folder, True) for folder in self.include(near)]
        listed = [os.path.realpath(path) for folder in dict.fromkeys(folders) for path in list_sources(*folder)]
        for path in dict.fromkeys([*self.documents, *listed]):
            if path in self.documents:
                yield path, self.documents[path].text
            elif os.path.isfile(path):
                with suppress(OSError):
                    yield path, Source(path, read_file(path)).text

    def closed_importers(self) -> list[str]:
        """The files that are not open and may import, directly or not, one that is. They are told by their text."""
        waiting = [path for path, each in self.documents.items() if EXPORT.name in each.text and not is_standard(path)]
        one_a_folder = {os.path.dirname(path): path for path in waiting}.values()
        texts = {path: text for near in one_a_folder for path, text in self.texts(near)}
        for path in waiting:
            if EXPORT.name in texts[path]:
                names = [os.path.splitext(os.path.basename(path))[0], declared_name(parse(Source(path, texts[path])))]
                statement = re.compile(rf"\bimport\b[^;]*\b(?:{'|'.join(map(re.escape, filter(None, names)))})\b")
                waiting += [each for each, text in texts.items() if each not in waiting and statement.search(text)]
        return [path for path in waiting if path not in self.documents]
