"""Host code as one string, for the reflection and so for the build's cache.

It is a JSON list of rows. A row is a node's class and its fields, in which `{"": 3}` stands for the node of row 3.
Equal nodes share a row, so the same code gives the same text.
"""

from __future__ import annotations

import json
from typing import Any

from shaderlang.reflect.code import nodes
from shaderlang.reflect.code.nodes import Code, Node


def encode(code: Code) -> str:
    rows: dict[str, int] = {}
    numbers: dict[Node, int] = {}
    encoder = json.JSONEncoder(separators=(",", ":"), default=lambda node: {"": numbers[node]})
    for node in nodes.in_order_of_need([code]):
        row = encoder.encode([type(node).__name__, *node.values()])
        numbers[node] = rows.setdefault(row, len(rows))
    return f"[{','.join(rows)}]"


class Decoder:
    """Gives one object for all nodes that are equal, so that variants and shaders share what they have in common."""

    def __init__(self) -> None:
        self._nodes: dict[object, Node] = {}
        self._codes: dict[str, Code] = {}

    def decode(self, text: str) -> Code:
        if text not in self._codes:
            made: list[Node] = []
            for name, *written in json.loads(text):
                fields = _field(written, made)
                # The text of a number tells 0.0 from -0.0.
                key = (name, *[repr(each) if isinstance(each, float) else each for each in fields])
                made.append(self._nodes.get(key) or self._nodes.setdefault(key, getattr(nodes, name)(*fields)))
            code = made[-1]
            assert isinstance(code, Code)
            self._codes[text] = code
        return self._codes[text]


def _field(written: Any, made: list[Node]) -> Any:
    if isinstance(written, dict):
        return made[written[""]]
    return tuple([_field(each, made) for each in written]) if isinstance(written, list) else written
