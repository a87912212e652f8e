"""Memoised queries: how a second variant, or an edit, checks only what differs.

A query is a function of its arguments and of the options. Its arguments lead back to `Module`s, which are made anew
when a file or any of its imports changes, so an answer never goes stale: only options can tell two runs apart.
What the main file decides for its imports counts as options too.

An answer that read no option, even indirectly, is kept as it is. Any other is kept in a decision tree over the
answers that it read, in the order it read them, and is reused while those come out equal.
"""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, contextmanager
from typing import Any, Concatenate, Final, ParamSpec, TypeVar

from shaderlang import limits, stack
from shaderlang.diagnostics import Diagnostic, Label, Report, Reported
from shaderlang.native import mypyc_attr
from shaderlang.source import Span

P = ParamSpec("P")
R = TypeVar("R")

#: A query's function and its arguments, or the name of an option.
Key = tuple[Any, ...] | str


_OF_MAIN: Final = "main:"
#: Under this name, which no option can have, a session knows the namespace of its main file.
MAIN_NAMESPACE: Final = _OF_MAIN


def setting_key(option: str) -> str:
    """The name under which a session knows the main file's setting of an option."""
    return _OF_MAIN + option


class Failed:
    """The value of a query that raised `Reported`, and what a name stands for if its declaration did."""


FAILED: Final = Failed()
#: What is observed of code that the options turn off.
SKIPPED: Any = object()

#: A piece of source and what it means.
Observation = tuple[Span, Any]


class TooManyErrors(Exception):
    """Ends a run whose further errors nobody would read."""

    def __init__(self, errors: list[Diagnostic]) -> None:
        self.errors = errors


class Answer:
    __slots__ = ("diagnostics", "observations", "questions", "reads", "token", "value")

    def __init__(self, value: Any, diagnostics: tuple[Diagnostic, ...], reads: Mapping[Key, Hashable]) -> None:
        self.value = value
        #: Its own, and those of all that it read.
        self.diagnostics = diagnostics
        #: The options that it read, and the answers that depend on some.
        self.reads = reads
        #: Only where the memo observes: what its source meant, and each question with the place that asked it.
        self.observations: Sequence[Observation] = ()
        self.questions: Sequence[Question] = ()
        #: Equal for two answers that no reader can tell apart.
        self.token: Hashable = self if diagnostics else value


Question = tuple[Span, Key, Answer]


#: Stands for the answer to a query while that is being worked out.
_RUNNING: Final = Answer(FAILED, (), {})


class _Fork:
    __slots__ = ("branches", "option", "question")

    def __init__(self, question: Key) -> None:
        self.question = question
        #: The question again, if it is the name of an option.
        self.option = question if isinstance(question, str) else None
        self.branches: dict[Hashable, _Fork | Answer] = {}


class Memo:
    """The answers of all sessions so far. They refer to each other, so they can only be dropped all at once."""

    def __init__(self, observes: bool = False) -> None:
        #: Whether answers keep what an editor, or a search through variants, needs to know of how they came about.
        self.observes = observes
        self.fixed: dict[Key, Answer] = {}
        self.varying: dict[Hashable, _Fork | Answer] = {}
        self.size = 0

    def keep(self, key: Key, reads: Mapping[Key, Hashable], answer: Answer) -> None:
        self.size += 1
        if not reads:
            self.fixed[key] = answer
            return
        branches = self.varying
        edge: Hashable = key
        for question, token in reads.items():
            fork = branches.get(edge) or branches.setdefault(edge, _Fork(question))
            assert isinstance(fork, _Fork) and fork.question == question, "a query must be deterministic"
            branches, edge = fork.branches, token
        branches[edge] = answer


