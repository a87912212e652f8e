"""Joins the features to pygls, and checks files again as they change."""

from __future__ import annotations

import asyncio
import inspect
import logging
import sys
import time
from collections.abc import Callable, Generator, Iterable
from contextlib import aclosing
from typing import Any

from lsprotocol import types as lsp
from pygls.exceptions import JsonRpcException, JsonRpcInvalidParams
from pygls.lsp.server import LanguageServer
from pygls.protocol import LanguageServerProtocol, lsp_method

from shaderlang import limits
from shaderlang.diagnostics.wording import count
from shaderlang.editor.server import completion, generated, navigation, rename, semantic_tokens, symbols, variants
from shaderlang.editor.server.diagnostics import Board
from shaderlang.editor.server.formatting import formatting
from shaderlang.editor.server.hover import hover
from shaderlang.editor.server.inlay_hints import inlay_hints
from shaderlang.editor.server.quick_fixes import quick_fixes
from shaderlang.editor.server.signature_help import signature_help
from shaderlang.editor.server.workspace import SECTION, Workspace, path_of
from shaderlang.editor.sweep import Order
from shaderlang.project.discovery import PROJECT_FILE
from shaderlang.version import __version__

Feature = Callable[..., Any]

#: Each request's function, and the options that the client is told of.
FEATURES: dict[str, tuple[Feature, object]] = {
    lsp.TEXT_DOCUMENT_CODE_ACTION: (quick_fixes, lsp.CodeActionOptions([lsp.CodeActionKind.QuickFix])),
    lsp.TEXT_DOCUMENT_COMPLETION: (completion.completion, lsp.CompletionOptions(completion.TRIGGERS)),
    lsp.TEXT_DOCUMENT_DEFINITION: (navigation.definition, None),
    lsp.TEXT_DOCUMENT_DOCUMENT_HIGHLIGHT: (navigation.highlights, None),
    lsp.TEXT_DOCUMENT_DOCUMENT_SYMBOL: (symbols.document_symbols, None),
    lsp.TEXT_DOCUMENT_FORMATTING: (formatting, None),
    lsp.TEXT_DOCUMENT_HOVER: (hover, None),
    lsp.TEXT_DOCUMENT_IMPLEMENTATION: (navigation.implementations, None),
    lsp.TEXT_DOCUMENT_INLAY_HINT: (inlay_hints, None),
    lsp.TEXT_DOCUMENT_PREPARE_RENAME: (rename.prepare_rename, None),
    lsp.TEXT_DOCUMENT_REFERENCES: (navigation.references, None),
    lsp.TEXT_DOCUMENT_RENAME: (rename.rename, None),
    lsp.TEXT_DOCUMENT_SEMANTIC_TOKENS_FULL: (semantic_tokens.semantic_tokens, semantic_tokens.LEGEND),
    lsp.TEXT_DOCUMENT_SIGNATURE_HELP: (signature_help, lsp.SignatureHelpOptions(["(", ","])),
    lsp.WORKSPACE_SYMBOL: (symbols.workspace_symbols, None),
}
COMMANDS: dict[str, Feature] = {
    "shaderlang.definitions": variants.definitions,
    "shaderlang.generate": generated.generate,
    "shaderlang.options": variants.options,
    "shaderlang.targets": generated.targets,
    variants.SWITCH: variants.switch,
}

_WATCHED = ("**/*.sl", "**/*.nzsl", f"**/{PROJECT_FILE}")
#: A check that takes longer, in seconds, waits for a pause in the typing.
_QUICK_CHECK = 0.1
#: Other variants, and files that are not open, are checked after a pause of this many seconds.
_PAUSE = 0.5
#: Long enough for a message that is waiting to be read.
_BREATH = 0.001
_log = logging.getLogger(__name__)


