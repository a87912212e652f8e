"""What a shader may use and some target lacks, and where an entry point uses it."""

from __future__ import annotations

from shaderlang.ir import tree
from shaderlang.ir.intrinsics import COMPARISONS, image_operands, samples
from shaderlang.ir.tree import Constant, Operation, Place, Statement, Value, Variable
from shaderlang.ir.types import F16, F64, Array, Image, Struct, Type, innermost
from shaderlang.ir.visitor import Traverser
from shaderlang.link.program import EntryPoint, Program, StageVariable
from shaderlang.source import Span

_BUILTINS = (
    "base_vertex base_instance draw_index view_index point_size clip_distance layer primitive_index point_coord "
    "sample_index sample_mask workgroup_count"
)

#: Each reads on from "HLSL has no", and is a row of the manual's table.
FEATURES = {
    "comp": "compute stage",
    "tessellation": "tessellation stages",
    "geom": "geometry stage",
    "geometry invocations": "geometry stage with several `invocations`",
    "lone control": "tessellation control stage without an evaluation stage in its file",
    "control writes": "writes to resources in the tessellation control stage",
    "f16": "`f16`",
    "f64": "`f64`",
    "f64 functions": "`%` or mathematical functions on `f64`",
    "f64 ports": "`f64` inputs or outputs",
    "f64 attributes": "`f64` vertex inputs",
    "nested arrays": "arrays of arrays",
    "primitive": "externals outside buffers",
    "storage": "storage buffers",
    "vertex writes": "writable resources in the vertex stage",
    "texture": "storage images",
    "formatless read": "readable storage images without a format",
    "formatless write": "write-only storage images without a format",
    "wide read-write": "`readwrite` storage images other than `r32f`, `r32i` and `r32ui`",
    "rare formats": "storage formats other than `rgba8`, `rgba16f`, `rgba32f`, `r32f` and their integer kin",
    "cube texture": "cube storage images",
    "1D": "1D images",
    "1D array": "1D array images",
    "1D depth": "1D depth images",
    "1D levels": "levels, biases, gradients or offsets on 1D images",
    "cube array": "cube array images",
    "multisampled": "multisampled images",
    "image arrays": "arrays of images or samplers",
    "image index": "run-time index into an array of images",
    "sampler index": "run-time index into an array of separate samplers",
    "non_uniform": "`non_uniform`",
    "bindless": "bindless tables",
    "integer sampling": "`Sample` methods on integer images",
    "image.Gather": "`Gather`",
    "image.Levels": "`Levels`",
    "cube array level": "`SampleDepthCompLevelZero` on cube arrays",
    "array compare offset": "`offset` when comparing with a 2D array image",
    "derivative control": "coarse or fine derivatives",
    "interpolate_at": "`interpolate_at_` functions",
    "subgroups": "subgroup operations",
    "no_perspective": "`interp(no_perspective)`",
    "sample": "`sample` interpolation",
    "dual source": "dual-source blending",
    "early_fragment_tests": "`early_fragment_tests`",
    **{builtin: f"builtin `{builtin}`" for builtin in _BUILTINS.split()},
    "early layer": "`layer` output before the geometry stage",
    "layer input": "`layer` input",
    "clip input": "`clip_distance` input",
}

HELP = {
    "primitive": "put it in a buffer: `uniform[...]`",
    "vertex writes": "declare it `readonly`",
    "formatless read": "name its format, as in `texture2D[f32, readonly, rgba8]`",
    "formatless write": "name its format, as in `texture2D[f32, writeonly, rgba8]`",
    "nested arrays": "use one array, or put the inner one in a struct",
    "workgroup_count": "pass the count in a buffer",
    "integer sampling": "use `Fetch`",
}

_COMMON_FORMATS = "rgba32f rgba16f r32f rgba8 rgba8_snorm rgba32i rgba16i rgba8i r32i rgba32ui rgba16ui rgba8ui r32ui"
_SHAPES = {"1D": "1D", "1D_array": "1D array", "_cube_array": "cube array", "2D_ms": "multisampled"}
_EXACT_ON_F64 = {
    *"+ - * / negate abs min max clamp saturate fma select bitcast pack_double2x32 unpack_double2x32 frexp".split(),
    *"product matrix*scalar scalar*matrix matrix/scalar diagonal resize transpose".split(),
    *COMPARISONS,
}


def used_features(program: Program, entry: EntryPoint) -> dict[str, Span]:
    """Keys of `FEATURES`, and others that no target lacks, each with the place of its first use."""
    return _Finder(program, entry).found


def _is_writable(variable: Variable) -> bool:
    inner = innermost(variable.type)
    access = inner.access if isinstance(inner, Image) else variable.access if variable.space == "storage" else None
    return access in ("readwrite", "writeonly")


