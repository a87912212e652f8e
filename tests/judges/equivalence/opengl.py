"""Gives the reference of an OpenGL shader the candidate's numbers, where the source leaves them to the linker.

Variables are paired by their debug names, and the others in order with one of the same kind. Where glslang moves a
sampler out of a struct it leaves an integer in its place, so the loose uniforms are laid out again without those.
"""

import re
import struct

from .interface import DESCRIPTOR_STORAGE, descriptor_kind, slots, split_array
from .module import Module, instructions, name_of

NUMBERS = ("Location", "DescriptorSet", "Binding")
SPARE_BINDING = 100


def renumbered(reference, candidate, source):
    """The reference's module with other numbers. `source` is the GLSL, whose own numbers stay."""
    theirs = [each for each in reference.variables if _is_numbered(each)]
    ours = [each for each in candidate.variables if _is_numbered(each)]
    free = [each for each in theirs if not _is_explicit(each, source)]
    taken = {_numbers(each) for each in theirs if each not in free}
    ours = [each for each in ours if _numbers(each) not in taken]
    free.sort(key=lambda each: (not reference.uses(each), _numbers(each)))
    ours.sort(key=_numbers)

    partners = {}
    blocks = {each.id: first for each in free if (first := _block_location(each, ours)) is not None}
    free = [each for each in free if each.id not in blocks]
    for matches in (
        lambda variable, other: _name(variable) and _name(other) == _name(variable),
        lambda variable, other: _name(variable) and _name(other).endswith(_name(variable)),
        lambda variable, other: _kind(candidate, other) == _kind(reference, variable),
    ):
        for variable in free:
            fitting = [each for each in ours if each.storage == variable.storage and matches(variable, each)]
            if fitting and variable.id not in partners:
                partners[variable.id] = fitting[0]
                ours.remove(fitting[0])

    numbers = {id: partner.decorations for id, partner in partners.items()}
    numbers |= {id: {"Location": first} for id, first in blocks.items()}
    # The others must not be taken for a variable that has got their number.
    spare_location = max((slot.location + 1 for slot in _all_slots(candidate)), default=0)
    for spare_binding, variable in enumerate(free, SPARE_BINDING):
        if variable.id not in numbers:
            numbers[variable.id] = {"Location": spare_location, "Binding": spare_binding}
            spare_location += 0 if variable.storage in DESCRIPTOR_STORAGE else len(slots(reference, variable))

    changes = {(id, kind): given.get(kind, 0) for id, given in numbers.items() for kind in NUMBERS}
    for block in _loose_uniforms(reference):
        _lay_out(block, changes)
    module = Module(_redecorated(reference.code, changes))
    for block in _loose_uniforms(module):
        _drop_placeholders(block)
    return module


def _block_location(variable, others):
    """Where a block of inputs starts, if its members are variables among the others. Its first may be absent."""
    if variable.storage != "Input" or variable.type.kind != "Struct":
        return None
    before = 0
    for member in variable.type.members:
        for other in others:
            if (other.storage, other.name) == (variable.storage, member.name):
                return other.decorations["Location"] - before
        before += _slot_count(member.type)
    return None


def _slot_count(type):
    if type.kind == "Struct":
        return sum(_slot_count(each.type) for each in type.members)
    if type.kind in ("Array", "Matrix"):
        return type.count * _slot_count(type.element)
    return 1 + (type.dtype.itemsize * (type.count or 1) > 16)


def _redecorated(code, changes):
    """`changes` gives the new operand for `(id, decoration)` or `(id, member, decoration)`."""
    changed = bytearray(code)
    for name, operands, at in instructions(code):
        if targets := {"OpDecorate": 1, "OpMemberDecorate": 2}.get(name):
            key = *operands[:targets], name_of("Decoration", operands[targets])
            if key in changes:
                struct.pack_into("<I", changed, 4 * (at + targets + 1), changes[key])
    return bytes(changed)


def _loose_uniforms(module):
    return [each.type for each in module.variables if each.type.name == "gl_DefaultUniformBlock"]


def _is_placeholder(member):
    return member.name.startswith("/*")


def _lay_out(type, changes):
    """The size and the alignment of a type in std140. Its offsets and strides are put into `changes`."""
    if type.kind == "Struct":
        end = 0
        for index, member in enumerate(type.members):
            size, alignment = (0, 1) if _is_placeholder(member) else _lay_out(member.type, changes)
            changes[type.id, index, "Offset"] = offset = _rounded_up(end, alignment)
            end = offset + size
        return _rounded_up(end, 16), 16 if end else 1
    if type.kind in ("Array", "Matrix"):
        size, alignment = _lay_out(type.element, changes)
        changes[type.id, "ArrayStride"] = stride = _rounded_up(size, 16)
        return stride * type.count, max(alignment, 16) if size else 1
    count = type.count or 1
    return count * type.dtype.itemsize, (4 if count == 3 else count) * type.dtype.itemsize


def _rounded_up(number, multiple):
    return -(-number // multiple) * multiple


def _drop_placeholders(type):
    """Take them out of the type's description, and tell whether anything is left."""
    if type.kind == "Struct":
        type.members = [each for each in type.members if not _is_placeholder(each) and _drop_placeholders(each.type)]
        return bool(type.members)
    return _drop_placeholders(type.element) if type.is_array else True


def _all_slots(module):
    return [slot for each in module.variables if each.storage in ("Input", "Output") for slot in slots(module, each)]


def _is_numbered(variable):
    return any(number in variable.decorations for number in NUMBERS)


def _numbers(variable):
    return variable.storage, *(variable.decorations.get(number, 0) for number in NUMBERS)


def _is_explicit(variable, source):
    name = split_array(variable.type)[0].name or variable.name
    return re.search(rf"\b(location|binding)\s*=[^;{{]*\b{re.escape(name)}\b", source)


def _name(variable):
    """`material.diffuse` meets `material_diffuse`. A block goes by the name of its type."""
    return re.sub(r"[\W_]", "", split_array(variable.type)[0].name or variable.name)


def _kind(module, variable):
    if variable.storage in DESCRIPTOR_STORAGE:
        return descriptor_kind(variable)
    return slots(module, variable)[0].type.spelling
