"""Checks the invariants of the typed tree, which hold after the checker and after every pass.

The tests run it on all that they compile. So does any compile while `SHADERLANG_VALIDATE_IR` is set.
"""

from __future__ import annotations

from collections.abc import Sequence

from shaderlang.ir import operations as ops
from shaderlang.ir import tree
from shaderlang.ir.evaluate import arithmetic
from shaderlang.ir.operation import Family
from shaderlang.ir.tree import Apply, Body, ByteOffset, Constant, Function, Place, Value
from shaderlang.ir.types import (
    BOOL,
    I32,
    RAY_QUERY,
    STRING,
    U32,
    VOID,
    Array,
    Atomic,
    Data,
    Enum,
    Field,
    Matrix,
    Pointer,
    Repeated,
    Scalar,
    Struct,
    Type,
    Vector,
    extent_of,
    is_integer,
    part_types,
    vector,
    with_scalar,
)
from shaderlang.ir.typing_rules import expected_types
from shaderlang.ir.visitor import Traverser


class InvalidTree(Exception):
    """A fault of the compiler: some part of it has made a tree that breaks an invariant."""


def validate(function: Function) -> None:
    _Validator(function).run()


class _Validator(Traverser):
    def __init__(self, function: Function) -> None:
        self._function = function
        self._span = function.signature.span
        #: The locals in scope, in the order of their declaration.
        self._visible = dict.fromkeys(function.signature.parameters)
        self._declared = set(self._visible)
        self._immutable: set[tree.Variable] = set()
        self._jumps: Sequence[str] = ["discard"]

    def run(self) -> None:
        for parameter in self._function.signature.parameters:
            if parameter.space == "function" and not parameter.type.is_plain:
                if parameter.type is RAY_QUERY and parameter.mode == "inout":
                    continue
                raise self._fault(f"the parameter `{parameter.name}` is no plain value")
        self.body(self._function.body)

    def _fault(self, message: str) -> InvalidTree:
        line, column = self._span.source.position(self._span.start)
        place = f" at {self._span.source.name}:{line}:{column}" if self._span.source.name else ""
        return InvalidTree(f"in `{self._function.signature.name}`{place}: {message}")

    def _same(self, found: Type, wanted: Type, what: str) -> None:
        if found is not wanted:
            raise self._fault(f"{what} is `{found}`, not `{wanted}`")

    # Values

    def value(self, node: Value) -> None:
        if node.type.is_literal or (isinstance(node.type, Vector) and isinstance(node.type.scalar, Enum)):
            raise self._fault(f"a value has the type `{node.type}`")
        node.accept(self)

    def visit_constant(self, node: Constant) -> None:
        if node.type is VOID:
            raise self._fault("a constant has no type")
        self._check_data(node.type, node.data)

    def _check_data(self, type: Type, data: Data) -> None:
        if data is type.default or data is type.zero or type is STRING:
            return
        if isinstance(type, Scalar):
            is_exact = data.__class__ is type.zero.__class__ and (data != data or arithmetic.narrow(type, data) == data)
            if not is_exact:
                raise self._fault(f"{data!r} is no `{type}`")
        elif isinstance(data, Repeated) and isinstance(type, (Vector, Matrix, Array)):
            self._check_data(type.element, data.element)
        elif not isinstance(data, tuple) or len(data) != len(part_types(type)):
            raise self._fault(f"{data!r} is no `{type}`")
        else:
            for part_type, inner in zip(part_types(type), data):
                self._check_data(part_type, inner)

    def visit_undefined(self, node: tree.Undefined) -> None:
        raise self._fault("an undefined value stands outside a declaration")

    def _step_type(self, container: Type, step: tree.Step) -> Type:
        if isinstance(step, Field):
            if not isinstance(container, Struct) or step not in container.fields[step.index : step.index + 1]:
                raise self._fault(f"`{container}` has no field `{step.name}`")
            return step.type
        if not isinstance(container, (Vector, Matrix, Array)):
            raise self._fault(f"`{container}` is indexed")
        if step.type not in (I32, U32):
            raise self._fault(f"an index is `{step.type}`")
        is_bounded = container.length and not extent_of(container)
        if isinstance(step, Constant) and is_bounded and not 0 <= step.data < container.length:
            raise self._fault(f"the index {step.data} is outside `{container}`")
        return container.element

    def _offset_type(self, node: Place, step: ByteOffset) -> Type:
        if isinstance(step, tree.Address):
            if node.root.space != "device" or step is not node.path[0] or not isinstance(step.offset.type, Pointer):
                raise self._fault("an address is no pointer, or is not the first step into device memory")
            return step.type
        if node.root.space != "storage" or len(node.path) > 1 or node.swizzle:
            raise self._fault("a byte offset is not the only step into a storage buffer")
        if not step.type.size and not isinstance(step.type, Atomic):
            raise self._fault(f"`{step.type}` cannot be loaded or stored at a byte offset")
        self._same(step.offset.type, U32, "a byte offset")
        return step.type

    def _picked(self, type: Type, components: Sequence[int]) -> Type:
        if not isinstance(type, Vector) or not components or not all(0 <= each < type.size for each in components):
            raise self._fault(f"`{type}` has no components {list(components)}")
        return vector(type.scalar, len(components))

    def visit_place(self, node: Place) -> None:
        root = node.root
        if root.space == "function" and root not in self._visible:
            raise self._fault(f"`{root.name}` is not declared here")
        type = root.type
        for step in node.path:
            type = self._offset_type(node, step) if isinstance(step, ByteOffset) else self._step_type(type, step)
        if node.swizzle:
            if len(set(node.swizzle)) < len(node.swizzle):
                raise self._fault("a place names a component twice")
            type = self._picked(type, node.swizzle)
        self._same(node.type, type, "a place")
        super().visit_place(node)

    def _check_writable(self, node: Value) -> None:
        if not isinstance(node, Place):
            raise self._fault("what is written is no place")
        if node.root.access == "readonly" or node.root in self._immutable:
            raise self._fault(f"`{node.root.name}` is written, but read-only")

    def visit_apply(self, node: Apply) -> None:
        operation, found = node.operation, [argument.type for argument in node.arguments]
        if operation.is_method or operation.family is Family.INTERPOLATION or operation is ops.UNIFORM_LOAD:
            if not found or not isinstance(node.arguments[0], Place):
                raise self._fault(f"`{operation}` is applied to no place")
        if [*found, node.type] != expected_types(node):
            raise self._fault(f"`{operation}` takes {found} and gives `{node.type}`")
        for index in () if operation is ops.ATOMIC_LOAD else operation.writes:
            self._check_writable(node.arguments[index])
        super().visit_apply(node)

    def visit_construct(self, node: tree.Construct) -> None:
        type, found = node.type, [argument.type for argument in node.arguments]
        if isinstance(type, Vector):
            sizes = [each.size if each.scalar is type.scalar else 0 for each in found]
            fits = all(sizes) and (sum(sizes) == type.size or sizes == [1])
        else:
            fits = isinstance(type, (Matrix, Array, Struct)) and found == part_types(type)
        if not fits:
            raise self._fault(f"`{type}` is made of {found}")
        if node.order and sorted(node.order) != list(range(len(found))):
            raise self._fault("the order of evaluation misses an argument")
        super().visit_construct(node)

    def visit_extract(self, node: tree.Extract) -> None:
        self._same(node.type, self._step_type(node.base.type, node.step), "a part")
        super().visit_extract(node)

    def visit_swizzle(self, node: tree.Swizzle) -> None:
        self._same(node.type, self._picked(node.base.type, node.components), "a swizzle")
        super().visit_swizzle(node)

    def visit_convert(self, node: tree.Convert) -> None:
        source, scalar = node.operand.type, node.type.scalar
        if not scalar or not source.scalar or with_scalar(source, scalar) is not node.type:
            raise self._fault(f"`{source}` is converted to `{node.type}`")
        super().visit_convert(node)

    def visit_conditional(self, node: tree.Conditional) -> None:
        self._same(node.condition.type, BOOL, "a condition")
        self._same(node.then.type, node.type, "the first choice")
        self._same(node.otherwise.type, node.type, "the second choice")
        super().visit_conditional(node)

    def visit_call(self, node: tree.Call) -> None:
        callee, found = node.callee, [argument.type for argument in node.arguments]
        if found != [parameter.type for parameter in callee.parameters]:
            raise self._fault(f"`{callee.name}` is given {found}")
        self._same(node.type, callee.result, "a call")
        for parameter, argument in zip(callee.parameters, node.arguments):
            if parameter.mode != "in":
                self._check_writable(argument)
            if parameter.space != "function" and not (isinstance(argument, Place) and argument.root is parameter):
                raise self._fault(f"`{callee.name}` is given another variable than `{parameter.name}`")
        super().visit_call(node)

    # Statements

    def body(self, statements: Body) -> None:
        outer = len(self._visible)
        has_left = False
        for statement in statements:
            if statement.span.source.name:
                self._span = statement.span
            if has_left:
                raise self._fault("a statement follows a jump")
            self.statement(statement)
            # Some targets go on past a `discard`, so a pass may put a `return` after one.
            has_left = isinstance(statement, tree.Return) or (
                isinstance(statement, tree.Jump) and statement.keyword != "discard"
            )
        while len(self._visible) > outer:
            self._visible.popitem()

    def _breakable(self, statements: Body, *jumps: str) -> None:
        outer, self._jumps = self._jumps, [*self._jumps, *jumps]
        self.body(statements)
        self._jumps = outer

    def visit_declare(self, node: tree.Declare) -> None:
        variable = node.variable
        if not isinstance(node.value, tree.Undefined):
            self.value(node.value)
        self._same(node.value.type, variable.type, f"the first value of `{variable.name}`")
        is_local_type = variable.type.is_plain or variable.type.is_specialized or variable.type is RAY_QUERY
        if not is_local_type or variable.space != "function":
            raise self._fault(f"`{variable.name}` is no plain local")
        if variable in self._declared:
            raise self._fault(f"`{variable.name}` is declared twice")
        self._visible[variable] = None
        self._declared.add(variable)
        if node.is_immutable:
            self._immutable.add(variable)

    def visit_assign(self, node: tree.Assign) -> None:
        self._check_writable(node.place)
        self._same(node.value.type, node.place.type, "what is assigned")
        super().visit_assign(node)

    def visit_if(self, node: tree.If) -> None:
        if not node.arms:
            raise self._fault("an `if` has no arm")
        for condition, _ in node.arms:
            self._same(condition.type, BOOL, "a condition")
        super().visit_if(node)

    def visit_switch(self, node: tree.Switch) -> None:
        type, labels = node.selector.type, [label for labels, _ in node.cases for label in labels]
        if not is_integer(type) and not isinstance(type, Enum):
            raise self._fault(f"a selector is `{type}`")
        if len(set(labels)) < len(labels):
            raise self._fault("a label stands twice")
        self.value(node.selector)
        for body in [*[body for _, body in node.cases], node.default]:
            self._breakable(body, "break")

    def visit_loop(self, node: tree.Loop) -> None:
        if node.start:
            if not node.step:
                raise self._fault("a loop has a start, but no step")
            self.statement(node.start)
        if node.condition:
            self._same(node.condition.type, BOOL, "a condition")
            self.value(node.condition)
        self._breakable(node.body, "break", "continue")
        if node.step:
            self.statement(node.step)
        if node.start:
            del self._visible[node.start.variable]

    def visit_return(self, node: tree.Return) -> None:
        if node.value and node.value.type is VOID:
            raise self._fault("`return` has a value of no type")
        self._same(node.value.type if node.value else VOID, self._function.signature.result, "what is returned")
        super().visit_return(node)

    def visit_jump(self, node: tree.Jump) -> None:
        if node.keyword not in self._jumps:
            raise self._fault(f"`{node.keyword}` has nothing to leave")
