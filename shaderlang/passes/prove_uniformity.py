"""Pass each condition that a barrier hangs on through workgroup memory, unless the target can see that it is uniform.

WGSL takes every variable outside a function to differ between invocations, and a struct if one field does. FXC thinks
so of writable buffers. Both refuse the barrier then.

    if (flag == 0) return; barrier();  ->  if (bool(uniform_value(u32(flag == 0)))) return; barrier();

Leaves a module alone if one of its barriers really diverges. Runs after `flag_jumps` and `hoist_side_effects`.
"""

from __future__ import annotations

from collections.abc import Callable, Collection
from typing import NamedTuple

from shaderlang.ir import operations as ops
from shaderlang.ir import tree
from shaderlang.ir.analysis.call_graph import reached_from
from shaderlang.ir.analysis.completion import exits_of
from shaderlang.ir.analysis.uniformity import Uniformity, Walk
from shaderlang.ir.analysis.waiting import Waiting
from shaderlang.ir.build import NOWHERE, apply, assign, converted, local, when
from shaderlang.ir.builtins import LOCAL_INVOCATION_INDEX
from shaderlang.ir.operation import Family
from shaderlang.ir.tree import Body, Constant, Function, Place, Signature, Space, Statement, Value, Variable
from shaderlang.ir.types import BOOL, U32
from shaderlang.link.divergence import divergent_barriers
from shaderlang.passes.module import LoweredStage, Module
from shaderlang.passes.rewriters import ModuleRewriter
from shaderlang.source import Span


class UniformityRules(NamedTuple):
    #: The spaces whose writable variables the target takes to differ between invocations.
    doubted: Collection[Space]
    #: The body of `uniform_value`, from its parameter, a shared variable, and the statement that stores the one in the
    #: other. It gives back what was stored, in a way that the target takes to be uniform.
    agree: Callable[[Place, Place, Statement], Body]


def prove_uniformity(module: Module, rules: UniformityRules) -> None:
    if all(each.family is not Family.BARRIER for each in module.operations()) or not Waiting(module.reached()).deciding:
        return
    _Unsharer(module).run()
    deciding = Waiting(module.reached()).deciding
    unproved: set[Value] = set()
    for stage in module.stages:
        analysis = _TargetUniformity(module, stage, deciding, rules.doubted)
        analysis.run(module.functions[stage.signature])
        if analysis.unproved and divergent_barriers(stage.entry):
            return
        unproved |= analysis.unproved
    if unproved:
        _Prover(module, unproved, rules).run()


class _Unsharer(ModuleRewriter):
    """Conditions are told apart by identity, and a pass may have put one node in several places."""

    def visit_place(self, node: Place) -> Value:
        return self.place(node).moved(node.root)


class _TargetUniformity(Uniformity):
    """What the target's own analysis would find, once every deciding condition is proved."""

    def __init__(self, module: Module, stage: LoweredStage, deciding: set[Value], doubted: Collection[Space]) -> None:
        builtins = {each: module.io_variables[each].builtin for each in _builtin_parameters(module, stage)}
        inputs = [(each, ()) for each, builtin in builtins.items() if not (builtin and builtin.is_uniform)]
        super().__init__(reached_from(stage.signature, module.functions), inputs)
        self.deciding = deciding
        self.doubted = doubted
        self.unproved: set[Value] = set()
        self._worst_cases: dict[Signature, Walk] = {}

    def walk(self, function: Function, divergent: set[Variable], control: Span | None) -> Walk:
        return _TargetWalk(self, function, divergent, control)

    def one_call_too_many(self, callee: Signature, latest: Walk | None) -> Walk:
        if callee not in self._worst_cases:
            self._worst_cases[callee] = self.walk(self.functions[callee], set(callee.parameters), NOWHERE).run()
        return self._worst_cases[callee]


class _TargetWalk(Walk):
    def __init__(
        self, target: _TargetUniformity, function: Function, divergent: set[Variable], control: Span | None
    ) -> None:
        super().__init__(target, function, divergent, control)
        self._target = target

    def guarded(self, condition: Value, span: Span) -> None:
        if condition not in self._target.deciding:
            super().guarded(condition, span)
        elif self.diverges(condition):
            self._target.unproved.add(condition)

    def rejoin(self, node: tree.Loop | tree.Switch, keyword: str, earlier: Span | None) -> None:
        """Invocations only meet again after a statement that has one way out."""
        if (cause := self.jumps.get(keyword)) and (keyword == "continue" or exits_of([node]) != {"next"}):
            self.jumps.setdefault("break" if keyword == "continue" else "return", cause)
        super().rejoin(node, keyword, earlier)

    def visit_place(self, node: Place) -> None:
        super().visit_place(node)
        self.found |= node.root.space in self._target.doubted and node.root.access != "readonly"

    def visit_apply(self, node: tree.Apply) -> None:
        if node.operation not in (ops.ARRAY_SIZE, ops.UNIFORM_LOAD):
            super().visit_apply(node)


def _builtin_parameters(module: Module, stage: LoweredStage) -> list[Variable]:
    return [each for each in stage.signature.parameters if each in module.io_variables]


class _Prover(ModuleRewriter):
    def __init__(self, module: Module, unproved: set[Value], rules: UniformityRules) -> None:
        super().__init__(module)
        self._unproved = unproved
        self._is_first = tree.whole(Variable("is_first", BOOL, NOWHERE, "private"))
        agreed, value = tree.whole(Variable("agreed", U32, NOWHERE, "workgroup")), local("value", U32)
        body = rules.agree(value, agreed, when(self._is_first, [assign(agreed, value)]))
        self._uniform_value = module.define("uniform_value", [value.root], U32, body)

    def run(self) -> None:
        super().run()
        named = self.module.globals_by_function()
        for stage in self.module.stages:
            if self._is_first.root in named[stage.signature]:
                self._find_first(stage)

    def value(self, node: Value) -> Value:
        value = super().value(node)
        if node not in self._unproved:
            return value
        return converted(node.type, self.module.call(self._uniform_value, converted(U32, value)))

    def _find_first(self, stage: LoweredStage) -> None:
        module, signature = self.module, stage.signature
        lane = module.builtin_parameter(stage, signature, LOCAL_INVOCATION_INDEX, "lane")
        start = assign(self._is_first, apply(ops.EQUAL, tree.whole(lane), Constant(U32, 0), type=BOOL))
        parameters = list(dict.fromkeys([*signature.parameters, lane]))
        body = [start, *module.functions[signature].body]
        stage.signature = module.add(Function(signature.replace(parameters=parameters), body))
