"""Give names to the constants that are too large to spell out where they are used.

Folding puts an array wherever its name stood, and a default may have millions of elements.

    array(1, 4, 6)[i]  ->  Kernel[i], after const Kernel = array(1, 4, 6);
    let bins: array[u32, 256];  ->  let bins = default_array_u32_256();

A table is a private, read-only variable. What can be no table is built by a function. Afterwards every private variable
starts at a constant that can be spelled out; any other is assigned as the entry point starts. Runs before
`hoist_side_effects`.
"""

from __future__ import annotations

import math
import re
from collections.abc import Hashable
from functools import partial

from shaderlang.ir import tree
from shaderlang.ir.analysis.inventory import inventory
from shaderlang.ir.build import NOWHERE, assign, counting, declare, local, part, parts, returning, type_word
from shaderlang.ir.evaluate.arithmetic import exact_text
from shaderlang.ir.tree import Body, Constant, Function, Place, Signature, Value, Variable
from shaderlang.ir.types import Array, Data, Repeated, Struct, Type
from shaderlang.passes.module import Module
from shaderlang.passes.rewriters import ModuleRewriter

_MOST_REPEATS = 8
#: A constant of more scalars, vectors and matrices than these is spelled only once.
_MOST_LEAVES = 128


def name_constants(module: Module, spells_zero: bool, builds_in_place: bool = True) -> None:
    """`spells_zero`: the target has a word for the zero of any type.

    `builds_in_place`: it has struct literals. One that has none can still declare a struct as zero in one word.
    """
    _Constants(module, spells_zero, builds_in_place).name_all()


class _Content:
    """What a constant is made of. Constants with the same type and bits have the very same."""

    def __init__(self, leaves: int, is_finite: bool, is_built: bool) -> None:
        #: How many scalars, vectors and matrices its spelling has.
        self.leaves = leaves
        self.is_finite = is_finite
        #: Whether to spell it would repeat a part more often than one would write it, so that code must build it.
        self.is_built = is_built

    @property
    def is_literal(self) -> bool:
        """Whether it can be the initialiser of a variable outside functions."""
        return self.is_finite and not self.is_built


class _Contents:
    """Parts of constants are shared, and may be far more than their source. So each is looked at once."""

    def __init__(self, module: Module, spells_zero: bool) -> None:
        self._spells_zero = spells_zero
        self._by_value: dict[Hashable, _Content] = module.kept.table((_Contents, spells_zero))
        #: By the type and the identity of the data, which the entry keeps alive.
        self._by_identity: dict[tuple[Type, int], tuple[Data, _Content]] = {}

    def of(self, type: Type, data: Data) -> _Content:
        identity = type, id(data)
        if identity not in self._by_identity:
            value, content = self._described(type, data)
            self._by_identity[identity] = data, self._by_value.setdefault((type, value), content)
        return self._by_identity[identity][1]

    def _described(self, type: Type, data: Data) -> tuple[Hashable, _Content]:
        if self._spells_zero and data is type.zero and not type.scalar:
            return None, _Content(1, True, False)
        if isinstance(type, Array) and isinstance(data, Repeated):
            element = self.of(type.element, data.element)
            leaves, is_nested = element.leaves * type.length, isinstance(type.element, Array)
            is_built = type.length > _MOST_REPEATS or is_nested or element.is_built or leaves > _MOST_LEAVES
            return element, _Content(leaves, element.is_finite, is_built)
        leaf = type.element if isinstance(type, Array) else type
        if leaf.scalar:
            numbers = _numbers(data)
            leaves = 1 if leaf is type else len(data)
            return " ".join(map(exact_text, numbers)), _Content(leaves, all(map(math.isfinite, numbers)), False)
        pieces = parts(Constant(type, data))
        inner = tuple([self.of(each.type, each.data) for each in pieces])
        # Large parts that are structs or twins may double at each level, with one more line of source.
        large = [(each.type, content) for each, content in zip(pieces, inner) if content.leaves > _MOST_LEAVES]
        may_double = len(set(large)) < len(large) or any(isinstance(each, Struct) for each, _ in large)
        leaves, is_built = sum([each.leaves for each in inner]), may_double or any(each.is_built for each in inner)
        return inner, _Content(max(leaves, 1), all(each.is_finite for each in inner), is_built)


def _numbers(data: Data) -> list[Data]:
    return [number for each in data for number in _numbers(each)] if isinstance(data, (tuple, Repeated)) else [data]


def _undefined(variable: Variable) -> Variable:
    return Variable(variable.name, variable.type, variable.span, variable.space)


