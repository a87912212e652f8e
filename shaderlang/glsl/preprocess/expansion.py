"""Expands macros, but for those that SL may keep. One with several definitions is expanded once for each."""

from __future__ import annotations

from collections.abc import Sequence

import attrs

from shaderlang.glsl import limits
from shaderlang.glsl.preprocess.conditions import NEVER, Condition
from shaderlang.glsl.preprocess.environment import SETTLE_CONSTANTS, Environment, settling
from shaderlang.glsl.preprocess.lexer import MACRO, NAME, NUMBER, STRING, Token, tokens_of
from shaderlang.glsl.preprocess.macros import Definitions, Macro
from shaderlang.glsl.preprocess.stream import ELSE, END_IF, Element, If
from shaderlang.glsl.problems import Budget, OverLimit, Retry, invalid

#: After these, a macro's text would not be an operand of its own: `x MINUS_ONE`.
_OPERAND_ENDS = frozenset([NAME, NUMBER, MACRO, ")", "]", "."])
_WORDS_BEFORE_OPERANDS = frozenset(["return", "case", "else"])
#: The mark that ends the expansion of the macro of this name.
_Waiting = list[Element | str]


def _sides_of(definitions: Definitions, assumption: Condition) -> Definitions:
    """What a name may stand for under an assumption, with `None` where it is no macro."""
    if len(definitions) == 1 and definitions[0][0].is_always:
        return definitions
    sides = [(where, macro) for where, macro in definitions if macro and where.meets(assumption)]
    covered = NEVER
    for where, _ in sides:
        covered |= where
    return tuple(sides) if assumption.implies(covered) else (*sides, (~covered, None))


