"""A linked program: all that targets and the reflection know."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any, Literal, NamedTuple

from shaderlang.check.options import Option
from shaderlang.ir.stages import IMPLIED_ATTRIBUTES
from shaderlang.ir.tree import Function, Signature, Variable
from shaderlang.ir.types import NO_ATTRIBUTES, Attributes, Field, Type
from shaderlang.records import record
from shaderlang.source import Source, Span


@record
class StageVariable:
    """One input or output of a stage: a builtin, or a scalar, vector, matrix or array of them at a location."""

    #: The field's or parameter's, after those of the structs and arrays around it: `lights[0].color`.
    name: str
    #: For one vertex, where there are several.
    type: Type
    span: Span
    attributes: Attributes
    #: The parameter that it is part of; `None` for an output.
    parameter: Variable | None
    #: The way to it in the parameter or result; in an array of vertices, within one of them.
    path: tuple[Field | int, ...]
    builtin: str | None = None
    location: int | None = None
    #: `flat` or `no_perspective`, between stages.
    interpolation: str | None = None
    #: `centroid` or `sample`.
    sampling: str | None = None
    is_patch: bool = False
    #: Whether its parameter is an array of vertices.
    is_in_vertex_array: bool = False
    #: How many there are of it, one for each vertex of a patch or primitive; 0 for a single one.
    vertices: int = 0


@record
class VertexAttribute:
    """One location of a vertex input. A matrix or an array has several."""

    input: StageVariable
    location: int
    offset: int
    #: A key of `ir.stages.VERTEX_FORMATS`.
    format: str


@record
class VertexBuffer:
    #: The struct parameter's; empty for the buffer of the loose parameters.
    name: str
    stride: int
    rate: Literal["vertex", "instance"]
    #: How many instances share one element.
    divisor: int
    attributes: Sequence[VertexAttribute]


class BlendEquation(NamedTuple):
    """In Vulkan's words, in lower case."""

    op: str
    src: str
    dst: str


@record
class Blend:
    #: Some of the letters `rgba`.
    write_mask: str
    color: BlendEquation
    alpha: BlendEquation


@record
class Interface:
    inputs: Sequence[StageVariable]
    outputs: Sequence[StageVariable]
    #: Fields that are builtins of other stages.
    skipped: Sequence[Field]
    #: Of a vertex stage, in the order of their binding numbers.
    vertex_buffers: Sequence[VertexBuffer]
    #: Of the targets of a fragment stage that say how they blend.
    blends: Mapping[StageVariable, Blend]


@record
class EntryPoint:
    name: str
    stage: str
    function: Function
    #: All that it reaches, callees first, and so itself last.
    functions: Sequence[Function]
    interface: Interface
    #: The inputs that it reads and the outputs that it writes. The others keep their numbers, but are not in the code.
    inputs: tuple[StageVariable, ...]
    outputs: tuple[StageVariable, ...]
    #: The variables outside functions that it reaches, and where it first does.
    globals: Mapping[Variable, Span]
    #: The same for operations, by name, and for `discard`.
    operations: Mapping[str, Span]

    @property
    def attributes(self) -> Attributes:
        return self.function.signature.attributes

    @property
    def settings(self) -> dict[str, Any]:
        """Its attributes, with those that go without saying."""
        implied = dict(IMPLIED_ATTRIBUTES.get(self.stage, {}))
        if any(output.builtin == "frag_depth" for output in self.outputs):
            implied["depth_write"] = "replace"
        return implied | self.attributes


@record
class Resource:
    variable: Variable
    #: Both `None` for a push constant.
    set: int | None
    binding: int | None
    #: The attributes of its external block.
    block: Attributes = NO_ATTRIBUTES


@record
class Program:
    source: Source
    entry_points: Sequence[EntryPoint]
    #: Whether or not anything reaches them.
    resources: Mapping[Variable, Resource]
    options: Sequence[Option]
    functions: Mapping[Signature, Function]
    tests: Sequence[Signature]
