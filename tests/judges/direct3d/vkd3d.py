"""Mends the faults of vkd3d-shader's SPIR-V, so that it is valid and computes what FXC's bytecode says.

It repeats a decoration for each raw buffer. For `firstbit_hi` it subtracts a vector from a scalar. And for `bufinfo` it
may divide a raw buffer's words by a stride that it never set, where it should count their bytes. It lets a bit
field run past bit 31, where Direct3D cuts it off and SPIR-V leaves it undefined.
"""

import struct

from .. import hlsl, spirv

OP_TYPE_VECTOR, OP_CONSTANT, OP_ARRAY_LENGTH, OP_COMPOSITE_CONSTRUCT, OP_IMAGE_QUERY_SIZE = 23, 43, 68, 80, 104
OP_I_ADD, OP_I_SUB, OP_U_DIV = 128, 130, 134
OP_TYPE_INT, OP_SHIFT_RIGHT_ARITHMETIC, OP_BITWISE_AND = 21, 195, 199
#: Insert and the two extracts. Each ends in an offset and a count.
OF_BIT_FIELDS = (201, 202, 203)
#: The byte offset of the header's word that is above every id.
ID_BOUND = 12


def mended(code):
    (bound,) = struct.unpack_from("<I", code, ID_BOUND)
    decorations, sizes, scalars, lengths, words = set(), {}, set(), set(), []
    word = None
    for at, opcode in hlsl.instructions(code):
        (count,) = struct.unpack_from("<H", code, at - 2)
        operands = struct.unpack_from(f"<{count - 1}I", code, at)
        if opcode == hlsl.OP_DECORATE:
            if operands in decorations:
                continue
            decorations.add(operands)
        elif opcode == OP_TYPE_INT and operands[1] == 32 and word is None:
            word, thirty_one, thirty_two = operands[0], bound, bound + 1
            words += _instruction(opcode, operands) + _instruction(OP_CONSTANT, [word, thirty_one, 31])
            opcode, operands = OP_CONSTANT, (word, thirty_two, 32)
            bound += 2
        elif opcode in OF_BIT_FIELDS:
            *rest, offset, length = operands
            room, excess, sign, shortfall, least = range(bound, bound + 5)
            words += _instruction(OP_I_SUB, [word, room, thirty_two, offset])
            words += _instruction(OP_I_SUB, [word, excess, length, room])
            words += _instruction(OP_SHIFT_RIGHT_ARITHMETIC, [word, sign, excess, thirty_one])
            words += _instruction(OP_BITWISE_AND, [word, shortfall, excess, sign])
            words += _instruction(OP_I_ADD, [word, least, room, shortfall])
            operands = *rest, offset, least
            bound += 5
        elif opcode == OP_TYPE_VECTOR:
            sizes[operands[0]] = operands[2]
        elif opcode == OP_CONSTANT:
            scalars.add(operands[1])
        elif opcode == OP_I_SUB and operands[0] in sizes and operands[2] in scalars:
            type, result, scalar, vector = operands
            words += _instruction(OP_COMPOSITE_CONSTRUCT, [type, bound, *[scalar] * sizes[type]])
            operands = type, result, bound, vector
            bound += 1
        elif opcode in (OP_ARRAY_LENGTH, OP_IMAGE_QUERY_SIZE):
            lengths.add(operands[1])
        elif opcode == OP_U_DIV and operands[2] in lengths:
            type, result, length, _ = operands
            words += _instruction(OP_I_ADD, [type, bound, length, length])
            opcode, operands = OP_I_ADD, (type, result, bound, bound)
            bound += 1
        words += _instruction(opcode, operands)
    header = bytearray(code[: 4 * spirv.HEADER_WORDS])
    struct.pack_into("<I", header, ID_BOUND, bound)
    return bytes(header) + struct.pack(f"<{len(words)}I", *words)


def _instruction(opcode, operands):
    return [(len(operands) + 1) << 16 | opcode, *operands]
