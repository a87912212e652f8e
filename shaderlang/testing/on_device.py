"""Turns tests into a compute shader for any target, and reads their verdicts from the buffer that it fills.

    assert_eq(a, b);   ->   Check(7, a, b);   // on the first mismatch, writes 7, `a` and `b` to the test's record

Workgroup N runs test N, so each test starts with fresh module variables. Its record is a run of words: a status, and
the operands of the assertion that failed. Buffers become variables that hold their defaults, or derived values.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence

import attrs

from shaderlang import limits
from shaderlang.ir import build, tree
from shaderlang.ir import operations as ops
from shaderlang.ir.analysis import call_graph
from shaderlang.ir.attribute_values import Attributes
from shaderlang.ir.attributes import BUILTIN, ENTRY, WORKGROUP
from shaderlang.ir.builtins import WORKGROUP_INDICES
from shaderlang.ir.evaluate import arithmetic
from shaderlang.ir.evaluate.evaluator import Failure
from shaderlang.ir.layout import buffer_layout
from shaderlang.ir.operation import Family, Operation
from shaderlang.ir.rewriter import Rewriter
from shaderlang.ir.stages import COMPUTE
from shaderlang.ir.tree import (
    FALSE,
    TRUE,
    Body,
    Constant,
    Function,
    Place,
    Signature,
    Statement,
    Value,
    Variable,
    as_place,
)
from shaderlang.ir.types import (
    BOOL,
    F32,
    F64,
    U32,
    VOID,
    Array,
    Atomic,
    Data,
    Matrix,
    Pointer,
    Repeated,
    Scalar,
    Struct,
    Type,
    Vector,
    array,
    part_types,
    scalar_of,
    vector,
)
from shaderlang.link import linker
from shaderlang.link.program import EntryPoint, Program, Resource
from shaderlang.query import Memo, Session
from shaderlang.source import Span
from shaderlang.testing import world
from shaderlang.testing.assertions import Assertion
from shaderlang.testing.on_cpu import starting_value
from shaderlang.testing.outcome import Outcome, diagnostic_of

SET, BINDING = 0, 1

# A status of 0 is left by a test that never ended. From `_FIRST_ASSERTION` on, it numbers the one that failed.
_PASSED, _FIRST_ASSERTION = 1, 2


@attrs.frozen
class DeviceTests:
    """Bind `size` zero bytes of storage at `SET` and `BINDING`, dispatch `workgroups`, and pass the bytes to `read`."""

    program: Program
    entry_point: EntryPoint
    tests: Sequence[Signature]
    #: The tests that reach something which a compute shader with nothing bound lacks, and so are left out of it.
    obstacles: dict[Signature, Failure]
    assertions: Sequence[Assertion]
    record_words: int

    @property
    def workgroups(self) -> tuple[int, int, int]:
        return len(self.tests), 1, 1

    @property
    def size(self) -> int:
        return U32.bits // 8 * self.record_words * len(self.tests)

    def read(self, content: bytes) -> list[Outcome]:
        words = arithmetic.from_bytes(U32, content)
        outcomes = []
        for number, test in enumerate(self.tests):
            status, *operands = words[number * self.record_words : (number + 1) * self.record_words]
            failure = self.obstacles.get(test)
            if 0 <= status - _FIRST_ASSERTION < len(self.assertions):
                assertion, stream = self.assertions[status - _FIRST_ASSERTION], iter(operands)
                failure = assertion.failure([_decode(operand.type, stream) for operand in assertion.operands])
            elif status != _PASSED and not failure:
                failure = Failure("limit-exceeded", "the device did not finish this test", test.span)
            outcomes.append(Outcome(test, diagnostic_of(failure) if failure else None))
        return outcomes


@limits.on_deep_stack
def as_compute(program: Program, tests: Sequence[Signature] | None = None) -> DeviceTests:
    """These tests, or all of the program's. There must be at least one."""
    tests = program.tests if tests is None else tests
    span = tests[0].span
    reached: dict[Function, None] = {}
    obstacles = {}
    initial: dict[Variable, Data] = {}
    for test in tests:
        functions = call_graph.reached_from(test, program.functions)
        if obstacle := next(filter(None, _obstacles(functions)), None) or _start(program, functions, initial):
            obstacles[test] = obstacle
        else:
            reached.update(dict.fromkeys(functions))
    rewriter = _Instrumenter(span, initial)
    for function in reached:
        rewriter.function(function)
    record_words = 1 + max([_record_size(assertion) for assertion in rewriter.assertions], default=0)
    main, results = rewriter.main(tests, record_words)
    functions = call_graph.reached_from(main, rewriter.functions)
    entry = linker.entry_point(Session(Memo(), {}, span), tuple(functions))
    resources = {results: Resource(results, SET, BINDING)}
    linked = Program(program.source, [entry], resources, program.options, rewriter.functions, [])
    return DeviceTests(linked, entry, tests, obstacles, rewriter.assertions, record_words)


def _obstacles(functions: Sequence[Function]) -> Iterator[Failure | None]:
    for function in functions:
        yield from (world.missing_variable(*use) for use in function.summary.globals.items())
        yield from (world.missing_operation(*use) for use in function.summary.operations.items())


