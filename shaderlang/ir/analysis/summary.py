"""What one function does, gathered in one walk, for the linker and the targets."""

from __future__ import annotations

from shaderlang.ir import operations as ops
from shaderlang.ir import tree
from shaderlang.ir.attributes import BUILTIN, ENTRY
from shaderlang.ir.operation import Family, Operation, Purity
from shaderlang.ir.tree import ByteOffset, Constant, Place, Signature, Value, Variable, as_place, step_type
from shaderlang.ir.types import VOID, Field, Scalar, Struct, Type, Vector
from shaderlang.ir.visitor import Traverser
from shaderlang.source import Span


class Summary(Traverser):
    """Tables are in order of first use, and a span is that of the first use. Callees are not looked into."""

    def __init__(self, function: tree.Function) -> None:
        self.callees: dict[Signature, Span] = {}
        #: Variables outside the function that it names.
        self.globals: dict[Variable, Span] = {}
        self.names_coherent = False
        self.has_switch = False
        self.indexes_constant = False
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
        #: The fields that it reads, and those that it gives a value in a local variable or a constructor.
        self.fields_read: set[Field] = set()
        self.fields_stored: set[Field] = set()
        #: The functions that it calls with constants only, where the result may well decide a branch.
        self.called_with_constants: list[Signature] = []
        #: Its own parameters that it never reads, and those of its callees that it computes an argument for.
        self.unread_parameters: list[Variable] = []
        self.computed_arguments: list[Variable] = []
        #: Whether it seems to compute a value that nothing reads. This is a hint, which may err either way.
        self.seems_wasteful = False
        self._parameters = set(function.signature.parameters)
        # Time counts the stores so far. A local's last store is wasted if no read comes at or after its time.
        self._now = self._arm_start = 0
        self._loop_start: int | None = None
        self._read_at: dict[Variable, int] = {}
        self._stored_at: dict[Variable, int] = {}
        #: The locals that still hold the copy of a variable which they were declared with.
        self._copied_from: dict[Variable, Variable] = {}
        self._is_in_condition = False
        if function.signature.parameters and ENTRY not in function.signature.attributes:
            self._stored_at = {each: 0 for each in function.signature.parameters if each.mode == "in"}
        self.body(function.body)
        for variable, time in self._stored_at.items():
            if self._read_at.get(variable, -1) >= time:
                continue
            if time:
                self.seems_wasteful = True
            else:
                self.unread_parameters.append(variable)

    def uses(self, family: Family) -> bool:
        return any(operation.family is family for operation in self.operations)

    def _name(self, node: Place, fields: set[Field]) -> None:
        root = node.root
        if root.space != "function":
            self.globals.setdefault(root, node.span)
            if root.space != "uniform" and tree.is_coherent(node):
                self.names_coherent = True
        container = root.type
        for step in node.path:
            if isinstance(step, Field):
                fields.add(step)
                if step.attributes.spans and BUILTIN in step.attributes:
                    self.builtin_fields.setdefault(step, node.span)
                container = step.type
                continue
            if isinstance(step, ByteOffset):
                self.value(step.offset)
            elif not isinstance(step, Constant):
                self.value(step)
                if not isinstance(container, Vector):
                    self.indexed.add(root)
            container = step_type(container, step)

    def _write(self, node: Value) -> None:
        place = as_place(node)
        self._name(place, self.fields_stored if place.root.space == "function" else self.fields_read)
        self.written[place.root] = None

    def _note_inout(self, argument: Value) -> None:
        if (place := as_place(argument)).root in self._parameters:
            self.parameter_reads.append(place)

    def _note_store(self, root: Variable) -> None:
        if root.space == "function" and root.mode == "in":
            self._now += 1
            # Around a loop, a read that stands before the store comes after it too.
            self._stored_at[root] = self._now if self._loop_start is None else self._loop_start

    def visit_place(self, node: Place) -> None:
        if node.path or node.root.space != "function":
            self._name(node, self.fields_read)
        self._read_at[node.root] = self._now
        if node.root in self._parameters:
            self.parameter_reads.append(node)

    def visit_apply(self, node: tree.Apply) -> None:
        self.operations.setdefault(node.operation, node.span)
        written = node.operation.writes
        for index, argument in enumerate(node.arguments):
            if index in written:
                self._write(argument)
                if index not in node.operation.only_writes:
                    self._note_inout(argument)
            else:
                argument.accept(self)

    def visit_construct(self, node: tree.Construct) -> None:
        if isinstance(node.type, Struct):
            pairs = zip(node.type.fields, node.arguments)
            self.fields_stored.update([field for field, argument in pairs if not isinstance(argument, Constant)])
        for argument in node.operands():
            self.value(argument)

    def visit_extract(self, node: tree.Extract) -> None:
        if isinstance(node.step, Field):
            self.fields_read.add(node.step)
        self.indexes_constant |= isinstance(node.base, Constant)
        super().visit_extract(node)

    def visit_call(self, node: tree.Call) -> None:
        self.callees.setdefault(node.callee, node.span)
        takes_constants = node.type is not VOID
        for parameter, argument in zip(node.callee.parameters, node.arguments):
            takes_constants = takes_constants and isinstance(argument, Constant)
            if parameter.mode != "in":
                self._write(argument)
                self._note_store(as_place(argument).root)
                if parameter.mode == "inout":
                    self._note_inout(argument)
            elif isinstance(argument, Place) and argument.root in self._parameters:
                self._name(argument, self.fields_read)
                self._read_at[argument.root] = self._now
                self.parameter_passes.append((argument, node.callee, parameter))
            else:
                self.value(argument)
                if not isinstance(argument, Constant):
                    self.computed_arguments.append(parameter)
        if takes_constants and (self._is_in_condition or not node.arguments or _is_discrete(node.type)):
            self.called_with_constants.append(node.callee)

    def visit_declare(self, node: tree.Declare) -> None:
        self.value(node.value)
        if not isinstance(node.value, Constant):
            self._now = self._stored_at[node.variable] = self._now + 1
            if isinstance(node.value, Place):
                self._copied_from[node.variable] = node.value.root

    def visit_assign(self, node: tree.Assign) -> None:
        place, root = node.place, node.place.root
        self._write(place)
        last_read = self._read_at.get(root, -1)
        self.value(node.value)
        source, stored = self._copied_from.pop(root, None), self._stored_at.get(root, -1)
        if not place.path and not place.swizzle and stored > max(self._arm_start, self._read_at.get(root, -1)):
            if source is None:
                self.seems_wasteful = True
            elif source in self._stored_at:
                # A copy costs nothing, if something else needs the original.
                self._stored_at[source] = max(self._stored_at[source], stored)
        # To feed itself, as in `sum += x`, is no use of a variable.
        self._read_at[root] = last_read
        if not isinstance(node.value, Constant):
            self._note_store(root)

    def visit_evaluate(self, node: tree.Evaluate) -> None:
        value = node.value
        if value.type is not VOID and not (isinstance(value, tree.Apply) and value.operation.purity is Purity.EFFECT):
            self.seems_wasteful = True
        self.value(value)

    def _arm(self, body: tree.Body) -> None:
        """Code that may not run, and so overwrites only its own stores for certain."""
        outer, self._arm_start = self._arm_start, self._now
        self.body(body)
        self._arm_start = outer

    def visit_if(self, node: tree.If) -> None:
        for condition, body in node.arms:
            self._is_in_condition = True
            self.value(condition)
            self._is_in_condition = False
            self._arm(body)
        self._arm(node.otherwise)
        if not node.otherwise and not node.arms[-1][1]:
            self.seems_wasteful = True

    def visit_switch(self, node: tree.Switch) -> None:
        self.has_switch = True
        self.value(node.selector)
        for _, body in node.cases:
            self._arm(body)
        self._arm(node.default)

    def visit_loop(self, node: tree.Loop) -> None:
        outer = self.written
        self.written = self.written_in[node] = {}
        around = self._loop_start, self._arm_start
        self._now = self._arm_start = self._now + 1
        self._loop_start = self._loop_start or self._now
        super().visit_loop(node)
        self._loop_start, self._arm_start = around
        outer.update(self.written)
        self.written = outer

    def visit_jump(self, node: tree.Jump) -> None:
        if node.keyword == "discard":
            self.operations.setdefault(ops.DISCARD, node.span)


def _is_discrete(type: Type) -> bool:
    return isinstance(type, Scalar) and not type.is_float
