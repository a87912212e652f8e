"""What an entry point may reach, given its stage."""

from __future__ import annotations

from collections.abc import Sequence

from shaderlang.diagnostics import Report
from shaderlang.diagnostics.wording import joined
from shaderlang.ir.intrinsics import FRAGMENT, OPERATIONS, TEST
from shaderlang.ir.stages import STAGES
from shaderlang.ir.tree import Function, Variable
from shaderlang.link.call_graph import call_chain
from shaderlang.link.program import EntryPoint
from shaderlang.source import Span

_ANY = tuple(STAGES)
_WITHOUT_DERIVATIVES = {
    "Sample": "SampleLevel",
    "SampleBias": "SampleLevel",
    "SampleDepthComp": "SampleDepthCompLevelZero",
}


def _stages_of(operation: str) -> Sequence[str]:
    return FRAGMENT if operation == "discard" else OPERATIONS[operation].stages or _ANY


def allows_operation(stage: str, operation: str) -> bool:
    return stage in _stages_of(operation)


def allows_variable(stage: str, variable: Variable) -> bool:
    return variable.space != "workgroup" or stage == "comp"


def check(report: Report, entry: EntryPoint) -> None:
    stage = STAGES[entry.stage]

    def refuse(function: Function, span: Span, message: str, help: str | None = None) -> None:
        related = [
            *call_chain(entry.functions, function),
            (entry.attributes.spans["entry"], f"this is a {stage} stage"),
        ]
        report.error("wrong-stage", message, span, related=related, help=help)

    for function in entry.functions:
        summary = function.summary
        for name, span in summary.operations.items():
            if not allows_operation(entry.stage, name):
                word, stages = name.rpartition(".")[2], _stages_of(name)
                home = (
                    "a `[test]`" if stages is TEST else f"the {joined([STAGES[each] for each in stages], 'or')} stage"
                )
                other = _WITHOUT_DERIVATIVES.get(word)
                help = other and f"`{other}` needs no derivatives, and works in any stage"
                refuse(function, span, f"`{word}` only works in {home}", help)
        for variable, span in summary.globals.items():
            if not allows_variable(entry.stage, variable):
                refuse(function, span, f"`{variable.name}` is `shared`, which only the compute stage has")
        for field, span in summary.builtin_fields.items():
            if field in entry.interface.skipped:
                refuse(function, span, f"the {stage} stage has no `{field.attributes['builtin']}` here")

    pushed = [variable for variable in entry.globals if variable.space == "push_constant"]
    for variable in pushed[1:]:
        message = f"`{entry.name}` reaches more than one push constant"
        related = [(entry.globals[pushed[0]], f"`{pushed[0].name}` is used here")]
        report.error(
            "invalid-external", message, entry.globals[variable], related=related, help="put both in one struct"
        )
