"""A file with its imports found, and an index of what it declares under any options."""

from __future__ import annotations

import re
from collections.abc import Hashable, Iterator, Mapping, Sequence
from typing import TypeVar

from shaderlang.diagnostics import Diagnostic
from shaderlang.ir.types import NZSL_1_0_MODE, NZSL_1_1_MODE, SL_MODE, Mode
from shaderlang.modules.wildcards import UNKNOWN, Exporters, Wildcards
from shaderlang.query import MAIN_NAMESPACE, setting_key
from shaderlang.source import Span
from shaderlang.syntax import ast

N = TypeVar("N", bound=ast.Statement)


class Guard:
    """A condition that an item exists under, from `cond` or `const if`."""

    def __init__(self, outer: Guard | None, namespace: Namespace, condition: ast.Expression, wanted: bool) -> None:
        self.outer = outer
        self.namespace = namespace
        self.condition = condition
        self.wanted = wanted


_EAGER_KINDS = (ast.Import, ast.ModuleDeclaration, ast.Option, ast.Setting, ast.Directive, ast.External)
_UNCONDITIONAL_KINDS = (ast.Import, ast.ModuleDeclaration, ast.Option, ast.Setting)


class Item:
    """A declaration in its place: at top level, or in an external block, an `impl` or an interface."""

    def __init__(
        self,
        namespace: Namespace,
        node: ast.Statement,
        guard: Guard | None,
        owner: Item | None = None,
        members: Sequence[Item] = (),
        imported: ast.ImportItem | None = None,
        inner: Namespace | None = None,
    ) -> None:
        self.namespace = namespace
        self.node = node
        self.guard = guard
        self.owner = owner
        self.members = members
        #: Of `import a, b from M`, the one that this binds.
        self.imported = imported
        #: Of an embedded module.
        self.inner = inner

    @property
    def name(self) -> ast.Name:
        node = self.node
        if self.imported:
            return self.imported.alias or self.imported.name
        if isinstance(node, ast.Named):
            return node.name
        if isinstance(node, ast.Import):
            last = node.path.text.rpartition(".")[2]
            return node.alias or ast.Name(node.source, node.path.end - len(last), node.path.end, last)
        name = node.path if isinstance(node, ast.ModuleDeclaration) else self.external.name
        if name is None:
            raise TypeError(f"this `{type(node).__name__}` has no name")
        return name

    # The node, for a reader that was given an item of one kind.

    @property
    def function(self) -> ast.Function:
        return self._node_as(ast.Function)

    @property
    def struct(self) -> ast.Struct:
        return self._node_as(ast.Struct)

    @property
    def generic(self) -> ast.Function | ast.Struct | ast.Pipeline:
        """A declaration that may have generic parameters."""
        return self.node if isinstance(self.node, (ast.Function, ast.Pipeline)) else self.struct

    @property
    def binding(self) -> ast.Binding:
        return self._node_as(ast.Binding)

    @property
    def impl(self) -> ast.Impl:
        return self._node_as(ast.Impl)

    @property
    def option(self) -> ast.Option:
        return self._node_as(ast.Option)

    @property
    def pipeline(self) -> ast.Pipeline:
        return self._node_as(ast.Pipeline)

    @property
    def external(self) -> ast.External:
        return self._node_as(ast.External)

    @property
    def field(self) -> ast.Field:
        return self._node_as(ast.Field)

    @property
    def import_statement(self) -> ast.Import:
        return self._node_as(ast.Import)

    def _node_as(self, kind: type[N]) -> N:
        node = self.node
        if not isinstance(node, kind):
            raise TypeError(f"a `{type(node).__name__}` is no `{kind.__name__}`")
        return node

    @property
    def imported_module(self) -> SourceModule | Diagnostic:
        """What an import names, or why there is no such module."""
        return self.namespace.module.imports[self.import_statement.path.text]

    @property
    def reach(self) -> int:
        """The modules whose exports a `*` import may bring."""
        module = self.namespace.module.imports.get(self.import_statement.path.text)
        return module.reach if isinstance(module, SourceModule) else UNKNOWN

    @property
    def has_entry_points(self) -> bool:
        return isinstance(self.node, (ast.Pipeline, ast.PipelineInstance)) or self.has_attribute("entry")

    @property
    def may_be_overloaded(self) -> bool:
        return (
            isinstance(self.node, ast.Function) and not self.has_attribute("entry") and not self.has_attribute("test")
        )

    @property
    def export(self) -> ast.Attribute | None:
        """Its `export` attribute. The members of an external block without a name have that of the block."""
        is_in_block = self.owner and isinstance(self.owner.node, ast.External) and not self.owner.node.name
        return find_attribute(self.owner.node if self.owner and is_in_block else self.node, "export")

    def has_attribute(self, name: str) -> bool:
        return find_attribute(self.node, name) is not None


