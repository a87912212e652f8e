"""Prints HLSL."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Sequence

from shaderlang.ir import tree
from shaderlang.ir.tree import Constant, Operation, Place, Signature, Value, Variable
from shaderlang.ir.types import (
    BOOL,
    COMPARISON_STATE,
    F16,
    F32,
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
)
from shaderlang.passes.building import apply, converted, type_word
from shaderlang.passes.constants import parts
from shaderlang.passes.module import Module, Port, Stage
from shaderlang.targets.hlsl import images, tables
from shaderlang.targets.hlsl.plan import HlslPlan
from shaderlang.targets.hlsl.signatures import evaluation_settings
from shaderlang.targets.text.printer import Printer, braced, overridable
from shaderlang.targets.text.syntax import UNARY, Code, listed

_SCALARS = {BOOL: "bool", I32: "int", U32: "uint", F16: "float16_t", F32: "float", F64: "double"}
_QUALIFIERS = {"flat": "nointerpolation", "no_perspective": "noperspective"}
_STATEMENTS = ("array.Size", "image.Size", "image.Levels", "unpack_double2x32")


def is_statement(node: Operation) -> bool:
    """Whether HLSL gives its result through `out` arguments."""
    return node.name in _STATEMENTS or node.name.startswith("atomic.")


class HlslPrinter(Printer):
    reserved = tables.RESERVED
    intrinsics = tables.INTRINSICS
    float_suffixes = tables.FLOAT_SUFFIXES
    unroll_hints = tables.UNROLL_HINTS
    mixing_operators = (*Printer.mixing_operators, "<<", ">>", "==", "!=", "<", "<=", ">", ">=")
    leaks_counters = True
    plan: HlslPlan

    def __init__(self, module: Module, plan: HlslPlan, in_buffers: Collection[Struct]) -> None:
        super().__init__(module, plan)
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
        register = f"register({self.plan.register(self.module.originals.get(variable, variable))})"
        if space in ("uniform", "push_constant"):
            member = "row_major " * isinstance(variable.type, Matrix) + self.declarator(variable.type, name)
            return braced(f"cbuffer {self.namer.claim(f'{name}_block')} : {register}", [f"{member};"])
        if space == "storage":
            declarator = f"{'RW' * (variable.access != 'readonly')}ByteAddressBuffer {name}"
        else:
            declarator = self.declarator(variable.type, name)
        is_coherent = "storage_barrier" in self.operations and declarator.startswith("RW")
        return f"{'globallycoherent ' * is_coherent}{declarator} : {register};"

    def constant_definition(self, name: str, value: Constant) -> str:
        return f"static const {self.declarator(value.type, name)} = {self.initializer(value)};"

    def struct_definition(self, struct: Struct, name: str) -> str:
        self._is_in_buffer = struct in self._in_buffers
        return super().struct_definition(struct, name)

    def field(self, field: Field) -> str:
        text = "row_major " * (self._is_in_buffer and isinstance(field.type, Matrix)) + super().field(field)
        return self._with_port(text, self.module.ports.get(field))

    def _with_port(self, declarator: str, port: Port | None) -> str:
        if port is None:
            return declarator
        source = port.source
        words = [_QUALIFIERS.get(it, it) for it in (source.interpolation, source.sampling) if it] if source else []
        words = [] if port.is_patch else words
        words += ["precise"] * bool(source and "invariant" in source.attributes and not port.is_input)
        if port.builtin == "frag_coord" and self._stage.entry.settings.get("depth_write") in tables.DEPTH_SEMANTICS:
            words = ["noperspective", "centroid"]
        return " ".join([*words, declarator, ":", self._semantic(port)])

    def _semantic(self, port: Port) -> str:
        if port.builtin == "frag_depth":
            return tables.DEPTH_SEMANTICS.get(self._stage.entry.settings["depth_write"], "SV_Depth")
        if port.builtin == "invocation_index" and port.stage == "geom":
            return "SV_GSInstanceID"
        if port.builtin:
            return tables.SEMANTICS[port.builtin] + str(port.index) * (port.builtin == "clip_distance")
        if port.is_varying or port.is_input:
            return f"TEXCOORD{port.location}"
        assert port.source and port.location is not None
        return f"SV_Target{port.location + port.source.attributes.get('blend_index', 0)}"

    # Functions

    def entry_head(self, stage: Stage) -> str:
        self._stage = stage
        return "\n".join([*self._attributes(stage), self.function_head(stage.signature)])

    def _attributes(self, stage: Stage) -> Iterator[str]:
        kind, settings = stage.entry.stage, stage.entry.settings
        if kind == "comp":
            yield f"[numthreads({listed(settings['workgroup'])})]"
        if settings.get("early_fragment_tests"):
            yield "[earlydepthstencil]"
        if kind == "geom":
            yield f"[maxvertexcount({settings['max_vertices']})]"
            yield from [f"[instance({settings['invocations']})]"] * (settings["invocations"] > 1)
        domain = evaluation_settings(self.plan.program, stage)
        if kind.startswith("tess"):
            yield f'[domain("{tables.DOMAINS[domain["domain"]][0]}")]'
        if stage.patch_function:
            topology = "line" if domain["domain"] == "isolines" else f"triangle_{domain['winding']}"
            yield f'[partitioning("{tables.PARTITIONINGS.get(domain["spacing"], domain["spacing"])}")]'
            yield f'[outputtopology("{topology}")]'
            yield f"[outputcontrolpoints({settings['output_vertices']})]"
            yield f'[patchconstantfunc("{self.names[stage.patch_function]}")]'

    def function_head(self, signature: Signature, parameters: Sequence[str] | None = None) -> str:
        stage = next((each for each in self.module.stages if signature in (each.signature, each.patch_function)), None)
        if stage is None:
            return super().function_head(signature)
        self._stage, ports = stage, self.module.ports
        kept = [each for each in signature.parameters if each not in ports or ports[each].builtin not in tables.QUERIES]
        return super().function_head(signature, [self._stage_parameter(each) for each in kept])

    def parameter(self, variable: Variable) -> str:
        if not isinstance(variable.type, Stream):
            return super().parameter(variable)
        owner = next(each.entry for each in self.module.stages if variable in each.signature.parameters)
        kind = tables.STREAMS[owner.settings["output"]]
        return f"inout {kind}<{self.type(variable.type.vertex)}> {self.name(variable)}"

    def _stage_parameter(self, variable: Variable) -> str:
        entry, type, name = self._stage.entry, variable.type, self.name(variable)
        if not isinstance(type, Array):
            return self._with_port(self.parameter(variable), self.module.ports.get(variable))
        if entry.stage == "geom":
            return f"{tables.PRIMITIVES[entry.settings['input']]} {self.parameter(variable)}"
        kind = "InputPatch" if entry.stage == "tess_control" else "const OutputPatch"
        return f"{kind}<{self.type(type.element)}, {type.length}> {name}"

    # Statements

    def assignment(self, node: tree.Assign) -> str:
        place = node.place
        if place.root.space != "storage":
            return super().assignment(node)
        return self._raw(place, "Store", self.value(node.value)).text

    def as_statements(self, node: Operation, result: Variable | None) -> bool:
        if not is_statement(node):
            return False
        type = node.arguments[0].type.element if isinstance(node.arguments[0].type, Atomic) else node.type
        name = self.name_local(result) if result else self.namer.claim_local("unused")
        self.line(f"{self.declarator(type, name)};")
        if node.name.startswith("atomic."):
            self._atomic(node, name)
        elif node.name.startswith("image."):
            images.query(self, node, name)
        elif node.name == "array.Size":
            assert isinstance(node.arguments[0], Place)
            self.line(f"{self.name(node.arguments[0].root)}.GetDimensions({name});")
            self.line(f"#ifdef GL_GOOGLE_include_directive // glslang, which counts words\n{name} *= 4u;\n#endif")
        else:
            self.line(f"asuint({self.value(node.arguments[0])}, {name}.x, {name}.y);")
        return True

    def _atomic(self, node: Operation, old: str) -> None:
        place, *values = node.arguments
        assert isinstance(place, Place) and isinstance(place.type, Atomic)
        method = node.name.removeprefix("atomic.")
        if method == "Sub":
            method, values = "Add", [apply("negate", values[0])]
        elif method == "Load":
            method, values = "Or", [Constant(place.type.element, 0)]
        if place.root.space == "storage":
            if method in ("Min", "Max") and place.type.element is I32:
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
        return _SCALARS[type.scalar] + shape

    def initializer(self, value: Value) -> Code:
        if value.type.scalar or not isinstance(value, (Constant, tree.Construct)):
            return self.value(value)
        if isinstance(value, Constant) and isinstance(value.type, Struct) and value.data is value.type.zero:
            return Code(f"({self.type(value.type)})0", UNARY)
        pieces = (parts(value) if isinstance(value, Constant) else value.arguments) or [Constant(I32, 0)]
        return Code(f"{{ {listed([self.initializer(each) for each in pieces])} }}")

    def construct(self, node: tree.Construct) -> Code:
        if scalar := tree.splatted(node):
            return Code(f"({self.type(node.type)}){self.value(scalar):u}", UNARY)
        return super().construct(node)

    def convert(self, node: tree.Convert) -> Code:
        if node.type is BOOL and node.operand.type is F64:
            # Slang miscompiles the cast.
            return self.value(apply("!=", node.operand, Constant(F64, 0.0), type=BOOL))
        return super().convert(node)

    def root(self, variable: Variable) -> Code:
        port = self.module.ports.get(variable)
        return Code(tables.QUERIES.get((port and port.builtin) or "") or self.name(variable))

    def load(self, node: Place) -> Code:
        return self._raw(node, "Load") if node.root.space == "storage" else super().load(node)

    def _raw(self, place: Place, method: str, *arguments: Code) -> Code:
        """A method of a storage buffer, at the offset that is the place's index."""
        (offset,), type = place.path, place.type
        assert isinstance(offset, Value)
        method += f"<{self.type(type)}>" if type.scalar is F16 else f"{type.size}" * (type.size > 1)
        return self.called(f"{self.name(place.root)}.{method}", [self.value(offset), *arguments])

    def operation(self, node: Operation) -> Code:
        if node.name == "bitcast":
            assert node.type.scalar
            return self.called(f"as{_SCALARS[node.type.scalar]}", self.values(node.arguments))
        if node.name == "fma" and node.type.scalar is F64:
            return self.called("fma", self.values(node.arguments))
        return super().operation(node)

    def image_method(self, node: Operation, method: str) -> Code:
        return images.image_call(self, node, method)
