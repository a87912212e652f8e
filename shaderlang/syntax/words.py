"""The keywords, sorted into those that can also be names and those that cannot."""

from shaderlang.syntax.lexer import KEYWORDS, TABLES

_AFTER_LET = TABLES.states[next(state["let"] for state in TABLES.states if state.get("let", -1) >= 0)]

#: Keywords only where a name cannot stand.
CONTEXTUAL_KEYWORDS = KEYWORDS.intersection(_AFTER_LET)
RESERVED_WORDS = KEYWORDS - CONTEXTUAL_KEYWORDS
