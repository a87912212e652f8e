"""The hand-written parts of the bindings, in their own languages. A `$name` in one stands for a generated part."""

from importlib.resources import files
from string import Template


def source(name: str, **parts: str) -> str:
    return Template((files(__package__) / name).read_text(encoding="utf-8")).substitute(parts).rstrip()
