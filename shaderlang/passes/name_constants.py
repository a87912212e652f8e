"""Give names to the constants that are too large to spell out where they are used.

Folding puts an array wherever its name stood, and a default may have millions of elements.

    array(1, 4, 6)[i]  ->  Kernel[i], after const Kernel = array(1, 4, 6);
    let bins: array[u32, 256];  ->  let bins = default_array_u32_256();

A table is a private, read-only variable. Afterwards every such variable starts at a constant that can be spelled out;
any other is assigned as the entry point starts. Runs before `hoist_side_effects`.
"""

from __future__ import annotations

import math
import re
from collections.abc import Hashable

from shaderlang.ir import tree
from shaderlang.ir.build import NOWHERE, assign, counting, declare, local, part, parts, returning, type_word
from shaderlang.ir.evaluate.arithmetic import exact_text
from shaderlang.ir.tree import Body, Constant, Function, Place, Signature, Statement, Value, Variable
from shaderlang.ir.types import Array, Data, Repeated, Struct, Type, indexable
from shaderlang.passes.module import Module, ModuleRewriter

_MOST_REPEATS = 8


def name_constants(module: Module, spells_zero: bool, builds_in_place: bool = True) -> None:
    """`spells_zero`: the target has a word for the zero of any type. `builds_in_place`: it has struct literals."""
    _Constants(module, spells_zero, builds_in_place).name_all()


def _is_finite(data: Data) -> bool:
    if isinstance(data, Repeated):
        return _is_finite(data.element)
    return all(map(_is_finite, data)) if isinstance(data, tuple) else math.isfinite(data)


def _spelled(data: Data) -> str:
    """The same for constants with the same bits."""
    if isinstance(data, Repeated):
        return f"({_spelled(data.element)}...)"
    return f"({', '.join(map(_spelled, data))})" if isinstance(data, tuple) else exact_text(data)


class _Constants(ModuleRewriter):
    def __init__(self, module: Module, spells_zero: bool, builds_in_place: bool) -> None:
        super().__init__(module)
        self._spells_zero = spells_zero
        self._builds_in_place = builds_in_place
        self._tables: dict[tuple[Type, str], Variable] = {}
        #: Private variables that start undefined now, by what they were.
        self._late: dict[Variable, Variable] = {}

    def name_all(self) -> None:
        used = self.module.globals_by_function()
        for variable in self.module.globals():
            start = Constant(variable.type, variable.initial)
            if variable.space == "private" and start.data is not None:
                if self._is_long(start) or not _is_finite(start.data):
                    self._late[variable] = Variable(variable.name, variable.type, variable.span, variable.space)
        self.run_keeping(self._spells_zero, self._builds_in_place)
        for signature in self.module.starts():
            starts = [
                assign(tree.whole(self._late[each]), self.visit_constant(Constant(each.type, each.initial)))
                for each in used[signature]
                if each in self._late
            ]
            if starts:
                self.module.add(Function(signature, [*starts, *self.module.functions[signature].body]))

    def context(self, function: Function) -> Hashable:
        """Tables and late variables are those of one module."""
        is_alone = not self._late and not function.summary.indexes_constant
        return None if is_alone else object()

    def _is_long(self, node: Constant) -> bool:
        """Whether it repeats an element more often than one would write it."""
        type, data = node.type, node.data
        if type.scalar or (self._spells_zero and data is type.zero):
            return False
        if isinstance(data, Repeated) and isinstance(type, Array):
            is_nested = isinstance(type.element, Array)
            return type.length > _MOST_REPEATS or is_nested or self._is_long(Constant(type.element, data.element))
        return any(map(self._is_long, parts(node)))

    def place(self, node: Place) -> Place:
        node = super().place(node)
        return node.moved(self._late[node.root]) if node.root in self._late else node

    def visit_constant(self, node: Constant) -> Value:
        if not isinstance(node.type, (Array, Struct)):
            return node
        if not self._is_long(node):
            return (
                node if self._builds_in_place else tree.Construct(node.type, [*map(self.visit_constant, parts(node))])
            )
        if not isinstance(node.data, Repeated):
            return tree.Construct(node.type, [self.visit_constant(each) for each in parts(node)])
        key = (node.type, _spelled(node.data))
        return self.module.call(self.helper(key, lambda: self._filler(node)))

    def _filler(self, node: Constant) -> Signature:
        type = indexable(node.type)
        result, element = local("result", type), self.visit_constant(Constant(type.element, node.data.element))
        body: list[Statement] = [
            declare(result),
            counting(type.length, lambda index: assign(part(result, index), element)),
            returning(result),
        ]
        return self.module.define(f"default_{type_word(node.type)}", [], node.type, body)

    def visit_extract(self, node: tree.Extract) -> Value:
        base = node.base
        if not isinstance(base, Constant) or not isinstance(base.type, Array) or not _is_finite(base.data):
            return super().visit_extract(node)
        if self._is_long(base):
            return super().visit_extract(node)
        key = (base.type, _spelled(base.data))
        if key not in self._tables:
            written = re.match(r"(?:\w+\.)*([A-Za-z_]\w*)(?:\[[^(]|$)", node.span.spelling)
            name = written[1] if written and written[1] != "array" else "table"
            self._tables[key] = Variable(name, base.type, NOWHERE, "private", "readonly", initial=base.data)
        return tree.part(tree.whole(self._tables[key]), self.step(node.step), node.span)

    def visit_declare(self, node: tree.Declare) -> Body:
        is_literal = isinstance(node.value, Constant) and not self._is_long(node.value)
        return [node] if is_literal else super().visit_declare(node)
