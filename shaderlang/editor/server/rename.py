"""Renaming, which is tried out first, and refused if it would change what any name means."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Mapping

from lsprotocol import types as lsp
from pygls.exceptions import JsonRpcException

from shaderlang.editor.resolver import Resolver
from shaderlang.editor.scopes import Mention
from shaderlang.editor.server.navigation import Use, uses
from shaderlang.editor.server.positions import range_of
from shaderlang.editor.server.workspace import Spot, Workspace, is_standard
from shaderlang.editor.vocabulary import NAME, SELVES
from shaderlang.syntax import ast
from shaderlang.syntax.lexer import Tokens
from shaderlang.syntax.words import RESERVED_WORDS


def _refusal(message: str) -> JsonRpcException:
    return JsonRpcException(message, lsp.LSPErrorCodes.RequestFailed.value)


def prepare_rename(workspace: Workspace, params: lsp.PrepareRenameParams) -> lsp.Range | None:
    mention = _renamable(workspace.spot(params.text_document, params.position))
    return range_of(mention.name) if mention else None


def _renamable(spot: Spot) -> Mention | None:
    mention = spot.mention
    if mention is None:
        return None
    name, targets = mention.name.text, spot.resolver.targets(mention)
    if not targets or name in SELVES:
        raise _refusal(f"`{name}` is not a name that this code declares")
    if any(isinstance(each.node, ast.Import) and not each.node.alias for each in targets):
        raise _refusal(f"`{name}` is named after its file; give it another name here with `import ... as`")
    if any(is_standard(each.key[0]) for each in targets):
        raise _refusal(f"`{name}` belongs to the standard library")
    return mention


def rename(workspace: Workspace, params: lsp.RenameParams) -> lsp.WorkspaceEdit | None:
    spot, new = workspace.spot(params.text_document, params.position), params.new_name
    mention = _renamable(spot)
    if mention is None:
        return None
    if not re.fullmatch(NAME, new) or new in RESERVED_WORDS or new in SELVES:
        raise _refusal(f"`{new}` cannot be a name")
    by_path: dict[str, list[Use]] = {}
    for use in uses(workspace, spot):
        by_path.setdefault(use.path, []).append(use)
    if any(map(is_standard, by_path)):
        raise _refusal(f"`{mention.name.text}` belongs to the standard library")
    _try_out(workspace, mention.name.text, new, {path: _edited(found, new) for path, found in by_path.items()})
    return lsp.WorkspaceEdit(
        {
            workspace.uri(path): [lsp.TextEdit(range_of(use.mention.name), new) for use in found]
            for path, found in by_path.items()
        }
    )


def _edited(found: list[Use], new: str) -> str:
    names = [use.mention.name for use in found]
    text = names[0].source.text
    starts, ends = [0, *(name.end for name in names)], [*(name.start for name in names), len(text)]
    return new.join(text[start:end] for start, end in zip(starts, ends))


def _try_out(workspace: Workspace, old: str, new: str, texts: Mapping[str, str]) -> None:
    # A file that only has the new name may get another meaning for it, through `import *`.
    bystanders = [path for path, text in workspace.texts(next(iter(texts))) if new in text and "import" in text]
    paths = list(dict.fromkeys([*texts, *bystanders]))
    earlier = [workspace.resolver(path) for path in paths]
    for path, before in zip(paths, earlier):
        name = before.snapshot.source.name
        if path in texts and any(old in Tokens(each.spelling).texts for each in before.snapshot.outline().broken):
            raise _refusal(f"`{old}` stands in code with a syntax error, in `{name}`; mend that first")
        after = workspace.resolver(path, texts)
        errors = [
            [each for each in resolver.snapshot.analysis.diagnostics if each.severity == "error"]
            for resolver in (before, after)
        ]
        added = Counter(each.code for each in errors[1]) - Counter(each.code for each in errors[0])
        for error in errors[1]:
            if error.code in added:
                raise _refusal(f"that would be an error in `{error.span.source.name}`: {error.message}")
        if _wiring(before, {old, new}) != _wiring(after, {old, new}):
            raise _refusal(f"that would change what `{new}` means in `{name}`")


def _wiring(resolver: Resolver, words: set[str]) -> list[list[tuple[str, int]]]:
    """For each mention of these words, its declarations, each known by its file and its place in the order there."""
    snapshot = resolver.snapshot
    return [
        sorted(
            (each.key[0], list(snapshot.outline(each.scope.namespace.module).symbols).index(each.key[1]))
            for each in resolver.targets(mention)
        )
        for mention in snapshot.outline().mentions
        if mention.name.text in words
    ]
