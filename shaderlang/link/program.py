"""A linked program: all that targets and the reflection know."""

from collections.abc import Mapping, Sequence
from typing import Any, Literal, NamedTuple

from shaderlang.ir.attribute_values import NO_ATTRIBUTES, Attributes
from shaderlang.ir.attributes import (
    ATTRIBUTES,
    COMPONENT,
    DEPTH_WRITE,
    HIT_ATTRIBUTE,
    INTERLOCK,
    PER_VERTEX,
    PIPELINE,
    TOPOLOGY,
    WORKGROUP,
    WORKGROUP_EXTENTS,
)
from shaderlang.ir.builtins import FRAG_DEPTH, POINT_SIZE, Builtin
from shaderlang.ir.layout import Layout
from shaderlang.ir.operation import Operation
from shaderlang.ir.operations import BEGIN_INTERLOCK
from shaderlang.ir.program import HostPart, Option
from shaderlang.ir.stages import MESH, VERTEX_DRAW, Stage
from shaderlang.ir.tree import Constant, Function, Signature, Value, Variable
from shaderlang.ir.types import U32, Array, Field, Pointer, Type
from shaderlang.native import mypyc_attr
from shaderlang.source import Source, Span

_IMPLIED = [attribute for attribute in ATTRIBUTES.values() if attribute.implied is not None]


class StageVariable:
    """One input or output of a stage: a builtin, or a scalar, vector, matrix or array of them at a location."""

    def __init__(
        self,
        name: str,
        type: Type,
        span: Span,
        attributes: Attributes,
        parameter: Variable | None,
        path: tuple[Field | int, ...],
        builtin: Builtin | None = None,
        location: int | None = None,
        interpolation: str | None = None,
        sampling: str | None = None,
        is_patch: bool = False,
        is_in_vertex_array: bool = False,
        vertices: int = 0,
        is_per_primitive: bool = False,
    ) -> None:
        #: The field's or parameter's, after those of the structs and arrays around it: `lights[0].color`.
        self.name = name
        #: For one vertex, where there are several.
        self.type = type
        self.span = span
        self.attributes = attributes
        #: The parameter that it is part of; `None` for an output.
        self.parameter = parameter
        #: The way to it in the parameter or result; in an array of vertices, within one of them. That of an output of a
        #: mesh starts with the field `vertices` or `primitives`.
        self.path = path
        self.builtin = builtin
        self.location = location
        #: `flat` or `no_perspective`, between stages.
        self.interpolation = interpolation
        #: `centroid` or `sample`.
        self.sampling = sampling
        self.is_patch = is_patch
        #: Whether its parameter is an array of vertices.
        self.is_in_vertex_array = is_in_vertex_array
        #: How many there are of it, one for each vertex of a patch or primitive; 0 for a single one.
        self.vertices = vertices
        #: Whether a mesh stage gives it to each primitive. Then `vertices` counts those.
        self.is_per_primitive = is_per_primitive

    @property
    def position(self) -> tuple[int | None, int]:
        """Its location and its first component, by which stages are matched."""
        return self.location, self.attributes.get(COMPONENT, 0)

    @property
    def located_type(self) -> Type:
        """What takes its locations. A `per_vertex` input is an array of three of that."""
        return self.type.element if PER_VERTEX in self.attributes and isinstance(self.type, Array) else self.type


class VertexAttribute:
    """One location of a vertex input. A matrix or an array has several."""

    def __init__(self, input: StageVariable, location: int, offset: int, format: str) -> None:
        self.input = input
        self.location = location
        self.offset = offset
        #: A key of `ir.vertex_formats.VERTEX_FORMATS`.
        self.format = format


class VertexBuffer:
    def __init__(
        self,
        name: str,
        stride: int,
        rate: Literal["vertex", "instance"],
        divisor: int,
        attributes: Sequence[VertexAttribute],
    ) -> None:
        #: The struct parameter's; empty for the buffer of the loose parameters.
        self.name = name
        self.stride = stride
        self.rate = rate
        #: How many instances share one element.
        self.divisor = divisor
        self.attributes = attributes


class BlendEquation(NamedTuple):
    """In Vulkan's words, in lower case."""

    op: str
    src: str
    dst: str


class Blend:
    def __init__(self, write_mask: str, color: BlendEquation, alpha: BlendEquation) -> None:
        #: Some of the letters `rgba`.
        self.write_mask = write_mask
        self.color = color
        self.alpha = alpha


class StageIo:
    def __init__(
        self,
        inputs: Sequence[StageVariable],
        outputs: Sequence[StageVariable],
        skipped: Sequence[Field],
        vertex_buffers: Sequence[VertexBuffer],
        blends: Mapping[StageVariable, Blend],
    ) -> None:
        self.inputs = inputs
        self.outputs = outputs
        #: Fields that are builtins of other stages.
        self.skipped = skipped
        #: Of a vertex stage, in the order of their binding numbers.
        self.vertex_buffers = vertex_buffers
        #: Of the targets of a fragment stage that say how they blend.
        self.blends = blends


