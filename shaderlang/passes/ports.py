"""Flatten the inputs and outputs of each stage into scalars and vectors, of the types that the target has for them.

Metal and WGSL take nothing else between stages, and stages that are compiled apart must agree location by location.

    m: mat2 at location 3  ->  m_0: vec2 at 3, m_1: vec2 at 4

Runs first. Entry points then take and return nothing; their variables are in `Stage.variables` and `Module.ports`.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import takewhile

from shaderlang.ir import tree
from shaderlang.ir.rewriter import Rewriter
from shaderlang.ir.tree import Body, Constant, Function, Operation, Place, Statement, Value, Variable
from shaderlang.ir.types import F32, I32, U32, Array, Matrix, Struct, Type, array, vector
from shaderlang.link.numbering import location_count
from shaderlang.link.program import StageVariable
from shaderlang.passes.building import apply, assign, components, converted, declare, is_trivial, local, part, resized
from shaderlang.passes.module import Module, Port, Stage
from shaderlang.passes.stage_variables import StageVariables
from shaderlang.records import changed, record

#: What is put in the components that widening adds. A colour gets an alpha of 1.
_FILLING = (0, 0, 0, 1)


@record
class Interface:
    """How a target wants inputs and outputs."""

    #: The type of a builtin, or the types that its scalars are spread over.
    builtin_types: Callable[[Stage, StageVariable], Sequence[Type]]
    #: Whether the port at a location must have four components.
    widens: Callable[[Port], bool] = lambda _: False
    #: Whether the `w` of `frag_coord` is that of clip space, rather than one over it.
    has_clip_w: bool = False


def is_colour(port: Port) -> bool:
    return port.stage == "frag" and not port.is_input


def unsigned_builtin(stage: Stage, source: StageVariable) -> Sequence[Type]:
    """For a target whose integer builtins have no sign."""
    return [vector(U32, source.type.size) if source.type.scalar is I32 else source.type]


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
    for type, path in walk(source.type, ()):
        yield "_".join([*re.findall(r"\w+", source.name), *map(str, path)]), type, path, location
        location += location_count(type)


def flatten_ports(module: Module, interface: Interface) -> None:
    def native_type(stage: Stage, source: StageVariable) -> Type:
        types = interface.builtin_types(stage, source)
        return types[0] if types and types[0].size == source.type.size > 0 else source.type

    for stage in module.stages:
        variables = StageVariables(stage.entry, partial(native_type, stage))
        flattener = _Flattener(module, stage, interface, variables.variables)
        for function in stage.entry.functions:
            new = variables.function(function)
            if new is not function:
                module.add(Function(new.signature, flattener.body(new.body)))
        stage.signature = new.signature


class _Flattener(Rewriter):
    def __init__(
        self, module: Module, stage: Stage, interface: Interface, sources: dict[Variable, StageVariable]
    ) -> None:
        self._interface = interface
        self._stage = stage
        self._sources = sources
        #: The new variables for each old one, by their paths in it.
        self._parts: dict[Variable, dict[tuple[int, ...], Variable]] = {}
        for variable, source in sources.items():
            whole = Port(variable.space == "input", stage.entry.stage, source.builtin, None, source, 0, source.is_patch)
            made = self._parts[variable] = {}
            for name, type, path, port in self._split(whole, source):
                new = changed(variable, name=name, type=array(type, source.vertices) if source.vertices else type)
                made[path] = new
                module.ports[new] = port
                stage.variables.append(new)

    def _split(self, whole: Port, source: StageVariable) -> Iterator[tuple[str, Type, tuple[int, ...], Port]]:
        if source.builtin:
            name = "_".join(re.findall(r"\w+", source.name))
            for index, type in enumerate(self._interface.builtin_types(self._stage, source)):
                yield name, type, (index,), changed(whole, index=index)
            return
        for name, type, path, location in leaves(source):
            assert type.scalar
            port = changed(whole, location=location)
            yield name, vector(type.scalar, 4) if self._interface.widens(port) else type, path, port

    def body(self, statements: Body) -> list[Statement]:
        return super().body(self._forwarded(statements))

    def _forwarded(self, statements: Body) -> Body:
        """Where a struct is built only to be returned field by field, give each output its value directly."""
        stores = list(takewhile(self._is_store, reversed(statements[:-1])))[::-1]
        *before, built, leave = [None, None, *statements[: -len(stores) - 1], *statements[-1:]]
        if not (isinstance(leave, tree.Return) and isinstance(built, tree.Declare)):
            return statements
        struct = built.value
        if not isinstance(struct, tree.Construct) or not isinstance(struct.type, Struct) or struct.order:
            return statements
        fields = [_field_of(built.variable, each.value) for each in stores if isinstance(each, tree.Assign)]
        if fields != list(struct.type.fields):
            return statements
        forwarded = [changed(store, value=value) for store, value in zip(stores, struct.arguments)]
        return [*filter(None, before), *forwarded, leave]

    def _is_store(self, node: Statement) -> bool:
        return isinstance(node, tree.Assign) and node.place.root in self._parts

    def _places(self, node: Place) -> tuple[dict[tuple[int, ...], Value], tuple[int, ...]]:
        """The new variables at the vertex that a place names, and the rest of its path."""
        count = 1 if self._sources[node.root].vertices else 0
        vertex = [self.step(step) for step in node.path[:count]]
        places = {
            path: part(tree.whole(variable), vertex[0]) if vertex else tree.whole(variable)
            for path, variable in self._parts[node.root].items()
        }
        return places, tuple([step.data for step in node.path[count:] if isinstance(step, Constant)])

    def load(self, node: Place) -> Value:
        if node.root not in self._parts:
            return super().load(node)
        places, prefix = self._places(node)
        if builtin := self._sources[node.root].builtin:
            value = _reshaped(list(places.values()), [node.type])[0]
            if builtin == "frag_coord" and self._interface.has_clip_w:
                w = apply("/", Constant(F32, 1.0), components(value, [3]))
                return tree.Construct(node.type, [components(value, range(3)), w])
            return value

        def gather(type: Type, path: tuple[int, ...]) -> Value:
            if isinstance(type, (Array, Matrix)):
                return tree.Construct(type, [gather(type.element, (*path, index)) for index in range(type.length)])
            return resized(places[path], type.size)

        return gather(node.type, prefix)

    def operation(self, node: Operation) -> Value:
        place = node.arguments[0] if node.name.startswith("interpolate_at") else None
        if not isinstance(place, Place):
            return super().operation(node)
        places, path = self._places(place)
        leaf, picked = (places[path], range(node.type.size)) if path in places else (places[path[:-1]], path[-1:])
        return components(apply(node.name, leaf, *map(self.value, node.arguments[1:])), picked)

    def assign(self, node: tree.Assign) -> Body:
        if node.place.root not in self._parts:
            return super().assign(node)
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


def _field_of(variable: Variable, value: Value) -> tree.Step | None:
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
        scalar = type.element if isinstance(type, Array) else type.scalar
        assert scalar
        own = [
            converted(scalar, scalars.pop(0)) if scalars else Constant(scalar, scalar.zero) for _ in range(_count(type))
        ]
        made.append(own[0] if type is scalar else tree.Construct(type, own))
    return made


def _count(type: Type) -> int:
    return type.length if isinstance(type, Array) else type.size
