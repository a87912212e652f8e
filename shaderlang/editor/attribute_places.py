"""Which attributes may stand where one is being typed. The item that they belong to is often not written yet."""

from __future__ import annotations

from shaderlang.editor.cursor import Cursor
from shaderlang.ir.attribute_forms import Site
from shaderlang.ir.attributes import ATTRIBUTES, INTERP
from shaderlang.ir.stages import PIPELINE_STAGES, VERTEX
from shaderlang.syntax.lexer import Tokens

#: The site of an item, by the word that starts one at the top level.
_DECLARED = {
    "alias": Site.ALIAS,
    "const": Site.CONSTANT,
    "enum": Site.ENUM,
    "external": Site.BLOCK,
    "fn": Site.FUNCTION,
    "impl": Site.IMPL,
    "import": Site.IMPORT,
    "interface": Site.INTERFACE,
    "let": Site.VARIABLE,
    "module": Site.MODULE,
    "option": Site.OPTION,
    "pipeline": Site.PIPELINE,
    "shared": Site.SHARED,
    "struct": Site.STRUCT,
}
#: Those in a body, by the word that it belongs to.
_INSIDE = {
    "enum": [],
    "external": [Site.EXTERNAL],
    "fn": [Site.LOCAL, Site.LOOP],
    "impl": [Site.METHOD],
    "interface": [Site.METHOD],
    "pipeline": [Site.STAGE],
    "struct": [Site.FIELD],
    **{stage.name: [Site.LOCAL, Site.LOOP] for stage in PIPELINE_STAGES},
}


def attributes_at(cursor: Cursor) -> list[str]:
    """For a cursor directly inside the brackets of attributes."""
    owner = _owner(cursor)
    if cursor.kinds[cursor.opened[-1] - 1] == "->":
        sites = {Site.RESULT}
    elif len(cursor.opened) > 1:
        sites = {Site.PARAMETER}
    else:
        sites = set(_INSIDE[owner]) if owner else _top_level(cursor)
    found = [name for name, attribute in ATTRIBUTES.items() if not sites.isdisjoint(attribute.sites)]
    # A variable of `vert` may become a varying.
    return found + [INTERP.name] * (owner == VERTEX.name)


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


def _top_level(cursor: Cursor) -> set[Site]:
    """The kind of the item that follows on this line or the next; if there is none, all."""
    ahead = "\n".join(cursor.text[cursor.offset :].split("\n", 2)[:2])
    following = [_DECLARED[text] for text in Tokens(ahead).texts if text in _DECLARED]
    return set(following[:1] or _DECLARED.values())
