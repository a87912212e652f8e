"""Chooses among functions of one name, or among the methods behind an operator.

The one that fits is taken; of several, the one for which the most literals keep their default type, and then the one
that is not generic. Only if none fits are the literals of constants written in, and after that, generic calls
among the arguments told the types that are wanted.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Final

from shaderlang.check.declarations import impls, overloads
from shaderlang.check.expressions import arguments, bare_constants, calls, literals, matching, user_calls
from shaderlang.check.expressions.arguments import Given, Mismatch
from shaderlang.check.resolutions import Callee
from shaderlang.diagnostics import Label, Reported
from shaderlang.diagnostics.wording import joined
from shaderlang.ir.tree import Value
from shaderlang.ir.types import Type, innermost
from shaderlang.source import Span
from shaderlang.syntax import ast

if TYPE_CHECKING:
    from shaderlang.check.expressions.checking import Checker

_MOST_LISTED: Final = 12
#: Each level of calls whose arguments are checked again multiplies the work.
_MOST_HINTED: Final = 2


class Candidate:
    def __init__(self, callee: Callee, given: Sequence[Given], problem: str | None = None) -> None:
        self.callee = callee
        self.given = given
        #: Why it does not fit.
        self.problem = problem
        #: Whether its types depend on a constant that only a generic argument can tell.
        self.is_undecided = False
        self.kept_literals = 0

    @property
    def rank(self) -> tuple[int, bool]:
        return self.kept_literals, not self.callee.item.function.generics

    @property
    def label(self) -> Label:
        node = self.callee.declaration.function
        head = Span(node.source, node.name.start, node.source.text.find(")", _last_part(node).end) + 1 or node.name.end)
        return head, self.problem or "this one fits"


def _last_part(node: ast.Function) -> Span:
    return [node.name, *node.generics, *node.parameters][-1]


def call(
    checker: Checker, callees: Sequence[Callee], receiver: calls.Receiver | None, node: ast.Call, expected: Type | None
) -> Value:
    shapes = [_shape(callee, receiver, node) for callee in callees]
    possible = [(callee, shape) for callee, shape in zip(callees, shapes) if not isinstance(shape, str)]
    nodes = [each.value if isinstance(each, ast.Argument) else each for each in node.arguments]
    known = [user_calls.known_types(checker, callee, node) for callee, _ in possible]

    def find(position: int) -> Value:
        hints = {types[indices[position]] if types else None for types, (_, indices) in zip(known, possible)}
        return checker.argument(nodes[position], hints.pop() if len(hints) == 1 else None)

    values = checker.each(find, range(len(nodes)))
    if any(None in types for types in known if types):
        raise Reported
    candidates = [
        Candidate(callee, (), shape)
        if isinstance(shape, str)
        else Candidate(callee, [*user_calls.received(checker, callee, receiver), *map(Given, shape, values, nodes)])
        for callee, shape in zip(callees, shapes)
    ]
    subject = f"`{callees[0].item.name.text}`"
    # What is expected of the result chooses nothing, but may tell the generic arguments where there is no choice.
    found = fitting(checker, candidates, node, expected if len(possible) == 1 else None)
    chosen = best_of(checker, found, candidates, subject, node)
    checker.session.observe(node.callee.base if isinstance(node.callee, ast.Index) else node.callee, chosen.callee)
    return user_calls.made(checker, chosen.callee, chosen.given, node, expected)


def _shape(callee: Callee, receiver: calls.Receiver | None, node: ast.Call) -> Sequence[int] | str:
    """The index of each argument's parameter, or why there is none."""
    indices = arguments.arranged(callee, receiver[0] if receiver else None, node)
    if isinstance(indices, Mismatch):
        return indices.message
    for index, argument in zip(indices, node.arguments):
        parameter = callee.declaration.function.parameters[index]
        if parameter.mode != ((argument.mode if isinstance(argument, ast.Argument) else None) or "in"):
            return f"`{parameter.name.text}` is an `{parameter.mode}` parameter"
    return indices


def fitting(
    checker: Checker, candidates: Sequence[Candidate], node: ast.Expression, expected: Type | None = None
) -> list[Candidate]:
    """Those that take their arguments. Each of the others is left with its problem."""
    possible = [each for each in candidates if each.given or not each.problem]
    if found := [each for each in possible if _try(checker, each, node, expected)]:
        return found
    again = [
        Candidate(each.callee, _written_in(checker, each.given)) for each in possible if checker.has_bare_constants
    ]
    if found := [each for each in again if _try(checker, each, node, expected)]:
        return found
    hinted = [_hinted(checker, each, node) for each in possible]
    return [each for each in hinted if each and _try(checker, each, node, expected)]


