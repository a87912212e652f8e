"""The names of the result. GLSL's stay, unless SL reserves them or they would hide something that it needs."""

from __future__ import annotations

import re
from collections.abc import Container, Iterable
from itertools import chain, count

from shaderlang.check.predeclared import PREDECLARED
from shaderlang.glsl.check.intrinsics import handler_of
from shaderlang.glsl.ir import tree
from shaderlang.glsl.ir.symbols import Function, Key, Module, Storage, Struct, Symbol, Variable
from shaderlang.glsl.ir.types import VOID
from shaderlang.glsl.preprocess.macros import Macro
from shaderlang.ir.types import IMAGE_FORMATS
from shaderlang.syntax.words import RESERVED_WORDS

_NEVER_WRITTEN = {*"saturate nmin nmax nclamp assert assert_eq assert_near block Float Integer Number".split()}
#: The predeclared names that the result may use where the GLSL does not. Any other is hidden there as it is in GLSL.
_NEEDED = {name for name in PREDECLARED if not handler_of(name)} - _NEVER_WRITTEN | {"all", "any", "transpose"}
_NOT_FOR_GLOBALS = frozenset([*RESERVED_WORDS, *_NEEDED, "self", "Self", "_"])
_NOT_FOR_LOCALS = _NOT_FOR_GLOBALS - {*IMAGE_FORMATS, "stream"}


def fresh(name: str, *taken: Container[str]) -> str:
    stem = f"{name}_" if name[-1].isdigit() else name
    candidates = chain([name], (f"{stem}{number}" for number in count(2)))
    return next(each for each in candidates if not any(each in names for names in taken))


def field_name(name: str) -> str:
    return f"{name}_" if name in RESERVED_WORDS else name


def global_name(name: str) -> str:
    return f"{name}_" if name in _NOT_FOR_GLOBALS else name


def is_module_name(name: str) -> bool:
    return re.fullmatch(r"[A-Za-z_]\w*", name, re.ASCII) is not None and name not in RESERVED_WORDS


class ModuleNames:
    """The top-level names of a module. Its own depend on nothing outside it."""

    def __init__(self, module: Module) -> None:
        self.by_key: dict[Key, str] = {}
        #: The names that are not those of variables, which no local may hide.
        self.fixed: set[str] = set()
        self.functions: set[str] = set()
        self.taken: set[str] = set()
        #: What it takes from headers that only its includer includes. The checker has not noted that a local hides one.
        self.borrowed = {name for name, found in module.questions.items() if found and name not in module.names}
        symbols: list[Symbol] = []
        for declaration in module.declarations:
            subject = declaration.subject
            if isinstance(subject, Macro):
                subject = Function(subject.at, subject.name, module, (), VOID)
            symbols += [subject] if isinstance(subject, Symbol) else []
        called = _called_builtins(module) if any(handler_of(each.name) for each in symbols) else set()
        wanted = {each.name for each in symbols}
        for symbol in sorted(symbols, key=_rank):
            if symbol.key not in self.by_key:
                name = symbol.name
                if name in _NOT_FOR_GLOBALS or name in called or name in self.taken:
                    suffix = {1: "Block", 2: "Data"}.get(_rank(symbol), "_")
                    name = fresh(name + suffix, self.taken, wanted)
                self.by_key[symbol.key] = name
                self.taken.add(name)
            if isinstance(symbol, Function):
                self.functions.add(self.by_key[symbol.key])
            if not isinstance(symbol, Variable) or symbol.storage in (Storage.CONSTANT, Storage.SPECIALIZATION):
                self.fixed.add(self.by_key[symbol.key])


def _rank(symbol: Symbol) -> int:
    """Which gives way where two want one name: a block, then a name that we made up, then a function's struct."""
    if isinstance(symbol, Struct):
        return 3 if symbol.is_local else int(symbol.qualifiers is not None)
    return 2 * (isinstance(symbol, Variable) and symbol.is_made_up)


def _called_builtins(module: Module) -> set[str]:
    """A name of the module hides SL's function throughout, and GLSL's only in part."""
    values = [
        each.subject.value for each in module.declarations if isinstance(each.subject, Variable) and each.subject.value
    ]
    bodies = [
        statement
        for each in module.declarations
        if isinstance(each.subject, Function)
        for statement in each.subject.body or ()
    ]
    parts = [*tree.parts_of(*values), *tree.values_in(bodies)]
    return {name for each in parts if isinstance(each, tree.Intrinsic) for name in each.called}


def local_names(
    variables: Iterable[Variable], unavailable: Container[str], named: Container[str]
) -> dict[Variable, str]:
    """No local may have an `unavailable` name. One that we make up avoids those that the function has `named` too."""
    variables = list(dict.fromkeys(variables))
    taken = {each.name for each in variables if not each.is_made_up}
    names: dict[Variable, str] = {}
    for variable in variables:
        name, hidden = variable.name, variable.hides
        # A constant neither hides a name nor is hidden.
        hides_constant = isinstance(hidden, Variable) and Storage.CONSTANT in (hidden.storage, variable.storage)
        if variable.is_made_up:
            name = fresh(name, taken, unavailable, named, _NOT_FOR_LOCALS)
        elif name in _NOT_FOR_LOCALS or name in unavailable or hides_constant:
            name = fresh(
                f"{name}_",
                taken if hides_constant else taken - {names[each] for each in names if each.name == name},
                unavailable,
                named,
            )
        names[variable] = name
        taken.add(name)
    return names
