"""The names that every module starts with."""

from __future__ import annotations

import math
import sys

from shaderlang.check.resolutions import (
    Bound,
    ConstantGroup,
    ImageTemplate,
    MatrixTemplate,
    Resolution,
    Template,
    VectorTemplate,
    ViewTemplate,
)
from shaderlang.ir import types
from shaderlang.ir.operations import FUNCTIONS, RAY_FLAGS
from shaderlang.ir.tree import Constant
from shaderlang.ir.types import BOOL, F16, F32, F64, I32, U32, Data, Type

#: The words that are `u32` constants, so that `const_select` and options can choose them.
ACCESS_WORDS = dict(enumerate(["readonly", "readwrite", "writeonly"]))
POINTER_WORDS = {0: "readonly", 1: "readwrite", 3: "coherent"}
FORMAT_WORDS = dict(enumerate(types.IMAGE_FORMATS, start=16))


def _float_constants(largest: float, epsilon: float, least_normal: float) -> dict[str, Data]:
    limits = {"Max": largest, "Min": -largest, "Epsilon": epsilon, "MinPositive": least_normal}
    return limits | {"Infinity": math.inf, "NaN": math.nan}


TYPE_CONSTANTS: dict[Type, dict[str, Data]] = {
    **{scalar: {"Max": scalar.greatest, "Min": scalar.least} for scalar in types.SCALARS if scalar.is_integer},
    F16: _float_constants(65504.0, 2.0**-10, 2.0**-14),
    F32: _float_constants((2 - 2.0**-23) * 2.0**127, 2.0**-23, 2.0**-126),
    F64: _float_constants(sys.float_info.max, sys.float_info.epsilon, sys.float_info.min),
}


def _templates() -> list[Template]:
    sizes = (2, 3, 4)
    templates = [
        Template("array", "array", 2),
        Template("dyn_array", "dyn_array"),
        Template("atomic", "atomic"),
        Template("stream", "stream"),
        Template("ptr", "pointer", 3),
        Template("mesh_output", "mesh_output", 2),
        ConstantGroup("ray_flags", RAY_FLAGS),
        *[ImageTemplate("sampled", shape) for shape in (types.TEXEL_BUFFER, types.ATTACHMENT, types.ATTACHMENT_MS)],
        ImageTemplate("texture", types.TEXEL_BUFFER),
        Template("bitcast", "bitcast"),
        Template("const_assert", "const_assert", 0),
        *[ViewTemplate(space) for space in types.BUFFER_SPACES],
        ViewTemplate("workgroup"),
        Template("block", "block"),
        Bound("Float", "float"),
        Bound("Integer", "integer"),
        Bound("Number", "number"),
        *[VectorTemplate(size) for size in sizes],
        *[MatrixTemplate(f"mat{size}", size, size) for size in sizes],
        *[MatrixTemplate(f"mat{columns}x{rows}", columns, rows) for columns in sizes for rows in sizes],
    ]
    for shape in types.SHAPES:
        for kind in ("sampler", "sampled"):
            templates.append(ImageTemplate(kind, shape))
            if shape.dimension != "3D":
                templates.append(ImageTemplate(kind, shape, is_depth=True))
        templates.append(ImageTemplate("texture", shape))
    return templates


PREDECLARED: dict[str, Resolution] = {
    **{scalar.name: scalar for scalar in types.SCALARS},
    **{
        type.name: type
        for type in (types.SAMPLER_STATE, types.COMPARISON_STATE, types.ACCELERATION_STRUCTURE, types.RAY_QUERY)
    },
    **{
        f"{prefix}vec{size}": types.vector(scalar, size)
        for prefix, scalar in (("i", I32), ("u", U32), ("b", BOOL))
        for size in (2, 3, 4)
    },
    **{template.name: template for template in _templates()},
    **{word: Constant(U32, number) for number, word in (ACCESS_WORDS | POINTER_WORDS | FORMAT_WORDS).items()},
    **FUNCTIONS,
}
