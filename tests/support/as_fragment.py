"""Rewrites a compute stage into a fragment stage, so that WebGL 2, which has none, can be judged on its values.

    args: storage[In, readonly]  ->  args: uniform[In]      // laid out as before
    res: storage[Out]            ->  let res: Out           // with `dyn_array`s sized, and atomics plain
    [entry(comp)] fn Main()      ->  [entry(frag)] fn Pixel(at) -> uvec4 { Main(); return four words of `res`; }

Every pixel runs the whole dispatch, one invocation after another, which is an order that a GPU may choose too. The
functions keep their statements, so all that a target does to arithmetic, control flow and uniform buffers is put to
the test. How it lays out and addresses a buffer that is written, its atomics and its barriers are not.
"""

import math
import struct

import attrs

from shaderlang import limits
from shaderlang.ir import operations as ops
from shaderlang.ir import tree
from shaderlang.ir.analysis import call_graph
from shaderlang.ir.attribute_values import Attributes
from shaderlang.ir.attributes import BUILTIN, ENTRY, WORKGROUP
from shaderlang.ir.build import NOWHERE, apply, assign, converted, counting, declare, local, part, returning, when
from shaderlang.ir.builtins import BUILTINS, FRAG_COORD
from shaderlang.ir.layout import layout_of
from shaderlang.ir.operation import Family
from shaderlang.ir.rewriter import Rewriter
from shaderlang.ir.stages import FRAGMENT
from shaderlang.ir.tree import Constant, Function, Signature, Variable
from shaderlang.ir.types import BOOL, F32, U32, VOID, Array, Atomic, Field, Struct, Vector, array, vector
from shaderlang.link import linker
from shaderlang.link.program import Program, Resource
from shaderlang.query import Memo, Session
from tests.judges.chromium import Unrunnable
from tests.judges.vulkan import Buffer

WIDTH = 64
UVEC3, UVEC4 = vector(U32, 3), vector(U32, 4)
#: What an atomic operation stores, of the old value and its operands.
UPDATES = {
    ops.ATOMIC_LOAD: lambda old: old,
    ops.ATOMIC_STORE: lambda _, new: new,
    ops.ATOMIC_EXCHANGE: lambda _, new: new,
    ops.ATOMIC_ADD: lambda *both: apply(ops.ADD, *both),
    ops.ATOMIC_SUB: lambda *both: apply(ops.SUBTRACT, *both),
    ops.ATOMIC_MIN: lambda *both: apply(ops.MIN, *both),
    ops.ATOMIC_MAX: lambda *both: apply(ops.MAX, *both),
    ops.ATOMIC_AND: lambda *both: apply(ops.AND, *both),
    ops.ATOMIC_OR: lambda *both: apply(ops.OR, *both),
    ops.ATOMIC_XOR: lambda *both: apply(ops.XOR, *both),
    ops.COMPARE_EXCHANGE: lambda old, expected, new: tree.Conditional(old.type, _equal(old, expected), new, old),
}


@attrs.frozen
class Drawn:
    """Draw `program` with `resources` over an `rgba32ui` target of `size`, and pass its pixels to `write_back`."""

    program: Program
    #: By name.
    resources: dict
    #: For each word of the target, the buffer that it belongs to and its offset there.
    words: list[tuple[Buffer, int]]

    @property
    def size(self):
        return WIDTH, max(math.ceil(len(self.words) / 4 / WIDTH), 1)

    def write_back(self, pixels):
        contents = {buffer: bytearray(buffer.data) for buffer, _ in self.words}
        for (buffer, offset), word in zip(self.words, pixels.flat):
            if offset < len(buffer.data):
                struct.pack_into("<I", contents[buffer], offset, word)
        for buffer, content in contents.items():
            buffer.data = content


def as_fragment(program, entry, resources, groups=(1, 1, 1)):
    """`resources` maps a variable to its resource. A buffer that is left out is taken to be empty."""
    size = tuple(entry.settings[WORKGROUP])
    if math.prod(size) > 1 and any(each.family is Family.BARRIER for each in entry.operations):
        raise Unrunnable("invocations that wait for each other cannot run one after another")
    with limits.deep_stack:
        rewriter = _Sequential(program, entry, resources)
        main = rewriter.main(groups, size)
        fragment = linker.entry_point(
            Session(Memo(), {}, main.span), tuple(call_graph.reached_from(main, rewriter.functions))
        )
    rewritten = Program(program.source, [fragment], rewriter.externals, program.options, rewriter.functions, [])
    return Drawn(rewritten, rewriter.resources, rewriter.words)


#: Bytes for the `dyn_array` of a shader that is only validated, whose constant indices must still be in range.
_ROOM_IF_UNBOUND = 1024


