"""The inputs and outputs of an entry point, flattened and numbered."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from typing import Any

from shaderlang import limits
from shaderlang.diagnostics import Reported
from shaderlang.diagnostics.wording import quoted
from shaderlang.ir.attribute_values import Attributes
from shaderlang.ir.attributes import (
    BLEND,
    BLEND_INDEX,
    BUILTIN,
    COMPONENT,
    ENTRY,
    FORMAT,
    HIT_ATTRIBUTE,
    INPUT,
    INTERP,
    LOCATION,
    MAX_PRIMITIVES,
    MAX_VERTICES,
    OUTPUT_VERTICES,
    PATCH,
    PER_PRIMITIVE,
    PER_VERTEX,
    Attribute,
)
from shaderlang.ir.builtins import FRAG_COORD, POSITION, Builtin
from shaderlang.ir.stages import (
    FRAGMENT,
    INPUT_PRIMITIVES,
    MESH,
    MOST_PATCH_VERTICES,
    MOST_TARGETS,
    TESS_CONTROL,
    TESS_EVAL,
    VERTEX,
)
from shaderlang.ir.tree import Signature, Variable
from shaderlang.ir.types import (
    BOOL,
    F32,
    F64,
    I64,
    U64,
    VOID,
    Array,
    Field,
    Matrix,
    MeshOutput,
    Stream,
    Struct,
    Type,
    indexable,
    innermost,
    vector,
)
from shaderlang.link import vertex_input
from shaderlang.link.numbering import Numbering, location_count
from shaderlang.link.program import Blend, StageIo, StageVariable
from shaderlang.query import Session, query
from shaderlang.source import Span

_NOT_FOR_STRUCTS: Sequence[tuple[Attribute[Any], str]] = [(BLEND, "target"), (FORMAT, "field"), (COMPONENT, "field")]


@query
def io_of(session: Session, signature: Signature) -> StageIo:
    inputs, outputs = _Side(session, signature, is_input=True), _Side(session, signature, is_input=False)
    for parameter in signature.parameters:
        with suppress(Reported):
            if parameter.mode == "in" and HIT_ATTRIBUTE not in parameter.attributes:
                inputs.add_parameter(parameter)
    with suppress(Reported):
        outputs.add_result()
    inputs.number()
    outputs.number()
    present = {variable.path[-1] for variable in inputs.variables + outputs.variables if variable.path}
    skipped = [field for field in inputs.skipped + outputs.skipped if field not in present]
    is_vertex = inputs.stage is VERTEX
    for parameter in signature.parameters:
        vertex_input.check_placement(session, parameter.attributes, is_vertex and BUILTIN not in parameter.attributes)
    buffers = vertex_input.vertex_buffers(session, inputs.variables) if is_vertex and not session.diagnostics else []
    return StageIo(inputs.variables, outputs.variables, skipped, buffers, _blends(session, outputs))


def _blends(session: Session, side: _Side) -> dict[StageVariable, Blend]:
    blends = {}
    second = next((each for each in side.variables if each.attributes.get(BLEND_INDEX)), None)
    for output in side.variables:
        if BLEND not in output.attributes:
            continue
        from shaderlang.link.blending import blend_of

        if output.builtin or output is second or not side.is_target:
            note = "the second source is `src1` in the `blend` of the first" if output is second else None
            session.error(
                "invalid-attribute",
                "`blend` only stands on a colour target",
                output.attributes.spans[BLEND],
                note=note,
            )
            continue
        with suppress(Reported):
            blends[output] = blend_of(session, output, second)
    return blends


class _Side:
    """The inputs of a stage, or its outputs."""

    def __init__(self, session: Session, signature: Signature, is_input: bool) -> None:
        self.session = session
        self.signature = signature
        self.stage = signature.attributes[ENTRY]
        self.is_input = is_input
        self.role = f"{'input' if is_input else 'output'} of the {self.stage.title} stage"
        self.is_target = self.stage is FRAGMENT and not is_input
        self.variables: list[StageVariable] = []
        self.skipped: list[Field] = []
        self._parameter: Variable | None = None
        self._vertices = 0
        #: Whether the outputs that a mesh stage has for each primitive are being added.
        self._is_primitive = False
        #: The next location inside a struct that has one of its own.
        self._cursor: int | None = None

    def _refuse(self, message: str, span: Span, help: str | None = None) -> Reported:
        return self.session.error("invalid-interface", message, span, help=help)

    def add_parameter(self, parameter: Variable) -> None:
        type, written = parameter.type, parameter.attributes
        self._parameter, self._vertices = parameter, 0
        is_single = PATCH in written or (BUILTIN in written and not written[BUILTIN].is_per_vertex)
        if self.stage.takes_vertices and isinstance(type, Array) and not is_single:
            self._check_vertex_count(type.length, parameter.span)
            self._vertices = type.length
            type = type.element
        self._add("" if isinstance(type, Struct) else parameter.name, type, written, parameter.span, ())

    def _check_vertex_count(self, count: int, span: Span) -> None:
        primitive = self.signature.attributes.get(INPUT)
        if primitive and count != INPUT_PRIMITIVES[primitive]:
            raise self._refuse(f"`{primitive}` have {INPUT_PRIMITIVES[primitive]} vertices each, not {count}", span)
        if count > MOST_PATCH_VERTICES:
            raise self._refuse(f"a patch has at most {MOST_PATCH_VERTICES} vertices", span)

    def add_result(self) -> None:
        signature = self.signature
        type, written, span = signature.result, signature.result_attributes, signature.span
        self._vertices = signature.attributes.get(OUTPUT_VERTICES, 0)
        if signature.stream and isinstance(signature.stream.type, Stream):
            type, span = signature.stream.type.vertex, signature.stream.span
        if signature.stream and isinstance(signature.stream.type, MeshOutput):
            self._add_mesh(signature.stream.type, signature.stream.span)
        if type is VOID or not self.stage.is_graphics:
            return
        if type is vector(F32, 4) and self.stage is not FRAGMENT and LOCATION not in written and BUILTIN not in written:
            self._add_builtin("position", POSITION, type, written, span, ())
        else:
            self._add(
                "" if isinstance(type, Struct) else (written[BUILTIN].name if BUILTIN in written else "result"),
                type,
                written,
                span,
                (),
            )

    def _add_mesh(self, mesh: MeshOutput, span: Span) -> None:
        for field, most in zip(mesh.by_name.values(), (MAX_VERTICES, MAX_PRIMITIVES)):
            type = indexable(field.type).element
            self._vertices, self._is_primitive = self.signature.attributes.get(most, 1), most is MAX_PRIMITIVES
            if type is vector(F32, 4) and not self._is_primitive:
                self._add_builtin("position", POSITION, type, Attributes(), span, (field,))
            else:
                self._add("" if isinstance(type, Struct) else field.name, type, Attributes(), span, (field,))

    def _add(
        self,
        name: str,
        type: Type,
        written: Attributes,
        span: Span,
        path: tuple[Field | int, ...],
        outer: tuple[Attributes, ...] = (),
    ) -> None:
        if len(self.variables) > limits.LOCATIONS or type.parts > limits.TYPE_PARTS:
            raise self.session.over_limit(
                "this stage has more inputs or outputs than", limits.LOCATIONS, self.signature.span
            )
        if BUILTIN in written.spans:
            if BUILTIN in written:
                self._add_builtin(name, written[BUILTIN], type, written, span, path)
            return
        around, self._cursor = self._cursor, written[LOCATION] if LOCATION in written else self._cursor
        for word, home in _NOT_FOR_STRUCTS if isinstance(innermost(type), Struct) else ():
            if word in written:
                self._refuse(f"`{word}` stands on one {home}, not on a struct", written.spans[word])
        if isinstance(type, Struct):
            for field in type.fields:
                is_named = LOCATION in field.attributes or BUILTIN in field.attributes
                if is_named or type.mode.numbers_fields or self._cursor is not None:
                    inner = f"{name}.{field.name}" if name else field.name
                    self._add(inner, field.type, field.attributes, field.span, (*path, field), (*outer, written))
        elif isinstance(type, Array) and isinstance(innermost(type), Struct):
            if type.length > limits.LOCATIONS:
                raise self.session.over_limit("this takes more locations than", limits.LOCATIONS, span)
            for index in range(type.length):
                self._add(f"{name}[{index}]", type.element, Attributes(), span, (*path, index), (*outer, written))
        else:
            with suppress(Reported):
                self._add_located(StageVariable(name, type, span, written, self._parameter, path), (*outer, written))
        if around is None:
            self._cursor = None

    def _add_builtin(
        self, name: str, builtin: Builtin, type: Type, written: Attributes, span: Span, path: tuple[Field | int, ...]
    ) -> None:
        if self.stage not in (builtin.input_of if self.is_input else builtin.output_of):
            if path and isinstance(path[-1], Field):
                self.skipped.append(path[-1])
            else:
                self.session.error("wrong-stage", f"`{builtin}` is no {self.role}", written.spans[BUILTIN])
            return
        if type not in builtin.types:
            if isinstance(type, Array) and type.element in builtin.types:
                self._refuse(f"the {self.stage.title} stage has only one `{builtin}`", span)
            return  # Any other type has had its error from the checker.
        is_per_vertex = builtin.is_per_vertex
        if builtin is POSITION and self.stage is FRAGMENT:
            builtin = FRAG_COORD
        variable = StageVariable(name, type, span, written, self._parameter, path, builtin)
        variable.is_patch = builtin.is_per_patch
        if self.stage is MESH and not self.is_input:
            if is_per_vertex == self._is_primitive:
                self._refuse(
                    f"`{builtin}` belongs to each {'vertex' if is_per_vertex else 'primitive'} of a mesh", span
                )
            variable.is_per_primitive, is_per_vertex = self._is_primitive, True
        for other in [] if self.is_input else self.variables:
            if other.builtin is builtin:
                related = [(other.span, "it is here too")]
                self.session.error("invalid-interface", f"`{builtin}` is written twice", span, related=related)
        with suppress(Reported):
            self._append(variable, is_per_vertex)

    def _add_located(self, variable: StageVariable, written: tuple[Attributes, ...]) -> None:
        type, span, scalar = variable.located_type, variable.span, innermost(variable.type).scalar
        if not self.stage.is_graphics or (self.stage.is_meshing and self.is_input):
            help = "add `[builtin(...)]`"
            help += (
                ", or `inout` for the payload" * self.stage.takes_payload
                + ", or `[hit_attribute]`" * self.stage.takes_hit_attribute
            )
            raise self._refuse(f"the only inputs of the {self.stage.title} stage are builtins", span, help)
        is_attribute = self.stage is VERTEX and self.is_input
        if scalar is None or scalar is BOOL or scalar.bits == 8 or (is_attribute and scalar in (I64, U64)):
            is_wide = scalar is None or scalar.bits == 64
            raise self._refuse(f"an {self.role} cannot be `{type}`", span, f"pass a `{'uvec2' if is_wide else 'u32'}`")
        self._check_frequency(variable, written)
        if self.is_target and (scalar.bits == 64 or isinstance(innermost(type), Matrix)):
            raise self._refuse(f"a colour target cannot be `{type}`", span)
        variable.location = self._cursor
        if self._cursor is not None:
            self._cursor += location_count(type)
        variable.is_patch = any(PATCH in each for each in written)
        if variable.is_patch and self.stage is not (TESS_EVAL if self.is_input else TESS_CONTROL):
            raise self._refuse(f"an {self.role} cannot be `patch`", span)

        innermost_interp = next((each for each in reversed(written) if INTERP in each), None)
        kind, sampling = innermost_interp[INTERP] if innermost_interp else (None, None)
        if not self.is_target and not is_attribute and PER_VERTEX not in variable.attributes:
            if not scalar.is_float or scalar is F64:
                if innermost_interp and kind != "flat":
                    raise self._refuse(
                        f"`{type}` cannot be interpolated", innermost_interp.spans[INTERP], "write `interp(flat)`"
                    )
                kind = "flat"
            variable.interpolation, variable.sampling = None if kind == "smooth" else kind, sampling
        self._append(variable, not variable.is_patch)

    def _check_frequency(self, variable: StageVariable, written: tuple[Attributes, ...]) -> None:
        """`per_primitive` and `per_vertex`. A struct with the first may be the primitive of a mesh too."""
        is_read, is_marked = self.stage is FRAGMENT and self.is_input, any(PER_PRIMITIVE in each for each in written)
        variable.is_per_primitive = is_marked or self._is_primitive
        if is_marked and not is_read and not self._is_primitive:
            raise self._refuse(f"an {self.role} cannot be `per_primitive` here", variable.span)
        if any(PER_VERTEX in each for each in written):
            is_triple = isinstance(variable.type, Array) and variable.type.length == 3
            if not is_read or not is_triple or is_marked or PER_VERTEX not in variable.attributes:
                message = (
                    "`per_vertex` stands on an input of the fragment stage that is an array of three numbers or vectors"
                )
                raise self._refuse(message, variable.span)

    def _append(self, variable: StageVariable, is_per_vertex: bool) -> None:
        variable.is_in_vertex_array = self.is_input and self._vertices > 0
        variable.vertices = self._vertices if is_per_vertex else 0
        if is_per_vertex and self.is_input and self.stage.takes_vertices and not self._vertices:
            assert self._parameter
            help = f"make `{self._parameter.name}` an `array[..., N]`"
            raise self._refuse(
                f"the {self.stage.title} stage has one `{variable.name}` for each vertex", variable.span, help
            )
        self.variables.append(variable)

    def number(self) -> None:
        """Claim the explicit locations, then give the rest the lowest free runs."""
        numberings = Numbering[StageVariable](), Numbering[StageVariable]()
        located = [variable for variable in self.variables if not variable.builtin]
        packed: set[StageVariable] = set()
        if any(COMPONENT in variable.attributes for variable in self.variables):
            from shaderlang.link import components

            is_between_stages = not self.is_target and not (self.stage is VERTEX and self.is_input)
            packed = components.claim(self.session, self.variables, numberings[0], is_between_stages)
        for variable in sorted(located, key=lambda variable: variable.location is None):
            count, span = location_count(variable.located_type), variable.attributes.spans.get(LOCATION, variable.span)
            numbering = numberings[variable.attributes.get(BLEND_INDEX, 0)]
            if variable.location is None:
                variable.location = numbering.take(count, variable)
            elif variable not in packed and (clash := numbering.claim(variable.location, count, variable)):
                taken = location_count(clash[1].located_type)
                related = [
                    (
                        clash[1].span,
                        f"this takes {taken} locations from {clash[1].location}" if taken > 1 else "it is taken here",
                    )
                ]
                self.session.error(
                    "location-collision", f"location {clash[0]} is already in use", span, related=related
                )
            if self.is_target and variable.location + count > MOST_TARGETS:
                self._refuse(
                    f"there are only {MOST_TARGETS} colour targets, at locations 0 to {MOST_TARGETS - 1}", span
                )
            elif count > limits.LOCATIONS or variable.location + count > 2**32:
                self.session.over_limit("this needs more locations than", limits.LOCATIONS, span)
        self._check_dual_source(located)

    def _check_dual_source(self, located: list[StageVariable]) -> None:
        for variable in located:
            span = variable.attributes.spans.get(BLEND_INDEX)
            if span and not self.is_target:
                self._refuse("`blend_index` only stands on a colour target", span)
            elif span and variable.attributes.get(BLEND_INDEX):
                others = [other.name for other in located if other.location != 0 or location_count(other.type) > 1]
                if others or len(located) != 2:
                    help = f"{quoted(others)} must be at location 0, or go" if others else None
                    self._refuse("dual-source blending takes exactly two outputs, both at location 0", span, help)
