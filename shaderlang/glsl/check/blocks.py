"""Declares interface blocks, and follows the declarations that have only qualifiers, which give blocks defaults."""

from __future__ import annotations

from attrs import evolve

from shaderlang.glsl.casing import lower_camel
from shaderlang.glsl.check import modes
from shaderlang.glsl.check.expressions import Expressions
from shaderlang.glsl.check.globals import add_global, read_storage
from shaderlang.glsl.check.scopes import Scopes
from shaderlang.glsl.check.variables import read_members
from shaderlang.glsl.ir import build, tree
from shaderlang.glsl.ir.constants import integer_of
from shaderlang.glsl.ir.layout import location_count, placed, refuse_shared_padding
from shaderlang.glsl.ir.symbols import PACKINGS, UNQUALIFIED, BlockMember, Qualifiers, Storage, Struct, Variable
from shaderlang.glsl.ir.types import INT
from shaderlang.glsl.preprocess.lexer import Token
from shaderlang.glsl.problems import note, unsupported
from shaderlang.glsl.syntax import ast

#: What the members of a block take from it.
_INHERITED = frozenset(
    "row_major column_major flat smooth noperspective centroid sample patch perprimitiveEXT pervertexEXT".split()
)
#: The name under which the default layout of `uniform` or of `buffer` blocks can be found.
_DEFAULTS = "defaults of {}"


def declare_block(expressions: Expressions, node: ast.InterfaceBlock) -> None:
    scopes, module = expressions.scopes, expressions.scopes.globals.module
    own, storage = read_storage(expressions, node.qualifiers)
    is_varying = storage in (Storage.INPUT, Storage.OUTPUT)
    defaults = UNQUALIFIED if is_varying else _defaults(scopes, "buffer" if "buffer" in own else "uniform")
    qualifiers = (Qualifiers(defaults.words.difference(PACKINGS)) if "push_constant" in own else defaults) | own
    is_reference = "buffer_reference" in qualifiers
    if is_reference:
        struct = _reference(scopes, node.at, qualifiers)
        struct.fields = []
    else:
        struct = Struct(node.at, node.at.text, module, qualifiers=qualifiers)
    alignment = {word: value for word, value in qualifiers.values.items() if word == "align"}
    read_members(expressions, struct, node.members, Qualifiers(qualifiers.words & _INHERITED, alignment))
    if node.at.text.startswith("gl_"):
        for field in struct.fields:
            modes.redeclare_builtin(scopes, field.at, field.type, qualifiers | field.qualifiers)
    elif is_varying and node.instance is None:
        _open_varyings(expressions, struct, qualifiers, storage)
    else:
        _place_fields(struct, qualifiers, storage, names_packing=own.packing is not None)
        module.add(struct, scopes.assumption)
        if node.instance:
            at, type = node.instance.at, expressions.arrayed(struct, node.instance.dimensions)
            add_global(expressions, Variable(at, at.text, module, type, storage, qualifiers))
        elif not is_reference:
            _name_block(expressions, struct, qualifiers, storage)


def _name_block(expressions: Expressions, struct: Struct, qualifiers: Qualifiers, storage: Storage) -> None:
    """A buffer without an instance name gets one, which its members are reached through."""
    name = lower_camel(struct.name.lstrip("_") or "block")
    variable = Variable(struct.at, name, struct.module, struct, storage, qualifiers, is_made_up=True)
    for field in struct.fields:
        with expressions.scopes.side(field.condition):
            expressions.scopes.declare(BlockMember(field.at, field.name, struct.module, variable, field))
    add_global(expressions, variable)


def _open_varyings(expressions: Expressions, struct: Struct, qualifiers: Qualifiers, storage: Storage) -> None:
    """The members of an `in` or `out` block without a name are variables."""
    module = expressions.scopes.globals.module
    location = qualifiers.values.get("location")
    for field in struct.fields:
        location = field.qualifiers.values.get("location", location)
        if location and not field.condition.is_always and "location" not in field.qualifiers:
            raise unsupported("a conditional member without a `location`, in a block without a name", field.at)
        given = Qualifiers(qualifiers.words, {"location": location} if location else {}) | field.qualifiers
        with expressions.scopes.side(field.condition):
            add_global(expressions, Variable(field.at, field.name, module, field.type, storage, given))
        module.declarations[-1] = evolve(module.declarations[-1], before=field.before, after=field.after)
        location = location and _plus(location, location_count(field.type))


def _plus(location: tree.Value, count: int) -> tree.Value:
    if isinstance(location, tree.Literal) and (first := integer_of(location)) is not None:
        return build.number(first + count)
    return tree.Operator(INT, [build.convert(location, "i32"), build.number(count)], "+")


def _reference(scopes: Scopes, at: Token, qualifiers: Qualifiers) -> Struct:
    """The target of a `buffer_reference`, which may have been announced."""
    module = scopes.globals.module
    for where, symbol in module.names.get(at.text, ()):
        if isinstance(symbol, Struct) and symbol.module is module and scopes.assumption.implies(where):
            symbol.qualifiers = qualifiers
            return symbol
    struct = Struct(at, at.text, module, qualifiers=qualifiers)
    scopes.declare(struct)
    return struct


def _place_fields(struct: Struct, qualifiers: Qualifiers, storage: Storage, names_packing: bool) -> None:
    """SL has no `align`, so a field that has one gets the offset that follows from it."""
    assert struct.module
    packing = qualifiers.packing or ("std140" if storage is Storage.UNIFORM else "std430")
    if packing == "scalar":
        refuse_shared_padding(struct)
    aligned = [field for field in struct.fields if "align" in field.qualifiers]
    if aligned and not names_packing and storage in (Storage.UNIFORM, Storage.BUFFER):
        message = f"as in `glslc`, `align` has no effect in a block that does not itself say `{packing}`"
        struct.module.notes.append(note(message, aligned[0].at))
        for field in aligned:
            values = {word: value for word, value in field.qualifiers.values.items() if word != "align"}
            field.qualifiers = evolve(field.qualifiers, values=values)
    elif aligned:
        places = placed(struct, packing, False)
        for field in aligned:
            field.qualifiers |= Qualifiers(values={"offset": build.number(places[field][0])})


# Qualifiers alone


def _defaults(scopes: Scopes, kind: str) -> Qualifiers:
    symbol, _ = scopes.find(_DEFAULTS.format(kind))
    return symbol.qualifiers if isinstance(symbol, Variable) else UNQUALIFIED


def requalify(expressions: Expressions, node: ast.Requalification) -> None:
    scopes = expressions.scopes
    qualifiers, storage = read_storage(expressions, node.qualifiers)
    for name in node.names:
        if "buffer_reference" in qualifiers:
            _reference(scopes, name, qualifiers)
        elif name.text.startswith("gl_"):
            modes.redeclare_builtin(scopes, name, None, qualifiers)
        elif "invariant" in qualifiers:
            modes.drop_invariant(scopes, name)
    if node.names:
        if "precise" in qualifiers:
            modes.add_mode(scopes, "precise")
    elif storage in (Storage.UNIFORM, Storage.BUFFER):
        kind = "buffer" if storage is Storage.BUFFER else "uniform"
        if not scopes.assumption.is_always:
            raise unsupported(f"a default layout for each `{kind}` under a conditional", node.at)
        # No module holds it, so that a header may take its includer's.
        holder = Variable(node.at, kind, None, INT, storage, _defaults(scopes, kind) | qualifiers)
        scopes.globals.module.names[_DEFAULTS.format(kind)] = ((scopes.assumption, holder),)
    else:
        modes.add_layout(scopes, node.at, qualifiers)
