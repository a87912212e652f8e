"""Prints the Metal Shading Language."""

from __future__ import annotations

from collections.abc import Mapping

from shaderlang.ir import operations as ops
from shaderlang.ir import tree
from shaderlang.ir.attribute_values import NO_ATTRIBUTES
from shaderlang.ir.attributes import BLEND_INDEX, CONSTANT_ID, DEPTH_WRITE, EARLY_FRAGMENT_TESTS, INVARIANT, WORKGROUP
from shaderlang.ir.builtins import FRAG_DEPTH
from shaderlang.ir.host_layout import HostLayoutType, Packed
from shaderlang.ir.tree import Apply, Constant, Variable
from shaderlang.ir.types import (
    Array,
    Atomic,
    Field,
    Image,
    Matrix,
    Sampler,
    Struct,
    Type,
    innermost,
)
from shaderlang.passes.module import IoVariable, LoweredStage, Module
from shaderlang.targets.msl import tables
from shaderlang.targets.msl.images import image_call, image_type
from shaderlang.targets.text.binding_map import BindingMap
from shaderlang.targets.text.expressions import plain
from shaderlang.targets.text.printer import Printer
from shaderlang.targets.text.syntax import UNARY, Code, listed

_SPACES = {"uniform": "constant", "push_constant": "constant", "storage": "device", "workgroup": "threadgroup"}
_RELAXED = Code("memory_order_relaxed")


def is_global(variable: Variable) -> bool:
    """Whether it can be declared outside functions."""
    return variable.space == "specialization" or (variable.space == "private" and variable.access == "readonly")


def table_of(variable: Variable) -> str | None:
    if variable.space == "handle":
        return "texture" if isinstance(innermost(variable.type), Image) else "sampler"
    return "buffer" if variable.space in ("uniform", "push_constant", "storage") else None


