"""The attributes and the form of entry points and tests. Their inputs and outputs are the linker's business."""

from __future__ import annotations

from typing import TYPE_CHECKING

from shaderlang.diagnostics import Report
from shaderlang.ir.stages import STAGES, STATE_ATTRIBUTES
from shaderlang.ir.types import VOID, Stream
from shaderlang.syntax import ast

if TYPE_CHECKING:
    from shaderlang.check.functions import Header

#: The stage that each attribute is for, and an example of it where the stage cannot do without.
_STAGE_ATTRIBUTES: dict[str, tuple[str, str | None]] = {
    "workgroup": ("comp", "workgroup(64)"),
    "depth_write": ("frag", None),
    "early_fragment_tests": ("frag", None),
    "output_vertices": ("tess_control", "output_vertices(3)"),
    "domain": ("tess_eval", "domain(triangles)"),
    "spacing": ("tess_eval", None),
    "winding": ("tess_eval", None),
    "input": ("geom", "input(triangles)"),
    "output": ("geom", "output(triangle_strip)"),
    "max_vertices": ("geom", "max_vertices(3)"),
    "invocations": ("geom", None),
    **dict.fromkeys(STATE_ATTRIBUTES, ("vert", None)),
}


def check_header(report: Report, node: ast.Function, header: Header) -> None:
    written = header.attributes
    if not written.spans:
        return
    if "test" in written and (node.parameters or node.generics or header.result is not VOID or "entry" in written):
        report.error("invalid-entry-point", "a test takes nothing, returns nothing and is no entry point", node.name)
    if "entry" in written.spans and "entry" not in written:
        return
    stage = written.get("entry")
    for name, (wanted, example) in _STAGE_ATTRIBUTES.items():
        if name in written and stage != wanted:
            message = f"`{name}` only stands on a {STAGES[wanted]} entry point"
            report.error(
                "invalid-attribute", message, written.spans[name], help=None if stage else f"add `entry({wanted})`"
            )
        elif example and stage == wanted and name not in written.spans:
            message = f"a {STAGES[wanted]} entry point needs `{name}`"
            report.error("invalid-entry-point", message, written.spans["entry"], help=f"add `{example}`, say")
    if stage is None:
        return

    streams = 0
    for parameter, type in zip(node.parameters, header.types):
        if isinstance(type, Stream) and stage == "geom":
            streams += 1
        elif type and type.is_resource:
            help = "declare it in an `external` block"
            report.error("invalid-entry-point", f"an entry point cannot take `{type}`", parameter, help=help)
        elif parameter.mode != "in":
            message = f"an entry point has no `{parameter.mode}` parameters"
            report.error("invalid-entry-point", message, parameter, help="return its outputs")
    if stage == "geom" and streams != 1 and None not in header.types:
        help = "add a parameter such as `strip: stream[Varyings]`"
        report.error("invalid-entry-point", "a geometry entry point takes exactly one stream", node.name, help=help)
    if stage in ("geom", "comp") and node.result and header.result not in (VOID, None):
        report.error("invalid-entry-point", f"a {STAGES[stage]} entry point returns nothing", node.result)
