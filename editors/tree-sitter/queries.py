"""The queries that `editors/generate.py` writes: the highlights, and other editors' copies of Neovim's queries."""

import re
import textwrap
from functools import partial
from pathlib import Path

from shaderlang.editor import vocabulary as words
from shaderlang.syntax.lexer import KEYWORDS

HERE = Path(__file__).resolve().parent
WORDS = {
    "TYPES": words.TYPES,
    "TEMPLATES": words.KEYWORD_TYPES,
    "CONSTANTS": words.CONSTANTS,
    "FUNCTIONS": words.FUNCTIONS,
    "KEYWORDS": sorted(KEYWORDS - set(words.BOOLEANS)),
    "OPERATORS": words.OPERATORS,
}

# Each editor's name for a capture of Neovim's. A theme that lacks `a.b` takes `a`, so only the rest are listed.
_OBJECTS = {
    f"{kind}.{own}": f"{kind}.{other}"
    for kind in ("class", "comment", "function", "parameter")
    for own, other in (("inner", "inside"), ("outer", "around"))
}
HELIX = _OBJECTS | {
    "boolean": "constant.builtin.boolean",
    "comment.documentation": "comment.line.documentation",
    "keyword.conditional": "keyword.control.conditional",
    "keyword.import": "keyword.control.import",
    "keyword.repeat": "keyword.control.repeat",
    "keyword.return": "keyword.control.return",
    "local.definition.parameter": "local.definition.variable.parameter",
    "local.definition.var": "local.definition.variable",
    "module": "namespace",
    "number": "constant.numeric",
    "variable.member": "variable.other.member",
}
ZED = _OBJECTS | {
    "comment.documentation": "comment.doc",
    "module": "namespace",
    "variable.builtin": "variable.special",
    "variable.member": "property",
}


def _listed(placeholder):
    quoted = " ".join(f'"{word}"' for word in WORDS[placeholder[1]])
    return "\n" + textwrap.fill(quoted, 118, initial_indent="  ", subsequent_indent="  ", break_on_hyphens=False)


def query(source, captures):
    text = (HERE / source).read_text(encoding="utf-8")
    if source.endswith(".in.scm"):
        _heading, _, text = text.partition("\n\n")
    text = re.sub(r" ?\$([A-Z]+)", _listed, text)
    text = re.sub(r"(?<=@)[\w.]+", lambda capture: captures.get(capture[0], capture[0]), text)
    return f"; Made by editors/generate.py from editors/tree-sitter/{source}; change that instead.\n\n{text}"


FILES = {
    "editors/tree-sitter/queries/highlights.scm": partial(query, "highlights.in.scm", {}),
    "editors/helix/queries/highlights.scm": partial(query, "highlights.in.scm", HELIX),
    "editors/helix/queries/locals.scm": partial(query, "queries/locals.scm", HELIX),
    "editors/helix/queries/textobjects.scm": partial(query, "queries/textobjects.scm", HELIX),
    "editors/zed/languages/sl/highlights.scm": partial(query, "highlights.in.scm", ZED),
    "editors/zed/languages/sl/textobjects.scm": partial(query, "queries/textobjects.scm", ZED),
}
