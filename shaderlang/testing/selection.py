"""The patterns of `shc test -k`: parts of names, in any case, joined by `and`, `or`, `not` and brackets."""

from __future__ import annotations

import re
from collections import deque

from shaderlang import limits

_RESERVED = ("and", "or", ")")


@limits.on_deep_stack
def matches(pattern: str, name: str) -> bool:
    """Raises `ValueError`, whatever the name, for a malformed pattern. An empty one matches everything."""
    words = deque(re.findall(r"[()]|[^\s()]+", pattern))

    def take(word: str) -> bool:
        return bool(words) and words[0] == word and bool(words.popleft())

    def either() -> bool:
        found = both()
        while take("or"):
            found |= both()
        return found

    def both() -> bool:
        found = one()
        while take("and"):
            found &= one()
        return found

    def one() -> bool:
        if take("not"):
            return not one()
        if take("("):
            found = either()
            if not take(")"):
                raise ValueError("a `(` is not closed")
            return found
        if not words or words[0] in _RESERVED:
            raise ValueError(f"expected part of a name {f'before `{words[0]}`' if words else 'at the end'}")
        return words.popleft().casefold() in name.casefold()

    found = not words or either()
    if words:
        raise ValueError(f"expected `and` or `or` before `{words[0]}`")
    return found
