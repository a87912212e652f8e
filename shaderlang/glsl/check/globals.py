"""Declares the variables at the top level of a file."""

from __future__ import annotations

from collections.abc import Sequence

from shaderlang.glsl.check import modes, opengl, predeclared, rays
from shaderlang.glsl.check.expressions import Expressions
from shaderlang.glsl.check.variables import declared_type, initialised, read_qualifiers
from shaderlang.glsl.ir.builtin_variables import Builtin
from shaderlang.glsl.ir.constants import integer_of, is_constant, is_specialized
from shaderlang.glsl.ir.symbols import OF_THE_STAGE, Qualifiers, Storage, Variable
from shaderlang.glsl.ir.types import COUNTER, Array, Type, innermost, is_resource
from shaderlang.glsl.problems import invalid, unsupported
from shaderlang.glsl.syntax import ast
from shaderlang.ir import spirv_grammar

#: The first that a declaration has decides.
_STORAGE = {
    "constant_id": Storage.SPECIALIZATION,
    "const": Storage.CONSTANT,
    "push_constant": Storage.PUSH_CONSTANT,
    "shaderrecordext": Storage.SHADER_RECORD,
    "uniform": Storage.UNIFORM,
    "buffer": Storage.BUFFER,
    "shared": Storage.SHARED,
    "in": Storage.INPUT,
    "out": Storage.OUTPUT,
    "rayPayloadEXT": Storage.PAYLOAD,
    "callableDataEXT": Storage.PAYLOAD,
    "rayPayloadInEXT": Storage.INCOMING_PAYLOAD,
    "callableDataInEXT": Storage.INCOMING_PAYLOAD,
    "hitAttributeEXT": Storage.HIT_ATTRIBUTE,
    "taskPayloadSharedEXT": Storage.TASK_PAYLOAD,
}
_PAYLOADS = [word for word, storage in _STORAGE.items() if storage in (Storage.PAYLOAD, Storage.INCOMING_PAYLOAD)]
#: The stages whose inputs, and whose outputs, have an element for each vertex.
_ARRAYED = {Storage.INPUT: ("tesc", "tese", "geom"), Storage.OUTPUT: ("tesc", "mesh")}


def read_storage(expressions: Expressions, nodes: Sequence[ast.Qualifier]) -> tuple[Qualifiers, Storage]:
    qualifiers = read_qualifiers(expressions, nodes)
    if "attribute" in qualifiers or "varying" in qualifiers:
        is_written = "varying" in qualifiers and expressions.stage() == "vert"
        qualifiers |= Qualifiers.of("out" if is_written else "in")
    return qualifiers, next((storage for word, storage in _STORAGE.items() if word in qualifiers), Storage.GLOBAL)


def declare_global(
    expressions: Expressions, node: ast.Variables, declarator: ast.Declarator, base: Type | None
) -> None:
    """`base` is the struct that the declaration defines, if it does."""
    qualifiers, storage = read_storage(expressions, node.typed.qualifiers)
    at, scopes = declarator.at, expressions.scopes
    type, value = initialised(expressions, base or declared_type(expressions, node.typed.type), declarator)
    if at.text.startswith("gl_"):
        return modes.redeclare_builtin(scopes, at, type, qualifiers)
    if storage is Storage.SHARED and declarator.value:
        raise unsupported("a `shared` variable with a first value", at)
    if storage is Storage.UNIFORM and innermost(type) == COUNTER:
        return opengl.declare_counter(scopes, at, type, qualifiers)
    if storage is Storage.UNIFORM and not is_resource(type):
        return opengl.declare_loose_uniform(scopes, at, type, value)
    if storage in (Storage.CONSTANT, Storage.SPECIALIZATION) and not (value and is_constant(value)):
        raise invalid("a constant needs a constant value", at)
    if storage is Storage.CONSTANT and value and is_specialized(value):
        qualifiers |= Qualifiers.of("constant_id")
    storage = Storage.HANDLE if storage is Storage.UNIFORM else storage
    if storage is not Storage.HANDLE and is_resource(type):
        raise unsupported(f"a `{type}` that is no uniform", at)
    return add_global(expressions, Variable(at, at.text, scopes.globals.module, type, storage, qualifiers, value))


def add_global(expressions: Expressions, variable: Variable) -> None:
    scopes, qualifiers = expressions.scopes, variable.qualifiers
    if variable.storage in OF_THE_STAGE:
        predeclared.belongs_to_entry(expressions)
    if variable.storage in _ARRAYED:
        _complete_varying(variable, expressions.stage())
    if variable.storage is Storage.OUTPUT and "invariant" in qualifiers:
        modes.drop_invariant(scopes, variable.at)
    if not variable.is_made_up:
        scopes.declare(variable)
    for word in _PAYLOADS:
        if word in qualifiers and "location" in qualifiers:
            name = rays.payload_name(word, integer_of(qualifiers.values["location"]))
            scopes.globals.add(name, variable, scopes.assumption)
    if variable.storage is Storage.HIT_ATTRIBUTE:
        scopes.globals.add(rays.HIT_ATTRIBUTE, variable, scopes.assumption)
    scopes.globals.module.add(variable, scopes.assumption)


def _complete_varying(variable: Variable, stage: str) -> None:
    if "builtin" in variable.qualifiers:
        variable.builtin = _spirv_builtin(variable, stage)
    elif stage in _ARRAYED[variable.storage] and "patch" not in variable.qualifiers:
        if not isinstance(variable.type, Array):
            raise invalid("in this stage, this must be an array", variable.at)
        variable.is_arrayed = True


def _spirv_builtin(variable: Variable, stage: str) -> Builtin:
    member = spirv_grammar.by_number("BuiltIn").get(integer_of(variable.qualifiers.values["builtin"]) or 0)
    if member is None:
        raise unsupported("this builtin of SPIR-V", variable.at)
    stages = frozenset([stage] if variable.storage is Storage.OUTPUT else [])
    return Builtin(f'"{member.name}"', variable.type, stages, variable.name)
