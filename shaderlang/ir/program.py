"""A program as a front end hands it to the linker: typed functions, externals and options, with no syntax."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import TypeAlias

from shaderlang.ir.attribute_values import Attributes
from shaderlang.ir.layout import Layout
from shaderlang.ir.tree import Constant, Function, Signature, Variable
from shaderlang.ir.types import Mode, Pointer, Type
from shaderlang.source import Source, Span

#: A value of an option: a constant, or for a type option the struct and the name that it was given by.
Choice: TypeAlias = Constant | tuple[str, Type]


class Option:
    def __init__(
        self,
        name: str,
        span: Span,
        type: Type | None,
        type_name: str,
        value: Choice,
        default: Choice | None,
        values: Sequence[Choice] | None,
        attributes: Attributes,
        specialization: Variable | None,
        doc: str,
    ) -> None:
        self.name = name
        self.span = span
        #: `None` for a type option, whose `type_name` is that of its interface.
        self.type = type
        self.type_name = type_name
        self.value = value
        self.default = default
        #: What "all variants" ranges over; `None` where that is not known.
        self.values = values
        self.attributes = attributes
        #: Of an option with a `constant_id` that was not set.
        self.specialization = specialization
        self.doc = doc


class External:
    """A variable of an external block, or the place that one would have if `cond` had not removed it."""

    def __init__(
        self,
        variable: Variable | None,
        type: Type | None,
        attributes: Attributes,
        span: Span,
        parts: Sequence[Variable] | None = None,
    ) -> None:
        self.variable = variable
        #: Its type, as far as that can be told of a removed one.
        self.type = type
        self.attributes = attributes
        self.span = span
        #: Of a `block[T]`, removed or not: the variables that the host binds for it, in the order of their numbers.
        self.parts = parts

    @property
    def variables(self) -> Sequence[Variable]:
        """What the host binds for it."""
        return () if self.variable is None else [self.variable] if self.parts is None else self.parts


class ExternalBlock:
    def __init__(self, attributes: Attributes, mode: Mode, externals: Sequence[External], name: str = "") -> None:
        #: The block's own, or else its module's.
        self.name = name
        self.attributes = attributes
        self.mode = mode
        self.externals = externals


class HostConstant:
    def __init__(self, name: str, value: Constant, doc: str) -> None:
        self.name = name
        self.value = value
        self.doc = doc


class HostPart:
    """What a program puts into the bindings, for the host to compute or to know."""

    def __init__(
        self,
        derivations: Mapping[Variable, Signature],
        functions: Mapping[Signature, str],
        constants: Sequence[HostConstant],
    ) -> None:
        #: For each derived buffer, a function without parameters that gives its value.
        self.derivations = derivations
        #: Those with the attribute `host`, and their `///` lines.
        self.functions = functions
        self.constants = constants


class UnlinkedProgram:
    def __init__(
        self,
        source: Source,
        functions: Mapping[Signature, Function],
        entry_points: Sequence[Signature],
        tests: Sequence[Signature] = (),
        blocks: Sequence[ExternalBlock] = (),
        options: Sequence[Option] = (),
        pointees: Mapping[Pointer, Layout] | None = None,
        host: HostPart | None = None,
    ) -> None:
        #: The main file.
        self.source = source
        #: Every function that was checked, less the statements that have errors.
        self.functions = functions
        self.entry_points = entry_points
        self.tests = tests
        #: The blocks that take binding numbers, in the order in which they do.
        self.blocks = blocks
        #: One for each name.
        self.options = options
        #: What each pointer in a buffer points at, and so on through the pointers in that.
        self.pointees = pointees or {}
        #: `None` if it has nothing for the host, as most have not.
        self.host = host
