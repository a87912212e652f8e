"""Turn the parameters and the result of an entry point into variables outside it.

In SPIR-V and GLSL an entry point takes nothing and returns nothing.

    fn Main(uv: vec2) -> vec4 { return F(uv); }  ->  fn Main() { let uv = in_uv; out_result = F(uv); return; }

The new variables are in `LoweredStage.variables` and `Module.io_variables`. Each `stream.Emit` becomes stores and an
`EMIT_OUTPUTS`, and each `interpolate_at_*` is given the input variable itself.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from functools import partial

from shaderlang.ir import operations as ops
from shaderlang.ir import tree
from shaderlang.ir.analysis import usage
from shaderlang.ir.attribute_values import NO_ATTRIBUTES
from shaderlang.ir.attributes import MEDIUMP
from shaderlang.ir.builtins import INVOCATION_INDEX, WORKGROUP_SIZE, Builtin
from shaderlang.ir.operation import Family, Operation, Purity
from shaderlang.ir.rewriter import Rewriter
from shaderlang.ir.stages import TESS_CONTROL, Ability
from shaderlang.ir.tree import Body, Constant, Function, Place, Signature, Value, Variable, as_place
from shaderlang.ir.types import BOOL, I32, VOID, Array, Field, Struct, Type, array, indexable, part_types, scalar_of
from shaderlang.link.program import EntryPoint, StageVariable
from shaderlang.passes.module import IoVariable, LoweredStage, Module
from shaderlang.source import Span

Path = tuple[Field | int, ...]


#: Emits a vertex that is made of what the output variables hold.
EMIT_OUTPUTS = Operation("stream.EmitOutputs", Family.STREAM, "", purity=Purity.EFFECT, needs=Ability.STREAM)


def lower_stage_io(module: Module, native_type: Callable[[LoweredStage, StageVariable], Type]) -> None:
    """`native_type` gives a builtin's type on the target: an integer of the other sign, or an array of one."""
    known = module.kept.table(lower_stage_io)
    for stage in module.stages:
        *helpers, start = module.functions_of(stage)
        key = (start, stage.entry.inputs, stage.entry.outputs, native_type, stage.evaluation)
        if key not in known:
            known[key] = _Lowering(stage.entry, partial(native_type, stage))
        lowering = known[key]
        for helper in helpers if stage.entry.stage.has_stream else ():
            if ops.EMIT in helper.summary.operations:
                module.add(lowering.function(helper, is_entry=False))
        stage.signature = module.add(lowering.function(start, is_entry=True))
        stage.variables = list(lowering.variables)
        module.io_variables.update(lowering.variables.items())


