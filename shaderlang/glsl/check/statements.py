"""Types the statements of a function."""

from __future__ import annotations

from collections.abc import Callable, Sequence

from shaderlang.glsl import limits
from shaderlang.glsl.check.expressions import Expressions
from shaderlang.glsl.check.intrinsics import handler_of
from shaderlang.glsl.check.scopes import Fork
from shaderlang.glsl.check.variables import declared_type, initialised, read_qualifiers
from shaderlang.glsl.ir import build, tree
from shaderlang.glsl.ir.constants import is_constant, is_specialized, without_locals
from shaderlang.glsl.ir.symbols import Function, Qualifiers, Storage, Symbol, Variable
from shaderlang.glsl.ir.types import BOOL, VOID, Array, Type, is_resource
from shaderlang.glsl.preprocess.conditions import Condition
from shaderlang.glsl.preprocess.lexer import Token
from shaderlang.glsl.preprocess.stream import Failure, Remark
from shaderlang.glsl.problems import OverLimit, Problem, invalid, unsupported
from shaderlang.glsl.syntax import ast

_JUMPS = {
    "demote": "discard",
    "terminateInvocation": "discard",
    "ignoreIntersectionEXT": "ignore_hit()",
    "terminateRayEXT": "accept_hit_and_end()",
}
_HINTS = {"unroll": "unroll", "dont_unroll": "unroll(never)", "loop": "unroll(never)"}
Statements = list[tree.Statement]


def _commented(statements: Statements, node: ast.Statement | ast.Declarator) -> Statements:
    before = [tree.Comment(node.at, node.before)] if node.before else []
    return [*before, *statements, *([tree.Comment(node.at, node.after, is_trailing=True)] if node.after else [])]


