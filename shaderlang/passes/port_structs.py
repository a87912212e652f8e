"""Gather the inputs of each stage into parameters, and its outputs into the struct that it returns.

That is how HLSL, Metal and WGSL declare them.

    fn Main() { out_color = F(in_uv); }  ->  fn Main(in: MainInput) -> MainOutput { out.color = F(in.uv); return out; }

Runs straight after `ports`. A builtin that belongs to no vertex becomes a parameter of its own. A tessellation control
stage becomes two functions, the second for what belongs to the whole patch. A geometry stage keeps its outputs in a
private variable, which `stream.Emit` is given.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence

from shaderlang.ir import tree
from shaderlang.ir.stages import INPUT_PRIMITIVES
from shaderlang.ir.tree import Body, Constant, Function, Operation, Place, Signature, Statement, Value, Variable
from shaderlang.ir.types import F32, VOID, Array, Field, Struct, Type, array, stream, vector
from shaderlang.link.program import EntryPoint
from shaderlang.passes.building import NOWHERE, declare, local, returning
from shaderlang.passes.module import Module, Pass, Port, Stage
from shaderlang.passes.returns import can_complete
from shaderlang.records import changed, record


@record
class Member:
    """A field to be. One without a variable is only there for the target's sake."""

    name: str
    type: Type
    port: Port
    variable: Variable | None = None


@record
class Signatures:
    """How a target wants the structs."""

    #: Orders the members of a struct, and adds those that it must have. Takes a port of the side, without a place.
    arrange: Callable[[Stage, Port, list[Member]], list[Member]]
    #: The builtins that stand in the struct of inputs.
    input_builtins: Sequence[str] = ()


def with_position(stage: Stage, side: Port, members: list[Member]) -> list[Member]:
    """For a target whose vertex stage must have a position."""
    if side.stage != "vert" or side.is_input or any(member.port.builtin == "position" for member in members):
        return members
    return [Member("position", vector(F32, 4), changed(side, builtin="position")), *members]


def gather_ports(module: Module, signatures: Signatures) -> None:
    for stage in module.stages:
        _Gatherer(module, stage, signatures).run()


def _input_vertices(entry: EntryPoint) -> int:
    """A stage that works on primitives takes an array of vertices, even if it reads none."""
    if entry.stage == "geom":
        return INPUT_PRIMITIVES[entry.settings["input"]]
    arrays = [each.parameter.type for each in entry.interface.inputs if each.parameter and each.is_in_vertex_array]
    return max([int(entry.stage.startswith("tess")), *[each.length for each in arrays if isinstance(each, Array)]])


