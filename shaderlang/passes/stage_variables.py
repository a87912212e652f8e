"""Turn the parameters and the result of an entry point into variables outside it.

In SPIR-V and GLSL an entry point takes nothing and returns nothing.

    fn Main(uv: vec2) -> vec4 { return F(uv); }  ->  fn Main() { let uv = in_uv; out_result = F(uv); return; }

Leaves no `stream.Emit` with a vertex, and gives each `interpolate_at_*` the input variable itself.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence

from shaderlang.ir import tree
from shaderlang.ir.rewriter import Rewriter
from shaderlang.ir.tree import Body, Constant, Function, Place, Signature, Value, Variable
from shaderlang.ir.types import BOOL, I32, NO_ATTRIBUTES, VOID, Array, Field, Struct, Type, array
from shaderlang.link.program import EntryPoint, StageVariable
from shaderlang.source import Span

Path = tuple[Field | int, ...]


class StageVariables(Rewriter):
    """`native_type` gives a builtin's type on the target: an integer of the other sign, or an array of one."""

    def __init__(self, entry: EntryPoint, native_type: Callable[[StageVariable], Type]) -> None:
        self._entry = entry
        self._native_type = native_type
        self._variable_of: dict[StageVariable, Variable] = {}
        self._builtins: dict[tuple[str, str], Variable] = {}
        self._span = entry.function.signature.span
        #: The new variables, each with what it stands for.
        self.variables: dict[Variable, StageVariable] = {}
        for each in entry.inputs:
            self._declare(each, "input")
        for each in entry.outputs:
            self._declare(each, "output")
        if entry.stage == "tess_control":
            index = StageVariable("invocation_index", I32, self._span, NO_ATTRIBUTES, None, (), "invocation_index")
            self._invocation = self._read(self._declare(index, "input"), I32)
        self._rewritten: dict[Function, Function] = {}

    def function(self, function: Function) -> Function:
        """Any function that the entry point reaches, as it must be now."""
        is_entry = function is self._entry.function
        if not is_entry and "stream.Emit" not in function.summary.operations:
            return function
        if function not in self._rewritten:
            self._in_entry = is_entry
            # Only statements change, unless an input itself is asked for.
            self._changes_values = any(name.startswith("interpolate_at") for name in function.summary.operations)
            old, body = function.signature, self.body(function.body)
            if is_entry:
                prologue = [tree.Declare(old.span, each, self._parameter(each)) for each in old.parameters]
                function_now = Function(Signature(old.name, [], VOID, old.span, old.attributes), [*prologue, *body])
            self._rewritten[function] = function_now if is_entry else Function(old, body)
        return self._rewritten[function]

    def _declare(self, port: StageVariable, space: tree.Space) -> Variable:
        variable = self._builtins.get((space, port.builtin or ""))
        if variable is None:
            type = self._native_type(port) if port.builtin else port.type
            type = array(type, port.vertices) if port.vertices else type
            variable = Variable(port.name, type, port.span, space, "readonly" if space == "input" else "readwrite")
            self.variables[variable] = port
            if port.builtin:
                self._builtins[space, port.builtin] = variable
        self._variable_of[port] = variable
        return variable

    def _follow(self, value: Value, path: Sequence[Field | int]) -> Value:
        for step in path:
            value = tree.part(value, step if isinstance(step, Field) else Constant(I32, step), self._span)
        return value

    # Inputs

    def _parameter(self, parameter: Variable) -> Value:
        ports = [port for port in self._entry.inputs if port.parameter is parameter]
        type = parameter.type
        if ports and ports[0].is_in_vertex_array:
            assert isinstance(type, Array)
            return tree.Construct(
                type, [self._gather(type.element, (), ports, vertex) for vertex in range(type.length)]
            )
        return self._gather(type, (), ports, 0)

    def _gather(self, type: Type, path: Path, ports: Sequence[StageVariable], vertex: int) -> Value:
        """The part of a parameter at a path, from the inputs within it."""
        if not ports:
            field = path[-1] if path else None
            return Constant(
                type, field.default if isinstance(field, Field) and field.default is not None else type.default
            )
        if ports[0].path == path:
            return self._read(self._variable_of[ports[0]], type, [vertex] if ports[0].vertices else [])
        assert isinstance(type, (Struct, Array))
        steps: Sequence[tuple[Field | int, Type]] = (
            [(field, field.type) for field in type.fields]
            if isinstance(type, Struct)
            else [(index, type.element) for index in range(type.length)]
        )
        parts = [
            self._gather(inner, (*path, step), [port for port in ports if port.path[len(path)] == step], vertex)
            for step, inner in steps
        ]
        return tree.Construct(type, parts)

    def _read(self, variable: Variable, type: Type, path: Sequence[int] = ()) -> Value:
        value = self._follow(tree.whole(variable), path)
        value = self._follow(value, [0]) if isinstance(value.type, Array) and type.size else value
        return value if value.type is type else tree.Convert(type, value)

    def value(self, node: Value) -> Value:
        return super().value(node) if self._changes_values else node

    def operation(self, node: tree.Operation) -> Value:
        if not node.name.startswith("interpolate_at"):
            return super().operation(node)
        place, *rest = node.arguments
        assert isinstance(place, Place)
        path = tuple([step.data if isinstance(step, Constant) else step for step in place.path])
        for port in self._entry.inputs:
            if port.parameter is place.root and port.path == path[: len(port.path)]:
                # Targets interpolate whole vectors.
                inner = self._follow(tree.whole(self._variable_of[port]), path[len(port.path) :])  # type: ignore[arg-type]
                assert isinstance(inner, Place)
                whole = tree.Operation(inner.type, node.name, [inner, *map(self.value, rest)], node.span)
                return tree.Swizzle(node.type, whole, place.swizzle) if place.swizzle else whole
        return place

    # Outputs

    def leave(self, node: tree.Return) -> Body:
        if not self._in_entry or node.value is None:
            return super().leave(node)
        return [*self._scatter(self.value(node.value), node.span), tree.Return(node.span, None)]

    def evaluate(self, node: tree.Evaluate) -> Body:
        call = node.value
        if not isinstance(call, tree.Operation) or call.name != "stream.Emit":
            return super().evaluate(node)
        stream, vertex = call.arguments
        emit = tree.Operation(VOID, call.name, [stream], call.span)
        return [*self._scatter(self.value(vertex), node.span), tree.Evaluate(node.span, emit)]

    def _scatter(self, value: Value, span: Span) -> Iterator[tree.Statement]:
        ports = self._entry.outputs
        is_whole = len(ports) == 1 and not ports[0].path and not ports[0].is_patch
        if not is_whole and not (isinstance(value, Place) and not value.path and not value.swizzle):
            result = Variable("result", value.type, span)
            yield tree.Declare(span, result, value)
            value = tree.whole(result)
        for_patch = []
        for port in ports:
            place: Value = tree.whole(self._variable_of[port])
            place = tree.part(place, self._invocation, span) if port.vertices else place
            place = self._follow(place, [0]) if isinstance(place.type, Array) and port.type.size else place
            assert isinstance(place, Place)
            part = self._follow(value, port.path)
            store = tree.Assign(span, place, part if part.type is place.type else tree.Convert(place.type, part))
            if port.is_patch:
                for_patch.append(store)
            else:
                yield store
        if for_patch:
            is_first = tree.Operation(BOOL, "==", [self._invocation, Constant(I32, 0)], span)
            yield tree.If(span, [(is_first, for_patch)], ())
