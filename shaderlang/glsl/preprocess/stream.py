"""What the preprocessor gives for a file: its tokens, with marks for the structure that it keeps."""

from __future__ import annotations

from typing import TypeAlias

import attrs

from shaderlang.diagnostics import Diagnostic
from shaderlang.glsl.preprocess.conditions import Condition
from shaderlang.glsl.preprocess.lexer import Token
from shaderlang.glsl.preprocess.macros import Definitions, Macro
from shaderlang.glsl.problems import Problem


@attrs.frozen(eq=False)
class If:
    """Each has its `ELSE` and its `END_IF`."""

    at: Token
    condition: Condition


class Mark:
    pass


ELSE, END_IF = Mark(), Mark()


@attrs.frozen(eq=False)
class Remark:
    """The comments and blank lines above a directive."""

    text: str


@attrs.frozen(eq=False)
class Define:
    macro: Macro
    trailing_comment: str


@attrs.frozen(eq=False)
class Include:
    at: Token
    unit: Unit
    trailing_comment: str


@attrs.frozen(eq=False)
class Failure:
    """No variant that has this can be compiled."""

    problem: Problem
    #: Whether it is a declaration of a header, which matters only where it is used.
    is_only_offered: bool = False


Aside: TypeAlias = Remark | Define | Include | Failure
Element: TypeAlias = Token | If | Mark | Aside


@attrs.define(eq=False)
class Unit:
    """An entry file, or a header that is to be a module."""

    #: With all links followed, so that it tells files apart.
    real_path: str
    #: The last token, which has the comments at the end.
    end: Token
    #: How many tokens have been written for it.
    size: int = 0
    elements: list[Element] = attrs.Factory(list)
    #: What it asked of its includer, with the answers. It serves every includer that gives the same.
    questions: dict[str, object] = attrs.Factory(dict)
    #: What it leaves its includer.
    macros: dict[str, Definitions] = attrs.Factory(dict)
    facts: dict[str, object] = attrs.Factory(dict)
    notes: list[Diagnostic] = attrs.Factory(list)
