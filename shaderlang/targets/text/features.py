"""What a shader may use and some target lacks, and where an entry point uses it."""

from __future__ import annotations

import math
from collections.abc import Callable, Hashable
from functools import lru_cache
from typing import Any

from shaderlang.ir import operations as ops
from shaderlang.ir.analysis.inventory import inventory
from shaderlang.ir.analysis.used_types import used_types
from shaderlang.ir.attribute_values import Attributes
from shaderlang.ir.attributes import (
    ALIASED,
    BLEND_INDEX,
    CAPPED,
    COHERENT,
    COMPONENT,
    CONSTANT_ID,
    DERIVATIVES,
    EARLY_FRAGMENT_TESTS,
    ENTRY,
    INTERLOCK,
    INVOCATIONS,
    PER_PRIMITIVE,
    PER_VERTEX,
    PRECISE,
    ROW_MAJOR,
    WORKGROUP,
    WORKGROUP_EXTENTS,
    Attribute,
)
from shaderlang.ir.builtins import CLIP_DISTANCE, LAYER
from shaderlang.ir.features import Feature
from shaderlang.ir.images import ImageOperands
from shaderlang.ir.operation import Family
from shaderlang.ir.stages import COMPUTE, FRAGMENT, GEOMETRY, TESS_CONTROL, TESS_EVAL, VERTEX, Stage
from shaderlang.ir.tree import Apply, Constant, Function, Place, Signature, Variable
from shaderlang.ir.types import (
    ATOMIC_SCALARS,
    F64,
    AccelerationStructure,
    Array,
    Atomic,
    BufferArray,
    Image,
    Pointer,
    RayQuery,
    SpecializedArray,
    Struct,
    Type,
    extent_of,
    indexable,
    innermost,
)
from shaderlang.link.program import EntryPoint, Program, StageVariable
from shaderlang.source import Span

HELP = {
    Feature.LOOSE_EXTERNALS: "put it in a buffer: `uniform[...]`",
    Feature.VERTEX_WRITES: "declare it `readonly`",
    Feature.FORMATLESS_READ: "name its format, as in `texture2D[f32, readonly, rgba8]`",
    Feature.FORMATLESS_WRITE: "name its format, as in `texture2D[f32, writeonly, rgba8]`",
    Feature.NESTED_ARRAYS: "use one array, or put the inner one in a struct",
    Feature.WORKGROUP_COUNT: "pass the count in a buffer",
    Feature.INTEGER_SAMPLING: "use `Fetch`",
    Feature.INFINITE_CONSTANTS: "use a large number, such as `f32.Max`",
}

#: WebGL's limits. It takes calls 256 deep, and passes add a few.
DEEPEST_STRUCT, _DEEPEST_CALL = 4, 250

_COMMON_FORMATS = "rgba32f rgba16f r32f rgba8 rgba8_snorm rgba32i rgba16i rgba8i r32i rgba32ui rgba16ui rgba8ui r32ui"
_SHAPES = {
    "1D_array": Feature.ARRAY_IMAGES_1D,
    "_cube_array": Feature.CUBE_ARRAYS,
    "2D_ms": Feature.MULTISAMPLED,
    "2D_ms_array": Feature.MULTISAMPLED_ARRAYS,
}
_DIMENSIONS = {"1D": Feature.IMAGES_1D, "buffer": Feature.TEXEL_BUFFERS, "attachment": Feature.INPUT_ATTACHMENTS}
_KINDS_OF_TYPE: dict[type, Feature] = {
    Pointer: Feature.POINTERS,
    RayQuery: Feature.RAY_QUERY,
    SpecializedArray: Feature.SPECIALIZED_SIZES,
}
_ATTRIBUTES: dict[Attribute[Any], Feature] = {
    ALIASED: Feature.ALIASED,
    CAPPED: Feature.CAPPED,
    COMPONENT: Feature.COMPONENTS,
    COHERENT: Feature.COHERENT,
    DERIVATIVES: Feature.COMPUTE_DERIVATIVES,
    INTERLOCK: Feature.INTERLOCK,
    PER_PRIMITIVE: Feature.MESH,
    PER_VERTEX: Feature.PER_VERTEX,
    ROW_MAJOR: Feature.ROW_MAJOR,
}
OF_SUBGROUPS = (Feature.SUBGROUPS, Feature.SUBGROUP_INDEX, Feature.SUBGROUP_MASKS)
_SPACES = {"primitive": Feature.LOOSE_EXTERNALS, "storage": Feature.STORAGE_BUFFERS}
#: By the words of `interp`.
QUALIFIER_FEATURES = {"no_perspective": Feature.NO_PERSPECTIVE, "sample": Feature.SAMPLE_INTERPOLATION}
#: The functions that every target with `f64` has for it.
_EXACT_ON_F64 = {ops.ABS, ops.MIN, ops.MAX, ops.CLAMP, ops.SATURATE, ops.FMA, ops.SELECT, ops.FREXP, ops.TRANSPOSE}


