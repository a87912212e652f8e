"""The checker of function bodies: scopes, control flow, and the warnings about unused code."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import Any

from shaderlang import limits
from shaderlang.check import attributes, names
from shaderlang.check.expressions import literals, matching, operators
from shaderlang.check.expressions.checking import Checker
from shaderlang.check.origins import Instance
from shaderlang.check.resolutions import Resolution
from shaderlang.check.statements import loops, variables
from shaderlang.diagnostics import Label, Reported
from shaderlang.ir import operations as ops
from shaderlang.ir import tree
from shaderlang.ir.analysis.effects import may_have_effects
from shaderlang.ir.attribute_forms import Site
from shaderlang.ir.attribute_values import NO_ATTRIBUTES, Attributes
from shaderlang.ir.attributes import ENTRY, PIPELINE
from shaderlang.ir.stages import FRAGMENT
from shaderlang.ir.tree import Body, Constant, Place, Signature, Value, Variable
from shaderlang.ir.types import BOOL, RAY_QUERY, VOID, Type
from shaderlang.query import FAILED, Failed, Session
from shaderlang.source import Span
from shaderlang.syntax import ast


class Breakable:
    """A loop or a switch that is being checked."""

    def __init__(self, node: ast.Statement) -> None:
        self.node = node
        self.is_loop = not isinstance(node, ast.Switch)
        self.is_left = False


class BodyChecker(Checker):
    """A statement with an error is left out, and checking goes on with the next."""

    def __init__(self, session: Session, signature: Signature, instance: Instance) -> None:
        super().__init__(session, instance.item.namespace, instance.bindings)
        self.signature = signature
        self.instance = instance
        self.output: list[tree.Statement] = []
        self.is_reachable = True
        self.is_incomplete = False
        self.breakables: list[Breakable] = []
        #: Those of `for` loops, which read them after each pass.
        self.counters: set[Variable] = set()
        self._depth = 0
        #: How many arms have been chosen by constants. Code after them may be alive in another variant.
        self._choices = 0
        #: For each declaration in scope, its name and what that meant before.
        self._hidden: list[tuple[ast.Name, Resolution | Failed | None]] = []
        self._locals: list[Variable] = []
        #: The latest assignment to each local, and the offset after which a read would see it.
        self._last_write: dict[Variable, tuple[Span, int]] = {}

    def check(self, node: ast.Function) -> Body:
        assert node.body
        for parameter in self.instance.removed:
            self.removed[parameter.name.text] = parameter.name
        for name, resolved in self.instance.scope:
            self.bind(name, resolved)
            if isinstance(resolved, Variable) and resolved.mode == "out":
                self.emit(tree.Assign(name, tree.whole(resolved), Constant(resolved.type, resolved.type.default)))
        self.statements(node.body.statements)
        if self.is_reachable and self.instance.result is not VOID:
            assert node.result
            end = Span(node.source, node.end - 1, node.end)
            message = f"`{node.name.text}` can reach its end without returning a value"
            related: list[Label] = [(node.result, "it promises this"), (end, "it ends here")]
            self.error("missing-return", message, node.name, related=related, help=self._depth_only_help(node))
            self.is_incomplete = True
        if not self.is_incomplete and not self.skipped:
            for use in filter(None, self.unstarted.values()):
                help = "start it: `let query = scene.Query(origin, direction, tmin, tmax);`"
                self.error("uninitialized-read", "nothing starts this query", use, help=help)
        if not self.is_incomplete:
            self._warn_of_unused()
        return self.output

    def _depth_only_help(self, node: ast.Function) -> str | None:
        """For a fragment stage that returns nowhere, and so may be meant to write depth alone."""
        assert node.body
        if self.instance.attributes.get(ENTRY) is not FRAGMENT or re.search(r"\breturn\b", node.body.spelling):
            return None
        if PIPELINE in self.instance.attributes:
            return "to write no colour, leave `frag` out, or return nothing (`frag -> () { ... }`) or an empty struct"
        head = f"fn {node.name.text}(...)"
        example = f"`struct NoColor {{ }}`, and `{head} -> NoColor {{ return NoColor(); }}`"
        return f"to write no colour, return an empty struct: {example}"

    # Scopes

    def bind(self, name: ast.Name, resolved: Resolution | Failed) -> None:
        text = name.text
        hidden = self.scope.get(text)
        is_variable = isinstance(resolved, (Variable, Place)) or resolved is FAILED
        if hidden is not None and hidden is not FAILED and not (is_variable and isinstance(hidden, (Variable, Place))):
            self._refuse_hiding(name, self.local_declaration(text))
        elif hidden is None and text in self.namespace.by_name:
            self._check_hiding(name, is_variable)
        self.session.observe(name, resolved)
        self._hidden.append((name, hidden))
        self.scope[text] = resolved

    def local_declaration(self, text: str) -> ast.Name | None:
        return next((each for each, _ in reversed(self._hidden) if each.text == text), None)

    def _check_hiding(self, name: ast.Name, is_variable: bool) -> None:
        with suppress(Reported):
            for item in self.namespace.by_name[name.text]:
                hides_variable = is_variable and isinstance(item.node, (ast.Let, ast.Shared, ast.Field))
                if not hides_variable and names.exists(self.session, item):
                    self._refuse_hiding(name, item.name)
                    return

    def _refuse_hiding(self, name: ast.Name, first: Span | None) -> None:
        related = [(first, "first declared here")] if first else []
        note = "only a variable may hide a variable"
        self.error("duplicate-name", f"`{name.text}` is already declared", name, related=related, note=note)
        self.is_incomplete = True

    def declare(
        self, name: ast.Name, value: Value, span: Span, expects_use: bool = True, written: Attributes = NO_ATTRIBUTES
    ) -> Variable:
        variable = Variable(name.text, value.type, name, attributes=written)
        self.emit(tree.Declare(span, variable, value))
        self.bind(name, variable)
        if expects_use:
            self._locals.append(variable)
        return variable

    def to_temporary(self, value: Value, name: str, span: Span) -> Value:
        """A value that is evaluated here and now, however often the result is used."""
        if isinstance(value, Constant):
            return value
        variable = Variable(name, value.type, span)
        self.emit(tree.Declare(span, variable, value))
        return tree.whole(variable)

    def with_temporary_indices(self, place: Place) -> Place:
        return place.with_operands([self._temporary_index(index, place.span) for index in place.operands()])

    def _temporary_index(self, index: Value, span: Span) -> Value:
        """`non_uniform` stays in the path, where the targets look for it."""
        if isinstance(index, tree.Apply) and index.operation is ops.NON_UNIFORM:
            return index.with_arguments([self.to_temporary(index.arguments[0], "index", span)])
        return self.to_temporary(index, "index", span)

    def nested(self, check: Callable[[], object], span: Span, counts: bool = True) -> tuple[Body, bool]:
        """Run `check` in a scope of its own. Gives its statements, and whether their end can be reached."""
        if counts and self._depth >= limits.NESTING:
            raise self.session.over_limit("statements nest deeper than", limits.NESTING, span)
        outer, was_reachable, mark = self.output, self.is_reachable, len(self._hidden)
        self.output, self.is_reachable = [], True
        self._depth += counts
        try:
            check()
            return self.output, self.is_reachable
        finally:
            self._depth -= counts
            self.output, self.is_reachable = outer, was_reachable
            while len(self._hidden) > mark:
                name, hidden = self._hidden.pop()
                if hidden is None:
                    del self.scope[name.text]
                    self.out_of_scope[name.text] = name
                else:
                    self.scope[name.text] = hidden

    def breakable(self, node: ast.Statement, check: Callable[[], object]) -> tuple[Body, bool, bool]:
        """As `nested`, for the body of a loop or a case. Also gives whether a `break` leaves it."""
        self.breakables.append(target := Breakable(node))
        try:
            return *self.nested(check, node), target.is_left
        finally:
            self.breakables.pop()

    def arm(self, node: ast.Statement) -> tuple[Body, bool]:
        return self.nested(lambda: self.statements(node.statements if isinstance(node, ast.Block) else [node]), node)

    # Statements

    def emit(self, statement: tree.Statement, completes: bool = True) -> None:
        if self.is_reachable:
            self.output.append(statement)
            self.is_reachable = completes

    def statements(self, nodes: Sequence[ast.Statement]) -> None:
        cause: ast.Statement | None = None
        for node in nodes:
            if cause:
                related = [(cause, "nothing comes back from here")]
                self.session.warning("unreachable-code", "this can never run", node, related=related)
            was_reachable, choices = self.is_reachable, self._choices
            try:
                _RULES[type(node)](self, node)
            except Reported:
                self.is_incomplete = True
            cause = node if was_reachable and not self.is_reachable and choices == self._choices else None

    def condition(self, node: ast.Expression) -> Value:
        """One with an error becomes an unknown, so that what it guards is still checked."""
        try:
            condition = self.typed(node, BOOL)
        except Reported:
            self.is_incomplete = True
            return tree.Convert(BOOL, tree.TRUE)
        self._choices += isinstance(condition, Constant) and not isinstance(node, ast.Boolean)
        return condition

    def _block(self, node: ast.Block) -> None:
        body, completes = self.arm(node)
        self.emit(tree.Block(node, body), completes)

    def stored(self, node: ast.Expression, expected: Type | None) -> Value:
        return self.storable(self.resolve(node, expected), node)

    def storable(self, resolved: Resolution, node: ast.Expression) -> Value:
        """What a variable is given: a value, or a query that is made for it."""
        is_new_query = isinstance(resolved, tree.Apply) and resolved.operation is ops.QUERY
        return resolved if is_new_query and isinstance(resolved, Value) else self.loaded(resolved, node)

    def _assign(self, node: ast.Assign) -> None:
        try:
            target = self.resolve(node.target)
            place = (
                target if isinstance(target, Place) and target.type is RAY_QUERY else self.writable(target, node.target)
            )
        except Reported:
            self.value(node.value)
            raise
        self.assignment = node, place
        self.unstarted.pop(place.root, None)
        value = self.stored(
            node.value, operators.right_expectation(node.operator, place.type) if node.operator else place.type
        )
        if node.operator:
            self.loaded(place, node.target)
            if place.path and (may_have_effects(place) or may_have_effects(value)):
                place = self.with_temporary_indices(place)
            operator = node.source.text.index(node.operator, node.target.end)
            binary = ast.Binary(
                node.source, node.start, node.value.end, node.operator, operator, node.target, node.value
            )
            value = operators.binary(self, binary, place, value)
        value = matching.coerce(self, value, place.type, node.value, (node.target, f"this is `{place.type}`"))
        self.emit(tree.Assign(node, place, value))
        root = place.root
        if root.space == "function" and root.mode == "in" and root not in self.counters:
            # Around a loop, a read that stands before the assignment comes after it too.
            starts = [each.node.start for each in self.breakables if each.is_loop and each.node.start > root.span.start]
            self._last_write[root] = (node.target, starts[0] if starts else node.end)

    def _evaluate(self, node: ast.Evaluate) -> None:
        value = self.resolve(node.expression)
        if not isinstance(value, Value) or value.type is not VOID:
            value = literals.with_default_type(self, self.loaded(value, node.expression), node.expression)
            has_effects = may_have_effects(value)
            if not has_effects or _only_compares(value):
                is_equality = isinstance(node.expression, ast.Binary) and node.expression.operator == "=="
                help = "to assign, write `=`" if is_equality else None
                self.session.warning(
                    "unused-value", "this value is computed and then dropped", node.expression, help=help
                )
            if not has_effects:
                return
        operation = value.operation if isinstance(value, tree.Apply) else None
        if isinstance(value, tree.Apply) and operation in (ops.SET_VERTEX, ops.SET_PRIMITIVE, ops.SET_INDICES):
            from shaderlang.check.expressions.handovers import as_assignment

            self.emit(as_assignment(value))
        elif not isinstance(value, Constant):
            self.emit(tree.Evaluate(node, value), completes=operation is None or operation.returns)

    def _if(self, node: ast.If) -> None:
        arms: list[tuple[Value, Body]] = []
        otherwise: Body | None = None
        completes = False
        for condition_node, statement in ast.arms(node):
            condition = self.condition(condition_node) if condition_node else tree.TRUE
            body, arm_completes = self.arm(statement)
            if otherwise is not None or (isinstance(condition, Constant) and not condition.data):
                continue
            completes |= arm_completes
            if isinstance(condition, Constant):
                otherwise = body
            else:
                arms.append((condition, body))
        completes |= otherwise is None
        if arms:
            self.emit(tree.If(node, arms, otherwise or ()), completes)
        elif otherwise:
            self.emit(tree.Block(node, otherwise), completes)

    def _const_if(self, node: ast.ConstIf) -> None:
        attributes.read(self, node.attributes, Site.OTHER)
        self._choices += 1
        taken = None
        for condition, statement in ast.arms(node.chain):
            try:
                is_taken = taken is None and (condition is None or self.truth(condition))
            except Reported:
                # For all we know the arm returns, or declares a name.
                self.is_reachable = False
                arms = [arm for _, arm in ast.arms(node.chain) if isinstance(arm, ast.Binding)]
                for arm in {arm.name.text: arm for arm in arms}.values():
                    self.bind(arm.name, FAILED)
                raise
            taken = statement if is_taken else taken
            if not is_taken:
                self.skip(statement)
                self.skipped.append(condition or statement)
        if taken:
            self.statements([taken])

    def _switch(self, node: ast.Switch) -> None:
        from shaderlang.check.statements.switches import switch  # Most shaders have none.

        switch(self, node)

    def _return(self, node: ast.Return) -> None:
        result, function = self.instance.result, self.instance.item.function
        try:
            if self.instance.result_failed:
                self.values([node.value] if node.value else [])
                raise Reported
            if node.value and result is VOID:
                value = literals.with_default_type(self, self.value(node.value), node.value)
                help = f"declare its result: `fn {function.name.text}(...) -> {value.type}`"
                raise self.error("invalid-return", f"`{function.name.text}` returns nothing", node.value, help=help)
            promise = (function.result or function.name, "because of this result type")
            if not node.value and result is not VOID:
                raise self.error("invalid-return", f"this must return a `{result}`", node, related=[promise])
            self.emit(tree.Return(node, self.typed(node.value, result, promise) if node.value else None))
        finally:
            self.is_reachable = False

    def _jump(self, node: ast.Jump) -> None:
        keyword = node.keyword
        if keyword != "discard":
            targets = [each for each in self.breakables if each.is_loop or keyword == "break"]
            if not targets:
                place = "a loop or a switch" if keyword == "break" else "a loop"
                raise self.error("misplaced-jump", f"`{keyword}` is not inside {place}", node)
            targets[-1].is_left |= keyword == "break" and self.is_reachable
        self.emit(tree.Jump(node, keyword), completes=False)

    def _broken(self, node: ast.Broken) -> None:
        if declared := re.match(r"(?:let|const)\s+(\w+)", node.spelling):
            self.bind(ast.Name(node.source, node.start, node.end, declared[1]), FAILED)
        raise Reported

    # Warnings

    def _warn_of_unused(self) -> None:
        unread = [variable for variable in self._locals if variable not in self.last_read]
        writes = {
            variable: target
            for variable, (target, seen_from) in self._last_write.items()
            if self.last_read.get(variable, -1) < seen_from
        }
        if not unread and not writes:
            return
        elsewhere = set(re.findall(r"\w+", " ".join([span.spelling for span in self.skipped])))
        for variable in dict.fromkeys([*unread, *writes]):
            name = variable.name
            if name.startswith("_") or name in elsewhere:
                continue
            if variable in writes:
                is_copy = variable not in self._locals
                help = f"`{name}` is a copy; changing it does not change what it came from" if is_copy else None
                self.session.warning(
                    "unused-write", f"nothing reads this write to `{name}`", writes[variable], help=help
                )
            else:
                self.warn_of_unused_name(name, variable.span)

    def warn_of_unused_name(self, name: str, span: Span) -> None:
        self.session.warning("unused-name", f"`{name}` is never used", span, help=f"remove it, or name it `_{name}`")


def _only_compares(value: Value) -> bool:
    """Whether it is the call behind an `==` of two matrices, arrays or structs, whose operands have no effects."""
    is_comparison = isinstance(value, tree.Call) and isinstance(value.span, ast.Binary) and value.span.operator == "=="
    return is_comparison and not any(map(may_have_effects, value.operands()))


_RULES: dict[type, Callable[[BodyChecker, Any], None]] = {
    ast.Block: BodyChecker._block,
    ast.Let: variables.let,
    ast.Const: variables.const,
    ast.Assign: BodyChecker._assign,
    ast.Evaluate: BodyChecker._evaluate,
    ast.If: BodyChecker._if,
    ast.ConstIf: BodyChecker._const_if,
    ast.While: loops.while_loop,
    ast.For: loops.for_loop,
    ast.Switch: BodyChecker._switch,
    ast.Return: BodyChecker._return,
    ast.Jump: BodyChecker._jump,
    ast.Broken: BodyChecker._broken,
}
