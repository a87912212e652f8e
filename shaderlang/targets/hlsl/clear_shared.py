"""Clear for FXC each `shared` variable that is read, or changed atomically, before anything is stored there.

FXC refuses such a shader, even where `And(0)` gives the first value.

    fn Main() { n.And(0); }  ->  fn Main() { if (is_fxc()) { n.Store(0); workgroup_barrier(); } n.And(0); }

Runs after `prove_uniformity`, and before `recover_for_loops` and `reduce_atomics`.
"""

from __future__ import annotations

from collections.abc import Hashable, Sequence

from shaderlang.ir import operations as ops
from shaderlang.ir import tree
from shaderlang.ir.build import apply, assign, counting, evaluate, part, when
from shaderlang.ir.stages import COMPUTE
from shaderlang.ir.tree import Apply, Constant, Function, Place, Signature, Statement, Value, Variable
from shaderlang.ir.types import VOID, Array, Atomic, SpecializedArray, Struct
from shaderlang.ir.visitor import Traverser
from shaderlang.passes.module import Module
from shaderlang.targets.hlsl.compilers import UNDER_FXC


def clear_shared(module: Module) -> None:
    for stage in module.stages:
        if stage.entry.stage is not COMPUTE or all(each.space != "workgroup" for each in stage.entry.globals):
            continue
        reads = _EarlyReads(module)
        reads.enter(stage.signature)
        if reads.found:
            barrier = evaluate(apply(ops.WORKGROUP_BARRIER, type=VOID))
            start = when(UNDER_FXC, [*[_cleared(tree.whole(each)) for each in reads.found], barrier])
            module.add(Function(stage.signature, [start, *module.functions[stage.signature].body]))


def _cleared(place: Value) -> Statement:
    type = place.type
    if isinstance(type, Array):
        return counting(
            type.extent if isinstance(type, SpecializedArray) else type.length,
            lambda index: _cleared(part(place, index)),
        )
    if isinstance(type, Struct):
        return tree.Block(tree.as_place(place).span, [_cleared(part(place, field)) for field in type.fields])
    if isinstance(type, Atomic):
        return evaluate(apply(ops.ATOMIC_STORE, place, Constant(type.element, type.zero), type=VOID))
    return assign(place, Constant(type, type.zero))


class _Stored:
    """The parts of a value that have been stored to, by the steps to them. `None` is an index that may be any."""

    def __init__(self) -> None:
        self._is_whole = False
        self._parts: dict[Hashable, _Stored] = {}

    def add(self, path: Sequence[Hashable]) -> None:
        if path:
            self._parts.setdefault(path[0], _Stored()).add(path[1:])
        else:
            self._is_whole = True

    def may_overlap(self, path: Sequence[Hashable]) -> bool:
        if self._is_whole or not path:
            return True
        parts = self._parts.values() if path[0] is None else filter(None, map(self._parts.get, [path[0], None]))
        return any(each.may_overlap(path[1:]) for each in parts)


def _path(place: Place) -> list[Hashable]:
    steps = [each.data if isinstance(each, Constant) else each for each in place.steps()]
    return [place.root, *[None if isinstance(each, Value) else each for each in steps]]


class _EarlyReads(Traverser):
    """Walks the code in its order, through calls. As to FXC, a store counts though it may be skipped."""

    def __init__(self, module: Module) -> None:
        self._module = module
        self._entered: set[Signature] = set()
        self._stored = _Stored()
        #: The reads that no store has come before.
        self._early: list[Place] = []

    @property
    def found(self) -> list[Variable]:
        return list(dict.fromkeys([place.root for place in self._early]))

    def enter(self, callee: Signature) -> None:
        if callee not in self._entered:
            self._entered.add(callee)
            self.body(self._module.functions[callee].body)

    def _is_stored(self, read: Place) -> bool:
        return self._stored.may_overlap(_path(read))

    def _store(self, place: Place) -> None:
        super().visit_place(place)
        if place.root.space == "workgroup":
            self._stored.add(_path(place))

    def visit_place(self, node: Place) -> None:
        super().visit_place(node)
        if node.root.space == "workgroup" and not self._is_stored(node):
            self._early.append(node)

    def visit_assign(self, node: tree.Assign) -> None:
        self.value(node.value)
        self._store(node.place)

    def visit_evaluate(self, node: tree.Evaluate) -> None:
        value = node.value
        if isinstance(value, Apply) and value.operation in (ops.ATOMIC_STORE, ops.ATOMIC_EXCHANGE):
            self.value(value.arguments[1])
            self._store(value.receiver)
        else:
            self.value(value)

    def visit_loop(self, node: tree.Loop) -> None:
        """A turn may read what the one before it stored."""
        start = len(self._early)
        super().visit_loop(node)
        self._early[start:] = [each for each in self._early[start:] if not self._is_stored(each)]

    def visit_call(self, node: tree.Call) -> None:
        for parameter, argument in zip(node.callee.parameters, node.arguments):
            if parameter.mode != "out":
                self.value(argument)
        self.enter(node.callee)
        for place in node.written_arguments():
            self._store(place)