class MslPrinter(Printer):
    reserved = tables.RESERVED
    intrinsics = tables.INTRINSICS
    scalars = tables.SCALARS
    discard = "discard_fragment();"
    unroll_hints = tables.UNROLL_HINTS

    def __init__(self, module: Module, bindings: BindingMap, host_types: Mapping[Struct, HostLayoutType]) -> None:
        super().__init__(module, bindings)
        self._host_types = host_types
        self._depth_mode = "any"

    # The file

    def header(self) -> list[str]:
        return ["#include <metal_stdlib>", "", "using namespace metal;"]

    def global_declaration(self, variable: Variable) -> str | None:
        name, start = self.name(variable), Constant(plain(variable.type), variable.initial)
        self.type(innermost(variable.type))
        if variable.space != "specialization":
            return self.constant_definition(name, start) if is_global(variable) else None
        given = self.namer.claim(f"{name}_given")
        return (
            f"constant {self.declarator(variable.type, given)} "
            f"[[function_constant({variable.attributes[CONSTANT_ID]})]];\n"
            f"constant {self.declarator(variable.type, name)} = "
            f"is_function_constant_defined({given}) ? {given} : {self.value(start)};"
        )

    def constant_definition(self, name: str, value: Constant) -> str:
        return f"constant {self.declarator(value.type, name)} = {self.value(value)};"

    def struct_definition(self, struct: Struct, name: str) -> str:
        lines = [super().struct_definition(struct, name)]
        if host := self._host_types.get(struct):
            # Metal has no `offsetof` but the compiler's own.
            facts = [
                f"__builtin_offsetof({name}, {self.names[it]}) == {at}" for it, at in zip(struct.fields, host.offsets)
            ]
            facts += [f"sizeof({name}) == {host.size}"] * (not struct.is_unsized)
            lines += [f'static_assert({fact}, "not the host\'s layout");' for fact in facts]
        return "\n".join(lines)

    def field(self, field: Field) -> str:
        io, name, type = self.module.io_variables.get(field), self.names[field], field.type
        if io and isinstance(type, Array):
            return f"{self.type(type.element)} {name} {self._io(io)} [{type.length}]"
        if isinstance(type, Array) and not type.length:
            return f"{self.type(type.element)} {name}[1]"
        return super().field(field) + (f" {self._io(io)}" if io else "")

    def _io(self, io: IoVariable) -> str:
        source = io.source
        written = source.attributes if source else NO_ATTRIBUTES
        if io.builtin is FRAG_DEPTH:
            words = [f"depth({self._depth_mode})"]
        elif io.builtin:
            words = [tables.BUILTINS[io.builtin.name]]
            words += ["invariant"] * (INVARIANT in written and not io.is_input)
        elif not io.is_varying:
            words = [f"{'attribute' if io.is_input else 'color'}({io.location})"]
            words += [f"index({written[BLEND_INDEX]})"] if BLEND_INDEX in written else []
        else:
            words = [f"user(locn{io.location})"]
            if source and io.is_input and (source.interpolation or source.sampling):
                kind = source.interpolation or "perspective"
                words.append(kind if kind == "flat" else f"{source.sampling or 'center'}_{kind}")
        return f"[[{listed(words)}]]"

    # Functions

    def entry_head(self, stage: LoweredStage) -> str:
        settings, signature = stage.entry.settings, stage.signature
        self._depth_mode = settings[DEPTH_WRITE] if settings.get(DEPTH_WRITE) in ("greater", "less") else "any"
        parameters = []
        for each in signature.parameters:
            if table := table_of(each):
                slot = self.bindings.slots[each.resource]
                parameters.append(f"{self.parameter(each)} [[{table}({slot})]]")
            elif each.space == "function":
                io = self.module.io_variables.get(each)
                parameters.append(f"{self.parameter(each)} {self._io(io) if io else '[[stage_in]]'}")
        lines = ["[[early_fragment_tests]]"] * bool(settings.get(EARLY_FRAGMENT_TESTS))
        if size := settings.get(WORKGROUP):
            lines.append(f"// Dispatch with threadgroups of {' x '.join(map(str, size))}.")
        return "\n".join([*lines, f"{tables.STAGES[stage.entry.stage]} {self.function_head(signature, parameters)}"])

    def entry_prologue(self, stage: LoweredStage) -> None:
        for each in stage.signature.parameters:
            declarator = self.declarator(each.type, self.name(each))
            if each.space == "workgroup":
                self.line(f"threadgroup {declarator};")
            elif each.space == "private":
                start = "" if each.initial is None else f" = {self.value(Constant(each.type, each.initial))}"
                self.line(f"{declarator}{start};")

    def parameter(self, variable: Variable) -> str:
        name, type = self.name(variable), variable.type
        if variable.space == "handle" or (variable.space == "function" and variable.mode == "in"):
            return self.declarator(type, name)
        space = _SPACES.get(variable.space, "thread")
        space = f"const {space}" if variable.space == "storage" and variable.access == "readonly" else space
        if isinstance(type, Array) and not type.length:
            return f"{space} {self.type(type.element)}* {name}"
        return f"{space} {self.type(type)}& {name}"

    def as_statements(self, node: Apply, result: Variable | None) -> bool:
        if node.operation is not ops.COMPARE_EXCHANGE:
            return False
        # The weak form may fail for no reason.
        place, expected, desired = self.values(node.arguments)
        old = self.name_local(result) if result else self.namer.claim_local("old")
        self.line(f"{self.declarator(node.type, old)} = {expected};")
        attempt = self.called(
            "atomic_compare_exchange_weak_explicit", [Code(f"&{place}"), Code(f"&{old}"), desired, _RELAXED, _RELAXED]
        )
        self.line(f"while (!{attempt} && {old} == {expected}) {{}}")
        return True

    # Types and values

    def declarator(self, type: Type, name: str) -> str:
        return f"{self.type(type)} {name}"

    def builtin_type(self, type: Type) -> str:
        if isinstance(type, Packed):
            return f"packed_{self.type(type.element)}{type.length}"
        if isinstance(type, Array):
            return f"array<{self.type(type.element)}, {type.length}>"
        if isinstance(type, Atomic):
            return f"atomic_{self.type(type.element)}"
        if isinstance(type, Image):
            return image_type(type, self.type(type.component))
        if isinstance(type, Sampler):
            return "sampler"
        assert type.scalar
        shape = f"{type.columns}x{type.rows}" if isinstance(type, Matrix) else f"{type.size}" * (type.size > 1)
        return self.scalars[type.scalar].name + shape

    def name_fields(self, struct: Struct) -> None:
        for field in struct.fields:
            self.type(field.type.element if isinstance(field.type, Array) and not field.type.length else field.type)
        super().name_fields(struct)

    def visit_constant(self, node: Constant) -> Code:
        is_zero = node.data is node.type.zero and not node.type.scalar
        return Code(f"{self.type(node.type)}{{}}") if is_zero else super().visit_constant(node)

    def not_finite(self, bits: int) -> Code:
        return {0x7F800000: Code("INFINITY"), 0xFF800000: Code("-INFINITY", UNARY)}.get(bits) or Code("NAN")

    def visit_construct(self, node: tree.Construct) -> Code:
        if node.type.scalar or isinstance(node.type, Packed):
            return super().visit_construct(node)
        return Code(f"{self.type(node.type)}{{{listed(self.values(node.arguments))}}}")

    def image_method(self, node: Apply) -> Code:
        return image_call(self, node)

    def atomic_method(self, node: Apply) -> Code:
        place, *values = self.values(node.arguments)
        method = node.operation.word
        verb = method.lower() if method in ("Load", "Store", "Exchange") else f"fetch_{method.lower()}"
        return self.called(f"atomic_{verb}_explicit", [Code(f"&{place}"), *values, _RELAXED])