class _Finder(Traverser):
    def __init__(self, program: Program, entry: EntryPoint) -> None:
        self.found: dict[str, Span] = {}
        self._entry = entry
        self._seen: set[Type] = set()
        self._stage(program)
        for port in [*entry.inputs, *entry.outputs]:
            self._port(port)
        for variable in entry.globals:
            self._global(variable)
        for function in entry.functions:
            for each in function.signature.parameters:
                self._type(each.type, each.span)
            self._span = function.signature.span
            self._type(function.signature.result, self._span)
            self.body(function.body)

    def _note(self, feature: str | None, span: Span, applies: object = True) -> None:
        if feature and applies:
            self.found.setdefault(feature, span)

    def _stage(self, program: Program) -> None:
        entry, spans = self._entry, self._entry.attributes.spans
        self._note("tessellation" if entry.stage.startswith("tess") else entry.stage, spans["entry"])
        if entry.settings.get("invocations", 1) > 1:
            self._note("geometry invocations", spans["invocations"])
        if entry.settings.get("early_fragment_tests"):
            self._note("early_fragment_tests", spans["early_fragment_tests"])
        if entry.stage == "tess_control":
            self._note("lone control", spans["entry"], all(it.stage != "tess_eval" for it in program.entry_points))
            written = [each for function in entry.functions for each in function.summary.written]
            for variable in filter(_is_writable, written):
                self._note("control writes", entry.globals[variable])
            if "image.Write" in entry.operations:
                self._note("control writes", entry.operations["image.Write"])

    def _port(self, port: StageVariable) -> None:
        span, stage, is_input = port.span, self._entry.stage, port.parameter is not None
        for word in (port.builtin, port.interpolation, port.sampling):
            self._note(word, span)
        self._note("subgroups", span, (port.builtin or "").startswith("subgroup"))
        self._note("dual source", span, port.attributes.get("blend_index"))
        self._note("layer input" if is_input else "early layer", span, port.builtin == "layer" and stage != "geom")
        self._note("clip input", span, port.builtin == "clip_distance" and is_input)
        if innermost(port.type).scalar is F64:
            self._note("f64", span)
            self._note("f64 attributes" if is_input and stage == "vert" else "f64 ports", span)

    def _global(self, variable: Variable) -> None:
        span, type, inner = variable.span, variable.type, innermost(variable.type)
        self._note(variable.space, span)
        self._note("vertex writes", span, self._entry.stage == "vert" and _is_writable(variable))
        self._type(type, span)
        if isinstance(type, Array) and type.is_resource:
            self._note("image arrays" if type.length else "bindless", span)
        if not isinstance(inner, Image):
            return
        self._note("1D", span, inner.shape.dimension == "1D")
        self._note(_SHAPES.get(inner.shape.suffix), span)
        self._note("1D depth", span, inner.is_depth and inner.shape.dimension == "1D")
        if inner.kind == "texture":
            self._note("texture", span)
            self._note("cube texture", span, inner.shape.dimension == "cube")
            if not inner.format:
                self._note("formatless write" if inner.access == "writeonly" else "formatless read", span)
            else:
                self._note("rare formats", span, inner.format not in _COMMON_FORMATS.split())
                self._note("wide read-write", span, inner.access == "readwrite" and not inner.format.startswith("r32"))

    def _type(self, type: Type, span: Span) -> None:
        if type in self._seen:
            return
        self._seen.add(type)
        if type.scalar in (F16, F64):
            self._note(str(type.scalar), span)
        elif isinstance(type, Array):
            self._note("nested arrays", span, isinstance(type.element, Array))
            self._type(type.element, span)
        elif isinstance(type, Struct):
            for field in type.fields:
                self._type(field.type, field.span)

    def statement(self, node: Statement) -> None:
        self._span = node.variable.span if isinstance(node, tree.Declare) else node.span
        super().statement(node)

    def value(self, node: Value) -> None:
        self._type(node.type, self._span)
        super().value(node)

    def operation(self, node: Operation) -> None:
        name, span = node.name, node.span
        self._note(name, span)
        self._note("subgroups", span, name.startswith("subgroup_"))
        self._note("interpolate_at", span, name.startswith("interpolate_at"))
        self._note("derivative control", span, name.endswith(("coarse", "fine")))
        if node.arguments and node.arguments[0].type.scalar is F64 and not name.startswith(("dd", "fwidth", "subg")):
            self._note("f64 functions", span, name not in _EXACT_ON_F64)
        if name.startswith("image."):
            self._image(node)
        super().operation(node)

    def _image(self, node: Operation) -> None:
        place, sampler, arguments = image_operands(node)
        image, method, span = place.type, node.name.removeprefix("image."), node.span
        assert isinstance(image, Image)
        self._note("image index", span, _is_indexed(place))
        self._note("sampler index", span, sampler and _is_indexed(sampler))
        self._note("integer sampling", span, samples(method) and method != "Gather" and not image.component.is_float)
        self._note("1D levels", span, image.shape.dimension == "1D" and samples(method) and len(arguments) > 1)
        self._note("cube array level", span, image.shape.suffix == "_cube_array" and method.endswith("LevelZero"))
        is_array_compare = method == "SampleDepthComp" and image.shape.suffix == "2D_array"
        self._note("array compare offset", span, is_array_compare and "offset" in arguments)


def _is_indexed(place: Place) -> bool:
    return not all(isinstance(step, Constant) for step in place.path)
