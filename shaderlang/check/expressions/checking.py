"""The checker of expressions: what each one means in its scope, and the forms in which callers want it."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from typing import Any, TypeVar

from shaderlang import limits
from shaderlang.check import names
from shaderlang.check.declarations import functions, generics, members, top_level
from shaderlang.check.expressions import access, calls, folding, literals, matching, operators, typenames
from shaderlang.check.origins import BareConstant
from shaderlang.check.predeclared import TYPE_CONSTANTS
from shaderlang.check.resolutions import (
    Bindings,
    Callee,
    ConstantGroup,
    ConstArgument,
    LocalName,
    Overloads,
    Resolution,
    Template,
    describe,
)
from shaderlang.diagnostics import Label, Reported
from shaderlang.diagnostics.wording import misspelt, nearest, quoted
from shaderlang.ir.analysis.specialization import is_specialized
from shaderlang.ir.evaluate.evaluator import Failure
from shaderlang.ir.layout import layout_of
from shaderlang.ir.tree import FALSE, TRUE, Constant, Place, Signature, Value, Variable
from shaderlang.ir.types import BOOL, INT_LITERAL, RAY_QUERY, U32, VOID, Block, Enum, Scalar, Type
from shaderlang.modules.index import Item, Namespace
from shaderlang.query import SKIPPED, Failed, Session
from shaderlang.source import Span
from shaderlang.syntax import ast

T = TypeVar("T")
N = TypeVar("N")
V = TypeVar("V", bound=Value)

_READ_ONLY = {
    "uniform": "a uniform buffer",
    "push_constant": "a push constant",
    "storage": "a `readonly` buffer",
    "primitive": "an external",
    "specialization": "an option",
    "shader_record": "a shader record",
    "task_payload": "the payload, which only the task stage writes",
}


class Checker:
    """Its methods raise `Reported` once they have reported an error, or have met the result of one."""

    def __init__(self, session: Session, namespace: Namespace, bindings: Bindings = ()) -> None:
        self.session = session
        self.error = session.error
        self._observes = session.memo.observes
        self.namespace = namespace
        self.mode = namespace.mode
        self.scope: dict[str, Resolution | Failed] = {
            name: Constant(*argument) if isinstance(argument, ConstArgument) else argument
            for name, argument in bindings
        }
        #: The latest declaration of each local name whose block has ended.
        self.out_of_scope: dict[str, ast.Name] = {}
        #: The function whose body this is.
        self.signature: Signature | None = None
        #: The interfaces that bound each generic parameter. Their files are looked in for methods too.
        self.bounds: Mapping[str, Sequence[Item]] = {}
        #: The bounds that each member was found through, and the same from a check of this body against its bounds.
        self.through: dict[int, Sequence[Item]] = {}
        self.promised: functions.Through = {}
        #: How many calls around the current one are trying their arguments under each overload's types.
        self.hinted_calls = 0
        #: The parameters that `cond` has removed.
        self.removed: dict[str, Span] = {}
        #: The local variables that were declared `const`.
        self.immutable: set[Variable] = set()
        #: For `bare_constants`: whether one has been named, the uses that read as its literal, and what is no literal.
        self.has_bare_constants = False
        self.written_in: set[Span] = set()
        self.not_literal: set[Span] = set()
        #: The variables and functions outside that have been named, in code that folding drops too.
        self.mentions: dict[Variable | Signature, Span] = {}
        #: The offset of the latest read of each variable.
        self.last_read: dict[Variable, int] = {}
        #: The queries that nothing has been assigned to so far, each with the first call of a method.
        self.unstarted: dict[Variable, Span | None] = {}
        #: The latest assignment, and its target.
        self.assignment: tuple[ast.Assign, Place] | None = None
        #: Code that options left unchecked.
        self.skipped: list[Span] = []

    def resolve(self, node: ast.Expression, expected: Type | None = None) -> Resolution:
        """What an expression stands for.

        `expected` is the type that its context will ask for. It settles what the expression itself leaves open, such as
        a generic argument. It is only a hint: the caller still holds the result to it.
        """
        if not self._observes:
            return _RULES[type(node)](self, node, expected)
        self.session.site = node
        resolved = _RULES[type(node)](self, node, expected)
        self.session.observe(node, resolved)
        return resolved

    def skip(self, span: Span) -> None:
        """Note code that the options turn off."""
        self.skipped.append(span)
        self.session.observe(span, SKIPPED)

    def each(self, check: Callable[[N], T], nodes: Sequence[N]) -> list[T]:
        """Check all of them, though some fail, since their errors are independent."""
        results = []
        for node in nodes:
            try:
                results.append(check(node))
            except Reported:
                continue
        if len(results) < len(nodes):
            raise Reported
        return results

    # The forms in which an expression may be wanted

    def value(self, node: ast.Expression, expected: Type | None = None) -> Value:
        return self.loaded(self.resolve(node, expected), node)

    def values(self, nodes: Sequence[ast.Expression], expected: Type | None = None) -> list[Value]:
        return self.each(lambda node: self.value(node, expected), nodes)

    def agreeing(self, values: Sequence[Value], nodes: Sequence[Span]) -> Sequence[Value]:
        """Values that must have one component type, with the literals of constants written in if they do not."""
        if not self.has_bare_constants or len({value.type.scalar or value.type for value in values}) < 2:
            return values
        from shaderlang.check.expressions.bare_constants import agreeing

        return agreeing(self, values, nodes)

    def typed(self, node: ast.Expression, type: Type, because: Label | None = None) -> Value:
        return matching.coerce(self, self.value(node, type), type, node, because)

    def argument(self, node: ast.Expression, expected: Type | None = None) -> Value:
        """A value that is not read yet, since it may be a resource or a place to write."""
        resolved = self.resolve(node, expected)
        return resolved if isinstance(resolved, Value) else self.loaded(resolved, node)

    def loaded(self, resolved: Resolution, node: ast.Expression) -> Value:
        """A resolution as a value that is read."""
        if not isinstance(resolved, Value):
            help = f"call it: `{node.spelling}(...)`" if describe(resolved) == "a function" else None
            raise self.error("not-a-value", f"`{node.spelling}` is {describe(resolved)}, not a value", node, help=help)
        if isinstance(resolved, Place):
            self.last_read[resolved.root] = node.start
            if resolved.root.access == "writeonly":
                is_mesh = resolved.root.space == "stream"
                related = [
                    (resolved.root.span, "outputs can only be written" if is_mesh else "declared `writeonly` here")
                ]
                raise self.error("buffer-access", f"cannot read `{node.spelling}`", node, related=related)
        if not resolved.type.is_plain:
            if isinstance(resolved.type, Block) and (empty := resolved.type.content).is_plain:
                return folding.known_by_type(resolved, Constant(empty, empty.default), node)
            raise self._not_plain(resolved.type, node)
        return resolved

    def _not_plain(self, type: Type, node: ast.Expression) -> Reported:
        if type is VOID:
            return self.error("not-a-value", "this call gives no value", node)
        note = "it has no fixed size; use its elements"
        if type.is_resource:
            note = "it can only be used through its methods, or passed to a function"
        elif type.has_atomics:
            note = "an atomic is only used through its methods, such as `Load()` and `Store(value)`"
        elif type is RAY_QUERY:
            note = "a query lives in the variable that it is made for; pass that as `inout`"
        elif type.is_specialized:
            note = "its length is only known to the host; use its elements, `for` and `Size()`"
        return self.error("not-a-value", f"`{type}` cannot be copied or assigned", node, note=note)

    def writable(self, resolved: Resolution, node: ast.Expression) -> Place:
        if isinstance(resolved, Place) and resolved.root.space == "device":
            return self._writable_target(resolved, node)
        base = node
        while isinstance(base, (ast.Member, ast.Index, ast.Group)):
            base = base.inner if isinstance(base, ast.Group) else base.base
        if not isinstance(resolved, Place) or not isinstance(base, (ast.Name, ast.ConstSelect)):
            label = "this is not a variable"
            if isinstance(resolved, Constant):
                label = "this is a constant"
            elif (
                isinstance(resolved, Value)
                and isinstance(node, ast.Member)
                and len(set(node.name.text)) < resolved.type.size
            ):
                label = "this names a component twice"
            raise self.error("not-assignable", f"cannot assign to `{node.spelling}`", node, label)
        root = resolved.root
        if root in self.immutable:
            related = [(root.span, "declared `const` here")]
            message, help = f"cannot assign to `{node.spelling}`", f"declare `{root.name}` with `let`"
            raise self.error("not-assignable", message, node, related=related, help=help)
        if root.access == "readonly" and root.space == "function":
            raise self.error("not-assignable", "`self` is read-only", node, help="declare it `inout self`")
        if root.access == "readonly" and root.space in _READ_ONLY:
            related = [(root.span, f"this is {_READ_ONLY[root.space]}")]
            raise self.error("buffer-access", f"cannot assign to `{node.spelling}`", node, "read-only", related=related)
        if not resolved.type.is_plain:
            raise self._not_plain(resolved.type, node)
        return resolved

    def _writable_target(self, place: Place, node: ast.Expression) -> Place:
        """A place that a pointer leads to, wherever that pointer came from."""
        if place.root.access == "readonly":
            message = f"cannot assign to `{node.spelling}` through a `{place.operands()[0].type}`"
            help = "leave `readonly` out of the pointer's type, or convert it with `ptr[T](p)`"
            raise self.error("buffer-access", message, node, "read-only", help=help)
        if not place.type.is_plain:
            raise self._not_plain(place.type, node)
        return place

    def type(self, node: ast.Expression) -> Type:
        return typenames.as_type(self, self.resolve(node), node)

    def constant(self, node: ast.Expression, type: Type | None = None, because: Label | None = None) -> Constant:
        value = self.typed(node, type, because) if type else literals.with_default_type(self, self.value(node), node)
        return self.evaluated(literals.final(value), node)

    def evaluated(self, value: Value, node: Span) -> Constant:
        """The value as a constant."""
        if isinstance(value, Constant):
            return value
        try:
            return self.within_size(self.run(value), node)
        except Failure as failure:
            raise self.refuse_failure(failure, node) from None

    def run(self, value: Value) -> Constant:
        """Only here are functions run at compile time. Raises `Failure`."""
        from shaderlang.check.expressions.after_effects import ConstantEvaluator

        evaluator = ConstantEvaluator(lambda signature: functions.runnable(self.session, signature))
        return Constant(value.type, evaluator.value(value))

    def refuse_failure(self, failure: Failure, node: Span) -> Reported:
        if failure.calls:
            related = [(failure.span, failure.label or "it happens here")]
            return self.error(failure.code, failure.message, node, "this must be constant", related=related)
        read = failure.span in [span for each, span in self.mentions.items() if _is_specialization(each)]
        note = "an option with a `constant_id` is only a constant where it is set" if read else None
        return self.error(failure.code, failure.message, failure.span, failure.label, note=note)

    def within_size(self, value: V, span: Span) -> V:
        """A constant can double at each step, and every target would have to spell it out."""
        type = value.type
        if not type.scalar and isinstance(value, Constant) and type.is_plain and value.data is not type.default:
            if layout_of(type, "scalar").size > limits.CONSTANT_BYTES:
                raise self.session.over_limit("this constant is larger than", "1 MiB", span)
        return value

    def truth(self, node: ast.Expression) -> bool:
        return bool(self.constant(node, BOOL).data)

    def natural(self, node: ast.Expression, least: int = 0, most: int = 2**32 - 1, casts: bool = False) -> int:
        """A constant of any integer type, within bounds."""
        return self.as_natural(self.value(node), node, least, most, casts)

    def as_natural(self, value: Value, node: ast.Expression, least: int, most: int, casts: bool = False) -> int:
        if casts and isinstance(value.type, Scalar) and value.type.is_float:
            value = folding.convert(U32, value)
        if value.type is not INT_LITERAL or not isinstance(value, Constant):
            value = matching.integer(self, value, node)
        number: int = self.evaluated(value, node).data
        if not least <= number <= most:
            wanted = f"at least {least}" if number < least else f"at most {most:,}"
            raise self.error("invalid-argument", f"this must be {wanted}, but is {number:,}", node)
        return number

    def chosen(self, node: ast.ConstSelect) -> ast.Expression:
        calls.expect_count(self, node, "const_select", 3)
        condition, then, otherwise = node.arguments
        taken, dropped = (then, otherwise) if self.truth(condition) else (otherwise, then)
        self.skip(dropped)
        return taken

    def unknown_name(self, node: ast.Name) -> Reported:
        from shaderlang.check.suggestions import unknown_name  # Only a program with errors pays for the import.

        return unknown_name(self, node)

    # One rule for each kind of node

    def _name(self, node: ast.Name, expected: Type | None) -> Resolution:
        found = self.scope.get(node.text)
        if found is None:
            self.session.site = node
            found = names.resolve(self.session, self.namespace, node.text)
            if found is None:
                raise self.unknown_name(node)
        elif isinstance(found, Failed):
            raise Reported
        elif self._observes and not (isinstance(found, Variable) and found.space == "function"):
            self.session.observe(node, LocalName(self.local_declaration(node.text)))
        return self._used(found, node)

    def local_declaration(self, text: str) -> ast.Name | None:
        """The statement's or parameter's name that put a word in `scope`. Outside a body there is none."""
        return None

    def _used(self, found: Resolution, node: ast.Expression) -> Resolution:
        if isinstance(found, Variable):
            if found.space != "function":
                self.mentions.setdefault(found, node)
            return Place(found.type, found, (), None, node)
        if type(found) is BareConstant:
            self.has_bare_constants = True
            return found.literal if node in self.written_in else found
        if isinstance(found, Value) and not isinstance(found, Constant) and is_specialized(found):
            from shaderlang.check.expressions.extents import UsedAt

            return UsedAt(self, node).value(found)
        return found

    def _member(self, node: ast.Member, expected: Type | None) -> Resolution:
        return self.member_of(self.resolve(node.base), node)

    def member_of(self, base: Resolution, node: ast.Member) -> Resolution:
        if isinstance(base, Value):
            return access.member(self, base, node)
        name = node.name
        self.session.site = name
        if isinstance(base, Namespace):
            return self._used(names.resolution_of(self.session, names.exported(self.session, base, name)), node)
        if isinstance(base, Item) and isinstance(base.node, ast.External):
            return self._used(top_level.block_member(self.session, base, name), node)
        if isinstance(base, Item) and isinstance(base.node, ast.Interface):
            raise self.error(
                "unknown-member", f"`{node.base.spelling}` is an interface", node, help="name a type that implements it"
            )
        if isinstance(base, ConstantGroup):
            return self._grouped_constant(base, name)
        type = typenames.as_type(self, base, node.base)
        constants = type.members if isinstance(type, Enum) else TYPE_CONSTANTS.get(type, {})
        if name.text in constants:
            return Constant(type, constants[name.text])
        if member := members.find(self, type, name, node.base):
            return self._used(member, node)
        known = [*constants, *members.member_names(self, type)]
        own = known if isinstance(type, Enum) else known[len(constants) :]
        guess = misspelt(name.text, constants) or nearest(name.text, own)
        note = f"it has {quoted(known)}" if known and not guess else None
        raise self.error("unknown-member", f"`{type}` has no `{name.text}`", name, note=note, replacement=guess)

    def _grouped_constant(self, group: ConstantGroup, name: ast.Name) -> Constant:
        if name.text not in group.members:
            message, note = f"`{group.name}` has no `{name.text}`", f"it has {quoted(group.members, most=16)}"
            raise self.error("unknown-member", message, name, note=note, replacement=misspelt(name.text, group.members))
        return Constant(U32, group.members[name.text])

    def _index(self, node: ast.Index, expected: Type | None) -> Resolution:
        try:
            base = self.resolve(node.base)
        except Reported:
            calls.check_alone(self, node.arguments)
            raise
        if isinstance(base, Value):
            return access.element(self, base, node)
        return self.instantiated(base, node)

    def instantiated(self, base: Resolution, node: ast.Index) -> Resolution:
        if isinstance(base, Template):
            return typenames.instantiate(self, base, node)
        if isinstance(base, Callee):
            return base.with_bindings(generics.given_arguments(self, base.item, base.bindings, node))
        if isinstance(base, Overloads):
            return self._instantiated_overloads(base, node)
        if isinstance(base, Item) and isinstance(base.node, ast.Struct):
            return generics.struct_instance(self, base, generics.given_arguments(self, base, (), node), node)
        help = typenames.array_help(node) if isinstance(base, Type) else None
        raise self.error("invalid-type", f"`{node.base.spelling}` takes no arguments in brackets", node, help=help)

    def _instantiated_overloads(self, base: Overloads, node: ast.Index) -> Resolution:
        """Those that take these generic arguments. If none does, the first generic one has the error."""
        callees = []
        for callee in base.callees:
            with self.session.quietly(), suppress(Reported):
                callees.append(callee.with_bindings(generics.given_arguments(self, callee.item, callee.bindings, node)))
        if not callees:
            return self.instantiated(max(base.callees, key=lambda each: len(each.item.function.generics)), node)
        return Overloads(callees)

    def _binary(self, node: ast.Binary, expected: Type | None) -> Value:
        if node.operator in ("<", ">") and isinstance(node.left, ast.Binary) and node.left.operator == "<":
            self._refuse_angle_brackets(node.left)
        try:
            left = self.resolve(node.left, expected and operators.operand_expectation(node.operator, expected))
        except Reported:
            self.resolve(node.right)
            raise
        right = self.resolve(node.right, expected and operators.right_expectation(node.operator, expected))
        if node.operator in ("==", "!=") and typenames.is_type(left) and typenames.is_type(right):
            are_same = typenames.as_type(self, left, node.left) is typenames.as_type(self, right, node.right)
            return TRUE if are_same == (node.operator == "==") else FALSE
        return operators.binary(self, node, self.operand(left, node.left), self.operand(right, node.right), expected)

    def operand(self, resolved: Resolution, node: ast.Expression) -> Value:
        """A block is not read: an operator of its own may take it."""
        if type(resolved) is Place and type(resolved.type) is Block and not resolved.type.content.is_plain:
            return resolved
        return self.loaded(resolved, node)

    def _refuse_angle_brackets(self, comparison: ast.Binary) -> None:
        """`Make<f32>(x)` parses as two comparisons, though no `bool` can be ordered."""
        from shaderlang.diagnostics.habits import ANGLE_BRACKETS, angled_arguments

        if found := angled_arguments(comparison.source.text, comparison.operator_start):
            start, end, spelling = found
            self.skipped.append(comparison)
            span, help = Span(comparison.source, start, end), f"write `{spelling}`"
            raise self.error("foreign-syntax", ANGLE_BRACKETS, span, help=help, replacement=spelling)

    def _string(self, node: ast.String, expected: Type | None) -> Value:
        note = "strings serve only in attributes, `const_assert` and `debug_print`"
        raise self.error("not-a-value", "a string is not a value", node, note=note)

    def _misplaced_argument(self, node: ast.Argument, expected: Type | None) -> Value:
        if node.name:
            raise self.error("invalid-argument", "this argument cannot be named", node.name)
        raise self.error("argument-mode", f"this argument cannot be `{node.mode}`", node, help=f"remove `{node.mode}`")


def _is_specialization(mention: Variable | Signature) -> bool:
    return isinstance(mention, Variable) and mention.space == "specialization"


_RULES: dict[type, Callable[[Checker, Any, Type | None], Resolution]] = {
    ast.Name: Checker._name,
    ast.Number: lambda checker, node, _: literals.number(checker, node),
    ast.Boolean: lambda checker, node, _: TRUE if node.spelling == "true" else FALSE,
    ast.String: Checker._string,
    ast.Group: lambda checker, node, expected: checker.resolve(node.inner, expected),
    ast.Unary: lambda checker, node, expected: operators.unary(checker, node, expected),
    ast.Binary: Checker._binary,
    ast.Ternary: lambda checker, node, expected: operators.ternary(checker, node, expected),
    ast.Member: Checker._member,
    ast.Index: Checker._index,
    ast.Call: lambda checker, node, expected: checker.within_size(calls.call(checker, node, expected), node),
    ast.ConstSelect: lambda checker, node, expected: checker.resolve(checker.chosen(node), expected),
    ast.Argument: Checker._misplaced_argument,
}