class _Lowering(Rewriter):
    def __init__(self, entry: EntryPoint, native_type: Callable[[StageVariable], Type]) -> None:
        self._entry = entry
        self._native_type = native_type
        self._variable_of: dict[StageVariable, Variable] = {}
        self._builtins: dict[tuple[str, Builtin | None], Variable] = {}
        self._span = entry.function.signature.span
        #: The new variables, each with what it stands for.
        self.variables: dict[Variable, IoVariable] = {}
        for each in entry.inputs:
            if each.builtin is not WORKGROUP_SIZE:
                self._declare(each, "input")
        for each in entry.outputs:
            self._declare(each, "output")
        if entry.stage is TESS_CONTROL:
            index = StageVariable("invocation_index", I32, self._span, NO_ATTRIBUTES, None, (), INVOCATION_INDEX)
            self._invocation = self._read(self._declare(index, "input"), I32)
        self._rewritten: dict[Function, Function] = {}

    def function(self, function: Function, is_entry: bool) -> Function:
        if function not in self._rewritten:
            self._in_entry = is_entry
            # Only statements change, unless an input itself is asked for.
            self._changes_values = function.summary.uses(Family.INTERPOLATION)
            old, body = function.signature, self.body(function.body)
            if is_entry:
                prologue = [tree.Declare(old.span, each, self._parameter(each)) for each in old.parameters]
                function_now = Function(Signature(old.name, [], VOID, old.span, old.attributes), [*prologue, *body])
            self._rewritten[function] = function_now if is_entry else Function(old, body)
        return self._rewritten[function]

    def _declare(self, io: StageVariable, space: tree.Space) -> Variable:
        variable = self._builtins.get((space, io.builtin))
        if variable is None:
            type = self._native_type(io) if io.builtin else io.type
            type = array(type, io.vertices) if io.vertices else type
            variable = Variable(io.name, type, io.span, space, "readonly" if space == "input" else "readwrite")
            variable.attributes = io.attributes if MEDIUMP in io.attributes else NO_ATTRIBUTES
            self.variables[variable] = IoVariable(
                space == "input", self._entry, io.builtin, io.location, io, 0, io.is_patch
            )
            if io.builtin:
                self._builtins[space, io.builtin] = variable
        self._variable_of[io] = variable
        return variable

    def _follow(self, value: Value, path: Sequence[Field | int]) -> Value:
        for step in path:
            value = tree.part(value, step if isinstance(step, Field) else Constant(I32, step), self._span)
        return value

    # Inputs

    def _parameter(self, parameter: Variable) -> Value:
        io_variables = [io for io in self._entry.inputs if io.parameter is parameter]
        type = parameter.type
        if io_variables and io_variables[0].is_in_vertex_array:
            vertices = enumerate(part_types(type))
            return tree.Construct(type, [self._gather(each, (), io_variables, vertex) for vertex, each in vertices])
        return self._gather(type, (), io_variables, 0)

    def _gather(self, type: Type, path: Path, io_variables: Sequence[StageVariable], vertex: int) -> Value:
        """The part of a parameter at a path, from the inputs within it."""
        if not io_variables:
            field = path[-1] if path else None
            return Constant(
                type, field.default if isinstance(field, Field) and field.default is not None else type.default
            )
        if io_variables[0].path == path and io_variables[0].builtin is WORKGROUP_SIZE:
            sizes = self._entry.workgroup_extents
            return tree.Construct(
                type, [each if each.type is type.scalar else tree.Convert(scalar_of(type), each) for each in sizes]
            )
        if io_variables[0].path == path:
            return self._read(self._variable_of[io_variables[0]], type, [vertex] if io_variables[0].vertices else [])
        steps: Sequence[Field | int] = type.fields if isinstance(type, Struct) else range(indexable(type).length)
        parts = [
            self._gather(inner, (*path, step), [io for io in io_variables if io.path[len(path)] == step], vertex)
            for step, inner in zip(steps, part_types(type))
        ]
        return tree.Construct(type, parts)

    def _read(self, variable: Variable, type: Type, path: Sequence[int] = ()) -> Value:
        value = self._follow(tree.whole(variable), path)
        value = self._follow(value, [0]) if isinstance(value.type, Array) and type.size else value
        return value if value.type is type else tree.Convert(type, value)

    def value(self, node: Value) -> Value:
        return super().value(node) if self._changes_values else node

    def visit_apply(self, node: tree.Apply) -> Value:
        if node.operation.family is not Family.INTERPOLATION:
            return super().visit_apply(node)
        place, rest = node.receiver, node.arguments[1:]
        path = tuple([step for step in usage.path_of(place) if step is not None])
        for io in self._entry.inputs:
            if io.parameter is place.root and io.path == path[: len(io.path)]:
                # Targets interpolate whole vectors.
                inner = self._follow(tree.whole(self._variable_of[io]), path[len(io.path) :])
                whole = tree.Apply(inner.type, node.operation, [inner, *map(self.value, rest)], node.span)
                return tree.Swizzle(node.type, whole, place.swizzle) if place.swizzle else whole
        return place

    # Outputs

    def visit_return(self, node: tree.Return) -> Body:
        if not self._in_entry or node.value is None:
            return super().visit_return(node)
        return [*self._scatter(self.value(node.value), node.span), tree.Return(node.span, None)]

    def visit_evaluate(self, node: tree.Evaluate) -> Body:
        call = node.value
        if not isinstance(call, tree.Apply) or call.operation is not ops.EMIT:
            return super().visit_evaluate(node)
        stream, vertex = call.arguments
        emit = tree.Apply(VOID, EMIT_OUTPUTS, [stream], call.span)
        return [*self._scatter(self.value(vertex), node.span), tree.Evaluate(node.span, emit)]

    def _scatter(self, value: Value, span: Span) -> Iterator[tree.Statement]:
        io_variables = self._entry.outputs
        is_whole = len(io_variables) == 1 and not io_variables[0].path and not io_variables[0].is_patch
        if not is_whole and not (isinstance(value, Place) and not value.path and not value.swizzle):
            result = Variable("result", value.type, span)
            yield tree.Declare(span, result, value)
            value = tree.whole(result)
        for_patch = []
        for io in io_variables:
            place: Value = tree.whole(self._variable_of[io])
            place = tree.part(place, self._invocation, span) if io.vertices else place
            place = self._follow(place, [0]) if isinstance(place.type, Array) and io.type.size else place
            part = self._follow(value, io.path)
            store = tree.Assign(
                span, as_place(place), part if part.type is place.type else tree.Convert(place.type, part)
            )
            if io.is_patch:
                for_patch.append(store)
            else:
                yield store
        if for_patch:
            is_first = tree.Apply(BOOL, ops.EQUAL, [self._invocation, Constant(I32, 0)], span)
            yield tree.If(span, [(is_first, for_patch)], ())
