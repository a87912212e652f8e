"""The page's tabs: the code for each target, and the layouts of the buffers."""

from __future__ import annotations

import os
from itertools import groupby
from typing import Any

from pygments.lexers import get_lexer_by_name
from pygments.token import Comment, Keyword, Name, Number, String

from shaderlang.compiler import Driver
from shaderlang.link.program import Program
from shaderlang.reflect.tables import draw
from shaderlang.targets import TARGETS, Settings

_LAYOUTS = "layouts"
#: The title and the Pygments lexer of each. All but the last are targets.
TABS = {
    "wgsl": ("WGSL", "wgsl"),
    "glsl": ("GLSL", "glsl"),
    "glsl-es": ("GLSL ES", "glsl"),
    "hlsl": ("HLSL", "hlsl"),
    "msl": ("Metal", "cpp"),
    "spv-asm": ("SPIR-V", "llvm"),
    _LAYOUTS: ("Layouts", "text"),
}
#: The page's class for the first of these that a token is a kind of.
_STYLES = {
    Comment: "comment",
    Keyword.Type: "type",
    Name.Builtin: "type",
    Keyword: "keyword",
    Name.Decorator: "keyword",
    Name.Variable: "type",
    Number: "literal",
    String: "literal",
}


def texts(driver: Driver, program: Program, tab: str) -> dict[str, str]:
    """What `shc compile` would write, by the names of its files, or what `shc layout` would. Raises `CompileError`."""
    if tab == _LAYOUTS:
        return {"": draw(driver.reflection(program, program.entry_points, [], Settings()))}
    target, stem = TARGETS[tab], os.path.splitext(os.path.basename(program.source.name))[0]
    groups = [[each] for each in program.entry_points] if target.is_per_entry else [list(program.entry_points)]
    return {
        target.file_name(stem, each[0]): str(driver.emit(program, each, tab, Settings())) for each in groups if each
    }


def highlighted(text: str, tab: str) -> list[tuple[str, str]]:
    """Runs of the text, each after its style."""
    tokens = get_lexer_by_name(TABS[tab][1], stripnl=False, ensurenl=False).get_tokens(text)

    def style_of(token: tuple[Any, str]) -> str:
        return next((style for kind, style in _STYLES.items() if token[0] in kind), "")

    runs = groupby(tokens, style_of)
    return [(style, "".join(piece for _, piece in run)) for style, run in runs]
