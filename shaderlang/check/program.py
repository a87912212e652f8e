"""Checks a whole program: all of its main module, and of its imports what that reaches."""

from __future__ import annotations

from collections import deque
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress

from shaderlang import limits
from shaderlang.check import attributes, declarations, expressions, functions, generics, names, options, suggestions
from shaderlang.check.functions import CheckedBody
from shaderlang.check.meanings import Bindings
from shaderlang.check.modules import Item, Module, Namespace, find_attribute
from shaderlang.check.options import Option
from shaderlang.check.origins import Instance
from shaderlang.check.queries import SKIPPED, Session, query
from shaderlang.diagnostics import Reported
from shaderlang.diagnostics.wording import nearest, quoted
from shaderlang.ir.tree import Function, Signature, Variable
from shaderlang.ir.types import VOID, Attributes, Mode, Type
from shaderlang.records import record
from shaderlang.source import Source, Span
from shaderlang.syntax import ast


@record
class External:
    """A variable of an external block, or the place that one would have if `cond` had not removed it."""

    variable: Variable | None
    #: Its type, as far as that can be told of a removed one.
    type: Type | None
    attributes: Attributes
    span: Span


@record
class ExternalBlock:
    attributes: Attributes
    mode: Mode
    externals: Sequence[External]


@record
class CheckedProgram:
    root: Module
    entry_points: Sequence[Signature]
    tests: Sequence[Signature]
    #: Every function that was checked, less the statements that have errors.
    functions: Mapping[Signature, Function]
    #: Those that take binding numbers, in the order in which they do.
    blocks: Sequence[ExternalBlock]
    #: One for each name.
    options: Sequence[Option]
    #: For each file that is not the main one, the first import that led to it.
    importers: Mapping[Source, Span]


@record
class Roots:
    """Where checking starts in a namespace, or in one of its items."""

    functions: Sequence[Signature] = ()
    #: The same for functions that take resources, which need checking only if nothing calls them.
    uncalled: Sequence[Signature] = ()
    entry_points: Sequence[Signature] = ()
    tests: Sequence[Signature] = ()
    #: The blocks that take their numbers whole.
    blocks: Sequence[Item] = ()


def check_program(session: Session, root: Module) -> CheckedProgram:
    """Errors are left in the session; the result holds what could be made of the rest."""
    importers: dict[Source, Span] = {}
    namespaces = reached_namespaces(session, root, importers)
    found = _options(session, namespaces, root)
    starts = [roots for namespace in namespaces for roots in roots_of(session, namespace, namespace is root.namespace)]
    walk = _Walk(session)
    walk.visit([signature for roots in starts for signature in roots.functions])
    walk.visit(
        [each for roots in starts for each in roots.uncalled if functions.instance_of(each).item not in walk.items]
    )

    whole = {block for roots in starts for block in roots.blocks}
    blocks = [
        block
        for namespace in namespaces
        for item in namespace.eager
        if isinstance(item.node, ast.External) and (block := _block(session, item, item in whole, walk.named))
    ]
    entry_points = list(dict.fromkeys([signature for roots in starts for signature in roots.entry_points]))
    tests = [signature for roots in starts for signature in roots.tests]
    return CheckedProgram(root, entry_points, tests, walk.functions, blocks, found, importers)


def reached_namespaces(session: Session, root: Module, importers: dict[Source, Span]) -> list[Namespace]:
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
    by_name: dict[str, tuple[Module, ast.Import]] = {}
    for namespace in order:
        for inner, node in children(session, namespace):
            if isinstance(node, ast.Import):
                module, first = by_name.setdefault(node.path.text, (inner.module, node))
                if module is not inner.module:
                    paths = quoted([module.file.source.path, inner.module.file.source.path])
                    message = f"`{node.path.text}` names two files in this program, {paths}"
                    session.error("ambiguous-module", message, node.path, related=[(first.path, "the other import")])
    return order


@query
def children(session: Session, namespace: Namespace) -> tuple[tuple[Namespace, Span], ...]:
    """What a namespace imports and embeds."""
    module = namespace.module
    if namespace is module.namespace:
        session.diagnostics += module.file.errors
        attributes.read(
            expressions.Checker(session, namespace), namespace.header.attributes if namespace.header else (), "module"
        )
    found: list[tuple[Namespace, Span]] = []
    for item in namespace.eager:
        node = item.node
        with suppress(Reported):
            if isinstance(node, (ast.Import, ast.Module)) and names.exists(session, item):
                declarations.attributes_of(session, item)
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


