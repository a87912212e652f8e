"""JSON that people can read and compare: what fits on a line stays on one."""

import json
from collections.abc import Iterable
from typing import Any

#: An object of the reflection, as `json.loads` gives it.
Json = dict[str, Any]

_WIDTH = 120
_INDENT = "  "
_one_line = json.JSONEncoder(allow_nan=False, check_circular=False).encode


def render(value: object, depth: int) -> str:
    """The text of a value that stands `depth` levels in, less the indentation of its first line."""
    if not isinstance(value, (dict, list)):
        return _one_line(value)
    nested = [part for part in (value.values() if isinstance(value, dict) else value) if isinstance(part, (dict, list))]
    if not nested:
        return _one_line(value)
    lists_objects = any(isinstance(part, list) and part and isinstance(part[0], dict) for part in nested)
    if not lists_objects and len(line := _one_line(value)) <= _WIDTH:
        return line
    if isinstance(value, list):
        return enclosed("[]", [render(part, depth + 1) for part in value], depth)
    return enclosed("{}", members(value, depth), depth)


def members(value: Json, depth: int) -> list[str]:
    """The lines of an object that takes several."""
    return [f"{_one_line(key)}: {render(part, depth + 1)}" for key, part in value.items()]


def enclosed(brackets: str, items: Iterable[str], depth: int) -> str:
    """Rendered items, one on each line."""
    start = f"\n{_INDENT * (depth + 1)}"
    body = f",{start}".join(items)
    return f"{brackets[0]}{start}{body}\n{_INDENT * depth}{brackets[1]}" if body else brackets
