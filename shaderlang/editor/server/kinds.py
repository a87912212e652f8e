"""The protocol's three ways of saying what kind of thing a symbol is."""

import attrs
from lsprotocol.types import CompletionItemKind as Item
from lsprotocol.types import SymbolKind as Outlined


@attrs.frozen
class Kind:
    token: str
    completion: Item
    symbol: Outlined


#: By `Symbol.kind`, or `predeclared_kind`.
KINDS = {
    "alias": Kind("type", Item.Class, Outlined.TypeParameter),
    "block": Kind("namespace", Item.Module, Outlined.Namespace),
    "constant": Kind("variable", Item.Constant, Outlined.Constant),
    "enum": Kind("enum", Item.Enum, Outlined.Enum),
    "enumerator": Kind("enumMember", Item.EnumMember, Outlined.EnumMember),
    "external": Kind("variable", Item.Variable, Outlined.Variable),
    "field": Kind("property", Item.Field, Outlined.Field),
    "function": Kind("function", Item.Function, Outlined.Function),
    "generic": Kind("typeParameter", Item.TypeParameter, Outlined.TypeParameter),
    "interface": Kind("interface", Item.Interface, Outlined.Interface),
    "method": Kind("method", Item.Method, Outlined.Method),
    "module": Kind("namespace", Item.Module, Outlined.Module),
    "option": Kind("variable", Item.Constant, Outlined.Constant),
    "parameter": Kind("parameter", Item.Variable, Outlined.Variable),
    "pipeline": Kind("class", Item.Class, Outlined.Class),
    "renaming": Kind("variable", Item.Reference, Outlined.Variable),
    "struct": Kind("struct", Item.Struct, Outlined.Struct),
    "type": Kind("type", Item.Class, Outlined.Class),
    "variable": Kind("variable", Item.Variable, Outlined.Variable),
}
