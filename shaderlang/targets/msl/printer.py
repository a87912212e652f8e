"""Prints the Metal Shading Language."""

from __future__ import annotations

from collections.abc import Mapping

from shaderlang.ir import tree
from shaderlang.ir.attribute_values import NO_ATTRIBUTES
from shaderlang.ir.attributes import BLEND_INDEX, COHERENT, CONSTANT_ID, EARLY_FRAGMENT_TESTS, INVARIANT, WORKGROUP
from shaderlang.ir.builtins import FRAG_DEPTH
from shaderlang.ir.host_layout import HostLayoutType, Packed
from shaderlang.ir.tree import Apply, Constant, Signature, Variable
from shaderlang.ir.types import (
    I32,
    Array,
    Atomic,
    Data,
    Field,
    Image,
    Matrix,
    Sampler,
    Scalar,
    Struct,
    Type,
    innermost,
    scalar_of,
)
from shaderlang.passes.module import IoVariable, LoweredStage, Module
from shaderlang.targets.msl import tables
from shaderlang.targets.msl.images import image_call, image_type
from shaderlang.targets.text.binding_map import BindingMap
from shaderlang.targets.text.expressions import plain
from shaderlang.targets.text.lines import Lines, line
from shaderlang.targets.text.printer import Printer
from shaderlang.targets.text.syntax import UNARY, Code, compose, listed, spaced

_SPACES = {"uniform": "constant", "push_constant": "constant", "storage": "device", "workgroup": "threadgroup"}


def is_global(variable: Variable) -> bool:
    """Whether it can be declared outside functions. A matrix would need a constructor to run there, and none can."""
    is_table = variable.space == "private" and variable.access == "readonly"
    return variable.space == "specialization" or (is_table and not _holds_matrix(variable.type))


def _holds_matrix(type: Type) -> bool:
    waiting, seen = [type], {type}
    while waiting:
        inner = innermost(waiting.pop())
        if isinstance(inner, Matrix):
            return True
        if isinstance(inner, Struct):
            waiting += {field.type for field in inner.fields} - seen
            seen.update(waiting)
    return False


