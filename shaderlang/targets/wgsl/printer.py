"""Prints WGSL."""

from __future__ import annotations

from collections.abc import Sequence

from shaderlang.ir import tree
from shaderlang.ir.attribute_values import NO_ATTRIBUTES
from shaderlang.ir.attributes import BLEND_INDEX, CONSTANT_ID, INVARIANT, PADDED_SIZE
from shaderlang.ir.features import Feature
from shaderlang.ir.operation import Family
from shaderlang.ir.stages import Ability
from shaderlang.ir.tree import Apply, Body, Constant, Signature, Value, Variable
from shaderlang.ir.types import (
    COMPARISON_STATE,
    F16,
    VOID,
    Array,
    Atomic,
    Field,
    Image,
    Matrix,
    Sampler,
    Scalar,
    Struct,
    Type,
    scalar_of,
)
from shaderlang.link.program import StageVariable
from shaderlang.passes.module import LoweredStage, Module
from shaderlang.targets.text.expressions import ARITHMETIC, plain
from shaderlang.targets.text.lines import Lines, braced, line
from shaderlang.targets.text.printer import Printer
from shaderlang.targets.text.syntax import PRECEDENCE, UNARY, Code, Piece, compose, infixed, listed, prefixed, spaced
from shaderlang.targets.wgsl import tables
from shaderlang.targets.wgsl.binding_map import WgslBindingMap
from shaderlang.targets.wgsl.images import image_call, image_type
from shaderlang.targets.wgsl.retry_exchanges import ATTEMPTS

_SPACES = {"push_constant": "uniform"}
_INTERPOLATIONS = {None: "perspective", "no_perspective": "linear", "flat": "flat"}
_COMPARISON = PRECEDENCE["<"]


