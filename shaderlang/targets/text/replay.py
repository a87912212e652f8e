"""Lets the outputs of variants share printed text.

The text of a function follows from the function, and from what the printer asks of the file around it: a name, the
spelling of a type. To answer may change the file, which claims a name or gains a definition. So the questions are noted
as a function is first printed. Another file is asked the same in the same order, and if its answers are those of an
earlier one, so is the text.
"""

from __future__ import annotations

from collections.abc import Callable, Hashable
from typing import Any, TypeAlias, TypeVar

from shaderlang.passes.kept import Kept
from shaderlang.targets.text.syntax import Code

S = TypeVar("S", bound=Hashable)
T = TypeVar("T")

#: A method of the printer, and its argument.
_Call: TypeAlias = tuple[Callable[[Any, Any], Any], Hashable]


class Replay:
    def __init__(self, printer: object, kept: Kept, dialect: Hashable) -> None:
        """`dialect` is the printer's class, and all else that its ways depend on."""
        self._printer = printer
        self._questions: dict[_Call, list[_Call]] = kept.table((dialect, "questions"))
        self._texts: dict[tuple[_Call, tuple[object, ...]], Any] = kept.table((dialect, "texts"))
        #: Those of the text that is being printed, if it is to be kept.
        self._answers: dict[_Call, Any] | None = None

    def ask(self, question: Callable[[Any, S], T], subject: S) -> T:
        """`question(printer, subject)`, which may read and change the file. One text asks each only once."""
        answers = self._answers
        if answers is None:
            return question(self._printer, subject)
        call = question, subject
        if call not in answers:
            self._answers = None
            answers[call] = question(self._printer, subject)
            self._answers = answers
        answer: T = answers[call]
        return answer

    def kept(self, make: Callable[[Any, S], T], subject: S) -> T:
        """`make(printer, subject)`, which must reach the file only by `ask`. No answer may decide what it asks next."""
        assert self._answers is None, "only a question can ask for a text within a text"
        call, printer = (make, subject), self._printer
        questions = self._questions.get(call, [])
        answers = [question(printer, about) for question, about in questions]
        text: T | None = self._texts.get((call, _compared(answers)))
        if text is None:
            given = self._answers = dict(zip(questions, answers))
            text = make(printer, subject)
            self._answers = None
            assert len(given) == len(self._questions.setdefault(call, list(given))), "an answer led to a new question"
            self._texts[call, _compared(list(given.values()))] = text
        return text


def _compared(answers: list[object]) -> tuple[object, ...]:
    return tuple([each.text if isinstance(each, Code) else each for each in answers])
