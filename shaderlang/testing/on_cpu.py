"""Runs a test on the evaluator that folds constants."""

from __future__ import annotations

from shaderlang import limits
from shaderlang.ir import operations as ops
from shaderlang.ir import tree
from shaderlang.ir.evaluate.evaluator import Address, Evaluator, Exit, Failure, show
from shaderlang.ir.operation import Family
from shaderlang.ir.tree import Place, Signature, Variable
from shaderlang.ir.types import Data, atomic_element
from shaderlang.link.program import Program
from shaderlang.testing import world
from shaderlang.testing.assertions import Assertion, scalar_count
from shaderlang.testing.outcome import Outcome, diagnostic_of

#: A few seconds' worth: room for a small Monte Carlo sum, and a short wait for an endless loop.
_STEPS = 3_000_000


@limits.on_deep_stack
def run_test(program: Program, test: Signature) -> Outcome:
    invocation = _Invocation(program, {})
    try:
        invocation.run(program.functions[test], {})
    except Failure as failure:
        return Outcome(test, diagnostic_of(failure), invocation.printed)
    except RecursionError:
        too_deep = Failure("limit-exceeded", "chains of calls and operators nest too deeply to run", test.span)
        return Outcome(test, diagnostic_of(too_deep), invocation.printed)
    return Outcome(test, None, invocation.printed)


def derived_value(program: Program, variable: Variable, buffers: dict[Variable, Data]) -> Data:
    """The value of a derived buffer. It is added to `buffers`; those that are not there hold their defaults."""
    assert program.host
    if variable not in buffers:
        buffers[variable] = _Invocation(program, buffers).run(program.functions[program.host.derivations[variable]], {})
    return buffers[variable]


def starting_value(program: Program, variable: Variable, buffers: dict[Variable, Data]) -> Data:
    if program.host and variable in program.host.derivations:
        return derived_value(program, variable, buffers)
    return buffers[variable] if variable in buffers else world.starting_value(variable)


class _Invocation(Evaluator):
    """The only invocation of its subgroup and its workgroup."""

    def __init__(self, program: Program, buffers: dict[Variable, Data]) -> None:
        super().__init__(program.functions.__getitem__, _STEPS)
        self._program = program
        self._buffers = buffers
        self.globals: dict[Variable, Data] = {}
        self.printed: list[str] = []

    def variables_of(self, place: Place) -> dict[Variable, Data]:
        root = place.root
        if root.space == "function":
            return self.locals
        if root not in self.globals:
            if failure := world.missing_variable(root, place.span):
                raise failure
            self.globals[root] = starting_value(self._program, root, self._buffers)
        return self.globals

    def address(self, place: Place) -> Address:
        if place.root.space == "device" and (failure := world.missing_variable(place.root, place.span)):
            raise failure
        return super().address(place)

    def impure(self, node: tree.Apply) -> Data:
        if node.operation.family is Family.ASSERTION:
            return self._assert(Assertion.of(node))
        if node.operation.family is Family.ATOMIC:
            return self._atomic(node)
        # An image or a `dyn_array` among the operands fails here, by its name.
        operands = [self.value(argument) for argument in node.arguments]
        if node.operation is ops.DEBUG_PRINT:
            texts = [show(argument.type, data) for argument, data in zip(node.arguments[1:], operands[1:])]
            self.printed.append("".join(piece + text for piece, text in zip(operands[0].split("{}"), [*texts, ""])))
            return None
        if failure := world.missing_operation(node.operation, node.span):
            raise failure
        evaluate = node.operation.evaluate
        assert evaluate
        return evaluate(node.type, node.type, *operands)

    def _assert(self, assertion: Assertion) -> None:
        values = [self.value(operand) for operand in assertion.operands]
        self.spend(scalar_count(assertion.operands[0].type), assertion.span)
        if assertion.offence(values):
            raise assertion.failure(values)

    def _atomic(self, node: tree.Apply) -> Data:
        address = self.address(node.receiver)
        operands = [self.value(argument) for argument in node.arguments[1:]]
        old = self.read(address)
        element = atomic_element(node.receiver.type)
        self.write(address, node.operation.result_of(element, element, [old, *operands]))
        return old

    def visit_loop(self, node: tree.Loop) -> Exit:
        before = self.steps_left
        try:
            return super().visit_loop(node)
        except Failure as failure:
            # The steps run out anywhere; the cause is the innermost loop that took most of them.
            if self.steps_left < 0 and before > self.limit // 2 and not isinstance(failure, _Endless):
                message = f"this loop is still running after {self.limit:,} steps"
                raise _Endless("limit-exceeded", message, node.span) from None
            raise

    def visit_jump(self, node: tree.Jump) -> Exit:
        if node.keyword == "discard" and (failure := world.missing_operation(ops.DISCARD, node.span)):
            raise failure
        return node.keyword


class _Endless(Failure):
    pass
