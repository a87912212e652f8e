"""Rewrites a fragment stage into one that tells what it computed, as words in a target of integers.

    debug_print("d = {}", d);   ->   Record(0); Record(bitcast[u32](d));
    return color;               ->   return Finish(color);

Neither WebGPU nor WebGL 2 prints, and WebGL 2 has no buffer to write to. So the page draws a pixel again and again, and
a uniform says which four words it wants: first the bits of the colour, then how many words there are, then those of
the prints. The whole stage runs each time, so derivatives and textures give what they give in the picture.
"""

from __future__ import annotations

import os
from collections.abc import Sequence

import attrs

from shaderlang import limits
from shaderlang.gpu.roles import Json
from shaderlang.ir import operations as ops
from shaderlang.ir import tree
from shaderlang.ir.analysis import call_graph
from shaderlang.ir.attribute_values import Attributes
from shaderlang.ir.attributes import BLEND_INDEX, BUILTIN
from shaderlang.ir.build import NOWHERE, apply, assign, components, converted, declare, local, part, resized, when
from shaderlang.ir.builtins import FRAG_DEPTH
from shaderlang.ir.layout import buffer_layout
from shaderlang.ir.rewriter import Rewriter
from shaderlang.ir.tree import Body, Constant, Function, Signature, Statement, Value, Variable
from shaderlang.ir.types import BOOL, F32, U32, VOID, Enum, Field, Struct, scalar_of, vector
from shaderlang.link import linker
from shaderlang.link.program import EntryPoint, Program, Resource, StageVariable
from shaderlang.query import Memo, Session

_WORDS = vector(U32, 4)
_COLOR_WINDOW, _COUNT_WINDOW, _FIRST_PRINT_WINDOW = range(3)


@attrs.frozen
class Probe:
    program: Program
    #: The name of the uniform buffer that holds the number of the window.
    window: str
    #: Each `debug_print`, by the number that starts its words.
    prints: Sequence[Json]


@limits.on_deep_stack
def probe(program: Program, stages: Sequence[EntryPoint], location: int) -> Probe:
    """The fragment stage is the last of `stages`, and its colour is at `location`."""
    *others, fragment = stages
    name = "probeWindow"
    while any(variable.name == name for variable in program.resources):
        name += "_"
    window = Variable(name, U32, NOWHERE, "uniform", "readonly", buffer_layout(U32, "uniform"))
    taken = [each.binding for each in program.resources.values() if each.set == 0 and each.binding is not None]
    resources = {**program.resources, window: Resource(window, 0, max(taken, default=-1) + 1)}
    rewriter = _Recorder(fragment, window, location)
    functions = call_graph.reached_from(rewriter.entry, rewriter.functions)
    entry = linker.entry_point(Session(Memo(), {}, rewriter.entry.span), tuple(functions))
    functions_of_all = {**program.functions, **rewriter.functions}
    probing = Program(program.source, [*others, entry], resources, program.options, functions_of_all, [])
    return Probe(probing, name, rewriter.prints)


