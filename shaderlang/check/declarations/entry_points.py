"""The attributes and the form of entry points and tests. Their inputs and outputs are the linker's business."""

from __future__ import annotations

from collections.abc import Sequence
from math import prod
from typing import TYPE_CHECKING, Final

from shaderlang.diagnostics import Report
from shaderlang.diagnostics.wording import joined, quoted
from shaderlang.ir.attribute_values import Attributes
from shaderlang.ir.attributes import BUILTIN, DERIVATIVES, ENTRY, ENTRY_SETTINGS, HIT_ATTRIBUTE, OUTPUT, TEST, WORKGROUP
from shaderlang.ir.builtins import BUILTINS
from shaderlang.ir.stages import GEOMETRY, MESH, STAGES, TASK, Stage
from shaderlang.ir.types import MESH_PRIMITIVES, VOID, MeshOutput, Stream, Type, View
from shaderlang.syntax import ast

if TYPE_CHECKING:
    from shaderlang.check.declarations.functions import Header

#: The parameters that are no inputs: the stages that take each, and an example where they cannot do without it.
_ROLES: Final[dict[str, tuple[Sequence[Stage], str | None]]] = {
    "stream": ([GEOMETRY], "strip: stream[Varyings]"),
    "`mesh_output`": ([MESH], "mesh: mesh_output[Varyings]"),
    "`task_payload`": ([TASK, MESH], None),
    "`inout` payload": ([each for each in STAGES.values() if each.takes_payload], None),
    "`hit_attribute`": ([each for each in STAGES.values() if each.takes_hit_attribute], None),
}
_OUTPUTS: Final = {GEOMETRY: ["points", "line_strip", "triangle_strip"], MESH: list(MESH_PRIMITIVES)}


def check_header(report: Report, node: ast.Function, header: Header) -> None:
    written = header.attributes
    if not written.spans:
        return
    if TEST in written and (node.parameters or node.generics or header.result is not VOID or ENTRY in written):
        report.error("invalid-entry-point", "a test takes nothing, returns nothing and is no entry point", node.name)
    if ENTRY in written.spans and ENTRY not in written:
        return
    stage = written.get(ENTRY)
    for attribute in ENTRY_SETTINGS:
        if attribute in written and stage not in attribute.stages:
            message = (
                f"`{attribute}` only stands on a {joined([each.title for each in attribute.stages], 'or')} entry point"
            )
            help = None if stage else f"add `entry({attribute.stages[0]})`"
            report.error("invalid-attribute", message, written.spans[attribute], help=help)
        elif attribute.example and stage and stage in attribute.stages and attribute not in written.spans:
            message = f"a {stage.title} entry point needs `{attribute}`"
            example = "triangles" if attribute is OUTPUT and stage is MESH else attribute.example
            report.error(
                "invalid-entry-point", message, written.spans[ENTRY], help=f"add `{attribute}({example})`, say"
            )
    if stage is None:
        return

    _check_settings(report, stage, written)
    _check_parameters(report, node, header, stage)
    if stage is MESH and any(isinstance(type, View) for type in header.types):
        for own in [each for each in header.parameter_attributes if each.get(BUILTIN) is BUILTINS["draw_index"]]:
            message = "a mesh stage that follows a task has no `draw_index`"
            report.error("wrong-stage", message, own.spans[BUILTIN], help="pass it in the payload")
    if not stage.has_result and node.result and header.result not in (VOID, None):
        report.error("invalid-entry-point", f"a {stage.title} entry point returns nothing", node.result)


def _check_settings(report: Report, stage: Stage, written: Attributes) -> None:
    if stage in _OUTPUTS and written.get(OUTPUT, "points") not in _OUTPUTS[stage]:
        message = f"a {stage.title} stage emits {quoted(_OUTPUTS[stage], 'or')}, not `{written[OUTPUT]}`"
        report.error("invalid-attribute", message, written.spans[OUTPUT])
    if DERIVATIVES in written and WORKGROUP in written:
        x, y, _ = sizes = written[WORKGROUP]
        are_quads = written[DERIVATIVES] == "quads"
        if x % 2 or y % 2 if are_quads else prod(sizes) % 4:
            needed = "an even width and an even height" if are_quads else "a multiple of four invocations"
            message = f"`derivatives({written[DERIVATIVES]})` needs a workgroup of {needed}"
            report.error("invalid-attribute", message, written.spans[WORKGROUP])


def _role(parameter: ast.Parameter, type: Type | None, written: Attributes, stage: Stage) -> str | None:
    if isinstance(type, (Stream, MeshOutput)):
        return "stream" if isinstance(type, Stream) else "`mesh_output`"
    if isinstance(type, View) and type.space == "task_payload":
        return "`task_payload`"
    if stage.is_ray and parameter.mode == "inout" and (type is None or type.is_plain):
        return "`inout` payload"
    return "`hit_attribute`" if HIT_ATTRIBUTE in written and parameter.mode == "in" else None


def _check_parameters(report: Report, node: ast.Function, header: Header, stage: Stage) -> None:
    seen: dict[str, ast.Parameter] = {}
    for parameter, type, written in zip(header.parameters, header.types, header.parameter_attributes):
        role = _role(parameter, type, written, stage)
        if role and stage not in _ROLES[role][0]:
            note = f"only the {joined([each.title for each in _ROLES[role][0]], 'or')} stage takes one"
            report.error("invalid-entry-point", f"a {stage.title} entry point takes no {role}", parameter, note=note)
        elif role and seen.setdefault(role, parameter) is not parameter:
            message = f"a {stage.title} entry point takes only one {role}"
            report.error("invalid-entry-point", message, parameter, related=[(seen[role], "the first is here")])
        elif not role and type and not type.is_plain:
            help = "declare it in an `external` block" if type.is_resource else None
            report.error("invalid-entry-point", f"an entry point cannot take `{type}`", parameter, help=help)
        elif not role and parameter.mode != "in":
            help = "a payload is `inout`" if stage.takes_payload else "return its outputs"
            report.error(
                "invalid-entry-point", f"an entry point has no `{parameter.mode}` parameters", parameter, help=help
            )
    for role, (stages, example) in _ROLES.items():
        if example and stage in stages and role not in seen and None not in header.types:
            help = f"add a parameter such as `{example}`"
            report.error(
                "invalid-entry-point", f"a {stage.title} entry point takes exactly one {role}", node.name, help=help
            )