def _start(program: Program, functions: Sequence[Function], initial: dict[Variable, Data]) -> Failure | None:
    """Note what the variables that these functions name start at. To compute a derived buffer may fail."""
    try:
        for variable in [each for function in functions for each in function.summary.globals]:
            initial[variable] = starting_value(program, variable, initial)
    except Failure as failure:
        return failure
    return None


def _record_size(assertion: Assertion) -> int:
    return sum(_words(operand.type) for operand in assertion.operands)


def _words(type: Type) -> int:
    if isinstance(type, (Struct, Pointer)):
        return sum(map(_words, part_types(type)))
    if isinstance(type, (Vector, Matrix, Array)):
        return type.length * _words(type.element)
    return _carrier(scalar_of(type)).bits // U32.bits


def _carrier(scalar: Scalar) -> Scalar:
    """The type in which a record holds a scalar: one that fills whole words, and loses none of its values."""
    if scalar.bits > U32.bits:
        return scalar
    return F32 if scalar.is_float else U32


def _decode(type: Type, words: Iterator[int]) -> Data:
    if not isinstance(type, Scalar):
        return tuple(_decode(part, words) for part in part_types(type))
    content = arithmetic.to_bytes(U32, [next(words) for _ in range(_words(type))])
    return arithmetic.narrow(type, arithmetic.from_bytes(_carrier(type), content)[0])


