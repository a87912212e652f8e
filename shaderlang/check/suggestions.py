"""Guesses at what was meant: by a name that is not in scope, and by a variable that cannot hold what it is given."""

from __future__ import annotations

import os
import re
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from typing import TYPE_CHECKING

from shaderlang import bundled
from shaderlang.check import names
from shaderlang.check.declarations import members
from shaderlang.check.predeclared import PREDECLARED
from shaderlang.diagnostics import Diagnostic, Reported
from shaderlang.diagnostics.habits import foreign_name
from shaderlang.diagnostics.wording import misspelt, nearest
from shaderlang.ir.tree import Place
from shaderlang.ir.types import F32, Struct, Type, vector
from shaderlang.modules.index import Item, Namespace, SourceModule
from shaderlang.syntax import ast

if TYPE_CHECKING:
    from shaderlang.check.expressions.checking import Checker
    from shaderlang.modules.loading import Load

# These bound the search, so that a huge file full of unknown names is still refused promptly.
_MOST_ITEMS = 2000
_MOST_GUESSES = 30
_MOST_SEARCHES = 5

_UNDECLARED = "not declared here"


def unknown_name(checker: Checker, node: ast.Name) -> Reported:
    name, namespace = node.text, checker.namespace
    message = f"cannot find `{name}`"

    if checker.session.error_count > _MOST_GUESSES:
        return checker.error("unknown-name", message, node)
    if removed := checker.removed.get(name):
        return checker.error("unknown-name", message, node, related=[(removed, "removed under these options")])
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
    for path in namespace.module.imports:
        if path.startswith(f"{name}."):
            help = f"`import {path};` binds only the last part: write `{path.rpartition('.')[2]}`"
            return checker.error("unknown-name", message, node, help=help)
    for statement in _imports(checker, name):
        return checker.error("unknown-name", message, node, help=f"add `{statement}`")
    for path, module in _imported_modules(checker):
        for item in module.by_name.get(name, ()):
            related, note = [(item.name, "declared here")], f"`{path}` has it, but does not export it"
            return checker.error(
                "unknown-name", message, node, related=related, note=note, help=names.export_help(item)
            )
        for item in _holders(module, name):
            owner = item.name.text
            help = f"it is a member of `{owner}`: add `import {owner} from {path};`, and write `{owner}.{name}`"
            first = None if item.has_attribute("export") else f"`{path}` must first mark `{owner}` `[export]`"
            return checker.error("unknown-name", message, node, note=first, help=help)
    if habit := foreign_name(name):
        return checker.error("unknown-name", message, node, help=habit[0], replacement=habit[1])
    own = list(islice(chain(reversed(checker.scope), names.visible_names(namespace)), _MOST_ITEMS))
    guess = misspelt(name, chain(own, PREDECLARED)) or nearest(name, own)
    return checker.error("unknown-name", message, node, _UNDECLARED, replacement=guess)


def with_imports(diagnostics: Iterable[Diagnostic], load: Load) -> Iterator[Diagnostic]:
    """Offers the import of an unknown name. No query can: an answer must not depend on files that nothing imports."""
    offers: dict[tuple[str, str], str | None] = {}
    for each in diagnostics:
        key = each.span.spelling, each.path
        if each.code == "unknown-name" and each.label == _UNDECLARED and key not in offers:
            offers[key] = next(_possible_imports(load, *key), None) if len(offers) < _MOST_SEARCHES else None
        if each.code == "unknown-name" and (statement := offers.get(key)):
            help = f"add `{statement}`"
            yield Diagnostic(each.severity, each.code, each.message, each.span, "", each.related, each.notes, help)
        else:
            yield each


def _possible_imports(load: Load, name: str, importer: str) -> Iterator[str]:
    whole = []
    for path, file in load.importable(name, importer):
        if re.fullmatch(r"[A-Za-z_]\w*(\.[A-Za-z_]\w*)*", path, re.ASCII):
            if any(item.export for item in SourceModule(file, {}).namespace.by_name.get(name, ())):
                yield f"import {name} from {path};"
            elif path.rpartition(".")[2] == name and "export" in file.occurrences:
                whole.append(f"import {path};")
    yield from whole


