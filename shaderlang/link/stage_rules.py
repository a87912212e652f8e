"""What an entry point may reach, given its stage."""

from __future__ import annotations

from shaderlang.diagnostics import Report
from shaderlang.diagnostics.wording import joined
from shaderlang.ir.attributes import BUILTIN, ENTRY
from shaderlang.ir.operation import Operation
from shaderlang.ir.stages import Ability, Stage, stages_with
from shaderlang.ir.tree import Function, Variable
from shaderlang.link.program import EntryPoint
from shaderlang.link.recursion import call_chain
from shaderlang.source import Span


def allows_operation(stage: Stage, operation: Operation) -> bool:
    return operation.needs is None or operation.needs in stage.abilities


def allows_variable(stage: Stage, variable: Variable) -> bool:
    return variable.space != "workgroup" or stage.has_workgroup


def _home_of(ability: Ability) -> str:
    stages = stages_with(ability)
    return f"the {joined([stage.title for stage in stages], 'or')} stage" if stages else "a `[test]`"


def check(report: Report, entry: EntryPoint) -> None:
    stage = entry.stage.title

    def refuse(function: Function, span: Span, message: str, help: str | None = None) -> None:
        related = [
            *call_chain(entry.functions, function),
            (entry.attributes.spans[ENTRY], f"this is a {stage} stage"),
        ]
        report.error("wrong-stage", message, span, related=related, help=help)

    for function in entry.functions:
        summary = function.summary
        for operation, span in summary.operations.items():
            if operation.needs and not allows_operation(entry.stage, operation):
                other = operation.in_any_stage
                help = f"`{other.word}` needs no derivatives, and works in any stage" if other else None
                refuse(function, span, f"`{operation.word}` only works in {_home_of(operation.needs)}", help)
        for variable, span in summary.globals.items():
            if not allows_variable(entry.stage, variable):
                refuse(function, span, f"`{variable.name}` is `shared`, which only {_home_of(Ability.WORKGROUP)} has")
        for field, span in summary.builtin_fields.items():
            if field in entry.io.skipped:
                refuse(function, span, f"the {stage} stage has no `{field.attributes[BUILTIN]}` here")

    pushed = [variable for variable in entry.globals if variable.space == "push_constant"]
    for variable in pushed[1:]:
        message = f"`{entry.name}` reaches more than one push constant"
        related = [(entry.globals[pushed[0]], f"`{pushed[0].name}` is used here")]
        report.error(
            "invalid-external", message, entry.globals[variable], related=related, help="put both in one struct"
        )
