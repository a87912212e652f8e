"""Gives arrays and records the meaning of values in Python and TypeScript, where they are references.

    let b = a; b[0] = 1; return b;   ->   let b = copy(a); b[0] = 1; return copy(b);

Most variables are only ever assigned whole, and may share what they hold. One that is changed in place owns its parts:
whatever enters or leaves it is copied. A cell counts as such, since another function may change it.
"""

from __future__ import annotations

from collections.abc import Collection, Iterator
from typing import Any

from shaderlang.reflect.code import nodes
from shaderlang.reflect.code.nodes import Assign, Body, Copy, Element, Expression, Let, Member, Variable


def with_copies(body: Body, fixed: Collection[Variable] = ()) -> Body:
    """`fixed` are the cells that nothing writes."""
    changed = {_root(each.place) for each in _statements(body) if isinstance(each, Assign) and _is_part(each.place)}
    copied: Body = _Copier(changed, fixed).rewritten(body)
    return copied


def _statements(body: Body) -> Iterator[nodes.Statement]:
    for statement in body:
        yield statement
        yield from _statements(tuple([each for each in statement.children() if isinstance(each, nodes.Statement)]))


def _is_part(place: Expression) -> bool:
    return isinstance(place, (Element, Member))


def _root(place: Expression) -> Expression:
    while isinstance(place, (Element, Member)):
        place = place.base
    return place


class _Copier:
    def __init__(self, changed: set[Expression], fixed: Collection[Variable]) -> None:
        self._fixed = fixed
        self._changed = changed

    def _is_owned(self, place: Expression) -> bool:
        """Whether it is an array or a record in a variable that owns its parts."""
        root = _root(place)
        if isinstance(place.type, str) or not isinstance(root, Variable):
            return False
        return root not in self._fixed if root.is_cell else root in self._changed

    def _place(self, place: Expression) -> Expression:
        if isinstance(place, Element):
            return Element(place.type, self._place(place.base), self.rewritten(place.index))
        if isinstance(place, Member):
            return Member(place.type, self._place(place.base), place.index)
        return place if isinstance(place, Variable) else self.rewritten(place)

    def _entering(self, place: Expression, value: Expression) -> Expression:
        value = self.rewritten(value)
        is_flat = isinstance(value, nodes.Make) and all(isinstance(each.type, str) for each in value.parts)
        is_fresh = is_flat or isinstance(value, (Copy, nodes.Zero))
        return Copy(value.type, value) if self._is_owned(place) and not is_fresh else value

    def rewritten(self, node: Any) -> Any:
        match node:
            case tuple():
                return tuple([self.rewritten(each) for each in node])
            case Let(variable, value):
                return Let(variable, self._entering(variable, value))
            case Assign(place, value):
                return Assign(self._place(place), self._entering(place, value))
            case Variable() | Element() | Member():
                return Copy(node.type, self._place(node)) if self._is_owned(node) else self._place(node)
            case nodes.Call(_, function, arguments):
                pairs = zip(function.parameters, arguments)
                return nodes.call(function, *[each if own.is_cell else self.rewritten(each) for own, each in pairs])
            case nodes.Make() | nodes.Choice() | nodes.Operate() | nodes.Statement():
                return type(node)(*map(self.rewritten, node.values()))
        return node
