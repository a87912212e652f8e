"""OpenGL permits images within structs. Each becomes a variable of its own, such as `material_diffuse`."""

from __future__ import annotations

from collections.abc import Iterator

from attrs import evolve

from shaderlang.glsl.ir import tree
from shaderlang.glsl.ir.symbols import Struct
from shaderlang.glsl.ir.tree import Value
from shaderlang.glsl.ir.types import Array, Type, is_resource
from shaderlang.glsl.preprocess.lexer import Token
from shaderlang.glsl.problems import unsupported


def images_within(type: Type) -> Iterator[tuple[tuple[str, ...], Type]]:
    """The fields that lead to each, and its type within the arrays on the way."""
    if isinstance(type, Array):
        for path, inner in images_within(type.element):
            yield path, evolve(type, element=inner)
    elif isinstance(type, Struct) and type.has_images:
        for field in type.fields:
            for path, inner in [((), field.type)] if is_resource(field.type) else images_within(field.type):
                yield (field.name, *path), inner


def moved_image(place: Value, path: tuple[str, ...], at: Token) -> Value:
    """The variable that an image within a struct has become, under the indices that led to it."""
    indices: list[Value] = []
    while isinstance(place, (tree.Member, tree.Index)):
        if isinstance(place, tree.Member):
            path = (place.field.name, *path)
        else:
            indices.insert(0, place.operands[1])
        place = place.operands[0]
    if not isinstance(place, tree.Reference) or path not in place.variable.moved:
        raise unsupported("an image in a struct that is no uniform and no parameter", at)
    value: Value = tree.reference(place.variable.moved[path])
    for index in indices:
        assert isinstance(value.type, Array)
        value = tree.Index(value.type.element, [value, index])
    return value
