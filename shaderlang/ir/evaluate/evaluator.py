"""Runs the typed tree on the CPU: for constants, and for `shc test`."""

from __future__ import annotations

from collections.abc import Callable, Sequence

from shaderlang import limits, stack
from shaderlang.ir import tree
from shaderlang.ir.evaluate import arithmetic
from shaderlang.ir.evaluate.arithmetic import NoResult, each
from shaderlang.ir.evaluate.patched import TooLarge, Unpatcher, replaced
from shaderlang.ir.operation import Purity
from shaderlang.ir.tree import Body, Function, Place, Signature, Value, Variable, as_place, step_type
from shaderlang.ir.types import (
    Array,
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
    indexable,
    scalar_of,
)
from shaderlang.ir.visitor import Visitor
from shaderlang.native import mypyc_attr
from shaderlang.source import Span

#: How a statement ended, if not by running to its end.
Exit = str | None
#: A place whose indices have been evaluated.
Address = tuple[Place, list[int]]

#: Going over this many elements or labels counts as one step.
_ELEMENTS_A_STEP = 64


@mypyc_attr(allow_interpreted_subclasses=True)
class Failure(Exception):
    """Evaluation cannot go on."""

    def __init__(
        self, code: str, message: str, span: Span, label: str = "", notes: Sequence[str] = (), help: str | None = None
    ) -> None:
        self.code = code
        self.message = message
        self.span = span
        self.label = label
        self.notes = tuple(notes)
        self.help = help
        #: The calls that led there, innermost first.
        self.calls: list[tree.Call] = []