@query
def active_option(session: Session, item: Item) -> Option | None:
    return options.option(session, item) if names.exists(session, item) else None


def _options(session: Session, namespaces: Sequence[Namespace], root: Module) -> list[Option]:
    by_name: dict[str, Option] = {}
    by_id: dict[int, Option] = {}
    main_first = [namespaces[-1], *namespaces[:-1]]
    for item in [item for namespace in main_first for item in namespace.eager if isinstance(item.node, ast.Option)]:
        with suppress(Reported):
            option = active_option(session, item)
            if option is None:
                continue
            if (first := by_name.setdefault(option.name, option)) is not option:
                _compare_options(session, first, option)
            if "constant_id" in option.attributes:
                first = by_id.setdefault(option.attributes["constant_id"], option)
                if first.name != option.name:
                    message = f"`{option.name}` has the `constant_id` of `{first.name}`"
                    related = [(first.attributes.spans["constant_id"], "first used here")]
                    session.error("option-conflict", message, option.attributes.spans["constant_id"], related=related)
            if "requires" in option.attributes:
                options.check_requirement(session, item)
    unknown = [name for name in session.options if name not in by_name]
    if unknown and not any(namespace.module.file.errors for namespace in namespaces):
        known = declared_options(root)
        for name in unknown:
            if name not in known:
                guess = nearest(name, known)
                help = f"did you mean `{guess}`?" if guess else f"its options are {quoted(known)}" if known else None
                span = known[guess] if guess else Span(root.file.source, 0, 0)
                session.error("unknown-option", f"this shader has no option `{name}`", span, help=help)
    return list(by_name.values())


def declared_namespaces(root: Module) -> list[Namespace]:
    """A file and all that it imports or embeds, under any options."""
    namespaces = [root.namespace]
    seen = {root}
    for namespace in namespaces:
        namespaces += [item.inner for item in namespace.eager if item.inner]
        for module in namespace.module.imports.values():
            if isinstance(module, Module) and module not in seen:
                seen.add(module)
                namespaces.append(module.namespace)
    return namespaces


def declared_options(root: Module) -> dict[str, Span]:
    """The options that a file and its imports declare under any options."""
    found: dict[str, Span] = {}
    for namespace in declared_namespaces(root):
        for item in namespace.eager:
            if isinstance(item.node, ast.Option):
                found.setdefault(item.name.text, item.name)
    return found


def _compare_options(session: Session, first: Option, second: Option) -> None:
    name = second.item.name
    if first.type is not second.type:
        related = [(first.item.name, f"here it is `{first.type_name}`")]
        message = f"the option `{first.name}` is declared with two types"
        session.error("option-conflict", message, name, f"here it is `{second.type_name}`", related=related)
    elif first.default and second.default and options.spell(first.default) != options.spell(second.default):
        session.warning(
            "option-defaults-differ",
            f"the option `{first.name}` is declared with two defaults",
            name,
            f"here it is `{options.spell(second.default)}`",
            related=[(first.item.name, f"here it is `{options.spell(first.default)}`")],
            help="unless the option is set, each module keeps its own",
        )


def roots_of(session: Session, namespace: Namespace, is_main: bool) -> Iterator[Roots]:
    for item in starting_items(namespace, is_main):
        try:
            yield item_roots(session, item, is_main)
        except Reported:
            continue


def starting_items(namespace: Namespace, is_main: bool) -> Sequence[Item]:
    if is_main:
        return namespace.items
    return [item for item in namespace.eager if isinstance(item.node, ast.Directive)]


@query
def item_roots(session: Session, item: Item, is_main: bool) -> Roots:
    """Checks an item, but for the bodies of functions, which it lists."""
    node = item.node
    if not names.exists(session, item):
        session.observe(node, SKIPPED)
        return Roots()
    if isinstance(node, (ast.Broken, ast.Module)):
        return Roots()
    checker = expressions.Checker(session, item.namespace)
    if isinstance(node, (ast.If, ast.ConstIf, ast.Directive)):
        declarations.attributes_of(session, item)
        if isinstance(node, ast.Directive):
            _directive(checker, node)
        return Roots()
    if isinstance(node, ast.Impl):
        return _impl_roots(session, item)
    if isinstance(node, ast.Import):
        return _import_roots(session, item)
    for each in item.members if isinstance(node, ast.External) and not node.name else [item]:
        with suppress(Reported):
            names.declared(session, item.namespace, each.name.text)
    _warn_if_unused(session, item)
    if isinstance(node, ast.External):
        return Roots(blocks=[item])
    roots = _declaration_roots(session, item)
    return Roots(
        roots.functions,
        roots.uncalled,
        roots.entry_points,
        [each for each in roots.functions if "test" in each.attributes],
    )


