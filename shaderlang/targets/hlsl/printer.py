"""Prints HLSL."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Sequence

from shaderlang.ir import operations as ops
from shaderlang.ir import tree
from shaderlang.ir.attributes import (
    BLEND_INDEX,
    DEPTH_WRITE,
    DOMAIN,
    EARLY_FRAGMENT_TESTS,
    INPUT,
    INVARIANT,
    INVOCATIONS,
    MAX_VERTICES,
    OUTPUT,
    OUTPUT_VERTICES,
    SPACING,
    WINDING,
    WORKGROUP,
)
from shaderlang.ir.build import apply, converted, parts, type_word
from shaderlang.ir.builtins import CLIP_DISTANCE, FRAG_COORD, FRAG_DEPTH, INVOCATION_INDEX
from shaderlang.ir.operation import Family
from shaderlang.ir.stages import COMPUTE, GEOMETRY, TESS_CONTROL
from shaderlang.ir.tree import Apply, Constant, Place, Signature, Value, Variable
from shaderlang.ir.types import (
    BOOL,
    COMPARISON_STATE,
    F16,
    F64,
    I32,
    U32,
    Array,
    Atomic,
    Field,
    Image,
    Matrix,
    Sampler,
    Stream,
    Struct,
    Type,
    scalar_of,
)
from shaderlang.passes.decompose_access import BUFFER_BYTES
from shaderlang.passes.module import IoVariable, LoweredStage, Module
from shaderlang.targets.hlsl import images, tables
from shaderlang.targets.hlsl.binding_map import HlslBindingMap
from shaderlang.targets.hlsl.signatures import evaluation_settings
from shaderlang.targets.text.printer import Printer, braced, overridable
from shaderlang.targets.text.syntax import UNARY, Code, listed

_QUALIFIERS = {"flat": "nointerpolation", "no_perspective": "noperspective"}
_STATEMENTS = (ops.ARRAY_SIZE, BUFFER_BYTES, ops.IMAGE_SIZE, ops.LEVELS, ops.UNPACK_DOUBLE)


def is_statement(node: Apply) -> bool:
    """Whether HLSL gives its result through `out` arguments."""
    return node.operation in _STATEMENTS or node.operation.family is Family.ATOMIC


class HlslPrinter(Printer):
    reserved = tables.RESERVED
    intrinsics = tables.INTRINSICS
    scalars = tables.SCALARS
    unroll_hints = tables.UNROLL_HINTS
    mixing_operators = (*Printer.mixing_operators, "<<", ">>", "==", "!=", "<", "<=", ">", ">=")
    leaks_counters = True
    bindings: HlslBindingMap

    def __init__(self, module: Module, bindings: HlslBindingMap, in_buffers: Collection[Struct]) -> None:
        super().__init__(module, bindings)
        self._in_buffers = in_buffers
        self._is_in_buffer = False
        self._stage = module.stages[0]

    # The file

    def header(self) -> list[str]:
        return []

    def global_declaration(self, variable: Variable) -> str | None:
        name, space = self.name(variable), variable.space
        if space == "stream":
            return None
        if space == "specialization":
            return overridable(self, variable, "static const")
        if space == "private":
            start = Constant(variable.type, variable.initial)
            if variable.access == "readonly":
                return self.constant_definition(name, start)
            value = "" if variable.initial is None else f" = {self.initializer(start)}"
            return f"static {self.declarator(variable.type, name)}{value};"
        if space == "workgroup":
            return f"groupshared {self.declarator(variable.type, name)};"
        register = f"register({self.bindings.register(variable.resource)})"
        if space in ("uniform", "push_constant"):
            member = "row_major " * isinstance(variable.type, Matrix) + self.declarator(variable.type, name)
            return braced(f"cbuffer {self.namer.claim(f'{name}_block')} : {register}", [f"{member};"])
        if space == "storage":
            declarator = f"{'RW' * (variable.access != 'readonly')}ByteAddressBuffer {name}"
        else:
            declarator = self.declarator(variable.type, name)
        is_coherent = ops.STORAGE_BARRIER in self.operations and declarator.startswith("RW")
        return f"{'globallycoherent ' * is_coherent}{declarator} : {register};"

    def constant_definition(self, name: str, value: Constant) -> str:
        return f"static const {self.declarator(value.type, name)} = {self.initializer(value)};"

    def struct_definition(self, struct: Struct, name: str) -> str:
        self._is_in_buffer = struct in self._in_buffers
        return super().struct_definition(struct, name)

    def field(self, field: Field) -> str:
        text = "row_major " * (self._is_in_buffer and isinstance(field.type, Matrix)) + super().field(field)
        return self._with_semantic(text, self.module.io_variables.get(field))

    def _with_semantic(self, declarator: str, io: IoVariable | None) -> str:
        if io is None:
            return declarator
        source = io.source
        words = [_QUALIFIERS.get(it, it) for it in (source.interpolation, source.sampling) if it] if source else []
        words = [] if io.is_patch else words
        words += ["precise"] * bool(source and INVARIANT in source.attributes and not io.is_input)
        if io.builtin is FRAG_COORD and self._stage.entry.settings.get(DEPTH_WRITE) in tables.DEPTH_SEMANTICS:
            words = ["noperspective", "centroid"]
        return " ".join([*words, declarator, ":", self._semantic(io)])

    def _semantic(self, io: IoVariable) -> str:
        if io.builtin is FRAG_DEPTH:
            return tables.DEPTH_SEMANTICS.get(self._stage.entry.settings[DEPTH_WRITE], "SV_Depth")
        if io.builtin is INVOCATION_INDEX and io.stage is GEOMETRY:
            return "SV_GSInstanceID"
        if io.builtin:
            return tables.SEMANTICS[io.builtin.name] + str(io.index) * (io.builtin is CLIP_DISTANCE)
        if io.is_varying or io.is_input:
            return f"TEXCOORD{io.location}"
        assert io.source and io.location is not None
        return f"SV_Target{io.location + io.source.attributes.get(BLEND_INDEX, 0)}"

    # Functions

    def entry_head(self, stage: LoweredStage) -> str:
        self._stage = stage
        return "\n".join([*self._attributes(stage), self.function_head(stage.signature)])

    def _attributes(self, stage: LoweredStage) -> Iterator[str]:
        kind, settings = stage.entry.stage, stage.entry.settings
        if kind is COMPUTE:
            yield f"[numthreads({listed(map(str, settings[WORKGROUP]))})]"
        if settings.get(EARLY_FRAGMENT_TESTS):
            yield "[earlydepthstencil]"
        if kind is GEOMETRY:
            yield f"[maxvertexcount({settings[MAX_VERTICES]})]"
            yield from [f"[instance({settings[INVOCATIONS]})]"] * (settings[INVOCATIONS] > 1)
        domain = evaluation_settings(self.bindings.program, stage)
        if kind.is_tessellation:
            yield f'[domain("{tables.DOMAINS[domain[DOMAIN]][0]}")]'
        if stage.patch_function:
            topology = "line" if domain[DOMAIN] == "isolines" else f"triangle_{domain[WINDING]}"
            yield f'[partitioning("{tables.PARTITIONINGS.get(domain[SPACING], domain[SPACING])}")]'
            yield f'[outputtopology("{topology}")]'
            yield f"[outputcontrolpoints({settings[OUTPUT_VERTICES]})]"
            yield f'[patchconstantfunc("{self.names[stage.patch_function]}")]'

    def function_head(self, signature: Signature, parameters: Sequence[str] | None = None) -> str:
        stage = next((each for each in self.module.stages if signature in (each.signature, each.patch_function)), None)
        if stage is None:
            return super().function_head(signature)
        self._stage, io_variables = stage, self.module.io_variables
        kept = [
            each
            for each in signature.parameters
            if each not in io_variables or str(io_variables[each].builtin) not in tables.QUERIES
        ]
        return super().function_head(signature, [self._stage_parameter(each) for each in kept])

    def parameter(self, variable: Variable) -> str:
        if not isinstance(variable.type, Stream):
            return super().parameter(variable)
        owner = next(each.entry for each in self.module.stages if variable in each.signature.parameters)
        kind = tables.STREAMS[owner.settings[OUTPUT]]
        return f"inout {kind}<{self.type(variable.type.vertex)}> {self.name(variable)}"

    def _stage_parameter(self, variable: Variable) -> str:
        entry, type, name = self._stage.entry, variable.type, self.name(variable)
        if not isinstance(type, Array):
            return self._with_semantic(self.parameter(variable), self.module.io_variables.get(variable))
        if entry.stage is GEOMETRY:
            return f"{tables.PRIMITIVES[entry.settings[INPUT]]} {self.parameter(variable)}"
        kind = "InputPatch" if entry.stage is TESS_CONTROL else "const OutputPatch"
        return f"{kind}<{self.type(type.element)}, {type.length}> {name}"

    # Statements

    def assignment(self, node: tree.Assign) -> str:
        place = node.place
        if not place.is_at_offset:
            return super().assignment(node)
        return self._raw(place, "Store", self.value(node.value)).text

    def as_statements(self, node: Apply, result: Variable | None) -> bool:
        if not is_statement(node):
            return False
        type = node.arguments[0].type.element if isinstance(node.arguments[0].type, Atomic) else node.type
        name = self.name_local(result) if result else self.namer.claim_local("unused")
        self.line(f"{self.declarator(type, name)};")
        if node.operation.family is Family.ATOMIC:
            self._atomic(node, name)
        elif node.operation.family is Family.IMAGE:
            images.query(self, node, name)
        elif node.operation is BUFFER_BYTES:
            self.line(f"{self.name(node.receiver.root)}.GetDimensions({name});")
            self.line(f"#ifdef GL_GOOGLE_include_directive // glslang, which counts words\n{name} *= 4u;\n#endif")
        else:
            self.line(f"asuint({self.value(node.arguments[0])}, {name}.x, {name}.y);")
        return True

    def _atomic(self, node: Apply, old: str) -> None:
        place, values, method = node.receiver, node.arguments[1:], node.operation.word
        if method == "Sub":
            method, values = "Add", [apply(ops.NEGATE, values[0])]
        elif method == "Load":
            method, values = "Or", [Constant(node.type, 0)]
        if place.root.space == "storage":
            if method in ("Min", "Max") and scalar_of(node.type).is_signed:
                self._signed_extreme(place, method.lower(), values[0], old)
                return
            values = [converted(U32, each) for each in values]
        function = f"Interlocked{'Exchange' if method == 'Store' else method}"
        arguments = [*self.values(values), Code(old)]
        if place.root.space == "storage":
            self.line(f"{self._raw(place, function, *arguments)};")
        else:
            self.line(f"{self.called(function, [self.value(place), *arguments])};")

    def _signed_extreme(self, place: Place, function: str, value: Value, old: str) -> None:
        """Compilers disagree on whether a raw buffer's `InterlockedMin` and `InterlockedMax` have a sign."""
        seen = self.namer.claim_local("seen")
        self.line(f"uint {seen} = {self._raw(place, 'Load')};")
        with self.braces("[allow_uav_condition] while (true)"):
            self.line(f"{old} = asint({seen});")
            new = Code(f"asuint({function}({old}, {self.value(value)}))")
            self.line(f"{self._raw(place, 'InterlockedCompareExchange', Code(f'asuint({old})'), new, Code(seen))};")
            with self.braces(f"if ({seen} == asuint({old}))"):
                self.line("break;")

    # Types and values

    def builtin_type(self, type: Type) -> str:
        if isinstance(type, Array):
            # Only a name can stand for an array as the result of a function.
            name = self.namer.claim(type_word(type))
            self.definitions.append(f"typedef {self.declarator(type, name)};")
            return name
        if isinstance(type, Atomic):
            return self.type(type.element)
        if isinstance(type, Image):
            return images.image_type(type, self.type(type.component))
        if isinstance(type, Sampler):
            return "SamplerComparisonState" if type is COMPARISON_STATE else "SamplerState"
        assert type.scalar
        shape = f"{type.columns}x{type.rows}" if isinstance(type, Matrix) else f"{type.size}" * (type.size > 1)
        return self.scalars[type.scalar].name + shape

    def initializer(self, value: Value) -> Code:
        if value.type.scalar or not isinstance(value, (Constant, tree.Construct)):
            return self.value(value)
        if isinstance(value, Constant) and isinstance(value.type, Struct) and value.data is value.type.zero:
            return Code(f"({self.type(value.type)})0", UNARY)
        pieces = (parts(value) if isinstance(value, Constant) else value.arguments) or [Constant(I32, 0)]
        return Code(f"{{ {listed([self.initializer(each) for each in pieces])} }}")

    def visit_construct(self, node: tree.Construct) -> Code:
        if scalar := tree.splatted(node):
            return Code(f"({self.type(node.type)}){self.value(scalar):u}", UNARY)
        return super().visit_construct(node)

    def visit_convert(self, node: tree.Convert) -> Code:
        if node.type is BOOL and node.operand.type is F64:
            # Slang miscompiles the cast.
            return self.value(apply(ops.NOT_EQUAL, node.operand, Constant(F64, 0.0), type=BOOL))
        return super().visit_convert(node)

    def root(self, variable: Variable) -> Code:
        io = self.module.io_variables.get(variable)
        return Code((io and io.builtin and tables.QUERIES.get(io.builtin.name)) or self.name(variable))

    def visit_place(self, node: Place) -> Code:
        return self._raw(node, "Load") if node.is_at_offset else super().visit_place(node)

    def _raw(self, place: Place, method: str, *arguments: Code) -> Code:
        """A method of a storage buffer, at the place's byte offset."""
        (offset,), type = place.operands(), place.type
        method += f"<{self.type(type)}>" if type.scalar is F16 else f"{type.size}" * (type.size > 1)
        return self.called(f"{self.name(place.root)}.{method}", [self.value(offset), *arguments])

    def visit_apply(self, node: Apply) -> Code:
        if node.operation is ops.BITCAST:
            assert node.type.scalar
            return self.called(f"as{self.scalars[node.type.scalar].name}", self.values(node.arguments))
        if node.operation is ops.FMA and node.type.scalar is F64:
            return self.called("fma", self.values(node.arguments))
        return super().visit_apply(node)

    def atomic_method(self, node: Apply) -> Code:
        raise TypeError("HLSL's atomics are statements")

    def image_method(self, node: Apply) -> Code:
        return images.image_call(self, node)
