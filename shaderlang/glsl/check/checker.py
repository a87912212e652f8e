"""Checks an entry file and the headers that it imports."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Sequence
from functools import cache, partial

from attrs import evolve

from shaderlang.glsl import limits
from shaderlang.glsl.check import macros
from shaderlang.glsl.check.blocks import declare_block, requalify
from shaderlang.glsl.check.expressions import Expressions
from shaderlang.glsl.check.functions import declare_function
from shaderlang.glsl.check.globals import declare_global
from shaderlang.glsl.check.scopes import Fork, Globals, Scopes
from shaderlang.glsl.check.settling import settle
from shaderlang.glsl.check.variables import declared_type
from shaderlang.glsl.ir import build
from shaderlang.glsl.ir.symbols import (
    Declaration,
    Function,
    Import,
    Module,
    Qualifiers,
    Storage,
    Struct,
    Unusable,
    Variable,
)
from shaderlang.glsl.ir.types import Type, numeric
from shaderlang.glsl.preprocess.conditions import ALWAYS, Condition
from shaderlang.glsl.preprocess.environment import pasting
from shaderlang.glsl.preprocess.lexer import Token
from shaderlang.glsl.preprocess.macros import Macro, Options
from shaderlang.glsl.preprocess.stream import Define, Failure, Include, Remark, Unit
from shaderlang.glsl.problems import Budget, Problem, Retry
from shaderlang.glsl.syntax import ast
from shaderlang.glsl.syntax.sides import parse_unit


class Checker:
    """Serves one import, whose entry files share the modules that mean the same to them."""

    def __init__(self, options: Options) -> None:
        self.options = options
        #: By macro, its function for each list of arguments that has been tried.
        self.macro_functions: defaultdict[str, dict[tuple[Type, ...], Function | None]] = defaultdict(dict)
        self.text_of = cache(macros.parse_text)
        self._trees: dict[Unit, list[ast.Item]] = {}
        self._modules: defaultdict[Unit, list[Module]] = defaultdict(list)

    def entry(self, unit: Unit, stage: str) -> Module:
        self._stage = stage
        self.budget = Budget(
            "with its macros and conditionals expanded, this file has more nodes than", limits.REPEATED
        )
        self.forks = Budget("conditionals call for more copies of the statements of this file than", limits.FORKS)
        module = self._check(Module(unit), parse_unit(unit), None)
        settle(module)
        return module

    def stage_of(self, globals: Globals) -> str:
        """Asking makes a header's module one for that stage alone."""
        while globals.includer:
            globals.module.stage, globals = self._stage, globals.includer
        return self._stage

    def fragment_colour(self, globals: Globals, at: Token) -> Variable:
        """Old GLSL's `gl_FragColor`."""
        qualifiers = Qualifiers(frozenset(["out"]), {"location": build.number(0)})
        variable = Variable(
            at, "frag_color", globals.module, numeric("f32", 4), Storage.OUTPUT, qualifiers, is_made_up=True
        )
        globals.add(at.text, variable, ALWAYS)
        globals.module.add(variable)
        return variable

    def header(self, unit: Unit, includer: Globals) -> Module:
        if module := includer.included(unit):
            return module
        for module in self._modules[unit]:
            if includer.agrees_with(module) and (module.stage is None or module.stage == self.stage_of(includer)):
                return module
        if unit not in self._trees:
            try:
                self._trees[unit] = parse_unit(unit)
            except Problem:
                # It may be part of a declaration. If not, its mistake is found again where it is pasted.
                raise Retry(pasting(unit.real_path)) from None
        module = self._check(Module(unit), self._trees[unit], includer)
        self._modules[unit].append(module)
        return module

    def _check(self, module: Module, items: Sequence[ast.Item], includer: Globals | None) -> Module:
        self.budget.grant(module.unit.size)
        _File(self, Globals(module, includer)).items(items)
        module.is_open = False
        return module


