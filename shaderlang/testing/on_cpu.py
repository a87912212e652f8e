"""Runs a test on the evaluator that folds constants."""

from __future__ import annotations

from shaderlang import limits
from shaderlang.ir import arithmetic, intrinsics, tree
from shaderlang.ir.evaluator import Evaluator, Exit, Failure, show
from shaderlang.ir.tree import Place, Signature, Variable
from shaderlang.ir.types import Data
from shaderlang.link.program import Program
from shaderlang.testing import world
from shaderlang.testing.assertions import ASSERTIONS, Assertion, scalar_count
from shaderlang.testing.outcome import Outcome, diagnostic_of

#: A few seconds' worth: room for a small Monte Carlo sum, and a short wait for an endless loop.
_STEPS = 3_000_000


def run_test(program: Program, test: Signature) -> Outcome:
    invocation = _Invocation(program)
    try:
        with limits.deep_stack:
            invocation.run(program.functions[test], {})
    except Failure as failure:
        return Outcome(test, diagnostic_of(failure), invocation.printed)
    except RecursionError:
        too_deep = Failure("limit-exceeded", "chains of calls and operators nest too deeply to run", test.span)
        return Outcome(test, diagnostic_of(too_deep), invocation.printed)
    return Outcome(test, None, invocation.printed)


class _Invocation(Evaluator):
    """The only invocation of its subgroup and its workgroup."""

    def __init__(self, program: Program) -> None:
        super().__init__(program.functions.__getitem__, _STEPS)
        self.globals: dict[Variable, Data] = {}
        self.printed: list[str] = []

    def variables_of(self, place: Place) -> dict[Variable, Data]:
        root = place.root
        if root.space == "function":
            return self.locals
        if root not in self.globals:
            if failure := world.missing_variable(root, place.span):
                raise failure
            self.globals[root] = world.starting_value(root)
        return self.globals

    def impure(self, node: tree.Operation) -> Data:
        if node.name in ASSERTIONS:
            return self._assert(Assertion.of(node))
        if node.name.startswith("atomic."):
            return self._atomic(node)
        # An image or a `dyn_array` among the operands fails here, by its name.
        operands = [self.value(argument) for argument in node.arguments]
        if node.name == "debug_print":
            texts = [show(argument.type, data) for argument, data in zip(node.arguments[1:], operands[1:])]
            self.printed.append("".join(piece + text for piece, text in zip(operands[0].split("{}"), [*texts, ""])))
            return None
        if failure := world.missing_operation(node.name, node.span):
            raise failure
        evaluate = intrinsics.OPERATIONS[node.name].evaluate
        assert evaluate
        return evaluate(node.type, node.type, *operands)

    def _assert(self, assertion: Assertion) -> None:
        values = [self.value(operand) for operand in assertion.operands]
        self.spend(scalar_count(assertion.operands[0].type), assertion.span)
        if assertion.offence(values):
            raise assertion.failure(values)

    def _atomic(self, node: tree.Operation) -> int:
        place, *rest = node.arguments
        assert isinstance(place, Place)
        address = self.address(place)
        operands = [self.value(argument) for argument in rest]
        old: int = self.read(address)
        _, update, _ = intrinsics.ATOMIC_UPDATES[node.name.removeprefix("atomic.")]
        self.write(address, arithmetic.narrow(place.type.element, update(old, *operands)))  # type: ignore[attr-defined]
        return old

    def loop(self, node: tree.Loop) -> Exit:
        before = self.steps_left
        try:
            return super().loop(node)
        except Failure as failure:
            # The steps run out anywhere; the cause is the innermost loop that took most of them.
            if self.steps_left < 0 and before > self.limit // 2 and not isinstance(failure, _Endless):
                message = f"this loop is still running after {self.limit:,} steps"
                raise _Endless("limit-exceeded", message, node.span) from None
            raise

    def jump(self, node: tree.Jump) -> Exit:
        if node.keyword == "discard" and (failure := world.missing_operation("discard", node.span)):
            raise failure
        return node.keyword


class _Endless(Failure):
    pass