@attrs.define
class Expander:
    environment: Environment
    budget: Budget
    #: Whether this is for an `#if`, which keeps only what has a number or is an option.
    is_in_condition: bool = False
    #: Whether `__LINE__` has been replaced, so that the result holds only where it stands.
    has_read_line: bool = False
    #: The use of a macro that no other has led to.
    _outermost: Token | None = None
    _active: set[str] = attrs.Factory(set)
    _depth: int = 0

    def expand(self, elements: Sequence[Element], assumption: Condition, keeps: bool = True) -> list[Element]:
        result: list[Element] = []
        waiting: _Waiting = list(reversed(elements))
        definitions_of = self.environment.definitions
        while waiting:
            token = waiting.pop()
            if isinstance(token, str):
                self._active.discard(token)
            elif not isinstance(token, Token) or token.kind != NAME or token.is_painted:
                result.append(token)
            elif not (definitions := definitions_of(token.text)):
                result.append(self._line(token) if token.text == "__LINE__" else token)
            elif token.text in self._active:
                result.append(token.but(is_painted=True))
            else:
                self._outermost = self._outermost if self._active else token
                self._use(token, _sides_of(definitions, assumption), waiting, result, assumption, keeps)
        return result

    def _line(self, token: Token) -> Token:
        self.has_read_line = True
        place = self._outermost if self._active and self._outermost else token
        return token.but(kind=NUMBER, text=str(self.environment.line_of(place)))

    def _use(
        self,
        name: Token,
        sides: Definitions,
        waiting: _Waiting,
        result: list[Element],
        assumption: Condition,
        keeps: bool,
    ) -> None:
        macros = [macro for _, macro in sides if macro]
        for macro in macros:
            macro.is_used = True
        is_called = self._is_called(waiting)
        if all(macro.parameters is not None for macro in macros) and not (macros and is_called):
            result.append(name)
        elif keeps and self._can_keep(sides, macros, result[-1] if result else None):
            result.append(name.but(kind=MACRO, definitions=tuple(side for side in sides if side[1])))
        elif len(sides) > 1:
            may_call = any(
                macro.parameters is not None or (macro.body and macro.body[-1].kind == NAME) for macro in macros
            )
            use = [name, *self._call(name, waiting)] if is_called and may_call else [name]
            for where, _ in sides[:-1]:
                result += [If(name, where), *self._nested(name, use, assumption & where, keeps), ELSE]
            result += [*self._nested(name, use, assumption & sides[-1][0], keeps), *[END_IF] * (len(sides) - 1)]
        else:
            (macro,) = macros
            if macro.is_option:
                raise Retry(settling(macro.name))
            call = [] if macro.parameters is None else self._call(name, waiting)
            text = self._substitute(macro, name, _arguments(macro, name, call), assumption, keeps)
            self.budget.spend(len(text) + 1, name)
            self._active.add(macro.name)
            waiting += [macro.name, *reversed(_with_comments(text, name, call[-1] if call else name))]

    def _can_keep(self, sides: Definitions, macros: list[Macro], previous: Element | None) -> bool:
        if self.is_in_condition:
            return len(sides) == 1 and _is_kept_in_conditions(macros[0], self.environment)
        if (
            isinstance(previous, Token)
            and previous.kind in _OPERAND_ENDS
            and previous.text not in _WORDS_BEFORE_OPERANDS
        ):
            return False
        if len(macros) < len(sides) and any(macro.parameters is not None for macro in macros):
            return False
        return len({macro.parameters is None for macro in macros}) == 1 and all(
            macro.is_kept
            and not (macro.is_flag or macro.is_set_to_nothing)
            and all(self.environment.definitions(name) == was for name, was in macro.names.items())
            for macro in macros
        )

    def _nested(self, at: Token, elements: Sequence[Element], assumption: Condition, keeps: bool) -> list[Element]:
        self.budget.spend(len(elements) + 1, at)
        if self._depth >= limits.NESTING:
            raise OverLimit("macros nest deeper than", limits.NESTING, at)
        self._depth += 1
        try:
            return self.expand(elements, assumption, keeps)
        finally:
            self._depth -= 1

    @staticmethod
    def _is_called(waiting: _Waiting) -> bool:
        following = next((each for each in reversed(waiting) if not isinstance(each, str)), None)
        return isinstance(following, Token) and following.kind == "("

    def _call(self, name: Token, waiting: _Waiting) -> list[Element]:
        """Take the brackets after a name, with all that they hold."""
        call: list[Element] = []
        depth = 0
        while waiting:
            each = waiting.pop()
            if isinstance(each, str):
                self._active.discard(each)
                continue
            call.append(each)
            if not (depth := depth + _depth_change(each)):
                return call
        raise invalid(f"the arguments of `{name.text}` do not end before the next directive", name)

    def _substitute(
        self, macro: Macro, at: Token, arguments: dict[str, list[Element]], assumption: Condition, keeps: bool
    ) -> list[Element]:
        text: list[Element] = []
        expanded: dict[str, list[Element]] = {}
        kinds = ["", *[token.kind for token in macro.body], ""]
        # Whether the operand before a `##` was an empty argument.
        is_left_empty = True
        for token, before, after in zip(macro.body, kinds, kinds[2:]):
            if token.kind == "##" or (token.kind == "#" and arguments):
                continue
            if token.text not in arguments:
                part: list[Element] = [token]
            elif before == "#":
                words = [each.text for each in arguments[token.text] if isinstance(each, Token)]
                part = [token.but(kind=STRING, text=f'"{" ".join(words)}"')]
            elif "##" in (before, after):
                part = self._spelled_out(at, arguments[token.text], assumption)
            else:
                if token.text not in expanded:
                    expanded[token.text] = self._nested(at, arguments[token.text], assumption, keeps)
                part = expanded[token.text]
            self.budget.spend(len(part), at)
            if before == "##" and part and not is_left_empty:
                part = [self._pasted(text.pop(), part[0], at), *part[1:]]
            is_left_empty = not part and (is_left_empty or before != "##")
            text += part
        return text

    def _spelled_out(self, at: Token, argument: list[Element], assumption: Condition) -> list[Element]:
        """An operand of `##`. A kept macro in it has been passed on by another, and stands for its text."""
        if not any(isinstance(each, Token) and each.kind == MACRO for each in argument):
            return argument
        names = [each.but(kind=NAME) if isinstance(each, Token) and each.kind == MACRO else each for each in argument]
        return self._nested(at, names, assumption, keeps=False)

    def _pasted(self, left: Element, right: Element, at: Token) -> Token:
        if not isinstance(left, Token) or not isinstance(right, Token):
            raise invalid("`##` joins a macro here whose text depends on a conditional", at)
        self.budget.spend(len(left.text) + len(right.text), at)
        tokens = tokens_of(left.text + right.text, "") if left.text + right.text != "/*" else []
        if len(tokens) != 1:
            raise invalid(f"`{left.text} ## {right.text}` does not make one token", at)
        return left.but(kind=tokens[0].kind, text=tokens[0].text, is_painted=False)


def _is_kept_in_conditions(macro: Macro, environment: Environment) -> bool:
    """Whether a conditional on this macro becomes a `const if` on its name."""
    if macro.is_option:
        return True
    is_number = macro.literal is not None and macro.literal[1] == "i32"
    return macro.is_kept and macro.condition.is_always and is_number and not environment.fact(SETTLE_CONSTANTS)


def _depth_change(element: Element) -> int:
    if isinstance(element, Token):
        return (element.kind == "(") - (element.kind == ")")
    return isinstance(element, If) - (element is END_IF)


def _arguments(macro: Macro, name: Token, call: list[Element]) -> dict[str, list[Element]]:
    if macro.parameters is None:
        return {}
    arguments: list[list[Element]] = [[]]
    depth = 0
    for each in call[1:-1]:
        depth += _depth_change(each)
        if not depth and isinstance(each, Token) and each.kind == ",":
            arguments.append([])
        else:
            arguments[-1].append(each)
    if len(arguments) != len(macro.parameters) and (macro.parameters or arguments != [[]]):
        raise invalid(f"`{name.text}` has {len(macro.parameters)} parameters, and is given {len(arguments)}", name)
    return dict(zip(macro.parameters, arguments))


def _with_comments(text: list[Element], first: Token, last: Element) -> list[Element]:
    """The text of a macro, between the comments that its use has."""
    if text and isinstance(text[0], Token) and first.before:
        text = [text[0].but(before=first.before), *text[1:]]
    if text and isinstance(text[-1], Token) and isinstance(last, Token) and last.after:
        text = [*text[:-1], text[-1].but(after=last.after)]
    return text
