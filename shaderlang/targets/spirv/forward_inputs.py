"""Read inputs where they are used, and not from a copy of them in memory.

To be indexed at run time, an array of vertices would first be copied, and a patch has up to 32. A top-level `let` that
only hands an input to other functions would take a store, and a load at each use.

    let vertices = array(Corner(in_uv[0]), ...); F(vertices[i].uv);  ->  F(in_uv[i]);
    normal = in_normal; ... fn Shade() { G(normal); }  ->  fn Shade() { G(in_normal); }

Runs after `lower_stage_io`.
"""

from __future__ import annotations

from functools import partial
from itertools import takewhile

from shaderlang.ir import tree
from shaderlang.ir.analysis.effects import may_have_effects
from shaderlang.ir.attributes import MEDIUMP
from shaderlang.ir.rewriter import Rewriter
from shaderlang.ir.tree import Constant, Construct, Function, Place, Statement, Value, Variable
from shaderlang.ir.types import Array, Field, Struct
from shaderlang.passes.module import LoweredStage, Module
from shaderlang.targets.spirv.stages import is_volatile


def forward_inputs(module: Module) -> None:
    for stage in module.stages:
        *helpers, start = module.functions_of(stage)
        copies = module.kept.get(_Copies, start, partial(_Copies, module, stage))
        # Another stage may call the same helpers, with other inputs.
        privates = copies.privates if len(module.stages) == 1 else []
        written = {each for helper in helpers for each in helper.summary.written}
        forwarded = frozenset([*copies.arrays, *privates]) - written
        for function in [*helpers, start] if forwarded else ():
            if function is start or not forwarded.isdisjoint(function.summary.globals):
                key = (function, start, forwarded)
                module.add(module.kept.get(forward_inputs, key, partial(copies.rewritten, function, forwarded)))


class _Copies:
    """The variables that the first statements of an entry point fill from its inputs."""

    def __init__(self, module: Module, stage: LoweredStage) -> None:
        start, entry = module.functions[stage.signature], stage.entry
        inputs = {
            each: io for each in stage.variables if each.space == "input" and (io := module.io_variables[each].source)
        }
        # A `mediump` input would lower the precision of what is computed from its copy.
        self._steady = {
            each for each, io in inputs.items() if not is_volatile(entry.stage, io) and MEDIUMP not in io.attributes
        }
        self._steady |= {each for each in stage.privates if each.space == "hit_attribute"}
        self.per_vertex = {each for each, io in inputs.items() if io.is_in_vertex_array and io.vertices}
        self.sources: dict[Variable, Value] = {}
        #: The top-level variable that each of the assignments fills.
        self._filled: dict[Statement, Variable] = {}
        for statement in start.body:
            if not self._note(statement):
                break
        rest = Function(start.signature, start.body[len(self.sources) :]).summary
        parameters = {io.parameter for io in entry.inputs if io.is_in_vertex_array}
        arrays = [each for each in self.sources if each in parameters]
        #: What the arrays of vertices are made of, whichever variable holds them.
        self.vertex_arrays = {self.sources[each] for each in arrays}
        self.arrays = [each for each in arrays if each in rest.indexed and each not in rest.written]
        self.privates = [
            each
            for each in self.sources
            if each.space == "private" and each not in rest.written and MEDIUMP not in each.attributes
        ]

    def _note(self, statement: Statement) -> bool:
        if isinstance(statement, tree.Declare):
            variable = statement.variable
        elif isinstance(statement, tree.Assign) and not statement.place.path and not statement.place.swizzle:
            variable = statement.place.root
        else:
            return False
        source = statement.value
        if isinstance(source, Place) and source.root in self.sources and not source.swizzle:
            if not all(map(_is_known, source.path)):
                return False
            source = _follow(self.sources[source.root], source.steps(), source)
        if variable in self.sources or variable.space not in ("function", "private") or not self._is_steady(source):
            return False
        self.sources[variable] = source
        if variable.space == "private":
            self._filled[statement] = variable
        return True

    def _is_steady(self, value: Value) -> bool:
        if isinstance(value, Place):
            return value.root in self._steady and all(map(_is_known, value.path))
        return isinstance(value, (Constant, Construct, tree.Convert)) and all(map(self._is_steady, value.operands()))

    def rewritten(self, function: Function, forwarded: frozenset[Variable]) -> Function:
        # A declaration stays, for a debugger. Without one it is dead code.
        body = [statement for statement in function.body if self._filled.get(statement) not in forwarded]
        return Function(function.signature, _Forwarder(self, forwarded).body(body))


def _follow(value: Value, steps: list[tree.Step], user: Place) -> Value:
    for step in steps:
        is_made = isinstance(value.type, (Struct, Array))
        if is_made and isinstance(value, Construct) and isinstance(step, (Field, Constant)):
            value = value.arguments[step.data if isinstance(step, Constant) else step.index]
        else:
            value = tree.part(value, step, user.span)
    return value


class _Forwarder(Rewriter):
    def __init__(self, copies: _Copies, forwarded: frozenset[Variable]) -> None:
        self._copies = copies
        self._forwarded = forwarded

    def visit_place(self, node: Place) -> Value:
        place = self.place(node)
        if place.root not in self._forwarded:
            return place
        source, steps = self._copies.sources[place.root], place.steps()
        index = steps[0] if steps and source in self._copies.vertex_arrays else None
        if isinstance(index, Value) and not isinstance(index, Constant):
            known = list(takewhile(_is_known, steps[1:]))
            first = _follow(source, [Constant(index.type, 0), *known], place)
            # Each input that is read repeats the index.
            if not may_have_effects(index) or (isinstance(first, Place) and first.root in self._copies.per_vertex):
                source, steps = _AtVertex(self._copies.per_vertex, index).value(first), steps[1 + len(known) :]
        if source in self._copies.vertex_arrays and place.root.space == "function" and not isinstance(index, Constant):
            return place  # The declared copy is better than another.
        value = _follow(source, steps, place)
        return tree.Swizzle(place.type, value, place.swizzle) if place.swizzle else value


class _AtVertex(Rewriter):
    """Turns what is read of the first vertex into the same of another."""

    def __init__(self, per_vertex: set[Variable], index: Value) -> None:
        self._per_vertex = per_vertex
        self._index = index

    def visit_place(self, node: Place) -> Value:
        return node.moved(node.root, [self._index, *node.path[1:]]) if node.root in self._per_vertex else node


def _is_known(step: tree.PathStep) -> bool:
    return isinstance(step, (Field, Constant))