class _Constants(ModuleRewriter):
    def __init__(self, module: Module, spells_zero: bool, builds_in_place: bool) -> None:
        super().__init__(module)
        self._arguments = spells_zero, builds_in_place
        self._builds_in_place = builds_in_place
        self._contents = _Contents(module, spells_zero)
        self._tables: dict[_Content, Variable] = {}
        #: By function: the tables that it indexes, as it would name them.
        self._indexed: dict[Function, list[tuple[_Content, Variable]]] = module.kept.table((_Constants, spells_zero))
        #: Private variables that start undefined now, by what they were.
        self._late: dict[Variable, Variable] = {}

    def name_all(self) -> None:
        module = self.module
        for each in module.globals():
            if each.space == "private" and each.initial is not None:
                if not self._contents.of(each.type, each.initial).is_literal:
                    self._late[each] = module.kept.get(_undefined, each, partial(_undefined, each))
        used = module.globals_by_function() if self._late else {}
        self.run_keeping(*self._arguments)
        for signature in module.starts() if self._late else ():
            starts = [
                assign(tree.whole(self._late[each]), self.visit_constant(Constant(each.type, each.initial)))
                for each in used[signature]
                if each in self._late
            ]
            if starts:
                module.add(Function(signature, [*starts, *module.functions[signature].body]))

    def context(self, function: Function) -> Hashable:
        """Its late variables, and its tables. A table has the name that its first use in the module gives it."""
        if not self._late and not function.summary.indexes_constant:
            return None
        if function not in self._indexed:
            found = map(self._table_in, inventory(function).extracts)
            self._indexed[function] = list(dict.fromkeys(filter(None, found)))
        tables = [self._tables.setdefault(content, table) for content, table in self._indexed[function]]
        return *tables, *map(self._late.get, function.summary.globals)

    def _table_in(self, node: tree.Extract) -> tuple[_Content, Variable] | None:
        base = node.base
        if not isinstance(base, Constant) or not isinstance(base.type, Array) or not self._content(base).is_literal:
            return None
        written = re.match(r"(?:\w+\.)*([A-Za-z_]\w*)(?:\[[^(]|$)", node.span.spelling)
        return self._content(base), self._table(written[1] if written and written[1] != "array" else "table", base)

    def _table(self, name: str, node: Constant) -> Variable:
        make = partial(Variable, name, node.type, NOWHERE, "private", "readonly", initial=node.data)
        return self.module.kept.get(_Content, (name, self._content(node)), make)

    def _content(self, node: Constant) -> _Content:
        return self._contents.of(node.type, node.data)

    def _is_short(self, node: Constant) -> bool:
        """Whether it can be spelled out at each use."""
        content = self._content(node)
        return not content.is_built and content.leaves <= _MOST_LEAVES

    def concerns(self, function: Function) -> bool:
        summary, aggregates = function.summary, inventory(function).aggregates
        if summary.indexes_constant or not self._late.keys().isdisjoint(summary.globals):
            return True
        return not all(self._builds_in_place and self._is_short(each) for each in aggregates)

    def place(self, node: Place) -> Place:
        node = super().place(node)
        return node.moved(self._late[node.root]) if node.root in self._late else node

    def visit_constant(self, node: Constant) -> Value:
        if node.type.scalar:
            return node
        if self._is_short(node):
            return node if self._builds_in_place else self._constructed(node)
        content = self._content(node)
        if content.is_literal and isinstance(node.type, Array):
            return tree.whole(self._table("table", node))
        if content.is_built and not isinstance(node.data, Repeated) and self._is_few_calls(node):
            return self._constructed(node)
        return self.module.call(self.helper(content, partial(self._builder, node)))

    def _is_few_calls(self, node: Constant) -> bool:
        """Whether it is short once its arrays of one element are built by functions."""
        waiting, room = [node], _MOST_LEAVES
        while waiting and room >= 0:
            each, room = waiting.pop(), room - 1
            if not (each.type.scalar or isinstance(each.data, Repeated)):
                waiting += parts(each)
        return room >= 0

    def _constructed(self, node: Constant) -> Value:
        return tree.Construct(node.type, [self.visit_constant(each) for each in parts(node)])

    def _builder(self, node: Constant) -> Signature:
        type = node.type
        body: Body
        if isinstance(type, Array) and isinstance(node.data, Repeated):
            result, element = local("result", type), self.visit_constant(Constant(type.element, node.data.element))
            fill = counting(type.length, lambda index: assign(part(result, index), element))
            body = [declare(result), fill, returning(result)]
        else:
            body = [returning(self._constructed(node))]
        return self.module.define(f"default_{type_word(type)}", [], type, body)

    def visit_extract(self, node: tree.Extract) -> Value:
        table = self._tables.get(self._content(node.base)) if isinstance(node.base, Constant) else None
        if table is None:
            return super().visit_extract(node)
        return tree.part(tree.whole(table), self.step(node.step), node.span)

    def visit_declare(self, node: tree.Declare) -> Body:
        value = node.value
        stays = isinstance(value, Constant) and (value.type.scalar or self._is_short(value) or self._is_cleared(value))
        return [node] if stays else super().visit_declare(node)

    def _is_cleared(self, node: Constant) -> bool:
        is_zero_struct = isinstance(node.type, Struct) and node.data is node.type.zero
        return is_zero_struct and not self._builds_in_place and not self._content(node).is_built