class Body:
    def __init__(self, expressions: Expressions, function: Function) -> None:
        self._expressions = expressions
        self._scopes = expressions.scopes
        self._function = function
        self._depth = 0

    def items(self, items: Sequence[ast.Item]) -> Statements:
        return [statement for item in items for statement in self._item(item)]

    def _item(self, item: ast.Item) -> Statements:
        at = self._function.at
        if isinstance(item, Remark):
            return [tree.Comment(at, item.text)]
        if isinstance(item, Failure):
            raise item.problem
        if isinstance(item, ast.Conditional):
            return self._sides(
                item.at, item.condition, lambda: self.items(item.then), lambda: self.items(item.otherwise)
            )
        if not isinstance(item, ast.Statement):
            raise invalid("this directive cannot stand in a function", at)
        if self._depth > limits.CHAIN:
            raise OverLimit("statements nest deeper than", limits.CHAIN, item.at)
        self._depth += 1
        try:
            inner = (
                self._variables(item)
                if isinstance(item, ast.Variables)
                else self._forking(item.at, lambda: self._statement(item))
            )
        finally:
            self._depth -= 1
        return _commented(inner, item)

    def _forking(self, at: Token, check: Callable[[], Statements]) -> Statements:
        try:
            return check()
        except Fork as fork:
            condition = fork.condition
        self._expressions.checker.forks.spend(1, at)
        return self._sides(at, condition, lambda: self._forking(at, check), lambda: self._forking(at, check))

    def _sides(self, at: Token, condition: Condition, *checks: Callable[[], Statements]) -> Statements:
        if (verdict := self._scopes.assumption.decides(condition)) is not None:
            return checks[0]() if verdict else checks[1]()
        sides: list[Statements] = []
        for test, check in zip((condition, ~condition), checks):
            with self._scopes.side(test):
                try:
                    sides.append(check())
                except Problem as problem:
                    sides.append([tree.Failure(at, problem)])
        return [tree.Conditional(at, condition, *sides)]

    def _statement(self, node: ast.Statement) -> Statements:
        at, expressions = node.at, self._expressions
        match node:
            case ast.Evaluate():
                return [tree.Evaluate(at, expressions.value(node.value))]
            case ast.Block():
                return [self._block(node)]
            case ast.If():
                condition = expressions.typed(node.condition, BOOL)
                return [
                    tree.If(
                        at, condition, self._block(node.then), self._block(node.otherwise) if node.otherwise else None
                    )
                ]
            case ast.Loop():
                return [self._loop(node)]
            case ast.Switch():
                return [self._switch(node)]
            case ast.Return():
                return self._return(node)
            case ast.Jump():
                return [tree.Jump(at, _JUMPS.get(at.text, at.text), goes_on=at.text == "demote")]
            case ast.Empty():
                return []
            case ast.Requalification() if node.names and [each.at.text for each in node.qualifiers] == ["precise"]:
                self._function.is_precise = True
                return []
        raise invalid(f"`{at.text}` cannot stand here", at)

    def _block(self, node: ast.Statement) -> tree.Block:
        with self._scopes.block():
            if not isinstance(node, ast.Block):
                return tree.Block(node.at, self._item(node), has_braces=False)
            before = [tree.Comment(node.at, node.before)] if node.before.strip() else []
            after = [tree.Comment(node.at, f"{node.after}\n")] if node.after else []
            return tree.Block(node.at, [*before, *self.items(node.items), *after])

    def _return(self, node: ast.Return) -> Statements:
        result = self._function.result
        if (node.value is None) != (result == VOID):
            raise invalid(f"this function returns `{result}`", node.at)
        return [tree.Return(node.at, self._expressions.typed(node.value, result) if node.value else None)]

    def _loop(self, node: ast.Loop) -> tree.Statement:
        expressions = self._expressions
        with self._scopes.block():
            start: Statements = []
            if isinstance(node.start, ast.Variables):
                qualifiers, type = read_qualifiers(expressions, node.start.typed.qualifiers), self._type(node.start)
                start = [self._declare(each, type, qualifiers) for each in node.start.declarators]
            elif node.start:
                start = self._statement(node.start)
            condition = expressions.typed(node.condition, BOOL) if node.condition else None
            step = expressions.value(node.step) if node.step else None
            hint = next((_HINTS[word] for word in node.hints if word in _HINTS), "")
            return tree.Loop(node.at, condition, self._block(node.body), start, step, node.at.text == "do", hint)

    def _switch(self, node: ast.Switch) -> tree.Statement:
        selector = self._expressions.integer(node.selector)
        cases: list[tree.Case] = []
        with self._scopes.block():
            for item in node.body.items:
                if isinstance(item, ast.Case):
                    label = self._expressions.constant_integer(item.label) if item.label else None
                    label = label and build.convert(label, build.shape_of(selector).scalar)
                    after = [tree.Comment(item.at, f"{item.after}\n")] if item.after else []
                    cases.append(tree.Case(item.at, [label], after, item.before))
                elif cases:
                    cases[-1].body = [*cases[-1].body, *self._item(item)]
                elif not isinstance(item, Remark):
                    raise invalid("a `switch` must begin with a `case`", node.at)
        return tree.Switch(node.at, selector, cases)

    # Variables

    def _type(self, node: ast.Variables) -> Type:
        return declared_type(self._expressions, node.typed.type, node.declarators)

    def _variables(self, node: ast.Variables) -> Statements:
        qualifiers = read_qualifiers(self._expressions, node.typed.qualifiers)
        known = self._type(node) if isinstance(node.typed.type, ast.Structure) else None

        def declare(declarator: ast.Declarator) -> Statements:
            at = declarator.at
            inner = self._forking(at, lambda: [self._declare(declarator, known or self._type(node), qualifiers)])
            return _commented(inner, declarator)

        return [statement for each in node.declarators for statement in declare(each)]

    def _declare(self, node: ast.Declarator, base: Type, qualifiers: Qualifiers) -> tree.Statement:
        type, value = initialised(self._expressions, base, node)
        if is_resource(type) or (isinstance(type, Array) and not type.size):
            raise unsupported(f"a local `{type}`", node.at)
        variable = Variable(node.at, node.at.text, None, type, Storage.LOCAL, qualifiers)
        if "const" in qualifiers and value and is_constant(known := without_locals(value)):
            variable.value, variable.is_pinned = known, True
            variable.storage = Storage.LOCAL if is_specialized(known) else Storage.CONSTANT
        variable = self._scopes.declare_local(variable)
        if not variable.hides and handler_of(variable.name):
            variable.hides = Symbol(node.at, variable.name, None)
        return tree.Declare(node.at, variable, value)
