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
from functools import partial
from typing import TypeAlias

from shaderlang.ir import tree
from shaderlang.ir.build import NOWHERE, assign, counting, declare, local, part, parts, returning, type_word
from shaderlang.ir.evaluate.arithmetic import exact_text
from shaderlang.ir.tree import Body, Constant, Function, Place, Signature, Statement, Value, Variable
from shaderlang.ir.types import Array, Data, Repeated, Struct, Type, indexable
from shaderlang.passes.inventory import inventory
from shaderlang.passes.module import Module, ModuleRewriter

_MOST_REPEATS = 8

_TableKey: TypeAlias = tuple[Type, str]


def name_constants(module: Module, spells_zero: bool, builds_in_place: bool = True) -> None:
    """`spells_zero`: the target has a word for the zero of any type. `builds_in_place`: it has struct literals."""
    _Constants(module, spells_zero, builds_in_place).name_all()


def _undefined(variable: Variable) -> Variable:
    return Variable(variable.name, variable.type, variable.span, variable.space)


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
        self._tables: dict[_TableKey, Variable] = {}
        #: By the type and the identity of the data, which every mention of a named constant shares.
        self._table_keys: dict[tuple[Type, int], _TableKey | None] = {}
        #: Private variables that start undefined now, by what they were.
        self._late: dict[Variable, Variable] = {}

    def name_all(self) -> None:
        for variable in self.module.globals():
            start = Constant(variable.type, variable.initial)
            if variable.space == "private" and start.data is not None:
                if self._is_long(start) or not _is_finite(start.data):
                    self._late[variable] = self.module.kept.get(_undefined, variable, partial(_undefined, variable))
        used = self.module.globals_by_function() if self._late else {}
        self.run_keeping(self._spells_zero, self._builds_in_place)
        for signature in self.module.starts() if self._late else ():
            starts = [
                assign(tree.whole(self._late[each]), self.visit_constant(Constant(each.type, each.initial)))
                for each in used[signature]
                if each in self._late
            ]
            if starts:
                self.module.add(Function(signature, [*starts, *self.module.functions[signature].body]))

    def context(self, function: Function) -> Hashable:
        """Its late variables, and its tables. A table has the name that its first use in the module gives it."""
        summary = function.summary
        if not self._late and not summary.indexes_constant:
            return None
        uses = self.module.kept.get((_Constants, self._spells_zero, "tables"), function, lambda: self._uses(function))
        for key, table in uses:
            self._tables.setdefault(key, table)
        return *[self._tables[key] for key, _ in uses], *map(self._late.get, summary.globals)

    def _uses(self, function: Function) -> list[tuple[_TableKey, Variable]]:
        """The tables that a function indexes, as it would name them."""
        found = []
        for node in inventory(function).extracts:
            if isinstance(base := node.base, Constant) and (key := self._table_key(base)):
                written = re.match(r"(?:\w+\.)*([A-Za-z_]\w*)(?:\[[^(]|$)", node.span.spelling)
                name = written[1] if written and written[1] != "array" else "table"
                table = Variable(name, base.type, NOWHERE, "private", "readonly", initial=base.data)
                found.append((key, self.module.kept.table("tables").setdefault((name, key), table)))
        return found

    def _table_key(self, node: Constant) -> _TableKey | None:
        """`None` for a constant that can be no table."""
        identity = node.type, id(node.data)
        if identity not in self._table_keys:
            is_table = isinstance(node.type, Array) and _is_finite(node.data) and not self._is_long(node)
            self._table_keys[identity] = (node.type, _spelled(node.data)) if is_table else None
        return self._table_keys[identity]

    def concerns(self, function: Function) -> bool:
        return bool(inventory(function).aggregates) or not self._late.keys().isdisjoint(function.summary.globals)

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
        key = self._table_key(node.base) if isinstance(node.base, Constant) else None
        if key is None:
            return super().visit_extract(node)
        return tree.part(tree.whole(self._tables[key]), self.step(node.step), node.span)

    def visit_declare(self, node: tree.Declare) -> Body:
        is_literal = isinstance(node.value, Constant) and not self._is_long(node.value)
        return [node] if is_literal else super().visit_declare(node)
