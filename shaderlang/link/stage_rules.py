"""What an entry point may reach, given its stage."""

from __future__ import annotations

from shaderlang.diagnostics import Report
from shaderlang.diagnostics.wording import joined
from shaderlang.ir.attributes import BUILTIN, DERIVATIVES, ENTRY
from shaderlang.ir.operation import Operation
from shaderlang.ir.operations import DISCARD
from shaderlang.ir.stages import ANY_HIT, Ability, Stage, stages_with
from shaderlang.ir.tree import UNBOUND_SPACES, Function, Variable
from shaderlang.link.program import EntryPoint
from shaderlang.link.recursion import call_chain
from shaderlang.source import Span


def allows_operation(stage: Stage, operation: Operation) -> bool:
    return operation.needs is None or operation.needs in stage.abilities


def allows_variable(stage: Stage, variable: Variable) -> bool:
    return {"workgroup": stage.has_workgroup, "shader_record": stage.is_ray}.get(variable.space, True)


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
            is_given = operation.needs is Ability.DERIVATIVES and DERIVATIVES in entry.attributes
            if operation.needs and not is_given and not allows_operation(entry.stage, operation):
                other = operation.in_any_stage
                help = f"`{other.word}` needs no derivatives, and works in any stage" if other else None
                if operation.needs is Ability.DERIVATIVES and entry.stage.has_workgroup:
                    help = help or "a workgroup has derivatives under `[derivatives(quads)]`"
                if operation is DISCARD and entry.stage is ANY_HIT:
                    help = "`ignore_hit()` lets the ray go on"
                refuse(function, span, f"`{operation.word}` only works in {_home_of(operation.needs)}", help)
        for variable, span in summary.globals.items():
            if not allows_variable(entry.stage, variable):
                is_shared = variable.space == "workgroup"
                what = (
                    f"`shared`, which only {_home_of(Ability.WORKGROUP)}"
                    if is_shared
                    else "a shader record, which only a ray stage"
                )
                refuse(function, span, f"`{variable.name}` is {what} has")
        for field, span in summary.builtin_fields.items():
            if field in entry.io.skipped:
                refuse(function, span, f"the {stage} stage has no `{field.attributes[BUILTIN]}` here")

    for space in UNBOUND_SPACES:
        reached = [variable for variable in entry.globals if variable.space == space]
        for variable in reached[1:]:
            message = f"`{entry.name}` reaches more than one {space.replace('_', ' ')}"
            related = [(entry.globals[reached[0]], f"`{reached[0].name}` is used here")]
            report.error(
                "invalid-external", message, entry.globals[variable], related=related, help="put both in one struct"
            )