def assemble(type: Type, parts: Sequence[Data]) -> Data:
    """The data of a `tree.Construct`."""
    if not isinstance(type, Vector):
        return tuple(parts)
    components = [number for part in parts for number in (part if isinstance(part, tuple) else [part])]
    return tuple(components * (type.size // len(components)))


def pick(data: Data, components: Sequence[int]) -> Data:
    return data[components[0]] if len(components) == 1 else tuple([data[index] for index in components])


def converted(type: Type, data: Data) -> Data:
    scalar = scalar_of(type)
    return each(lambda number: arithmetic.convert(scalar, number), data)


def show(type: Type, data: Data, most: int = 16) -> str:
    """A value as a shader would write it, with long lists cut short."""
    if isinstance(type, Enum):
        return next((f"{type}.{name}" for name, value in type.members.items() if value == data), f"{type}({data})")
    if isinstance(type, Scalar):
        return arithmetic.spell(type, data)
    if isinstance(type, Pointer):
        return f"{type}(0x{data[1] << 32 | data[0]:X})"
    if isinstance(type, Struct):
        parts = [f"{field.name}: {show(field.type, data[field.index], most // 2)}" for field in type.fields[:most]]
    else:
        container = indexable(type)
        shown = container.length if type.scalar else min(container.length, most)
        parts = [show(container.element, data[index], most // 2) for index in range(shown)]
    name = type.name if isinstance(type, Struct) else type.name.partition("[")[0]
    return f"{name}({', '.join(parts + ['...'] * (len(parts) < len(data)))})"


def _unwritten(type: Type) -> Data:
    """The data of a variable without a value: `None` in the place of each scalar and pointer."""
    if isinstance(type, Struct):
        return tuple([_unwritten(field.type) for field in type.fields])
    if isinstance(type, (Vector, Matrix, Array)):
        return Repeated(_unwritten(type.element), type.length)
    return None if type.is_plain else ()


def _unwritten_part(type: Type, data: Data) -> str | None:
    """The path to the first part of a value that has not been written, if there is one."""
    if isinstance(type, Struct):
        for field, content in zip(type.fields, data):
            if (rest := _unwritten_part(field.type, content)) is not None:
                return f".{field.name}{rest}"
    elif isinstance(type, (Vector, Matrix, Array)):
        for index in range(1 if isinstance(data, Repeated) else type.length):
            if (rest := _unwritten_part(type.element, data[index])) is not None:
                return element_step(type, index) + rest
    elif data is None:
        return ""
    return None


def element_step(container: Type, index: int) -> str:
    """How a shader names a component, column or element."""
    return f".{'xyzw'[index]}" if isinstance(container, Vector) else f"[{index}]"


@mypyc_attr(allow_interpreted_subclasses=True)
class Evaluator(Visitor[Data, Exit]):
    """Evaluates what is constant. A subclass may give meaning to more, in `variables_of` and `impure`."""

    def __init__(self, function_of: Callable[[Signature], Function], steps: int = limits.EVALUATION_STEPS) -> None:
        self.function_of = function_of
        self.limit = self.steps_left = steps
        self.locals: dict[Variable, Data] = {}
        self.running: set[Signature] = set()
        self.result: Data = None
        #: The variables of which some part may still be without a value.
        self._unfinished: set[Variable] = set()
        self._has_patches = False

    def variables_of(self, place: Place) -> dict[Variable, Data]:
        """The table that holds the root of a place."""
        if place.root not in self.locals:
            raise Failure(
                "not-constant", f"`{place.root.name}` is not a constant", place.span, "only known at run time"
            )
        return self.locals

    def impure(self, node: tree.Apply) -> Data:
        raise Failure("not-constant", f"`{node.operation.word}` has no value at compile time", node.span)

    def spend(self, steps: int, span: Span) -> None:
        self.steps_left -= steps
        if self.steps_left < 0:
            raise self._out_of_steps(span)

    def _out_of_steps(self, span: Span) -> Failure:
        message = f"evaluation takes more than the limit of {self.limit:,} steps"
        return Failure("limit-exceeded", message, span, "still running here")

    # Places

    def address(self, place: Place) -> Address:
        indices = []
        container = place.root.type
        for step in place.path:
            indices.append(self._index(container, step, place.span))
            container = step_type(container, step)
        return place, indices

    def _index(self, container: Type, step: tree.PathStep, span: Span) -> int:
        if isinstance(step, Field):
            return step.index
        if isinstance(step, tree.Address):
            raise Failure("not-constant", "only a GPU can follow a pointer", span)
        if isinstance(step, tree.ByteOffset):
            raise TypeError("the evaluator holds values, not bytes")
        index: int = self.value(step)
        length = indexable(container).length
        if length and not 0 <= index < length:
            raise Failure("index-out-of-range", f"index {index} is out of range for `{container}`", span)
        return index

    def read(self, address: Address) -> Data:
        place, indices = address
        data = self.variables_of(place)[place.root]
        for index in indices:
            data = data[index]
        return pick(data, place.swizzle) if place.swizzle else data

    def write(self, address: Address, new: Data) -> None:
        place, indices = address
        variables = self.variables_of(place)
        containers = [variables[place.root]]
        for index in indices:
            containers.append(containers[-1][index])
        old = containers.pop()
        if place.swizzle:
            changes = dict(zip(place.swizzle, new if len(place.swizzle) > 1 else [new]))
            new = tuple([changes.get(index, component) for index, component in enumerate(old)])
        for container, index in zip(reversed(containers), reversed(indices)):
            new = replaced(container, index, new)
            self._has_patches |= type(new) is not tuple
        variables[place.root] = new

    # Values

    def visit_constant(self, node: tree.Constant) -> Data:
        return node.data

    def visit_undefined(self, node: tree.Undefined) -> Data:
        return _unwritten(node.type)

    def visit_place(self, node: Place) -> Data:
        data = self.read(self.address(node)) if node.path or node.swizzle else self.variables_of(node)[node.root]
        if node.root in self._unfinished:
            self._expect_written(node, data)
        return data

    def _expect_written(self, place: Place, data: Data) -> None:
        part = _unwritten_part(place.type, data)
        if part is not None:
            label = f"its `{part}` has no value yet" if part else "this has no value yet"
            message = f"`{place.root.name}` is read before it is written"
            note = "an `[uninitialized]` variable starts without a value"
            raise Failure("uninitialized-read", message, place.span, label, [note])
        if not place.path and not place.swizzle:
            self._unfinished.remove(place.root)

    def visit_apply(self, node: tree.Apply) -> Data:
        self.spend(node.type.length if isinstance(node.type, Matrix) else 1, node.span)
        operation = node.operation
        if operation.evaluate is None:
            return self.impure(node)
        if operation.purity is not Purity.PURE:
            if operation.is_method or not operation.writes:
                return self.impure(node)
            *operands, place = node.arguments
            result, written = operation.evaluate(node.type, operands[0].type, *map(self.value, operands))
            self.write(self.address(as_place(place)), written)
            return result
        return self.compute(node, [self.value(argument) for argument in node.arguments])

    def compute(self, node: tree.Apply, operands: Sequence[Data]) -> Data:
        try:
            return node.operation.result_of(node.type, node.arguments[0].type, operands)
        except NoResult as undefined:
            raise Failure(undefined.code, undefined.message, node.span) from None

    def visit_construct(self, node: tree.Construct) -> Data:
        self.steps_left -= len(node.arguments) // 4
        parts = {index: self.value(node.arguments[index]) for index in node.order or range(len(node.arguments))}
        return assemble(node.type, [parts[index] for index in range(len(parts))])

    def visit_extract(self, node: tree.Extract) -> Data:
        return self.value(node.base)[self._index(node.base.type, node.step, node.span)]

    def visit_swizzle(self, node: tree.Swizzle) -> Data:
        base = node.base
        if isinstance(base, Place) and base.root in self._unfinished:
            # `v.xx` reads no other component of `v`.
            data = pick(self.read(self.address(base)), node.components)
            self._expect_written(Place(node.type, base.root, base.path, node.components, base.span), data)
            return data
        return pick(self.value(base), node.components)

    def visit_convert(self, node: tree.Convert) -> Data:
        self.steps_left -= 1
        return converted(node.type, self.value(node.operand))

    def visit_conditional(self, node: tree.Conditional) -> Data:
        self.steps_left -= 1
        return self.value(node.then if self.value(node.condition) else node.otherwise)

    def visit_call(self, node: tree.Call) -> Data:
        self.spend(1, node.span)
        arguments: dict[Variable, Data] = {}
        returns: list[tuple[Variable, Address]] = []
        for parameter, argument in zip(node.callee.parameters, node.arguments):
            if parameter.mode == "in":
                arguments[parameter] = self.value(argument)
                continue
            address = self.address(as_place(argument))
            arguments[parameter] = self.read(address) if parameter.mode == "inout" else parameter.type.default
            returns.append((parameter, address))
            if parameter.mode == "inout" and address[0].root in self._unfinished:
                self._unfinished.add(parameter)
        if node.callee in self.running:
            raise Failure("recursion", f"`{node.callee.name}` calls itself", node.span)
        if len(self.running) > limits.CHAIN_LINKS:
            raise Failure("limit-exceeded", f"calls nest deeper than the limit of {limits.CHAIN_LINKS:,}", node.span)
        try:
            result = self.run(self.function_of(node.callee), arguments)
        except Failure as failure:
            failure.calls.append(node)
            raise
        for parameter, address in returns:
            self.write(address, arguments[parameter])
            if parameter in self._unfinished:
                self._unfinished.add(address[0].root)
        return result

    def run(self, function: Function, arguments: dict[Variable, Data]) -> Data:
        """The result of a function. `arguments` is left holding the last values of its parameters."""
        stack.check()
        caller, self.locals = self.locals, arguments
        self.running.add(function.signature)
        try:
            self.body(function.body)
        finally:
            self.running.discard(function.signature)
            self.locals = caller
        if self._has_patches and not self.running:
            self._unpatch(arguments, function.signature)
        return self.result

    def _unpatch(self, arguments: dict[Variable, Data], signature: Signature) -> None:
        """What the outermost call leaves behind is for others to read."""
        unpatcher = Unpatcher(self.limit * _ELEMENTS_A_STEP)
        try:
            result = unpatcher.plain(self.result)
            written = {each: unpatcher.plain(arguments[each]) for each in signature.parameters if each.mode != "in"}
        except TooLarge:
            raise self._out_of_steps(signature.span) from None
        self.result = result
        arguments.update(written)

    # Statements

    def body(self, statements: Body) -> Exit:
        for statement in statements:
            self.spend(1, statement.span)
            if exit := self.statement(statement):
                return exit
        return None

    def visit_declare(self, node: tree.Declare) -> Exit:
        self.locals[node.variable] = self.value(node.value)
        if isinstance(node.value, tree.Undefined):
            self._unfinished.add(node.variable)
        return None

    def visit_assign(self, node: tree.Assign) -> Exit:
        place = node.place
        if not place.path and not place.swizzle:
            self.variables_of(place)[place.root] = self.value(node.value)
        else:
            self.write(self.address(place), self.value(node.value))
        return None

    def visit_evaluate(self, node: tree.Evaluate) -> Exit:
        self.value(node.value)
        return None

    def visit_if(self, node: tree.If) -> Exit:
        for condition, body in node.arms:
            if self.value(condition):
                return self.body(body)
        return self.body(node.otherwise)

    def visit_switch(self, node: tree.Switch) -> Exit:
        selector = self.value(node.selector)
        self.spend(len(node.cases) // _ELEMENTS_A_STEP, node.span)
        exit = self.body(next((body for labels, body in node.cases if selector in labels), node.default))
        return None if exit == "break" else exit

    def visit_loop(self, node: tree.Loop) -> Exit:
        while node.condition is None or self.value(node.condition):
            self.spend(1, node.span)
            exit = self.body(node.body)
            if exit in ("break", "return"):
                return None if exit == "break" else exit
            if node.step:
                self.visit_assign(node.step)
        return None

    def visit_block(self, node: tree.Block) -> Exit:
        return self.body(node.body)

    def visit_return(self, node: tree.Return) -> Exit:
        self.result = self.value(node.value) if isinstance(node.value, Value) else None
        return "return"

    def visit_jump(self, node: tree.Jump) -> Exit:
        if node.keyword == "discard":
            raise Failure("not-constant", "`discard` only has a meaning in a fragment shader", node.span)
        return node.keyword
