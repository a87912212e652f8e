"""Which attributes, words and strings may stand at the cursor. Their item is often not written yet."""

from __future__ import annotations

from typing import Any

from shaderlang.check.declarations.operator_methods import SYMBOLS
from shaderlang.editor.cursor import Cursor
from shaderlang.ir import spirv_grammar
from shaderlang.ir.attribute_forms import Site, Words
from shaderlang.ir.attributes import (
    ATTRIBUTES,
    BUILTIN,
    CAPABILITY,
    ENTRY,
    EXTENSION,
    HIT_ATTRIBUTE,
    INTERP,
    OPERATOR,
    OUTPUT,
    SPIRV,
    Attribute,
    words_of,
)
from shaderlang.ir.builtins import BUILTINS
from shaderlang.ir.stages import MESH, PIPELINE_STAGES, STAGE_WORDS, VERTEX, Stage
from shaderlang.ir.types import MESH_PRIMITIVES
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
    "impl": [Site.METHOD, Site.MEMBER],
    "interface": [Site.METHOD, Site.MEMBER],
    "pipeline": [Site.STAGE],
    "struct": [Site.FIELD],
    **{stage.name: [Site.LOCAL, Site.LOOP] for stage in PIPELINE_STAGES},
}
#: The attributes whose strings name members of SPIR-V's grammar, each with their kind.
_SPIRV_KINDS = {SPIRV.name: "Op", CAPABILITY.name: "Capability", BUILTIN.name: "BuiltIn"}


def attributes_at(cursor: Cursor) -> list[str]:
    """For a cursor directly inside the brackets of attributes."""
    owner = _owner(cursor)
    if cursor.kinds[cursor.opened[-1] - 1] == "->":
        sites = {Site.RESULT}
    elif len(cursor.opened) > 1:
        sites = {Site.PARAMETER}
    else:
        sites = set(_INSIDE[owner]) if owner else _top_level(cursor)
    stage = _stage(cursor)
    found = [name for name, each in ATTRIBUTES.items() if not sites.isdisjoint(each.sites) and _suits(each, stage)]
    # A variable of `vert` may become a varying.
    return [*found, INTERP.name] if owner == VERTEX.name else found


def words_at(cursor: Cursor) -> list[str]:
    """For a cursor directly inside the parentheses of an attribute. Empty if that takes no bare words."""
    *_, bracket, parenthesis = cursor.opened
    name, stage = cursor.texts[parenthesis - 1], _stage(cursor)
    if stage and name == BUILTIN.name:
        is_result = "->" in cursor.kinds[cursor.statement : bracket]
        return [word for word, each in BUILTINS.items() if stage in (each.output_of if is_result else each.input_of)]
    if stage and name == OUTPUT.name:
        # Only points are emitted under one name by both stages.
        return [word for word in words_of(name) if (word in MESH_PRIMITIVES) == (stage is MESH) or word == "points"]
    if name in ATTRIBUTES and isinstance(form := ATTRIBUTES[name].form, Words):
        position = len(cursor.arguments_after(parenthesis)) - 1
        return [word for part in list(form.parts.values())[position : position + 1] for word in part.words]
    return list(words_of(name))


def selectable_words(cursor: Cursor) -> list[str]:
    """Those of an attribute, for a cursor in an arm of a `const_select` in it."""
    opened, texts = cursor.opened, cursor.texts
    if len(opened) < 3 or not cursor.starts_attributes(opened[-3]) or texts[opened[-1] - 1] != "const_select":
        return []
    name = texts[opened[-2] - 1]
    return list(words_of(name)) if name in ATTRIBUTES and len(cursor.arguments_after(opened[-1])) > 1 else []


def strings_at(cursor: Cursor) -> list[str]:
    """The operators or SPIR-V's names, if the cursor is in the string of an attribute that takes one."""
    opened = cursor.opened
    if len(opened) < 2 or not cursor.starts_attributes(opened[-2]) or not cursor.starts_string:
        return []
    name = cursor.texts[opened[-1] - 1]
    if name == OPERATOR.name:
        return list(SYMBOLS)
    members = spirv_grammar.by_name(_SPIRV_KINDS[name]).values() if name in _SPIRV_KINDS else ()
    names = [member.name for member in members if not spirv_grammar.is_for_kernels(member)]
    return list(spirv_grammar.extensions()) if name == EXTENSION.name else names


def _stage(cursor: Cursor) -> Stage | None:
    """That of the entry point whose head the cursor is in, if an `entry` before the cursor says so."""
    texts = cursor.texts[cursor.statement :]
    words = [word for name, mark, word in zip(texts, texts[1:], texts[2:]) if (name, mark) == (ENTRY.name, "(")]
    return STAGE_WORDS.get(words[0]) if words else None


def _suits(attribute: Attribute[Any], stage: Stage | None) -> bool:
    if stage and attribute is HIT_ATTRIBUTE:
        return stage.takes_hit_attribute
    return not stage or not attribute.stages or stage in attribute.stages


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