class _Protocol(LanguageServerProtocol):
    def structure_message(self, data: dict[str, Any]) -> Any:
        # pygls only logs a request that it cannot read, and the client would wait for ever.
        try:
            return super().structure_message(data)
        except JsonRpcException:
            if "id" in data and "method" in data:
                error = JsonRpcInvalidParams(f"these are not the parameters of `{data['method']}`")
                self._send_response(data["id"], error=error.to_response_error())
            raise

    @lsp_method(lsp.INITIALIZE)
    def lsp_initialize(self, params: lsp.InitializeParams) -> Generator[Any, Any, lsp.InitializeResult]:
        # pygls would agree to whichever encoding the client likes best. Every client has UTF-16.
        if params.capabilities.general:
            params.capabilities.general.position_encodings = None
        return (yield from super().lsp_initialize(params))

    @lsp_method(lsp.TEXT_DOCUMENT_DID_CHANGE)
    def lsp_text_document__did_change(self, params: lsp.DidChangeTextDocumentParams) -> Generator[Any, Any, None]:
        # pygls' own copy of the text is not kept up: it ends lines at more characters than the protocol does.
        yield self.fm.features[lsp.TEXT_DOCUMENT_DID_CHANGE], (params,), None


class Server(LanguageServer):
    def __init__(self) -> None:
        super().__init__("shc", __version__, protocol_cls=_Protocol)
        self.files = Workspace()
        self._board = Board(self.files)
        self._checking: asyncio.Task[None] | None = None
        self._check_seconds = 0.0
        notifications: dict[str, Callable[[Any], Any]] = {
            lsp.INITIALIZE: self._initialize,
            lsp.INITIALIZED: self._initialized,
            lsp.TEXT_DOCUMENT_DID_OPEN: self._opened,
            lsp.TEXT_DOCUMENT_DID_CHANGE: self._changed,
            lsp.TEXT_DOCUMENT_DID_CLOSE: self._closed,
            lsp.TEXT_DOCUMENT_DID_SAVE: lambda _: self._refresh(),
            lsp.WORKSPACE_DID_CHANGE_CONFIGURATION: self._configured,
            lsp.WORKSPACE_DID_CHANGE_WATCHED_FILES: lambda _: self._refresh(),
            lsp.WORKSPACE_DID_CHANGE_WORKSPACE_FOLDERS: lambda _: self._take_folders(),
        }
        for method, handler in notifications.items():
            self.feature(method)(_plain(handler))
        for method, (feature, options) in FEATURES.items():
            self.feature(method, options)(_plain(self._answering(feature)))
        for name, command in COMMANDS.items():
            self.command(name)(self._answering(command))

    def _answering(self, feature: Feature) -> Feature:
        most = len(inspect.signature(feature).parameters) - 1

        def answer(*arguments):  # type: ignore[no-untyped-def]  # pygls would convert arguments to their annotation
            if len(arguments) > most:
                raise JsonRpcInvalidParams(f"this takes at most {count(most, 'argument')}")
            try:
                self.files.forget_if_full()
                result = feature(self.files, *arguments)
            except OSError as error:
                message = f"cannot read `{error.filename}`: {error.strerror}"
                raise JsonRpcException(message, lsp.LSPErrorCodes.RequestFailed.value) from None
            if feature is variants.switch:
                self._refresh()
            return result

        return answer

    def report_server_error(self, error: Exception, source: Any) -> None:
        """The client shows the error of a request itself, so pygls' own pop-up would be a second one."""
        if not isinstance(error, JsonRpcException):
            _log.error("%r", error)

    # Settings

    def _initialize(self, params: lsp.InitializeParams) -> None:
        self.files.capabilities = params.capabilities
        self.files.configure(params.initialization_options)
        self._take_folders()

    def _take_folders(self) -> None:
        folders = [folder.uri for folder in self.workspace.folders.values()] or [self.workspace.root_uri]
        self.files.folders = [path_of(uri) for uri in folders if uri]

    def _initialized(self, _: object) -> None:
        if self.files.client_can("workspace.did_change_watched_files.dynamic_registration"):
            options = lsp.DidChangeWatchedFilesRegistrationOptions([lsp.FileSystemWatcher(each) for each in _WATCHED])
            registration = lsp.Registration("files", lsp.WORKSPACE_DID_CHANGE_WATCHED_FILES, options)
            self.client_register_capability(lsp.RegistrationParams([registration]))
        self._ask_for_settings()

    def _configured(self, params: lsp.DidChangeConfigurationParams) -> None:
        if params.settings:
            self._take_settings([params.settings])
        else:
            self._ask_for_settings()

    def _ask_for_settings(self) -> None:
        if self.files.client_can("workspace.configuration"):
            params = lsp.ConfigurationParams([lsp.ConfigurationItem(section=SECTION)])
            self.workspace_configuration(params, self._take_settings)

    def _take_settings(self, answers: Iterable[object]) -> None:
        for settings in answers:
            if settings is not None:
                self.files.configure(settings)
                self._refresh()

    def _refresh(self) -> None:
        """After a change that may reach files which were not edited."""
        self.files.projects.forget()
        self._board.sweep_again()
        self._check_soon()
        if self.files.client_can("workspace.semantic_tokens.refresh_support"):
            self.workspace_semantic_tokens_refresh(None)
        if self.files.client_can("workspace.inlay_hint.refresh_support"):
            self.workspace_inlay_hint_refresh(None)

    # Documents

    def _opened(self, params: lsp.DidOpenTextDocumentParams) -> None:
        self.files.open(params.text_document)
        self._check_soon(path_of(params.text_document.uri))

    def _changed(self, params: lsp.DidChangeTextDocumentParams) -> None:
        self.files.change(params)
        self._check_soon(path_of(params.text_document.uri))

    def _closed(self, params: lsp.DidCloseTextDocumentParams) -> None:
        path = path_of(params.text_document.uri)
        self._board.outdate(path)
        self._publish(self._board.remove(path))
        self.files.close(params.text_document.uri)
        self._check_soon()

    def _check_soon(self, edited: str | None = None) -> None:
        if edited:
            self._board.outdate(edited)
        if self._checking:
            self._checking.cancel()
        self._checking = asyncio.get_running_loop().create_task(self._check(edited))

    async def _check(self, edited: str | None) -> None:
        """The edited file first. Between files, requests are answered, and another edit starts all over."""
        if self._check_seconds > _QUICK_CHECK:
            await asyncio.sleep(_QUICK_CHECK)
        for path in sorted(self.files.documents, key=lambda path: path != edited):
            start = time.perf_counter()
            self._check_file(self._board.check, path)
            if path == edited:
                self._check_seconds = time.perf_counter() - start
            await asyncio.sleep(_BREATH)
        await asyncio.sleep(_PAUSE)
        await self._sweep()
        importers = self.files.closed_importers()
        self._publish(self._board.keep(importers))
        for path in importers:
            self._check_file(self._board.check_closed, path)
            await asyncio.sleep(_BREATH)

    async def _sweep(self) -> None:
        """Show the errors of the open files' other variants."""
        waiting = self._board.unswept()
        try:
            snapshots = {path: self.files.resolver(path).snapshot for path in waiting}
            subjects = [each for path in waiting if (each := variants.subject_of(self.files, path, snapshots[path]))]
            for path in set(waiting).difference(each["path"] for each in subjects):
                self._board.add_swept(path, snapshots[path], [])
                self._check_file(self._board.check, path)
            if not subjects:
                return
            order = Order(subjects=subjects, overlay={path: each.text for path, each in self.files.documents.items()})
            async with aclosing(variants.sweep(order, snapshots)) as results:
                async for path, errors in results:
                    self._board.add_swept(path, snapshots[path], errors)
                    self._check_file(self._board.check, path)
        except Exception as error:
            _log.exception("checking all variants failed")
            for path in self._board.unswept()[:1]:
                self._board.add_fault(path, error)
                self._check_file(self._board.check, path)

    def _check_file(self, check: Callable[[str], Iterable[lsp.PublishDiagnosticsParams]], path: str) -> None:
        try:
            self.files.forget_if_full()
            self._publish(check(path))
        except Exception as error:
            _log.exception("checking %s failed", path)
            self._publish(self._board.fail(path, error))

    def _publish(self, news: Iterable[lsp.PublishDiagnosticsParams]) -> None:
        for each in news:
            self.text_document_publish_diagnostics(each)


def _plain(handler: Callable[[Any], Any]) -> Callable[[Any], Any]:
    """pygls marks a handler with attributes, which a method cannot take."""
    return lambda params: handler(params)


@limits.on_deep_stack
def serve() -> None:
    """Speak the protocol on the standard streams until the client leaves."""
    # A refusal is an answer, but pygls would log its traceback.
    logging.getLogger("pygls.protocol.json_rpc").addFilter(
        lambda entry: not (entry.exc_info and isinstance(entry.exc_info[1], JsonRpcException))
    )
    # pygls closes the stream that it is given, so that is not `sys.stdout` itself.
    with open(sys.stdout.fileno(), "wb", closefd=False) as output:
        Server().start_io(stdout=output)
