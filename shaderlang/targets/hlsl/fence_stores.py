"""Put a fence wherever FXC would go wrong in merging stores to neighbouring words.

At shader model 5.0 it never ends if an atomic operation lies between two such stores. If they do not come in the order
of their addresses, it loses one, or ends with an internal error.

    s.a = 1; s.n.Add(1); s.b = 2;  ->  s.a = 1; fence(); s.n.Add(1); s.b = 2;
    s.c = 1; s.a = 1; s.b = 1;     ->  s.c = 1; fence(); s.a = 1; s.b = 1;

A barrier serves as well, so clearing a histogram costs nothing. The components of a store to a `shared` vector are put
in order instead. Only constant addresses are compared. Runs after `pass_results_out`.
"""

from __future__ import annotations

from collections.abc import Sequence
from functools import lru_cache
from typing import TypeAlias

from shaderlang.ir import operations as ops
from shaderlang.ir import tree
from shaderlang.ir.build import components
from shaderlang.ir.operation import Family
from shaderlang.ir.tree import Apply, Body, Constant, Function, Place, Signature, Value, Variable, step_type
from shaderlang.ir.types import Array, Field, Matrix, Struct, Type
from shaderlang.ir.visitor import Traverser
from shaderlang.passes.module import Module
from shaderlang.passes.rewriters import StatementRewriter
from shaderlang.targets.hlsl.compilers import DEVICE_FENCE, fence

_SPACE_ORDERED_BY = {ops.WORKGROUP_BARRIER: "workgroup", ops.STORAGE_BARRIER: "storage", DEVICE_FENCE: "storage"}


#: FXC merges up to this many words.
_WIDEST_STORE = 4

#: A word of a variable. `None` stands for some word.
_Word: TypeAlias = tuple[Variable, int | None]
#: A set of words, with a bit for each: one is kept for each call, and a long shader has many.
_Words: TypeAlias = int


def fence_stores(module: Module) -> None:
    if any(each.space == "workgroup" or each.is_writable_resource for each in module.globals()):
        flow = _Flow(module)
        for start in module.starts():
            flow.after(start, 0)
        _Fencer(module, flow.exposed).run()


@lru_cache(maxsize=256)
def _size(type: Type) -> int:
    """In words, as FXC packs a `shared` variable."""
    if isinstance(type, Struct):
        return sum([_size(field.type) for field in type.fields])
    if isinstance(type, Array):
        return type.length * _size(type.element)
    return type.columns * type.rows if isinstance(type, Matrix) else max(type.size, 1)


def _words(place: Place) -> Sequence[int]:
    """Those of its variable that a place covers, or none if that depends on a run-time value."""
    numbers = [each.data for each in place.operands() if isinstance(each, Constant)]
    if len(numbers) < len(place.operands()):
        return ()
    start, type = 0, place.root.type
    if place.is_at_offset:
        start = numbers[0] // 4
    else:
        for step in place.steps():
            if isinstance(step, Field) and isinstance(type, Struct):
                start += sum([_size(field.type) for field in type.fields[: type.fields.index(step)]])
            else:
                start += numbers.pop(0) * _size(step_type(type, step))
            type = step_type(type, step)
    return [start + each for each in place.swizzle or range(_size(place.type))]


class _Flow(Traverser):
    """Follows the words that may have been stored to since their last fence, through every call."""

    def __init__(self, module: Module) -> None:
        self._module = module
        #: The places, of stores and atomic operations, that need a fence first.
        self.exposed: set[Value] = set()
        self._stored: _Words = 0
        #: What was stored at the jumps of this function so far, wherever they lead.
        self._at_jumps: _Words = 0
        self._results: dict[tuple[Signature, _Words], _Words] = {}
        self._bits: dict[_Word, int] = {}
        self._in_space: dict[str, _Words] = {"storage": 0, "workgroup": 0}

    def _is_stored(self, word: _Word) -> bool:
        return word in self._bits and bool(self._stored >> self._bits[word] & 1)

    def after(self, callee: Signature, stored: _Words) -> _Words:
        if (callee, stored) not in self._results:
            outer, self._at_jumps, self._stored = self._at_jumps, 0, stored
            self.body(self._module.functions[callee].body)
            self._results[callee, stored], self._at_jumps = self._stored | self._at_jumps, outer
        return self._results[callee, stored]

    def visit_call(self, node: tree.Call) -> None:
        super().visit_call(node)
        self._stored = self.after(node.callee, self._stored)

    def _store(self, place: Place) -> None:
        root = place.root
        if root.space not in ("storage", "workgroup"):
            return
        words = set(_words(place))
        later = set(range(min(words), max(words) + _WIDEST_STORE)) - words if words else set()
        if any(self._is_stored((root, word)) for word in later):
            self._expose(place)
        for word in [None, *words]:
            bit = 1 << self._bits.setdefault((root, word), len(self._bits))
            self._stored |= bit
            self._in_space[root.space] |= bit

    def _expose(self, place: Place) -> None:
        self.exposed.add(place)
        self._order(place.root.space)

    def visit_assign(self, node: tree.Assign) -> None:
        super().visit_assign(node)
        self._store(node.place)

    def visit_apply(self, node: Apply) -> None:
        super().visit_apply(node)
        if node.operation.name == ops.ATOMIC_STORE.name:
            self._store(node.receiver)
        elif node.operation.family is Family.ATOMIC and self._is_stored((node.receiver.root, None)):
            self._expose(node.receiver)
        elif node.operation in _SPACE_ORDERED_BY:
            self._order(_SPACE_ORDERED_BY[node.operation])

    def _order(self, space: str) -> None:
        self._stored &= ~self._in_space[space]

    def _either(self, bodies: Sequence[Body]) -> None:
        before, after = self._stored, self._at_jumps
        for body in bodies:
            self._stored = before
            self.body(body)
            after |= self._stored
        self._stored = after | self._at_jumps

    def visit_if(self, node: tree.If) -> None:
        for condition, _ in node.arms:
            self.value(condition)
        self._either([*[body for _, body in node.arms], node.otherwise])

    def visit_switch(self, node: tree.Switch) -> None:
        self.value(node.selector)
        self._either([*[body for _, body in node.cases], node.default])

    def visit_loop(self, node: tree.Loop) -> None:
        before = -1
        while before != self._stored:
            before = self._stored
            super().visit_loop(node)
            self._stored |= before | self._at_jumps

    def visit_jump(self, node: tree.Jump) -> None:
        self._at_jumps |= self._stored

    def visit_return(self, node: tree.Return) -> None:
        super().visit_return(node)
        self._at_jumps |= self._stored


class _Fencer(StatementRewriter):
    def __init__(self, module: Module, exposed: set[Value]) -> None:
        super().__init__(module)
        self._exposed = exposed

    def concerns(self, function: Function) -> bool:
        return any(each.space in ("storage", "workgroup") for each in function.summary.globals)

    def visit_evaluate(self, node: tree.Evaluate) -> Body:
        value = node.value
        is_atomic = isinstance(value, Apply) and value.operation.family is Family.ATOMIC
        return self._fenced(tree.as_place(value.operands()[0]), node) if is_atomic else [node]

    def visit_assign(self, node: tree.Assign) -> Body:
        place = node.place
        if place.root.space == "workgroup" and place.swizzle:
            order = sorted(range(len(place.swizzle)), key=place.swizzle.__getitem__)
            node = tree.Assign(node.span, tree.as_place(components(place, order)), components(node.value, order))
        return self._fenced(place, node)

    def _fenced(self, place: Place, node: tree.Statement) -> Body:
        return [fence(place.root.space), node] if place in self._exposed else [node]
