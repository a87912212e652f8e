"""The base classes of the passes that rewrite a module function by function."""

from __future__ import annotations

from collections.abc import Callable, Hashable
from typing import Any, TypeVar

from shaderlang.ir.build import declare, local, returning, type_word
from shaderlang.ir.rewriter import Rewriter
from shaderlang.ir.tree import Body, Function, Place, Signature, Statement, Value, Variable, whole
from shaderlang.passes.module import Module

T = TypeVar("T")


class ModuleRewriter(Rewriter):
    """Rewrites every function of a module, callees first. What it adds itself, it does not visit."""

    #: The function that is being rewritten.
    current: Function

    def __init__(self, module: Module) -> None:
        self.module = module
        self._helpers: dict[object, Any] = {}
        self._helper_functions: dict[Signature, Function] = {}

    def run(self) -> None:
        for function in self.module.reached():
            if self.concerns(function):
                self.module.add(self._rewritten(function))

    def run_keeping(self, *arguments: Hashable) -> None:
        """`run`, for a pass whose result follows from these arguments, the function and its `context` alone.

        What it has made of a function for an earlier output serves again. It must add functions by `helper` only.
        """
        module, owner = self.module, (type(self), *arguments)
        results = module.kept.table(owner)
        self._helpers = module.kept.table((owner, "helpers"))
        self._helper_functions = module.kept.table((owner, "helper functions"))
        for function in module.reached():
            context = self.context(function)
            key = function if context is None else (function, context)
            result = results.get(key)
            if result is None:
                result = results[key] = self._rewritten(function) if self.concerns(function) else function
            if result is not function:
                self._add_with_helpers(result)

    def _add_with_helpers(self, function: Function) -> None:
        self.module.add(function)
        for callee in function.summary.callees if self._helper_functions else ():
            if callee not in self.module.functions:
                self._add_with_helpers(self._helper_functions[callee])

    def _rewritten(self, function: Function) -> Function:
        self.current = function
        body = self.function(function)
        return function if body is function.body else Function(function.signature, body)

    def context(self, function: Function) -> Hashable:
        """What `concerns` and the result for a function take from the rest of the module."""
        return None

    def concerns(self, function: Function) -> bool:
        return True

    def function(self, function: Function) -> Body:
        return self.body(function.body)

    def helper(self, key: object, make: Callable[[], T]) -> T:
        """A function or a variable that is made once for each key."""
        if key not in self._helpers:
            new = self._helpers[key] = make()
            if isinstance(new, Signature):
                self._helper_functions[new] = self.module.functions[new]
        made: T = self._helpers[key]
        if isinstance(made, Signature) and made not in self.module.functions:
            self._add_with_helpers(self._helper_functions[made])
        return made

    def at_run_time(self, constant: Value) -> Value:
        """The same value by way of a function, so that a target does not check it as a constant."""
        type, value = constant.type, local("value", constant.type)

        def identity() -> Signature:
            return self.module.define(f"at_run_time_{type_word(type)}", [value.root], type, [returning(value)])

        return self.module.call(self.helper(("at_run_time", type), identity), constant)


class StatementRewriter(ModuleRewriter):
    """Rewrites statements only, and saves the walk through their values."""

    def value(self, node: Value) -> Value:
        return node

    def place(self, node: Place) -> Place:
        return node


class RootReplacer(ModuleRewriter):
    """Names other variables in the place of some."""

    def __init__(self, module: Module, replacements: dict[Variable, Place]) -> None:
        super().__init__(module)
        self.replacements = replacements

    def place(self, node: Place) -> Place:
        node = super().place(node)
        new = self.replacements.get(node.root)
        return Place(node.type, new.root, (*new.path, *node.path), node.swizzle, node.span) if new else node


class Copier(RootReplacer):
    """Gives each function that it concerns local copies, the `replacements`, of some variables."""

    def function(self, function: Function) -> list[Statement]:
        copies = [declare(copy, whole(variable)) for variable, copy in self.replacements.items()]
        return [*copies, *self.body(function.body)]
