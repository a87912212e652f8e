"""The directives of a file as a tree, which is made once however often the file is included."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cached_property
from typing import TypeAlias

import attrs

from shaderlang.glsl import limits
from shaderlang.glsl.preprocess.lexer import NUMBER, Token, lines_of
from shaderlang.glsl.problems import OverLimit, invalid
from shaderlang.source import Source


@attrs.frozen
class Directive:
    #: The `#`, which has the comments above the line.
    mark: Token
    word: Token
    operands: Sequence[Token]

    @property
    def trailing_comment(self) -> str:
        return (self.operands[-1] if self.operands else self.word).after

    @property
    def tests_undefined(self) -> Token | None:
        """The `X` of `#ifndef X` or of `#if !defined(X)`."""
        tokens = [each for each in self.operands if each.kind not in ("(", ")")]
        words = [self.word.text, *[each.text for each in tokens[:-1]]]
        return tokens[-1] if tokens and words in (["ifndef"], ["if", "!", "defined"]) else None


@attrs.frozen(slots=False)
class Branches:
    """From `#if` to `#endif`. The last arm is that of the `#endif`, and is empty."""

    arms: list[tuple[Directive, list[Part]]]

    @cached_property
    def is_switch(self) -> bool:
        """Whether it tests nothing but numbers, as `#if 0` does."""
        return all(token.kind == NUMBER for head, _ in self.arms for token in head.operands)

    @property
    def own_definition(self) -> Directive | None:
        """The `#define X` in an `#ifndef X`: a default, or an include guard."""
        head, parts = self.arms[0]
        name = head.tests_undefined
        for part in parts:
            if name and isinstance(part, Directive) and part.word.text == "define":
                if [each.text for each in part.operands[:1]] == [name.text]:
                    return part
        return None


Part: TypeAlias = "list[Token] | Directive | Branches"


@attrs.frozen
class Outline:
    source: Source
    parts: list[Part]
    end: Token
    tokens: int

    @property
    def guard(self) -> Branches | None:
        """The conditional that keeps the file from being read twice."""
        whole = self.parts[0] if len(self.parts) == 1 else None
        if not isinstance(whole, Branches) or len(whole.arms) > 2 or not (definition := whole.own_definition):
            return None
        return whole if len(whole.arms[0][1]) > 1 or len(definition.operands) == 1 else None

    @property
    def has_pragma_once(self) -> bool:
        return any(
            isinstance(part, Directive) and [each.text for each in (part.word, *part.operands)] == ["pragma", "once"]
            for part in self.parts
        )


def outline_of(source: Source) -> Outline:
    *lines, (end,) = lines_of(source)
    size = sum(map(len, lines))
    top: list[Part] = []
    opened: list[Branches] = []
    for line in lines:
        parts = opened[-1].arms[-1][1] if opened else top
        if line[0].kind != "#":
            if parts and isinstance(parts[-1], list):
                parts[-1] += line
            else:
                parts.append(line)
            continue
        directive = Directive(line[0], line[min(1, len(line) - 1)], line[2:])
        word = directive.word.text
        if word in ("if", "ifdef", "ifndef"):
            opened.append(Branches([(directive, [])]))
            parts.append(opened[-1])
            if len(opened) > limits.NESTING:
                raise OverLimit("conditionals nest deeper than", limits.NESTING, directive.word)
        elif word in ("elif", "else", "endif"):
            if not opened or (word != "endif" and opened[-1].arms[-1][0].word.text == "else"):
                raise invalid(f"this `#{word}` belongs to no `#if`", directive.word)
            if len(opened[-1].arms) > limits.CHAIN:
                raise OverLimit("this conditional has more sides than", limits.CHAIN, directive.word)
            (opened.pop() if word == "endif" else opened[-1]).arms.append((directive, []))
        else:
            parts.append(directive)
    if opened:
        raise invalid("this conditional has no `#endif`", opened[-1].arms[0][0].word)
    return Outline(source, top, end, size)
