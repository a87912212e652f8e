"""Small pieces of English that messages share."""

import re
from collections.abc import Iterable


def count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def joined(phrases: Iterable[str], conjunction: str = "and") -> str:
    *most, last = list(phrases) or ["nothing"]
    return f"{', '.join(most)} {conjunction} {last}" if most else last


def quoted(words: Iterable[object], conjunction: str = "and", most: int = 16) -> str:
    phrases = [f"`{word}`" for word in words]
    if len(phrases) > most:
        phrases[most:] = [f"{len(phrases) - most:,} more"]
    return joined(phrases, conjunction)


def nearest(word: str, candidates: Iterable[str]) -> str | None:
    """The candidate that was most likely meant, if any is close."""
    from difflib import get_close_matches
    from itertools import islice

    # Bounded, so that a huge file full of unknown names is still refused promptly.
    by_lower = {candidate.lower(): candidate for candidate in islice(candidates, 2000) if candidate != word}
    if len(word) > 100:
        return None
    matches = get_close_matches(word.lower(), by_lower, n=1, cutoff=0.7)
    # Two swapped letters are a large part of a short word.
    letters = sorted(word.lower())
    matches = matches or [each for each in by_lower if len(each) == len(word) > 2 and sorted(each) == letters]
    return by_lower[matches[0]] if matches else None


def misspelt(word: str, vocabulary: Iterable[str]) -> str | None:
    """The word of SL's own that this one is, but for its case, its underscores or a slip of the finger.

    `nearest` is too generous here: an unknown word is often another language's, and what looks like it does
    something else, as `subgroup_add` does for `subgroupAnd`.
    """
    if len(word) > 100:
        return None
    parts = _parts(word)
    candidates = {each: _parts(each) for each in vocabulary if each != word}
    for candidate, wanted in candidates.items():
        if "".join(parts) == "".join(wanted) or sorted(parts) == sorted(wanted):
            return candidate
    for candidate, wanted in candidates.items():
        pairs = zip(parts, wanted) if len(parts) == len(wanted) else [("".join(parts), "".join(wanted))]
        differing = [(written, right) for written, right in pairs if written != right]
        if len(differing) == 1 and _is_slip(*differing[0]):
            return candidate
    return None


def _parts(name: str) -> list[str]:
    """The words and numbers in a name."""
    return [part.lower() for part in re.findall(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])|\d+", name)]


def _is_slip(written: str, right: str) -> bool:
    """Whether one letter is swapped or doubled; or in a long word, is missing, is another or is one too many."""
    if re.findall(r"\d+", written) != re.findall(r"\d+", right) or min(len(written), len(right)) < 3:
        return False
    at = next((at for at, (a, b) in enumerate(zip(written, right)) if a != b), min(len(written), len(right)))
    # A first or last letter tells many things apart: `unorm` from `snorm`, `sinc` from `sin`.
    is_long = at > 0 and len(right) >= 5
    rest, wanted = written[at:], right[at:]
    return (
        (rest[:2] == wanted[1::-1] and rest[2:] == wanted[2:])
        or (rest == wanted[1:] and is_long)
        or (rest[1:] == wanted and (is_long or (at > 0 and rest[0] == written[at - 1])))
        or (rest[1:] == wanted[1:] and is_long)
    )
