"""An entry file with its modules, and what its entry point reaches in each variant."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property
from typing import TypeAlias

import attrs

from shaderlang.glsl.ir import tree
from shaderlang.glsl.ir.constants import is_constant
from shaderlang.glsl.ir.symbols import Declaration, Function, Import, Module, Storage, Variable
from shaderlang.glsl.preprocess.conditions import ALWAYS, NEVER, Condition
from shaderlang.glsl.preprocess.formulas import value_of

#: Where each function is called, each variable that is no local is named, and each word of a template is used.
Uses: TypeAlias = dict[Function | Variable | str, Condition]

#: What the entry point of some stages is given, and passes on to the helpers that need it.
HANDLES = ("stream", "mesh")


class UseFinder:
    """Keeps what each function uses directly."""

    def __init__(self) -> None:
        self._uses: dict[Function, Uses] = {}

    def of(self, function: Function) -> Uses:
        if function not in self._uses:
            self._uses[function] = uses_in(function.body or ())
        return self._uses[function]


def uses_in(body: tree.Body) -> Uses:
    uses: defaultdict[Function | Variable | str, Condition] = defaultdict(lambda: NEVER)
    waiting = [(ALWAYS, statement) for statement in reversed(body)]
    while waiting:
        where, statement = waiting.pop()
        if isinstance(statement, tree.Conditional):
            for test, side in ((~statement.condition, statement.otherwise), (statement.condition, statement.then)):
                waiting += [(where & test, each) for each in reversed(side)]
            continue
        waiting += [(where, each) for each in reversed(tree.own_statements(statement))]
        for part in tree.parts_of(*tree.own_values(statement)):
            if isinstance(part, tree.Reference) and (part.variable.module or part.variable.builtin):
                uses[part.variable] |= where
            elif isinstance(part, tree.Call):
                for function in part.function.family:
                    uses[function] |= where
            elif isinstance(part, tree.Intrinsic):
                for word in HANDLES:
                    if f"{{{word}}}" in part.template:
                        uses[word] |= where
    return dict(uses)


def has_run_time_value(variable: Variable) -> bool:
    return variable.storage is Storage.GLOBAL and variable.value is not None and not is_constant(variable.value)


@attrs.define(eq=False, slots=False)
class Entry:
    module: Module
    stage: str
    finder: UseFinder
    #: All that the entry point uses, through calls too.
    reach: Uses = attrs.field(init=False)

    def __attrs_post_init__(self) -> None:
        self.reach = self.reached_from({**uses_in(self.start), **dict.fromkeys(self.mains, ALWAYS)})

    def holds(self, condition: Condition) -> bool:
        """In the variant that no `-D` changes."""
        return bool(value_of(condition.formula, self.module.settings))

    @cached_property
    def modules(self) -> dict[Module, Condition]:
        """Each after those that it includes, with where it is included."""
        ordered = [*_in_order(self.module, set()), self.module]
        where = dict.fromkeys(ordered, NEVER) | {self.module: ALWAYS}
        for module in reversed(ordered):
            for each in module.declarations:
                if isinstance(each.subject, Import):
                    where[each.subject.module] |= where[module] & each.condition
        return where

    @cached_property
    def by_path(self) -> dict[str, Module]:
        return {module.path: module for module in self.modules}

    @cached_property
    def declarations(self) -> list[Declaration]:
        """Those of all its files, in the order in which GLSL reads them, each with its whole condition."""
        found: list[Declaration] = []
        seen = {self.module}

        def read(module: Module) -> None:
            outer = self.modules[module]
            for each in module.declarations:
                if not isinstance(each.subject, Import):
                    found.append(each if outer.is_always else attrs.evolve(each, condition=each.condition & outer))
                elif each.subject.module not in seen:
                    seen.add(each.subject.module)
                    read(each.subject.module)

        read(self.module)
        return found

    def variables(self, *storages: Storage) -> list[tuple[Condition, Variable]]:
        subjects = [(each.condition, each.subject) for each in self.declarations]
        return [(where, each) for where, each in subjects if isinstance(each, Variable) and each.storage in storages]

    @cached_property
    def functions(self) -> dict[Function, Condition]:
        return {each.subject: each.condition for each in self.declarations if isinstance(each.subject, Function)}

    @cached_property
    def mains(self) -> list[Function]:
        return [each for each in self.functions if each.name == "main"]

    @cached_property
    def start(self) -> list[tree.Statement]:
        """Gives the globals the first values that are no constants."""
        statements: list[tree.Statement] = []
        for where, variable in self.variables(Storage.GLOBAL):
            if variable.value and has_run_time_value(variable):
                assignment = tree.Evaluate(
                    variable.at, tree.Assign(variable.type, [tree.reference(variable), variable.value], "=")
                )
                statements.append(
                    assignment if where.is_always else tree.Conditional(variable.at, where, [assignment], [])
                )
        return statements

    def reached_from(self, roots: Uses) -> Uses:
        reach = dict(roots)
        waiting = [each for each in roots if isinstance(each, Function)]
        while waiting:
            caller = waiting.pop()
            outer = reach[caller] & self.functions.get(caller, ALWAYS)
            for used, where in self.finder.of(caller).items():
                earlier = reach.get(used, NEVER)
                if (wider := earlier | (outer & where)) != earlier:
                    reach[used] = wider
                    waiting += [used] if isinstance(used, Function) else []
        return reach

    @cached_property
    def modes(self) -> list[tuple[Condition, str, tree.Value | None]]:
        modes = [(outer, mode) for module, outer in self.modules.items() for mode in module.modes]
        return [(outer & where, word, value) for outer, (where, word, value) in modes]

    @property
    def has_derivatives(self) -> bool:
        return self.stage == "frag" or any("derivative_group" in word for _, word, _ in self.modes)


def _in_order(module: Module, seen: set[Module]) -> Iterator[Module]:
    for each in module.declarations:
        if isinstance(each.subject, Import) and each.subject.module not in seen:
            seen.add(each.subject.module)
            yield from _in_order(each.subject.module, seen)
            yield each.subject.module