class _Sequential(Rewriter):
    def __init__(self, program, entry, resources):
        self.entry = entry
        self.functions, self.externals, self.resources, self.words = {}, {}, {}, []
        #: Back ends remember functions, so a changed one takes a new signature.
        self._signatures = {}
        self._stand_ins, self._lengths, self._places = {}, {}, {}
        self._loads, self._outputs = [], []
        written = {variable for function in entry.functions for variable in function.summary.written}
        for variable in entry.globals:
            if variable.space == "workgroup":
                self._stand_ins[variable] = _private(variable.name, _plain(variable.type, 0))
            elif variable.space == "storage":
                buffer = resources.get(variable) or Buffer(bytes(variable.layout.size + _ROOM_IF_UNBOUND))
                self._replace_buffer(program.resources[variable], buffer, variable in written)
            elif variable in program.resources:
                self.externals[variable] = program.resources[variable]
                self.resources[variable.name] = resources.get(variable)
        for function in entry.functions:
            old = function.signature
            new = (
                Signature(old.name, old.parameters, old.result, old.span) if ENTRY in old.attributes else old.replace()
            )
            self._signatures[old] = new
            self.functions[new] = Function(new, self.body(function.body))

    def _replace_buffer(self, resource, buffer, is_written):
        variable = resource.variable
        length = self._lengths[variable] = _element_count(variable.layout, len(buffer.data))
        # No target has an array without elements.
        type = _plain(variable.type, max(length, 1))
        layout = layout_of(type, variable.layout.rule)
        given = Variable(variable.name, type, variable.span, "uniform", "readonly", layout)
        kept = self._stand_ins[variable] = _private(variable.name, type) if is_written else given
        if not is_written or any(buffer.data):
            self.externals[given] = Resource(given, resource.set, resource.binding)
            self.resources[given.name] = Buffer(buffer.data.ljust(layout.size, b"\0"), "uniform")
            self._loads += [assign(tree.whole(kept), tree.whole(given))] if is_written else []
        if is_written:
            self._outputs.append(tree.whole(kept))
            self.words += [(buffer, offset) for offset in _offsets(layout, 0)]

    # The rewrite

    def place(self, node):
        # In `a[f()] += b` the place stands twice, and must stay one object for `f` to be called once.
        if node not in self._places:
            place = super().place(node)
            self._places[node] = _moved(place, self._stand_ins[node.root]) if node.root in self._stand_ins else place
        return self._places[node]

    def visit_call(self, node):
        return super().visit_call(tree.Call(node.type, self._signatures[node.callee], node.arguments, node.span))

    def visit_evaluate(self, node):
        is_barrier = isinstance(node.value, tree.Apply) and node.value.operation.family is Family.BARRIER
        return [] if is_barrier else super().visit_evaluate(node)

    def visit_apply(self, node):
        if node.operation is ops.ARRAY_SIZE and node.receiver.type.is_unsized:
            return Constant(U32, self._lengths[node.receiver.root])
        if node.operation.family is not Family.ATOMIC:
            return super().visit_apply(node)
        cell = self.place(node.receiver)
        indices, operands = cell.operands(), [self.value(each) for each in node.arguments[1:]]
        index_names = [local("index", each.type) for each in indices]
        operand_names = [local("operand", each.type) for each in operands]
        cell, old = cell.with_operands(index_names), local("old", cell.type)
        body = [declare(old, cell), assign(cell, UPDATES[node.operation](old, *operand_names))]
        body += [] if node.type is VOID else [returning(old)]
        update = self._define("Update", [*index_names, *operand_names], node.type, body)
        return tree.Call(node.type, update, [*indices, *operands], node.span)

    # What it adds

    def main(self, groups, size):
        span = self.entry.function.signature.span
        at = Variable("at", vector(F32, 4), span, attributes=Attributes().add(BUILTIN, FRAG_COORD, span))
        x, y = (converted(U32, part(tree.whole(at), axis)) for axis in (0, 1))
        pixel, cursor = (tree.whole(_private(name, U32)) for name in ("pixel", "cursor"))
        color, word = tree.whole(_private("color", UVEC4)), local("word", U32)
        keep = assign(part(color, _with(ops.REMAINDER, cursor, 4)), word)
        steps = [when(_equal(_with(ops.DIVIDE, cursor, 4), pixel), [keep]), assign(cursor, _with(ops.ADD, cursor, 1))]
        record = self._define("Record", [word], VOID, steps)
        body = [
            *self._loads,
            self._dispatch(groups, size),
            assign(pixel, apply(ops.ADD, _with(ops.MULTIPLY, y, WIDTH), x)),
            *(_recording(output, record) for output in self._outputs),
            returning(color),
        ]
        main = Signature("Pixel", [at], UVEC4, span, Attributes().add(ENTRY, FRAGMENT, span))
        self.functions[main] = Function(main, body)
        return main

    def _dispatch(self, groups, size):
        """Each workgroup starts with fresh `shared` variables, and each invocation with fresh private ones."""

        def resets(space):
            if math.prod(groups) * math.prod(size) == 1:
                return []
            fresh = [self._stand_ins.get(each, each) for each in self.entry.globals if each.space == space]
            return [assign(tree.whole(each), Constant(each.type, each.initial)) for each in fresh]

        def workgroup(group):
            invocations = _repeated(size, lambda index: [*resets("private"), *self._invoke(group, index, groups, size)])
            return [*resets("workgroup"), invocations]

        return _repeated(groups, workgroup)

    def _invoke(self, group_index, local_index, groups, size):
        group, inside = _coordinates(group_index, groups), _coordinates(local_index, size)
        values = {
            BUILTINS["workgroup_count"]: Constant(UVEC3, tuple(groups)),
            BUILTINS["workgroup_indices"]: group,
            BUILTINS["local_invocation_index"]: local_index,
            BUILTINS["local_invocation_indices"]: inside,
            BUILTINS["global_invocation_indices"]: apply(
                ops.ADD, apply(ops.MULTIPLY, group, Constant(UVEC3, size)), inside
            ),
        }
        callee = self._signatures[self.entry.function.signature]
        arguments = {parameter: local(parameter.name, parameter.type) for parameter in callee.parameters}
        body = [declare(each, Constant(each.type, each.type.default)) for each in arguments.values()]
        for input in self.entry.inputs:
            if input.builtin not in values:
                raise Unrunnable(f"a fragment stage has nothing like `{input.builtin}`")
            place = arguments[input.parameter]
            for step in input.path:
                place = part(place, step)
            body.append(assign(place, converted(input.type, values[input.builtin])))
        return [*body, _call(callee, *arguments.values())]

    def _define(self, name, parameters, result, body):
        signature = Signature(name, [each.root for each in parameters], result, NOWHERE)
        self.functions[signature] = Function(signature, body)
        return signature


