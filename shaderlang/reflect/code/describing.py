"""The `host` part of a reflection: the constants, the heads of the functions, and their code."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from functools import cached_property
from typing import TYPE_CHECKING

from shaderlang.ir.layout import Layout, buffer_layout
from shaderlang.ir.program import HostConstant
from shaderlang.ir.tree import Signature
from shaderlang.ir.types import F16, VOID, Array, Struct, Type, innermost
from shaderlang.link.host_rules import inputs_of
from shaderlang.link.program import Program
from shaderlang.reflect import values
from shaderlang.reflect.json_text import Json

if TYPE_CHECKING:
    from shaderlang.reflect.code.entries import Lowering
    from shaderlang.reflect.code.nodes import Function


class Describer:
    """Keeps the code that it has lowered, for other variants."""

    def __init__(self) -> None:
        self._texts: dict[tuple[Function, ...], str] = {}

    @cached_property
    def _lowering(self) -> Lowering:
        from shaderlang.reflect.code.entries import Lowering  # Constants alone do not need it.

        return Lowering()

    def describe(self, program: Program) -> Json:
        assert program.host
        layouts = _struct_layouts(program)
        heads, code, types = [], [], []
        for variable, signature in program.host.derivations.items():
            inputs = inputs_of(program, variable)
            heads.append({"name": variable.name, "derived_from": [each.name for each in inputs]})
            code.append(self._lowering.entry(signature, program.functions, inputs))
            types += [each.type for each in (variable, *inputs)]
        for signature, doc in program.host.functions.items():
            heads.append(_head(signature, layouts) | values.doc(doc))
            code.append(self._lowering.entry(signature, program.functions, []))
            types += [signature.result, *[each.type for each in signature.parameters]]
        found: Json = {"constants": [_constant(each, layouts) for each in program.host.constants], "functions": heads}
        return found | ({"code": self._encoded(tuple(code), any(map(_has_halves, types)))} if code else {})

    def _encoded(self, functions: tuple[Function, ...], has_halves: bool) -> str:
        from shaderlang.reflect.code import encoding, nodes

        if functions not in self._texts:
            halves = self._lowering.scalars.halves() if has_halves else None
            self._texts[functions] = encoding.encode(nodes.Code(functions, halves))
        return self._texts[functions]


def _head(signature: Signature, layouts: Mapping[Type, Layout]) -> Json:
    parameters = [{"name": each.name, "mode": each.mode, **_type(each.type, layouts)} for each in signature.parameters]
    result = {} if signature.result is VOID else {"result": _type(signature.result, layouts)}
    return {"name": signature.name, "parameters": parameters, **result}


def _constant(constant: HostConstant, layouts: Mapping[Type, Layout]) -> Json:
    type = constant.value.type
    value = values.value(type, constant.value.data)
    return {"name": constant.name, **_type(type, layouts), "value": value, **values.doc(constant.doc)}


def _type(type: Type, layouts: Mapping[Type, Layout]) -> Json:
    """A struct is laid out as in the first buffer that holds it, or else as in a storage buffer."""
    found: Json = {"type": type.name, **values.shape(type)}
    if isinstance(struct := innermost(type), Struct):
        contents = values.contents(layouts.get(struct) or buffer_layout(struct, "storage"), {})
        found |= {key: contents[key] for key in ("struct", "members")}
    return found


def _struct_layouts(program: Program) -> dict[Type, Layout]:
    found: dict[Type, Layout] = {}

    def within(layout: Layout) -> Iterator[Layout]:
        yield layout
        for member in layout.members:
            yield from within(member)

    for outer in [*[each.layout for each in program.resources if each.layout], *program.pointees.values()]:
        for layout in within(outer):
            found.setdefault(layout.type, layout)
    return found


def _has_halves(type: Type) -> bool:
    if isinstance(type, Struct):
        return any(_has_halves(field.type) for field in type.fields)
    return _has_halves(type.element) if isinstance(type, Array) else type.scalar is F16
