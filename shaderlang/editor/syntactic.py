"""Which declarations a name may refer to, told from the syntax alone, and so under any options and in any code.

A name may have several: declarations under `cond` or `const if`, or the fields of such structs. The type of a value is
known only as far as declarations spell it out. A test holds these answers to the checker's.
"""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property

import attrs

from shaderlang.check import names
from shaderlang.check.predeclared import PREDECLARED
from shaderlang.check.resolutions import Template, TemplateFamily
from shaderlang.editor.scopes import Mention, Scope, Symbol
from shaderlang.editor.snapshot import Snapshot
from shaderlang.ir.attributes import EXPORT
from shaderlang.ir.operations import UNIFORM_LOAD
from shaderlang.modules.index import Item, Namespace
from shaderlang.source import Span
from shaderlang.syntax import ast


@attrs.frozen(eq=False)
class Written:
    """A type as it was written, and where."""

    node: ast.Expression
    scope: Scope
    #: What the generic parameters in it stand for, by the names that declare them.
    arguments: Mapping[Span, Written] = attrs.Factory(dict)


class SyntacticResolver:
    def __init__(self, snapshot: Snapshot) -> None:
        self.snapshot = snapshot
        # An entry is empty while it is worked out, which ends any cycle of declarations.
        self._found: dict[Span, list[Symbol]] = {}
        self._written: dict[Span, list[Written]] = {}
        self._followed: dict[Symbol, list[Symbol]] = {}

    def targets(self, mention: Mention) -> list[Symbol]:
        """Every declaration that a name refers to under some options."""
        context, name = mention.context, mention.name
        if isinstance(context, Symbol):
            return [context]
        if isinstance(context, ast.Import):
            is_path = name.start == context.path.start
            return [] if is_path else _named(self.exports(mention.scope.imported(context)), name.text)
        if isinstance(context, ast.Call):
            return _named(self.fields(context.callee, mention.scope), name.text)
        return self.declarations(context, mention.scope) if isinstance(context, ast.Expression) else []

    def declarations(self, node: ast.Expression, scope: Scope) -> list[Symbol]:
        if node not in self._found:
            self._found[node] = []
            self._found[node] = list(dict.fromkeys(self._declarations(node, scope)))
        return self._found[node]

    def _declarations(self, node: ast.Expression, scope: Scope) -> list[Symbol]:
        if isinstance(node, ast.Name):
            return scope.local(node.text) or self.top_level(scope.namespace, node.text)
        if not isinstance(node, ast.Member):
            return []
        return _named(self.members(node.base, scope), node.name.text)

    def _symbols(self, items: Iterable[Item]) -> list[Symbol]:
        return [symbol for item in items if (symbol := self.snapshot.symbol_at(item.name))]

    # Modules

    def exports(self, namespace: Namespace | None) -> list[Symbol]:
        items = [item for items in namespace.by_name.values() for item in items] if namespace else []
        return self._symbols(item for item in items if item.has_attribute(EXPORT.name) and not item.imported)

    def top_level(self, namespace: Namespace, name: str) -> list[Symbol]:
        """Innermost first. A declaration hides those further out only if no condition of its own can remove it."""
        found: list[Symbol] = []
        scope: Namespace | None = namespace
        while scope:
            items = scope.by_name.get(name, ())
            for item in items:
                is_passed_on = item.imported and not item.imported.alias
                found += self._exported(item, name) if is_passed_on else self._symbols([item])
            if found and any(_is_unconditional(item) for item in items):
                return found
            is_certain = False
            for statement in scope.wildcards:
                exported = self._exported(statement, name) if names.wildcard_binds(statement, name) else []
                is_certain |= _is_unconditional(statement) and any(
                    not (each.item and each.item.guard) for each in exported
                )
                found += exported
            if is_certain:
                return found
            scope = scope.outer
        return found or self._symbols(item for item in namespace.module.namespace.by_name.get(name, ()) if item.inner)

    def _exported(self, item: Item, name: str) -> list[Symbol]:
        namespace = Scope(item.namespace).imported(item.node) if isinstance(item.node, ast.Import) else None
        items = namespace.by_name.get(name, ()) if namespace else ()
        return self._symbols(each for each in items if each.has_attribute(EXPORT.name) and not each.imported)

    def followed(self, symbols: Iterable[Symbol]) -> list[Symbol]:
        """What stands behind aliases, and behind `import a as b`."""
        found = []
        for symbol in symbols:
            if symbol not in self._followed:
                self._followed[symbol] = []
                self._followed[symbol] = self._follow(symbol)
            found += self._followed[symbol]
        return found

    def through_import(self, symbol: Symbol) -> list[Symbol]:
        """The `a` of `import a as b` for `b`, and any other declaration itself."""
        if isinstance(symbol.node, ast.ImportItem) and symbol.item:
            return self._exported(symbol.item, symbol.node.name.text)
        return [symbol]

    def _follow(self, symbol: Symbol) -> list[Symbol]:
        node = symbol.node
        if isinstance(node, ast.ImportItem):
            return self.followed(self.through_import(symbol))
        if isinstance(node, ast.Alias) and node.value:
            return self.named(node.value, symbol.scope) or [symbol]
        return [symbol]

    def named(self, node: ast.Expression, scope: Scope) -> list[Symbol]:
        """The types, functions or modules that an expression names, whatever their generic arguments."""
        node = ast.ungrouped(node)
        if isinstance(node, ast.ConstSelect):
            return [each for arm in node.arguments[1:] for each in self.named(arm, scope)]
        if isinstance(node, ast.Index):
            is_view = _family(node) == "view" and not self.declarations(node.base, scope)
            return self.named(node.arguments[0] if is_view else node.base, scope)
        if isinstance(node, ast.Name) and node.text == "Self" and (owner := scope.owner):
            if isinstance(owner.node, ast.Impl):
                return self.named(owner.node.target, Scope(scope.namespace))
            return self._symbols([owner])
        return self.followed(self.declarations(node, scope))

    # Members

    def members(self, base: ast.Expression, scope: Scope) -> list[Symbol]:
        """The declarations that may follow `base.`."""
        holders = [each for each in self.named(base, scope) if each.kind in ("module", "block", "enum")]
        if holders:
            return [member for holder in holders for member in self._static_members(holder)]
        types = self._bounded(self.named(base, scope)) if not isinstance(base, ast.Call) else []
        found = [method for each in types for method in self.methods(each)]
        for type in self.types(base, scope):
            found += [*self._children(type), *self.methods(type)] if type.kind == "struct" else self.methods(type)
        return list(dict.fromkeys(found))

    def fields(self, callee: ast.Expression, scope: Scope) -> list[Symbol]:
        """Those of the struct that a call constructs."""
        return [field for each in self.named(callee, scope) if each.kind == "struct" for field in self._children(each)]

    def _static_members(self, holder: Symbol) -> list[Symbol]:
        if isinstance(holder.node, ast.Import):
            return self.exports(holder.scope.imported(holder.node))
        if holder.item and holder.item.inner:
            return self.exports(holder.item.inner)
        return [*self._children(holder), *self.methods(holder)]

    def _children(self, symbol: Symbol) -> list[Symbol]:
        symbols = self.snapshot.outline(symbol.scope.namespace.module).symbols
        return [symbols[each.name.start] for each in symbol.node.children() if isinstance(each, _MEMBERS)]

    def methods(self, type: Symbol) -> list[Symbol]:
        if type.kind == "interface":
            return self._children(type)
        found = []
        for impl, targets in self._impls:
            if type in targets:
                own = self._symbols(impl.members)
                found += own + [each for each in self.required(impl) if not _named(own, each.name.text)]
        return found

    def required(self, impl: Item) -> list[Symbol]:
        """The methods of the interface that an `impl` is for."""
        interface = impl.node.interface if isinstance(impl.node, ast.Impl) else None
        named = self.named(interface, Scope(impl.namespace)) if interface else []
        return [method for each in named if each.kind == "interface" for method in self._children(each)]

    @cached_property
    def _impls(self) -> list[tuple[Item, list[Symbol]]]:
        namespaces = [module.namespace for module in self.snapshot.unit.load.modules]
        namespaces += [item.inner for namespace in namespaces for item in namespace.items if item.inner]
        return [
            (impl, self.named(impl.node.target, Scope(impl.namespace)))
            for namespace in namespaces
            for impl in namespace.impls
            if isinstance(impl.node, ast.Impl)
        ]

    # Types

    def types(self, node: ast.Expression, scope: Scope) -> list[Symbol]:
        """The structs, enums and interfaces that a value may be of, or point at."""
        declared = [each for type in self._receivers(node, scope) for each in self.named(type.node, type.scope)]
        return list(dict.fromkeys(self._bounded(declared)))

    def _bounded(self, symbols: Sequence[Symbol]) -> list[Symbol]:
        """The types among these, with a generic parameter or a type option standing for its interface."""
        found = []
        for symbol in symbols:
            if isinstance(symbol.node, (ast.TypeParameter, ast.Option)) and symbol.node.type:
                found += [each for each in self.named(symbol.node.type, symbol.scope) if each.kind == "interface"]
            elif symbol.kind in ("struct", "enum", "interface"):
                found.append(symbol)
        return found

    def _types_written(self, node: ast.Expression, scope: Scope) -> list[Written]:
        """The types that declarations give a value, each expanded."""
        if node not in self._written:
            self._written[node] = []
            expanded = self._expanded(self._written_for(ast.ungrouped(node), scope))
            self._written[node] = list({each.node: each for each in expanded}.values())
        return self._written[node]

    def _receivers(self, node: ast.Expression, scope: Scope) -> list[Written]:
        """The types written for a value, with what each pointer among them leads to."""
        found = list(self._types_written(node, scope))
        for type in found:
            targets = self._expanded(self._arguments([type], "pointer"))
            found += [each for each in targets if all(each.node is not other.node for other in found)]
        return found

    def _arguments(self, types: Iterable[Written], *families: TemplateFamily, index: int = 0) -> list[Written]:
        """What stands in the brackets of each type that is of one of these predeclared families."""
        return [
            attrs.evolve(each, node=argument)
            for each in types
            if isinstance(each.node, ast.Index) and _family(each.node) in families
            if not self.declarations(each.node.base, each.scope)
            for argument in each.node.arguments[index : index + 1]
        ]

    def _elements(self, node: ast.Expression, scope: Scope) -> list[Written]:
        """The types written for the elements of an array, of what a pointer points at, or of a mesh's outputs."""
        found = self._arguments(self._types_written(node, scope), "array", "dyn_array", "pointer")
        for each in self._types_written(node, scope):
            if isinstance(each.node, ast.Call):
                found += [type for first in each.node.arguments[:1] for type in self._types_written(first, each.scope)]
        if isinstance(node, ast.Member) and node.name.text in _MESH_ARRAYS:
            index = _MESH_ARRAYS.index(node.name.text)
            found += self._arguments(self._types_written(node.base, scope), "mesh_output", index=index)
        return found

    def _written_for(self, node: ast.Expression, scope: Scope) -> list[Written]:
        if isinstance(node, (ast.Ternary, ast.ConstSelect)):
            arms = [node.then, node.otherwise] if isinstance(node, ast.Ternary) else node.arguments[1:]
            return [each for arm in arms for each in self._types_written(arm, scope)]
        if isinstance(node, ast.Index):
            return self._elements(node.base, scope)
        if isinstance(node, ast.Binary) and node.operator == "+":
            return [each for each in self._types_written(node.left, scope) if self._arguments([each], "pointer")]
        if isinstance(node, ast.Call):
            return self._results(node, scope)
        symbols = self.followed(self.declarations(node, scope))
        declared = [each for symbol in symbols for each in self._type_of_symbol(symbol)]
        if isinstance(node, ast.Member) and (arguments := self._generic_arguments(node.base, scope)):
            return [attrs.evolve(each, arguments=arguments) for each in declared]
        return declared

    def _results(self, call: ast.Call, scope: Scope) -> list[Written]:
        """The result type of each function that may be called; or, for a constructor, the type that it names."""
        functions = [
            (each.node, each.scope) for each in self.named(call.callee, scope) if isinstance(each.node, ast.Function)
        ]
        if not functions and PREDECLARED.get(call.callee.spelling) is UNIFORM_LOAD and call.arguments:
            return self._types_written(call.arguments[0], scope)
        if not functions:
            # A bare `array(...)` names no element, so the call stands for its type.
            is_inferred = call.callee.spelling == "array" and not self.declarations(call.callee, scope)
            return [Written(call if is_inferred else call.callee, scope)]
        return [
            Written(
                function.result.type, home, self._call_arguments(function, call, scope) if function.generics else {}
            )
            for function, home in functions
            if function.result and function.result.type
        ]

    def _call_arguments(self, function: ast.Function, call: ast.Call, scope: Scope) -> dict[Span, Written]:
        """What stands for a function's generic parameters: the types in the call's brackets, or in its arguments'."""
        parameters = {each.name.text: each.name for each in function.generics}
        given = call.callee.arguments if isinstance(call.callee, ast.Index) else ()
        found: dict[Span, Written] = {name: Written(each, scope) for name, each in zip(parameters.values(), given)}

        def match(pattern: ast.Expression | None, types: Sequence[Written]) -> None:
            for type in types:
                if isinstance(pattern, ast.Name) and pattern.text in parameters:
                    found.setdefault(parameters[pattern.text], type)
                elif isinstance(pattern, ast.Index) and isinstance(type.node, ast.Index):
                    for inner, argument in zip(pattern.arguments, type.node.arguments):
                        match(inner, self._expanded([attrs.evolve(type, node=argument)]))

        # From the end, since a receiver is a parameter but no argument.
        for parameter, argument in zip(reversed(function.parameters), reversed(call.arguments)):
            match(parameter.type, self._types_written(argument, scope))
        return found

    def _type_of_symbol(self, symbol: Symbol) -> list[Written]:
        node, scope = symbol.node, symbol.scope
        if isinstance(node, ast.For):
            return [] if node.last else self._elements(node.first, scope)
        if not isinstance(node, (ast.Binding, ast.Parameter)) or isinstance(node, (ast.Alias, ast.TypeParameter)):
            return []
        if node.type:
            return [Written(node.type, scope)]
        if isinstance(node, ast.Parameter):
            return [Written(ast.Name(node.source, node.start, node.end, "Self"), scope)]
        return self._types_written(node.value, scope) if node.value else []

    def _generic_arguments(self, value: ast.Expression, scope: Scope) -> dict[Span, Written]:
        """For a value of a generic struct, what stands for each parameter: of a `Box[Light]`, `Light` for `T`."""
        return {
            parameter.name: attrs.evolve(type, node=argument)
            for type in self._receivers(value, scope)
            if isinstance(type.node, ast.Index)
            for struct in self.named(type.node, type.scope)
            if isinstance(struct.node, ast.Struct)
            for parameter, argument in zip(struct.node.generics, type.node.arguments)
        }

    def _expanded(self, types: Sequence[Written]) -> list[Written]:
        """What stands behind aliases, views, `const_select` and the generic parameters whose arguments are known."""
        found = []
        waiting, aliases = list(types), set[Symbol]()
        for type in waiting:
            node = ast.ungrouped(type.node)
            symbols = self.declarations(node, type.scope)
            if isinstance(node, ast.ConstSelect):
                waiting += [attrs.evolve(type, node=arm) for arm in node.arguments[1:]]
            elif (
                isinstance(node, ast.Index) and _family(node) == "view" and not self.declarations(node.base, type.scope)
            ):
                waiting.append(attrs.evolve(type, node=node.arguments[0]))
            elif arguments := [type.arguments[each.name] for each in symbols if each.name in type.arguments]:
                waiting += arguments
            else:
                found.append(attrs.evolve(type, node=node))
                for symbol in [target for each in symbols for target in self.through_import(each)]:
                    if isinstance(symbol.node, ast.Alias) and symbol.node.value and symbol not in aliases:
                        aliases.add(symbol)
                        waiting.append(Written(symbol.node.value, symbol.scope))
        return found


_MEMBERS = (ast.Field, ast.Enumerator, ast.Function)
#: The fields of a `mesh_output`, in the order of the arguments that give their elements.
_MESH_ARRAYS = ("vertices", "primitives")


def _named(symbols: Iterable[Symbol], name: str) -> list[Symbol]:
    return [each for each in symbols if each.name.text == name]


def _is_unconditional(item: Item) -> bool:
    """Whether it exists whenever its namespace does, which may be the braces of a `const if`."""
    return item.guard is None or item.guard.namespace is not item.namespace


def _family(node: ast.Index) -> str | None:
    template = PREDECLARED.get(node.base.text) if isinstance(node.base, ast.Name) else None
    return template.family if isinstance(template, Template) else None
