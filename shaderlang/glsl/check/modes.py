"""Notes the settings of the stage: `layout(local_size_x = 8) in;`, and builtins that are declared again."""

from __future__ import annotations

from shaderlang.glsl.check import predeclared
from shaderlang.glsl.check.scopes import Scopes
from shaderlang.glsl.check.variables import COUNTED_MODES, MODES
from shaderlang.glsl.ir import build, tree
from shaderlang.glsl.ir.builtin_variables import BUILTINS
from shaderlang.glsl.ir.constants import is_specialized
from shaderlang.glsl.ir.symbols import Qualifiers, Storage, Variable
from shaderlang.glsl.ir.tree import Value
from shaderlang.glsl.ir.types import UINT, Array, Type, numeric
from shaderlang.glsl.preprocess.lexer import Token
from shaderlang.glsl.problems import note


def add_mode(scopes: Scopes, word: str, value: Value | None = None) -> None:
    scopes.globals.module.modes.append((scopes.assumption, word, value))


def add_layout(scopes: Scopes, at: Token, qualifiers: Qualifiers) -> None:
    direction = "out" if "out" in qualifiers else "in"
    for word in sorted(qualifiers.words & MODES):
        add_mode(scopes, f"{direction} {word}")
    for word, value in qualifiers.values.items():
        if word in COUNTED_MODES:
            add_mode(scopes, word, value)
    if any(word.startswith("local_size") for word in qualifiers.values):
        _declare_workgroup_size(scopes, at)


def redeclare_builtin(scopes: Scopes, at: Token, type: Type | None, qualifiers: Qualifiers) -> None:
    if at.text not in BUILTINS:
        raise predeclared.unknown(at)
    word = BUILTINS[at.text].word
    add_layout(scopes, at, qualifiers)
    if "invariant" in qualifiers:
        add_mode(scopes, f"invariant {word}")
    if isinstance(type, Array) and type.size:
        add_mode(scopes, f"in {word}" if "in" in qualifiers else word, type.size)


def drop_invariant(scopes: Scopes, at: Token) -> None:
    scopes.globals.module.notes.append(note("in SL only the position can be `invariant`, so this no longer is", at))


def _declare_workgroup_size(scopes: Scopes, at: Token) -> None:
    """Declares `gl_WorkGroupSize`, in place of what an earlier `layout` on this side made it."""
    module, assumption = scopes.globals.module, scopes.assumption
    given = {word: value for where, word, value in module.modes if value and assumption.implies(where)}
    sizes = []
    for axis in "xyz":
        size = build.convert(given.get(f"local_size_{axis}", build.number(1)), "u32")
        if identifier := given.get(f"local_size_{axis}_id"):
            qualifiers = Qualifiers(values={"constant_id": identifier})
            option = Variable(at, f"workgroup_size_{axis}", module, UINT, Storage.SPECIALIZATION, qualifiers, size)
            _replace(scopes, option)
            size = tree.reference(option)
            add_mode(scopes, f"specialized {axis}", size)
        sizes.append(size)
    value = tree.Construct(numeric("u32", 3), sizes)
    qualifiers = Qualifiers.of("const", "if_used", *(["constant_id"] if is_specialized(value) else []))
    constant = Variable(at, "workgroup_size", module, value.type, Storage.CONSTANT, qualifiers, value)
    _replace(scopes, constant)
    others = [each for each in module.names.get(predeclared.WORKGROUP_SIZE, ()) if each[0] != assumption]
    module.names[predeclared.WORKGROUP_SIZE] = (*others, (assumption, constant))


def _replace(scopes: Scopes, variable: Variable) -> None:
    """Adds a variable that we make up, and drops the one that this side has by its name."""
    module = scopes.globals.module
    variable.is_made_up = True
    module.declarations = [
        each
        for each in module.declarations
        if not (isinstance(each.subject, Variable) and each.subject.key == variable.key)
        or each.condition != scopes.assumption
    ]
    module.add(variable, scopes.assumption)
