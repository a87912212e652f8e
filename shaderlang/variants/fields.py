"""Stands in for the 2^N shapes of structs with many `cond` fields by N + 2 of them.

An error that fields cause needs some fields to be there, whatever others are, and at most one to be missing. So it
shows with all of them, or with all that are left when one option is turned. Exploration takes these shapes for the
values of one more option, and so looks at each under every choice of the real ones, whether or not that gives it.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence, Set
from itertools import product
from typing import Any

from shaderlang.check import names
from shaderlang.check.declarations import top_level
from shaderlang.check.expressions import checking
from shaderlang.modules.index import Namespace, SourceModule, declared_namespaces, find_attribute
from shaderlang.query import Key, Session, key_of, query
from shaderlang.syntax import ast

#: The name of that option, which no real one can have. Its other values are the names of the options to turn.
SHAPE = "<shape>"
FULL = "<full>"
EMPTY = "<empty>"

#: For the query behind each field's `cond`, the name of the field and the one choice of options under which it holds.
Conditions = Mapping[Key, tuple[str, Mapping[str, str]]]

#: Fields that read no more options than this, all together or in one `cond`, are explored as they are.
_FEW_OPTIONS = 5
#: With these a field's absence can be an error elsewhere, or move the fields after it.
_ACTING_ON_OTHERS = ("blend", "blend_index", "offset")


class ShapedSession(Session):
    conditions: Conditions
    #: For each shape, the options whose fields it lacks.
    lacking: Mapping[str | None, Set[str]]

    def ask(self, key: Key) -> Any:
        if key not in self.conditions:
            return super().ask(key)
        return self.lacking[self.given(SHAPE)].isdisjoint(self.conditions[key][1])


def conditions(
    root: SourceModule, values: Mapping[str, Sequence[str]], session: Callable[[Mapping[str, str]], Session]
) -> Conditions:
    """The conditions of the fields that can all be there at once; none, unless shapes would save work."""
    found = {
        key: (name, needed)
        for name, key, field in _candidates(root)
        if (needed := _only_choice(key, values, session)) and _is_sound_when_removed(field, needed, values, session)
    }
    wanted = Counter(name for name, _ in {pair for _, needed in found.values() for pair in needed.items()})
    agreed = {key: each for key, each in found.items() if all(wanted[name] == 1 for name in each[1])}
    return agreed if len({name for _, needed in agreed.values() for name in needed}) > _FEW_OPTIONS else {}


@query
def _field_alone(session: Session, namespace: Namespace, node: ast.Field) -> None:
    top_level.struct_field(checking.Checker(session, namespace), node, 0, None)


def _candidates(root: SourceModule) -> Iterator[tuple[str, Key, Key]]:
    """Each field's name, the query behind its `cond`, and one that checks the field."""
    for namespace in declared_namespaces(root):
        for node in [item.node for item in namespace.items if isinstance(item.node, ast.Struct)]:
            uses = Counter(field.name.text for field in node.fields)
            if node.generics or any(find_attribute(each, word) for each in node.fields for word in _ACTING_ON_OTHERS):
                continue
            for field in node.fields:
                cond = find_attribute(field, "cond")
                if cond and len(cond.arguments) == 1 and uses[field.name.text] == 1:
                    condition = key_of(names.condition, namespace, cond.arguments[0])
                    yield field.name.text, condition, key_of(_field_alone, namespace, field)


def _is_sound_when_removed(
    field: Key,
    needed: Mapping[str, str],
    values: Mapping[str, Sequence[str]],
    session: Callable[[Mapping[str, str]], Session],
) -> bool:
    """A shape has a field under options that remove it, where `[cond(N > 0)] a: array[f32, N]` would be an error."""
    choices = [dict(zip(needed, each)) for each in product(*[values[name] for name in needed])]
    return not any(session(choice).answer(field).diagnostics for choice in choices if choice != needed)


def _only_choice(
    key: Key, values: Mapping[str, Sequence[str]], session: Callable[[Mapping[str, str]], Session]
) -> Mapping[str, str] | None:
    """If a condition reads a few options with two values each, and holds for just one choice of them."""

    def outcome(choice: Mapping[str, str]) -> tuple[Any, list[str]]:
        asked = session(choice)
        answer = asked.answer(key)
        return None if answer.diagnostics else answer.value, [n for n in asked.options_behind(key) if n in values]

    _, read = outcome({})
    if len(read) > _FEW_OPTIONS or any(len(values[name]) != 2 for name in read):
        return None
    choices = [dict(zip(read, each)) for each in product(*[values[name] for name in read])]
    outcomes = list(map(outcome, choices))
    if outcomes.count((True, read)) != 1 or outcomes.count((False, read)) != len(choices) - 1:
        return None
    return choices[outcomes.index((True, read))]