def _directive(checker: expressions.Checker, node: ast.Directive) -> None:
    if node.call.callee.spelling != "const_assert":
        guess = nearest(node.call.callee.spelling, ["const_assert"])
        message = "only `const_assert` can be called outside a function"
        raise checker.error("misplaced-declaration", message, node.call.callee, replacement=guess)
    checker.meaning(node.call)


def _declaration_roots(session: Session, item: Item) -> Roots:
    node = item.node
    session.site = item.name
    if isinstance(node, (ast.Function, ast.Struct)) and node.generics:
        for word in ("entry", "test"):
            if attribute := find_attribute(node, word):
                raise session.error("invalid-entry-point", f"a generic function cannot have `{word}`", attribute)
        generics.check_parameters(session, item)
    elif isinstance(node, ast.Function):
        return _function_roots([functions.standalone(session, item)])
    elif isinstance(node, ast.Interface):
        declarations.attributes_of(session, item)
        return _method_roots(session, item, (("Self", generics.archetype(session, item, "Self")),))
    elif isinstance(node, ast.Pipeline):
        from shaderlang.check.pipelines import entry_points_of

        return _function_roots(entry_points_of(session, item))
    else:
        session.observe(item.name, declarations.meaning(session, item))
    return Roots(blocks=[item] if isinstance(node, ast.External) else [])


def _function_roots(signatures: Sequence[Signature]) -> Roots:
    entry_points = [each for each in signatures if "entry" in each.attributes]
    uncalled = [
        each
        for each in signatures
        if len(each.parameters) < len(functions.instance_of(each).scope) and each not in entry_points
    ]
    return Roots([each for each in signatures if each not in uncalled], uncalled, entry_points)


def _method_roots(session: Session, owner: Item, bindings: Bindings) -> Roots:
    signatures = []
    for method in generics.methods_of(session, owner).values():
        assert isinstance(method.node, ast.Function)
        with suppress(Reported):
            if method.node.generics:
                generics.check_parameters(session, method)
            else:
                signatures += [functions.standalone(session, method, bindings)][: bool(method.node.body)]
    return _function_roots(signatures)


def _impl_roots(session: Session, item: Item) -> Roots:
    assert isinstance(item.node, ast.Impl)
    impl = generics.impl(session, item)
    if parameters := [argument for argument in impl.arguments if isinstance(argument, str)]:
        checker = expressions.Checker(session, item.namespace, tuple((name, VOID) for name in parameters))
        for method in generics.methods_of(session, item).values():
            assert isinstance(method.node, ast.Function)
            with suppress(Reported):
                suggestions.check_names(checker, method.node)
        return Roots()
    type = expressions.Checker(session, item.namespace).type(item.node.target)
    with suppress(Reported):
        if impl.interface:
            generics.check_conformance(session, type, impl.interface)
    return _method_roots(session, item, (("Self", type),))


def _import_roots(session: Session, statement: Item) -> Roots:
    """What an import of the main module brings into the program just by naming it."""
    node = statement.node
    assert isinstance(node, ast.Import)
    namespace = names.imported_namespace(session, statement)
    if node.items is None:
        _warn_if_unused(session, statement)
        names.declared(session, statement.namespace, statement.name.text)
        return Roots(blocks=[item for item in _exports(session, namespace) if isinstance(item.node, ast.External)])

    items: list[Item] = []
    seen: set[tuple[str, str]] = set()
    for member in statement.members:
        assert member.imported
        name, alias = member.imported.name, member.imported.alias
        with suppress(Reported):
            if (name.text, member.name.text) in seen or (name.text == "*" and alias):
                message = "`*` cannot be renamed" if name.text == "*" and alias else f"`{name.text}` is imported twice"
                raise session.error("invalid-import", message, member.imported)
            seen.add((name.text, member.name.text))
            if name.text == "*":
                # Checking all the rest too would only matter for the binding numbers of what it reaches.
                items += [
                    item
                    for item in _exports(session, namespace)
                    if namespace.module.has_externals or item.has_entry_points
                ]
                continue
            names.declared(session, statement.namespace, member.name.text)
            exported = [item for item in namespace.by_name[name.text] if names.is_exported(session, item)]
            items += exported
            if not any(item.has_entry_points or isinstance(item.node, ast.External) for item in exported):
                _warn_if_unused(session, member)
    parts = []
    for item in dict.fromkeys(items):
        with suppress(Reported):
            parts.append(_declaration_roots(session, item))
    return Roots(
        [each for part in parts for each in part.functions],
        [each for part in parts for each in part.uncalled],
        [each for part in parts for each in part.entry_points],
        blocks=[each for part in parts for each in part.blocks],
    )


