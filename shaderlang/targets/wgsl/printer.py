"""Prints WGSL."""

from __future__ import annotations

import re
from collections.abc import Sequence
from functools import cache

from shaderlang.ir import operations as ops
from shaderlang.ir import tree
from shaderlang.ir.attribute_values import NO_ATTRIBUTES
from shaderlang.ir.attributes import BLEND_INDEX, CONSTANT_ID, INVARIANT, PADDED_SIZE, WORKGROUP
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
)
from shaderlang.ir.visitor import Traverser
from shaderlang.passes.module import IoVariable, LoweredStage, Module
from shaderlang.targets.text.binding_map import BindingMap
from shaderlang.targets.text.expressions import ARITHMETIC, plain
from shaderlang.targets.text.printer import Printer, braced
from shaderlang.targets.text.syntax import PRECEDENCE, UNARY, Code, listed
from shaderlang.targets.wgsl import tables
from shaderlang.targets.wgsl.images import image_call, image_type

_SPACES = {"push_constant": "uniform"}
_INTERPOLATIONS = {None: "perspective", "no_perspective": "linear", "flat": "flat"}
_COMPARISON = PRECEDENCE["<"]


def _sources(value: Value) -> list[Variable | None]:
    """The variables that a value is put together from, besides constants. `None` stands for anything computed."""
    if isinstance(value, tree.Construct):
        return [each for argument in value.arguments for each in _sources(argument)]
    return [] if isinstance(value, Constant) else [value.root if isinstance(value, tree.Place) else None]


class _Bounded(Traverser):
    """Finds the variables that stand as an index or as the count of a shift."""

    def __init__(self, body: Body) -> None:
        self.found: set[Variable | None] = set()
        self.body(body)

    def visit_place(self, node: tree.Place) -> None:
        self.found.update([step.root for step in node.path if isinstance(step, tree.Place)])
        super().visit_place(node)

    def visit_extract(self, node: tree.Extract) -> None:
        if isinstance(node.step, tree.Place):
            self.found.add(node.step.root)
        super().visit_extract(node)

    def visit_apply(self, node: Apply) -> None:
        if node.operation.family is Family.SHIFT:
            self.found.update(_sources(node.arguments[1]))
        super().visit_apply(node)


