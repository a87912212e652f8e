"""Which declarations a name may refer to, told from the syntax alone, and so under any options and in any code.

A name may have several: declarations under `cond` or `const if`, or the fields of such structs. The type of a value is
known only as far as declarations spell it out. A test holds these answers to the checker's.
"""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property

import attrs

from shaderlang.check.declarations.members import operator_of
from shaderlang.check.predeclared import PREDECLARED
from shaderlang.check.resolutions import Template, TemplateFamily
from shaderlang.editor.arguments import pairs_for
from shaderlang.editor.scopes import Mention, Scope, Symbol
from shaderlang.editor.snapshot import Snapshot
from shaderlang.editor.top_level import TopLevel
from shaderlang.ir.operations import UNIFORM_LOAD
from shaderlang.modules.index import Item
from shaderlang.source import Span
from shaderlang.syntax import ast


@attrs.frozen(eq=False)
class Written:
    """A type as it was written, and where."""

    node: ast.Expression
    scope: Scope
    #: What the generic parameters in it stand for, by the names that declare them.
    arguments: Mapping[Span, Written] = attrs.Factory(dict)


class SyntacticResolver(TopLevel):
    def __init__(self, snapshot: Snapshot) -> None:
        super().__init__(snapshot)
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
            return [] if is_path else self.exported(mention.scope.imported(context), name.text)
        if isinstance(context, ast.Call):
            callees = self.callees(context.callee, mention.scope)
            return _named([each for callee in callees for each in self.parameters(callee)], name.text)
        if isinstance(context, ast.Setting):
            return _named(self.options(mention.scope.namespace), name.text)
        return self.declarations(context, mention.scope) if isinstance(context, ast.Expression) else []

    def declarations(self, node: ast.Expression, scope: Scope) -> list[Symbol]:
        if node not in self._found:
            self._found[node] = []
            self._found[node] = self.overloads(list(dict.fromkeys(self._declarations(node, scope))), node, scope)
        return self._found[node]

    def _declarations(self, node: ast.Expression, scope: Scope) -> list[Symbol]:
        if isinstance(node, ast.Name):
            return scope.local(node.text) or self.top_level(scope.namespace, node.text)
        if not isinstance(node, ast.Member):
            return []
        return _named(self.members(node.base, scope), node.name.text)

    def overloads(self, symbols: list[Symbol], callee: ast.Expression, scope: Scope) -> list[Symbol]:
        """Of the functions that a callee names, those that its call may mean. All of them, if none fits."""
        are_functions = len(symbols) > 1 and all(isinstance(each.node, ast.Function) for each in symbols)
        call = self.snapshot.outline(scope.namespace.module).calls.get(callee) if are_functions else None
        return (call and self._fitting(symbols, call, scope)) or symbols

    def _fitting(self, functions: list[Symbol], call: ast.Call, scope: Scope) -> list[Symbol]:
        return [each for each in functions if pairs_for(each, call, self.has_receiver(call.callee, scope)) is not None]

    def has_receiver(self, callee: ast.Expression, scope: Scope) -> bool:
        """Whether it is a member of a value, and not of a type or a module."""
        member = callee.base if isinstance(callee, ast.Index) else callee
        if not isinstance(member, ast.Member):
            return False
        base = member.base.base if isinstance(member.base, ast.Index) else member.base
        if owners := self.named(member.base, scope):
            return not all(each.kind in _HOLDERS or (each.kind == "option" and self.bounded([each])) for each in owners)
        return not (isinstance(base, ast.Name) and (base.text in PREDECLARED or base.text == "Self"))

    def callees(self, callee: ast.Expression, scope: Scope) -> list[Symbol]:
        """The functions or the structs that may be called, whatever they are called here."""
        plain = callee.base if isinstance(callee, ast.Index) else callee
        return self.overloads(list(dict.fromkeys(self.named(callee, scope))), plain, scope)

    # Aliases

    def followed(self, symbols: Iterable[Symbol]) -> list[Symbol]:
        """What stands behind aliases, and behind `import a as b`."""
        found = []
        for symbol in symbols:
            if symbol not in self._followed:
                self._followed[symbol] = []
                self._followed[symbol] = self._follow(symbol)
            found += self._followed[symbol]
        return found

    def _follow(self, symbol: Symbol) -> list[Symbol]:
        node = symbol.node
        if isinstance(node, ast.ImportItem):
            return self.followed(self.through_import(symbol))
        if isinstance(node, ast.Alias) and node.value:
            return self.named(node.value, symbol.scope) or [symbol]
        return [symbol]

    def named(self, node: ast.Expression, scope: Scope, is_bound: bool = False) -> list[Symbol]:
        """The types, functions or modules that an expression names, whatever their generic arguments."""
        node = ast.ungrouped(node)
        if isinstance(node, ast.ConstSelect):
            return [each for arm in node.arguments[1:] for each in self.named(arm, scope)]
        if isinstance(node, ast.Binary) and node.operator == "+":
            return [*self.named(node.left, scope, True), *self.named(node.right, scope, True)] if is_bound else []
        if isinstance(node, ast.Index):
            is_view = _family(node) in _VIEWS and not self.declarations(node.base, scope)
            return self.named(node.arguments[0] if is_view else node.base, scope)
        if isinstance(node, ast.Name) and node.text == "Self" and (owner := scope.owner):
            if isinstance(owner.node, ast.Impl):
                return self.named(owner.node.target, Scope(scope.namespace))
            return self.snapshot.symbols_of([owner])
        return self.followed(self.declarations(node, scope))

    # Members

    def members(self, base: ast.Expression, scope: Scope) -> list[Symbol]:
        """The declarations that may follow `base.`."""
        holders = [each for each in self.named(base, scope) if each.kind in ("module", "block", "enum")]
        if holders:
            return [member for holder in holders for member in self._static_members(holder)]
        named = [*self.named(base, scope), *self._struct_parameters(base, scope)]
        types = self.bounded(named) if not isinstance(base, ast.Call) else []
        found = [method for each in types for method in self.methods(each)]
        for type in self.types(base, scope):
            found += [*self._children(type), *self.methods(type)] if type.kind == "struct" else self.methods(type)
        return list(dict.fromkeys(found))

    def _struct_parameters(self, node: ast.Expression, scope: Scope) -> list[Symbol]:
        """For the `M` of `impl Wet[M]`, that parameter of the struct, whose bounds it has."""
        impl = scope.owner.node if scope.owner else None
        if not isinstance(impl, ast.Impl) or not isinstance(impl.target, ast.Index):
            return []
        return [
            symbol
            for struct in self.named(impl.target, Scope(scope.namespace))
            if isinstance(struct.node, ast.Struct)
            for parameter, argument in zip(struct.node.generics, impl.target.arguments)
            if argument.spelling == node.spelling and (symbol := self.snapshot.symbol_at(parameter.name))
        ]

    def parameters(self, callee: Symbol, has_receiver: bool = False) -> list[Symbol]:
        """What the arguments of a call are for: a function's parameters, or a struct's fields."""
        found = self._children(callee) if isinstance(callee.node, (ast.Struct, ast.Function)) else []
        return found[1:] if has_receiver and callee.is_associated else found

    def _static_members(self, holder: Symbol) -> list[Symbol]:
        if isinstance(holder.node, ast.Import):
            return self.exports(holder.scope.imported(holder.node))
        if holder.item and holder.item.inner:
            return self.exports(holder.item.inner)
        return [*self._children(holder), *self.methods(holder)]

    def _children(self, symbol: Symbol) -> list[Symbol]:
        names = [each.name for each in symbol.node.children() if isinstance(each, _MEMBERS)]
        return [child for name in names if (child := self.snapshot.symbol_at(name))]

    def methods(self, type: Symbol) -> list[Symbol]:
        """With its constants and aliases."""
        if type.kind == "interface":
            return self._children(type)
        found = []
        for impl, targets in self._impls:
            if type in targets:
                own = self.snapshot.symbols_of(impl.members)
                given = {required for each in own for required in self.requirements(each)}
                found += own + [each for each in self.required(impl) if each not in given]
        return found

    def required(self, impl: Item) -> list[Symbol]:
        """The members of the interface that an `impl` is for."""
        interface = impl.node.interface if isinstance(impl.node, ast.Impl) else None
        named = self.named(interface, Scope(impl.namespace)) if interface else []
        return [method for each in named if each.kind == "interface" for method in self._children(each)]

    def requirements(self, member: Symbol) -> list[Symbol]:
        """The declarations in an interface that a member of an `impl` may be for."""
        owner = member.scope.owner if member.is_associated else None
        found = _named(self.required(owner), member.name.text) if owner else []
        return [each for each in found if _arity(each) == _arity(member)] or found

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
        return list(dict.fromkeys(self.bounded(declared)))

    def bounded(self, symbols: Sequence[Symbol]) -> list[Symbol]:
        """The types among these, with a generic parameter or a type option standing for its interface."""
        found = []
        for symbol in symbols:
            if isinstance(symbol.node, (ast.TypeParameter, ast.Option)) and symbol.node.type:
                found += [each for each in self.named(symbol.node.type, symbol.scope, True) if each.kind == "interface"]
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
        if isinstance(node, ast.Binary):
            left = self._types_written(node.left, scope) if node.operator == "+" else []
            pointers = [each for each in left if self._arguments([each], "pointer")]
            return [*pointers, *self._operator_results(node, scope)]
        if isinstance(node, ast.Call):
            return self._results(node, scope)
        symbols = self.followed(self.declarations(node, scope))
        declared = [each for symbol in symbols for each in self._type_of_symbol(symbol)]
        if isinstance(node, ast.Member) and (arguments := self._generic_arguments(node.base, scope)):
            return [attrs.evolve(each, arguments=arguments) for each in declared]
        return declared

    def _operator_results(self, node: ast.Binary, scope: Scope) -> list[Written]:
        methods = [method for type in self.types(node.left, scope) for method in self.methods(type)]
        return [
            Written(each.node.result.type, each.scope)
            for each in methods
            if each.item and operator_of(each.item) == node.operator and isinstance(each.node, ast.Function)
            if len(each.node.parameters) == 2 and each.node.result and each.node.result.type
        ]

    def _results(self, call: ast.Call, scope: Scope) -> list[Written]:
        """The result type of each function that may be called; or, for a constructor, the type that it names."""
        functions = [
            (each, each.node) for each in self.callees(call.callee, scope) if isinstance(each.node, ast.Function)
        ]
        if not functions and PREDECLARED.get(call.callee.spelling) is UNIFORM_LOAD and call.arguments:
            return self._types_written(call.arguments[0], scope)
        if not functions:
            # A bare `array(...)` names no element, so the call stands for its type.
            is_inferred = call.callee.spelling == "array" and not self.declarations(call.callee, scope)
            return [Written(call if is_inferred else call.callee, scope)]
        return [
            Written(
                function.result.type, each.scope, self._call_arguments(each, call, scope) if function.generics else {}
            )
            for each, function in functions
            if function.result and function.result.type
        ]

    def _call_arguments(self, function: Symbol, call: ast.Call, scope: Scope) -> dict[Span, Written]:
        """What stands for a function's generic parameters: the types in the call's brackets, or in its arguments'."""
        assert isinstance(function.node, ast.Function)
        parameters = {each.name.text: each.name for each in function.node.generics}
        given = call.callee.arguments if isinstance(call.callee, ast.Index) else ()
        found: dict[Span, Written] = {name: Written(each, scope) for name, each in zip(parameters.values(), given)}

        def match(pattern: ast.Expression | None, types: Sequence[Written]) -> None:
            for type in types:
                if isinstance(pattern, ast.Name) and pattern.text in parameters:
                    found.setdefault(parameters[pattern.text], type)
                elif isinstance(pattern, ast.Index) and isinstance(type.node, ast.Index):
                    for inner, argument in zip(pattern.arguments, type.node.arguments):
                        match(inner, self._expanded([attrs.evolve(type, node=argument)]))

        for parameter, argument in pairs_for(function, call, self.has_receiver(call.callee, scope)) or ():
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
                isinstance(node, ast.Index) and _family(node) in _VIEWS and not self.declarations(node.base, type.scope)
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


_MEMBERS = (ast.Field, ast.Enumerator, ast.Function, ast.Const, ast.Alias, ast.Parameter)
#: The kinds of declaration whose members are reached without a value.
_HOLDERS = ("alias", "block", "enum", "generic", "interface", "module", "struct")
#: The families of types that are used as what they hold.
_VIEWS = ("block", "view")
#: The fields of a `mesh_output`, in the order of the arguments that give their elements.
_MESH_ARRAYS = ("vertices", "primitives")


def _named(symbols: Iterable[Symbol], name: str) -> list[Symbol]:
    return [each for each in symbols if each.name.text == name]


def _arity(symbol: Symbol) -> int | None:
    return len(symbol.node.parameters) if isinstance(symbol.node, ast.Function) else None


def _family(node: ast.Index) -> str | None:
    template = PREDECLARED.get(node.base.text) if isinstance(node.base, ast.Name) else None
    return template.family if isinstance(template, Template) else None
