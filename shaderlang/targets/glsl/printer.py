"""Prints GLSL."""

from __future__ import annotations

import math
from collections.abc import Collection, Iterator

from shaderlang.ir import operations as ops
from shaderlang.ir import tree
from shaderlang.ir.attributes import (
    BLEND_INDEX,
    COHERENT,
    DEPTH_WRITE,
    DOMAIN,
    EARLY_FRAGMENT_TESTS,
    INPUT,
    INVARIANT,
    INVOCATIONS,
    MAX_VERTICES,
    MEDIUMP,
    OUTPUT,
    OUTPUT_VERTICES,
    POINT_MODE,
    SPACING,
    WINDING,
)
from shaderlang.ir.builtins import FRAG_COORD, INSTANCE_INDEX
from shaderlang.ir.features import Feature
from shaderlang.ir.stages import COMPUTE, GEOMETRY, TESS_CONTROL, TESS_EVAL
from shaderlang.ir.tree import Apply, Constant, Place, Signature, Value, Variable
from shaderlang.ir.types import (
    I32,
    Array,
    Atomic,
    BufferArray,
    Field,
    Image,
    Matrix,
    Struct,
    Type,
    innermost,
    scalar_of,
)
from shaderlang.passes.module import IoVariable, LoweredStage, Module
from shaderlang.targets.glsl import tables
from shaderlang.targets.glsl.binding_map import GlslBindingMap
from shaderlang.targets.glsl.extensions import extensions
from shaderlang.targets.glsl.images import image_call, image_type
from shaderlang.targets.glsl.open_blocks import is_open
from shaderlang.targets.glsl.tables import Version
from shaderlang.targets.text.expressions import macro_of
from shaderlang.targets.text.features import QUALIFIER_FEATURES
from shaderlang.targets.text.lines import Lines, braced, line
from shaderlang.targets.text.printer import Printer, macro_default, overridable
from shaderlang.targets.text.syntax import Code, Piece, compose, listed, spaced

_QUALIFIERS = {"no_perspective": "noperspective"}
#: These order the accesses to any resource, and in GLSL only to a `coherent` one.
_ORDERING = (ops.STORAGE_BARRIER, ops.SUBGROUP_BARRIER, ops.WORKGROUP_FENCE)