class _Instrumenter(Rewriter):
    def __init__(self, span: Span, initial: Mapping[Variable, Data]) -> None:
        self.span = span
        self.initial = initial
        self.functions: dict[Signature, Function] = {}
        self.assertions: list[Assertion] = []
        #: Back ends remember functions, so a changed one takes a new signature.
        self.signatures: dict[Signature, Signature] = {}
        self.stand_ins: dict[Variable, Variable] = {}
        self.checks: dict[tuple[Operation | None, Type], Signature] = {}
        self.result: Type = VOID
        self.failed = tree.whole(Variable("failed", BOOL, span, "private", initial=False))
        self.cursor = tree.whole(Variable("cursor", U32, span, "private", initial=0))
        self.record = Signature("Record", [Variable("word", U32, span)], VOID, span)

    def function(self, function: Function) -> None:
        """Callees must come first."""
        signature = self.signatures[function.signature] = function.signature.replace()
        self.result = signature.result
        self.functions[signature] = Function(signature, self.body(function.body))

    def main(self, tests: Sequence[Signature], record_words: int) -> tuple[Signature, Variable]:
        """The entry point, and the buffer that it fills."""
        span = self.span
        words = array(U32, record_words * len(tests))
        results = Variable("verdicts", words, span, "storage", layout=buffer_layout(words, "storage"))
        store = build.assign(_part(tree.whole(results), self.cursor), tree.whole(self.record.parameters[0]))
        self.functions[self.record] = Function(self.record, [store, _increment(self.cursor)])

        group = Variable("group", vector(U32, 3), span, attributes=Attributes().add(BUILTIN, WORKGROUP_INDICES, span))
        number = _part(tree.whole(group), Constant(U32, 0))
        cases = [
            ([index], [self._call(self.signatures[test])])
            for index, test in enumerate(tests)
            if test in self.signatures
        ]
        body = [
            build.assign(self.cursor, build.apply(ops.MULTIPLY, number, Constant(U32, record_words))),
            *(statement for old, new in self.stand_ins.items() for statement in self._initialise(old, new)),
            tree.Switch(span, number, cases, [build.returning(None)]),
            _unless(self.failed, [self._call(self.record, Constant(U32, _PASSED))]),
        ]
        main = Signature(
            "RunTests", [group], VOID, span, Attributes().add(ENTRY, COMPUTE, span).add(WORKGROUP, (1, 1, 1), span)
        )
        self.functions[main] = Function(main, body)
        return main, results

    # The rewrite

    def place(self, node: Place) -> Place:
        root = node.root
        if root.space in ("function", "private", "specialization"):
            return super().place(node)
        if root not in self.stand_ins:
            if root.space == "workgroup" or not root.type.is_plain:
                self.stand_ins[root] = Variable(root.name, root.type, root.span, "workgroup")
            else:
                initial = self.initial[root]
                self.stand_ins[root] = Variable(root.name, root.type, root.span, "private", initial=initial)
        return super().place(node).moved(self.stand_ins[root])

    def visit_call(self, node: tree.Call) -> Value:
        return super().visit_call(tree.Call(node.type, self.signatures[node.callee], node.arguments, node.span))

    def visit_apply(self, node: tree.Apply) -> Value:
        if node.operation.family is not Family.ASSERTION:
            return super().visit_apply(node)
        assertion = Assertion.of(node)
        status = Constant(U32, _FIRST_ASSERTION + len(self.assertions))
        self.assertions.append(assertion)
        key = (assertion.relation, assertion.operands[0].type)
        if key not in self.checks:
            self.checks[key] = self._check(assertion)
        return tree.Call(VOID, self.checks[key], [status, *map(self.value, assertion.operands)], node.span)

    def visit_loop(self, node: tree.Loop) -> Body:
        # A test runs on after it has failed, and a loop may have relied on the assertion to end.
        leave = build.returning(None if self.result is VOID else Constant(self.result, self.result.zero))
        return super().visit_loop(node.with_body([build.when(self.failed, [leave]), *node.body]))

    # What it adds

    def _check(self, assertion: Assertion) -> Signature:
        span, relation = self.span, assertion.relation
        names = zip(["left", "right", "tolerance"], assertion.operands)
        parameters = [Variable("status", U32, span), *(Variable(name, operand.type, span) for name, operand in names)]
        status, *operands = map(tree.whole, parameters)
        holds = build.local("holds", BOOL)

        def compare(left: Value, *right: Value) -> Body:
            condition: Value = left
            if relation is ops.ASSERT_NEAR:
                distance = self._operate(left.type, ops.ABS, self._operate(left.type, ops.SUBTRACT, left, *right))
                is_near = self._operate(BOOL, ops.LESS_OR_EQUAL, distance, operands[2])
                condition = tree.Conditional(BOOL, self._operate(BOOL, ops.EQUAL, left, *right), TRUE, is_near)
            elif relation:
                condition = self._operate(BOOL, relation, left, *right)
            return [_unless(condition, [build.assign(holds, FALSE)])]

        report = [
            build.assign(self.failed, TRUE),
            *(statement for place in [status, *operands] for statement in self._each_scalar([place], self._write)),
        ]
        body = [
            build.declare(holds, TRUE),
            *self._each_scalar(operands[:2], compare),
            _unless(tree.Conditional(BOOL, holds, TRUE, self.failed), report),
        ]
        signature = Signature("Check", parameters, VOID, span)
        self.functions[signature] = Function(signature, body)
        return signature

    def _write(self, scalar: Value) -> Body:
        """Append the words of a scalar to the record, the least significant first."""
        carrier, count = _carrier(scalar_of(scalar.type)), _words(scalar.type)
        bits = build.converted(carrier, scalar)
        if carrier is not U32:
            bits = self._operate(vector(U32, count), ops.UNPACK_DOUBLE if carrier is F64 else ops.BITCAST, bits)
        words = [build.part(bits, Constant(U32, index)) for index in range(count)] if count > 1 else [bits]
        return [self._call(self.record, word) for word in words]

    def _initialise(self, original: Variable, stand_in: Variable) -> Body:
        """Workgroup memory takes no initialiser."""

        def fill(place: Place, data: Data) -> Body:
            if isinstance(place.type, Atomic):
                store = self._operate(VOID, ops.ATOMIC_STORE, place, Constant(place.type.element, data))
                return [tree.Evaluate(self.span, store)]
            if isinstance(place.type, Struct):
                return [each for field in place.type.fields for each in fill(_part(place, field), data[field.index])]
            if isinstance(data, Repeated):
                # Drivers take very long to compile one assignment of a long array.
                return self._repeat(len(data), lambda index: fill(_part(place, index), data.element))
            return [build.assign(place, Constant(place.type, data))]

        return fill(tree.whole(stand_in), self.initial[original]) if stand_in.space == "workgroup" else []

    def _each_scalar(self, places: Sequence[Place], visit: Callable[..., Body]) -> Body:
        """Visit the same scalar of each of these places of one type, in order."""

        def enter(step: tree.Step) -> Body:
            return self._each_scalar([_part(place, step) for place in places], visit)

        type = places[0].type
        if isinstance(type, Array):
            return self._repeat(type.length, enter)
        if isinstance(type, Struct):
            return [statement for field in type.fields for statement in enter(field)]
        if isinstance(type, (Vector, Matrix)):
            return [statement for index in range(type.length) for statement in enter(Constant(U32, index))]
        if isinstance(type, Pointer):
            addresses = [self._operate(vector(U32, 2), ops.TO_WORDS, place) for place in places]
            halves = [[build.components(address, [index]) for address in addresses] for index in range(2)]
            return [statement for words in halves for statement in visit(*words)]
        return visit(*places)

    def _repeat(self, count: int, body: Callable[[Value], Body]) -> Body:
        index = build.local("index", U32)
        condition = build.apply(ops.LESS, index, Constant(U32, count), type=BOOL)
        loop = tree.Loop(self.span, condition, body(index), _increment(index))
        return [build.declare(index, Constant(U32, 0)), loop]

    def _operate(self, type: Type, operation: Operation, *operands: Value) -> Value:
        """An operation on a test's own types. A target may refuse it, so unlike `build.apply` it has a span."""
        return tree.Apply(type, operation, operands, self.span)

    def _call(self, callee: Signature, *arguments: Value) -> Statement:
        return tree.Evaluate(self.span, tree.Call(VOID, callee, arguments, self.span))


def _increment(place: Place) -> tree.Assign:
    return build.assign(place, build.apply(ops.ADD, place, Constant(U32, 1)))


def _unless(condition: Value, body: Body) -> Statement:
    return build.when(build.apply(ops.NOT, condition), body)


def _part(place: Place, step: tree.Step) -> Place:
    return as_place(tree.part(place, step, place.span))