class MslPrinter(Printer):
    reserved = tables.RESERVED_INSIDE
    intrinsics = tables.INTRINSICS
    scalars = tables.SCALARS
    discard = "discard_fragment();"
    unroll_hints = tables.UNROLL_HINTS

    def __init__(self, module: Module, bindings: BindingMap, host_types: Mapping[Struct, HostLayoutType]) -> None:
        super().__init__(module, bindings)
        self._host_types = host_types

    # The file

    def header(self) -> Lines:
        return ["#include <metal_stdlib>", "", "using namespace metal;"]

    def global_declaration(self, variable: Variable) -> Lines:
        name, type = self.name(variable), variable.type
        start = Constant(plain(type), variable.initial)
        self.type(innermost(type))
        if variable.space != "specialization":
            return self.constant_definition(name, start) if is_global(variable) else []
        given = self.namer.claim(f"{name}_given")
        choice = compose("is_function_constant_defined({0}) ? {0} : {1}", given, self.value(start))
        return [
            line(
                "constant {0} [[function_constant({1})]];",
                self.declarator(type, given),
                variable.attributes[CONSTANT_ID],
            ),
            line("constant {0} = {1};", self.declarator(type, name), choice),
        ]

    def constant_definition(self, name: str, value: Constant) -> Lines:
        return [line("constant {0} = {1};", self.declarator(value.type, name), self.value(value))]

    def struct_definition(self, struct: Struct, name: str) -> Lines:
        lines = super().struct_definition(struct, name)
        if placement := self.replay.ask(MslPrinter._placement, struct):
            offsets, size = placement
            # Metal has no `offsetof` but the compiler's own.
            facts = [
                compose("__builtin_offsetof({0}, {1}) == {2}", name, self.name(field), offset)
                for field, offset in zip(struct.fields, offsets)
            ]
            if not struct.is_unsized:
                facts.append(Code(f"sizeof({name}) == {size}"))
            lines += [line('static_assert({0}, "not the host\'s layout");', fact) for fact in facts]
        return lines

    def _placement(self, struct: Struct) -> tuple[tuple[int, ...], int] | None:
        """The offsets and the size of a struct that a buffer holds."""
        host = self._host_types.get(struct)
        return (host.offsets, host.size) if host else None

    def field(self, field: Field) -> Code:
        io, name, type = self.io_of(field), self.name(field), field.type
        if io and isinstance(type, Array):
            return compose("{0} {1} {2} [{3}]", self.type(type.element), name, _io_attribute(io), type.length)
        if isinstance(type, Array) and not type.length:
            return compose("{0} {1}[1]", self.type(type.element), name)
        return spaced(super().field(field), _io_attribute(io) if io else "")

    # Functions

    def entry_head(self, stage: LoweredStage, signature: Signature) -> list[Code]:
        settings = stage.entry.settings
        parameters = []
        for each in signature.parameters:
            if table := self.bindings.table_of(each):
                slot = self.bindings.slots[each.resource]
                parameters.append(spaced(self.parameter(each), f"[[{table}({slot})]]"))
            elif each.space == "function":
                io = self.module.io_variables.get(each)
                parameters.append(spaced(self.parameter(each), _io_attribute(io) if io else "[[stage_in]]"))
        lines = [Code("[[early_fragment_tests]]")] if settings.get(EARLY_FRAGMENT_TESTS) else []
        if size := settings.get(WORKGROUP):
            lines.append(Code(f"// Dispatch with threadgroups of {' x '.join(map(str, size))}."))
        return [*lines, spaced(tables.STAGES[stage.entry.stage], self.declared_function(signature, parameters))]

    def function_head(self, signature: Signature) -> Code:
        # Files that are linked into one library may have helpers of the same name.
        return spaced("static", super().function_head(signature))

    def entry_prologue(self, stage: LoweredStage) -> list[Code]:
        lines = []
        for each in stage.signature.parameters:
            declarator = self.declarator(each.type, self.name(each))
            if each.space == "workgroup":
                lines.append(compose("threadgroup {0};", declarator))
            elif each.space == "private" and each.initial is None:
                lines.append(compose("{0};", declarator))
            elif each.space == "private":
                lines.append(compose("{0} = {1};", declarator, self.value(Constant(each.type, each.initial))))
        return lines

    def parameter(self, variable: Variable) -> Code:
        name, type = self.name(variable), variable.type
        if variable.space == "handle" or (variable.space == "function" and variable.mode == "in"):
            return self.declarator(type, name)
        space = _SPACES.get(variable.space, "thread")
        space = f"const {space}" if variable.space == "storage" and variable.access == "readonly" else space
        space = f"coherent(device) {space}" if COHERENT in variable.attributes else space
        if isinstance(type, Array) and not type.length:
            return compose("{0} {1}* {2}", space, self.type(type.element), name)
        return compose("{0} {1}& {2}", space, self.type(type), name)

    # Types and values

    def declarator(self, type: Type, name: str) -> Code:
        return compose("{0} {1}", self.type(type), name)

    def builtin_type(self, type: Type) -> Code:
        if isinstance(type, Packed):
            return Code(f"packed_{self.type(type.element)}{type.length}")
        if isinstance(type, Array):
            return compose("array<{0}, {1}>", self.type(type.element), type.length)
        if isinstance(type, Atomic):
            return Code(f"atomic_{self.type(type.element)}")
        if isinstance(type, Image):
            return image_type(type, self.type(type.component))
        if isinstance(type, Sampler):
            return Code("sampler")
        shape = f"{type.columns}x{type.rows}" if isinstance(type, Matrix) else type.size if type.size > 1 else ""
        return Code(f"{self.scalars[scalar_of(type)].name}{shape}")

    def name_fields(self, struct: Struct) -> None:
        for field in struct.fields:
            self.type(field.type.element if isinstance(field.type, Array) and not field.type.length else field.type)
        super().name_fields(struct)

    def visit_constant(self, node: Constant) -> Code:
        is_zero = node.data is node.type.zero and not node.type.scalar
        return compose("{0}{{}}", self.type(node.type)) if is_zero else super().visit_constant(node)

    def number(self, scalar: Scalar, number: Data) -> Code:
        """No literal is narrower than an `int`."""
        if scalar.is_integer and scalar.bits < 32:
            return self.called(self.type(scalar), [super().number(I32, number)])
        return super().number(scalar, number)

    def not_finite(self, bits: int) -> Code:
        named = {0x7F800000: Code("INFINITY"), 0xFF800000: Code("-INFINITY", UNARY), 0x7FC00000: Code("NAN")}
        return named.get(bits) or super().not_finite(bits)

    def nan(self, scalar: Scalar, bits: int) -> Code | None:
        return None if bits == 0x7E00 else Code(f"as_type<half2>(0x{bits:X}u).x")

    def visit_construct(self, node: tree.Construct) -> Code:
        if node.type.scalar or isinstance(node.type, Packed):
            return super().visit_construct(node)
        return compose("{0}{{{1}}}", self.type(node.type), listed(self.values(node.arguments)))

    def image_method(self, node: Apply) -> Code:
        return image_call(self, node)


def _io_attribute(io: IoVariable) -> Code:
    source = io.source
    written = source.attributes if source else NO_ATTRIBUTES
    if io.builtin is FRAG_DEPTH:
        words = [f"depth({io.depth_bound or 'any'})"]
    elif io.builtin:
        words = [tables.BUILTINS[io.builtin.name]]
        if INVARIANT in written and not io.is_input:
            words.append("invariant")
    elif not io.is_varying:
        words = [f"{'attribute' if io.is_input else 'color'}({io.location})"]
        if BLEND_INDEX in written:
            words.append(f"index({written[BLEND_INDEX]})")
    else:
        words = [f"user(locn{io.location})"]
        if source and io.is_input and (source.interpolation or source.sampling):
            kind = source.interpolation or "perspective"
            words.append(kind if kind == "flat" else f"{source.sampling or 'center'}_{kind}")
    return compose("[[{0}]]", listed(words))
