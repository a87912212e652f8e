"""Memoised queries: how a second variant, or an edit, checks only what differs.

A query is a function of its arguments and of the options. Its arguments lead back to `Module`s, which are made anew
when a file or any of its imports changes, so an answer never goes stale: only options can tell two runs apart.

An answer that read no option, even indirectly, is kept as it is. Any other is kept in a decision tree over the
answers that it read, in the order it read them, and is reused while those come out equal.
"""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterator, Mapping
from contextlib import contextmanager
from typing import Any, Concatenate, ParamSpec, TypeVar

from shaderlang import limits
from shaderlang.diagnostics import Diagnostic, Label, Report, Reported
from shaderlang.records import changed
from shaderlang.source import Span

P = ParamSpec("P")
R = TypeVar("R")

#: A query's function and its arguments, or the name of an option.
Key = tuple[Any, ...] | str

#: The value of a query that raised `Reported`, and the meaning of a name whose declaration did.
FAILED: Any = object()


class TooManyErrors(Exception):
    """Ends a run whose further errors nobody would read."""

    def __init__(self, errors: list[Diagnostic]) -> None:
        self.errors = errors


class Answer:
    __slots__ = ("diagnostics", "token", "value", "varies")

    def __init__(self, value: Any, diagnostics: tuple[Diagnostic, ...], varies: bool) -> None:
        self.value = value
        #: Its own, and those of all that it read.
        self.diagnostics = diagnostics
        self.varies = varies
        #: Equal for two answers that no reader can tell apart.
        self.token: Hashable = self if diagnostics else value


class _Fork:
    __slots__ = ("branches", "question")

    def __init__(self, question: Key) -> None:
        self.question = question
        self.branches: dict[Hashable, _Fork | Answer] = {}


class Memo:
    """The answers of all sessions so far. They refer to each other, so they can only be dropped all at once."""

    def __init__(self) -> None:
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


class Session(Report):
    """Answers queries under one choice of options. What a query reports becomes part of its answer."""

    def __init__(self, memo: Memo, options: Mapping[str, str], site: Span) -> None:
        super().__init__()
        self.memo = memo
        self.options = options
        #: The name that is being looked up, where a cycle is reported.
        self.site = site
        self._fixed = memo.fixed
        self._answers: dict[Key, Answer] = {}
        self._running: set[Key] = set()
        self._reads: dict[Key, Hashable] = {}
        self._inherited: dict[Answer, None] = {}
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

    def given(self, name: str) -> str | None:
        """The text that an option was set to. This is the only way to learn it."""
        text = self._reads[name] = self.options.get(name)
        return text

    def ask(self, key: Key) -> Any:
        answer = self._fixed.get(key) or self.answer(key)
        if answer.varies:
            self._reads[key] = answer.token
        if answer.diagnostics:
            self._inherited[answer] = None
        if answer.value is FAILED:
            raise Reported
        return answer.value

    def answer(self, key: Key) -> Answer:
        """An answer with its diagnostics, which do not become the asker's. Not for use inside a query."""
        answer = self._fixed.get(key) or self._answers.get(key)
        if answer:
            return answer
        if key in self._running:
            self._is_cut_short = True
            message = f"`{self.site.spelling}` depends on itself"
            raise self.error("declaration-cycle", message, self.site, "this is needed to work out what it is")
        if len(self._running) > limits.CHAIN_LINKS:
            self._is_cut_short = True
            raise self.over_limit("declarations depend on each other deeper than", limits.CHAIN_LINKS, self.site)
        self._running.add(key)
        answer = self._answers[key] = self._recall(key) or self._compute(key)
        self._running.remove(key)
        return answer

    def count_instance(self) -> None:
        """Called for each new use of a generic, which could otherwise go on for ever."""
        self._instances += 1
        if self._instances > limits.INSTANCES:
            self._is_cut_short = True
            raise self.over_limit("the program has more distinct generic uses than", limits.INSTANCES, self.site)

    @contextmanager
    def explaining(self, within: Span, cause: Label) -> Iterator[None]:
        """Add a cause to the errors that the queries asked here have within a span."""
        outer, self._inherited = self._inherited, {}
        try:
            yield
        finally:
            inherited, self._inherited = self._inherited, outer
            for each in dict.fromkeys(diagnostic for answer in inherited for diagnostic in answer.diagnostics):
                is_inside = each.span.source is within.source and within.start <= each.span.start < within.end
                is_explained = each.severity == "warning" or not is_inside or len(each.related) > 3
                self.diagnostics.append(each if is_explained else changed(each, related=(*each.related, cause)))

    @contextmanager
    def quietly(self) -> Iterator[None]:
        outer = self.diagnostics, self._inherited
        self.diagnostics, self._inherited = [], {}
        try:
            yield
        finally:
            self.diagnostics, self._inherited = outer

    def collected(self) -> tuple[Diagnostic, ...]:
        """Everything reported to the current asker."""
        if not self._inherited:
            return tuple(self.diagnostics)
        inherited = [diagnostic for answer in self._inherited for diagnostic in answer.diagnostics]
        return tuple(dict.fromkeys(inherited + self.diagnostics))

    def _recall(self, key: Key) -> Answer | None:
        node = self.memo.varying.get(key)
        while isinstance(node, _Fork):
            question = node.question
            if isinstance(question, str):
                node = node.branches.get(self.options.get(question))
            elif question in self._running:
                return None
            else:
                node = node.branches.get((self._answers.get(question) or self.answer(question)).token)
        return node

    def _compute(self, key: Key) -> Answer:
        asker = self.diagnostics, self._reads, self._inherited
        self.diagnostics, self._reads, self._inherited = [], {}, {}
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
        answer = Answer(value, self.collected(), bool(self._reads))
        if not self._is_cut_short:
            self.memo.keep(key, self._reads, answer)
        self.diagnostics, self._reads, self._inherited = asker
        return answer


def query(function: Callable[Concatenate[Session, P], R]) -> Callable[Concatenate[Session, P], R]:
    """Memoise a function of a session and one to three hashable arguments. Its result must be hashable too."""

    def ask(session: Session, *arguments: Any) -> Any:
        return session.ask((function, *arguments))

    ask.__wrapped__ = function  # type: ignore[attr-defined]
    return ask  # type: ignore[return-value]


def key_of(memoised: Callable[..., Any], *arguments: Hashable) -> Key:
    return (memoised.__wrapped__, *arguments)  # type: ignore[attr-defined]