def _owners(checker: Checker, name: str) -> Iterator[str]:
    """What in scope has a member of this name."""
    own = checker.scope.get("Self")
    if isinstance(own, Type):
        is_field = isinstance(own, Struct) and name in own.by_name
        if "self" in checker.scope and is_field:
            yield "self"
        if name in members.member_names(checker, own):
            yield "self" if "self" in checker.scope else "Self"
    yield from (item.name.text for item in _holders(checker.namespace, name))
    for statement in checker.namespace.items[:_MOST_ITEMS]:
        module = statement.imported_module if isinstance(statement.node, ast.Import) else None
        for item in _holders(module.namespace, name) if isinstance(module, SourceModule) else ():
            if item.has_attribute("export"):
                yield from _names_under(checker.namespace, statement, item.name.text)


def _holders(namespace: Namespace, name: str) -> Iterator[Item]:
    """The enums and named external blocks that have a member of this name."""
    for item in namespace.items[:_MOST_ITEMS]:
        node = item.node
        if isinstance(node, (ast.Enum, ast.External)) and node.name:
            inner = node.members if isinstance(node, ast.Enum) else node.fields
            if any(member.name.text == name for member in inner[:_MOST_ITEMS]):
                yield item


def _names_under(namespace: Namespace, statement: Item, exported: str) -> Iterator[str]:
    """How an export of a module is spelled, where this statement imports from that module."""
    yield from (each.name.text for each in statement.members if each.imported and each.imported.name.text == exported)
    if statement in namespace.wildcards:
        yield exported
    elif not statement.members and not statement.imported:
        yield f"{statement.name.text}.{exported}"


def _imported_modules(checker: Checker) -> list[tuple[str, Namespace]]:
    imports = checker.namespace.module.imports.items()
    return [(path, module.namespace) for path, module in imports if isinstance(module, SourceModule)]


def _imports(checker: Checker, name: str) -> Iterator[str]:
    """The statements that would bind this name."""
    for path, module in checker.namespace.module.imports.items():
        if isinstance(module, SourceModule) and name in names.exportable_names(module.namespace):
            yield f"import {name} from {path};"
        elif path.rpartition(".")[2] == name:
            yield f"import {path};"
    if f"{name}.sl" in os.listdir(os.path.join(bundled.STANDARD_LIBRARY, "Std")):
        yield f"import Std.{name};"


def target_help(checker: Checker, operand: ast.Expression, other: Type) -> str | None:
    """For the integer target of an assignment that meets a float in it. Converting the target would not help."""
    if not checker.assignment:
        return None
    assignment, target = checker.assignment
    is_inside = assignment.source is operand.source and assignment.start <= operand.start < assignment.end
    if not is_inside or operand.spelling != assignment.target.spelling:
        return None
    wanted = _float_type(target.type, other)
    generic = f"`{operand.spelling}` holds only integers; declare it with `: {wanted}`, or convert the other operand"
    return literal_declaration_help(target, other) or (generic if wanted else None)


def literal_declaration_help(target: Place, given: Type) -> str | None:
    """For a variable that is given a float, and is an integer only because it starts at a literal."""
    name, wanted = target.root.span, _float_type(target.type, given)
    start = re.match(r"\s*=\s*(-?\d+)\s*;", name.source.text[name.end : name.end + 100])
    if not start or not wanted:
        return None
    value = f"{start[1]}.0" if wanted is F32 else f"{wanted}({start[1]})"
    return f"`{name.spelling}` is an integer because it starts at `{start[1]}`; write `let {name.spelling} = {value};`"


def _float_type(target: Type, given: Type) -> Type | None:
    """What a target of integers must be to take floats of that type."""
    if not (target.scalar and target.scalar.is_integer and given.scalar and given.scalar.is_float and given.size):
        return None
    return vector(F32 if given.is_literal else given.scalar, max(target.size, given.size))