class WgslPrinter(Printer):
    reserved = tables.RESERVED
    intrinsics = tables.INTRINSICS
    scalars = tables.SCALARS
    mixing_operators = ARITHMETIC
    forever = "loop"

    def __init__(self, module: Module, bindings: BindingMap) -> None:
        super().__init__(module, bindings)
        self._extensions: set[str] = set()
        self._from_bits = ""
        self._groups = {each.variable: each.set or 0 for each in bindings.resources}
        self._is_dual_source = False
        #: The `let`s that only name constants.
        self._known: set[Variable] = set()
        self._bounded = cache(lambda function: _Bounded(function.body).found)

    # The file

    def header(self) -> list[str]:
        lines = [f"enable {name};" for name in sorted(self._extensions)]
        # SL, like the other targets, leaves it to the author to take derivatives only where they are defined.
        if any(each.needs is Ability.PIXELS and each is not ops.DISCARD for each in self.operations):
            lines.append("diagnostic(off, derivative_uniformity);")
        return lines

    def global_declaration(self, variable: Variable) -> str | None:
        name, space = self.name(variable), _SPACES.get(variable.space, variable.space)
        declarator, start = self.declarator(variable.type, name), Constant(plain(variable.type), variable.initial)
        if space == "specialization":
            return f"@id({variable.attributes[CONSTANT_ID]}) override {declarator} = {self.value(start)};"
        if space == "private" and variable.access == "readonly":
            return self.constant_definition(name, start)
        if space in ("private", "workgroup"):
            is_zero = variable.initial is None or variable.initial is variable.type.zero
            return f"var<{space}> {declarator}{'' if is_zero else f' = {self.value(start)}'};"
        if space == "storage":
            space += ", read" if variable.access == "readonly" and not variable.type.has_atomics else ", read_write"
        place = f"@group({self._groups[variable.resource]}) @binding({self.bindings.slots[variable.resource]})"
        return f"{place} {'var' if space == 'handle' else f'var<{space}>'} {declarator};"

    def constant_definition(self, name: str, value: Constant) -> str:
        return f"const {name} = {self.value(value)};"

    def struct_definition(self, struct: Struct, name: str) -> str:
        sources = [io.source for field in struct.fields if (io := self.module.io_variables.get(field)) and io.source]
        self._is_dual_source = any(source.attributes.get(BLEND_INDEX) for source in sources)
        return braced(f"struct {name}", [f"{self.field(field)}," for field in struct.fields] or ["unused: i32,"], "")

    def field(self, field: Field) -> str:
        size = f"@size({field.attributes[PADDED_SIZE]}) " if PADDED_SIZE in field.attributes else ""
        return size + self._io(self.module.io_variables.get(field)) + super().field(field)

    def _io(self, io: IoVariable | None) -> str:
        if io is None:
            return ""
        written = io.source.attributes if io.source else NO_ATTRIBUTES
        if io.builtin:
            self._extensions.update(filter(None, [tables.EXTENSIONS.get(io.builtin.name)]))
            self._note_subgroups([io.builtin.feature])
            is_invariant = INVARIANT in written and not io.is_input
            return f"@builtin({tables.BUILTINS[io.builtin.name]}) " + "@invariant " * is_invariant
        text = f"@location({io.location}) "
        if self._is_dual_source:
            self._extensions.add("dual_source_blending")
            text += f"@blend_src({written.get(BLEND_INDEX, 0)}) "
        kind, sampling = self.bindings.interpolation(io.source) if io.source else (None, None)
        words = [_INTERPOLATIONS[kind], *([sampling] if sampling and kind != "flat" else [])]
        return text + (f"@interpolate({listed(words)}) " if kind or sampling else "")

    def _note_subgroups(self, features: Sequence[Feature | None]) -> None:
        if Feature.SUBGROUPS in features:
            self._extensions.add("subgroups")

    # Functions

    def entry_head(self, stage: LoweredStage) -> str:
        size = stage.entry.settings.get(WORKGROUP)
        attributes = tables.STAGES[stage.entry.stage] + (f" @workgroup_size({listed(size)})" if size else "")
        return f"{attributes}\n{self.function_head(stage.signature)}"

    def function_head(self, signature: Signature, parameters: Sequence[str] | None = None) -> str:
        result = "" if signature.result is VOID else f" -> {self.type(signature.result)}"
        return f"fn {self.names[signature]}({listed(map(self.parameter, signature.parameters))}){result}"

    def parameter(self, variable: Variable) -> str:
        type = self.type(variable.type) if variable.mode == "in" else f"ptr<function, {self.type(variable.type)}>"
        return f"{self._io(self.module.io_variables.get(variable))}{self.name(variable)}: {type}"

    # Statements

    def declaration(self, variable: Variable, value: Value) -> str:
        summary = self.current.summary
        # A zero is spelled out, since naga does not reset a bare `var` at each pass of a loop.
        if isinstance(value, tree.Undefined):
            return f"var {self.declarator(variable.type, self.name_local(variable))}"
        start = self.value(value)
        is_var = variable in summary.written or variable in summary.indexed
        # naga sees through a `let`: to an `override`, and to an index or a shift count that is out of range.
        if isinstance(value, tree.Place) and value.root.space == "specialization":
            is_var = True
        elif not is_var and self._known.issuperset(_sources(value)):
            self._known.add(variable)
            is_var = variable in self._bounded(self.current)
        keyword = "var" if is_var else "let"
        return f"{keyword} {self.name_local(variable)} = {start}"

    def case(self, labels: Sequence[Code], body: Body) -> None:
        with self.braces(f"case {listed(labels)}:" if labels else "default:"):
            self.body(body)

    def as_statements(self, node: Apply, result: Variable | None) -> bool:
        if node.operation is ops.STORAGE_BARRIER:
            has_images = self.operations >= {ops.READ, ops.WRITE}
            self.line("storageBarrier();" + "\ntextureBarrier();" * has_images)
        elif node.operation is ops.COMPARE_EXCHANGE:
            # The weak form may fail for no reason.
            place, expected, desired = self.values(node.arguments)
            old = result and self.name_local(result)
            if old:
                self.line(f"var {old}: {self.type(node.type)};")
            with self.braces("loop"):
                attempt = self.namer.claim_local("attempt")
                self.line(f"let {attempt} = atomicCompareExchangeWeak(&{place}, {expected}, {desired});")
                if old:
                    self.line(f"{old} = {attempt}.old_value;")
                with self.braces(f"if ({attempt}.exchanged || {attempt}.old_value != {expected})"):
                    self.line("break;")
        else:
            return False
        return True

    # Types and values

    def declarator(self, type: Type, name: str) -> str:
        return f"{name}: {self.type(type)}"

    def builtin_type(self, type: Type) -> str:
        if type.scalar is F16:
            self._extensions.add("f16")
        if isinstance(type, Scalar):
            return self.scalars[type].name
        if isinstance(type, Array):
            return f"array<{self.type(type.element)}{f', {type.length}' if type.length else ''}>"
        if isinstance(type, Atomic):
            return f"atomic<{type.element}>"
        if isinstance(type, Image):
            return image_type(type)
        if isinstance(type, Sampler):
            return "sampler_comparison" if type is COMPARISON_STATE else "sampler"
        assert type.scalar
        suffix = self.scalars[type.scalar].mark
        return (f"mat{type.columns}x{type.rows}" if isinstance(type, Matrix) else f"vec{type.size}") + suffix

    def visit_constant(self, node: Constant) -> Code:
        self.type(node.type)
        is_zero = node.data is node.type.zero and not node.type.size
        return Code(f"{self.type(node.type)}()") if is_zero else super().visit_constant(node)

    def not_finite(self, bits: int) -> Code:
        if not self._from_bits:
            self._from_bits = self.namer.claim("float_from_bits")
            head = f"// A constant expression may not be infinite or NaN.\nfn {self._from_bits}(bits: u32) -> f32"
            self.definitions.append(braced(head, ["return bitcast<f32>(bits);"], ""))
        return Code(f"{self._from_bits}(0x{bits:X}u)")

    def root(self, variable: Variable) -> Code:
        return Code(self.name(variable)) if variable.mode == "in" else Code(f"*{self.name(variable)}", UNARY)

    def visit_call(self, node: tree.Call) -> Code:
        arguments = self.values(node.arguments)
        for index, parameter in enumerate(node.callee.parameters):
            if parameter.mode != "in":
                text = arguments[index].text
                arguments[index] = Code(text[1:] if text.startswith("*") else f"&{text}", UNARY)
        return self.called(self.names[node.callee], arguments)

    def called(self, function: str, arguments: Sequence[Code]) -> Code:
        # `f(a < b, c > d)` would read as a template.
        last = max([index for index, each in enumerate(arguments) if ">" in each.text], default=0)
        guarded = [
            Code(f"({each})") if re.search(" <<? ", each.text) and each.operator else each for each in arguments[:last]
        ]
        return super().called(function, [*guarded, *arguments[last:]])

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
        return Code(
            f"{left.text if is_chain else left.at(least)} {operator} {right.at(least)}", PRECEDENCE[operator], operator
        )

    def visit_apply(self, node: Apply) -> Code:
        self._note_subgroups(node.operation.features)
        return super().visit_apply(node)

    def image_method(self, node: Apply) -> Code:
        return image_call(self, node)

    def atomic_method(self, node: Apply) -> Code:
        place, *values = self.values(node.arguments)
        return self.called(f"atomic{node.operation.word}", [Code(f"&{place}"), *values])
