"""OpenGL's loose uniforms and atomic counters, which become the fields of buffers."""

from __future__ import annotations

import os

from attrs import evolve

from shaderlang.glsl.casing import lower_camel, upper_camel
from shaderlang.glsl.check.moved_images import images_within
from shaderlang.glsl.check.scopes import Scopes
from shaderlang.glsl.ir import build
from shaderlang.glsl.ir.constants import integer_of
from shaderlang.glsl.ir.symbols import UNQUALIFIED, BlockMember, Field, Module, Qualifiers, Storage, Struct, Variable
from shaderlang.glsl.ir.tree import Value
from shaderlang.glsl.ir.types import UINT, Array, Type
from shaderlang.glsl.preprocess.lexer import Token
from shaderlang.glsl.problems import note


def declare_loose_uniform(scopes: Scopes, at: Token, type: Type, value: Value | None) -> None:
    module = scopes.globals.module
    if module.loose_uniforms is None:
        stem = os.path.basename(module.path).split(".")[0] if scopes.globals.includer else ""
        name = f"{upper_camel(stem).lstrip('0123456789')}Uniforms"
        module.loose_uniforms = _add_buffer(module, at, name, Storage.UNIFORM, UNQUALIFIED)
        message = f"the loose uniforms of this file are now the fields of the std140 block `{name}`"
        module.notes.append(note(message, at))
    owner = module.loose_uniforms
    field = _add_field(scopes, owner, at, type, UNQUALIFIED)
    if value:
        field.default = value
        module.notes.append(note("the host must now store this first value, which the reflection has", at))
    for path, image in images_within(type):
        field.struct.has_images = True
        name = "_".join([at.text, *path])
        moved = Variable(at, name, module, image, Storage.HANDLE, is_made_up=True, is_moved=True)
        owner.moved[at.text, *path] = moved
        module.add(moved, scopes.assumption)
        module.notes.append(note(f"`{'.'.join([at.text, *path])}` is now the external `{name}`", at))


def declare_counter(scopes: Scopes, at: Token, type: Type, qualifiers: Qualifiers) -> None:
    """The atomic counters of one binding are the fields of a storage buffer."""
    module = scopes.globals.module
    binding = qualifiers.values.get("binding", build.number(0))
    name = f"Counters{integer_of(binding, {})}"
    owner = module.declared(lower_camel(name))
    if not isinstance(owner, Variable) or not owner.is_made_up:
        owner = _add_buffer(module, at, name, Storage.BUFFER, Qualifiers(values={"binding": binding}))
        module.notes.append(note(f"the atomic counters of this binding are now the storage buffer `{owner.name}`", at))
    place = Qualifiers(values={word: value for word, value in qualifiers.values.items() if word == "offset"})
    _add_field(scopes, owner, at, evolve(type, element=UINT) if isinstance(type, Array) else UINT, place)


def _add_buffer(module: Module, at: Token, name: str, storage: Storage, qualifiers: Qualifiers) -> Variable:
    block = Struct(at, name, module, qualifiers=Qualifiers.of("uniform" if storage is Storage.UNIFORM else "buffer"))
    variable = Variable(at, lower_camel(name), module, block, storage, qualifiers, is_made_up=True)
    module.add(block)
    module.add(variable)
    return variable


def _add_field(scopes: Scopes, owner: Variable, at: Token, type: Type, qualifiers: Qualifiers) -> Field:
    assert isinstance(owner.type, Struct)
    field = Field(at, at.text, type, qualifiers, scopes.assumption, owner.type)
    scopes.declare(BlockMember(at, at.text, owner.module, owner, field))
    owner.type.fields.append(field)
    return field
