"""Which attributes may stand where one is being typed. The item that they belong to is often not written yet."""

from __future__ import annotations

from shaderlang.check.attributes import ATTRIBUTES
from shaderlang.editor.cursor import Cursor
from shaderlang.syntax.lexer import Tokens

#: The checker's kinds of item, by the word that starts one at the top level.
_DECLARED = {
    "alias": "alias",
    "const": "constant",
    "enum": "enum",
    "external": "block",
    "fn": "function",
    "impl": "impl",
    "import": "import",
    "interface": "interface",
    "let": "variable",
    "module": "module",
    "option": "option",
    "pipeline": "pipeline",
    "shared": "shared",
    "struct": "struct",
}
#: Those in a body, by the word that it belongs to.
_INSIDE = {
    "enum": "",
    "external": "external",
    "fn": "local loop",
    "frag": "local loop",
    "impl": "method",
    "interface": "method",
    "pipeline": "stage",
    "struct": "field",
    "vert": "local loop",
}


def attributes_at(cursor: Cursor) -> list[str]:
    """For a cursor directly inside the brackets of attributes."""
    owner = _owner(cursor)
    if cursor.kinds[cursor.opened[-1] - 1] == "->":
        kinds = {"result"}
    elif len(cursor.opened) > 1:
        kinds = {"parameter"}
    else:
        kinds = set(_INSIDE[owner].split()) if owner else _top_level(cursor)
    found = [name for name, (_, allowed) in ATTRIBUTES.items() if not kinds.isdisjoint(allowed.split())]
    # A variable of `vert` may become a varying.
    return found + ["interp"] * (owner == "vert")


def _owner(cursor: Cursor) -> str | None:
    """The word that the innermost open declaration starts with."""
    owners: list[str | None] = [None]
    word, depth = None, 0
    for text in cursor.texts[: cursor.statement]:
        depth = max(depth + (text in ("(", "[")) - (text in (")", "]")), 0)
        if text == "{":
            owners.append(word or owners[-1])
        elif text == "}" and len(owners) > 1:
            owners.pop()
        if text in ("{", "}", ";"):
            word, depth = None, 0
        elif text in _INSIDE and not depth:
            word = word or text
    return owners[-1]


def _top_level(cursor: Cursor) -> set[str]:
    """The kind of the item that follows on this line or the next; if there is none, all."""
    ahead = "\n".join(cursor.text[cursor.offset :].split("\n", 2)[:2])
    following = [_DECLARED[text] for text in Tokens(ahead).texts if text in _DECLARED]
    return set(following[:1] or _DECLARED.values())
