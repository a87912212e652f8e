"""The Pygments lexer, which an installed shaderlang registers for `*.sl`."""

from __future__ import annotations

import re
from typing import Any, ClassVar

from pygments import lexer
from pygments.lexer import RegexLexer, include
from pygments.token import Comment, Error, Keyword, Name, Number, Operator, Punctuation, String, Whitespace

from shaderlang.editor import vocabulary as words
from shaderlang.editor.vocabulary import CALLED, NAME, any_of

#: Pygments gives it no annotations.
_by_groups: Any = lexer.bygroups

_BATCH_SCRIPT = re.compile(r"\A#!|^#SBATCH", re.MULTILINE)
_DECLARATION = re.compile(r"\[(entry\(|nzsl_version\()|^external\s*\w*\s*\{|^option \w+: \w+.*;", re.MULTILINE)


class SlLexer(RegexLexer):
    """For shaders in SL."""

    name = "SL"
    aliases = ("sl", "shaderlang")
    filenames = ("*.sl", "*.nzsl")
    mimetypes = ("text/x-sl",)
    # Pygments' lexer for Slurm scripts claims `*.sl` too.
    priority = 0.1

    tokens: ClassVar[dict[str, list[Any]]] = {
        "root": [
            (rf"(?={words.STAGE_WORD})(\s*)(\w+)", _by_groups(Whitespace, Keyword)),
            include("blanks"),
            (words.ATTRIBUTES_START, Punctuation, "attributes"),
            (r'"', String, "string"),
            (words.NUMBER, Number),
            (rf"(\.)({NAME}){CALLED}", _by_groups(Punctuation, Name.Function)),
            (rf"(\.)({NAME})", _by_groups(Punctuation, Name.Attribute)),
            (rf"(fn)([ \t]+)({NAME})", _by_groups(Keyword, Whitespace, Name.Function)),
            (
                rf"({any_of(words.TYPE_DECLARERS)})([ \t]+)(?!(?:as|from|in)\b)({NAME})",
                _by_groups(Keyword, Whitespace, Name.Class),
            ),
            (any_of(words.CONTROL_KEYWORDS + words.OTHER_KEYWORDS), Keyword),
            (f"{words.DECLARING_WORD}|{words.CASE_WORD}", Keyword),
            (any_of(words.BOOLEANS), Keyword.Constant),
            (any_of(words.SELVES), Name.Builtin.Pseudo),
            (words.TYPE_WORD, Keyword.Type),
            (any_of(words.CONSTANTS), Name.Constant),
            (rf"{any_of(words.FUNCTIONS)}{CALLED}|bitcast\b", Name.Builtin),
            (NAME + CALLED, Name.Function),
            (NAME, Name),
            (words.OPERATOR, Operator),
            (f"[{re.escape(words.PUNCTUATION)}]", Punctuation),
        ],
        "blanks": [
            (r"[^\S\n]+|\n", Whitespace),
            (r"///.*", String.Doc),
            (r"//.*", Comment.Single),
            (r"/\*", Comment.Multiline, "comment"),
        ],
        "comment": [
            (r"/\*", Comment.Multiline, "#push"),
            (r"\*/", Comment.Multiline, "#pop"),
            (r"[^*/]+|[*/]", Comment.Multiline),
        ],
        "string": [
            (r'[^"\\\n]+', String),
            (words.ESCAPE, String.Escape),
            (r"\\", Error),
            (r'"', String, "#pop"),
            (r"\n", Whitespace, "#pop"),
        ],
        "attributes": [
            include("blanks"),
            (NAME, Name.Decorator),
            (r"\(", Punctuation, "arguments"),
            (r",|\]\[", Punctuation),
            (r"\]", Punctuation, "#pop"),
            (r".", Error, "#pop"),
        ],
        "arguments": [
            (r"\(", Punctuation, "#push"),
            (r"\)", Punctuation, "#pop"),
            include("root"),
        ],
    }

    @staticmethod
    def analyse_text(text: str) -> float:
        """Enough to win `*.sl` from Slurm's lexer, and too little to take text that has no file name from others."""
        return 0.0 if _BATCH_SCRIPT.search(text) else 0.8 if _DECLARATION.search(text) else 0.005
