"""What the printers of one module share: how it spells each name, and so what it must import and declare."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Mapping, Set
from functools import cache
from typing import TYPE_CHECKING

import attrs

from shaderlang.glsl.casing import upper_camel
from shaderlang.glsl.ir.effects import Effects
from shaderlang.glsl.ir.symbols import Function, Import, Key, Module, Symbol, Variable
from shaderlang.glsl.preprocess.conditions import ALWAYS, NEVER, Condition
from shaderlang.glsl.preprocess.macros import Macro, Options
from shaderlang.glsl.problems import Problem, invalid
from shaderlang.glsl.program.entries import Entry
from shaderlang.glsl.program.facts import Facts
from shaderlang.glsl.program.numbers import Numbers
from shaderlang.glsl.write.names import ModuleNames, fresh, global_name

if TYPE_CHECKING:
    from shaderlang.glsl.write.interface import Interface

#: Each builtin that a header reads has a module here, with one variable that the entry point sets.
BUILTINS_PACKAGE = "Builtins"


@attrs.define(eq=False)
class Written:
    """A module as SL, not yet formatted."""

    lines: list[str] = attrs.Factory(list)
    #: Each `const_assert` that it has for what could not be converted, with its condition and its function.
    failures: list[tuple[Condition, Problem, Function | None]] = attrs.Factory(list)
    #: The declarations that are left out, since nothing here uses them.
    left_out: list[Problem] = attrs.Factory(list)
    options: set[str] = attrs.Factory(set)
    #: The text of each module of `BUILTINS_PACKAGE` that it imports.
    builtin_modules: dict[str, str] = attrs.Factory(dict)


@attrs.frozen
class Project:
    """What is known of all the files of an import."""

    facts: Facts
    numbers: Numbers
    options: Options
    effects: Effects
    macro_functions: Callable[[Macro], list[Function]]
    #: These two go by a module's real path.
    unused_macros: Callable[[str], list[str]]
    module_names: Mapping[str, str]
    names_of: Callable[[Module], ModuleNames] = attrs.Factory(lambda: cache(ModuleNames))


class Context:
    def __init__(
        self, project: Project, entry: Entry, module: Module, earlier: Mapping[Module, Written], flat: Set[Key]
    ) -> None:
        self.project = project
        self.entry = entry
        self.module = module
        self.is_header = module is not entry.module
        #: The functions that sample without derivatives.
        self.flat = flat
        self.written = Written()
        self.names = project.names_of(module)
        self.interface: Interface | None = None
        #: The names that the module gains, beside those of its declarations.
        self.added: set[str] = set()
        #: Those of them that are variables, which a local may hide.
        self.variables: set[str] = set()
        #: By module, the names that are imported one by one, each with its name here.
        self.imports: defaultdict[str, dict[str, str]] = defaultdict(dict)
        #: The name here of each module that is imported as a whole.
        self.module_aliases: dict[str, str] = {}
        #: The options that it must declare, and the `spirv` functions.
        self.new_options: dict[str, Macro] = {}
        self.instructions: dict[str, str] = {}
        self._earlier = earlier
        self._visible = _visible_from(module, {})
        self._spellings: dict[object, str] = {}

    def new_name(self, name: str) -> str:
        others = [self.project.names_of(each).taken for each in self._visible]
        name = fresh(global_name(name), self.names.taken, self.added, *others)
        self.added.add(name)
        return name

    def instruction_name(self, attributes: str, result: str) -> str:
        """Those that differ in their parameters alone are overloads."""
        opcode = attributes.split('"')[1]
        if (opcode, result) not in self._spellings:
            self._spellings[opcode, result] = self.new_name(opcode.removeprefix("Op"))
        return self._spellings[opcode, result]

    def symbol(self, symbol: Symbol) -> str:
        """Of a top-level declaration."""
        assert symbol.module
        if symbol.key not in self._spellings:
            home = self.entry.by_path[symbol.module.path]
            if (name := self.project.names_of(home).by_key.get(symbol.key)) is None:
                raise invalid(f"`{symbol.name}` is declared, but never defined", symbol.at)
            is_set = home is self.module and self.sets(symbol.name) and self.gives(symbol.name)
            self._spellings[symbol.key] = (
                self._option(symbol.name) if is_set else self._reach(name, home, isinstance(symbol, Function))
            )
        return self._spellings[symbol.key]

    def macro(self, macro: Macro) -> str:
        """Of an option, or of a constant that a condition names."""
        if not macro.is_option:
            return self.symbol(Symbol(macro.at, macro.name, self.entry.by_path[macro.home]))
        if macro.name not in self._spellings:
            self._spellings[macro.name] = self._option(macro.name, macro)
        return self._spellings[macro.name]

    def sets(self, name: str) -> bool:
        """Whether this file sets that option of a module."""
        return (
            not self.is_header
            and name in self.entry.module.settings
            and any(name in each.options for each in self._earlier.values())
        )

    def gives(self, name: str) -> bool:
        """Whether the macro of that setting is this file's own, and not a header's."""
        return self.module.settings[name].home == self.module.path

    def builtin(self, variable: Variable, type: str) -> str:
        """Of an input that a header reads."""
        if variable not in self._spellings:
            module = f"{BUILTINS_PACKAGE}.{upper_camel(variable.name)}"
            comment = "// The entry point sets this for the modules that read it."
            self.written.builtin_modules[module] = f"{comment}\n[export] let {variable.name}: {type};\n"
            self._spellings[variable] = self.imports[module][variable.name] = self.new_name(variable.name)
        return self._spellings[variable]

    def _option(self, name: str, macro: Macro | None = None) -> str:
        spelling = global_name(name)
        own = [each.subject for each in self.module.declarations if isinstance(each.subject, Macro)]
        if any(each.is_option and each.name == name for each in own):
            return spelling
        declaring = [module for module, written in self._earlier.items() if name in written.options]
        always = [each for each in declaring if self._visible.get(each, NEVER).is_always]
        home = self.entry.by_path.get(macro.home) if macro else None
        source = always[0] if always else home or (declaring[0] if self.sets(name) else None)
        if source is None and macro:
            self.new_options[name] = macro
            self.added.add(spelling)
        elif source and (not always or sum(each in self._visible for each in declaring) > 1):
            self._import(spelling, source)
        return spelling

    def _import(self, name: str, home: Module) -> None:
        self.imports[self.project.module_names[home.path]][name] = name
        self.added.add(name)

    def _reach(self, name: str, home: Module, is_function: bool) -> str:
        if home is self.module:
            return name
        where = self._visible.get(home)
        names_of = self.project.names_of
        others = [each for each, condition in self._visible.items() if condition.meets(where or ALWAYS)]
        others = [each for each in others if each is not home]
        rivals = [each for each in others if name in names_of(each).taken or name in self._earlier[each].options]
        are_overloads = is_function and all(name in names_of(each).functions for each in rivals)
        is_hidden = name in self.names.taken or name in self.added
        if where and not is_hidden and (are_overloads or not rivals):
            return name
        if not is_hidden and not (is_function and (rivals or self._has_overloads_elsewhere(name, home))):
            self._import(name, home)
            return name
        path = self.project.module_names[home.path]
        if path not in self.module_aliases:
            self.module_aliases[path] = self.new_name(path.rpartition(".")[2])
        return f"{self.module_aliases[path]}.{name}"

    def _has_overloads_elsewhere(self, name: str, home: Module) -> bool:
        return any(
            symbol.module and symbol.module.path != home.path for _, symbol in self.module.questions.get(name, ())
        )


def _visible_from(module: Module, known: dict[Module, dict[Module, Condition]]) -> dict[Module, Condition]:
    """A header passes on what it imports, as its `#include`s did."""
    if module not in known:
        visible: dict[Module, Condition] = {}
        for each in module.declarations:
            if isinstance(each.subject, Import):
                for other, where in {**_visible_from(each.subject.module, known), each.subject.module: ALWAYS}.items():
                    visible[other] = visible.get(other, NEVER) | (where & each.condition)
        known[module] = visible
    return known[module]
