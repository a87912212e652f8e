"""The inputs and outputs of a stage, each as a parameter or a field would declare it."""

from __future__ import annotations

from collections.abc import Iterator

import attrs

from shaderlang.glsl.ir import build, tree
from shaderlang.glsl.ir.builtin_variables import BUILTINS
from shaderlang.glsl.ir.constants import integer_of
from shaderlang.glsl.ir.symbols import Declaration, Field, Qualifiers, Storage, Struct, Variable
from shaderlang.glsl.ir.types import Array, Type
from shaderlang.glsl.preprocess.conditions import Condition
from shaderlang.glsl.problems import invalid
from shaderlang.glsl.write.modes import Modes
from shaderlang.glsl.write.values import Values

_SAMPLING = {"flat": "flat", "noperspective": "no_perspective"}
_MARKERS = {"patch": "patch", "pervertexEXT": "per_vertex"}


@attrs.define(eq=False)
class Varying:
    variable: Variable
    condition: Condition
    is_output: bool
    attributes: list[str]
    #: Without the index of the vertex.
    type: str
    before: str = ""
    after: str = ""

    def is_builtin(self, name: str) -> bool:
        return self.variable.builtin is BUILTINS[name]

    @property
    def is_per_primitive(self) -> bool:
        return "perprimitiveEXT" in self.variable.qualifiers


def interpolation_of(qualifiers: Qualifiers, stage: str) -> list[str]:
    """The attributes of a varying, or of a member of a block of them, other than its location."""
    kind = next((word for name, word in _SAMPLING.items() if name in qualifiers), None)
    place = [word for word in ("centroid", "sample") if word in qualifiers]
    words = [f"interp({', '.join([kind or 'smooth', *place])})"] if kind or place else []
    words += [word for name, word in _MARKERS.items() if name in qualifiers]
    return [*words, "per_primitive"] if "perprimitiveEXT" in qualifiers and stage == "frag" else words


def location_of(values: Values, holder: Variable | Field) -> list[str]:
    given = holder.qualifiers.values
    words = [f"location({values.count(given['location'])})"] if "location" in given else []
    if "component" in given and integer_of(given["component"]) != 0:
        words.append(f"component({values.count(given['component'])})")
    return words + (["blend_index(1)"] if "index" in given and integer_of(given["index"]) != 0 else [])


def declared_varying(values: Values, declaration: Declaration, variable: Variable) -> Varying:
    context = values.context
    number = context.project.numbers.locations.get(variable)
    words = []
    if variable.builtin:
        words.append(f"builtin({variable.builtin.word})")
    elif number is not None:
        words.append(f"location({number})")
    words += location_of(values, variable)
    type = variable.type
    if isinstance(type, Array) and variable.is_arrayed:
        type = type.element
    elif isinstance(type, Array) and "pervertexEXT" in variable.qualifiers:
        type = Array(type.element, build.number(3), 3)
    qualifiers = variable.qualifiers
    if isinstance(type, Struct) and type.qualifiers:
        # The members of a block have these themselves.
        qualifiers = Qualifiers(qualifiers.words & {"pervertexEXT"})
    words += interpolation_of(qualifiers, context.entry.stage)
    is_output = variable.storage is Storage.OUTPUT
    return Varying(
        variable, declaration.condition, is_output, words, values.type(type), declaration.before, declaration.after
    )


def builtin_varyings(values: Values, modes: Modes, named: dict[Variable, Condition]) -> Iterator[Varying]:
    stage = values.context.entry.stage
    for variable, where in named.items():
        builtin = variable.builtin
        if builtin and variable.storage is Storage.BUILTIN:
            is_output = "out" in variable.qualifiers if variable.is_arrayed else stage in builtin.output_of
            words = [f"builtin({builtin.word})"]
            if is_output and f"invariant {builtin.word}" in modes:
                words.append("invariant")
            yield Varying(
                variable, where, is_output, words, _builtin_type(values, modes, variable, builtin.type, is_output)
            )


def _builtin_type(values: Values, modes: Modes, variable: Variable, type: Type, is_output: bool) -> str:
    if not isinstance(type, Array) or type.size:
        return values.type(type)
    assert variable.builtin
    size = modes.argument(variable.builtin.word if is_output else f"in {variable.builtin.word}")
    return f"array[f32, {size or _implied_length(values, variable)}]"


def _implied_length(values: Values, variable: Variable) -> int:
    """`gl_ClipDistance` is as long as its constant indices need."""
    length = 1
    for function in values.context.entry.functions:
        for part in tree.values_in(function.body or ()):
            if isinstance(part, tree.Index) and not isinstance(part.type, Array) and tree.variable_of(part) is variable:
                if (index := integer_of(part.operands[1], {})) is None:
                    raise invalid(f"the `{variable.name}` array needs a declared length for this index", function.at)
                length = max(length, index + 1)
    return length
