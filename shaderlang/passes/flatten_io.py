"""Flatten the inputs and outputs of each stage into scalars and vectors, of the types that the target has for them.

Metal and WGSL take nothing else between stages, and stages that are compiled apart must agree location by location.

    m: mat2 at location 3  ->  m_0: vec2 at 3, m_1: vec2 at 4

Runs straight after `lower_stage_io`, and replaces the variables that it made.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Sequence
from itertools import takewhile

from shaderlang.ir import operations as ops
from shaderlang.ir import tree
from shaderlang.ir.build import apply, assign, components, converted, declare, is_trivial, local, part, resized
from shaderlang.ir.builtins import FRAG_COORD
from shaderlang.ir.operation import Family
from shaderlang.ir.rewriter import Rewriter
from shaderlang.ir.stages import FRAGMENT
from shaderlang.ir.tree import Apply, Body, Constant, Function, Place, Statement, Value, Variable
from shaderlang.ir.types import (
    F32,
    Array,
    Matrix,
    Struct,
    Type,
    array,
    innermost,
    scalar_of,
    widened,
    without_sign,
)
from shaderlang.link.numbering import location_count
from shaderlang.link.program import StageVariable
from shaderlang.passes.module import IoVariable, LoweredStage, Module

#: What is put in the components that widening adds. A colour gets an alpha of 1.
_FILLING = (0, 0, 0, 1)


class IoConventions:
    """How a target wants inputs and outputs."""

    def __init__(
        self,
        builtin_types: Callable[[LoweredStage, StageVariable], Sequence[Type]],
        widens: Callable[[IoVariable], bool] = lambda _: False,
        has_clip_w: bool = False,
    ) -> None:
        #: The type of a builtin, or the types that its scalars are spread over.
        self.builtin_types = builtin_types
        #: Whether the variable at a location must have four components.
        self.widens = widens
        #: Whether the `w` of `frag_coord` is that of clip space, rather than one over it.
        self.has_clip_w = has_clip_w

    def native_type(self, stage: LoweredStage, source: StageVariable) -> Type:
        """The type of a builtin before it is spread over several variables."""
        types = self.builtin_types(stage, source)
        return types[0] if types and types[0].size == source.type.size > 0 else source.type


def _is_colour(io: IoVariable) -> bool:
    return io.stage is FRAGMENT and not io.is_input


def unsigned_builtin(stage: LoweredStage, source: StageVariable) -> Sequence[Type]:
    """For a target whose integer builtins have no sign."""
    return [without_sign(source.type) if source.type.scalar and source.type.scalar.is_signed else source.type]


#: Those of Metal and WGSL.
UNSIGNED_IO = IoConventions(unsigned_builtin, widens=_is_colour)


def leaves(source: StageVariable) -> Iterator[tuple[str, Type, tuple[int, ...], int]]:
    """The name, type, path and location of each scalar or vector in something that has a location."""

    def walk(type: Type, path: tuple[int, ...]) -> Iterator[tuple[Type, tuple[int, ...]]]:
        if isinstance(type, (Array, Matrix)):
            for index in range(type.length):
                yield from walk(type.element, (*path, index))
        else:
            yield type, path

    location = source.location
    assert location is not None
    for type, path in walk(source.located_type, ()):
        yield "_".join([*re.findall(r"\w+", source.name), *map(str, path)]), type, path, location
        location += location_count(type)


def flatten_io(module: Module, conventions: IoConventions) -> None:
    for stage in module.stages:
        module.rewrite_stage(stage, _flatten, conventions)


def _flatten(module: Module, stage: LoweredStage, conventions: IoConventions) -> None:
    old = set(stage.variables)
    flattener = _Flattener(module, stage, conventions)
    for function in module.functions_of(stage):
        if not old.isdisjoint(function.summary.globals):
            module.add(Function(function.signature, flattener.body(function.body)))


class _Flattener(Rewriter):
    def __init__(self, module: Module, stage: LoweredStage, conventions: IoConventions) -> None:
        self._conventions = conventions
        self._stage = stage
        self._sources: dict[Variable, StageVariable] = {}
        #: The new variables for each old one, by their paths in it.
        self._parts: dict[Variable, dict[tuple[int, ...], Variable]] = {}
        old, stage.variables = stage.variables, []
        for variable in old:
            whole = module.io_variables[variable]
            assert whole.source
            source = self._sources[variable] = whole.source
            made = self._parts[variable] = {}
            for name, type, path, io in self._split(whole, source):
                new = variable.replace(name=name, type=array(type, source.vertices) if source.vertices else type)
                made[path] = new
                module.io_variables[new] = io
                stage.variables.append(new)

    def _split(
        self, whole: IoVariable, source: StageVariable
    ) -> Iterator[tuple[str, Type, tuple[int, ...], IoVariable]]:
        if source.builtin:
            name = "_".join(re.findall(r"\w+", source.name))
            for index, type in enumerate(self._conventions.builtin_types(self._stage, source)):
                yield name, type, (index,), whole.as_builtin(source.builtin, index)
            return
        for name, type, path, location in leaves(source):
            io = whole.at_location(location, source)
            yield name, widened(type) if self._conventions.widens(io) else type, path, io

    def body(self, statements: Body) -> list[Statement]:
        return super().body(self._forwarded(statements))

    def _forwarded(self, statements: Body) -> Body:
        """Where a struct is built only to be returned field by field, give each output its value directly."""
        stores = list(takewhile(self._is_store, reversed(statements[:-1])))[::-1]
        padded: list[Statement | None] = [None, None, *statements[: -len(stores) - 1], *statements[-1:]]
        *before, built, leave = padded
        if not (isinstance(leave, tree.Return) and isinstance(built, tree.Declare)):
            return statements
        struct = built.value
        if not isinstance(struct, tree.Construct) or not isinstance(struct.type, Struct) or struct.order:
            return statements
        fields = [_field_of(built.variable, each.value) for each in stores if isinstance(each, tree.Assign)]
        if fields != list(struct.type.fields):
            return statements
        forwarded = [
            tree.Assign(store.span, store.place, value)
            for store, value in zip(stores, struct.arguments)
            if isinstance(store, tree.Assign)
        ]
        return [*filter(None, before), *forwarded, leave]

    def _is_store(self, node: Statement) -> bool:
        return isinstance(node, tree.Assign) and node.place.root in self._parts

    def _places(self, node: Place) -> tuple[dict[tuple[int, ...], Value], tuple[int, ...]]:
        """The new variables at the vertex that a place names, and the rest of its path."""
        count = 1 if self._sources[node.root].vertices else 0
        vertex = [self.step(step) for step in node.steps()[:count]]
        places = {
            path: part(tree.whole(variable), vertex[0]) if vertex else tree.whole(variable)
            for path, variable in self._parts[node.root].items()
        }
        return places, tuple([step.data for step in node.path[count:] if isinstance(step, Constant)])

    def visit_place(self, node: Place) -> Value:
        if node.root not in self._parts:
            return super().visit_place(node)
        places, prefix = self._places(node)
        if builtin := self._sources[node.root].builtin:
            value = _reshaped(list(places.values()), [node.type])[0]
            if builtin is FRAG_COORD and self._conventions.has_clip_w:
                w = apply(ops.DIVIDE, Constant(F32, 1.0), components(value, [3]))
                return tree.Construct(node.type, [components(value, range(3)), w])
            return value

        def gather(type: Type, path: tuple[int, ...]) -> Value:
            if isinstance(type, (Array, Matrix)):
                return tree.Construct(type, [gather(type.element, (*path, index)) for index in range(type.length)])
            return converted(type, resized(places[path], type.size))

        return gather(node.type, prefix)

    def visit_apply(self, node: Apply) -> Value:
        place = node.arguments[0] if node.operation.family is Family.INTERPOLATION else None
        if not isinstance(place, Place):
            return super().visit_apply(node)
        places, path = self._places(place)
        leaf, picked = (places[path], range(node.type.size)) if path in places else (places[path[:-1]], path[-1:])
        return components(apply(node.operation, leaf, *map(self.value, node.arguments[1:])), picked)

    def visit_assign(self, node: tree.Assign) -> Body:
        if node.place.root not in self._parts:
            return super().visit_assign(node)
        places, value = self._places(node.place)[0], self.value(node.value)
        statements: list[Statement] = []
        if (len(places) != 1 or not value.type.size) and not is_trivial(value):
            statements.append(declare(result := local("result", value.type), value))
            value = result
        if self._sources[node.place.root].builtin:
            values = _reshaped([value], [place.type for place in places.values()])
            return statements + [each for pair in zip(places.values(), values) for each in _stores(*pair)]
        for path, place in places.items():
            leaf = value
            for index in path:
                leaf = part(leaf, index)
            statements.append(assign(place, resized(leaf, place.type.size, _FILLING)))
        return statements


def _stores(place: Value, value: Value) -> list[Statement]:
    """Metal's arrays of outputs are C's, which cannot be assigned."""
    if not isinstance(place.type, Array):
        return [assign(place, value)]
    indices = range(place.type.length)
    elements = value.arguments if isinstance(value, tree.Construct) else [part(value, index) for index in indices]
    return [assign(part(place, index), element) for index, element in zip(indices, elements)]


def _field_of(variable: Variable, value: Value) -> tree.PathStep | None:
    is_field = isinstance(value, Place) and value.root is variable and len(value.path) == 1 and not value.swizzle
    return value.path[0] if is_field and isinstance(value, Place) else None


def _reshaped(values: Sequence[Value], types: Sequence[Type]) -> list[Value]:
    """The scalars of some values, in order, as values of other types. Zeros make up for any that are missing."""
    if len(values) == len(types) == 1 and (values[0].type is types[0] or values[0].type.size == types[0].size > 0):
        return [converted(types[0], values[0])]
    scalars = [
        part(value, index) if isinstance(value.type, Array) else components(value, [index])
        for value in values
        for index in range(_count(value.type))
    ]
    made: list[Value] = []
    for type in types:
        scalar = scalar_of(innermost(type))
        own = [
            converted(scalar, scalars.pop(0)) if scalars else Constant(scalar, scalar.zero) for _ in range(_count(type))
        ]
        made.append(own[0] if type is scalar else tree.Construct(type, own))
    return made


def _count(type: Type) -> int:
    return type.length if isinstance(type, Array) else type.size