class Namespace:
    """The top level of a file or of an embedded module, or the braces of a `const if` there."""

    def __init__(
        self, module: SourceModule, name: str, header: ast.ModuleDeclaration | None, outer: Namespace | None = None
    ) -> None:
        self.module = module
        self.name = name
        self.header = header
        self.outer = outer
        self.mode: Mode = outer.mode if outer else _mode(header)
        #: In order, with those inside the braces of a `const if`.
        self.items: list[Item] = outer.items if outer else []
        self.by_name: dict[str, list[Item]] = {}
        self.wildcards: list[Item] = []
        #: The wildcards that have `export`, and so pass on names that are not in `by_name`.
        self.exported_wildcards: list[Item] = []
        self._wildcard_tree: Wildcards | None = None
        self.impls: list[Item] = outer.impls if outer else []
        #: The items that count even where nothing names them.
        self.eager: list[Item] = outer.eager if outer else []
        #: The same by the class of their nodes, since every variant goes over some kinds.
        self.eager_of: dict[type, list[Item]] = outer.eager_of if outer else {kind: [] for kind in _EAGER_KINDS}

    def wildcards_for(self, name: str) -> Sequence[Item]:
        """The `*` imports that may bring a name under some options, or of which that cannot be told."""
        if not self.wildcards:
            return ()
        self._wildcard_tree = self._wildcard_tree or Wildcards(self.wildcards)
        return self._wildcard_tree.reaching(self.module.exporters.of(name) | UNKNOWN)

    def only_exporter(self, name: str) -> Namespace | None:
        """Where an export comes from, if that is one module and nothing on the way there can hold it back."""
        module = self.module
        is_plain = module.passes_all_on and self is module.namespace
        return module.exporters.only(module.exporters.of(name) & module.reach) if is_plain else None

    def index(self, declarations: Sequence[ast.Statement], guard: Guard | None = None) -> None:
        for node in declarations:
            if isinstance(node, ast.Block):
                Namespace(self.module, self.name, self.header, self).index(node.statements, guard)
            elif isinstance(node, (ast.ConstIf, ast.If)):
                self._index_chain(node, guard)
            elif node is not self.header:
                self._index_item(self._item(node, guard))

    def _index_chain(self, node: ast.ConstIf | ast.If, guard: Guard | None) -> None:
        self.items.append(Item(self, node, guard))
        for condition, arm in ast.arms(node.chain if isinstance(node, ast.ConstIf) else node):
            self.index([arm], Guard(guard, self, condition, True) if condition else guard)
            guard = Guard(guard, self, condition, False) if condition else guard

    def _item(self, node: ast.Statement, guard: Guard | None, owner: Item | None = None) -> Item:
        cond = find_attribute(node, "cond")
        if cond and len(cond.arguments) == 1 and not isinstance(node, _UNCONDITIONAL_KINDS):
            guard = Guard(guard, self, cond.arguments[0], True)
        item = Item(self, node, guard, owner)
        if isinstance(node, (ast.External, ast.Impl, ast.Interface)):
            members = node.fields if isinstance(node, ast.External) else node.members
            item.members = [self._item(member, guard, item) for member in members]
        return item

    def _index_item(self, item: Item) -> None:
        node = item.node
        self.items.append(item)
        if type(node) in _EAGER_KINDS:
            self.eager.append(item)
            self.eager_of[type(node)].append(item)
        named: Sequence[Item] = [item]
        if isinstance(node, ast.Import) and node.items is not None:
            item.members = [Item(self, node, item.guard, item, imported=each) for each in node.items]
            named = [member for member in item.members if member.imported and member.imported.name.text != "*"]
            if len(named) < len(node.items):
                self.wildcards.append(item)
                if item.has_attribute("export"):
                    self.exported_wildcards.append(item)
        elif isinstance(node, ast.External) and not node.name:
            named = item.members
        elif isinstance(node, ast.ModuleDeclaration) and node.path and node.declarations is not None:
            item.inner = Namespace(self.module, node.path.text, node)
            item.inner.index(node.declarations)
        elif isinstance(node, ast.Impl):
            self.impls.append(item)
            named = []
        elif isinstance(node, (ast.ModuleDeclaration, ast.Setting, ast.Directive, ast.Broken)):
            named = []
        for each in named:
            self.by_name.setdefault(each.name.text, []).append(each)