@mypyc_attr(allow_interpreted_subclasses=True)
class Session(Report):
    """Answers queries under one choice of options. What a query reports becomes part of its answer."""

    def __init__(
        self, memo: Memo, options: Mapping[str, str], site: Span, main: Mapping[str, Hashable] | None = None
    ) -> None:
        super().__init__()
        self.memo = memo
        self.options = options
        self._given: Mapping[str, Hashable] = {**options, **main} if main else options
        #: The name that is being looked up, where a cycle is reported.
        self.site = site
        self._fixed = memo.fixed
        self._answers: dict[Key, Answer] = {}
        self._depth = 0
        self._reads: dict[Key, Hashable] = {}
        self._inherited: dict[Answer, None] = {}
        self._observations: list[Observation] = []
        self._questions: list[Question] | None = [] if memo.observes else None
        self._instances = 0
        self._errors: list[Diagnostic] = []
        # Once a cycle or a limit has cut a query short, answers depend on who asked first, and are not kept.
        self._is_cut_short = False

    def add(self, diagnostic: Diagnostic) -> None:
        super().add(diagnostic)
        if diagnostic.severity == "error":
            self._errors.append(diagnostic)
            if len(self._errors) == limits.ERRORS:
                self.over_limit("there are more errors than", limits.ERRORS, diagnostic.span)
                raise TooManyErrors(self._errors)

    @property
    def error_count(self) -> int:
        """Of all the queries that it has worked out."""
        return len(self._errors)

    def given(self, name: str) -> str | None:
        """The text that an option was set to. This is the only way to learn it."""
        text = self._reads[name] = self.options.get(name)
        return text

    def from_main(self, key: str) -> Any:
        """What the main file decides under `MAIN_NAMESPACE` or a `setting_key`. This is the only way to learn it."""
        found = self._reads[key] = self._given.get(key)
        return found

    def ask(self, key: Key) -> Any:
        answer = self._fixed.get(key) or self._answers.get(key) or self._work_out(key)
        if answer is _RUNNING:
            raise self._cycle()
        if answer.reads:
            self._reads[key] = answer.token
        if self._questions is not None:
            self._questions.append((self.site, key, answer))
        if answer.diagnostics:
            self._inherited[answer] = None
        if answer.value is FAILED:
            raise Reported
        return answer.value

    def answer(self, key: Key) -> Answer:
        """An answer with its diagnostics, which do not become the asker's. Not for use inside a query."""
        answer = self._fixed.get(key) or self._answers.get(key) or self._work_out(key)
        if answer is _RUNNING:
            raise self._cycle()
        return answer

    def _cycle(self) -> Reported:
        self._is_cut_short = True
        message = f"`{self.site.spelling}` depends on itself"
        return self.error("declaration-cycle", message, self.site, "this is needed to work out what it is")

    def _work_out(self, key: Key) -> Answer:
        if self._depth > limits.CHAIN_LINKS:
            self._is_cut_short = True
            raise self.over_limit("declarations depend on each other deeper than", limits.CHAIN_LINKS, self.site)
        answers, site = self._answers, self.site
        answers[key] = _RUNNING
        self._depth += 1
        answer = answers[key] = self._recall(key) or self._compute(key)
        self._depth -= 1
        self.site = site
        return answer

    def observe(self, span: Span, resolved: object) -> None:
        if self._questions is not None:
            self._observations.append((span, resolved))

    def observations(self) -> list[Observation]:
        """Those of every answer that the session has used, directly or not."""
        found = list(self._observations)
        answers = list(dict.fromkeys([answer for _, _, answer in self._questions or ()]))
        seen = set(answers)
        for answer in answers:
            found += answer.observations
            for _, _, inner in answer.questions:
                if inner not in seen:
                    seen.add(inner)
                    answers.append(inner)
        return found

    def options_behind(self, key: Key) -> list[str]:
        """The options that an answer of this session depends on, in the order in which they were first read."""
        seen: dict[Key, None] = {}
        waiting = [key]
        while waiting:
            if (question := waiting.pop()) not in seen:
                seen[question] = None
                waiting += reversed(list(answer.reads)) if (answer := self._answers.get(question)) else ()
        return [question for question in seen if isinstance(question, str) and not question.startswith(_OF_MAIN)]

    def count_instance(self) -> None:
        """Called for each new use of a generic, which could otherwise go on for ever."""
        self._instances += 1
        if self._instances > limits.INSTANCES:
            self._is_cut_short = True
            raise self.over_limit("the program has more distinct generic uses than", limits.INSTANCES, self.site)

    @contextmanager
    def rewording(self, within: Span, reworded: Callable[[Diagnostic], Diagnostic]) -> Iterator[None]:
        """Change the errors that the queries asked here have within a span."""
        outer, self._inherited = self._inherited, {}
        try:
            yield
        finally:
            inherited, self._inherited = self._inherited, outer
            for each in dict.fromkeys(diagnostic for answer in inherited for diagnostic in answer.diagnostics):
                is_changed = within.holds(each.span) and each.severity == "error"
                self.diagnostics.append(reworded(each) if is_changed else each)

    def explaining(self, within: Span, cause: Label) -> AbstractContextManager[None]:
        """Add a cause to those errors."""
        return self.rewording(
            within, lambda each: each if len(each.related) > 3 else each.replace(related=(*each.related, cause))
        )

    @contextmanager
    def quietly(self) -> Iterator[None]:
        outer, errors = (self.diagnostics, self._inherited), len(self._errors)
        self.diagnostics, self._inherited = [], {}
        try:
            yield
        finally:
            self.diagnostics, self._inherited = outer
            if errors < len(self._errors) < limits.ERRORS:
                del self._errors[errors:]

    def collected(self) -> tuple[Diagnostic, ...]:
        """Everything reported to the current asker."""
        if not self._inherited:
            return tuple(self.diagnostics)
        inherited = [diagnostic for answer in self._inherited for diagnostic in answer.diagnostics]
        return tuple(dict.fromkeys(inherited + self.diagnostics))

    def _recall(self, key: Key) -> Answer | None:
        node, given, answers = self.memo.varying.get(key), self._given, self._answers
        while type(node) is _Fork:
            if node.option is not None:
                node = node.branches.get(given.get(node.option))
                continue
            # What a fork asks depends on an option, so its answer is not among the fixed ones.
            answer = answers.get(node.question) or self._work_out(node.question)
            if answer is _RUNNING:
                return None
            node = node.branches.get(answer.token)
        return node if type(node) is Answer else None

    def _compute(self, key: Key) -> Answer:
        stack.check()
        asker = self.diagnostics, self._reads, self._inherited, self._observations, self._questions
        self.diagnostics, self._reads, self._inherited = [], {}, {}
        if self._questions is not None:
            self._observations, self._questions = [], []
        function: Any = key[0]
        try:
            # Spelled out, since a call with `*` goes through C, whose stack a long chain of queries would overflow.
            if len(key) == 2:
                value = function(self, key[1])
            elif len(key) == 3:
                value = function(self, key[1], key[2])
            else:
                value = function(self, key[1], key[2], key[3])
        except Reported:
            value = FAILED
        answer = Answer(value, self.collected(), self._reads)
        if self._questions is not None:
            answer.observations, answer.questions = self._observations, self._questions
        if not self._is_cut_short:
            self.memo.keep(key, self._reads, answer)
        self.diagnostics, self._reads, self._inherited, self._observations, self._questions = asker
        return answer


def query(function: Callable[Concatenate[Session, P], R]) -> Callable[Concatenate[Session, P], R]:
    """Memoise a function of a session and one to three hashable arguments. Its result must be hashable too."""
    start = (function,)

    def ask(session: Session, *arguments: Any) -> Any:
        return session.ask(start + arguments)

    ask.__wrapped__ = function  # type: ignore[attr-defined]
    return ask  # type: ignore[return-value]


def key_of(memoised: Callable[..., Any], *arguments: Hashable) -> Key:
    return (memoised.__wrapped__, *arguments)  # type: ignore[attr-defined]