class GlslPrinter(Printer):
    reserved = tables.RESERVED
    intrinsics = tables.INTRINSICS
    statements = tables.STATEMENTS
    scalars = tables.SCALARS
    mixing_operators = (*Printer.mixing_operators, "<<", ">>")

    def __init__(
        self, module: Module, bindings: GlslBindingMap, version: Version, std430: Collection[Variable], is_turned: bool
    ) -> None:
        super().__init__(module, bindings, version)
        self._bindings = bindings
        self._version = version
        self._std430 = std430
        self._is_turned = is_turned
        (stage,) = module.stages
        self._entry, self._variables = stage.entry, stage.variables
        self._io_names = bindings.io_names(stage.entry)
        self.namer.visible |= dict.fromkeys(self._io_names.values())
        self._io_variables = [module.io_variables[variable] for variable in stage.variables]

    # The file

    def header(self) -> Lines:
        version = self._version
        lines = [f"#version {version.number} {'es' if version.is_es else 'core'}"]
        builtins = {io.builtin: self._entry.function.signature.span for io in self._io_variables if io.builtin}
        needed = extensions(self._bindings, self._entry, builtins, self.operations)
        lines += [f"#extension {name} : require" for name, _ in needed]
        lines += ["", "precision highp float;", "precision highp int;"] if version.is_es else []
        lines += [each for constant in self.sizing_constants for each in ["", *macro_default(self, constant)]]
        layouts = list(self._stage_layouts())
        return [*lines, "", *layouts] if layouts else lines

    def _stage_layouts(self) -> Iterator[str]:
        stage, settings = self._entry.stage, self._entry.settings
        if stage is COMPUTE:
            extents = [as_literal(each) or self.extent(each) for each in self._entry.workgroup_extents]
            yield line("layout(local_size_x = {0}, local_size_y = {1}, local_size_z = {2}) in;", *extents)
        elif stage is TESS_CONTROL:
            yield f"layout(vertices = {settings[OUTPUT_VERTICES]}) out;"
        elif stage is TESS_EVAL:
            # OpenGL's domain is the mirror image of Vulkan's, so the other word gives the same order of vertices.
            winding = "cw" if settings[WINDING] == "ccw" else "ccw"
            points = ", point_mode" if settings.get(POINT_MODE) else ""
            yield f"layout({settings[DOMAIN]}, {settings[SPACING]}_spacing, {winding}{points}) in;"
        elif stage is GEOMETRY:
            invocations = f", invocations = {settings[INVOCATIONS]}" * (settings[INVOCATIONS] > 1)
            yield f"layout({settings[INPUT]}{invocations}) in;"
            yield f"layout({settings[OUTPUT]}, max_vertices = {settings[MAX_VERTICES]}) out;"
        if self._is_turned and not self._version.is_es and any(io.builtin is FRAG_COORD for io in self._io_variables):
            yield "layout(origin_upper_left) in vec4 gl_FragCoord;"
        if settings.get(EARLY_FRAGMENT_TESTS):
            yield "layout(early_fragment_tests) in;"
        if settings.get(DEPTH_WRITE, "replace") != "replace" and self._version.has(tables.DEPTH_HINTS):
            yield f"layout(depth_{settings[DEPTH_WRITE]}) out float gl_FragDepth;"
        if any(io.source and INVARIANT in io.source.attributes and not io.is_input for io in self._io_variables):
            yield "invariant gl_Position;" * (stage is not TESS_CONTROL)

    def declared_globals(self) -> list[Variable]:
        inner = [each for each in super().declared_globals() if each not in self.module.io_variables]
        return [*inner, *self._variables]

    def global_declaration(self, variable: Variable) -> Lines:
        if io := self.module.io_variables.get(variable):
            return [] if io.builtin else [self._io(variable, io)]
        if variable.space == "stream":
            return []
        if variable.layout:
            return self._block(variable)
        declarator = self.declarator(variable.type, self.name(variable))
        if variable.space in ("private", "primitive"):
            declarator = self.qualified(variable, declarator)
        if variable.space == "specialization":
            # A compiler would refuse a `const` that makes an index or a divisor wrong, even where a branch guards it.
            lines = overridable(self, variable, "")
            return lines[:-1] if _is_macro_alone(variable) else lines
        if variable.space == "private":
            start = Constant(variable.type, variable.initial)
            if variable.access == "readonly":
                return self.constant_definition(self.name(variable), start)
            if variable.initial is None:
                return [line("{0};", declarator)]
            return [line("{0} = {1};", declarator, self.value(start))]
        image = innermost(variable.type)
        if not isinstance(image, Image):
            return [line("{0} {1};", "shared" if variable.space == "workgroup" else "uniform", declarator)]
        words = [self._layout(variable, image.format), "uniform", *self._access(variable, image.access)]
        precision = "mediump" if MEDIUMP in variable.attributes else "highp"
        return [line("{0};", spaced(*words, precision if self._version.is_es else "", declarator))]

    def _layout(self, variable: Variable, first: str | None) -> Piece:
        words = [first] if first else []
        if self._version.has(tables.BINDINGS):
            words.append(f"binding = {self._bindings.slots[variable.resource]}")
        return compose("layout({0})", listed(words)) if words else ""

    def _access(self, variable: Variable, access: str | None) -> list[str]:
        is_ordered = not self.operations.isdisjoint(_ORDERING) and access in ("readwrite", "writeonly")
        words = ["coherent"] if is_ordered or (access and COHERENT in variable.attributes) else []
        return [*words, access] if access and access != "readwrite" else words

    def _block(self, variable: Variable) -> Lines:
        words = [self._layout(variable, "std430" if variable.resource in self._std430 else "std140")]
        if variable.space == "storage":
            # Some compilers take asking a `writeonly` array for its length as a read.
            words += [*self._access(variable, "readonly" if variable.access == "readonly" else "readwrite"), "buffer"]
        else:
            words.append("uniform")
        head = spaced(*words, self._bindings.block_names[variable.resource])
        type = variable.type
        if isinstance(type, BufferArray) and isinstance(type.element, Struct):
            self.name_fields(type.element)
            return braced(head, self.members(type.element), f" {self.name(variable)}[{type.length}];")
        if isinstance(type, Struct) and is_open(variable):
            self.name_fields(type)
            return braced(head, self.members(type), f" {self.name(variable)};")
        return braced(head, [compose("{0};", self.declarator(type, self.name(variable)))])

    def _io(self, variable: Variable, io: IoVariable) -> str:
        source = io.source
        assert source and io.location is not None
        name = self.names[variable] = self._io_names[source, io.location]
        words: list[Piece] = []
        if not io.is_varying or self._bindings.locates_varyings(self._entry):
            is_second = source.attributes.get(BLEND_INDEX)
            words.append(
                compose("layout(location = {0}, index = 1)" if is_second else "layout(location = {0})", io.location)
            )
        for word in filter(None, self._bindings.interpolation(source)):
            # What the version lacks is refused in the stage that asks for it.
            if word not in QUALIFIER_FEATURES or self._version.has(tables.SINCE[QUALIFIER_FEATURES[word]]):
                words.append(_QUALIFIERS.get(word, word))
        words += ["patch" if io.is_patch else "", "in" if io.is_input else "out"]
        words.append(self._relaxed(variable, self.type(innermost(variable.type))))
        return line("{0} {1}[];" if source.vertices else "{0} {1};", spaced(*words), name)

    def _relaxed(self, holder: Variable | Field, declarator: Code) -> Code:
        if not self._version.is_es or MEDIUMP not in holder.attributes:
            return declarator
        scalar = innermost(holder.type).scalar
        return spaced("mediump", declarator) if scalar and scalar.is_number else declarator

    def qualified(self, variable: Variable, declarator: Code) -> Code:
        return super().qualified(variable, self._relaxed(variable, declarator))

    def field(self, field: Field) -> Code:
        return self._relaxed(field, super().field(field))

    def parameter(self, variable: Variable) -> Code:
        declarator = self._relaxed(variable, self.declarator(variable.type, self.name(variable)))
        return declarator if variable.mode == "in" else spaced(variable.mode, declarator)

    def constant_definition(self, name: str, value: Constant) -> Lines:
        return [line("const {0} = {1};", self.declarator(value.type, name), self.value(value))]

    def entry_name(self, stage: LoweredStage) -> str:
        return "main"

    def entry_head(self, stage: LoweredStage, signature: Signature) -> list[Code]:
        return [Code("void main()")]

    # Types and values

    def builtin_type(self, type: Type) -> Code:
        if isinstance(type, Array):
            return Code(self.declarator(type, "").text.replace(" ", ""))
        if isinstance(type, Image):
            return Code(image_type(type))
        if isinstance(type, Atomic):
            return self.type(type.element)
        name, _, prefix = self.scalars[scalar_of(type)]
        if isinstance(type, Matrix):
            return Code(f"{prefix}mat{type.columns}" + ("" if type.rows == type.columns else f"x{type.rows}"))
        return Code(f"{prefix}vec{type.size}" if type.size > 1 else name)

    def root(self, variable: Variable) -> Code:
        if _is_macro_alone(variable):
            return self.called(self.type(variable.type), [Code(macro_of(variable))])
        return super().root(variable)

    def visit_place(self, node: Place) -> Code:
        io = self.io_of(node.root) if node.root.space in ("input", "output") else None
        if not io or not io.builtin or not io.source:
            return super().visit_place(node)
        name = tables.BUILTINS[io.builtin.name]
        name = tables.INPUT_BUILTINS.get((io.builtin, io.stage), name) if io.is_input else name
        name += f"[{io.index}]" * isinstance(io.source.type, Array)
        if io.builtin is INSTANCE_INDEX and self._version.has(tables.SINCE[Feature.BASE_INSTANCE]):
            return self.binary("+", Code(name), Code(tables.BUILTINS["base_instance"]))
        if not io.source.vertices:
            return self.follow(Code(name), node.steps(), node.swizzle)
        vertex = self.follow(Code("gl_in" if io.is_input else "gl_out"), node.steps()[:1])
        return self.follow(compose("{0}.{1}", vertex, name), node.steps()[1:], node.swizzle)

    def has_compound(self, node: Apply) -> bool:
        return not _is_float_remainder(node)

    def visit_apply(self, node: Apply) -> Code:
        operation, name, arguments = node.operation, node.operation.name, list(node.arguments)
        if name in tables.VECTOR_FUNCTIONS and node.type.size > 1:
            return self.called(tables.VECTOR_FUNCTIONS[name], self.values(arguments))
        if _is_float_remainder(node):
            return self.called("mod", self.values([arguments[0], tree.splatted(arguments[1]) or arguments[1]]))
        if operation is ops.BITCAST:
            source, result = [self.scalars[scalar_of(each.type)].name for each in (arguments[0], node)]
            return self.called(f"{source}BitsTo{result.capitalize()}", self.values(arguments))
        scalars = {index: tree.splatted(arguments[index]) for index in tables.SCALAR_ARGUMENTS.get(name, ())}
        if all(scalars.values()):
            arguments = [scalars.get(index) or each for index, each in enumerate(arguments)]
        return super().visit_apply(node.with_arguments(arguments))

    def image_method(self, node: Apply) -> Code:
        return image_call(self, node)


def as_literal(extent: Value) -> str | None:
    """The size of a workgroup as a number, or as a macro for one. `None` if it takes arithmetic."""
    if isinstance(extent, tree.Convert) and isinstance(extent.operand, Place) and extent.operand.type is I32:
        extent = extent.operand
    if isinstance(extent, Constant):
        return str(extent.data)
    return macro_of(extent.root) if isinstance(extent, Place) else None


def _is_macro_alone(variable: Variable) -> bool:
    """Infinity is spelled as a call, which glslang takes as no initialiser outside a function."""
    return variable.space == "specialization" and not math.isfinite(variable.initial)


def _is_float_remainder(node: Apply) -> bool:
    return node.operation is ops.REMAINDER and scalar_of(node.type).is_float