class _File:
    def __init__(self, checker: Checker, globals: Globals) -> None:
        self._checker = checker
        self._module = globals.module
        self._scopes = Scopes(globals)
        self._expressions = Expressions(checker, self._scopes)
        self._defined: set[Macro] = set()

    def items(self, items: Sequence[ast.Item]) -> None:
        module = self._module
        for item in items:
            assumption = self._scopes.assumption
            if isinstance(item, Remark):
                module.declarations.append(Declaration(assumption, None, item.text))
            elif isinstance(item, Failure):
                module.fail(item.problem, assumption)
            elif isinstance(item, Define):
                self._define(item)
            elif isinstance(item, Include):
                header = self._checker.header(item.unit, self._scopes.globals)
                self._scopes.globals.adopt(header, assumption)
                module.declarations.append(Declaration(assumption, Import(header, item.at), "", item.trailing_comment))
            elif isinstance(item, ast.Conditional):
                self._sides(item.condition, partial(self.items, item.then), partial(self.items, item.otherwise))
            else:
                self._declaration(item)

    def _sides(self, condition: Condition, *checks: Callable[[], None]) -> None:
        for test, check in zip((condition, ~condition), checks):
            if self._scopes.assumption.meets(test):
                with self._scopes.side(test):
                    check()

    def _define(self, item: Define) -> None:
        macro = item.macro
        if macro not in self._defined:
            self._defined.add(macro)
            constant = macros.declare(self._expressions, macro)
            self._module.declarations.append(Declaration(macro.condition, constant or macro, "", item.trailing_comment))

    def _declaration(self, node: ast.Statement) -> None:
        module = self._module
        start = len(module.declarations)
        fields = len(module.loose_fields)
        match node:
            case ast.Variables():
                self._attempt([each.at for each in node.declarators], node, lambda: self._global_variables(node))
            case ast.Function():
                self._attempt([node.at], node, lambda: declare_function(self._expressions, node))
            case ast.InterfaceBlock():
                lists = [item.declarators for item in node.members.items if isinstance(item, ast.Variables)]
                members = [each for declarators in lists for each in declarators]
                names = [node.at, *[each.at for each in ([node.instance] if node.instance else members)]]
                self._attempt(names, node, lambda: declare_block(self._expressions, node))
            case ast.Requalification():
                self._attempt([], node, lambda: requalify(self._expressions, node))
        if added := module.loose_fields[fields:]:
            added[0].before, added[-1].after = node.before, node.after
            module.declarations.insert(start, Declaration(ALWAYS, None, "" if fields else "\n"))
        else:
            self._comment(start, node)

    def _comment(self, start: int, node: ast.Statement | ast.Declarator) -> None:
        declarations = self._module.declarations
        if len(declarations) <= start or isinstance(node, ast.Requalification):
            text = f"{node.before}{node.after}\n" if node.after else node.before
            declarations.insert(start, Declaration(self._scopes.assumption, None, text))
            return
        first = (
            len(declarations) - 1
            if isinstance(node, ast.Function) and isinstance(declarations[start].subject, Struct)
            else start
        )
        declarations[first] = evolve(declarations[first], before=node.before + declarations[first].before)
        declarations[-1] = evolve(declarations[-1], after=node.after or declarations[-1].after)

    def _global_variables(self, node: ast.Variables) -> None:
        is_struct = isinstance(node.typed.type, ast.Structure)
        base = declared_type(self._expressions, node.typed.type, node.declarators) if is_struct else None
        for each in node.declarators:
            start = len(self._module.declarations)
            self._attempt([each.at], node, partial(declare_global, self._expressions, node, each, base))
            self._comment(start, each)

    def _attempt(self, names: Sequence[Token], node: ast.Statement, declare: Callable[[], None]) -> None:
        try:
            return declare()
        except Fork as fork:
            condition = fork.condition
        except Problem as problem:
            return self._give_up(names, node, problem)
        self._checker.forks.spend(1, node.at)
        return self._sides(condition, *[lambda: self._attempt(names, node, declare)] * 2)

    def _give_up(self, names: Sequence[Token], node: ast.Statement, problem: Problem) -> None:
        globals, assumption = self._scopes.globals, self._scopes.assumption
        if isinstance(node, ast.Variables) and isinstance(node.typed.type, ast.Structure) and node.typed.type.name:
            names = [*names, node.typed.type.name]
        for name in names:
            globals.add(name.text, Unusable(name, name.text, self._module, problem), assumption)
        # What a header only offers fails those that use it.
        is_offered = bool(globals.includer and names and problem.is_unsupported)
        self._module.fail(problem, assumption, is_offered)
