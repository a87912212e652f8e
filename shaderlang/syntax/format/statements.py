"""Lays out declarations and statements. The tree says where each ends; the text comes from the tokens."""

from __future__ import annotations

from collections.abc import Sequence

from shaderlang.document import (
    BREAK,
    PARAGRAPH,
    SPACE_OR_BREAK,
    SPACE_OR_PARAGRAPH,
    Concat,
    Document,
    Group,
    IfBroken,
    Indent,
    Line,
)
from shaderlang.source import Span
from shaderlang.syntax import ast
from shaderlang.syntax.format.phrases import Phrases
from shaderlang.syntax.format.stream import Stream
from shaderlang.syntax.words import CONTEXTUAL_KEYWORDS

_LISTS_WITH_COMMAS = (ast.Struct, ast.External, ast.Enum)
_HOLDS_DECLARATIONS = (ast.ModuleDeclaration, ast.Impl, ast.Interface, ast.Pipeline)
_STARTS_WITH_KEYWORD = (ast.Case, ast.Impl)


class Statements:
    """A node is given with its first token, which is that of its attributes if it has any."""

    def __init__(self, stream: Stream) -> None:
        self.stream = stream
        self.phrases = Phrases(stream)

    def file(self, file: ast.File) -> Document:
        head, tail = self.stream.head_and_tail()
        return Concat(head, *self._members(file.declarations, 0, PARAGRAPH), tail)

    def _members(self, nodes: Sequence[Span], first: int, separator: Line) -> list[Document]:
        stream = self.stream
        parts: list[Document] = []
        for node in nodes:
            if parts:
                parts.append(stream.gap(first, separator, keeps_blank=True))
            parts.append(self._attributed(node, first))
            first = stream.after[node.end]
            if stream.kinds[first] == ",":
                parts += [stream.gap(first, ""), ","]
                first += 1
        return parts

    def _attributed(self, node: Span, first: int) -> Document:
        """Attributes stay on the line of their item if they were written there, and all of it fits."""
        stream = self.stream
        start = stream.at[node.start]
        document = self._bare(node, start)
        for opener in reversed(list(stream.outermost(first, start))):
            self.phrases.leaders.add(stream.partner[opener])
            line = BREAK if stream.starts_line(start) else SPACE_OR_BREAK
            document = Concat(self.phrases.bracketed(opener), Group(stream.gap(start, line), document))
            start = opener
        return document

    def _bare(self, node: Span, first: int) -> Document:
        stream = self.stream
        end = stream.after[node.end]
        if isinstance(node, (ast.If, ast.ConstIf)):
            return self._chain(node.chain if isinstance(node, ast.ConstIf) else node, first)
        if isinstance(node, ast.While):
            return self._headed(first, stream.partner[first + 1] + 1, node.body)
        if isinstance(node, ast.For):
            if node.step:
                self.phrases.spaced.add(stream.at[node.step.start] - 1)
            return self._headed(first, stream.after[(node.step or node.last or node.first).end], node.body)
        if isinstance(node, _STARTS_WITH_KEYWORD) and stream.kinds[first] in CONTEXTUAL_KEYWORDS:
            self.phrases.leaders.add(first)
        if stream.kinds[end - 1] == "}":
            return self._braced(first, node)
        return self.phrases.phrase(first, end)

    def _chain(self, chain: ast.If, first: int) -> Document:
        stream = self.stream
        parts: list[Document] = []
        for condition, body in ast.arms(chain):
            if parts:
                parts.append(stream.gap(first, BREAK))
            parts.append(self._headed(first, stream.after[condition.end] + 1 if condition else first + 1, body))
            first = stream.after[body.end]
        return Concat(*parts)

    def _headed(self, first: int, end: int, body: ast.Statement) -> Document:
        """A loop or an arm, whose head is the tokens of this range."""
        if isinstance(body, ast.Block):
            return self._braced(first, body)
        head, inner = self.phrases.phrase(first, end), self._attributed(body, end)
        if isinstance(body, ast.ConstIf) and self.stream.kinds[first:end] == ["else"] and not body.attributes:
            return Concat(head, self.stream.gap(end, " "), inner)
        return Concat(head, Indent(self.stream.gap(end, BREAK), inner))

    def _braced(self, first: int, node: Span) -> Document:
        """Braces take lines of their own, unless they were written on one line and all still fits on it."""
        stream = self.stream
        closer = stream.after[node.end] - 1
        opener = stream.partner[closer]
        is_one_line = node.source.text.find("\n", stream.starts[opener], node.end) < 0
        line = SPACE_OR_BREAK if is_one_line else BREAK
        members = _members_of(node)
        inside = self._members(
            members, opener + 1, SPACE_OR_PARAGRAPH if isinstance(node, _HOLDS_DECLARATIONS) else line
        )
        if inside:
            comma = IfBroken("," if isinstance(node, _LISTS_WITH_COMMAS) else "")
            inside = [stream.gap(opener + 1, line), *inside, comma]
        head = [self.phrases.phrase(first, opener), stream.gap(opener, line)] if first < opener else []
        return Group(*head, "{", Indent(*inside), stream.closing_gap(closer, line), "}")


def _members_of(node: Span) -> Sequence[Span]:
    """What stands between the braces that end a node."""
    if isinstance(node, (ast.While, ast.For, ast.Case, ast.Function)) and node.body:
        return _members_of(node.body)
    if isinstance(node, ast.Block):
        return node.statements
    if isinstance(node, (ast.Struct, ast.External)):
        return node.fields
    if isinstance(node, (ast.Interface, ast.Impl)):
        return node.members
    if isinstance(node, ast.Enum):
        return node.members
    if isinstance(node, ast.Pipeline):
        return node.stages
    if isinstance(node, ast.Switch):
        return node.cases
    if isinstance(node, ast.ModuleDeclaration) and node.declarations is not None:
        return node.declarations
    raise TypeError(f"{type(node).__name__} has no members")
