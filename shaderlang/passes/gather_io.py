"""Gather the inputs of each stage into parameters, and its outputs into the struct that it returns.

That is how HLSL, Metal and WGSL declare them.

    fn Main() { out_color = F(in_uv); }  ->  fn Main(in: MainInput) -> MainOutput { out.color = F(in.uv); return out; }

Runs straight after `flatten_io`. A builtin that belongs to no vertex becomes a parameter of its own. A tessellation
control stage becomes two functions, the second for what belongs to the whole patch. A geometry stage keeps its outputs
in a private variable, which `stream.Emit` is given.
"""

from __future__ import annotations

from collections.abc import Callable

from shaderlang.ir import operations as ops
from shaderlang.ir import tree
from shaderlang.ir.analysis.completion import can_complete
from shaderlang.ir.attributes import INPUT
from shaderlang.ir.build import NOWHERE, declare, local, returning
from shaderlang.ir.builtins import INVOCATION_INDEX, POSITION
from shaderlang.ir.operation import Family
from shaderlang.ir.stages import GEOMETRY, INPUT_PRIMITIVES, TESS_CONTROL, TESS_EVAL, VERTEX
from shaderlang.ir.tree import Apply, Body, Constant, Function, Place, Signature, Statement, Value, Variable
from shaderlang.ir.types import F32, VOID, Array, Field, Struct, Type, array, stream, vector
from shaderlang.passes.lower_stage_io import EMIT_OUTPUTS
from shaderlang.passes.module import IoVariable, LoweredStage, Module
from shaderlang.passes.rewriters import ModuleRewriter


class Member:
    """A field to be. One without a variable is only there for the target's sake."""

    def __init__(self, name: str, type: Type, io: IoVariable, variable: Variable | None = None) -> None:
        self.name = name
        self.type = type
        self.io = io
        self.variable = variable


class StructConventions:
    """How a target wants the structs."""

    def __init__(
        self,
        arrange: Callable[[LoweredStage, IoVariable, list[Member]], list[Member]],
        is_in_struct: Callable[[IoVariable], bool] = lambda _: False,
        control_points: Callable[[LoweredStage], int] = lambda _: 1,
    ) -> None:
        #: Orders the members of a struct, and adds those that it must have. The `IoVariable` tells only the side.
        self.arrange = arrange
        #: Whether a builtin input stands in the struct of inputs.
        self.is_in_struct = is_in_struct
        #: How many a tessellation stage takes if it has no array of them.
        self.control_points = control_points


def _with_position(stage: LoweredStage, side: IoVariable, members: list[Member]) -> list[Member]:
    if side.stage is not VERTEX or side.is_input or any(member.io.builtin is POSITION for member in members):
        return members
    return [Member("position", vector(F32, 4), side.as_builtin(POSITION)), *members]


#: For a target whose vertex stage must have a position.
WITH_POSITION = StructConventions(_with_position)


def gather_io(module: Module, conventions: StructConventions) -> None:
    for stage in module.stages:
        module.rewrite_stage(stage, _gather, conventions)


def _gather(module: Module, stage: LoweredStage, conventions: StructConventions) -> None:
    _Gatherer(module, stage, conventions).run()


def _input_vertices(stage: LoweredStage, conventions: StructConventions) -> int:
    """A stage that works on primitives takes an array of vertices, even if it reads none."""
    entry = stage.entry
    if entry.stage is GEOMETRY:
        return INPUT_PRIMITIVES[entry.settings[INPUT]]
    arrays = [each.parameter.type for each in entry.io.inputs if each.parameter and each.is_in_vertex_array]
    lengths = [each.length for each in arrays if isinstance(each, Array)]
    return max(lengths, default=conventions.control_points(stage) if entry.stage.is_tessellation else 0)


