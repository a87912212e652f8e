"""The `where` of a project: a condition in SL that chooses among the variants of a shader."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterator

from shaderlang.check import names
from shaderlang.check.declarations import options, top_level
from shaderlang.check.expressions import checking
from shaderlang.check.resolutions import Resolution
from shaderlang.diagnostics import Reported
from shaderlang.ir.types import Enum
from shaderlang.modules.index import Item, SourceModule
from shaderlang.query import Session, query
from shaderlang.source import Source
from shaderlang.syntax import ast
from shaderlang.syntax.parser import parse
from shaderlang.variants.space import option_items


@query
def satisfies(session: Session, root: SourceModule, where: str) -> bool:
    """Whether an expression over the options, of the file and of its imports, holds."""
    checker, node = condition(session, root, where)
    return checker.truth(node)


def condition(
    session: Session, root: SourceModule, where: str, part: ast.Expression | None = None
) -> tuple[checking.Checker, ast.Expression]:
    """The expression, and a checker that knows the names in it, but reads only the options of a `part`, if given."""
    checker = checking.Checker(session, root.namespace)
    node, words = _expression(session, where)
    read = re.findall(r"\w+", part.spelling) if part else words
    for item in reversed(option_items(session, root)):
        if item.name.text in words and names.exists(session, item):
            for word, resolved in _values(session, item):
                if word in words and not names.find(session, root.namespace, word):
                    checker.scope.setdefault(word, resolved)
            if item.name.text in read:
                checker.scope[item.name.text] = top_level.resolve(session, item)
    return checker, node


def _values(session: Session, option: Item) -> Iterator[tuple[str, Resolution]]:
    """What an enum or type option can be compared with, whether or not the main file can name it."""
    for choice in options.choices(session, option) or ():
        if isinstance(choice, tuple):
            yield choice
        elif isinstance(choice.type, Enum):
            yield options.spell(choice), choice
            yield choice.type.name, choice.type


def without(where: str, absent: Collection[str]) -> tuple[str, list[str]]:
    """The condition less its operands of `&&` that name any of these, and the names that they did."""
    _, node = _parsed(where)
    parts = {part: _names(part, absent) for part in operands(node)} if node else {}
    named = list(dict.fromkeys(name for found in parts.values() for name in found))
    kept = [part.spelling for part, found in parts.items() if not found]
    return " && ".join(kept or ["true"]) if named else where, named


def operands(node: ast.Expression) -> list[ast.Expression]:
    """Those of an outermost `&&`."""
    found = []
    while isinstance(node, ast.Binary) and node.operator == "&&":
        found.append(node.right)
        node = node.left
    return [node, *reversed(found)]


def _names(node: ast.Expression, wanted: Collection[str]) -> list[str]:
    return [word for word in _parsed(node.spelling)[0].occurrences if word in wanted]


def _parsed(text: str) -> tuple[ast.File, ast.Expression | None]:
    # On a line of its own, which is then all that a diagnostic shows.
    file = parse(Source("<where>", f"const _ = (\n{text}\n);"))
    first = file.declarations[0] if len(file.declarations) == 1 and not file.errors else None
    return file, first.value.inner if isinstance(first, ast.Const) and isinstance(first.value, ast.Group) else None


@query
def _expression(session: Session, text: str) -> tuple[ast.Expression, frozenset[str]]:
    file, node = _parsed(text)
    if node is None:
        session.diagnostics += file.errors[:1]
        raise Reported if file.errors else session.error("syntax", "expected one expression", file.declarations[-1])
    return node, frozenset(file.occurrences)
