"""What only the end of an entry file settles."""

from __future__ import annotations

import re
from collections import defaultdict

from shaderlang.glsl.ir import build, tree
from shaderlang.glsl.ir.constants import integer_of
from shaderlang.glsl.ir.symbols import Function, Module, Qualifiers, Storage, Variable
from shaderlang.glsl.ir.types import Array
from shaderlang.glsl.preprocess.conditions import ALWAYS
from shaderlang.glsl.problems import note


def settle(module: Module) -> None:
    _size_open_arrays(module)
    _share_constant_ids(module)
    if re.search(r"^[ \t]*#[ \t]*pragma[ \t]+STDGL[ \t]+invariant[ \t]*\(all\)", module.unit.end.source.text, re.M):
        module.modes.append((ALWAYS, "invariant position", None))


def _variables(module: Module) -> list[Variable]:
    return [each.subject for each in module.declarations if isinstance(each.subject, Variable)]


def _size_open_arrays(module: Module) -> None:
    """An array without a length, all of whose indices are constants, is as long as they need."""
    arrays = [each for each in _variables(module) if isinstance(each.type, Array) and not each.type.size]
    if not (arrays := [each for each in arrays if not each.is_arrayed]):
        return
    functions = [each.subject for each in module.declarations if isinstance(each.subject, Function)]
    parts = tree.values_in([statement for each in functions for statement in each.body or ()])
    indices = {part.operands[0]: integer_of(part.operands[1]) for part in parts if isinstance(part, tree.Index)}
    used: defaultdict[Variable, list[int | None]] = defaultdict(list)
    for part in parts:
        if isinstance(part, tree.Reference):
            used[part.variable].append(indices.get(part))
    for variable in arrays:
        assert isinstance(variable.type, Array)
        if used[variable] and None not in used[variable]:
            length = max(each or 0 for each in used[variable]) + 1
            variable.type = Array(variable.type.element, build.number(length), length)


def _share_constant_ids(module: Module) -> None:
    """GLSL names the constant of a `local_size_x_id` by declaring another with its id. In SL an id has one option."""
    options = [each for owner in (module, *module.included.values()) for each in _variables(owner)]
    options = [each for each in options if each.storage is Storage.SPECIALIZATION]
    named = {integer_of(each.qualifiers.values["constant_id"], {}): each for each in options if not each.is_made_up}
    for size in [each for each in options if each.is_made_up and each.module is module]:
        if option := named.get(integer_of(size.qualifiers.values["constant_id"], {})):
            value = build.convert(tree.reference(option), "u32")
            if size.value and integer_of(size.value, {}) != integer_of(value, {}):
                module.notes.append(note(f"unless the host sets it, this size is now that of `{option.name}`", size.at))
            size.storage, size.value = Storage.CONSTANT, value
            size.qualifiers = Qualifiers.of("const", "constant_id")