class EntryPoint:
    def __init__(
        self,
        name: str,
        stage: Stage,
        function: Function,
        functions: Sequence[Function],
        io: StageIo,
        inputs: tuple[StageVariable, ...],
        outputs: tuple[StageVariable, ...],
        globals: Mapping[Variable, Span],
        operations: Mapping[Operation, Span],
        as_written: "EntryPoint | None" = None,
    ) -> None:
        self.name = name
        self.stage = stage
        self.function = function
        #: All that it reaches, callees first, and so itself last.
        self.functions = functions
        self.io = io
        #: The inputs that it reads and the outputs that it writes. The others keep their numbers, but have no code.
        self.inputs = inputs
        self.outputs = outputs
        #: The variables outside functions that it reaches, and where it first does.
        self.globals = globals
        #: The same for operations, `discard` among them.
        self.operations = operations
        self._as_written = as_written

    @property
    def as_written(self) -> "EntryPoint":
        """The entry point with its dead calls and branches. Errors, slots and versions go by this one."""
        return self._as_written or self

    @property
    def attributes(self) -> Attributes:
        return self.function.signature.attributes

    @property
    def workgroup_extents(self) -> Sequence[Value]:
        """The three sizes of its workgroup as `u32`s, which may be made of specialisation constants."""
        return self.attributes.get(WORKGROUP_EXTENTS) or [Constant(U32, size) for size in self.attributes[WORKGROUP]]

    @property
    def payload(self) -> Variable | None:
        """The `inout` parameter of a ray stage."""
        return next((each for each in self.function.signature.parameters if each.mode == "inout"), None)

    @property
    def hit_attribute(self) -> Variable | None:
        return next((each for each in self.function.signature.parameters if HIT_ATTRIBUTE in each.attributes), None)

    @property
    def lacks_point_size(self) -> bool:
        """Whether it is a vertex stage that draws points, and does not say how large."""
        draws_points = self.attributes.get(TOPOLOGY) == "point_list"
        return draws_points and not any(output.builtin is POINT_SIZE for output in self.outputs)

    @property
    def settings(self) -> Attributes:
        """Its attributes, with those that go without saying."""
        implied = Attributes()
        for attribute in _IMPLIED:
            if self.stage in attribute.stages:
                implied.add(attribute, attribute.implied)
        if any(output.builtin is FRAG_DEPTH for output in self.outputs):
            implied.add(DEPTH_WRITE, "replace")
        if BEGIN_INTERLOCK in self.operations:
            implied.add(INTERLOCK, "pixel_ordered")
        return Attributes(implied, self.attributes)


@mypyc_attr(serializable=True)
class Resource:
    def __init__(
        self,
        variable: Variable,
        set: int | None,
        binding: int | None,
        block: Attributes = NO_ATTRIBUTES,
        block_name: str = "",
        pins: Mapping[str, int] | None = None,
    ) -> None:
        self.variable = variable
        #: Both `None` for a push constant and a shader record.
        self.set = set
        self.binding = binding
        #: The attributes of its external block.
        self.block = block
        #: The name of that block, or of its module if it has none.
        self.block_name = block_name
        #: The slots that a binding model has given it on one target, by the name of their table.
        self.pins = pins or {}


@mypyc_attr(serializable=True)
class Program:
    def __init__(
        self,
        source: Source,
        entry_points: Sequence[EntryPoint],
        resources: Mapping[Variable, Resource],
        options: Sequence[Option],
        functions: Mapping[Signature, Function],
        tests: Sequence[Signature],
        pointees: Mapping[Pointer, Layout] | None = None,
        host: HostPart | None = None,
    ) -> None:
        self.source = source
        self.entry_points = entry_points
        #: Whether or not anything reaches them.
        self.resources = resources
        self.options = options
        self.functions = functions
        self.tests = tests
        #: What each pointer in a buffer points at, and so on through the pointers in that.
        self.pointees = pointees or {}
        self.host = host
        #: The main file's module, from which a binding model learns of the other variants. The driver sets it.
        self.root: Any = None

    def feeds_rasterizer(self, entry: EntryPoint) -> bool:
        """Whether the positions that an entry point writes are the final ones. A pipeline block stands alone."""
        if PIPELINE in entry.attributes or entry.stage is MESH or not entry.stage.feeds_rasterizer:
            return entry.stage.feeds_rasterizer
        present = {each.stage for each in self.entry_points}
        return entry.stage is [stage for stage in VERTEX_DRAW if stage.feeds_rasterizer and stage in present][-1]
