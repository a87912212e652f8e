"""Prints GLSL."""

from __future__ import annotations

from collections.abc import Collection, Iterator

from shaderlang.ir import tree
from shaderlang.ir.tree import Constant, Operation, Place, Value, Variable
from shaderlang.ir.types import (
    BOOL,
    F32,
    F64,
    I32,
    U32,
    Array,
    Atomic,
    Image,
    Matrix,
    Struct,
    Type,
    innermost,
)
from shaderlang.passes.building import apply, converted
from shaderlang.passes.module import Module, Port, Stage
from shaderlang.targets.glsl import tables
from shaderlang.targets.glsl.images import image_call, image_type
from shaderlang.targets.glsl.plan import GlslPlan
from shaderlang.targets.glsl.tables import Version
from shaderlang.targets.text.printer import Printer, braced, overridable
from shaderlang.targets.text.syntax import Code, listed

_SCALARS = {BOOL: ("bool", "b"), I32: ("int", "i"), U32: ("uint", "u"), F32: ("float", ""), F64: ("double", "d")}
_QUALIFIERS = {"no_perspective": "noperspective"}
_BARRIERS = {
    "workgroup_barrier": "memoryBarrierShared();\nbarrier();",
    "storage_barrier": "memoryBarrierBuffer();\nmemoryBarrierImage();\nbarrier();",
}
_ATOMICS = {"Load": "atomicOr", "Store": "atomicExchange", "CompareExchange": "atomicCompSwap"}


