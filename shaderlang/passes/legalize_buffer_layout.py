"""Give each buffer a type that the target lays out as the host does, and convert at each load and store.

    let light = lights[i];  lights[i].on = true;  ->  let light = unpack_Light(lights[i]);  lights[i].on = 1u;

Code keeps the user's types. A buffer without a host-layout type is left to `decompose_access`. Runs after
`hoist_side_effects`, which leaves no part of a buffer as an `out` argument.
"""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from functools import lru_cache, partial
from typing import TypeAlias

from shaderlang.ir import operations as ops
from shaderlang.ir import tree
from shaderlang.ir.analysis.effects import may_have_effects
from shaderlang.ir.build import (
    apply,
    assign,
    by_components,
    components,
    converted,
    counting,
    declare,
    local,
    part,
    resized,
    returning,
    type_word,
)
from shaderlang.ir.host_layout import HostLayoutType, HostLayoutTypes, Rules, with_element
from shaderlang.ir.layout import Layout
from shaderlang.ir.tree import Body, Constant, Function, Place, Signature, Statement, Value, Variable
from shaderlang.ir.types import (
    BOOL,
    U32,
    Array,
    BufferArray,
    Field,
    Matrix,
    Struct,
    Type,
    indexable,
    part_types,
    with_scalar,
)
from shaderlang.passes.module import Module
from shaderlang.passes.rewriters import ModuleRewriter

#: A buffer takes the first of the rules that this gives under which it has a host-layout type.
Choices: TypeAlias = Callable[[Variable], Sequence[Rules]]


class BufferLayouts:
    """How a target lays out its buffers, and what this pass has decided by that, for later passes and the printer."""

    def __init__(self, choices: Choices, program_buffers: tuple[Variable, ...] = ()) -> None:
        self.choices = choices
        #: For a target whose stages must agree on the types: all the buffers of the program, used or not.
        self.program_buffers = program_buffers
        #: For each struct that a buffer holds, where its fields lie.
        self.structs: Mapping[Struct, HostLayoutType] = {}
        #: The rules that each buffer is now laid out by.
        self.rules: dict[Variable, Rules] = {}
        self.without_host_type: list[Variable] = []


class Fits:
    """The host-layout types of some buffers. Buffers share structs, which the first of them names."""

    def __init__(self, buffers: Sequence[Variable], choices: Choices) -> None:
        types = HostLayoutTypes()
        self.by_buffer = {each: types.first_fit(each.layout, choices(each)) for each in buffers if each.layout}
        self.structs = types.structs


#: Most variants have the same buffers.
fits_of: Callable[[tuple[Variable, ...], Choices], Fits] = lru_cache(maxsize=256)(Fits)


def legalize_buffer_layout(module: Module, layouts: BufferLayouts) -> None:
    buffers = [each for each in module.globals() if each.layout]
    fits = fits_of(tuple(dict.fromkeys([*layouts.program_buffers, *buffers])), layouts.choices)
    layouts.structs = fits.structs
    types: dict[Variable, HostLayoutType] = {}
    for variable in buffers:
        fit = fits.by_buffer[variable]
        if fit is None:
            layouts.without_host_type.append(variable)
            continue
        layouts.rules[variable], host = fit
        if isinstance(type := variable.type, BufferArray):
            host = HostLayoutType(type, with_element(type, host.type), "elements", 0, 1, (host,))
        if not host.is_original:
            types[variable] = host
    if types:
        _Legalizer(module, types).run_keeping(layouts.choices)


def store_as(module: Module, types: dict[Variable, HostLayoutType]) -> None:
    """Do the same for variables that are no buffers, with types that the caller has chosen."""
    _Legalizer(module, types).run()


