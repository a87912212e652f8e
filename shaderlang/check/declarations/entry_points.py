"""The attributes and the form of entry points and tests. Their inputs and outputs are the linker's business."""

from __future__ import annotations

from typing import TYPE_CHECKING

from shaderlang.diagnostics import Report
from shaderlang.diagnostics.wording import joined
from shaderlang.ir.attributes import ENTRY, ENTRY_SETTINGS, TEST
from shaderlang.ir.types import VOID, Stream
from shaderlang.syntax import ast

if TYPE_CHECKING:
    from shaderlang.check.declarations.functions import Header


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
            report.error(
                "invalid-entry-point",
                message,
                written.spans[ENTRY],
                help=f"add `{attribute}({attribute.example})`, say",
            )
    if stage is None:
        return

    streams = 0
    for parameter, type in zip(node.parameters, header.types):
        if isinstance(type, Stream) and stage.has_stream:
            streams += 1
        elif type and type.is_resource:
            help = "declare it in an `external` block"
            report.error("invalid-entry-point", f"an entry point cannot take `{type}`", parameter, help=help)
        elif parameter.mode != "in":
            message = f"an entry point has no `{parameter.mode}` parameters"
            report.error("invalid-entry-point", message, parameter, help="return its outputs")
    if stage.has_stream and streams != 1 and None not in header.types:
        help = "add a parameter such as `strip: stream[Varyings]`"
        report.error(
            "invalid-entry-point", f"a {stage.title} entry point takes exactly one stream", node.name, help=help
        )
    if not stage.has_result and node.result and header.result not in (VOID, None):
        report.error("invalid-entry-point", f"a {stage.title} entry point returns nothing", node.result)