class GlslPrinter(Printer):
    reserved = tables.RESERVED
    intrinsics = tables.INTRINSICS
    float_suffixes = tables.FLOAT_SUFFIXES
    mixing_operators = (*Printer.mixing_operators, "<<", ">>")
    plan: GlslPlan

    def __init__(self, module: Module, plan: GlslPlan, version: Version, std430: Collection[Variable]) -> None:
        super().__init__(module, plan)
        self._version = version
        self._std430 = std430
        (self._stage,) = module.stages
        self._port_names = plan.port_names(self._stage.entry)
        self.namer.visible |= dict.fromkeys(self._port_names.values())
        self._ports = [module.ports[variable] for variable in self._stage.variables]

    # The file

    def header(self) -> list[str]:
        version = self._version
        lines = [f"#version {version.number} {'es' if version.is_es else 'core'}"]
        lines += [f"#extension {name} : require" for name in self._extensions()]
        lines += ["", "precision highp float;", "precision highp int;"] if version.is_es else []
        layouts = list(self._stage_layouts())
        return lines + [""] * bool(layouts) + layouts

    def _extensions(self) -> Iterator[str]:
        entry, version = self._stage.entry, self._version
        builtins = {port.builtin or "" for port in self._ports}
        if not version.has(tables.VARYING_LOCATIONS) and self.plan.locates_varyings(entry):
            yield "GL_ARB_separate_shader_objects"
        if "layer" in builtins and entry.stage in ("vert", "tess_eval"):
            yield "GL_ARB_shader_viewport_layer_array"
        if "point_size" in builtins and version.is_es and entry.stage != "vert":
            yield f"GL_EXT_{'geometry' if entry.stage == 'geom' else 'tessellation'}_point_size"
        for name, operations in tables.SUBGROUP_EXTENSIONS.items():
            is_read = name == "basic" and any(builtin.startswith("subgroup") for builtin in builtins)
            if is_read or any(f"subgroup_{each}" in self.operations for each in operations.split()):
                yield f"GL_KHR_shader_subgroup_{name}"

    def _stage_layouts(self) -> Iterator[str]:
        stage, settings = self._stage.entry.stage, self._stage.entry.settings
        if stage == "comp":
            sizes = [f"local_size_{axis} = {size}" for axis, size in zip("xyz", settings["workgroup"])]
            yield f"layout({listed(sizes)}) in;"
        elif stage == "tess_control":
            yield f"layout(vertices = {settings['output_vertices']}) out;"
        elif stage == "tess_eval":
            # OpenGL's domain is the mirror image of Vulkan's, so the other word gives the same order of vertices.
            winding = "cw" if settings["winding"] == "ccw" else "ccw"
            yield f"layout({settings['domain']}, {settings['spacing']}_spacing, {winding}) in;"
        elif stage == "geom":
            invocations = f", invocations = {settings['invocations']}" * (settings["invocations"] > 1)
            yield f"layout({settings['input']}{invocations}) in;"
            yield f"layout({settings['output']}, max_vertices = {settings['max_vertices']}) out;"
        if settings.get("early_fragment_tests"):
            yield "layout(early_fragment_tests) in;"
        if settings.get("depth_write", "replace") != "replace" and self._version.has(tables.DEPTH_HINTS):
            yield f"layout(depth_{settings['depth_write']}) out float gl_FragDepth;"
        if any(port.source and "invariant" in port.source.attributes and not port.is_input for port in self._ports):
            yield "invariant gl_Position;" * (stage != "tess_control")

    def declared_globals(self) -> list[Variable]:
        inner = [each for each in super().declared_globals() if each not in self.module.ports]
        return [*inner, *self._stage.variables]

    def global_declaration(self, variable: Variable) -> str | None:
        if port := self.module.ports.get(variable):
            return None if port.builtin else self._port(variable, port)
        if variable.space == "stream":
            return None
        if variable.layout:
            return self._block(variable)
        declarator = self.declarator(variable.type, self.name(variable))
        if variable.space == "specialization":
            return overridable(self, variable, "const")
        if variable.space == "private":
            start = Constant(variable.type, variable.initial)
            if variable.access == "readonly":
                return self.constant_definition(self.name(variable), start)
            return f"{declarator};" if variable.initial is None else f"{declarator} = {self.value(start)};"
        image = innermost(variable.type)
        if not isinstance(image, Image):
            return f"{'shared' if variable.space == 'workgroup' else 'uniform'} {declarator};"
        words = [self._layout(variable, image.format), "uniform", *self._access(image.access)]
        return " ".join(filter(None, [*words, "highp" * self._version.is_es, f"{declarator};"]))

    def _layout(self, variable: Variable, first: str | None) -> str:
        slot = self.plan.slots[self.module.originals.get(variable, variable)]
        words = [*filter(None, [first]), *[f"binding = {slot}"] * self._version.has(tables.BINDINGS)]
        return f"layout({listed(words)})" if words else ""

    def _access(self, access: str | None) -> list[str]:
        is_coherent = "storage_barrier" in self.operations and access in ("readwrite", "writeonly")
        return ["coherent"] * is_coherent + ([access] if access and access != "readwrite" else [])

    def _block(self, variable: Variable) -> str:
        words = [self._layout(variable, "std430" if variable in self._std430 else "std140")]
        if variable.space == "storage":
            # Some compilers take asking a `writeonly` array for its length as a read.
            words += [*self._access("readonly" if variable.access == "readonly" else "readwrite"), "buffer"]
        else:
            words.append("uniform")
        head = " ".join([*words, self.plan.block_names[self.module.originals.get(variable, variable)]])
        type = variable.type
        if isinstance(type, Struct) and type.is_unsized:
            self.name_fields(type)
            return braced(head, [f"{self.field(field)};" for field in type.fields], f" {self.name(variable)};")
        return braced(head, [f"{self.declarator(type, self.name(variable))};"])

    def _port(self, variable: Variable, port: Port) -> str:
        source = port.source
        assert source and port.location is not None
        name = self.names[variable] = self._port_names[source, port.location]
        # What the version lacks is refused in the stage that asks for it.
        wanted = filter(None, self.plan.interpolation(source))
        words = [
            _QUALIFIERS.get(it, it) for it in wanted if it not in tables.SINCE or self._version.has(tables.SINCE[it])
        ]
        words += ["patch"] * port.is_patch + ["in" if port.is_input else "out"]
        if not port.is_varying or self.plan.locates_varyings(self._stage.entry):
            index = ", index = 1" * bool(source.attributes.get("blend_index"))
            words.insert(0, f"layout(location = {port.location}{index})")
        return " ".join([*words, self.type(innermost(variable.type)), f"{name}{'[]' * bool(source.vertices)};"])

    def constant_definition(self, name: str, value: Constant) -> str:
        return f"const {self.declarator(value.type, name)} = {self.value(value)};"

    def entry_name(self, stage: Stage) -> str:
        return "main"

    def entry_head(self, stage: Stage) -> str:
        return "void main()"

    # Types and values

    def builtin_type(self, type: Type) -> str:
        if isinstance(type, Array):
            return self.declarator(type, "").replace(" ", "")
        if isinstance(type, Image):
            return image_type(type)
        if isinstance(type, Atomic):
            return self.type(type.element)
        assert type.scalar
        name, prefix = _SCALARS[type.scalar]
        if isinstance(type, Matrix):
            return f"{prefix}mat{type.columns}" + f"x{type.rows}" * (type.rows != type.columns)
        return f"{prefix}vec{type.size}" if type.size > 1 else name

    def load(self, node: Place) -> Code:
        port = self.module.ports.get(node.root)
        if not port or not port.builtin or not port.source:
            return super().load(node)
        name = tables.BUILTINS[port.builtin]
        name = tables.INPUT_BUILTINS.get((port.builtin, port.stage), name) if port.is_input else name
        name += f"[{port.index}]" * isinstance(port.source.type, Array)
        if port.builtin == "instance_index" and self._version.has(tables.SINCE["base_instance"]):
            return self.binary("+", Code(name), Code(tables.BUILTINS["base_instance"]))
        if not port.source.vertices:
            return self.follow(Code(name), node.path, node.swizzle)
        vertex = self.follow(Code("gl_in" if port.is_input else "gl_out"), node.path[:1])
        return self.follow(Code(f"{vertex}.{name}"), node.path[1:], node.swizzle)

    def has_compound(self, node: Operation) -> bool:
        return not _is_float_remainder(node)

    def operation(self, node: Operation) -> Code:
        name, arguments = node.name, list(node.arguments)
        if name in tables.VECTOR_FUNCTIONS and node.type.size > 1:
            return self.called(tables.VECTOR_FUNCTIONS[name], self.values(arguments))
        if _is_float_remainder(node):
            return self.called("mod", self.values([arguments[0], tree.splatted(arguments[1]) or arguments[1]]))
        if name == "bitcast":
            return self._bitcast(node.type, arguments[0])
        if name in ("extract_bits", "insert_bits"):
            arguments[-2:] = [converted(I32, each) for each in arguments[-2:]]
        scalars = {index: tree.splatted(arguments[index]) for index in tables.SCALAR_ARGUMENTS.get(name, ())}
        if all(scalars.values()):
            arguments = [scalars.get(index) or each for index, each in enumerate(arguments)]
        return super().operation(Operation(node.type, name, arguments, node.span))

    def _bitcast(self, type: Type, value: Value) -> Code:
        source = value.type
        if F32 not in (type.scalar, source.scalar):
            return self.value(converted(type, value))
        names = [_SCALARS[each.scalar][0] for each in (source, type) if each.scalar]
        return self.called(f"{names[0]}BitsTo{names[1].capitalize()}", [self.value(value)])

    def image_method(self, node: Operation, method: str) -> Code:
        return image_call(self, node, method)

    def stream_method(self, node: Operation, method: str) -> Code:
        return Code("EmitVertex()" if method == "Emit" else "EndPrimitive()")

    def atomic_method(self, node: Operation, method: str) -> Code:
        place, *values = node.arguments
        assert isinstance(place.type, Atomic)
        if method == "Sub":
            method, values = "Add", [apply("negate", values[0])]
        elif method == "Load":
            values = [Constant(place.type.element, 0)]
        return self.called(_ATOMICS.get(method, f"atomic{method}"), self.values([place, *values]))

    def as_statements(self, node: Operation, result: Variable | None) -> bool:
        if node.name in _BARRIERS:
            self.line(_BARRIERS[node.name])
        return node.name in _BARRIERS


def _is_float_remainder(node: Operation) -> bool:
    return node.name == "%" and node.type.scalar in (F32, F64)
