"""Mends the two ways in which vkd3d-shader's SPIR-V is invalid. Neither changes what the module computes."""

import struct

from .. import hlsl, spirv

OP_TYPE_VECTOR, OP_CONSTANT, OP_COMPOSITE_CONSTRUCT, OP_I_SUB = 23, 43, 80, 130
#: The byte offset of the header's word that is above every id.
ID_BOUND = 12


def mended(code):
    """Without repeated decorations, and with a vector for the scalar 31 that `firstbit_hi` subtracts a vector from."""
    (bound,) = struct.unpack_from("<I", code, ID_BOUND)
    decorations, sizes, scalars, words = set(), {}, set(), []
    for at, opcode in hlsl.instructions(code):
        (count,) = struct.unpack_from("<H", code, at - 2)
        operands = struct.unpack_from(f"<{count - 1}I", code, at)
        if opcode == hlsl.OP_DECORATE:
            if operands in decorations:
                continue
            decorations.add(operands)
        elif opcode == OP_TYPE_VECTOR:
            sizes[operands[0]] = operands[2]
        elif opcode == OP_CONSTANT:
            scalars.add(operands[1])
        elif opcode == OP_I_SUB and operands[0] in sizes and operands[2] in scalars:
            type, result, scalar, vector = operands
            words += _instruction(OP_COMPOSITE_CONSTRUCT, [type, bound, *[scalar] * sizes[type]])
            operands = type, result, bound, vector
            bound += 1
        words += _instruction(opcode, operands)
    header = bytearray(code[: 4 * spirv.HEADER_WORDS])
    struct.pack_into("<I", header, ID_BOUND, bound)
    return bytes(header) + struct.pack(f"<{len(words)}I", *words)


def _instruction(opcode, operands):
    return [(len(operands) + 1) << 16 | opcode, *operands]
