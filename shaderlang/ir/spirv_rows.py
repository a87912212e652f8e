"""The operations and builtins that a shader makes for itself by SPIR-V's names."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from functools import cache
from typing import Final

from shaderlang.ir import operations as ops
from shaderlang.ir import spirv_grammar
from shaderlang.ir.builtins import BUILTINS, Builtin
from shaderlang.ir.features import Feature
from shaderlang.ir.operation import Operation, Purity
from shaderlang.ir.spirv_grammar import Member
from shaderlang.ir.stages import STAGES, Ability
from shaderlang.ir.types import BOOL, F32, I32, U32, Image, Type, matrix, vector

#: The grammar gives no builtin a type, so one may have any of these.
_BUILTIN_TYPES: Final[Sequence[Type]] = [
    BOOL,
    *[vector(scalar, size) for scalar in (I32, U32, F32) for size in range(1, 5)],
    matrix(F32, 4, 3),
]


class SpirvInstruction(Operation):
    """One instruction, with the types of the function that stands for it."""

    def __init__(
        self,
        instruction: Member,
        parameters: str,
        types: Sequence[Type],
        *,
        is_pure: bool,
        literals: Collection[int],
        required: Sequence[Member],
        extensions: Sequence[str],
    ) -> None:
        is_derivative = instruction.group == "Derivative" or instruction.name.endswith(("ImplicitLod", "QueryLod"))
        is_of_quad = instruction.name.startswith("OpGroupNonUniformQuad")
        super().__init__(
            instruction.name,
            ops.SPIRV_INSTRUCTION.family,
            parameters,
            # `PURE` would have the compiler work it out for constants.
            purity=Purity.VARYING if is_pure else Purity.EFFECT,
            needs=Ability.DERIVATIVES if is_derivative else None,
            features=[*ops.SPIRV_INSTRUCTION.features, *[Feature.SUBGROUP_QUADS] * is_of_quad],
            types=types,
        )
        self.base = ops.SPIRV_INSTRUCTION
        image = types[0]
        self.writes_image = not is_pure and isinstance(image, Image) and image.kind == "texture"
        self.instruction = instruction
        #: The indices of the arguments that are constants which stand in the instruction as words, not as ids.
        self.literals = literals
        #: The instruction and the enumerants that it uses, and capabilities that the shader adds.
        self.required = required
        self.extensions = extensions


class SpirvBuiltin(Builtin):
    """A builtin that SL has no name for. The grammar does not say which stages have it."""

    def __init__(self, member: Member) -> None:
        stages = list(STAGES.values())
        super().__init__(member.name, _BUILTIN_TYPES, stages, stages, feature=Feature.SPIRV)
        self.member = member


@cache
def builtin_of(member: Member) -> Builtin:
    """SL's own row where it has one, so that no stage declares a builtin twice."""
    first = spirv_grammar.by_number("BuiltIn")[member.number]
    if first.name in spirv_grammar.SL_BUILTINS:
        return BUILTINS[spirv_grammar.SL_BUILTINS[first.name]]
    return SpirvBuiltin(first) if member == first else builtin_of(first)
