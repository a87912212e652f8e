"""Give each buffer a type that the target lays out as the host does, and convert at each load and store.

    let light = lights[i];  lights[i].on = true;  ->  let light = unpack_Light(lights[i]);  lights[i].on = 1u;

Code keeps the user's types. A buffer without a twin is left to `word_buffers`. Runs after `sequence`, which leaves no
part of a buffer as an `out` argument.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence

from shaderlang.ir import tree
from shaderlang.ir.tree import Body, Constant, Function, Place, Signature, Statement, Value, Variable
from shaderlang.ir.types import Array, Field, Matrix, Struct, Type, vector
from shaderlang.passes.building import (
    assign,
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
from shaderlang.passes.module import Module, Pass
from shaderlang.passes.swizzle_stores import by_components
from shaderlang.passes.twins import Rules, Twin, Twins
from shaderlang.records import changed


def fit_buffers(module: Module, choices: Callable[[Variable], Sequence[Rules]], twins: Twins | None = None) -> Fitting:
    """Each buffer takes the first of its rules under which it has a twin. `twins` may have some made already."""
    fitting = Fitting(module, choices, twins or Twins())
    fitting.run()
    return fitting


class Fitting(Pass):
    def __init__(self, module: Module, choices: Callable[[Variable], Sequence[Rules]], twins: Twins) -> None:
        super().__init__(module)
        self.twins = twins
        #: The rules that each new variable is to be laid out by.
        self.rules: dict[Variable, Rules] = {}
        #: The buffers that have no twin.
        self.misfits: list[Variable] = []
        self._buffers: dict[Variable, tuple[Variable, Twin]] = {}
        for variable in module.globals():
            if variable.layout:
                self._fit(variable, choices(variable))

    def _fit(self, variable: Variable, choices: Sequence[Rules]) -> None:
        assert variable.layout
        fit = self.twins.first_fit(variable.layout, choices)
        if fit is None:
            self.misfits.append(variable)
            return
        rules, twin = fit
        new = variable if twin.is_original else changed(variable, type=twin.type)
        self.rules[new] = rules
        if new is not variable:
            self.module.originals[new] = variable
            self._buffers[variable] = new, twin

    def concerns(self, function: Function) -> bool:
        return any(variable in self._buffers for variable in function.summary.globals)

    def _locate(self, node: Place) -> tuple[Value, Twin]:
        """The part of the twin that holds a place, whose swizzle counts only if it picks one component."""
        variable, twin = self._buffers[node.root]
        found: Value = tree.whole(variable, node.span)
        swizzle = node.swizzle if node.swizzle and len(node.swizzle) == 1 else ()
        for step in [*map(self.step, node.path), *swizzle]:
            found, twin = _unwrapped(found, twin)
            if isinstance(step, Field):
                field, twin = twin.fields[step.index] if twin.fields else None, twin.members[step.index]
                if field is None:
                    return _empty(node.type), Twin(node.type, node.type, "absent", 0, 1)
                found = part(found, field)
            elif twin.form == "elements":
                found, twin = part(found, step), twin.members[0]
            else:
                is_named = isinstance(step, int) and twin.form != "packed"
                found = components(found, [step]) if is_named and isinstance(step, int) else part(found, step)
                assert twin.original.scalar
                twin = Twin(twin.original.scalar, found.type, "plain", 0, 1)
        return _unwrapped(found, twin)

    def load(self, node: Place) -> Value:
        if node.root not in self._buffers:
            return super().load(node)
        found, twin = self._locate(node)
        if not node.type.is_plain:
            return found
        if len(node.swizzle or ()) < 2:
            return self._unpacked(found, twin)
        assert node.swizzle
        if twin.form == "packed":
            return components(self._unpacked(found, twin), node.swizzle)
        return converted(node.type, components(found, node.swizzle))

    def assign(self, node: tree.Assign) -> Body:
        if node.place.root not in self._buffers:
            return super().assign(node)
        found, twin = self._locate(node.place)
        swizzle = node.place.swizzle or ()
        if twin.form == "absent":
            return [tree.Declare(node.span, local("unused", twin.type).root, self.value(node.value))]
        if len(swizzle) < 2:
            return [assign(found, self._packed(self.value(node.value), twin))]
        if twin.form == "packed":
            return self.body(by_components(node))
        found = components(found, swizzle)
        return [assign(found, converted(found.type, self.value(node.value)))]

    # Converters

    def _unpacked(self, value: Value, twin: Twin) -> Value:
        value, twin = _unwrapped(value, twin)
        if twin.is_original:
            return value
        if twin.form in ("plain", "widened"):
            return converted(twin.original, resized(value, twin.original.size))
        key = (twin.type, twin.original)
        return self.module.call(self.helper(key, lambda: self._converter(twin, packs=False)), value)

    def _packed(self, value: Value, twin: Twin) -> Value:
        if twin.is_original:
            return value
        if twin.form in ("plain", "widened"):
            assert twin.type.scalar
            return resized(converted(vector(twin.type.scalar, value.type.size), value), twin.type.size)
        key = (twin.original, twin.type)
        return self.module.call(self.helper(key, lambda: self._converter(twin, packs=True)), value)

    def _converter(self, twin: Twin, packs: bool) -> Signature:
        given, wanted = (twin.original, twin.type) if packs else (twin.type, twin.original)
        source = local("value" if packs else "stored", given)
        convert = self._packed if packs else self._unpacked
        body: list[Statement]
        if isinstance(twin.original, Array) and twin.form == "elements":
            result = local("result", wanted)
            loop = counting(
                twin.original.length, lambda i: assign(part(result, i), convert(part(source, i), twin.members[0]))
            )
            body = [declare(result), loop, returning(result)]
        else:
            body = [returning(tree.Construct(wanted, list(self._parts(source, wanted, twin, packs))))]
        name = f"{'pack' if packs else 'unpack'}_{type_word(twin.original)}"
        return self.module.define(name, [source.root], wanted, body)

    def _parts(self, source: Value, wanted: Type, twin: Twin, packs: bool) -> Iterator[Value]:
        original = twin.original
        if twin.form == "packed":
            assert isinstance(twin.type, Array) and original.scalar
            for index in range(original.size):
                scalar = components(source, [index]) if packs else part(source, index)
                yield converted(twin.type.element if packs else original.scalar, scalar)
        elif twin.form == "elements":
            assert isinstance(original, Matrix)
            convert = self._packed if packs else self._unpacked
            yield from (convert(part(source, index), twin.members[0]) for index in range(original.columns))
        elif packs:
            assert isinstance(wanted, Struct)
            pieces = [part(source, field) for field in original.fields] if isinstance(original, Struct) else [source]
            held = dict(zip(twin.fields, zip(pieces, twin.members)))
            for field in wanted.fields:
                yield self._packed(*held[field]) if field in held else Constant(field.type, field.type.zero)
        else:
            for kept, member in zip(twin.fields, twin.members):
                yield self._unpacked(part(source, kept), member) if kept else _empty(member.original)


def _empty(type: Type) -> Value:
    assert isinstance(type, Struct)
    return tree.Construct(type, [_empty(field.type) for field in type.fields])


def _unwrapped(value: Value, twin: Twin) -> tuple[Value, Twin]:
    field = twin.fields[0] if twin.form == "wrapped" else None
    return (part(value, field), twin.members[0]) if field else (value, twin)