def _hinted(checker: Checker, candidate: Candidate, node: ast.Expression) -> Candidate | None:
    """The arguments that are calls, checked again: a parameter's type may settle their generic arguments."""
    types = user_calls.known_types(checker, candidate.callee, node)
    if types is None or checker.hinted_calls >= _MOST_HINTED:
        return None

    def again(each: Given) -> Given:
        value, type = each.value, types[each.index]
        is_open = isinstance(ast.ungrouped(each.node), (ast.Call, ast.Ternary))
        if not is_open or not value or not type or not type.is_plain or matching.fits(value, matching.Parameter(type)):
            return each
        return Given(each.index, checker.value(each.node, type), each.node)

    checker.hinted_calls += 1
    try:
        with checker.session.quietly():
            return Candidate(candidate.callee, [again(each) for each in candidate.given])
    except Reported:
        return None
    finally:
        checker.hinted_calls -= 1


def _written_in(checker: Checker, given: Sequence[Given]) -> list[Given]:
    return [
        Given(each.index, each.value and bare_constants.written_in(checker, each.value, each.node), each.node)
        for each in given
    ]


def _try(checker: Checker, candidate: Candidate, node: ast.Expression, expected: Type | None) -> bool:
    candidate.problem, candidate.kept_literals = None, 0
    with checker.session.quietly():
        try:
            header = user_calls.header_for(checker, candidate.callee, candidate.given, node, expected)
            for each in candidate.given:
                value, type = each.value, header.types[each.index]
                if value is None or type is None:
                    raise Reported
                if not matching.fits(value, parameter := matching.Parameter(type)):
                    raise matching.refuse(checker, value, parameter, each.node)
                matching.passed(checker, value, parameter, each.node)  # A literal may be out of range.
                if value.type.is_literal:
                    candidate.kept_literals += innermost(type).scalar is literals.default_scalar(value.type)
                elif literals.is_provisional(value):
                    candidate.kept_literals += type is value.type
        except Reported:
            errors = [each.message for each in checker.session.collected() if each.severity == "error"]
            candidate.problem, candidate.is_undecided = errors[0] if errors else "this may fit", not errors
    return candidate.problem is None


def with_fitting_constants(
    checker: Checker, callee: Callee, given: list[Given], node: ast.Call, expected: Type | None
) -> list[Given]:
    """The arguments of a generic function, with the literals of constants written in if it takes them only so."""
    found = fitting(checker, [Candidate(callee, given)], node, expected)
    return list(found[0].given) if found else given


def best_of(
    checker: Checker, found: Sequence[Candidate], candidates: Sequence[Candidate], subject: str, span: Span
) -> Candidate:
    """The one to call, of those that `fitting` has found among the candidates."""
    best_rank = max([each.rank for each in found], default=None)
    best = [each for each in found if each.rank == best_rank]
    if len(best) > 1:
        best = [each for each in best if _is_own_addition(checker, each.callee)] or best
    if len(best) == 1:
        return best[0]
    if not best and any(each.is_undecided for each in candidates):
        raise Reported  # Each use of the generic around this call decides it.
    if best and _is_declared_twice(checker, [each.callee for each in best]):
        raise Reported
    given = next((each.given for each in [*best, *candidates] if each.given), ())
    taken = joined([literals.name_of(each.value.type) for each in given if each.value], "and") if given else None
    related = [each.label for each in (best or candidates)[:_MOST_LISTED]]
    if not best:
        raise checker.error("no-overload", f"no {subject} takes {taken or 'these arguments'}", span, related=related)
    has_literals = any(each.value and each.value.type.is_literal for each in given)
    help = "give a literal its type, as in `1u`, `1.0` or `f16(1)`" if has_literals else None
    message = f"more than one {subject} takes {taken or 'no arguments'}"
    raise checker.error("ambiguous-call", message, span, related=related, help=help)


def _is_own_addition(checker: Checker, callee: Callee) -> bool:
    """Whether this file has added the method to a type of another. A later version of that then breaks no call."""
    if callee.item.owner is None or callee.item.namespace.module is not checker.namespace.module:
        return False
    own_type = dict(callee.bindings).get("Self")
    home = impls.home_of(own_type) if isinstance(own_type, Type) else None
    return _is_plain(callee) and not (home and home.module is checker.namespace.module)


def _is_declared_twice(checker: Checker, callees: Sequence[Callee]) -> bool:
    """Reports it at the declaration, as the check of that file would, where one place declares the same twice."""
    first = callees[0]
    homes = {(each.item.namespace.module, each.item.name.text, each.bindings[:1]) for each in callees}
    are_together = len(homes) == 1 and all(map(_is_plain, callees))
    known = first.bindings[:1] if first.item.owner else ()
    owner = first.item.owner.node if first.item.owner else None
    is_comparable = not (isinstance(owner, ast.Impl) and isinstance(owner.target, ast.Index))
    items = [each.item for each in callees]
    return are_together and not overloads.check_distinct(checker.session, items, known if is_comparable else None)


def _is_plain(callee: Callee) -> bool:
    """Whether it is a function, or a method that no interface asks for."""
    owner = callee.item.owner
    return owner is None or (isinstance(owner.node, ast.Impl) and owner.node.interface is None)