class _Gatherer(Pass):
    def __init__(self, module: Module, stage: Stage, signatures: Signatures) -> None:
        super().__init__(module)
        self._stage = stage
        self._signatures = signatures
        #: The variable that each input or output is now in, and its field there.
        self._homes: dict[Variable, tuple[Variable, Field | None]] = {}
        self._result: Place | None = None
        self._stream: Variable | None = None
        self._is_for_patch = False
        self._in_entry = True

    def _struct(self, name: str, role: str, variables: list[Variable], is_input: bool) -> Variable | None:
        """A variable of a new struct that holds these, or of an array of them if they are one for each vertex."""
        entry, ports = self._stage.entry, self.module.ports
        members = []
        for variable in variables:
            source = ports[variable].source
            type = variable.type.element if source and source.vertices and isinstance(variable.type, Array) else None
            members.append(Member(variable.name, type or variable.type, ports[variable], variable))
        side = Port(is_input, entry.stage, None, None, is_patch=role == "Patch")
        members = self._signatures.arrange(self._stage, side, members)
        if not members:
            return None
        fields = [Field(member.name, member.type, index, NOWHERE) for index, member in enumerate(members)]
        struct = Struct(f"{entry.name}{role}", fields, NOWHERE)
        vertices = _input_vertices(entry) if role == "Input" else 0
        holder = local(name, array(struct, vertices) if vertices else struct).root
        if entry.stage == "geom" and not is_input:
            holder.space = "private"
        for member, field in zip(members, fields):
            ports[field] = member.port
            if member.variable:
                self._homes[member.variable] = holder, field
        return holder

    def run(self) -> None:
        stage, ports = self._stage, self.module.ports
        groups: dict[tuple[bool, str], list[Variable]] = {}
        for variable in stage.variables:
            port = ports[variable]
            is_loose = port.is_input and port.builtin and port.builtin not in self._signatures.input_builtins
            kind = "patch" if port.is_patch else "loose" if is_loose else "vertex"
            groups.setdefault((port.is_input, kind), []).append(variable)

        structs = [self._struct("inputs", "Input", groups.get((True, "vertex"), []), True)]
        if stage.entry.stage == "tess_eval":
            structs.append(self._struct("patch", "Patch", groups.get((True, "patch"), []), True))
        parameters = [each for each in structs if each]
        for variable in groups.get((True, "loose"), []):
            parameters.append(new := changed(variable, space="function"))
            ports[new], self._homes[variable] = ports[variable], (new, None)

        function = self.module.functions[stage.signature]
        output = self._struct("outputs", "Output", groups.get((False, "vertex"), []), False)
        if stage.entry.stage == "geom" and output:
            self._geometry(function, parameters, output)
        else:
            stage.signature = self._entry(function, function.signature.name, parameters, output)
        if stage.entry.stage == "tess_control":
            self._is_for_patch = True
            shared = [each for each in parameters if each not in ports or ports[each].builtin != "invocation_index"]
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
            Function(changed(function.signature, name=name, parameters=parameters, result=result), body)
        )

    def _geometry(self, function: Function, parameters: list[Variable], output: Variable) -> None:
        self._vertex = output
        self._stream = Variable("stream", stream(output.type), NOWHERE, "stream")
        self._stage.signature = self._entry(function, function.signature.name, [*parameters, self._stream], None)
        self._in_entry = False
        for helper in self._stage.entry.functions[:-1]:
            if any(name.startswith("stream.") for name in helper.summary.operations):
                self.module.add(Function(helper.signature, self.body(self.module.functions[helper.signature].body)))

    def place(self, node: Place) -> Place:
        node = super().place(node)
        if node.root not in self._homes:
            return node
        port, (holder, field) = self.module.ports[node.root], self._homes[node.root]
        count = 1 if port.source and port.source.vertices else 0
        # A control point is returned, so the index of its own vertex goes.
        vertex = node.path[:count] if port.is_input else ()
        return Place(node.type, holder, (*vertex, *filter(None, [field]), *node.path[count:]), node.swizzle, node.span)

    def load(self, node: Place) -> Value:
        port = self.module.ports.get(node.root)
        is_invocation = self._is_for_patch and port and port.builtin == "invocation_index"
        return Constant(node.type, 0) if is_invocation else self.place(node)

    def operation(self, node: Operation) -> Value:
        if self._stream and node.name.startswith("stream."):
            vertex = [tree.whole(self._vertex)] * (node.name == "stream.Emit")
            return changed(node, arguments=[tree.whole(self._stream), *vertex])
        return super().operation(node)

    def assign(self, node: tree.Assign) -> Body:
        port = self.module.ports.get(node.place.root)
        return [] if port and port.is_patch != self._is_for_patch else super().assign(node)

    def branch(self, node: tree.If) -> Body:
        first = node.arms[0][1][:1]
        ports = self.module.ports
        if any(
            isinstance(each, tree.Assign) and each.place.root in ports and ports[each.place.root].is_patch
            for each in first
        ):
            # What `stage_variables` kept to invocation 0.
            return self.body(node.arms[0][1])
        return super().branch(node)

    def leave(self, node: tree.Return) -> Body:
        return [tree.Return(node.span, self._result)] if self._in_entry else super().leave(node)
