"""Host code, made from reflection data alone, so that a build can make it from its cache without the compiler."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from importlib import import_module
from typing import Any

import attrs


@attrs.frozen
class File:
    #: As the manifest gives it.
    path: str
    #: Given only if it is to be embedded.
    content: bytes | None = None


@attrs.frozen
class Variant:
    #: The options that tell it from the shader's other variants, with their values as JSON has them.
    options: Mapping[str, Any]
    reflection: Mapping[str, Any]
    #: Of a build: for each entry point of the reflection, in its order, the file for each target.
    files: Sequence[Mapping[str, File]] = ()


@attrs.frozen
class Shader:
    #: Any text; it is made into an identifier that no other shader has.
    name: str
    variants: Sequence[Variant]


def generate(language: str, name: str, shaders: Sequence[Shader]) -> str:
    """The text of one file for all these shaders. `name` is that of the file, without its extension."""
    text: str = import_module(f"{__package__}.{language}").write(name, shaders)
    return text
