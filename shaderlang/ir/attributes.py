"""The table of attributes. One row holds all that the checker, the editor and the reflection know of an attribute."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, Final, Generic, Literal, TypeVar

from shaderlang.diagnostics import WARNINGS, Blame
from shaderlang.ir.attribute_forms import (
    Blend,
    BuiltinName,
    Choices,
    Condition,
    Flag,
    Form,
    Interpolation,
    Marker,
    NamedValues,
    Number,
    Reals,
    Site,
    Sizes,
    Stages,
    Text,
    Texts,
    Version,
    Warnings,
    Word,
    Words,
)
from shaderlang.ir.builtins import BUILTINS
from shaderlang.ir.stages import (
    FRAGMENT,
    GEOMETRY,
    INPUT_PRIMITIVES,
    MESH,
    MOST_PATCH_VERTICES,
    STAGE_WORDS,
    TESS_CONTROL,
    TESS_EVAL,
    VERTEX,
    Ability,
    Stage,
    stages_with,
)
from shaderlang.ir.vertex_formats import VERTEX_FORMATS

if TYPE_CHECKING:
    from shaderlang.ir.tree import Value

T = TypeVar("T")

Unrolling = Literal["always", "hint", "never"]

#: The attributes that a shader can write, by name.
ATTRIBUTES: Final[dict[str, Attribute[Any]]] = {}


class Attribute(Generic[T]):
    """A row, whose values have the type `T`. One that has sites enters `ATTRIBUTES`; the compiler adds any other."""

    def __init__(
        self,
        name: str,
        form: Form[T],
        sites: Sequence[Site],
        help: str,
        *,
        stages: Sequence[Stage] = (),
        example: str | None = None,
        implied: T | None = None,
        key: str | None = None,
    ) -> None:
        self.name = name
        self.form = form
        self.sites = sites
        #: What the editor says of the attribute.
        self.help = help
        #: The only stages whose entry points take it, if it is a setting of entry points.
        self.stages = stages
        #: Arguments to suggest, if those stages cannot do without it.
        self.example = example
        #: Its value on those stages where it is not written.
        self.implied = implied
        #: What the reflection of an entry point calls it.
        self.key = key
        if sites:
            ATTRIBUTES[name] = self

    def __repr__(self) -> str:
        return self.name


def words_of(name: str) -> Sequence[str]:
    """The bare words that the attribute of this name takes, if there is one."""
    return ATTRIBUTES[name].form.words if name in ATTRIBUTES else ()


def _words(words: str, **synonyms: str) -> Word[str]:
    return Word({word: word for word in words.split()} | synonyms)


_UNROLLINGS: Final[dict[str, Unrolling]] = {"always": "always", "hint": "hint", "never": "never"}
_COMPARISONS: Final = _words(
    "never less equal less_or_equal greater not_equal greater_or_equal always",
    less_equal="less_or_equal",
    greater_equal="greater_or_equal",
)
_STENCIL_OPS: Final = _words(
    "keep zero replace increment_and_clamp decrement_and_clamp invert increment_and_wrap decrement_and_wrap"
)
_STENCIL: Final = Words({"compare": _COMPARISONS} | dict.fromkeys(["pass", "fail", "depth_fail"], _STENCIL_OPS))
_CONDITIONAL: Final = [
    Site.CONSTANT,
    Site.ALIAS,
    Site.STRUCT,
    Site.FIELD,
    Site.EXTERNAL,
    Site.FUNCTION,
    Site.ENUM,
    Site.INTERFACE,
    Site.IMPL,
    Site.VARIABLE,
    Site.SHARED,
    Site.PIPELINE,
    Site.PARAMETER,
    Site.MEMBER,
]
_ANYWHERE: Final = [
    *_CONDITIONAL,
    Site.MODULE,
    Site.IMPORT,
    Site.OPTION,
    Site.BLOCK,
    Site.LOCAL,
    Site.METHOD,
    Site.LOOP,
]
_EXPORTABLE: Final = [
    Site.CONSTANT,
    Site.ALIAS,
    Site.STRUCT,
    Site.FUNCTION,
    Site.ENUM,
    Site.INTERFACE,
    Site.OPTION,
    Site.BLOCK,
    Site.PIPELINE,
    Site.IMPORT,
    Site.VARIABLE,
    Site.SHARED,
]
_IO: Final = [Site.FIELD, Site.PARAMETER, Site.RESULT]
_STATE: Final = [Site.PIPELINE, Site.FUNCTION]

# Modules and declarations

NZSL_VERSION: Final = Attribute("nzsl_version", Version(), [Site.MODULE], "Keeps the rules of that version of NZSL.")
AUTHOR: Final = Attribute("author", Text(), [Site.MODULE], "Who wrote the module.")
DESC: Final = Attribute("desc", Text(), [Site.MODULE], "What the module is for.")
LICENSE: Final = Attribute("license", Text(), [Site.MODULE], "The module's licence.")
FEATURE: Final = Attribute(
    "feature",
    _words("float64 primitive_externals texture1D"),
    [Site.MODULE],
    "Names an NZSL feature. It has no effect: capabilities follow from use.",
)
ALLOW: Final = Attribute("allow", Warnings(WARNINGS), _ANYWHERE, "Silences the named warnings here.")
COND: Final = Attribute(
    "cond",
    Condition(),
    [*_CONDITIONAL, Site.BLOCK, Site.METHOD, Site.STAGE],
    "Removes the item unless the constant condition holds.",
)
EXPORT: Final = Attribute("export", Flag(), _EXPORTABLE, "Lets other modules import the item, or all that it imports.")
TAG: Final = Attribute(
    "tag", Text(), [Site.STRUCT, Site.FIELD, Site.EXTERNAL, Site.BLOCK], "A label for the reflection."
)
META: Final = Attribute(
    "meta",
    NamedValues(),
    [Site.FIELD, Site.PARAMETER, Site.OPTION, Site.EXTERNAL],
    "Named constants and strings, passed on to the reflection.",
)
UNROLL: Final = Attribute(
    "unroll", Word(_UNROLLINGS, default="always"), [Site.LOOP], "Asks the target to unroll the loop, or not to."
)
HOST: Final = Attribute(
    "host", Marker(), [Site.FUNCTION, Site.CONSTANT], "Puts the function or the constant into the bindings."
)
OPERATOR: Final = Attribute(
    "operator", Text(), [Site.METHOD], "Gives the method's type an operator: `+`, `-`, `*`, `/`, `%` or `==`."
)
TEST: Final = Attribute("test", Marker(), [Site.FUNCTION], "Makes the function a test, which `shc test` runs.")

# Functions that stand for an instruction

SPIRV: Final = Attribute("spirv", Text(), [Site.FUNCTION], "Makes a function without a body one SPIR-V instruction.")
CAPABILITY: Final = Attribute("capability", Texts(), [Site.FUNCTION], "More capabilities for a `spirv` function.")
EXTENSION: Final = Attribute("extension", Texts(), [Site.FUNCTION], "More extensions for a `spirv` function.")
PURE: Final = Attribute(
    "pure", Marker(), [Site.FUNCTION], "Lets calls of a `spirv` function be merged, and dropped if unused."
)

# Numbers

_COMPUTED: Final = [Site.FUNCTION, Site.METHOD, Site.LOCAL, Site.VARIABLE]
PRECISE: Final = Attribute("precise", Marker(), _COMPUTED, "Forbids contraction and reassociation of what computes it.")
MEDIUMP: Final = Attribute(
    "mediump", Marker(), [*_COMPUTED, *_IO, Site.EXTERNAL], "Permits less precision, on SPIR-V and GLSL ES."
)
UNINITIALIZED: Final = Attribute(
    "uninitialized", Marker(), [Site.LOCAL], "Leaves the variable without a value until it is written."
)

# Buffers and options

LAYOUT: Final = Attribute(
    "layout", _words("std140 std430 scalar"), [Site.STRUCT], "The rule that places the fields in a buffer."
)
SET: Final = Attribute("set", Number(), [Site.BLOCK, Site.EXTERNAL], "The descriptor set.")
BINDING: Final = Attribute("binding", Number(), [Site.EXTERNAL], "The binding number, within its set.")
AUTO_BINDING: Final = Attribute(
    "auto_binding", Flag(), [Site.BLOCK], "Whether externals without a `binding` take the lowest free one."
)
STAGE_FLAGS: Final = Attribute(
    "stages", Stages(STAGE_WORDS), [Site.BLOCK], "The stages that the layout gives its externals, whichever read them."
)
SEALED: Final = Attribute("sealed", Marker(), [Site.BLOCK], "Keeps every other block out of its set.")
DYNAMIC: Final = Attribute("dynamic", Marker(), [Site.EXTERNAL], "Binds the buffer with a dynamic offset.")
ALIASED: Final = Attribute(
    "aliased",
    Word({"alike": "alike", "any": "any"}, default="alike"),
    [Site.EXTERNAL],
    "Lets it share its binding with others of its descriptor type, or of `any`, whose writes it sees.",
)
COHERENT: Final = Attribute(
    "coherent", Marker(), [Site.EXTERNAL], "Makes its writes reach other workgroups, in the order of `memory_fence()`."
)
ATTACHMENT_INDEX: Final = Attribute(
    "attachment_index", Number(), [Site.EXTERNAL], "Which of the subpass's input attachments it is."
)
ROW_MAJOR: Final = Attribute(
    "row_major", Marker(), [Site.FIELD], "Stores a matrix in a buffer row by row. `m[i]` is still a column."
)
CAPPED: Final = Attribute(
    "capped",
    Marker(),
    [Site.FIELD],
    "Promises that a specialised length stays within its default, so fields may follow.",
)
VALUES: Final = Attribute("values", Choices(), [Site.OPTION], "The values that the option may have.")
REQUIRES: Final = Attribute(
    "requires", Condition(), [Site.OPTION], "The option may differ from its default only where the condition holds."
)
CONSTANT_ID: Final = Attribute(
    "constant_id", Number(), [Site.OPTION], "Makes the option a specialisation constant, unless it is set."
)

# Inputs and outputs

LOCATION: Final = Attribute("location", Number(), _IO, "The location of an input or an output.")
COMPONENT: Final = Attribute(
    "component", Number(0, 3), _IO, "Where it starts among the four components of its location, which others may share."
)
BUILTIN: Final = Attribute(
    "builtin", BuiltinName(BUILTINS), _IO, "Makes this a value that the pipeline itself gives or takes."
)
INTERP: Final = Attribute(
    "interp",
    Interpolation(["flat", "no_perspective", "smooth"], ["centroid", "sample"]),
    _IO,
    "How the value is interpolated across a primitive.",
)
BLEND_INDEX: Final = Attribute(
    "blend_index", Number(0, 1), _IO, "Which of the two sources of dual-source blending this is."
)
INVARIANT: Final = Attribute(
    "invariant", Marker(), _IO, "Makes equal computations give the very same position in every shader."
)
PATCH: Final = Attribute("patch", Marker(), _IO, "One value for the whole patch, not one for each vertex.")
PER_PRIMITIVE: Final = Attribute(
    "per_primitive", Marker(), _IO[:2], "Reads what a mesh stage has written for the whole primitive."
)
PER_VERTEX: Final = Attribute(
    "per_vertex", Marker(), _IO[:2], "Reads the values of the three vertices, as an array, not interpolated."
)
HIT_ATTRIBUTE: Final = Attribute(
    "hit_attribute", Marker(), [Site.PARAMETER], "Takes what `report_hit` was given, or a triangle's two barycentrics."
)
FORMAT: Final = Attribute(
    "format",
    _words(" ".join(VERTEX_FORMATS)),
    [Site.FIELD, Site.PARAMETER],
    "How the attribute is stored in its vertex buffer.",
)
OFFSET: Final = Attribute(
    "offset",
    Number(0, 2**31),
    [Site.FIELD, Site.PARAMETER],
    "Where it starts in its buffer or vertex buffer, in bytes.",
)
STRIDE: Final = Attribute(
    "stride", Number(0, 2**31), [Site.PARAMETER], "The distance between the elements of the vertex buffer, in bytes."
)
PER_INSTANCE: Final = Attribute(
    "per_instance",
    Number(1, default=1),
    [Site.PARAMETER],
    "Advances the vertex buffer once for each instance, or for every N.",
)
BLEND: Final = Attribute(
    "blend",
    Blend(),
    [Site.FIELD, Site.RESULT],
    "How the target blends, as an expression over `src`, `src1`, `dst` and `blend_constant`.",
)

# Entry points, in the order in which the reflection lists their settings

ENTRY: Final = Attribute("entry", Word(STAGE_WORDS), [Site.FUNCTION], "Makes the function an entry point of a stage.")
WORKGROUP: Final = Attribute(
    "workgroup",
    Sizes(),
    [Site.FUNCTION],
    "The size of a workgroup, in one to three dimensions.",
    stages=stages_with(Ability.WORKGROUP),
    example="64",
    key="workgroup",
)
DERIVATIVES: Final = Attribute(
    "derivatives",
    _words("quads linear"),
    [Site.FUNCTION],
    "Gives a workgroup derivatives, among each 2x2 invocations or each four in a row.",
    stages=stages_with(Ability.WORKGROUP),
    key="derivatives",
)
DEPTH_WRITE: Final = Attribute(
    "depth_write",
    _words("replace greater less unchanged"),
    [Site.FUNCTION, Site.STAGE],
    "How the written `frag_depth` relates to the interpolated depth.",
    stages=[FRAGMENT],
    key="depth_write",
)
EARLY_FRAGMENT_TESTS: Final = Attribute(
    "early_fragment_tests",
    Flag(),
    [Site.FUNCTION, Site.STAGE],
    "Runs the depth and stencil tests before the shader.",
    stages=[FRAGMENT],
    key="early_fragment_tests",
)
EARLY_DISCARD: Final = Attribute(
    "early_discard",
    Flag(),
    [Site.FUNCTION, Site.STAGE],
    "Ends a pixel at its `discard`, which leaves its neighbours' later derivatives undefined.",
    stages=[FRAGMENT],
)
INTERLOCK: Final = Attribute(
    "interlock",
    _words("pixel_ordered pixel_unordered sample_ordered sample_unordered"),
    [Site.FUNCTION, Site.STAGE],
    "Which fragments take turns between `begin_interlock()` and `end_interlock()`, and whether in their order.",
    stages=[FRAGMENT],
    key="interlock",
)
OUTPUT_VERTICES: Final = Attribute(
    "output_vertices",
    Number(1, MOST_PATCH_VERTICES),
    [Site.FUNCTION],
    "The number of vertices of an output patch.",
    stages=[TESS_CONTROL],
    example="3",
    key="output_vertices",
)
DOMAIN: Final = Attribute(
    "domain",
    _words("triangles quads isolines"),
    [Site.FUNCTION],
    "The shape that is tessellated.",
    stages=[TESS_EVAL],
    example="triangles",
    key="domain",
)
SPACING: Final = Attribute(
    "spacing",
    _words("equal fractional_even fractional_odd"),
    [Site.FUNCTION],
    "How tessellated edges are divided.",
    stages=[TESS_EVAL],
    implied="equal",
    key="spacing",
)
WINDING: Final = Attribute(
    "winding",
    _words("ccw cw"),
    [Site.FUNCTION],
    "The winding of tessellated triangles.",
    stages=[TESS_EVAL],
    implied="ccw",
    key="winding",
)
POINT_MODE: Final = Attribute(
    "point_mode",
    Flag(),
    [Site.FUNCTION],
    "Makes a point of each tessellated vertex, in place of lines or triangles.",
    stages=[TESS_EVAL],
    key="point_mode",
)
INPUT: Final = Attribute(
    "input",
    _words(" ".join(INPUT_PRIMITIVES)),
    [Site.FUNCTION],
    "The primitive that a geometry stage takes.",
    stages=[GEOMETRY],
    example="triangles",
    key="input_primitive",
)
OUTPUT: Final = Attribute(
    "output",
    _words("points line_strip triangle_strip lines triangles"),
    [Site.FUNCTION],
    "The primitive that a geometry or mesh stage emits.",
    stages=[GEOMETRY, MESH],
    example="triangle_strip",
    key="output_primitive",
)
MAX_VERTICES: Final = Attribute(
    "max_vertices",
    Number(1),
    [Site.FUNCTION],
    "The most vertices that a geometry or mesh stage emits.",
    stages=[GEOMETRY, MESH],
    example="3",
    key="max_vertices",
)
MAX_PRIMITIVES: Final = Attribute(
    "max_primitives",
    Number(1),
    [Site.FUNCTION],
    "The most primitives that a mesh stage emits.",
    stages=[MESH],
    example="1",
    key="max_primitives",
)
INVOCATIONS: Final = Attribute(
    "invocations",
    Number(1),
    [Site.FUNCTION],
    "How often a geometry stage runs for each primitive.",
    stages=[GEOMETRY],
    implied=1,
    key="invocations",
)

# Fixed-function state, which the vertex or mesh stage carries for its pipeline

CULL: Final = Attribute(
    "cull", _words("none front back"), _STATE, "Which faces are not drawn.", stages=[VERTEX, MESH], key="cull"
)
FRONT_FACE: Final = Attribute(
    "front_face",
    _words("ccw cw"),
    _STATE,
    "The winding of triangles that face the viewer.",
    stages=[VERTEX, MESH],
    key="front_face",
)
DEPTH_TEST: Final = Attribute(
    "depth_test",
    _COMPARISONS,
    _STATE,
    "The comparison that a fragment's depth must pass.",
    stages=[VERTEX, MESH],
    key="depth_test",
)
TOPOLOGY: Final = Attribute(
    "topology",
    _words(
        "point_list line_list line_strip triangle_list triangle_strip triangle_fan line_list_with_adjacency "
        "line_strip_with_adjacency triangle_list_with_adjacency triangle_strip_with_adjacency patch_list"
    ),
    _STATE,
    "How vertices make primitives.",
    stages=[VERTEX],
    key="topology",
)
DEPTH_STORE: Final = Attribute(
    "depth_store",
    Flag(),
    _STATE,
    "Whether fragments that pass write their depth.",
    stages=[VERTEX, MESH],
    key="depth_store",
)


def _state(name: str, form: Form[T], help: str) -> Attribute[T]:
    return Attribute(name, form, _STATE, help, stages=[VERTEX, MESH], key=name)


DEPTH_BIAS: Final = _state(
    "depth_bias", Reals(["constant", "slope"]), "Adds to each depth: a constant, and a factor of the triangle's slope."
)
DEPTH_CLAMP: Final = _state("depth_clamp", Flag(), "Clamps depth to the viewport's range, in place of clipping by it.")
STENCIL: Final = _state(
    "stencil", _STENCIL, "The stencil test, and what is stored if it passes, if it fails, and if the depth test fails."
)
STENCIL_BACK: Final = _state("stencil_back", _STENCIL, "The `stencil` of back faces, where that differs.")
ALPHA_TO_COVERAGE: Final = _state(
    "alpha_to_coverage", Flag(), "Turns the first target's alpha into the share of samples that a fragment covers."
)
POLYGON_MODE: Final = _state(
    "polygon_mode", _words("fill line point"), "Draws triangles whole, or their edges or corners."
)

#: The attributes that are for the entry points of certain stages.
ENTRY_SETTINGS: Final = [attribute for attribute in ATTRIBUTES.values() if attribute.stages]

# Added by the compiler

PIPELINE: Final = Attribute("pipeline", Text(), [], "The pipeline block that an entry point was made from.")
BLAME: Final[Attribute[Blame]] = Attribute(
    "blame", Form(), [], "For an entry point of a pipeline that was given types, where its errors point first."
)
WORKGROUP_EXTENTS: Final[Attribute[Sequence[Value]]] = Attribute(
    "workgroup_extents", Form(), [], "The three `u32`s of a `workgroup` that has specialisation constants in it."
)
PADDED_SIZE: Final = Attribute(
    "size", Number(), [], "The bytes that a field of a host-layout struct takes, with padding."
)
