"""Prints HLSL."""

from __future__ import annotations

from collections.abc import Collection, Iterator
from functools import lru_cache

from shaderlang.ir import operations as ops
from shaderlang.ir import tree
from shaderlang.ir.attributes import (
    BLEND_INDEX,
    COHERENT,
    DOMAIN,
    EARLY_FRAGMENT_TESTS,
    INPUT,
    INTERLOCK,
    INVARIANT,
    INVOCATIONS,
    MAX_VERTICES,
    OUTPUT,
    OUTPUT_VERTICES,
    PER_VERTEX,
    POINT_MODE,
    SPACING,
    WINDING,
)
from shaderlang.ir.build import apply, parts, type_word
from shaderlang.ir.builtins import FRAG_COORD, FRAG_DEPTH, INVOCATION_INDEX, POSITION
from shaderlang.ir.operation import Family
from shaderlang.ir.stages import GEOMETRY, MESH, TESS_CONTROL
from shaderlang.ir.tree import Apply, Constant, Place, Signature, Value, Variable
from shaderlang.ir.types import (
    BOOL,
    COMPARISON_STATE,
    F16,
    F32,
    F64,
    I32,
    RAY_QUERY,
    U32,
    AccelerationStructure,
    Array,
    Atomic,
    BufferArray,
    Data,
    Field,
    Image,
    Matrix,
    Sampler,
    Scalar,
    Stream,
    Struct,
    Type,
    innermost,
    scalar_of,
)
from shaderlang.link.program import EntryPoint
from shaderlang.passes.decompose_access import IN_BUFFER
from shaderlang.passes.module import IoVariable, LoweredStage, Module
from shaderlang.targets.hlsl import compilers, images, tables
from shaderlang.targets.hlsl.binding_map import HlslBindingMap
from shaderlang.targets.hlsl.signatures import DISTANCES, evaluation_settings
from shaderlang.targets.text.lines import Lines, braced, line
from shaderlang.targets.text.printer import Printer, macro_default, overridable
from shaderlang.targets.text.syntax import UNARY, Code, compose, listed, spaced

_QUALIFIERS = {"flat": "nointerpolation", "no_perspective": "noperspective"}
#: The spaces whose variables are parameters of an entry point.
_PASSED = ("stream", "task_payload", "ray_payload", "callable_data", "hit_attribute")
_HANDOVERS = (Family.HANDOVER, Family.ACCELERATION_STRUCTURE)


