"""The passes that HLSL needs, in order, and its registers."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial

from shaderlang.diagnostics import Report
from shaderlang.ir import tree
from shaderlang.ir.tree import Operation, Value
from shaderlang.ir.types import I32, U32
from shaderlang.link.numbering import location_count
from shaderlang.link.program import EntryPoint, Program
from shaderlang.passes import operators
from shaderlang.passes.bitcasts import reshape_bitcasts
from shaderlang.passes.buffers import fit_buffers
from shaderlang.passes.constants import name_constants
from shaderlang.passes.matrices import build_from_columns
from shaderlang.passes.module import Module
from shaderlang.passes.polyfills import polyfill
from shaderlang.passes.port_structs import Signatures, gather_ports
from shaderlang.passes.ports import Interface, flatten_ports
from shaderlang.passes.returns import add_returns
from shaderlang.passes.samplers import split_samplers
from shaderlang.passes.sequence import Expressions, sequence
from shaderlang.passes.switches import simplify_switches
from shaderlang.passes.thread_globals import thread_globals
from shaderlang.passes.twins import Rules
from shaderlang.passes.word_buffers import address_by_offset
from shaderlang.records import changed
from shaderlang.targets.hlsl import signatures, tables
from shaderlang.targets.hlsl.plan import HlslPlan
from shaderlang.targets.hlsl.printer import HlslPrinter, is_statement
from shaderlang.targets.text.backend import TextBackend

_CBUFFER = Rules(rounds_aggregates=True, packs_registers=True)


def _repeated(node: Operation) -> Sequence[Value]:
    if node.name in ("atomic.Min", "atomic.Max") and node.type is I32:
        return node.arguments
    if node.name.startswith("image."):
        return node.arguments[:1]
    return node.arguments if tables.INTRINSICS.get(node.name, "").count("{0") > 1 else ()


# Before HLSL 2021, `?:`, `&&` and `||` evaluate both sides.
_EXPRESSIONS = Expressions(
    chooses=lambda type: type.size > 0,
    chooses_lazily=False,
    short_circuits=False,
    is_statement=is_statement,
    repeated=_repeated,
)


class Hlsl(TextBackend[HlslPlan]):
    title = "HLSL"
    lacks = tables.LACKS

    def make_plan(self, program: Program) -> HlslPlan:
        return HlslPlan(program)

    def check(self, plan: HlslPlan, entry_points: Sequence[EntryPoint], report: Report) -> None:
        super().check(plan, entry_points, report)
        ports = [each for entry in entry_points for each in [*entry.interface.inputs, *entry.interface.outputs]]
        lasts = {
            each.span: each.location + location_count(each.type) - 1 for each in ports if each.location is not None
        }
        for span, last in lasts.items():
            if last >= tables.LOCATIONS:
                note = f"its locations are 0 to {tables.LOCATIONS - 1}"
                report.error("unsupported-by-target", f"HLSL has no location {last}", span, note=note)

    def write(self, module: Module, plan: HlslPlan) -> str:
        builtin_types = partial(signatures.builtin_types, plan.program)
        flatten_ports(module, Interface(builtin_types, widens=lambda port: port.is_varying, has_clip_w=True))
        gather_ports(module, Signatures(partial(signatures.arrange, plan.program), signatures.INPUT_BUILTINS))
        reshape_bitcasts(module)
        polyfill(module, self.polyfills, _is_lacking)
        build_from_columns(module)
        operators.rewrite_operators(module, [operators.mask_shift_counts, operators.matching_shift_counts])
        name_constants(module, spells_zero=False, builds_in_place=False)
        sequence(module, _EXPRESSIONS)
        split_samplers(module, plan.samplers)
        fitting = fit_buffers(module, lambda buffer: [] if buffer.space == "storage" else [_CBUFFER])
        address_by_offset(module, fitting.misfits)
        # Again, now for structs and arrays, which converters build too.
        sequence(module, changed(_EXPRESSIONS, constructs=False))
        simplify_switches(module)
        add_returns(module, discard_continues=True)
        thread_globals(module, lambda variable: variable.space == "stream")
        return HlslPrinter(module, plan, fitting.twins.structs).text()


def _is_lacking(node: Operation) -> bool:
    if node.name == "select":
        # No one way to choose by component suits both HLSL 2021 and the versions before it.
        return node.type.size > 1 and not tree.splatted(node.arguments[0])
    if node.name == "%":
        return node.type.scalar is not U32
    return node.name in tables.POLYFILLED or (node.name in tables.UNSIGNED_ONLY and node.type.scalar is I32)