@lru_cache(maxsize=1024)
def struct_depth(type: Type) -> int:
    inner = innermost(type)
    return 1 + max([0, *[struct_depth(field.type) for field in inner.fields]]) if isinstance(inner, Struct) else 0


class Uses:
    """What an entry point or a part of one uses, each with the place of its first use."""

    def __init__(self, stage: Stage) -> None:
        self._stage = stage
        self.features: dict[Feature, Span] = {}
        self.types: dict[Type, Span] = {}
        #: The first `[precise]`.
        self.precise: Span | None = None
        self.subgroup_operations: list[Apply] = []
        self.image_atomics: list[Apply] = []
        #: The combined depth samplers that filter, each with whether they then compare.
        self.depth_samplers: dict[tuple[Variable, bool], Span] = {}

    def note_entry(self, entry: EntryPoint, is_lone_control: bool) -> None:
        self._settings(entry, is_lone_control)
        for io in [*entry.inputs, *entry.outputs]:
            self._include(_uses_of_part(Uses._io, io, entry.stage))
        for variable in entry.globals:
            self._include(_uses_of_part(Uses._global, variable, entry.stage))
        self.types = used_types(entry.functions)
        for found in self.types.items():
            self._include(_uses_of_part(Uses._type, found, entry.stage))
        depths: dict[Signature, int] = {}
        for function in entry.functions:
            self._include(_uses_of_part(Uses._function, function, entry.stage))
            callees = function.summary.callees
            depths[function.signature] = 1 + max([0, *[depths[callee] for callee in callees]])
            for callee, span in callees.items():
                self._note(Feature.DEEP_CALLS, span, depths[callee] >= _DEEPEST_CALL)

    def _include(self, part: Uses) -> None:
        for feature, span in part.features.items():
            self.features.setdefault(feature, span)
        for sampler, span in part.depth_samplers.items():
            self.depth_samplers.setdefault(sampler, span)
        self.precise = self.precise or part.precise
        self.subgroup_operations += part.subgroup_operations
        self.image_atomics += part.image_atomics

    def _note(self, feature: Feature | None, span: Span, applies: object = True) -> None:
        if feature and applies:
            self.features.setdefault(feature, span)

    def _attributes(self, attributes: Attributes) -> None:
        for attribute, span in attributes.spans.items():
            self._note(_ATTRIBUTES.get(attribute), span, attributes.get(attribute))
            if attribute is PRECISE:
                self.precise = self.precise or span

    def _type(self, found: tuple[Type, Span]) -> None:
        type, span = found
        for kind, feature in _KINDS_OF_TYPE.items():
            self._note(feature, span, isinstance(type, kind))
        self._note(type.scalar.feature if type.scalar else None, span)
        is_array = isinstance(type, Array) and not isinstance(type, BufferArray)
        self._note(Feature.NESTED_ARRAYS, span, is_array and isinstance(indexable(type).element, Array))
        self._note(Feature.DEEP_STRUCTS, span, struct_depth(type) > DEEPEST_STRUCT)
        if isinstance(type, Atomic):
            self._note(ATOMIC_SCALARS[type.element], span)
        for field in type.fields if isinstance(type, Struct) else ():
            self._attributes(field.attributes)

    def _settings(self, entry: EntryPoint, is_lone_control: bool) -> None:
        spans = entry.attributes.spans
        self._note(entry.stage.feature, spans[ENTRY])
        if entry.attributes.get(WORKGROUP_EXTENTS):
            self._note(Feature.SPECIALIZED_SIZES, spans[WORKGROUP])
        if entry.settings.get(INVOCATIONS, 1) > 1:
            self._note(Feature.GEOMETRY_INVOCATIONS, spans[INVOCATIONS])
        if entry.settings.get(EARLY_FRAGMENT_TESTS):
            self._note(Feature.EARLY_FRAGMENT_TESTS, spans[EARLY_FRAGMENT_TESTS])
        if entry.stage is TESS_CONTROL:
            self._note(Feature.LONE_TESS_CONTROL, spans[ENTRY], is_lone_control)
            written = [each for function in entry.functions for each in function.summary.written]
            for variable in [each for each in written if each.is_writable_resource]:
                self._note(Feature.TESS_CONTROL_WRITES, entry.globals[variable])
            for operation, span in entry.operations.items():
                self._note(Feature.TESS_CONTROL_WRITES, span, operation.writes_image)

    def _io(self, io: StageVariable) -> None:
        span, stage, is_input = io.span, self._stage, io.parameter is not None
        self._note(io.builtin.feature if io.builtin else None, span)
        if io.builtin and io.builtin.feature in OF_SUBGROUPS:
            self._subgroups(span)
        self._attributes(io.attributes)
        for word in filter(None, [io.interpolation, io.sampling]):
            self._note(QUALIFIER_FEATURES.get(word), span)
        self._note(Feature.DUAL_SOURCE, span, io.attributes.get(BLEND_INDEX))
        self._note(
            Feature.LAYER_INPUT if is_input else Feature.EARLY_LAYER,
            span,
            io.builtin is LAYER and stage is not GEOMETRY,
        )
        self._note(Feature.CLIP_INPUT, span, io.builtin is CLIP_DISTANCE and is_input)
        if innermost(io.type).scalar is F64:
            self._note(Feature.F64, span)
            self._note(Feature.F64_ATTRIBUTES if is_input and stage is VERTEX else Feature.F64_VARYINGS, span)

    def _subgroups(self, span: Span) -> None:
        self._note(Feature.SUBGROUPS, span)
        self._note(Feature.SUBGROUPS_ANYWHERE, span, self._stage not in (COMPUTE, FRAGMENT))

    def _global(self, variable: Variable) -> None:
        span, type, inner = variable.span, variable.type, innermost(variable.type)
        self._note(_SPACES.get(variable.space), span)
        self._attributes(variable.attributes)
        self._note(Feature.RAY_QUERY, span, isinstance(inner, AccelerationStructure) and not self._stage.is_ray)
        self._note(Feature.VERTEX_WRITES, span, self._stage is VERTEX and variable.is_writable_resource)
        if variable.attributes.get(CONSTANT_ID, 0) > 0xFFFF:
            self._note(Feature.LARGE_CONSTANT_IDS, variable.attributes.spans[CONSTANT_ID])
        is_real_constant = variable.space == "specialization" and isinstance(variable.initial, float)
        self._note(Feature.INFINITE_CONSTANTS, span, is_real_constant and not math.isfinite(variable.initial))
        is_array_buffer = variable.layout and isinstance(type, Array)
        self._note(Feature.DEEP_STRUCTS, span, is_array_buffer and struct_depth(type) == DEEPEST_STRUCT)
        if isinstance(type, Array) and type.is_resource:
            self._note(Feature.SPECIALIZED_COUNTS, span, extent_of(type))
            self._note(Feature.BINDLESS, span, not type.length)
            self._note(Feature.BUFFER_ARRAYS, span, isinstance(type, BufferArray))
            self._note(Feature.IMAGE_ARRAYS, span, type.length and not isinstance(type, BufferArray))
        if not isinstance(inner, Image):
            return
        self._note(_DIMENSIONS.get(inner.shape.dimension), span)
        self._note(_SHAPES.get(inner.shape.suffix), span)
        self._note(Feature.DEPTH_IMAGES_1D, span, inner.is_depth and inner.shape.dimension == "1D")
        if inner.kind == "texture":
            self._note(Feature.STORAGE_IMAGES, span)
            self._note(Feature.MULTISAMPLED_STORAGE, span, inner.shape.is_multisampled)
            self._note(Feature.CUBE_STORAGE_IMAGES, span, inner.shape.dimension == "cube")
            if not inner.format:
                self._note(Feature.FORMATLESS_WRITE if inner.access == "writeonly" else Feature.FORMATLESS_READ, span)
            else:
                self._note(Feature.RARE_FORMATS, span, inner.format not in _COMMON_FORMATS.split())
                self._note(
                    Feature.WIDE_READ_WRITE, span, inner.access == "readwrite" and not inner.format.startswith("r32")
                )

    def _function(self, function: Function) -> None:
        self._attributes(function.signature.attributes)
        nodes = inventory(function)
        for application in nodes.applications:
            self._application(application)
        for place in nodes.indexed_places:
            is_buffer = isinstance(place.root.type, BufferArray)
            self._note(Feature.BUFFER_INDEX, place.span, is_buffer and not isinstance(place.path[0], Constant))
        for declaration in nodes.declarations:
            self._attributes(declaration.variable.attributes)

    def _application(self, node: Apply) -> None:
        operation = node.operation
        for feature in operation.features:
            self._note(feature, node.span)
        if Feature.SUBGROUPS in operation.features:
            self._subgroups(node.span)
            self.subgroup_operations.append(node)
        is_inexact = operation is ops.REMAINDER or (operation.family is Family.MATH and operation not in _EXACT_ON_F64)
        self._note(Feature.F64_FUNCTIONS, node.span, is_inexact and node.arguments[0].type.scalar is F64)
        if operation.family is Family.IMAGE:
            self._image(node)

    def _image(self, node: Apply) -> None:
        operands, method, span = ImageOperands(node), node.operation, node.span
        image, sampler, arguments = operands.type, operands.sampler, operands.arguments
        if method in ops.IMAGE_ATOMICS:
            self.image_atomics.append(node)
        self._note(Feature.IMAGE_INDEX, span, _is_indexed(operands.image))
        self._note(Feature.SAMPLER_INDEX, span, sampler and _is_indexed(sampler))
        self._note(
            Feature.INTEGER_SAMPLING,
            span,
            method.takes_sampler and method not in (ops.GATHER, ops.QUERY_LEVEL) and not image.component.is_float,
        )
        asks_level = (method.takes_sampler and len(arguments) > 1) or method is ops.QUERY_LEVEL
        self._note(Feature.LEVELS_1D, span, image.shape.dimension == "1D" and asks_level)
        self._note(
            Feature.CUBE_ARRAY_LEVEL, span, image.shape.suffix == "_cube_array" and method is ops.COMPARE_LEVEL_ZERO
        )
        self._note(Feature.GATHER_OFFSET, span, operands.has_run_time_offset)
        is_comparison = "reference" in arguments
        self._note(Feature.DEPTH_SAMPLING, span, image.is_depth and method.takes_sampler and not is_comparison)
        if image.is_depth and method.takes_sampler and not sampler:
            self.depth_samplers.setdefault((operands.image.root, is_comparison), span)
        is_array_compare = method is ops.COMPARE and image.shape.suffix == "2D_array"
        self._note(Feature.ARRAY_COMPARE_OFFSET, span, is_array_compare and "offset" in arguments)


def uses_of(program: Program, entry: EntryPoint) -> Uses:
    is_lone = entry.stage is TESS_CONTROL and all(each.stage is not TESS_EVAL for each in program.entry_points)
    return _uses_of_entry(entry, is_lone)


# Variants share many entry points and nearly all their parts, and so each is searched once.


@lru_cache(maxsize=256)
def _uses_of_entry(entry: EntryPoint, is_lone_control: bool) -> Uses:
    uses = Uses(entry.stage)
    uses.note_entry(entry, is_lone_control)
    return uses


@lru_cache(maxsize=2048)
def _uses_of_part(search: Callable[[Uses, Any], None], part: Hashable, stage: Stage) -> Uses:
    uses = Uses(stage)
    search(uses, part)
    return uses


def _is_indexed(place: Place) -> bool:
    return not all(isinstance(step, Constant) for step in place.path)