class WgslPrinter(Printer):
    reserved = tables.RESERVED
    intrinsics = tables.INTRINSICS
    scalars = tables.SCALARS
    mixing_operators = ARITHMETIC

    def __init__(self, module: Module, bindings: WgslBindingMap) -> None:
        super().__init__(module, bindings)
        self._extensions: set[str] = set()
        self._from_bits = ""
        self._groups = bindings.groups
        for struct in ATTEMPTS.values():
            self.predeclare(struct)

    # The file

    def header(self) -> Lines:
        features = [feature for each in self.operations for feature in each.features]
        if Feature.SUBGROUPS in features:
            self._enable("subgroups")
        lines = [f"enable {name};" for name in sorted(self._extensions)]
        # SL, like the other targets, leaves it to the author to use other invocations only where they are there.
        if any(each.needs is Ability.DERIVATIVES for each in self.operations):
            lines.append("diagnostic(off, derivative_uniformity);")
        if any(each.family is Family.SUBGROUP for each in self.operations):
            lines.append("diagnostic(off, subgroup_uniformity);")
        return lines

    def declared_globals(self) -> list[Variable]:
        return list(dict.fromkeys([*super().declared_globals(), *self.sizing_constants]))

    def global_declaration(self, variable: Variable) -> Lines:
        name, space = self.name(variable), _SPACES.get(variable.space, variable.space)
        declarator, start = self.declarator(variable.type, name), Constant(plain(variable.type), variable.initial)
        if space == "specialization":
            return [
                line("@id({0}) override {1} = {2};", variable.attributes[CONSTANT_ID], declarator, self.value(start))
            ]
        if space == "private" and variable.access == "readonly":
            return self.constant_definition(name, start)
        if space in ("private", "workgroup"):
            if variable.initial is None or variable.initial is variable.type.zero:
                return [line("var<{0}> {1};", space, declarator)]
            return [line("var<{0}> {1} = {2};", space, declarator, self.value(start))]
        keyword: Piece = "var" if space == "handle" else f"var<{space}>"
        if space == "storage":
            keyword = compose("var<storage, {0}>", "read" if variable.access == "readonly" else "read_write")
        group, binding = self._groups[variable.resource], self.bindings.slots[variable.resource]
        return [line("@group({0}) @binding({1}) {2} {3};", group, binding, keyword, declarator)]

    def constant_definition(self, name: str, value: Constant) -> Lines:
        return [line("const {0} = {1};", name, self.value(value))]

    def struct_definition(self, struct: Struct, name: str) -> Lines:
        members = [compose("{0},", self.field(field)) for field in struct.fields]
        return braced(Code(f"struct {name}"), members or [Code("unused: i32,")], "")

    def field(self, field: Field) -> Code:
        size = f"@size({field.attributes[PADDED_SIZE]})" if PADDED_SIZE in field.attributes else ""
        return spaced(size, *self._io_attributes(field), super().field(field))

    def _io_attributes(self, holder: Variable | Field) -> list[Piece]:
        io = self.io_of(holder)
        if io is None:
            return []
        written = io.source.attributes if io.source else NO_ATTRIBUTES
        if io.builtin:
            if extension := tables.EXTENSIONS.get(io.builtin.name):
                self.replay.ask(WgslPrinter._enable, extension)
            if io.builtin.feature is Feature.SUBGROUPS:
                self.replay.ask(WgslPrinter._enable, "subgroups")
            is_invariant = INVARIANT in written and not io.is_input
            return [f"@builtin({tables.BUILTINS[io.builtin.name]})", "@invariant" if is_invariant else ""]
        attributes: list[Piece] = [f"@location({io.location})"]
        if io.is_dual_source:
            self.replay.ask(WgslPrinter._enable, "dual_source_blending")
            attributes.append(f"@blend_src({written.get(BLEND_INDEX, 0)})")
        kind, sampling = self.replay.ask(WgslPrinter._interpolation, io.source) if io.source else (None, None)
        if kind or sampling:
            words = [_INTERPOLATIONS[kind], *([sampling] if sampling and kind != "flat" else [])]
            attributes.append(compose("@interpolate({0})", listed(words)))
        return attributes

    def _interpolation(self, io: StageVariable) -> tuple[str | None, str | None]:
        return self.bindings.interpolation(io)

    def _enable(self, extension: str) -> None:
        self._extensions.add(extension)

    # Functions

    def entry_head(self, stage: LoweredStage, signature: Signature) -> list[Code]:
        size = self.workgroup_size(stage.entry)
        attributes = spaced(
            tables.STAGES[stage.entry.stage], compose("@workgroup_size({0})", listed(size)) if size else ""
        )
        return [attributes, self.function_head(signature)]

    def function_head(self, signature: Signature) -> Code:
        result = None if signature.result is VOID else self.type(signature.result)
        head = compose("fn {0}({1})", self.name(signature), listed(list(map(self.parameter, signature.parameters))))
        return compose("{0} -> {1}", head, result) if result else head

    def parameter(self, variable: Variable) -> Code:
        type = self.type(variable.type)
        template = "{0}: {1}" if variable.mode == "in" else "{0}: ptr<function, {1}>"
        return spaced(*self._io_attributes(variable), compose(template, self.name(variable), type))

    # Statements

    def declaration(self, node: tree.Declare) -> Code:
        variable = node.variable
        # A zero is spelled out, since naga does not reset a bare `var` at each pass of a loop.
        if isinstance(node.value, tree.Undefined):
            return compose("var {0}", self.declarator(variable.type, self.name_local(variable)))
        start = self.value(node.value)
        return compose("let {0} = {1}" if node.is_immutable else "var {0} = {1}", self.name_local(variable), start)

    def case(self, labels: Sequence[Code], body: Body) -> None:
        with self.braces("case {0}:" if labels else "default:", listed(labels)):
            self.body(body)

    # Types and values

    def declarator(self, type: Type, name: str) -> Code:
        return compose("{0}: {1}", name, self.type(type))

    def builtin_type(self, type: Type) -> Code:
        if type.scalar is F16:
            self._enable("f16")
        if isinstance(type, Scalar):
            return Code(self.scalars[type].name)
        if isinstance(type, Array):
            return compose(
                "array<{0}, {1}>" if type.length else "array<{0}>", self.type(type.element), self.length(type)
            )
        if isinstance(type, Atomic):
            return Code(f"atomic<{type.element}>")
        if isinstance(type, Image):
            return image_type(type)
        if isinstance(type, Sampler):
            return Code("sampler_comparison" if type is COMPARISON_STATE else "sampler")
        shape = f"mat{type.columns}x{type.rows}" if isinstance(type, Matrix) else f"vec{type.size}"
        return Code(shape + self.scalars[scalar_of(type)].mark)

    def extent(self, value: Value) -> Code:
        # A `>` would end the list of a template.
        return self.value(value).at(PRECEDENCE["+"])

    def visit_constant(self, node: Constant) -> Code:
        self.type(node.type)
        is_zero = node.data is node.type.zero and not node.type.size
        return compose("{0}()", self.type(node.type)) if is_zero else super().visit_constant(node)

    def not_finite(self, bits: int) -> Code:
        return self.replay.ask(WgslPrinter._made_from_bits, bits)

    def _made_from_bits(self, bits: int) -> Code:
        if not self._from_bits:
            self._from_bits = self.namer.claim("float_from_bits")
            function = braced(Code(f"fn {self._from_bits}(bits: u32) -> f32"), [Code("return bitcast<f32>(bits);")], "")
            self.definitions.append(["// A constant expression may not be infinite or NaN.", *function])
        return Code(f"{self._from_bits}(0x{bits:X}u)")

    def root(self, variable: Variable) -> Code:
        return Code(self.name(variable)) if variable.mode == "in" else Code(f"*{self.name(variable)}", UNARY)

    def visit_call(self, node: tree.Call) -> Code:
        arguments = self.values(node.arguments)
        for index, parameter in enumerate(node.callee.parameters):
            if parameter.mode != "in":
                place = tree.as_place(node.arguments[index])
                is_pointer = place.root.mode != "in" and not place.path and not place.swizzle
                arguments[index] = Code(self.name(place.root)) if is_pointer else prefixed("&", arguments[index])
        return self.called(self.name(node.callee), arguments)

    def called(self, function: Piece, arguments: Sequence[Code]) -> Code:
        # `f(a < b, c > d)` would read as a template.
        if any("<" in each.text for each in arguments):
            last = max([index for index, each in enumerate(arguments) if ">" in each.text], default=0)
            arguments = [*map(_enclosed_less, arguments[:last]), *arguments[last:]]
        return super().called(function, arguments)

    def choice(self, condition: Code, then: Code, otherwise: Code) -> Code:
        return self.called("select", [otherwise, then, condition])

    def select(self, node: Apply) -> Code:
        condition, then, otherwise = node.arguments
        return self.choice(*self.values([tree.splatted(condition) or condition, then, otherwise]))

    def binary(self, operator: str, left: Code, right: Code) -> Code:
        """WGSL gives no order to operators whose order in C is often mistaken."""
        if operator in ARITHMETIC:
            return super().binary(operator, left, right)
        least = PRECEDENCE["=="] if operator in ("&&", "||") else UNARY
        if PRECEDENCE["=="] <= PRECEDENCE[operator] <= _COMPARISON:
            least = PRECEDENCE["+"]
        is_chain = left.operator == operator and operator in ("&&", "||", "&", "|", "^")
        return infixed(operator, left if is_chain else left.at(least), right.at(least))

    def image_method(self, node: Apply) -> Code:
        return image_call(self, node)


def _enclosed_less(code: Code) -> Code:
    return compose("({0})", code) if code.operator and (" < " in code.text or " << " in code.text) else code
