"""Host code, made from reflection data alone, so that a build can make it from its cache without the compiler."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from importlib import import_module
from typing import Any, NamedTuple

#: Each language has a module of its name here, and this extension for its file.
LANGUAGES = {"c": "h", "rust": "rs", "python": "py"}


class File(NamedTuple):
    #: As the manifest gives it.
    path: str
    #: Given only if it is to be embedded.
    content: bytes | None = None


class Variant(NamedTuple):
    #: The options that tell it from the shader's other variants, with their values as JSON has them.
    options: Mapping[str, Any]
    reflection: Mapping[str, Any]
    #: Of a build: for each entry point of the reflection, in its order, the file for each target.
    files: Sequence[Mapping[str, File]] = ()


class Shader(NamedTuple):
    #: Any text; it is made into an identifier that no other shader has.
    name: str
    variants: Sequence[Variant]


def generate(language: str, name: str, shaders: Sequence[Shader]) -> str:
    """The text of one file for all these shaders. `name` is that of the file, without its extension."""
    text: str = import_module(f"{__package__}.{language}").write(name, shaders)
    return text
