"""The explanation of each code, read from `codes.md`."""

import os
import re
from typing import NamedTuple

_PATH = os.path.join(os.path.dirname(__file__), "codes.md")
_ENTRY = re.compile(r"^## (\S+)\n\n(.*?)\n\n```sl wrong\n(.*?)\n```\n\n```sl mended\n(.*?)\n```$", re.M | re.S)


class Explanation(NamedTuple):
    text: str
    #: Source that gives the code.
    wrong: str
    #: The same, without any diagnostic.
    mended: str


def explanations() -> dict[str, Explanation]:
    with open(_PATH, encoding="utf-8") as stream:
        return {code: Explanation(*parts) for code, *parts in _ENTRY.findall(stream.read())}
