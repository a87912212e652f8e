"""Joins a file of bindings from its frame and the tables of each shader, which a build caches apart.

The frame is some texts with a gap between each two. A shader's tables have paragraphs for each gap. A table is named
by its content, so a paragraph that several shaders have is kept once.
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence

#: No host code holds these, since it escapes what is not printable.
_BETWEEN_GAPS, _BETWEEN_PARAGRAPHS = "\x01", "\0"


def encoded(tables: Iterable[Iterable[str]]) -> bytes:
    return _BETWEEN_GAPS.join(map(_BETWEEN_PARAGRAPHS.join, tables)).encode()


def spliced(texts: Sequence[str], pieces: Iterable[bytes]) -> bytes:
    """Each of the `pieces` is the `encoded` tables of a shader."""
    gaps: list[dict[bytes, None]] = [{} for _ in texts]
    for piece in pieces:
        for gap, paragraphs in zip(gaps, piece.split(_BETWEEN_GAPS.encode())):
            gap.update(dict.fromkeys(paragraphs.split(_BETWEEN_PARAGRAPHS.encode())))
    parts = [part for text, gap in zip(texts, gaps) for part in [text.encode(), *gap] if part]
    return b"\n\n".join([part.rstrip(b"\n") for part in parts]) + b"\n"