class _Recorder(Rewriter):
    def __init__(self, fragment: EntryPoint, window: Variable, location: int) -> None:
        self.functions: dict[Signature, Function] = {}
        self.prints: list[Json] = []
        self._window = tree.whole(window)
        self._cursor = tree.whole(Variable("probeCursor", U32, NOWHERE, "private", initial=4 * _FIRST_PRINT_WINDOW))
        self._words = tree.whole(Variable("probeWords", _WORDS, NOWHERE, "private", initial=_WORDS.zero))
        self._record = self._define_record()
        self._finish = self._define_finish(fragment, location)
        #: Back ends remember functions, so a changed one takes a new signature.
        self._signatures: dict[Signature, Signature] = {}
        for function in fragment.functions:
            old = function.signature
            self._is_entry = function is fragment.function
            new = old.replace(result=self._finish.result if self._is_entry else None)
            if self._is_entry:
                new.result_attributes = Attributes()
            self._signatures[old] = new
            self.functions[new] = Function(new, self.body(function.body))
        self.entry = self._signatures[fragment.function.signature]

    def visit_call(self, node: tree.Call) -> Value:
        call = super().visit_call(node)
        assert isinstance(call, tree.Call)
        return tree.Call(call.type, self._signatures[call.callee], call.arguments, call.span)

    def visit_return(self, node: tree.Return) -> Body:
        if not self._is_entry or not node.value:
            return super().visit_return(node)
        return [tree.Return(node.span, _call(self._finish, self.value(node.value)))]

    def visit_evaluate(self, node: tree.Evaluate) -> Body:
        if not isinstance(node.value, tree.Apply) or node.value.operation is not ops.DEBUG_PRINT:
            return super().visit_evaluate(node)
        format, *arguments = node.value.arguments
        assert isinstance(format, Constant)
        # An argument may print too, so all are evaluated before any is recorded.
        kept = [local("printed", each.type) for each in arguments]
        body: list[Statement] = [declare(place, self.value(each)) for place, each in zip(kept, arguments)]
        scalars = [components(place, [index]) for place in kept for index in range(place.type.size)]
        words = [Constant(U32, len(self.prints)), *map(_bits, scalars)]
        body += [tree.Evaluate(NOWHERE, _call(self._record, word)) for word in words]
        source = node.span.source
        place = f"{os.path.basename(source.name)}:{source.position(node.span.start)[0]}"
        self.prints.append({"format": format.data, "place": place, "values": [*map(_described, arguments)]})
        return [tree.Block(node.span, body)]

    def _define_record(self) -> Signature:
        word, four = local("word", U32), Constant(U32, 4)
        store = assign(part(self._words, apply(ops.REMAINDER, self._cursor, four)), word)
        body = [
            when(self._is_window(apply(ops.DIVIDE, self._cursor, four)), [store]),
            assign(self._cursor, apply(ops.ADD, self._cursor, Constant(U32, 1))),
        ]
        return self._define(Signature("ProbeRecord", [word.root], VOID, NOWHERE), body)

    def _define_finish(self, fragment: EntryPoint, location: int) -> Signature:
        """The depth is passed on, since it decides which fragment is seen."""
        result = local("result", fragment.function.signature.result)

        def value_of(output: StageVariable) -> Value:
            value: Value = result
            for step in output.path:
                value = part(value, step)
            return value

        (color,) = [
            value_of(each)
            for each in fragment.outputs
            if each.location == location and not each.attributes.get(BLEND_INDEX)
        ]
        while not color.type.size:
            color = part(color, 0)
        depths = [value_of(each) for each in fragment.outputs if each.builtin is FRAG_DEPTH]
        fields = [Field("words", _WORDS, 0, NOWHERE)]
        fields += [
            Field("depth", F32, 1, NOWHERE, None, Attributes().add(BUILTIN, FRAG_DEPTH, NOWHERE)) for _ in depths
        ]
        probed = Struct("Probed", fields, NOWHERE)
        count = tree.Construct(_WORDS, [self._cursor])
        body = [
            when(self._is_window(Constant(U32, _COLOR_WINDOW)), [assign(self._words, resized(_bits(color), 4))]),
            when(self._is_window(Constant(U32, _COUNT_WINDOW)), [assign(self._words, count)]),
            tree.Return(NOWHERE, tree.Construct(probed, [self._words, *depths])),
        ]
        return self._define(Signature("ProbeFinish", [result.root], probed, NOWHERE), body)

    def _is_window(self, number: Value) -> Value:
        return apply(ops.EQUAL, self._window, number, type=BOOL)

    def _define(self, signature: Signature, body: Body) -> Signature:
        self.functions[signature] = Function(signature, body)
        return signature


def _call(callee: Signature, argument: Value) -> Value:
    return tree.Call(callee.result, callee, [argument], NOWHERE)


def _bits(value: Value) -> Value:
    size = value.type.size
    if scalar_of(value.type).is_float:
        return apply(ops.BITCAST, converted(vector(F32, size), value), type=vector(U32, size))
    return converted(vector(U32, size), value)


def _described(value: Value) -> Json:
    scalar = scalar_of(value.type)
    names = {number: f"{scalar}.{name}" for name, number in scalar.members.items()} if isinstance(scalar, Enum) else {}
    return {"kind": scalar.kind, "components": value.type.size, "names": names}