class _Legalizer(ModuleRewriter):
    def __init__(self, module: Module, types: dict[Variable, HostLayoutType]) -> None:
        super().__init__(module)
        self._buffers = {
            each: (module.kept.get(Variable.stand_in, (each, host.type), partial(each.stand_in, host.type)), host)
            for each, host in types.items()
        }

    def context(self, function: Function) -> Hashable:
        return tuple([self._buffers[each][0] for each in function.summary.globals if each in self._buffers])

    def concerns(self, function: Function) -> bool:
        return any(variable in self._buffers for variable in function.summary.globals)

    def _locate(self, node: Place) -> tuple[Value, HostLayoutType]:
        """The part of the host-layout type that holds a place, whose swizzle counts only if it picks one component."""
        variable, host = self._buffers[node.root]
        found: Value = tree.whole(variable, node.span)
        swizzle = node.swizzle if node.swizzle and len(node.swizzle) == 1 else ()
        steps = self.steps(node)
        path: list[tree.Step | int] = [*steps, *swizzle]
        while path:
            found, host = _unwrapped(found, host)
            if host.form == "rows":
                # Only a single component is located within such a matrix: its row comes first.
                found, host, path = part(found, _only_field(host)), host.members[0], path[::-1]
            step = path.pop(0)
            if isinstance(step, Field):
                field = host.fields[step.index] if host.fields else None
                if field is None:
                    return self._absent(node.type, steps), HostLayoutType(node.type, node.type, "absent", 0, 1)
                found, host = part(found, field), host.members[step.index]
            elif host.form == "elements":
                found, host = part(found, step), host.members[0]
            else:
                is_named = isinstance(step, int) and host.form != "packed"
                found = components(found, [step]) if is_named and isinstance(step, int) else part(found, step)
                assert host.original.scalar
                host = HostLayoutType(host.original.scalar, found.type, "plain", 0, 1)
        return _unwrapped(found, host)

    def _absent(self, type: Type, steps: Sequence[tree.Step]) -> Value:
        """The value of a field without bytes. Indices with effects become the arguments of a function that gives it."""
        indices = [step for step in steps if isinstance(step, Value) and may_have_effects(step)]
        if not indices:
            return _empty(type)

        def define() -> Signature:
            parameters = [local("index", each.type).root for each in indices]
            return self.module.define(f"empty_{type_word(type)}", parameters, type, [returning(_empty(type))])

        return self.module.call(self.helper(("absent", type, *[each.type for each in indices]), define), *indices)

    def visit_place(self, node: Place) -> Value:
        if node.root not in self._buffers:
            return super().visit_place(node)
        if matrix := _row_major_around(node):
            value = self.visit_place(matrix)
            for step in self.steps(node)[len(matrix.path) :]:
                value = part(value, step)
            return components(value, node.swizzle) if node.swizzle else value
        found, host = self._locate(node)
        if not node.type.is_plain:
            return found
        if len(node.swizzle or ()) < 2:
            return self._unpacked(found, host)
        assert node.swizzle
        if host.form == "packed":
            return components(self._unpacked(found, host), node.swizzle)
        return converted(node.type, components(found, node.swizzle))

    def visit_apply(self, node: tree.Apply) -> Value:
        arguments = [self.value(each) for each in node.arguments]
        is_plain_load = node.operation is ops.ATOMIC_LOAD and arguments[0].type is node.type
        return arguments[0] if is_plain_load else node.with_arguments(arguments)

    def visit_assign(self, node: tree.Assign) -> Body:
        if node.place.root not in self._buffers:
            return super().visit_assign(node)
        if node.place.root.layout and _layouts_along(node.place)[-1].has_placed_fields:
            return self.body(_by_members(node))
        if node.place.type.size > 1 and _row_major_around(node.place):
            return self.body(by_components(node))
        found, host = self._locate(node.place)
        swizzle = node.place.swizzle or ()
        if host.form == "absent":
            values = [found, self.value(node.value)] if isinstance(found, tree.Call) else [self.value(node.value)]
            return [declare(local("unused", host.type), value) for value in values]
        if len(swizzle) < 2:
            return [assign(found, self._packed(self.value(node.value), host))]
        if host.form == "packed":
            return self.body(by_components(node))
        found = components(found, swizzle)
        return [assign(found, converted(found.type, self.value(node.value)))]

    # Converters

    def _unpacked(self, value: Value, host: HostLayoutType) -> Value:
        value, host = _unwrapped(value, host)
        if host.is_original:
            return value
        if host.form in ("plain", "widened"):
            return converted(host.original, resized(value, host.original.size))
        if host.form == "rows":
            rows = self._unpacked(part(value, _only_field(host)), host.members[0])
            return apply(ops.TRANSPOSE, rows, type=host.original)
        key = (host.type, host.original)
        return self.module.call(self.helper(key, lambda: self._converter(host, packs=False)), value)

    def _packed(self, value: Value, host: HostLayoutType) -> Value:
        if host.is_original:
            return value
        if host.form in ("plain", "widened"):
            words = converted(with_scalar(value.type, U32), value) if value.type.scalar is BOOL else value
            return resized(words, host.type.size)
        if host.form == "rows":
            (rows,) = host.members
            return tree.Construct(host.type, [self._packed(apply(ops.TRANSPOSE, value, type=rows.original), rows)])
        key = (host.original, host.type)
        return self.module.call(self.helper(key, lambda: self._converter(host, packs=True)), value)

    def _converter(self, host: HostLayoutType, packs: bool) -> Signature:
        given, wanted = (host.original, host.type) if packs else (host.type, host.original)
        source = local("value" if packs else "stored", given)
        convert = self._packed if packs else self._unpacked
        body: list[Statement]
        if isinstance(host.original, Array) and host.form == "elements":
            result = local("result", wanted)
            loop = counting(
                host.original.length, lambda i: assign(part(result, i), convert(part(source, i), host.members[0]))
            )
            body = [declare(result), loop, returning(result)]
        else:
            body = [returning(tree.Construct(wanted, list(self._parts(source, wanted, host, packs))))]
        name = f"{'pack' if packs else 'unpack'}_{type_word(host.original)}"
        return self.module.define(name, [source.root], wanted, body)

    def _parts(self, source: Value, wanted: Type, host: HostLayoutType, packs: bool) -> Iterator[Value]:
        original = host.original
        if host.form == "packed":
            assert isinstance(host.type, Array) and original.scalar
            for index in range(original.size):
                scalar = components(source, [index]) if packs else part(source, index)
                yield converted(host.type.element if packs else original.scalar, scalar)
        elif host.form == "elements":
            assert isinstance(original, Matrix)
            convert = self._packed if packs else self._unpacked
            yield from (convert(part(source, index), host.members[0]) for index in range(original.columns))
        elif packs:
            assert isinstance(wanted, Struct)
            pieces = [part(source, field) for field in original.fields] if isinstance(original, Struct) else [source]
            held = dict(zip(host.fields, zip(pieces, host.members)))
            for field in wanted.fields:
                yield self._packed(*held[field]) if field in held else Constant(field.type, field.type.zero)
        else:
            for kept, member in zip(host.fields, host.members):
                yield self._unpacked(part(source, kept), member) if kept else _empty(member.original)


