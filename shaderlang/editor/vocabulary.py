"""The words and patterns that every highlighter shares, taken from the compiler's grammar and tables."""

from __future__ import annotations

import re

from shaderlang.check.predeclared import PREDECLARED
from shaderlang.check.resolutions import ConstantGroup, Resolution, Template
from shaderlang.ir import stages
from shaderlang.ir.attributes import ATTRIBUTES
from shaderlang.ir.operation import Operation
from shaderlang.ir.tree import Constant
from shaderlang.syntax.lexer import KEYWORDS, TABLES
from shaderlang.syntax.words import CONTEXTUAL_KEYWORDS, RESERVED_WORDS


def predeclared_kind(resolved: Resolution) -> str:
    if isinstance(resolved, ConstantGroup):
        return "constant"
    if isinstance(resolved, Template):
        return "function" if resolved.family in ("bitcast", "const_assert") else "type"
    return "function" if isinstance(resolved, Operation) else "constant" if isinstance(resolved, Constant) else "type"


def _predeclared(kind: str) -> list[str]:
    return sorted(name for name, resolved in PREDECLARED.items() if predeclared_kind(resolved) == kind)


TYPES = [name for name in _predeclared("type") if name not in KEYWORDS]
#: Those that are keywords too, and are known as types by the `[` after them.
KEYWORD_TYPES = [name for name in _predeclared("type") if name in KEYWORDS]
FUNCTIONS = _predeclared("function")
CONSTANTS = _predeclared("constant")
ATTRIBUTE_NAMES = sorted(ATTRIBUTES)

BOOLEANS = ["false", "true"]
SELVES = ["Self", "self"]
CONTROL_KEYWORDS = sorted(RESERVED_WORDS & set("break continue discard else for if return switch while".split()))
OTHER_KEYWORDS = sorted(RESERVED_WORDS - {*CONTROL_KEYWORDS, *BOOLEANS})
#: Those that are keywords where a name follows them. The other two are known by their `:`.
DECLARING_WORDS = sorted(CONTEXTUAL_KEYWORDS - {"case", "default"})
#: The keywords before the name of a new type.
TYPE_DECLARERS = sorted(KEYWORDS & {"alias", "enum", "interface", "pipeline", "struct"})
#: The blocks of a pipeline.
PIPELINE_STAGES = sorted(stage.name for stage in stages.PIPELINE_STAGES)

PUNCTUATION = "()[]{},;:."
OPERATORS = sorted(set(TABLES.literals) - KEYWORDS - set(PUNCTUATION), key=lambda text: (-len(text), text))


def any_of(words: list[str]) -> str:
    return rf"\b(?:{'|'.join(words)})\b"


# Patterns, in what Python and Oniguruma have in common.

NAME = TABLES.patterns["NAME"]
NUMBER = TABLES.patterns["NUMBER"]
ESCAPE = r'\\[nrt"\\]'
OPERATOR = "|".join(re.sub(r"([*+?^|])", r"\\\1", text) for text in OPERATORS)
DECLARING_WORD = rf"{any_of(DECLARING_WORDS)}(?=[ \t]+(?!(?:as|from|in)\b)[A-Za-z_])"
TYPE_WORD = rf"{any_of(TYPES)}|{any_of(KEYWORD_TYPES)}(?=\[)"
CASE_WORD = r"\bcase\b(?=[ \t]+(?!(?:as|from|in)\b)(?:[\w(]|[-~][\w(]))|\bdefault\b(?=[ \t]*:[ \t]*(?:\{|//|$))"
STAGE_WORD = rf"^[ \t]*{any_of(PIPELINE_STAGES)}(?=[ \t]*(?:\{{|->|\([ \t]*\[|//|$))"
#: An index follows its operand directly.
ATTRIBUTES_START = rf"(?<![\w)\]])\[(?=\s*{any_of(ATTRIBUTE_NAMES)}|[ \t]*$)"
#: Between a function's name and its arguments.
CALLED = r"(?=[ \t]*\()"
