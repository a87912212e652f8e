"""Gives the reference of an OpenGL shader the candidate's numbers, where the source leaves them to the linker.

Variables are paired by name, and then the others in order, with one of the same kind.
"""

import re
import struct

from .interface import DESCRIPTOR_STORAGE, descriptor_kind, slots, split_array
from .module import Module, instructions, name_of

NUMBERS = ("Location", "DescriptorSet", "Binding")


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
    for key in (lambda _, each: _name(each), _kind):
        for variable in free:
            if variable.id not in partners:
                alike = (each for each in ours if each.storage == variable.storage)
                if partner := next((each for each in alike if key(candidate, each) == key(reference, variable)), None):
                    partners[variable.id] = partner
                    ours.remove(partner)

    code = bytearray(reference.code)
    for name, operands, at in instructions(reference.code):
        if (
            name == "OpDecorate"
            and operands[0] in partners
            and (number := name_of("Decoration", operands[1])) in NUMBERS
        ):
            struct.pack_into("<I", code, 4 * (at + 2), partners[operands[0]].decorations.get(number, 0))
    return Module(bytes(code))


def _is_numbered(variable):
    return any(number in variable.decorations for number in NUMBERS)


def _numbers(variable):
    return variable.storage, *(variable.decorations.get(number, 0) for number in NUMBERS)


def _is_explicit(variable, source):
    name = split_array(variable.type)[0].name or variable.name
    return re.search(rf"\b(location|binding)\s*=[^;{{]*\b{re.escape(name)}\b", source)


def _name(variable):
    """`material.diffuse` meets `material_diffuse`. A block goes by the name of its type."""
    return re.sub(r"[\W_]", "", split_array(variable.type)[0].name or variable.name) or variable.id


def _kind(module, variable):
    if variable.storage in DESCRIPTOR_STORAGE:
        return descriptor_kind(variable)
    return slots(module, variable)[0].type.spelling
