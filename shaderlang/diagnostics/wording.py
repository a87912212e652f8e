"""Small pieces of English that messages share."""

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
