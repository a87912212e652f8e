"""Lowers a derived buffer or a `[host]` function whole: with its callees, and with the library's functions."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence

from shaderlang.ir import tree, types
from shaderlang.ir.analysis import call_graph
from shaderlang.ir.tree import Signature
from shaderlang.reflect.code import nodes
from shaderlang.reflect.code.library import Library
from shaderlang.reflect.code.lowering import FunctionLowering, Lowered
from shaderlang.reflect.code.nodes import Function, Let, Variable
from shaderlang.reflect.code.operations import Operations
from shaderlang.reflect.code.sharing import with_copies


class Lowering:
    """Remembers each function with its very callees, so that variants share the work."""

    def __init__(self) -> None:
        self._library = Library()
        self._lowered: dict[tuple[object, ...], Lowered] = {}
        self._entries: dict[tuple[object, ...], Function] = {}
        self.operations = Operations(self._library, self._of_library)
        self.scalars = self.operations.scalars

    def entry(
        self, signature: Signature, functions: Mapping[Signature, tree.Function], inputs: Sequence[tree.Variable]
    ) -> Function:
        """A function that takes these buffers after its own parameters. Other variables start anew at each call."""
        done: dict[Signature, Lowered] = {}
        for function in call_graph.reached_from(signature, functions):
            done[function.signature] = self._lower(function, done.__getitem__)
        inner = done[signature]
        key = (inner, *inputs)
        if key not in self._entries:
            self._entries[key] = self._starter(signature, inner, inputs) if inner.globals else inner.function
        return self._entries[key]

    def _starter(self, signature: Signature, inner: Lowered, inputs: Sequence[tree.Variable]) -> Function:
        own = inner.function.parameters[: len(signature.parameters)]
        given = {each: Variable(self.scalars.type(each.type), each.name, -1 - n) for n, each in enumerate(inputs)}
        cells = inner.function.parameters[len(own) :]
        starts = [given.get(each) or self.scalars.constant(each.type, _initial(each)) for each in inner.globals]
        call = nodes.call(inner.function, *own, *cells)
        last = nodes.Evaluate(call) if call.type == nodes.VOID else nodes.Return(call)
        body = with_copies(
            (*map(Let, cells, starts), last), [cell for cell, each in zip(cells, inner.globals) if each in given]
        )
        return Function(f"start_{signature.name}", (*own, *given.values()), call.type, body)

    def _lower(self, function: tree.Function, callee: Callable[[Signature], Lowered]) -> Lowered:
        callees = {each: callee(each) for each in function.summary.callees}
        key = (function, *callees.values())
        if key not in self._lowered:
            self._lowered[key] = FunctionLowering(self.operations, function, callees).run()
        return self._lowered[key]

    def _of_library(self, name: str, *parameters: types.Type, written: Sequence[int] = ()) -> Function:
        def lower(function: tree.Function) -> Lowered:
            return self._lower(function, lambda signature: lower(self._library.callee(signature)))

        return lower(self._library.instance(name, parameters, written)).function


def _initial(variable: tree.Variable) -> types.Data:
    return variable.type.default if variable.initial is None else variable.initial