def _exports(session: Session, namespace: Namespace) -> list[Item]:
    return [item for items in namespace.by_name.values() for item in items if names.is_exported(session, item)]


def _warn_if_unused(session: Session, item: Item) -> None:
    if isinstance(item.node, (ast.External, ast.Option, ast.Pipeline)) or any(
        map(item.has_attribute, ("export", "entry", "test"))
    ):
        return
    name, file = item.name, item.namespace.module.file
    if file.occurrences.get(name.text) == 1 and not name.text.startswith("_") and not file.errors:
        help = "remove the import" if isinstance(item.node, ast.Import) else "remove it, or mark it `[export]`"
        session.warning("unused-name", f"`{name.text}` is never used", name, help=help)


class _Walk:
    """Checks bodies, and the bodies of all that they name."""

    def __init__(self, session: Session) -> None:
        self.session = session
        self.functions: dict[Signature, Function] = {}
        self.named: set[Variable | Signature] = set()
        self.items: set[Item] = set()

    def visit(self, starts: Sequence[Signature]) -> None:
        waiting: deque[tuple[Signature, Span | None, int]] = deque()
        waiting += [(each, None, 0) for each in dict.fromkeys(starts) if each not in self.named]
        self.named.update(starts)
        while waiting:
            signature, use, depth = waiting.popleft()
            instance = functions.instance_of(signature)
            self.items.add(instance.item)
            try:
                body = self._body(signature, instance, use, depth)
            except Reported:
                continue
            self.functions[signature] = body.function
            depth = depth + 1 if getattr(instance.item.node, "generics", None) else 0
            for mention, span in body.mentions.items():
                if mention not in self.named:
                    self.named.add(mention)
                    if isinstance(mention, Signature):
                        waiting.append((mention, span, depth))

    def _body(self, signature: Signature, instance: Instance, use: Span | None, depth: int) -> CheckedBody:
        if use is None or not instance.bindings:
            return functions.body(self.session, signature)
        if depth >= limits.NESTING:
            raise self.session.over_limit("generic uses nest deeper than", limits.NESTING, use)
        with functions.noting_use(self.session, instance.item, instance.bindings, use):
            return functions.body(self.session, signature)


def _block(session: Session, item: Item, is_whole: bool, named: set[Variable | Signature]) -> ExternalBlock | None:
    """The part of an external block that takes binding numbers."""
    with suppress(Reported):
        if is_whole:
            return _whole_block(session, item)
        spans = {each.span for each in named if isinstance(each, Variable)}
        if any(member.name in spans for member in item.members):
            if names.is_exported(session, item):
                return _whole_block(session, item)
            members = tuple([member for member in item.members if member.name in spans])
            return _partial_block(session, item, members)
    return None


@query
def _whole_block(session: Session, item: Item) -> ExternalBlock:
    return _partial_block(session, item, tuple(item.members))


@query
def _partial_block(session: Session, item: Item, members: tuple[Item, ...]) -> ExternalBlock:
    externals = []
    for member in members:
        with suppress(Reported):
            externals.append(_external(session, member))
    return ExternalBlock(declarations.attributes_of(session, item), item.namespace.mode, externals)


@query
def numbered_external(session: Session, member: Item) -> ExternalBlock | None:
    """One external as if it were all of its block, if that exists."""
    assert member.owner
    return _partial_block(session, member.owner, (member,)) if names.exists(session, member.owner) else None


def _external(session: Session, member: Item) -> External:
    node = member.node
    assert isinstance(node, ast.Field) and node.type
    if names.exists(session, member):
        variable = declarations.meaning(session, member)
        assert isinstance(variable, Variable)
        return External(variable, variable.type, variable.attributes, node.name)
    # What `cond` removes is only parsed, so whatever goes wrong in finding its number is no error.
    type = None
    with session.quietly():
        written = declarations.attributes_of(session, member)
        with suppress(Reported):
            type = expressions.Checker(session, member.namespace).type(node.type)
    return External(None, type, written, node.name)
