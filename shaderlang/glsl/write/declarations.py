"""Spells structs, variables and externals. Each gives its attributes and its lines."""

from __future__ import annotations

from shaderlang.glsl.ir.constants import is_specialized
from shaderlang.glsl.ir.symbols import PACKINGS, Field, Storage, Struct, Variable
from shaderlang.glsl.ir.types import Array, Numeric, Type, innermost, is_resource
from shaderlang.glsl.preprocess.conditions import Condition
from shaderlang.glsl.problems import unsupported
from shaderlang.glsl.program.entries import has_run_time_value
from shaderlang.glsl.write.conditions import cond_attribute
from shaderlang.glsl.write.lines import Line, add_comment, attributes, is_only_code
from shaderlang.glsl.write.names import field_name
from shaderlang.glsl.write.qualifiers import access_of, is_coherent, variable_attributes
from shaderlang.glsl.write.values import Values
from shaderlang.glsl.write.varyings import interpolation_of, location_of

Spelled = tuple[list[str], list[str]]

_VIEWS = {
    Storage.UNIFORM: "uniform",
    Storage.BUFFER: "storage",
    Storage.PUSH_CONSTANT: "push_constant",
    Storage.SHADER_RECORD: "shader_record",
}


def has_data(type: Type) -> bool:
    """Whether anything is left of a type once its images have moved out."""
    inner = innermost(type)
    if isinstance(inner, Struct) and inner.has_images:
        return any(has_data(each.type) for each in inner.fields)
    return not is_resource(inner)


def struct_lines(values: Values, struct: Struct) -> Spelled:
    context = values.context
    # The sides of a conditional may have come out the same.
    merged: list[tuple[Field, Condition, list[str]]] = []
    for field in struct.fields:
        if has_data(field.type):
            value = f" = {values.text(field.default)}" if field.default else ""
            text = f"{field_name(field.name)}: {values.type(field.type, field)}{value}"
            words = [*_field_attributes(values, field), text]
            if merged and merged[-1][2] == words:
                merged[-1] = merged[-1][0], merged[-1][1] | field.condition, words
            else:
                merged.append((field, field.condition, words))
    lines: list[str] = []
    for field, where, (*words, text) in merged:
        add_comment(lines, field.before if lines else field.before.lstrip("\n"))
        lines.append(Line.of(f"{attributes([cond_attribute(context, where), *words])}{text},", field.at))
        add_comment(lines, field.after, is_trailing=True)
    add_comment(lines, struct.closing if struct.closing.strip() else "")
    head = f"struct {context.symbol(struct)}"
    if not lines or (struct.is_one_line and is_only_code(lines)):
        return _layout(struct), [f"{head} {{ {' '.join(lines)} }}"]
    return _layout(struct), [head, "{", *lines, "}"]


def _layout(struct: Struct) -> list[str]:
    qualifiers = struct.qualifiers or ()
    default = "std140" if "uniform" in qualifiers and "push_constant" not in qualifiers else "std430"
    return [f"layout({each})" for each in PACKINGS if each in qualifiers and each != default]


def _field_attributes(values: Values, field: Field) -> list[str]:
    facts, struct, qualifiers = values.context.project.facts, field.struct, field.qualifiers
    if struct.qualifiers and ("in" in struct.qualifiers or "out" in struct.qualifiers):
        words = interpolation_of(qualifiers, values.context.entry.stage)
        return location_of(values, field) + [each for each in words if each != "per_vertex"]
    words = [f"offset({values.count(qualifiers.values['offset'])})"] if "offset" in qualifiers else []
    inner, is_free = field.type, struct.qualifiers is not None and field is struct.fields[-1]
    while isinstance(inner, Array):
        # Only a buffer's last array grows with a specialisation constant. Any other keeps the room of its default.
        if inner.size and is_specialized(inner.size) and not is_free and "capped" not in words:
            words.append("capped")
        inner, is_free = inner.element, False
    if isinstance(inner, Numeric) and inner.is_matrix and ("row_major" in qualifiers or struct.key in facts.by_rows):
        if struct.key in facts.by_columns:
            raise unsupported("a struct whose matrices one block stores by rows, and another by columns", field.at)
        words.append("row_major")
    return words


def variable_lines(values: Values, variable: Variable) -> Spelled:
    name, value = values.context.symbol(variable), variable.value
    if variable.storage is Storage.SPECIALIZATION and value:
        identifier = values.count(variable.qualifiers.values["constant_id"])
        return [f"constant_id({identifier})"], [f"option {name}: {variable.type} = {values.text(value)};"]
    if variable.storage is Storage.CONSTANT and value:
        return [], [f"const {name} = {values.text(value, is_placed=False)};"]
    if variable.storage is Storage.SHARED:
        return [], [f"shared {name}: {values.type(variable.type, variable)};"]
    words = variable_attributes(variable)
    if value and not has_run_time_value(variable):
        return words, [f"let {name} = {values.text(value, is_placed=False)};"]
    return words, [f"let {name}: {values.type(variable.type)};"]


def external_lines(values: Values, variable: Variable) -> Spelled:
    numbers, given = values.context.project.numbers, variable.qualifiers.values
    words = []
    if variable.storage not in (Storage.PUSH_CONSTANT, Storage.SHADER_RECORD):
        words += [f"set({values.count(given['set'])})"] if "set" in given else []
        binding = numbers.bindings.get(variable.key)
        words.append(f"binding({values.count(given['binding']) if binding is None else binding})")
    if "input_attachment_index" in given:
        words.append(f"attachment_index({values.count(given['input_attachment_index'])})")
    if variable.key in numbers.aliased:
        words.append("aliased(any)" if numbers.aliased[variable.key] else "aliased")
    if is_coherent(variable):
        words.append("coherent")
    view = "{}"
    if variable.storage is Storage.BUFFER and (access := access_of(variable)):
        view = f"{view}, {access}"
    if variable.storage in _VIEWS:
        view = f"{_VIEWS[variable.storage]}[{view}]"
    return words, [f"{values.context.symbol(variable)}: {values.type(variable.type, variable, view)},"]
