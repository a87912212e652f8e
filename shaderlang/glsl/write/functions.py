"""Spells functions, with the names of their locals."""

from __future__ import annotations

import re

from shaderlang.glsl.ir import tree
from shaderlang.glsl.ir.symbols import Function, Variable
from shaderlang.glsl.ir.types import VOID, Image, innermost
from shaderlang.glsl.lower.bodies import lower_body
from shaderlang.glsl.lower.flow import completes
from shaderlang.glsl.preprocess.conditions import Condition
from shaderlang.glsl.problems import Problem
from shaderlang.glsl.write.context import Line, attributes
from shaderlang.glsl.write.names import local_names
from shaderlang.glsl.write.statements import Statements, precision_of
from shaderlang.glsl.write.values import Values


def function_lines(values: Values, function: Function, condition: Condition) -> tuple[list[str], list[str]]:
    """Its attributes, and the rest."""
    context = values.context
    is_main = function in context.entry.mains
    written = (
        [*context.entry.start, *_paragraph(function, context.entry.start), *(function.body or ())]
        if is_main
        else function.body or ()
    )
    body = lower_body(function, written, context.project.effects) if function.body is not None else []
    values.is_flat = function.key in context.flat
    _name_locals(values, function, body)
    statements = Statements(values, function, condition)
    words = ["precise"] * function.is_precise
    if is_main and context.interface:
        interface = context.interface
        listing = "".join(each if each.endswith("\n") else f"{each}, " for each in interface.parameters).removesuffix(
            ", "
        )
        head = f"fn main({listing}){interface.result}"
        words = list(dict.fromkeys([*interface.attributes, *words]))
        body, opening, is_returned = interface.framed(body)
        lines = (
            opening
            + statements.lines(body)
            + (interface.leaving(is_last=True) if completes(body) and not is_returned else [])
        )
    else:
        head, lines = _head(values, function), statements.lines(body)
    values.locals = {}
    if function.body is None:
        return [function.instruction], [Line.of(f"{head};", function.at)]
    if function.is_one_line and not any("//" in each for each in lines):
        return words, [Line.of(f"{head} {{ {' '.join(lines)} }}", function.at)]
    return words, [Line.of(head, function.at), "{", *lines, "}"]


def _paragraph(function: Function, before: tree.Body) -> list[tree.Statement]:
    return [tree.Comment(function.at, "\n")] if before else []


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
            mode = f"{parameter.mode} " * bool(parameter.mode)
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
