"""What the tokens before an offset tell, where the text is too unfinished for the parser."""

from __future__ import annotations

import re
from bisect import bisect_left

from shaderlang.source import Source
from shaderlang.syntax import ast
from shaderlang.syntax.lexer import UNCLOSED_COMMENT, Tokens
from shaderlang.syntax.parser import parse
from shaderlang.syntax.words import CONTEXTUAL_KEYWORDS

_WORDS = CONTEXTUAL_KEYWORDS | {"NAME", "const_select"}
_OPERAND_ENDS = _WORDS | {"NUMBER", ")", "]"}
_STATEMENT_ENDS = (";", "{", "}")


class Cursor:
    """Tokens are known by their index. The word that is being typed is not among them."""

    def __init__(self, text: str, offset: int) -> None:
        self.text = text
        self.offset = self.word_start = offset
        while self.word_start and re.match(r"\w", text[self.word_start - 1]):
            self.word_start -= 1
        # A word put at the cursor is a token of its own exactly where a name could stand.
        tokens = Tokens(f"{text[: self.word_start]}x")
        count = bisect_left(tokens.starts, self.word_start)
        self.kinds, self.texts, self.starts = tokens.kinds[:count], tokens.texts[:count], tokens.starts[:count]
        line = bisect_left(self.starts, text.rfind("\n", 0, offset))
        self.is_in_code = (
            tokens.texts[count : count + 1] == ["x"]
            and UNCLOSED_COMMENT not in self.kinds
            and '"' not in self.texts[line:]
        )
        self.is_in_number = text[self.word_start : offset][:1].isdigit() or (
            self.kinds[-1:] == ["NUMBER"] and tokens.ends[count - 1] == self.word_start
        )
        #: Whether the word that is being typed is the first of a string.
        self.starts_string = self.texts[-1:] == ['"x']
        #: The first token of the statement.
        self.statement = next((i + 1 for i in reversed(range(count)) if self.kinds[i] in _STATEMENT_ENDS), 0)
        #: The brackets of the statement that are still open, innermost last.
        self.opened: list[int] = []
        self._openers: dict[int, int] = {}
        self._attribute_marks: set[int] = set()
        for index in range(self.statement, count):
            if self.kinds[index] in ("(", "["):
                self.opened.append(index)
                if self.kinds[index] == "[" and not self._follows_operand(index):
                    self._attribute_marks.add(index)
            elif self.kinds[index] in (")", "]") and self.opened:
                self._openers[index] = self.opened.pop()

    def _follows_operand(self, index: int) -> bool:
        before = index - 1
        return (
            index > self.statement
            and self.kinds[before] in _OPERAND_ENDS
            and self._openers.get(before) not in self._attribute_marks
        )

    def starts_attributes(self, index: int) -> bool:
        return index in self._attribute_marks

    def operand_before(self, end: int) -> ast.Expression | None:
        """The chain of names, calls and indices that ends before a token, parsed on its own."""
        first = end
        while self._follows_operand(first):
            first -= 1
            if self.kinds[first] in (")", "]"):
                if first not in self._openers:
                    return None
                first = self._openers[first]
            elif first > self.statement and self.kinds[first - 1] == ".":
                first -= 1
            else:
                break
        file = parse(Source("", f"const operand = {' '.join(self.texts[first:end])};"))
        declaration = file.declarations[0]
        return declaration.value if isinstance(declaration, ast.Const) and not file.errors else None

    def arguments_after(self, opener: int) -> list[int]:
        """The first token of each argument so far. That of the last may be past the end."""
        starts = [opener + 1]
        depth = 0
        for index in range(opener + 1, len(self.kinds)):
            depth += (self.kinds[index] in ("(", "[")) - (self.kinds[index] in (")", "]"))
            if self.kinds[index] == "," and not depth:
                starts.append(index + 1)
        return starts
