"""What one function does, gathered in one walk, for the linker and the targets."""

from __future__ import annotations

from shaderlang.ir import operations as ops
from shaderlang.ir import tree
from shaderlang.ir.attributes import BUILTIN
from shaderlang.ir.operation import Family, Operation
from shaderlang.ir.tree import ByteOffset, Constant, Place, Signature, Value, Variable, as_place, step_type
from shaderlang.ir.types import Field, Vector
from shaderlang.ir.visitor import Traverser
from shaderlang.source import Span


class Summary(Traverser):
    """Tables are in order of first use, and a span is that of the first use. Callees are not looked into."""

    def __init__(self, function: tree.Function) -> None:
        self.callees: dict[Signature, Span] = {}
        #: Variables outside the function that it names.
        self.globals: dict[Variable, Span] = {}
        #: `discard` counts as one.
        self.operations: dict[Operation, Span] = {}
        #: Fields with a `builtin` attribute that it names.
        self.builtin_fields: dict[Field, Span] = {}
        #: Variables that are written, other than by their declaration.
        self.written: dict[Variable, None] = {}
        self.written_in: dict[tree.Loop, dict[Variable, None]] = {}
        #: Locals in which an array or a matrix is indexed at run time.
        self.indexed: set[Variable] = set()
        #: Parts of parameters that are read, less those below.
        self.parameter_reads: list[Place] = []
        #: Parts of parameters that are passed on as they are, and the parameter that receives each.
        self.parameter_passes: list[tuple[Place, Signature, Variable]] = []
        self._parameters = set(function.signature.parameters)
        self.body(function.body)

    def uses(self, family: Family) -> bool:
        return any(operation.family is family for operation in self.operations)

    def _name(self, node: Place) -> None:
        root = node.root
        if root.space != "function":
            self.globals.setdefault(root, node.span)
        container = root.type
        for step in node.path:
            if isinstance(step, Field):
                if BUILTIN in step.attributes:
                    self.builtin_fields.setdefault(step, node.span)
            elif isinstance(step, ByteOffset):
                self.value(step.offset)
            elif not isinstance(step, Constant):
                self.value(step)
                if not isinstance(container, Vector):
                    self.indexed.add(root)
            container = step_type(container, step)

    def _write(self, node: Value) -> None:
        place = as_place(node)
        self._name(place)
        self.written[place.root] = None

    def visit_place(self, node: Place) -> None:
        if node.path or node.root.space != "function":
            self._name(node)
        if node.root in self._parameters:
            self.parameter_reads.append(node)

    def visit_apply(self, node: tree.Apply) -> None:
        self.operations.setdefault(node.operation, node.span)
        written = node.operation.writes
        for index, argument in enumerate(node.arguments):
            if index in written:
                self._write(argument)
            else:
                self.value(argument)

    def visit_call(self, node: tree.Call) -> None:
        self.callees.setdefault(node.callee, node.span)
        for parameter, argument in zip(node.callee.parameters, node.arguments):
            if parameter.mode != "in":
                self._write(argument)
                if parameter.mode == "inout" and isinstance(argument, Place) and argument.root in self._parameters:
                    self.parameter_reads.append(argument)
            elif isinstance(argument, Place) and argument.root in self._parameters:
                self._name(argument)
                self.parameter_passes.append((argument, node.callee, parameter))
            else:
                self.value(argument)

    def visit_assign(self, node: tree.Assign) -> None:
        self._write(node.place)
        self.value(node.value)

    def visit_loop(self, node: tree.Loop) -> None:
        outer = self.written
        self.written = self.written_in[node] = {}
        super().visit_loop(node)
        outer.update(self.written)
        self.written = outer

    def visit_jump(self, node: tree.Jump) -> None:
        if node.keyword == "discard":
            self.operations.setdefault(ops.DISCARD, node.span)
