"""What a file sees of the macros of those that include it.

A header that is to be a module is read as if nothing were known about where it is included. All that it learns from
outside passes through here and is noted, so one reading serves every includer that would answer the same.
"""

from __future__ import annotations

from collections.abc import Set
from typing import cast

from shaderlang.glsl.preprocess.conditions import ALWAYS, Condition
from shaderlang.glsl.preprocess.lexer import Token
from shaderlang.glsl.preprocess.macros import Definitions, Macro, Options
from shaderlang.glsl.preprocess.predefined import is_settled
from shaderlang.glsl.preprocess.stream import Unit
from shaderlang.glsl.problems import Retry
from shaderlang.source import Source

#: The decision to settle each conditional on a macro that has a value, when keeping them all costs too much.
SETTLE_CONSTANTS = "settle constants"
#: The decision that a file is for OpenGL, and so has no `VULKAN`.
FOR_OPENGL = "for OpenGL"
_SETTING = "setting "


def pasting(real_path: str) -> str:
    """The decision to paste a header in, and not to import it."""
    return f"paste {real_path}"


def settling(name: str) -> str:
    """The decision that a macro is no option."""
    return f"settle {name}"


def counting_zero(name: str) -> str:
    """The decision that a macro's being defined as 0 is told from its being undefined, by a second option."""
    return f"zero {name}"


def tested(name: str) -> str:
    """The fact that a name has become an option, so that no later macro of that name can be a constant."""
    return f"tested {name}"


def _settings_of(unit: Unit) -> dict[str, Macro]:
    """The macros that it, or a module of it, defines for a header. They are options there."""
    return {macro.name: macro for macro in unit.facts.values() if isinstance(macro, Macro)}


class Environment:
    """Holds macros by their names, and facts by keys that have a space."""

    def __init__(self, unit: Unit, includer: Environment | None, options: Options, decisions: Set[str]) -> None:
        self.unit = unit
        self.includer = includer
        self._options = options
        self._decisions = decisions
        #: What `#line` adds to the numbers of a file's lines.
        self.line_shifts: dict[Source, int] = {}

    @property
    def settings(self) -> dict[str, Macro]:
        return _settings_of(self.unit)

    def line_of(self, token: Token) -> int:
        """The value of `__LINE__` there."""
        return token.source.position(token.start)[0] + self.line_shifts.get(token.source, 0)

    def definitions(self, name: str) -> Definitions:
        if name in self.unit.macros:
            return self.unit.macros[name]
        return cast(Definitions, self._ask(name)) if self.includer else ()

    def fact(self, key: str) -> object:
        if key in self.unit.facts:
            return self.unit.facts[key]
        return self._ask(key) if self.includer else key in self._decisions

    def define(self, name: str, macro: Macro | None, condition: Condition) -> None:
        earlier = () if condition.is_always else self.definitions(name)
        if not earlier and not condition.is_always and not is_settled(name) and (not macro or self.fact(tested(name))):
            # On the other sides it stays what the command line may make it.
            self.unit.facts[tested(name)] = True
            earlier = ((ALWAYS, self._options.macro(name)),)
        rest = [(where & ~condition, other) for where, other in earlier if other is not macro]
        for where, other in earlier:
            condition |= where if other is macro else condition
        self.unit.macros[name] = (*[each for each in rest if not each[0].is_never], (condition, macro))

    def adopt(self, header: Unit, condition: Condition) -> None:
        """Take what a module leaves, where it is included."""
        for name, setting in _settings_of(header).items():
            # Only the entry file can set an option, and for all its variants.
            if self.fact(_SETTING + name) is not setting:
                if not condition.is_always or self.fact(_SETTING + name) or self.fact(tested(name)):
                    raise Retry(settling(name))
        self.unit.facts.update(header.facts)
        for name, definitions in header.macros.items():
            if condition.is_always:
                self.unit.macros[name] = definitions
                continue
            for where, macro in definitions:
                if where.meets(condition):
                    self.define(name, macro, where & condition)

    def agrees_with(self, header: Unit) -> bool:
        """Whether an earlier reading of a header holds here."""
        return all(self._answer(question, header) == answer for question, answer in header.questions.items())

    def _ask(self, question: str) -> object:
        if question not in self.unit.questions:
            assert self.includer
            self.unit.questions[question] = self.includer._answer(question, self.unit)
        return self.unit.questions[question]

    def _answer(self, question: str, header: Unit) -> object:
        if " " in question:
            return self.fact(question)
        definitions = self.definitions(question)
        own = [macro for _, macro in definitions if macro and macro.home == self.unit.real_path]
        if not own:
            return definitions
        if own[0].is_option and len(definitions) == 1:
            # A module cannot import its includer, but it can declare the same option.
            return ((definitions[0][0], self._options.default_of(own[0])),)
        if not definitions[0][0].is_always or not self._can_set(own[0]):
            raise Retry(pasting(header.real_path))
        self.unit.facts[_SETTING + question] = own[0]
        value, scalar = own[0].literal or (1, "i32")
        return ((ALWAYS, self._options.macro(question, scalar, is_set_to_zero=not value, is_empty=own[0].is_flag)),)

    def _can_set(self, macro: Macro) -> bool:
        """An option has one value in a whole program."""
        earlier = self.fact(_SETTING + macro.name) or macro
        if self.fact(SETTLE_CONSTANTS) or self.fact(settling(macro.name)) or earlier is not macro:
            return False
        return macro.is_kept and (macro.is_flag or macro.literal is not None)
