"""What each name stands for, on each side of the conditionals.

A name may have several meanings, each under a condition. Where they differ in a way that matters, the lookup raises
`Fork`, and the statement or declaration is checked again for each side.
"""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager

from shaderlang.glsl.ir.symbols import BlockMember, Candidates, Function, Module, Symbol, Unusable, Variable
from shaderlang.glsl.ir.types import Array, is_same
from shaderlang.glsl.preprocess.conditions import ALWAYS, NEVER, Condition
from shaderlang.glsl.preprocess.environment import pasting
from shaderlang.glsl.preprocess.stream import Unit
from shaderlang.glsl.problems import Retry, invalid


class Fork(Exception):
    def __init__(self, condition: Condition) -> None:
        self.condition = condition


class Globals:
    """The top-level names of a module, and through it those of the files that include it."""

    def __init__(self, module: Module, includer: Globals | None) -> None:
        self.module = module
        self.includer = includer

    def candidates(self, name: str) -> Candidates:
        module = self.module
        if self.includer and name not in module.questions:
            module.questions[name] = self.includer.candidates(name)
        own, outer = module.names.get(name, ()), module.questions.get(name, ())
        return _merged(own, outer) if own and outer else own or outer

    def included(self, unit: Unit) -> Module | None:
        """The module that this entry file has made of a header so far."""
        module = self.module
        if unit in module.included or not self.includer:
            return module.included.get(unit)
        return module.found_included.setdefault(unit, self.includer.included(unit))

    def agrees_with(self, header: Module) -> bool:
        """Whether an earlier checking of a header holds here."""
        return all(self.included(unit) is module for unit, module in header.found_included.items()) and all(
            self.candidates(name) == answer for name, answer in header.questions.items()
        )

    def add(self, name: str, symbol: Symbol, condition: Condition) -> None:
        self.module.names[name] = _merged(self.module.names.get(name, ()), ((condition, symbol),))

    def adopt(self, header: Module, condition: Condition) -> None:
        names = self.module.names
        self.module.lost |= header.lost & condition
        self.module.included |= {**header.included, header.unit: header}
        for name, candidates in header.names.items():
            if not condition.is_always:
                candidates = tuple([(where & condition, symbol) for where, symbol in candidates])
            names[name] = _merged(names[name], candidates) if name in names else candidates

    def require(self, symbol: Symbol) -> None:
        """A module cannot import the file that includes it."""
        if symbol.module and symbol.module is not self.module and symbol.module.is_open and self.includer:
            raise Retry(pasting(self.module.path))


def _merged(first: Candidates, second: Candidates) -> Candidates:
    conditions: dict[Symbol, Condition] = {}
    for where, symbol in (*first, *second):
        conditions[symbol] = conditions.get(symbol, NEVER) | where
    return tuple([(where, symbol) for symbol, where in conditions.items()])


class Scopes:
    def __init__(self, globals: Globals, assumption: Condition = ALWAYS) -> None:
        self.globals = globals
        #: What holds on the side that is being checked.
        self.assumption = assumption
        self.locals: list[dict[str, Candidates]] = []
        #: One object for each side that is open, and for each local the one that declares it.
        self._sides: list[object] = [None]
        self._declaring_sides: dict[Symbol, object] = {}

    @contextmanager
    def block(self) -> Iterator[None]:
        self.locals.append({})
        try:
            yield
        finally:
            self.locals.pop()

    @contextmanager
    def side(self, condition: Condition) -> Iterator[None]:
        outer = self.assumption
        self.assumption &= condition
        self._sides.append(object())
        try:
            yield
        finally:
            self.assumption = outer
            self._sides.pop()

    def is_local(self, name: str) -> bool:
        return any(name in scope for scope in self.locals)

    def candidates(self, name: str) -> list[tuple[Condition, Symbol]]:
        """The meanings that a name can have here, the innermost first."""
        found: list[tuple[Condition, Symbol]] = []
        rest = self.assumption
        for scope in reversed(self.locals):
            for where, symbol in scope.get(name, ()):
                if rest.meets(where):
                    found.append((where, symbol))
                    rest &= ~where
                    if rest.is_never:
                        return found
        return found + [each for each in self.globals.candidates(name) if rest.meets(each[0])]

    def find(self, name: str) -> tuple[Symbol | None, bool]:
        """The meaning of a name, and whether it stands for others that are spelled and typed alike."""
        found = self.candidates(name)
        if not found:
            return None, False
        where, symbol = found[0]
        if len(found) > 1 and not self.assumption.implies(where):
            if not all(_are_alike(symbol, other) for _, other in found[1:]):
                raise Fork(where)
        elif len(found) > 1:
            del found[1:]
        if isinstance(symbol, Unusable):
            raise symbol.problem
        self.globals.require(symbol)
        if isinstance(symbol, Variable) and self._declaring_sides.get(symbol) not in self._sides:
            symbol.outlives_side = True
        return symbol, len(found) > 1

    def declare(self, symbol: Symbol) -> None:
        """At the top level, or a local that is no variable."""
        table = self.locals[-1] if self.locals else self.globals.module.names
        for where, other in table.get(symbol.name, ()):
            if self.assumption.implies(where) and not (isinstance(symbol, Function) and isinstance(other, Function)):
                raise invalid(f"`{symbol.name}` is declared twice", symbol.at)
        table[symbol.name] = (*table.get(symbol.name, ()), (self.assumption, symbol))

    def declare_local(self, variable: Variable) -> Variable:
        """Gives the variable of another side, if that has the same name and type."""
        scope = self.locals[-1]
        earlier = scope.get(variable.name, ())
        twin = next((other for _, other in earlier if _are_twins(other, variable)), None)
        if any(self.assumption.implies(where) for where, _ in earlier):
            raise invalid(f"`{variable.name}` is declared twice", variable.at)
        if not isinstance(twin, Variable):
            # What only an includer declares does not count, or a module would differ by who includes it.
            tables = [*reversed(self.locals), self.globals.module.names]
            outer = [each for table in tables for each in table.get(variable.name, ())]
            variable.hides = next((symbol for where, symbol in outer if self.assumption.meets(where)), None)
            if isinstance(variable.hides, Variable) and variable.hides.module is None:
                variable.hides.is_hidden = True
            for _, other in earlier:
                if isinstance(other, Variable):
                    variable.is_pinned = other.is_pinned = True
            twin = variable
        else:
            twin.value = None
        scope[variable.name] = _merged(earlier, ((self.assumption, twin),))
        self._declaring_sides[twin] = self._sides[-1]
        return twin


def _are_twins(first: Symbol, second: Variable) -> bool:
    if not isinstance(first, Variable) or isinstance(first.type, Array) or first.type != second.type:
        return False
    return first.storage is second.storage and first.qualifiers.words == second.qualifiers.words


def _are_alike(first: Symbol, second: Symbol) -> bool:
    if first.module is None or first.module is not second.module:
        return False
    if isinstance(first, BlockMember) and isinstance(second, BlockMember):
        return first.block is second.block and is_same(first.field.type, second.field.type)
    if isinstance(first, Variable) and isinstance(second, Variable):
        return first.storage is second.storage and is_same(first.type, second.type) and not first.moved
    return isinstance(first, Function) and isinstance(second, Function)
