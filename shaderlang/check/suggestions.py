"""The error for a name that is not in scope, with the best guess at what was meant."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator
from itertools import chain
from typing import TYPE_CHECKING

from shaderlang import bundled
from shaderlang.check import names
from shaderlang.check.declarations import impls
from shaderlang.check.predeclared import PREDECLARED
from shaderlang.diagnostics import Reported
from shaderlang.diagnostics.habits import foreign_name
from shaderlang.diagnostics.wording import nearest
from shaderlang.ir.types import Struct, Type
from shaderlang.modules.index import SourceModule
from shaderlang.syntax import ast

if TYPE_CHECKING:
    from shaderlang.check.expressions.checking import Checker

# These bound the search, so that a huge file full of unknown names is still refused promptly.
_MOST_ITEMS = 2000
_MOST_GUESSES = 30


def unknown_name(checker: Checker, node: ast.Name) -> Reported:
    name, namespace = node.text, checker.namespace
    message = f"cannot find `{name}`"

    if len(checker.session.diagnostics) > _MOST_GUESSES:
        return checker.error("unknown-name", message, node)
    if ended := checker.out_of_scope.get(name):
        return checker.error("unknown-name", message, node, related=[(ended, "its scope has ended")])
    for item in namespace.by_name.get(name, ()):
        return checker.error("unknown-name", message, node, related=[(item.name, "removed under these options")])
    for item in namespace.items[:_MOST_ITEMS]:
        if isinstance(item.node, ast.Broken) and re.match(r"import\b[^;]*\*", item.node.spelling):
            return Reported()  # The name may be one of those that it was to bind.
        if name in item.namespace.by_name:
            related = [(item.namespace.by_name[name][0].name, "only seen inside the braces of its `const if`")]
            help = "give it `[cond(...)]`, or a `const if` without braces"
            return checker.error("unknown-name", message, node, related=related, help=help)
    for owner in _owners(checker, name):
        return checker.error("unknown-name", message, node, replacement=f"{owner}.{name}")
    if habit := foreign_name(name):
        return checker.error("unknown-name", message, node, help=habit[0], replacement=habit[1])
    for path in namespace.module.imports:
        if path.startswith(f"{name}."):
            help = f"`import {path};` binds only the last part: write `{path.rpartition('.')[2]}`"
            return checker.error("unknown-name", message, node, help=help)
    for statement in _imports(checker, name):
        return checker.error("unknown-name", message, node, help=f"add `{statement}`")
    guess = nearest(name, chain(reversed(checker.scope), PREDECLARED, names.visible_names(namespace)))
    return checker.error("unknown-name", message, node, "not declared here", replacement=guess)


def _owners(checker: Checker, name: str) -> Iterator[str]:
    """What in scope has a member of this name."""
    own = checker.scope.get("Self")
    if isinstance(own, Type):
        is_field = isinstance(own, Struct) and name in own.by_name
        if "self" in checker.scope and is_field:
            yield "self"
        if name in impls.method_names(checker, own):
            yield "self" if "self" in checker.scope else "Self"
    for item in checker.namespace.items[:_MOST_ITEMS]:
        node = item.node
        if isinstance(node, (ast.Enum, ast.External)) and node.name:
            members = node.members if isinstance(node, ast.Enum) else node.fields
            if any(member.name.text == name for member in members[:_MOST_ITEMS]):
                yield node.name.text


def _imports(checker: Checker, name: str) -> Iterator[str]:
    """The statements that would bind this name."""
    for path, module in checker.namespace.module.imports.items():
        if isinstance(module, SourceModule) and name in names.exportable_names(module.namespace):
            yield f"import {name} from {path};"
        elif path.rpartition(".")[2] == name:
            yield f"import {path};"
    if f"{name}.sl" in os.listdir(os.path.join(bundled.STANDARD_LIBRARY, "Std")):
        yield f"import Std.{name};"
