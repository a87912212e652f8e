"""Checks a whole program: all of its main module, and of its imports what that reaches."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence, Set
from contextlib import suppress

from shaderlang import limits
from shaderlang.check import attributes, names
from shaderlang.check.declarations import functions, options, top_level
from shaderlang.check.declarations.externals import numbered_block
from shaderlang.check.declarations.functions import CheckedBody
from shaderlang.check.expressions import checking
from shaderlang.check.origins import Instance
from shaderlang.check.roots import roots_of
from shaderlang.diagnostics import Reported
from shaderlang.diagnostics.wording import quoted
from shaderlang.ir.attribute_forms import Site
from shaderlang.ir.layout import Layout
from shaderlang.ir.program import ExternalBlock, UnlinkedProgram
from shaderlang.ir.tree import Function, Signature, Variable
from shaderlang.ir.types import Pointer
from shaderlang.modules.index import Item, Namespace, SourceModule
from shaderlang.query import Session, query
from shaderlang.source import Source, Span
from shaderlang.syntax import ast


class CheckedProgram:
    def __init__(self, program: UnlinkedProgram, importers: Mapping[Source, Span]) -> None:
        self.program = program
        #: For each file that is not the main one, the first import that led to it.
        self.importers = importers


def check_program(session: Session, root: SourceModule) -> CheckedProgram:
    """Errors are left in the session; the result holds what could be made of the rest."""
    modules = _modules(session, root)
    namespaces = modules.namespaces
    found = options.of_program(session, modules.option_items, namespaces, root)
    starts = [roots_of(session, namespace, namespace is root.namespace) for namespace in namespaces]
    walk = _Walk(session)
    walk.visit([signature for roots in starts for signature in roots.functions])
    host = None
    derivations: dict[Variable, Signature] = {}
    if modules.host_items:
        from shaderlang.check.declarations.host import declared_part  # Few programs have anything for the host.

        host = declared_part(session, modules.host_items, derivations)
        walk.visit(list(host.functions))
    walk.visit(
        [each for roots in starts for each in roots.uncalled if functions.instance_of(each).item not in walk.items]
    )

    whole = {block for roots in starts for block in roots.blocks}
    blocks = _numbered_blocks(session, modules, whole, walk)
    # The value of a derived buffer may name more externals, which may be derived in turn.
    while host and (new := _new_derivations(session, modules.host_items, blocks, derivations)):
        derivations |= new
        walk.visit(list(new.values()))
        blocks = _numbered_blocks(session, modules, whole, walk)
    if host and not (derivations or host.functions or host.constants):
        host = None
    entry_points = list(dict.fromkeys([signature for roots in starts for signature in roots.entry_points]))
    tests = [signature for roots in starts for signature in roots.tests]
    pointees = _pointees(session, blocks)
    return CheckedProgram(
        UnlinkedProgram(root.file.source, walk.functions, entry_points, tests, blocks, found, pointees, host),
        modules.importers,
    )


def _numbered_blocks(session: Session, modules: _Modules, whole: Set[Item], walk: _Walk) -> list[ExternalBlock]:
    blocks = []
    for item, members in modules.external_blocks:
        used = members & walk.declarations
        if used or item in whole:
            try:
                blocks.append(numbered_block(session, item, None if item in whole else used))
            except Reported:
                continue
    return blocks


def _new_derivations(
    session: Session, items: Sequence[Item], blocks: Sequence[ExternalBlock], known: Mapping[Variable, Signature]
) -> dict[Variable, Signature]:
    """Of the externals among these items that take numbers."""
    from shaderlang.check.declarations.host import derivation

    numbered = {each.span for block in blocks for each in block.externals if each.variable not in known}
    found: dict[Variable, Signature] = {}
    for item in items:
        with suppress(Reported):
            if item.name in numbered and (made := derivation(session, item)):
                found[made[0]] = made[1]
    return found


def host_items(namespace: Namespace, is_main: bool) -> Iterator[Item]:
    """The externals that have a value, and the functions and constants that may go into the bindings."""
    for item in namespace.items:
        node = item.node
        if isinstance(node, ast.External):
            yield from [member for member in item.members if member.field.value]
        elif isinstance(node, (ast.Function, ast.Const)) and node.attributes:
            if item.has_attribute("host") or (is_main and isinstance(node, ast.Const) and item.export):
                yield item


def _pointees(session: Session, blocks: Sequence[ExternalBlock]) -> dict[Pointer, Layout]:
    variables = [
        variable
        for block in blocks
        for each in block.externals
        for variable in each.variables
        if variable.type.has_pointers
    ]
    if not variables:
        return {}
    from shaderlang.check.expressions.pointers import pointees

    return pointees(session, [(each.type, each.span) for each in variables])


class _Modules:
    def __init__(self, session: Session, root: SourceModule) -> None:
        self.importers: dict[Source, Span] = {}
        self.namespaces = _reached_namespaces(session, root, self.importers)
        #: Those of the main file come first, and so keep their names in a clash.
        self.host_items = [
            item for each in reversed(self.namespaces) for item in host_items(each, each is root.namespace)
        ]
        main_first = [self.namespaces[-1], *self.namespaces[:-1]]
        self.option_items = [item for each in main_first for item in each.eager_of[ast.Option]]
        #: Each with the names of its members.
        self.external_blocks = [
            (item, frozenset[Span]([member.name for member in item.members]))
            for each in self.namespaces
            for item in each.eager_of[ast.External]
        ]


@query
def _modules(session: Session, root: SourceModule) -> _Modules:
    return _Modules(session, root)


def _reached_namespaces(session: Session, root: SourceModule, importers: dict[Source, Span]) -> list[Namespace]:
    """The modules of the program, embedded ones too, each after those that it imports."""
    order: list[Namespace] = []
    seen = {root.namespace}
    stack = [(root.namespace, iter(children(session, root.namespace)))]
    while stack:
        for namespace, node in stack[-1][1]:
            if namespace not in seen:
                seen.add(namespace)
                if namespace.module is not stack[-1][0].module:
                    importers[namespace.module.file.source] = node
                stack.append((namespace, iter(children(session, namespace))))
                break
        else:
            order.append(stack.pop()[0])
    check_module_names(session, order)
    return order


def check_module_names(session: Session, namespaces: Sequence[Namespace]) -> None:
    by_name: dict[str, tuple[SourceModule, ast.Import]] = {}
    for namespace in namespaces:
        for inner, node in children(session, namespace):
            if isinstance(node, ast.Import):
                module, first = by_name.setdefault(node.path.text, (inner.module, node))
                if module is not inner.module:
                    paths = quoted([module.file.source.path, inner.module.file.source.path])
                    message = f"`{node.path.text}` names two files in this program, {paths}"
                    session.error("ambiguous-module", message, node.path, related=[(first.path, "the other import")])


@query
def children(session: Session, namespace: Namespace) -> tuple[tuple[Namespace, Span], ...]:
    """What a namespace imports and embeds."""
    module = namespace.module
    if namespace is module.namespace:
        session.diagnostics += module.file.errors
        attributes.read(
            checking.Checker(session, namespace), namespace.header.attributes if namespace.header else (), Site.MODULE
        )
    found: list[tuple[Namespace, Span]] = []
    for item in namespace.eager:
        node = item.node
        with suppress(Reported):
            if isinstance(node, (ast.Import, ast.ModuleDeclaration)) and names.exists(session, item):
                top_level.attributes_of(session, item)
                if isinstance(node, ast.Import):
                    found.append((names.imported_namespace(session, item), node))
                elif item.inner and namespace is module.namespace:
                    found.append((item.inner, node))
                else:
                    message = (
                        "an embedded module cannot hold another"
                        if item.inner
                        else "the `module` header must come first"
                    )
                    session.error("misplaced-declaration", message, node.path or node)
    return tuple(found)


def check_generic_depth(session: Session, depth: int, use: Span) -> None:
    if depth >= limits.NESTING:
        raise session.over_limit("generic uses nest deeper than", limits.NESTING, use)


class _Walk:
    """Checks bodies, and the bodies of all that they name."""

    def __init__(self, session: Session) -> None:
        self.session = session
        self.functions: dict[Signature, Function] = {}
        self.items: set[Item] = set()
        #: The names in the declarations of the variables that the bodies mention.
        self.declarations: set[Span] = set()
        self._seen: set[Signature] = set()

    def visit(self, starts: Sequence[Signature]) -> None:
        seen = self._seen
        # Each with the use that led to it, and the number of generic uses on the way. The loop goes on to what it adds.
        waiting: list[tuple[Signature, Span | None, int]] = []
        waiting += [(each, None, 0) for each in dict.fromkeys(starts) if each not in seen]
        seen.update(starts)
        for signature, use, depth in waiting:
            try:
                if not isinstance(signature, Instance):
                    body = functions.body(self.session, signature)
                elif not signature.bindings:
                    self.items.add(signature.item)
                    body, depth = functions.body(self.session, signature), 0
                else:
                    self.items.add(signature.item)
                    body = self._bound_body(signature, use, depth)
                    depth = depth + 1 if signature.item.function.generics else 0
            except Reported:
                continue
            self.functions[signature] = body.function
            self.declarations.update(body.declarations)
            for callee, span in body.callees:
                if callee not in seen:
                    seen.add(callee)
                    waiting.append((callee, span, depth))

    def _bound_body(self, instance: Instance, use: Span | None, depth: int) -> CheckedBody:
        if use is None:
            return functions.body(self.session, instance)
        check_generic_depth(self.session, depth, use)
        with functions.noting_use(self.session, instance.item, instance.bindings, use):
            return functions.body(self.session, instance)
