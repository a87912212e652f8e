"""Says a diagnostic once, however many variants and shaders have it, with the options that cause it."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence

from shaderlang.diagnostics import Diagnostic
from shaderlang.diagnostics.wording import count, joined
from shaderlang.project.results import Packed
from shaderlang.source import Source, Span

#: How each note about variants starts.
_CAUSE = "this happens in "

#: In place of the value of an option that a listed variant does not name.
_LEFT_OUT = "\0"

_MOST_CONDITIONS = 3
_MOST_SHADERS = 3


def pack(diagnostic: Diagnostic) -> Packed:
    """As plain data. Its spans are syntax nodes, which would take their trees along."""
    each = diagnostic
    related = tuple((_place(span), label) for span, label in each.related)
    details = (each.label, related, each.notes, each.help, each.replacement)
    return (each.severity, each.code, each.message, _place(each.span), details)


def _place(span: Span) -> tuple[str, str, int, int]:
    return span.source.path, span.source.text, span.start, span.end


def relocated(packed: Packed, move: Callable[[str], str]) -> Packed:
    """With other paths in its places."""
    severity, code, message, (path, *rest), (label, related, *details) = packed
    related = tuple(((move(other), *more), text) for (other, *more), text in related)
    return (severity, code, message, (move(path), *rest), (label, related, *details))


def _identity(packed: Packed) -> Packed:
    return packed[:4]


def by_cause(
    variants: Sequence[Mapping[str, str]], found: Sequence[Iterable[Packed]]
) -> list[tuple[Packed, str | None]]:
    """From the diagnostics of each variant, each distinct one with the words for the variants that have it."""
    first: dict[Packed, Packed] = {}
    # A set of variants is a bit for each.
    having: dict[Packed, int] = {}
    for index, diagnostics in enumerate(found):
        for packed in diagnostics:
            first.setdefault(identity := _identity(packed), packed)
            having[identity] = having.get(identity, 0) | 1 << index
    with_value: dict[str, dict[str, int]] = {}
    names = dict.fromkeys(name for options in (variants if having else ()) for name in options)
    for index, options in enumerate(variants):
        for name in names:
            values, value = with_value.setdefault(name, {}), options.get(name, _LEFT_OUT)
            values[value] = values.get(value, 0) | 1 << index
    words = {chosen: _describe(chosen, len(variants), with_value) for chosen in set(having.values())}
    return [(first[identity], words[chosen]) for identity, chosen in having.items()]


def _describe(chosen: int, total: int, with_value: dict[str, dict[str, int]]) -> str | None:
    everything = (1 << total) - 1
    if chosen == everything:
        return None
    conditions: list[str] = []
    left = chosen
    while left and len(conditions) < _MOST_CONDITIONS:
        condition, covered = _widest_condition(left & -left, chosen, everything, with_value)
        conditions.append(condition)
        left &= ~covered
    others = f"; and in {left.bit_count():,} more" if left else ""
    return f"{chosen.bit_count():,} of {total:,} variants, with {'; or with '.join(conditions)}{others}"


def _widest_condition(
    seed: int, chosen: int, everything: int, with_value: dict[str, dict[str, int]]
) -> tuple[str, int]:
    """Start from the options of one variant, and loosen them for as long as they take in only chosen ones."""
    allowed = {name: {value for value, some in values.items() if some & seed} for name, values in with_value.items()}

    def covered(condition: dict[str, set[str]]) -> int:
        found = everything
        for name, values in condition.items():
            found &= sum(with_value[name][value] for value in values)
        return found

    for name in list(allowed):
        rest = {other: values for other, values in allowed.items() if other != name}
        allowed = allowed if covered(rest) & ~chosen else rest
    for name in list(allowed):
        for value in with_value[name]:
            wider = allowed | {name: allowed[name] | {value}}
            if covered(wider) != covered(allowed) and not covered(wider) & ~chosen:
                allowed = wider
    phrases = [
        " or ".join(_setting(name, value) for value in with_value[name] if value in values)
        for name, values in allowed.items()
    ]
    phrases = [f"({each})" if " or " in each and len(phrases) > 1 else each for each in phrases]
    return joined(phrases), covered(allowed)


def _setting(name: str, value: str) -> str:
    return f"`{name}` at its default" if value == _LEFT_OUT else f"`{name}={value}`"


def merge(
    shaders: Sequence[tuple[str, Sequence[tuple[Packed, str | None]]]], locate: Callable[[str], str]
) -> list[Diagnostic]:
    """The diagnostics of a whole build, from the source and the result of `by_cause` of each shader.

    `locate` gives the path by which the user finds a file.
    """
    first: dict[Packed, Packed] = {}
    causes: dict[Packed, list[str]] = {}
    for source, diagnostics in shaders:
        for packed, words in diagnostics:
            first.setdefault(_identity(packed), packed)
            causes.setdefault(_identity(packed), []).extend([f"{_CAUSE}`{source}` in {words}"] if words else [])
    sources: dict[tuple[str, str], Source] = {}

    def span(path: str, text: str, start: int, end: int) -> Span:
        if (path, text) not in sources:
            sources[path, text] = Source(locate(path), text)
        return Span(sources[path, text], start, end)

    found = []
    for identity, (severity, code, message, place, (label, related, notes, help, replacement)) in first.items():
        more = list(dict.fromkeys(causes[identity]))
        if len(more) > _MOST_SHADERS:
            more[_MOST_SHADERS:] = [f"{_CAUSE}{count(len(more) - _MOST_SHADERS, 'more shader')}"]
        labels = tuple((span(*where), text) for where, text in related)
        found.append(
            Diagnostic(severity, code, message, span(*place), label, labels, (*notes, *more), help, replacement)
        )
    return found


def with_causes_in_message(diagnostic: Diagnostic) -> Diagnostic:
    """For the short form, which has no notes."""
    causes = [note.removeprefix(_CAUSE) for note in diagnostic.notes if note.startswith(_CAUSE)]
    return diagnostic.replace(message=f"{diagnostic.message} (in {'; in '.join(causes)})") if causes else diagnostic