class HlslPrinter(Printer):
    reserved = tables.RESERVED
    intrinsics = tables.INTRINSICS
    scalars = tables.SCALARS
    statements = tables.STATEMENTS
    unroll_hints = tables.UNROLL_HINTS
    retry_hint = "[allow_uav_condition]"
    mixing_operators = (*Printer.mixing_operators, "<<", ">>", "==", "!=", "<", "<=", ">", ">=")
    leaks_counters = True

    def __init__(self, module: Module, bindings: HlslBindingMap, in_buffers: Collection[Struct]) -> None:
        super().__init__(module, bindings)
        self._bindings = bindings
        self._row_major = {field for struct in in_buffers for field in struct.fields if isinstance(field.type, Matrix)}
        # FXC cannot store to a row of a `groupshared` matrix at a run-time index, unless each row lies in one piece.
        # The payloads of rays have that order too, so that stages agree on it whatever else their files hold.
        types = [each.type for each in self.globals if each.space == "workgroup" or isinstance(each.type, BufferArray)]
        types += [each.type for stage in module.stages for each in stage.privates]
        types += [type for each in self.operations if each.family in _HANDOVERS for type in each.types]
        self._row_major.update([field for type in types for field in _matrix_fields(type)])
        interlocked = [stage.entry for stage in module.stages if INTERLOCK in stage.entry.settings]
        self._ordered = {bindings.raw_buffers.get(each, each) for entry in interlocked for each in entry.globals}
        self.predeclare(tables.RAY_DESC)

    # The file

    def header(self) -> Lines:
        defaults = [line for each in self.sizing_constants for line in macro_default(self, each)]
        return [*compilers.definitions(self.operations), *defaults]

    def global_declaration(self, variable: Variable) -> Lines:
        name, space, type = self.name(variable), variable.space, variable.type
        if space in _PASSED:
            return []
        if space == "specialization":
            # Not `const`: FXC's parser would fold it, without wrapping integers or rounding ties to even.
            return overridable(self, variable, "static")
        if space == "private":
            start = Constant(type, variable.initial)
            if variable.access == "readonly":
                return self.constant_definition(name, start)
            declarator = self.qualified(variable, self.declarator(type, name))
            if variable.initial is None:
                return [line("static {0};", declarator)]
            return [line("static {0} = {1};", declarator, self._in_full(start))]
        if space == "workgroup":
            order = "row_major" if isinstance(innermost(type), Matrix) else ""
            return [line("groupshared {0};", spaced(order, self.declarator(type, name)))]
        return self._resource(variable)

    def _resource(self, variable: Variable) -> Lines:
        name, type = self.name(variable), variable.type
        register = compose("register({0})", listed(self._bindings.register(variable.resource)))
        if variable.space == "handle":
            declarator = self.declarator(type, name)
        elif variable.space == "storage":
            lengths = f"[{self.length(type)}]" if isinstance(type, BufferArray) else ""
            declarator = Code(f"{'RW' * variable.is_writable_resource}ByteAddressBuffer {name}{lengths}")
        elif isinstance(type, BufferArray):
            declarator = compose("ConstantBuffer<{0}> {1}[{2}]", self.type(type.element), name, self.length(type))
        else:
            member = compose("row_major {0};" if isinstance(type, Matrix) else "{0};", self.declarator(type, name))
            return braced(compose("cbuffer {0} : {1}", self.namer.claim(f"{name}_block"), register), [member])
        is_ordered = ops.STORAGE_BARRIER in self.operations or COHERENT in variable.attributes
        is_coherent = is_ordered and declarator.text.startswith("RW")
        if variable.resource in self._ordered and declarator.text.startswith("RW"):
            declarator = Code(declarator.text.replace("RW", "RasterizerOrdered", 1))
        return [line("globallycoherent {0} : {1};" if is_coherent else "{0} : {1};", declarator, register)]

    def constant_definition(self, name: str, value: Constant) -> Lines:
        return [line("static const {0} = {1};", self.declarator(value.type, name), self._in_full(value))]

    def field(self, field: Field) -> Code:
        declarator = spaced(self.replay.ask(HlslPrinter._order, field), super().field(field))
        return _with_semantic(declarator, self.io_of(field))

    def _order(self, field: Field) -> str:
        return "row_major" if field in self._row_major else ""

    # Functions

    def entry_head(self, stage: LoweredStage, signature: Signature) -> list[Code]:
        attributes = list(map(Code, self._attributes(stage))) if signature is stage.signature else []
        parameters = []
        for each in signature.parameters:
            if query := _query(self.io_of(each)):
                self.locals[each] = f"{query}()"
            else:
                parameters.append(self._stage_parameter(stage.entry, each))
        return [*attributes, self.declared_function(signature, parameters)]

    def _attributes(self, stage: LoweredStage) -> Iterator[str]:
        kind, settings = stage.entry.stage, stage.entry.settings
        if kind.is_ray:
            yield f'[shader("{tables.LIBRARY_STAGES[kind]}")]'
        if kind.has_workgroup:
            yield f"[numthreads({listed(self.workgroup_size(stage.entry))})]"
        if kind is MESH:
            yield f'[outputtopology("{tables.MESH_TOPOLOGIES[settings[OUTPUT]]}")]'
        if settings.get(EARLY_FRAGMENT_TESTS):
            yield "[earlydepthstencil]"
        if kind is GEOMETRY:
            yield f"[maxvertexcount({settings[MAX_VERTICES]})]"
            yield from [f"[instance({settings[INVOCATIONS]})]"] * (settings[INVOCATIONS] > 1)
        domain = evaluation_settings(stage)
        if kind.is_tessellation:
            yield f'[domain("{tables.DOMAINS[domain[DOMAIN]][0]}")]'
        if stage.patch_function:
            topology = "line" if domain[DOMAIN] == "isolines" else f"triangle_{domain[WINDING]}"
            topology = "point" if domain.get(POINT_MODE) else topology
            yield f'[partitioning("{tables.PARTITIONINGS.get(domain[SPACING], domain[SPACING])}")]'
            yield f'[outputtopology("{topology}")]'
            yield f"[outputcontrolpoints({settings[OUTPUT_VERTICES]})]"
            yield f'[patchconstantfunc("{self.names[stage.patch_function]}")]'

    def parameter(self, variable: Variable) -> Code:
        if variable.space == "stream" and isinstance(variable.type, Array):
            return spaced("out", variable.name, self.declarator(variable.type, self.name(variable)))
        if not isinstance(variable.type, Stream):
            return super().parameter(variable)
        kind = self.replay.ask(HlslPrinter._kind_of_stream, variable)
        return compose("inout {0}<{1}> {2}", kind, self.type(variable.type.vertex), self.name(variable))

    def _kind_of_stream(self, stream: Variable) -> str:
        owner = next(each.entry for each in self.module.stages if stream in each.signature.parameters)
        return tables.STREAMS[owner.settings[OUTPUT]]

    def _stage_parameter(self, entry: EntryPoint, variable: Variable) -> Code:
        type, name = variable.type, self.name(variable)
        if variable.space == "task_payload":
            return spaced("in payload", self.parameter(variable))
        if not isinstance(type, Array) or entry.stage is MESH:
            return _with_semantic(self.parameter(variable), self.io_of(variable))
        if entry.stage is GEOMETRY:
            return spaced(tables.PRIMITIVES[entry.settings[INPUT]], self.parameter(variable))
        kind = "InputPatch" if entry.stage is TESS_CONTROL else "const OutputPatch"
        return compose("{0}<{1}, {2}> {3}", kind, self.type(type.element), type.length, name)

    # Statements

    def assignment(self, node: tree.Assign) -> Code:
        if node.place.is_at_offset:
            return self._raw(node.place, "Store", self.value(node.value))
        return super().assignment(node)

    def condition_head(self, value: Value) -> Code:
        if isinstance(value, Apply) and value.operation is compilers.AS_BRANCH:
            return spaced(compilers.BRANCH_MACRO, super().condition_head(value.arguments[0]))
        return super().condition_head(value)

    def visit_switch(self, node: tree.Switch) -> None:
        if isinstance(node.selector, Apply) and node.selector.operation is compilers.AS_BRANCH:
            self.line(compilers.BRANCH_MACRO)
            node = tree.Switch(node.span, node.selector.arguments[0], node.cases, node.default)
        super().visit_switch(node)

    # Types and values

    def builtin_type(self, type: Type) -> Code:
        if isinstance(type, Array):
            # Only a name can stand for an array as the result of a function.
            name = self.namer.claim(type_word(type))
            self.definitions.append([line("typedef {0};", self.declarator(type, name))])
            return Code(name)
        if isinstance(type, Atomic):
            return self.type(U32 if type.element is F32 else type.element)
        if type is RAY_QUERY:
            return Code("RayQuery<RAY_FLAG_NONE>")
        if isinstance(type, AccelerationStructure):
            return Code("RaytracingAccelerationStructure")
        if isinstance(type, Image):
            return Code(images.image_type(type, self.type(type.component).text))
        if isinstance(type, Sampler):
            return Code("SamplerComparisonState" if type is COMPARISON_STATE else "SamplerState")
        shape = f"{type.columns}x{type.rows}" if isinstance(type, Matrix) else f"{type.size}" * (type.size > 1)
        return Code(self.scalars[scalar_of(type)].name + shape)

    def initializer(self, value: Value) -> Code:
        if isinstance(value, Constant) and isinstance(value.type, Struct) and value.data is value.type.zero:
            return Code(f"({self.type(value.type)})0", UNARY)
        return self._in_full(value)

    def _in_full(self, value: Value) -> Code:
        """An initialiser without `(S)0`, which for a global can crash DXC, or mislead its SPIR-V optimiser."""
        if value.type.scalar or not isinstance(value, (Constant, tree.Construct)):
            return self.value(value)
        pieces = (parts(value) if isinstance(value, Constant) else value.arguments) or [Constant(I32, 0)]
        return compose("{{ {0} }}", listed([self._in_full(each) for each in pieces]))

    def visit_construct(self, node: tree.Construct) -> Code:
        if scalar := tree.splatted(node):
            return compose("({0}){1:u}", self.type(node.type), self.value(scalar), level=UNARY)
        return super().visit_construct(node)

    def visit_convert(self, node: tree.Convert) -> Code:
        if node.type is BOOL and node.operand.type is F64:
            # Slang miscompiles the cast.
            return self.value(apply(ops.NOT_EQUAL, node.operand, Constant(F64, 0.0), type=BOOL))
        return super().visit_convert(node)

    def number(self, scalar: Scalar, number: Data) -> Code:
        if scalar.is_integer and scalar.bits == 16:  # These have no suffix.
            return Code(f"{self.scalars[scalar].name}({number})")
        return super().number(scalar, number)

    def choice(self, condition: Code, then: Code, otherwise: Code) -> Code:
        if self._is_in_extent:  # FXC takes no `?:` in the length of an array.
            return compose("(int({0}) * {1:u} + int(!{0:u}) * {2:u})", condition, then, otherwise)
        return super().choice(condition, then, otherwise)

    def nan(self, scalar: Scalar, bits: int) -> Code | None:
        return Code(f"asfloat16(uint16_t(0x{bits:X}u))") if scalar is F16 else super().nan(scalar, bits)

    def visit_place(self, node: Place) -> Code:
        return self._raw(node, "Load") if node.is_at_offset else super().visit_place(node)

    def _raw(self, place: Place, method: str, *arguments: Code) -> Code:
        """A method of a storage buffer, at the place's byte offset."""
        (offset,), type = place.operands(), place.type
        buffer = self.name(place.root)
        if isinstance(offset, Apply) and offset.operation is IN_BUFFER:
            buffer, offset = f"{buffer}[{self.value(offset.arguments[0])}]", offset.arguments[1]
        if isinstance(type, Atomic):
            method += "64" * (type.element.bits == 64)
        else:
            method += f"<{self.type(type)}>" if scalar_of(type).bits == 16 else f"{type.size}" * (type.size > 1)
        return self.called(f"{buffer}.{method}", [self.value(offset), *arguments])

    def visit_apply(self, node: Apply) -> Code:
        if node.operation is compilers.IS_FXC:
            return Code(compilers.MACRO)
        if node.operation is ops.BITCAST:
            scalar, source = scalar_of(node.type), scalar_of(node.arguments[0].type)
            is_cast = scalar.bits != 32 and scalar.is_integer and source.is_integer
            name = self.type(node.type) if is_cast else f"as{self.scalars[scalar].name.removesuffix('_t')}"
            return self.called(name, self.values(node.arguments))
        if self._is_in_extent and node.operation in (ops.MIN, ops.MAX):
            # To DXC no call is a constant expression.
            first, second = self.values(node.arguments)
            return self.choice(self.binary("<" if node.operation is ops.MIN else ">", first, second), first, second)
        if node.operation is ops.FMA and node.type.scalar is F64:
            return self.called("fma", self.values(node.arguments))
        if node.operation.family is Family.ATOMIC and node.receiver.is_at_offset:
            return self._raw(node.receiver, self.intrinsics[node.operation.name], *self.values(node.arguments[1:]))
        return super().visit_apply(node)

    def image_method(self, node: Apply) -> Code:
        return images.image_call(self, node)


