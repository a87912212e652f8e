"""Keep a discarded pixel that goes on as a helper from writing to buffers and images.

    hits[i] = ddx(x);  ->  let index = i; let value = ddx(x); if (!is_discarded) hits[index] = value;

A helper still evaluates the operands, for their derivatives. An atomic operation gives it zero. Runs after
`lower_discards`, which says whether a stage needs it.
"""

from __future__ import annotations

from collections.abc import Sequence

from shaderlang.ir import operations as ops
from shaderlang.ir import tree
from shaderlang.ir.analysis.effects import may_have_effects
from shaderlang.ir.build import apply, assign, declare, evaluate, local, returning, when
from shaderlang.ir.operation import Family
from shaderlang.ir.rewriter import Rewriter
from shaderlang.ir.tree import Apply, Body, Call, Constant, Function, Place, Statement, Value, as_place
from shaderlang.ir.types import VOID
from shaderlang.passes.module import Module
from shaderlang.passes.pixel_work import STORE, PixelWork, stored_places


def guard_stores(module: Module) -> None:
    flags = {
        function: each.discard_flag
        for each in module.stages
        if each.discard_flag
        for function in module.functions_of(each)
    }
    work = PixelWork(flags)
    for function, flag in flags.items():
        if work.of_function(function.signature) & STORE:
            module.add(Function(function.signature, _Guard(module, work, flag).body(function.body)))
    for stage in module.stages if flags else ():
        module.find_helpers(stage)


def _is_skipped_whole(node: Apply) -> bool:
    """Whether an operation stores by itself, and not through an `out` argument."""
    return node.operation.is_method or node.operation.family is Family.INSTRUCTION


class _Guard(Rewriter):
    def __init__(self, module: Module, work: PixelWork, flag: Place) -> None:
        self._module = module
        self._work = work
        self._is_alive = apply(ops.NOT, flag)

    def _is_quiet(self, operands: Sequence[Value]) -> bool:
        """Whether a helper can do without these values."""
        return not self._work.of_values(operands) and not any(map(may_have_effects, operands))

    def visit_assign(self, node: tree.Assign) -> Body:
        if node.place.root.space not in tree.STORAGE_SPACES:
            return super().visit_assign(node)
        if self._is_quiet([node.place, node.value]):
            return [when(self._is_alive, [node])]
        values = [self.value(each) for each in [*node.place.operands(), node.value]]
        *indices, value = kept = [local("value" if each is values[-1] else "index", each.type) for each in values]
        store = tree.Assign(node.span, node.place.with_operands(indices), value)
        return [*map(declare, kept, values), when(self._is_alive, [store])]

    def visit_evaluate(self, node: tree.Evaluate) -> Body:
        if isinstance(node.value, Apply) and _is_skipped_whole(node.value) and stored_places(node.value):
            if self._is_quiet(node.value.arguments):
                return [when(self._is_alive, [node])]
        return super().visit_evaluate(node)

    def visit_apply(self, node: Apply) -> Value:
        node = node.with_arguments([self.value(each) for each in node.arguments])
        return self._outlined(node) if stored_places(node) else node

    def visit_call(self, node: Call) -> Value:
        node = Call(node.type, node.callee, [self.value(each) for each in node.arguments], node.span)
        return self._outlined(node) if stored_places(node) else node

    def _outlined(self, node: Apply | Call) -> Value:
        """A call of a new function, which is given the operands and guards the store."""
        parameters: list[Place] = []
        given: list[Value] = []

        def passed(value: Value, mode: tree.ParameterMode = "in") -> Value:
            if isinstance(value, Apply) and value.operation is ops.NON_UNIFORM:
                return value.with_arguments([passed(value.arguments[0])])
            parameters.append(local("operand", value.type))
            parameters[-1].root.mode = mode
            given.append(value)
            return parameters[-1]

        stored = stored_places(node)
        modes: list[tree.ParameterMode] = ["in"] * len(node.arguments)
        if isinstance(node, Call):
            modes = [each.mode for each in node.callee.parameters]
        elif node.operation.family is Family.INSTRUCTION:
            modes = ["inout" if index in node.operation.writes else "in" for index in range(len(modes))]

        def moved(argument: Value, mode: tree.ParameterMode) -> Value:
            if argument in stored or argument.type.is_resource:
                return as_place(argument).with_operands([passed(index) for index in argument.operands()])
            # An instruction may need a constant to stay one.
            is_fixed = isinstance(node, Apply) and node.operation.family is Family.INSTRUCTION
            return argument if is_fixed and isinstance(argument, Constant) else passed(argument, mode)

        arguments = list(map(moved, node.arguments, modes))
        places = [as_place(new) for old, new in zip(node.arguments, arguments) if old in stored]
        if isinstance(node, Apply) and _is_skipped_whole(node):
            body = self._skipping(node.with_arguments(arguments))
        else:
            body = self._through_copies(node, arguments, places)
        name = node.operation.word if isinstance(node, Apply) else node.callee.name
        callee = self._module.define(f"{name}_unless_discarded", [each.root for each in parameters], node.type, body)
        return self._module.call(callee, *given)

    def _skipping(self, node: Apply) -> list[Statement]:
        if node.type is VOID:
            return [when(self._is_alive, [evaluate(node)])]
        return [when(self._is_alive, [returning(node)]), returning(Constant(node.type, node.type.zero))]

    def _through_copies(self, node: Apply | Call, arguments: list[Value], places: list[Place]) -> list[Statement]:
        """The `out` arguments that lie in buffers are written to copies, which only a live pixel copies back."""
        copies: dict[Value, Place] = {place: local("copy", place.type) for place in places}
        arguments = [copies.get(each, each) for each in arguments]
        value = (
            node.with_arguments(arguments) if isinstance(node, Apply) else self._module.call(node.callee, *arguments)
        )
        before: list[Statement] = [
            declare(copy, Constant(copy.type, copy.type.zero) if as_place(place).root.access == "writeonly" else place)
            for place, copy in copies.items()
        ]
        back = when(self._is_alive, [assign(place, copy) for place, copy in copies.items()])
        if node.type is VOID:
            return [*before, evaluate(value), back]
        result = local("result", node.type)
        return [*before, declare(result, value), back, returning(result)]