class _Gatherer(ModuleRewriter):
    def __init__(self, module: Module, stage: LoweredStage, conventions: StructConventions) -> None:
        super().__init__(module)
        self._stage = stage
        self._conventions = conventions
        #: The variable that each input or output is now in, and its field there.
        self._homes: dict[Variable, tuple[Variable, Field | None]] = {}
        self._result: Place | None = None
        self._stream: Variable | None = None
        self._is_for_patch = False
        self._in_entry = True

    def _struct(self, name: str, role: str, variables: list[Variable], is_input: bool) -> Variable | None:
        """A variable of a new struct that holds these, or of an array of them if they are one for each vertex."""
        entry, io_variables = self._stage.entry, self.module.io_variables
        members = []
        for variable in variables:
            source = io_variables[variable].source
            type = variable.type.element if source and source.vertices and isinstance(variable.type, Array) else None
            members.append(Member(variable.name, type or variable.type, io_variables[variable], variable))
        side = IoVariable(is_input, entry, None, None, is_patch=role == "Patch")
        members = self._conventions.arrange(self._stage, side, members)
        if not members:
            return None
        fields = [Field(member.name, member.type, index, NOWHERE) for index, member in enumerate(members)]
        struct = Struct(f"{entry.name}{role}", fields, NOWHERE)
        vertices = _input_vertices(self._stage, self._conventions) if role == "Input" else 0
        holder = local(name, array(struct, vertices) if vertices else struct).root
        if entry.stage is GEOMETRY and not is_input:
            holder.space = "private"
        for member, field in zip(members, fields):
            io_variables[field] = member.io
            if member.variable:
                self._homes[member.variable] = holder, field
        return holder

    def run(self) -> None:
        stage, io_variables = self._stage, self.module.io_variables
        groups: dict[tuple[bool, str], list[Variable]] = {}
        for variable in stage.variables:
            io = io_variables[variable]
            is_loose = io.is_input and io.builtin and not self._conventions.is_in_struct(io)
            kind = "patch" if io.is_patch else "loose" if is_loose else "vertex"
            groups.setdefault((io.is_input, kind), []).append(variable)

        structs = [self._struct("inputs", "Input", groups.get((True, "vertex"), []), True)]
        if stage.entry.stage is TESS_EVAL:
            structs.append(self._struct("patch", "Patch", groups.get((True, "patch"), []), True))
        parameters = [*filter(None, structs), *stage.signature.parameters]
        for variable in groups.get((True, "loose"), []):
            parameters.append(new := variable.replace(space="function"))
            io_variables[new], self._homes[variable] = io_variables[variable], (new, None)

        function = self.module.functions[stage.signature]
        output = self._struct("outputs", "Output", groups.get((False, "vertex"), []), False)
        if stage.entry.stage is GEOMETRY and output:
            self._geometry(function, parameters, output)
        else:
            stage.signature = self._entry(function, function.signature.name, parameters, output)
        if stage.entry.stage is TESS_CONTROL:
            self._is_for_patch = True
            shared = [
                each
                for each in parameters
                if each not in io_variables or io_variables[each].builtin is not INVOCATION_INDEX
            ]
            output = self._struct("patch", "Patch", groups.get((False, "patch"), []), False)
            stage.patch_function = self._entry(function, f"{stage.entry.name}_patch", shared, output)
        stage.variables = []

    def _entry(self, function: Function, name: str, parameters: list[Variable], output: Variable | None) -> Signature:
        self._result = tree.whole(output) if output else None
        body: list[Statement] = self.body(function.body)
        if self._result:
            end = [returning(self._result)] if can_complete(body) else []
            body = [declare(self._result, Constant(self._result.type, self._result.type.zero)), *body, *end]
        result = output.type if output else VOID
        return self.module.add(
            Function(function.signature.replace(name=name, parameters=parameters, result=result), body)
        )

    def _geometry(self, function: Function, parameters: list[Variable], output: Variable) -> None:
        self._vertex = output
        self._stream = Variable("stream", stream(output.type), NOWHERE, "stream")
        self._stage.signature = self._entry(function, function.signature.name, [*parameters, self._stream], None)
        self._in_entry = False
        for helper in self._stage.entry.functions[:-1]:
            if helper.summary.uses(Family.STREAM):
                self.module.add(Function(helper.signature, self.body(self.module.functions[helper.signature].body)))

    def place(self, node: Place) -> Place:
        node = super().place(node)
        if node.root not in self._homes:
            return node
        io, (holder, field) = self.module.io_variables[node.root], self._homes[node.root]
        count = 1 if io.source and io.source.vertices else 0
        # A control point is returned, so the index of its own vertex goes.
        vertex = node.path[:count] if io.is_input else ()
        return Place(node.type, holder, (*vertex, *filter(None, [field]), *node.path[count:]), node.swizzle, node.span)

    def visit_place(self, node: Place) -> Value:
        io = self.module.io_variables.get(node.root)
        is_invocation = self._is_for_patch and io and io.builtin is INVOCATION_INDEX
        return Constant(node.type, 0) if is_invocation else self.place(node)

    def visit_apply(self, node: Apply) -> Value:
        if self._stream and node.operation.family is Family.STREAM:
            vertex = [tree.whole(self._vertex)] if node.operation is EMIT_OUTPUTS else []
            return Apply(VOID, ops.EMIT if vertex else node.operation, [tree.whole(self._stream), *vertex], node.span)
        return super().visit_apply(node)

    def visit_assign(self, node: tree.Assign) -> Body:
        io = self.module.io_variables.get(node.place.root)
        return [] if io and io.is_patch != self._is_for_patch else super().visit_assign(node)

    def visit_if(self, node: tree.If) -> Body:
        first = node.arms[0][1][:1]
        io_variables = self.module.io_variables
        if any(
            isinstance(each, tree.Assign) and each.place.root in io_variables and io_variables[each.place.root].is_patch
            for each in first
        ):
            # What `lower_stage_io` kept to invocation 0.
            return self.body(node.arms[0][1])
        return super().visit_if(node)

    def visit_return(self, node: tree.Return) -> Body:
        return [tree.Return(node.span, self._result)] if self._in_entry else super().visit_return(node)
