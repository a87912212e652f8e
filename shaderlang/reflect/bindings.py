"""Host code, made from reflection data alone, so that a build can make it from its cache without the compiler."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from importlib import import_module
from typing import Any

import attrs

from shaderlang.reflect import splicing
from shaderlang.reflect.interface import folded, interface_of, unfolded
from shaderlang.reflect.stage_flags import StagesOf, stages_by, uses_in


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
    #: For each target that a step of the build makes, the target that it is made from.
    steps: Mapping[str, str] = attrs.field(factory=dict)
    #: In a frame, whose variants list no files: whether the shader has any.
    is_built: bool = False


@attrs.frozen
class Frame:
    """The part of a file that is made from the interfaces of all its shaders. See `splicing`."""

    texts: Sequence[str]
    #: For each shader, the name of the array of its variants, which its tables must define.
    names: Sequence[str]
    #: Those of the frame itself.
    tables: Sequence[Sequence[str]] = ()


def frame(language: str, name: str, shaders: Sequence[Shader], is_packed: bool) -> Frame:
    """Here the reflection of a variant is just its interface. `name` is that of the file, without its extension."""
    made: Frame = import_module(f"{__package__}.{language}").frame(name, shaders, is_packed)
    return made


def tables(language: str, name: str, array_name: str, shader: Shader, stages: StagesOf) -> bytes:
    """The variants of one shader, for a file that goes without a pack."""
    return splicing.encoded(import_module(f"{__package__}.{language}").tables(name, array_name, shader, stages))


def generate(language: str, name: str, shaders: Sequence[Shader], is_packed: bool = False) -> str:
    """The text of one file for all these shaders."""
    made = frame(language, name, [_interface(shader, is_packed) for shader in shaders], is_packed)
    pieces = [splicing.encoded(made.tables)]
    if not is_packed:
        stages = stages_by(uses_in(variant.reflection for shader in shaders for variant in shader.variants))
        pieces += [tables(language, name, *each, stages) for each in zip(made.names, shaders)]
    return splicing.spliced(made.texts, pieces).decode()


def _interface(shader: Shader, is_packed: bool) -> Shader:
    interfaces = unfolded(folded(interface_of(each.reflection, is_packed) for each in shader.variants))
    is_built = any(variant.files for variant in shader.variants)
    variants = [Variant(each.options, interface) for each, interface in zip(shader.variants, interfaces)]
    return Shader(shader.name, variants, is_built=is_built)
