"""Renaming, which is tried out first, and refused if it would change what any name means."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Mapping, Sequence

from lsprotocol import types as lsp
from pygls.exceptions import JsonRpcException

from shaderlang.check.predeclared import PREDECLARED
from shaderlang.diagnostics import Diagnostic
from shaderlang.editor.resolver import Resolver
from shaderlang.editor.scopes import Key, Mention, Symbol
from shaderlang.editor.server.navigation import Use, namings, touching
from shaderlang.editor.server.positions import range_of
from shaderlang.editor.server.workspace import Spot, Workspace, is_standard
from shaderlang.editor.vocabulary import NAME, SELVES
from shaderlang.ir.attributes import ATTRIBUTES, EXPORT
from shaderlang.modules.index import find_attribute
from shaderlang.source import Span
from shaderlang.syntax import ast
from shaderlang.syntax.lexer import Tokens
from shaderlang.syntax.words import RESERVED_WORDS

#: A piece of a file, and the text to take its place.
Edit = tuple[Span, str]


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
    old = mention.name.text
    candidates, keys = namings(workspace, spot, mention)
    by_path: dict[str, list[Use]] = {}
    for use in candidates:
        by_path.setdefault(use.path, []).append(use)
    edits = {path: found for path, uses in by_path.items() if (found := _edits(uses, keys, new))}
    if any(map(is_standard, edits)):
        raise _refusal(f"`{old}` belongs to the standard library")
    for path in edits:
        outline = by_path[path][0].resolver.snapshot.outline(by_path[path][0].mention.scope.namespace.module)
        if any(old in Tokens(each.spelling).texts for each in outline.broken):
            name = outline.module.file.source.name
            raise _refusal(f"`{old}` stands in code with a syntax error, in `{name}`; mend that first")
    doubtful = [spot.outline.path, *[path for path, uses in by_path.items() if _is_in_doubt(uses, keys, new)]]
    _try_out(workspace, old, new, {path: _edited(found) for path, found in edits.items()}, doubtful)
    return lsp.WorkspaceEdit(
        {workspace.uri(path): [workspace.edit(*each) for each in found] for path, found in edits.items()}
    )


def _edits(uses: Sequence[Use], keys: set[Key], new: str) -> list[Edit]:
    """Of one file. An import of several overloads follows those that the file calls."""
    others = [use for use in uses if use.keys and not use.is_import and not isinstance(use.mention.context, Symbol)]
    edits: list[Edit] = []
    for use in touching(uses, keys):
        name, statement = use.mention.name, use.mention.context
        if not isinstance(statement, ast.Import) or use.keys <= keys:
            edits.append((name, new))
            continue
        item = next(each for each in statement.items or () if each.name is name)
        called = {key in keys for each in others for key in each.keys & use.keys}
        if item.alias or find_attribute(statement, EXPORT.name) or called == {False, True}:
            alias = f" as {item.alias.text}" if item.alias else ""
            edits.append((Span(item.source, item.end, item.end), f", {new}{alias}"))
        elif called == {True}:
            edits.append((name, new))
    return edits


def _edited(edits: Sequence[Edit]) -> str:
    text = edits[0][0].source.text
    starts = [0, *(span.end for span, _ in edits)]
    return "".join(text[start : span.start] + new for start, (span, new) in zip(starts, edits)) + text[starts[-1] :]


def _is_in_doubt(uses: Sequence[Use], keys: set[Key], new: str) -> bool:
    """Nothing can go wrong in a file where all of the old name changes, and the new one means nothing yet."""
    if not all(use.keys and use.keys <= keys for use in uses):
        return not keys.isdisjoint(key for use in uses for key in use.keys) or not all(use.keys for use in uses)
    is_known = new in PREDECLARED or any(new in attribute.form.words for attribute in ATTRIBUTES.values())
    return is_known or any(new in module.file.occurrences for module in uses[0].resolver.snapshot.unit.load.modules)


def _try_out(workspace: Workspace, old: str, new: str, texts: Mapping[str, str], doubtful: Sequence[str]) -> None:
    if not texts:
        return
    # A file that only has the new name may get another meaning for it, through `import *`.
    bystanders = [path for path, text in workspace.texts(doubtful[0]) if new in text and "import" in text]
    paths = list(dict.fromkeys([*doubtful, *bystanders]))
    earlier = [_meaning(workspace.resolver(path), {old, new}) for path in paths]
    for path, (name, errors, wiring) in zip(paths, earlier):
        _, new_errors, new_wiring = _meaning(workspace.resolver(path, texts), {old, new})
        added = Counter(each.code for each in new_errors) - Counter(each.code for each in errors)
        for error in new_errors:
            if error.code in added:
                raise _refusal(f"that would be an error in `{error.span.source.name}`: {error.message}")
        if wiring != new_wiring:
            raise _refusal(f"that would change what `{new}` means in `{name}`")


def _meaning(resolver: Resolver, words: set[str]) -> tuple[str, list[Diagnostic], list[set[Key]]]:
    """A file's name, its errors, and the declarations behind each of its uses of these words."""
    snapshot = resolver.snapshot

    def place(symbol: Symbol) -> Key:
        """By its order in its file, which a rename keeps."""
        symbols = snapshot.outline(symbol.scope.namespace.module).symbols
        return symbol.key[0], sum(each.kind != "renaming" and each.key < symbol.key for each in symbols)

    wiring = [
        {place(each) for target in resolver.targets(mention) for each in resolver.through_import(target)}
        for mention in snapshot.outline().mentions
        if mention.name.text in words and not isinstance(mention.context, ast.Import)
    ]
    return snapshot.source.name, [each for each in snapshot.analysis.diagnostics if each.severity == "error"], wiring
