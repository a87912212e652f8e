"""The evaluator, extended to what a GPU has: memory, images, barriers, derivatives and helper pixels."""

import collections

from shaderlang.ir import operations as ops
from shaderlang.ir.evaluate import arithmetic
from shaderlang.ir.evaluate.evaluator import Evaluator
from shaderlang.ir.images import ImageOperands
from shaderlang.ir.operation import Family
from shaderlang.ir.types import F16, F32, U32, VOID, Array

from . import texturing
from .images import PICTURES, texels
from .lockstep import Lockstep, Unspecified

#: Whole numbers up to this are exact in an `f16`, and sums of four of their products in an `f32`.
LARGEST_FLOAT = 2000
STEPS = 200_000
_SHARED = ("workgroup", "storage")
_ORDERED_BY = {ops.WORKGROUP_BARRIER: "workgroup", ops.STORAGE_BARRIER: "storage"}


class World:
    """What the invocations of one run share. `memory` has the buffers and the specialisation constants."""

    def __init__(self, entry, memory, lanes):
        self.memory = {each: _undefined(each.type) for each in entry.globals if each.space == "workgroup"} | memory
        self.images = {each.name: texels(each.name).copy() for each in entry.globals if each.name in PICTURES}
        self.lockstep = Lockstep(lanes)
        #: For each variable, who has used which part of it and how, since the last barrier of its space.
        self._uses = collections.defaultdict(set)

    def use(self, variable, path, lane, how):
        """Invocations may use one place at once if all read it, or all update it by the same atomic operation."""
        uses = self._uses[variable]
        if (path, lane, how) in uses:
            return
        for other_path, other, other_how in uses:
            if other != lane and (how != other_how or how == "write") and all(a == b for a, b in zip(path, other_path)):
                raise Unspecified(f"invocations race for `{variable.name}`")
        uses.add((path, lane, how))

    def after_meeting(self, node):
        for variable, uses in self._uses.items():
            if variable.space == _ORDERED_BY.get(node.operation):
                uses.clear()


class Invocation(Evaluator):
    """In a quad, `lane` is the column plus twice the row."""

    def __init__(self, program, entry, world, lane):
        super().__init__(program.functions.__getitem__, STEPS)
        self.world, self.lane = world, lane
        self.private = {each: each.initial for each in entry.globals if each.space == "private"}
        self.is_helper = False

    def variables_of(self, place):
        space = place.root.space
        return self.locals if space == "function" else self.private if space == "private" else self.world.memory

    def read(self, address, how="read"):
        root = address[0].root
        if root.space not in _SHARED:
            return super().read(address)
        self.world.use(root, tuple(address[1]), self.lane, how)
        try:
            data = super().read(address)
        except TypeError:
            data = None
        if not _is_defined(data):
            raise Unspecified(f"`{root.name}` is read before it is written")
        return data

    def write(self, address, new, how="write"):
        root = address[0].root
        if root.space not in _SHARED:
            super().write(address, new)
        elif not self.is_helper:
            self.world.use(root, tuple(address[1]), self.lane, how)
            try:
                super().write(address, new)
            except TypeError:
                raise Unspecified(f"`{root.name}` is written in part before it is written whole") from None

    def visit_place(self, node):
        return self.read(self.address(node)) if node.root.space in _SHARED else super().visit_place(node)

    def visit_assign(self, node):
        if node.place.root.space not in _SHARED:
            return super().visit_assign(node)
        return self.write(self.address(node.place), self.value(node.value))

    def visit_jump(self, node):
        if node.keyword != "discard":
            return node.keyword
        self.is_helper = True
        return None

    def visit_call(self, node):
        result = super().visit_call(node)
        if result is None and node.type is not VOID:
            raise Unspecified("a helper leaves a function without a result")
        return result

    def body(self, statements):
        exit = super().body(statements)
        if exit != "return":
            self.result = None
        return exit

    def value(self, node):
        data = node.accept(self)
        if node.type.scalar in (F32, F16):
            arithmetic.each(_expect_small, data)
        return data

    def compute(self, node, operands):
        if node.type.scalar is F16 and (node.operation.family is Family.MATRIX or node.operation.name == "dot"):
            # The terms may be added in any order, and every partial sum must be exact.
            arithmetic.each(_expect_small, super().compute(node, [arithmetic.each(abs, each) for each in operands]))
        return super().compute(node, operands)

    def impure(self, node):
        family = node.operation.family
        if family is Family.BARRIER:
            self.world.lockstep.meet(self.lane, node)
            return None
        return {Family.ATOMIC: self._atomic, Family.IMAGE: self._image, Family.DERIVATIVE: self._derivative}[family](
            node
        )

    def _atomic(self, node):
        operation, address = node.operation, self.address(node.arguments[0])
        operands = [self.value(argument) for argument in node.arguments[1:]]
        if operation is ops.ATOMIC_LOAD:
            return self.read(address)
        if operation is ops.ATOMIC_STORE:
            return self.write(address, operands[0])
        old = self.read(address, operation)
        self.write(address, operation.result_of(U32, U32, [old, *operands]), operation)
        return old

    def _derivative(self, node):
        name = node.operation.name
        quad = self.world.lockstep.meet(self.lane, node, self.value(node.arguments[0]))
        steps = [step for step, other in [(1, "ddy"), (2, "ddx")] if not name.startswith(other)]
        changes = [self._change(quad, step, name.endswith("fine")) for step in steps]
        return changes[0] if len(changes) == 1 else arithmetic.each(lambda x, y: abs(x) + abs(y), *changes)

    def _change(self, quad, step, is_fine=False):
        """The difference between lanes that are `step` apart."""
        own, other = (
            arithmetic.each(lambda a, b: b - a, quad[lane & ~step], quad[lane | step])
            for lane in (self.lane, self.lane ^ 3)
        )
        if own != other and not is_fine:
            raise Unspecified("a derivative that may be coarse differs within the quad")
        return own

    def _image(self, node):
        method, given = node.operation, ImageOperands(node)
        root = given.image.root
        operands = {name: self.value(argument) for name, argument in given.arguments.items()}
        if method.in_any_stage:
            quad = self.world.lockstep.meet(self.lane, node, operands["point"])
            operands |= {"dx": self._change(quad, 1), "dy": self._change(quad, 2)}
        if method not in (ops.READ, ops.WRITE):
            return texturing.sampled(root.name, method, operands)
        picture, stored = PICTURES[root.name], self.world.images[root.name]
        index = texturing.inside(picture, operands["texel"])
        if method is ops.READ:
            self.world.use(root, index, self.lane, "read")
            return texturing.widened(stored[index])
        if not self.is_helper:
            self.world.use(root, index, self.lane, "write")
            stored[index] = operands["value"][: picture.channels]
        return None


def _undefined(type):
    return (None,) * type.length if isinstance(type, Array) else None


def _is_defined(data):
    return data is not None and (type(data) is not tuple or None not in data)


def _expect_small(number):
    if abs(number) > LARGEST_FLOAT:
        raise Unspecified("a float has grown too large to be exact")