def _layouts_along(place: Place) -> list[Layout]:
    """The layout of a buffer, and then that after each step to a place. A vector stands for its components."""
    layout = place.root.layout
    assert layout
    layouts = [layout] * (2 if isinstance(place.root.type, BufferArray) else 1)
    for step in place.path[len(layouts) - 1 :]:
        layout = layout.members[step.index if isinstance(step, Field) else 0] if layout.members else layout
        layouts.append(layout)
    return layouts


def _row_major_around(place: Place) -> Place | None:
    """The `row_major` matrix that a place is a column or a component of."""
    for length, layout in enumerate(_layouts_along(place)[:-1] if place.root.layout else ()):
        if layout.is_row_major:
            return Place(layout.type, place.root, place.path[:length], None, place.span)
    return None


def _only_field(host: HostLayoutType) -> Field:
    (field,) = host.fields
    assert field
    return field


def _by_members(node: tree.Assign) -> list[Statement]:
    """A store of a struct or an array as stores of its parts, which leave alone the bytes that an `offset` skips."""
    indices = [local("index", each.type) for each in node.place.operands()]
    place, value = node.place.with_operands(indices), local("value", node.value.type)
    statements: list[Statement] = [*map(declare, [*indices, value], [*node.place.operands(), node.value])]
    if isinstance(value.type, Struct):
        return [*statements, *[assign(part(place, field), part(value, field)) for field in value.type.fields]]
    return [*statements, counting(indexable(value.type).length, lambda i: assign(part(place, i), part(value, i)))]


def _empty(type: Type) -> Value:
    return tree.Construct(type, [_empty(part) for part in part_types(type)])


def _unwrapped(value: Value, host: HostLayoutType) -> tuple[Value, HostLayoutType]:
    return (part(value, _only_field(host)), host.members[0]) if host.form == "wrapped" else (value, host)
