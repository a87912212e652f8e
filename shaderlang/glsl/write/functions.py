"""Spells functions, with the names of their locals."""

from __future__ import annotations

import re

from shaderlang.glsl.ir import tree
from shaderlang.glsl.ir.symbols import Function, Variable
from shaderlang.glsl.ir.types import VOID, Image, innermost
from shaderlang.glsl.lower.bodies import lower_body
from shaderlang.glsl.lower.flow import completes
from shaderlang.glsl.preprocess.conditions import Condition
from shaderlang.glsl.preprocess.lexer import Token
from shaderlang.glsl.problems import Problem
from shaderlang.glsl.write.interface import Interface
from shaderlang.glsl.write.lines import Line, attributes, is_only_code
from shaderlang.glsl.write.names import local_names
from shaderlang.glsl.write.qualifiers import precision_of
from shaderlang.glsl.write.statements import Statements
from shaderlang.glsl.write.values import Values


def function_lines(values: Values, function: Function, condition: Condition) -> tuple[list[str], list[str]]:
    """Its attributes, and the rest."""
    context = values.context
    interface = context.interface if function in context.entry.mains else None
    body: tree.Body = function.body or ()
    if interface and (start := context.entry.start):
        body = [*start, tree.Comment(function.at, "\n"), *body]
    if function.body is not None:
        body = lower_body(function, body, context.project.effects)
    values.is_flat = function.key in context.flat
    _name_locals(values, function, body)
    statements = Statements(values, function, condition)
    words = ["precise"] if function.is_precise else []
    if interface:
        words = list(dict.fromkeys([*interface.attributes, *words]))
        head, lines = interface.head, _entry_lines(interface, statements, body, function.at)
    else:
        head, lines = _head(values, function), statements.lines(body)
    values.locals = {}
    if function.body is None:
        return [function.instruction], [Line.of(f"{head};", function.at)]
    if function.is_one_line and is_only_code(lines):
        return words, [Line.of(f"{head} {{ {' '.join(lines)} }}", function.at)]
    return words, [Line.of(head, function.at), "{", *lines, "}"]


def _entry_lines(interface: Interface, statements: Statements, body: tree.Body, at: Token) -> list[str]:
    body, opening = interface.framed(body)
    closing = interface.leaving(is_last=True) if completes(body) else []
    return [*[Line.of(each, at) for each in opening], *statements.lines(body), *[Line.of(each, at) for each in closing]]


def _head(values: Values, function: Function) -> str:
    context = values.context
    parameters, generics = [], []
    for parameter in function.parameters:
        name, inner = values.locals[parameter], innermost(parameter.type)
        if isinstance(inner, Image) and inner.kind == "texture":
            # A storage image's access and format are part of its type in SL, and callers may differ in those.
            generics.append(f"{name[0].upper()}{name[1:]}Type")
            parameters.append(f"{name}: {generics[-1]}")
        else:
            mode = parameter.mode and f"{parameter.mode} "
            parameters.append(
                f"{attributes(precision_of(parameter))}{mode}{name}: {values.type(parameter.type, parameter)}"
            )
    parameters += (
        [f"{name}: {type}" for name, type in context.interface.handles_of(function)] if context.interface else []
    )
    result = "" if function.result == VOID else f" -> {values.type(function.result)}"
    return f"fn {context.symbol(function)}{attributes(generics).rstrip()}({', '.join(parameters)}){result}"


def _name_locals(values: Values, function: Function, body: tree.Body) -> None:
    context = values.context
    parts = tree.values_in(body)
    # Spelling the globals first tells which names they take.
    named, renamed = set(), set()
    for variable in dict.fromkeys([part.variable for part in parts if isinstance(part, tree.Reference)]):
        if (variable.module or variable.builtin or variable.macro) and not variable.is_arrayed:
            try:
                word = re.split(r"\W", values.place(tree.reference(variable)))[0]
            except Problem:
                continue
            named.add(word)
            renamed |= {word} if variable.is_made_up or word != variable.name else set()
    for part in parts:
        if isinstance(part, tree.Call):
            named.add(part.function.name)
        elif isinstance(part, tree.Intrinsic):
            (renamed if _may_be_hidden(part) else named).update(part.called)
    variables: list[Variable] = [
        each.variable for each in tree.statements_in(body) if isinstance(each, (tree.Declare, tree.Range))
    ]
    handles = context.interface.words if context.interface else set()
    unavailable = context.names.fixed | context.names.borrowed | (context.added - context.variables) | renamed | handles
    values.locals = local_names([*function.parameters, *variables], unavailable, named)


def _may_be_hidden(value: tree.Intrinsic) -> bool:
    """A template that stands for one GLSL function may call others, which GLSL's locals need not have avoided."""
    return value.template.count("(") > 1 or value.template in ("abs({0})", "sign({0})")
