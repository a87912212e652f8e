"""Keep matrices in threadgroup memory as their columns, and `bool`s as `u32`s.

Before Metal 3 a matrix has no constructor for that memory, and a `bool` there can crash Apple's compiler.

    shared pose: mat4;  pose = m;  ->  shared pose: array[vec4, 4];  pose = pack_mat4(m);

Runs after `hoist_side_effects`, and before `globals_to_parameters`.
"""

from __future__ import annotations

from shaderlang.ir.build import NOWHERE, type_word
from shaderlang.ir.host_layout import Form, HostLayoutType
from shaderlang.ir.types import BOOL, U32, Array, Field, Matrix, Struct, Type, array, with_scalar
from shaderlang.passes.legalize_buffer_layout import store_as
from shaderlang.passes.module import Module


def legalize_shared_memory(module: Module) -> None:
    made: dict[Type, HostLayoutType] = {}
    stored = {each: _stored(each.type, made) for each in module.globals() if each.space == "workgroup"}
    if changed := {variable: each for variable, each in stored.items() if not each.is_original}:
        store_as(module, changed)


def _stored(type: Type, made: dict[Type, HostLayoutType]) -> HostLayoutType:
    """The type that stands for another. No host sees this memory, so sizes and offsets are left out."""
    if type in made:
        return made[type]
    form: Form = "plain"
    new = with_scalar(type, U32) if type.scalar is BOOL else type
    members: tuple[HostLayoutType, ...] = ()
    if isinstance(type, (Array, Matrix)):
        form, members = "elements", (_stored(type.element, made),)
        new = array(members[0].type, type.length)
    elif isinstance(type, Struct):
        form, members = "fields", tuple([_stored(field.type, made) for field in type.fields])
        if not all(member.is_original for member in members):
            fields = [Field(field.name, members[field.index].type, field.index, NOWHERE) for field in type.fields]
            new = Struct(f"{type_word(type)}_shared", fields, NOWHERE)
    made[type] = HostLayoutType(type, new, form, 0, 1, members, tuple(new.fields) if isinstance(new, Struct) else ())
    return made[type]