class SourceModule:
    """A parsed file with the modules that it imports. An edit to any makes a new one, so no answer goes stale."""

    def __init__(
        self, file: ast.File, imports: Mapping[str, SourceModule | Diagnostic], exporters: Exporters | None = None
    ) -> None:
        """A module shares `exporters` with its imports."""
        self.file = file
        #: By dotted name: the module, or why there is none.
        self.imports = imports
        self.namespace = Namespace(self, declared_name(file) or file.source.name.rpartition(".")[0], header_of(file))
        self.namespace.index(file.declarations)
        #: Words in declarations that could not be read. Any of them may have been declared there.
        self.lost_names = {
            word
            for item in self.namespace.items
            if isinstance(item.node, ast.Broken)
            for word in re.findall(r"\w+", item.node.spelling)
        }
        self.exporters = exporters or Exporters()
        own = [name for name, items in self.namespace.by_name.items() if any(item.export for item in items)]
        #: This module, and those whose exports it may pass on.
        self.reach: int = self.exporters.add(self.namespace, [*own, *self.lost_names])
        #: Whether it passes on all of them, under any options.
        self.passes_all_on: bool = not self.lost_names
        for statement in self.namespace.exported_wildcards:
            self.reach |= statement.reach
            self.passes_all_on &= _passes_all_on(statement, imports.get(statement.import_statement.path.text))
        #: What it decides for its imports where it is the main file: its settings, and the types that `-D` may name.
        self.as_main: dict[str, Hashable] = {MAIN_NAMESPACE: self.namespace} | {
            setting_key(item.name.text): item for item in reversed(self.namespace.eager_of[ast.Setting])
        }
        #: Whether a `*` may bring an entry point from it, which then joins the program without being named.
        self.has_entry_points: bool = any(word in file.occurrences for word in ("entry", "pipeline")) or any(
            isinstance(module, SourceModule) and module.has_entry_points for module in imports.values()
        )
        self.has_externals: bool = "external" in file.occurrences or any(
            isinstance(module, SourceModule) and module.has_externals for module in imports.values()
        )


def _passes_all_on(statement: Item, module: SourceModule | Diagnostic | None) -> bool:
    """Whether it is a bare `[export] import * from M;`, and the same holds in `M`."""
    export = statement.export
    is_bare = export is not None and not export.arguments and not statement.guard and len(statement.members) == 1
    return is_bare and isinstance(module, SourceModule) and module.passes_all_on


def header_of(file: ast.File) -> ast.ModuleDeclaration | None:
    first = file.declarations[0] if file.declarations else None
    return first if isinstance(first, ast.ModuleDeclaration) and first.declarations is None else None


def declared_name(file: ast.File) -> str | None:
    header = header_of(file)
    return header.path.text if header and header.path else None


def imports_of(declarations: Sequence[Span]) -> Iterator[ast.Import]:
    """Every import of a file, whatever the options."""
    waiting = list(reversed(declarations))
    while waiting:
        node = waiting.pop()
        if isinstance(node, ast.Import):
            yield node
        elif isinstance(node, (ast.ModuleDeclaration, ast.ConstIf, ast.If, ast.Block)):
            waiting += reversed(list(node.children()))


def declared_namespaces(root: SourceModule) -> list[Namespace]:
    """A file and all that it imports or embeds, under any options."""
    namespaces = [root.namespace]
    seen = {root}
    for namespace in namespaces:
        namespaces += [item.inner for item in namespace.eager if item.inner]
        for module in namespace.module.imports.values():
            if isinstance(module, SourceModule) and module not in seen:
                seen.add(module)
                namespaces.append(module.namespace)
    return namespaces


def declared_options(root: SourceModule) -> dict[str, Span]:
    """The options that a file and its imports declare under any options."""
    found: dict[str, Span] = {}
    for namespace in declared_namespaces(root):
        for item in namespace.eager_of[ast.Option]:
            found.setdefault(item.name.text, item.name)
    return found


def written_attributes(node: Span) -> ast.Attributes:
    return node.attributes if isinstance(node, (ast.Declaration, ast.ConstIf, ast.While, ast.For)) else ()


def written_start(node: Span) -> int:
    """Where a node starts, with its attributes."""
    return [*written_attributes(node), node][0].start


def find_attribute(node: Span, name: str) -> ast.Attribute | None:
    for attribute in written_attributes(node):
        if attribute.name.text == name:
            return attribute
    return None


def nzsl_version(text: str) -> tuple[int, ...] | None:
    if not re.fullmatch(r"[0-9]{1,9}(\.[0-9]{1,9}){0,2}", text):
        return None
    return (*map(int, text.split(".")), 0, 0)[:3]


def _mode(header: ast.ModuleDeclaration | None) -> Mode:
    attribute = header and find_attribute(header, "nzsl_version")
    if not attribute:
        return SL_MODE
    version = nzsl_version(attribute.arguments[0].spelling.strip('"')) if attribute.arguments else None
    return NZSL_1_0_MODE if version and version < (1, 1) else NZSL_1_1_MODE