# Types and layouts


def _plain(type, length):
    """The type with integers for its atomics, and with `length` elements in its `dyn_array`."""
    if isinstance(type, Atomic):
        return type.element
    if type.is_plain:
        return type
    if isinstance(type, Array):
        return array(_plain(type.element, 0), type.length or length)
    fields = [Field(it.name, _plain(it.type, length), it.index, it.span, None, it.attributes) for it in type.fields]
    return Struct(type.name, fields, type.span, type.attributes, type.mode, type.doc, type.places_fields)


def _element_count(layout, size):
    """The length of the `dyn_array` that a buffer of so many bytes ends in."""
    if not layout.type.is_unsized:
        return 0
    if isinstance(layout.type, Struct):
        return _element_count(layout.members[-1], size - layout.offsets[-1])
    return max(size // layout.stride, 0)


def _offsets(layout, start):
    """Of every scalar, in the order in which `_recording` visits them."""
    type = layout.type
    if isinstance(type, Struct):
        return [at for member, offset in zip(layout.members, layout.offsets) for at in _offsets(member, start + offset)]
    if type.size:
        return [start + 4 * index for index in range(type.size)]
    if layout.is_row_major:
        return [start + row * layout.stride + 4 * column for column in range(type.columns) for row in range(type.rows)]
    return [at for index in range(type.length) for at in _offsets(layout.members[0], start + index * layout.stride)]


# Pieces of the tree


def _private(name, type):
    return Variable(name, type, NOWHERE, "private", initial=type.zero)


def _moved(place, root):
    """The same part of a variable whose type `_plain` has made."""
    moved = tree.whole(root, place.span)
    for step in place.path:
        moved = tree.part(moved, moved.type.fields[step.index] if isinstance(step, Field) else step, place.span)
    return tree.Place(place.type if place.swizzle else moved.type, root, moved.path, place.swizzle, place.span)


def _recording(place, record):
    """A statement that passes the bits of every scalar of a place to a function."""
    type = place.type
    if isinstance(type, Struct):
        return tree.Block(NOWHERE, [_recording(part(place, field), record) for field in type.fields])
    if isinstance(type, Vector):
        return tree.Block(NOWHERE, [_recording(part(place, index), record) for index in range(type.size)])
    if not type.size:
        return counting(type.length, lambda index: _recording(part(place, index), record))
    return _call(record, apply(ops.BITCAST, place, type=U32) if type is F32 else converted(U32, place))


def _repeated(extent, body):
    """A statement that runs `body` with each flat index into a grid."""
    if math.prod(extent) == 1:
        return tree.Block(NOWHERE, body(Constant(U32, 0)))
    return counting(math.prod(extent), lambda index: tree.Block(NOWHERE, body(converted(U32, index))))


def _coordinates(index, extent):
    strides = [1, extent[0], extent[0] * extent[1]]
    axes = [_with(ops.REMAINDER, _with(ops.DIVIDE, index, stride), length) for stride, length in zip(strides, extent)]
    return tree.Construct(UVEC3, axes)


def _call(callee, *arguments):
    return tree.Evaluate(NOWHERE, tree.Call(VOID, callee, arguments, NOWHERE))


def _equal(left, right):
    return apply(ops.EQUAL, left, right, type=BOOL)


def _with(operation, value, number):
    return apply(operation, value, Constant(U32, number))
