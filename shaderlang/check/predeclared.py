"""The names that every module starts with."""

from __future__ import annotations

import math
import sys

from shaderlang.check.resolutions import Resolution, Template
from shaderlang.ir import types
from shaderlang.ir.operations import FUNCTIONS
from shaderlang.ir.tree import Constant
from shaderlang.ir.types import BOOL, F16, F32, F64, I32, U32, Data, Type

#: The words that are `u32` constants, so that `const_select` and options can choose them.
ACCESS_WORDS = dict(enumerate(["readonly", "readwrite", "writeonly"]))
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
    simple = ["array", "dyn_array", "atomic", "stream", "bitcast", "const_assert"]
    templates = [Template(name, name) for name in simple]
    templates += [Template(name, "view", (name,)) for name in types.BUFFER_SPACES]
    templates += [Template(name, "bound") for name in ("Float", "Integer", "Number")]
    templates += [Template(f"vec{size}", "vector", (size,)) for size in sizes]
    templates += [Template(f"mat{size}", "matrix", (size, size)) for size in sizes]
    templates += [Template(f"mat{columns}x{rows}", "matrix", (columns, rows)) for columns in sizes for rows in sizes]
    for shape in types.SHAPES:
        for kind in ("sampler", "sampled"):
            templates.append(Template(kind + shape.suffix, "image", (kind, shape, False)))
            if shape.dimension != "3D":
                templates.append(Template(f"depth_{kind}{shape.suffix}", "image", (kind, shape, True)))
        if not shape.is_multisampled:
            templates.append(Template(f"texture{shape.suffix}", "image", ("texture", shape, False)))
    return templates


PREDECLARED: dict[str, Resolution] = {
    **{scalar.name: scalar for scalar in types.SCALARS},
    **{sampler.name: sampler for sampler in (types.SAMPLER_STATE, types.COMPARISON_STATE)},
    **{
        f"{prefix}vec{size}": types.vector(scalar, size)
        for prefix, scalar in (("i", I32), ("u", U32), ("b", BOOL))
        for size in (2, 3, 4)
    },
    **{template.name: template for template in _templates()},
    **{word: Constant(U32, number) for number, word in (ACCESS_WORDS | FORMAT_WORDS).items()},
    **FUNCTIONS,
}