@lru_cache(maxsize=256)
def _matrix_fields(type: Type) -> set[Field]:
    """The fields, at any depth, that are matrices or arrays of them."""
    inner = innermost(type)
    fields = inner.fields if isinstance(inner, Struct) else ()
    own = {field for field in fields if isinstance(innermost(field.type), Matrix)}
    return own.union(*[_matrix_fields(field.type) for field in fields])


def _query(io: IoVariable | None) -> str | None:
    """The function that gives an input, if it is no parameter."""
    return (tables.RAY_QUERIES if io.stage.is_ray else tables.QUERIES).get(str(io.builtin)) if io else None


def _with_semantic(declarator: Code, io: IoVariable | None) -> Code:
    if io is None:
        return declarator
    source = io.source
    words: list[str] = []
    if io.builtin in (FRAG_COORD, POSITION) and io.is_input and io.depth_bound:
        words = ["noperspective", "centroid"]
    elif source:
        if (source.is_per_primitive and not io.builtin) or PER_VERTEX in source.attributes:
            words = ["nointerpolation"]
        elif not io.is_patch:
            words = [_QUALIFIERS.get(each, each) for each in (source.interpolation, source.sampling) if each]
        if INVARIANT in source.attributes and not io.is_input:
            words.append("precise")
    return spaced(*words, declarator, ":", _semantic(io))


def _semantic(io: IoVariable) -> str:
    if io.builtin is FRAG_DEPTH:
        return tables.DEPTH_SEMANTICS[io.depth_bound] if io.depth_bound else "SV_Depth"
    if io.builtin is INVOCATION_INDEX and io.stage is GEOMETRY:
        return "SV_GSInstanceID"
    if io.builtin:
        return tables.SEMANTICS[io.builtin.name] + (str(io.index) if io.builtin in DISTANCES else "")
    if io.is_varying or io.is_input:
        return f"TEXCOORD{io.location}"
    assert io.source and io.location is not None
    return f"SV_Target{io.location + io.source.attributes.get(BLEND_INDEX, 0)}"
