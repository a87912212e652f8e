"""Declares functions, and checks their bodies."""

from __future__ import annotations

from shaderlang.glsl.check.calls import written_parameters
from shaderlang.glsl.check.expressions import Expressions
from shaderlang.glsl.check.moved_images import images_within
from shaderlang.glsl.check.statements import Body
from shaderlang.glsl.check.variables import declared_type, read_qualifiers
from shaderlang.glsl.ir import tree
from shaderlang.glsl.ir.constants import integer_of
from shaderlang.glsl.ir.symbols import Function, Qualifiers, Storage, Variable
from shaderlang.glsl.ir.types import RAY_QUERY, VOID, is_same
from shaderlang.glsl.preprocess.environment import pasting
from shaderlang.glsl.problems import Problem, Retry, invalid, unsupported
from shaderlang.glsl.syntax import ast
from shaderlang.ir import spirv_grammar

MAIN = "main"


def declare_function(expressions: Expressions, node: ast.Function) -> None:
    scopes = expressions.scopes
    module = scopes.globals.module
    if node.at.text == MAIN and scopes.globals.includer:
        raise Retry(pasting(module.path))
    result = declared_type(expressions, node.result.type)
    function = Function(node.at, node.at.text, module, _parameters(expressions, node), result)
    function.is_precise = "precise" in read_qualifiers(expressions, node.result.qualifiers)
    function.instruction = _instruction(expressions, node)
    if (family := _family(expressions, function, is_definition=node.body is not None)) is None:
        return
    function.family = family
    function.family.append(function)
    scopes.declare(function)
    if node.body:
        function.is_one_line = node.body.is_one_line
        with scopes.block():
            try:
                for parameter in written_parameters(function):
                    scopes.declare_local(parameter)
                function.body = Body(expressions, function).items(node.body.items)
            except Problem as problem:
                if module.is_lost(scopes.assumption):
                    raise
                function.body = [tree.Failure(node.at, problem)]
    if node.body or function.instruction:
        module.add(function, scopes.assumption)


def _parameters(expressions: Expressions, node: ast.Function) -> list[Variable]:
    owner = (expressions.scopes.globals.module.path, node.at.text, str(len(node.parameters)))
    parameters: list[Variable] = []
    moved: list[Variable] = []
    for index, each in enumerate(node.parameters):
        declarator = each.declarator
        type = expressions.arrayed(
            declared_type(expressions, each.typed.type), declarator.dimensions if declarator else ()
        )
        if type == VOID and not declarator and len(node.parameters) == 1:
            break
        qualifiers = read_qualifiers(expressions, each.typed.qualifiers)
        if type == RAY_QUERY or "spirv_by_reference" in qualifiers:
            qualifiers |= Qualifiers.of("inout")
        at = declarator.at if declarator else each.typed.type.at
        name = at.text if declarator else f"_unused{index}"
        parameter = Variable(at, name, None, type, Storage.LOCAL, qualifiers, owner=(*owner, str(index), str(type)))
        for path, image in images_within(type):
            parameter.moved[path] = Variable(
                at, "_".join([name, *path]), None, image, Storage.LOCAL, is_made_up=True, is_moved=True
            )
        parameters.append(parameter)
        moved += parameter.moved.values()
    return parameters + moved


def _family(expressions: Expressions, function: Function, is_definition: bool) -> list[Function] | None:
    """The earlier declarations of the same function. `None` for the prototype of what another module defines."""
    scopes = expressions.scopes
    for where, other in scopes.globals.candidates(function.name):
        if not isinstance(other, Function) or len(other.parameters) != len(function.parameters) or not other.module:
            continue
        if not all(is_same(old.type, new.type) for old, new in zip(other.parameters, function.parameters)):
            continue
        if other.module is not function.module and scopes.assumption.meets(where):
            if any(each.body is not None for each in other.family):
                # Two modules may each define it, for includes that exclude each other.
                return [] if is_definition else None
            # A function is in one module, with all that call it before it is defined.
            raise Retry(pasting(scopes.globals.module.path if other.module.is_open else other.module.path))
        if is_definition and other.body is not None and scopes.assumption.implies(where):
            raise invalid(f"`{function.name}` is defined twice", function.at)
        modes = [[each.mode for each in one.parameters] for one in (other, function)]
        if other.module is function.module and is_same(other.result, function.result) and modes[0] == modes[1]:
            return other.family
    return []


def _instruction(expressions: Expressions, node: ast.Function) -> str:
    """The attributes for a function that `spirv_instruction` qualifies."""
    settings = {
        setting.target.at.text: setting.value
        for qualifier in node.result.qualifiers
        for setting in qualifier.settings
        if qualifier.at.text == "spirv_instruction" and isinstance(setting, ast.Assignment)
    }
    if not settings:
        return ""
    if "set" in settings or "id" not in settings:
        raise unsupported("a `spirv_instruction` of an extended set", node.at)

    def name(kind: str, number: ast.Expression) -> str:
        member = spirv_grammar.by_number(kind).get(integer_of(expressions.integer(number)) or 0)
        if member is None:
            raise unsupported(f"this `{kind}` of SPIR-V", number.at)
        return member.name

    def listed(word: str) -> list[ast.Expression]:
        given = settings.get(word)
        return list(given.items) if isinstance(given, ast.Braces) else []

    attributes = [f'spirv("Op{name("Op", settings["id"]).removeprefix("Op")}")']
    if capabilities := [f'"{name("Capability", each)}"' for each in listed("capabilities")]:
        attributes.append(f"capability({', '.join(capabilities)})")
    if extensions := [each.at.text for each in listed("extensions") if isinstance(each, ast.String)]:
        attributes.append(f"extension({', '.join(extensions)})")
    return ", ".join(attributes)
