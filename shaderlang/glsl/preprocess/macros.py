"""Macros, the options that some become, and the table that says under which condition each is defined."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cached_property
from typing import TypeAlias

import attrs

from shaderlang.glsl.preprocess.conditions import ALWAYS, Condition
from shaderlang.glsl.preprocess.lexer import NAME, NUMBER, Token, tokens_of
from shaderlang.glsl.preprocess.numbers import read_number
from shaderlang.glsl.problems import Problem, invalid


@attrs.define(eq=False, slots=False)
class Macro:
    at: Token
    #: `None` unless it is function-like.
    parameters: Sequence[str] | None
    body: Sequence[Token]
    #: The real path of the entry file or module that holds the definition. Empty for what no file defines.
    home: str = ""
    #: Where that file defines it.
    condition: Condition = ALWAYS
    #: Whether SL may keep it as a constant or a function. Its uses are then `MACRO` tokens.
    is_kept: bool = False
    is_option: bool = False
    is_used: bool = False
    #: Of a kept one: the body with its macros expanded, and what each name in it stood for.
    expansion: Sequence[Token] = ()
    names: dict[str, Definitions] = attrs.Factory(dict)
    #: Of an option: whether it is defined even where it is 0, as one with a default is.
    has_default: bool = False
    #: Of an option that stands for a macro of the entry file: whether that macro is 0, or has no text.
    is_set_to_zero: bool = False
    is_set_to_nothing: bool = False

    @property
    def name(self) -> str:
        return self.at.text

    @cached_property
    def literal(self) -> tuple[int | float, str] | None:
        """The value and the SL type of a body that is one literal, signed or in brackets."""
        tokens = list(self.body)
        while len(tokens) > 2 and tokens[0].kind == "(" and tokens[-1].kind == ")":
            tokens = tokens[1:-1]
        texts = [token.text for token in tokens]
        if self.parameters is not None or not tokens or texts[:-1] not in ([], ["-"]):
            return None
        if texts in (["true"], ["false"]):
            return texts == ["true"], "bool"
        try:
            value, scalar, _ = read_number(tokens[-1]) if tokens[-1].kind == NUMBER else (0, "", "")
        except Problem:
            return None
        is_plain = scalar == "f32" or (scalar == "i32" and value < 2**31) or (scalar == "u32" and len(tokens) == 1)
        return (-value if len(tokens) > 1 else value, scalar) if is_plain else None

    @property
    def is_flag(self) -> bool:
        """Whether it has nothing but its being defined."""
        return self.parameters is None and not self.body

    @property
    def truth(self) -> int:
        """The value in a condition. A flag has one only under `defined`."""
        value = self.literal[0] if self.literal else 1
        return value if isinstance(value, int) else int(value != 0)

    def has_text_of(self, other: Macro) -> bool:
        return (self.parameters, [each.text for each in self.body]) == (
            other.parameters,
            [each.text for each in other.body],
        )


#: What a name stands for, under conditions that exclude each other. Elsewhere it is no macro. A name that no file has
#: defined or undefined has no definitions at all.
Definitions: TypeAlias = tuple[tuple[Condition, Macro | None], ...]


def predefined(name: str, text: str) -> Macro:
    at, *body = tokens_of(f"{name} {text}", "<command line>")
    return Macro(at, None, body)


def read_definition(at: Token, tokens: Sequence[Token]) -> Macro:
    """A macro from what follows `#define`."""
    if not tokens or tokens[0].kind != NAME:
        raise invalid("`#define` needs the name of a macro", at)
    name, *body = [token.but(before="", after="") if token.before or token.after else token for token in tokens]
    if not body or body[0].kind != "(" or body[0].start != name.end:
        return Macro(name, None, body)
    kinds = [token.kind for token in body]
    end = kinds.index(")") if ")" in kinds else 0
    names = body[1:end:2]
    if not end or kinds[1:end] != ([NAME, ","] * len(names))[:-1]:
        raise invalid(f"the parameters of `{name.text}` must be names between commas", name)
    return Macro(name, [token.text for token in names], body[end + 1 :])


@attrs.define
class OptionUse:
    """What all the files of an import do with one option. That settles its type."""

    #: Its type in SL, once a value counts and not only its being defined.
    scalar: str | None = None
    #: Whether nothing tells its values apart but 0 and 1.
    is_switch: bool = True
    #: What `--option` gives.
    values: Sequence[str] = ()
    is_asked_for: bool = False


class Options:
    def __init__(self) -> None:
        self.uses: dict[str, OptionUse] = {}
        self._macros: dict[tuple[object, ...], Macro] = {}

    def ask_for(self, name: str, values: Sequence[str]) -> None:
        """As `--option` does."""
        numbers = [each for each in dict.fromkeys(values) if each not in ("true", "false")]
        scalar = "f32" if any("." in each for each in numbers) else "i32" if numbers else None
        self.uses[name] = OptionUse(scalar, values=numbers, is_asked_for=True)

    def is_asked_for(self, name: str) -> bool:
        return name in self.uses and self.uses[name].is_asked_for

    def macro(self, name: str, scalar: str = "i32", is_set_to_zero: bool = False, is_empty: bool = False) -> Macro:
        """The option of that name, where no file gives it a default."""
        key = (name, scalar, is_set_to_zero, is_empty)
        if key not in self._macros:
            zero = predefined(name, {"i32": "0", "u32": "0u", "f32": "0.0", "bool": "false"}[scalar])
            zero.is_kept = zero.is_option = True
            zero.expansion, zero.is_set_to_zero, zero.is_set_to_nothing = zero.body, is_set_to_zero, is_empty
            self._macros[key] = zero
            self.uses.setdefault(name, OptionUse())
        return self._macros[key]

    def default_of(self, macro: Macro) -> Macro:
        """An option with a default, apart from the file that gives it."""
        key = (macro.name, *[each.text for each in macro.body])
        return self._macros.setdefault(key, attrs.evolve(macro, home=""))

    def use(self, macro: Macro) -> OptionUse:
        """Note that the value of a macro counts."""
        if not macro.is_option:
            return OptionUse()
        use = self.uses.setdefault(macro.name, OptionUse())
        if use.scalar in (None, "i32") and macro.literal:
            use.scalar = macro.literal[1]
        return use
