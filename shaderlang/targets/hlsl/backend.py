"""The passes that HLSL needs, in order, and its registers."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial

from shaderlang.diagnostics import Report
from shaderlang.ir import operations as ops
from shaderlang.ir import tree
from shaderlang.ir.host_layout import Rules
from shaderlang.ir.operation import Family
from shaderlang.ir.tree import Apply, Value
from shaderlang.ir.types import scalar_of
from shaderlang.link.numbering import location_count
from shaderlang.link.program import EntryPoint, Program
from shaderlang.passes import rewrite_operators
from shaderlang.passes.add_returns import add_returns
from shaderlang.passes.build_from_columns import build_from_columns
from shaderlang.passes.decompose_access import decompose_access
from shaderlang.passes.discarding import ONLY_DEMOTES
from shaderlang.passes.flatten_io import IoConventions, flatten_io
from shaderlang.passes.gather_io import StructConventions, gather_io
from shaderlang.passes.globals_to_parameters import globals_to_parameters
from shaderlang.passes.hoist_side_effects import Expressions, hoist_side_effects
from shaderlang.passes.legalize_buffer_layout import BufferLayouts, legalize_buffer_layout
from shaderlang.passes.lower_stage_io import lower_stage_io
from shaderlang.passes.module import Module
from shaderlang.passes.name_constants import name_constants
from shaderlang.passes.polyfill import polyfill
from shaderlang.passes.recover_for_loops import recover_for_loops
from shaderlang.passes.reshape_bitcasts import reshape_bitcasts
from shaderlang.passes.runner import Pass
from shaderlang.passes.simplify_switches import simplify_switches
from shaderlang.passes.split_samplers import split_samplers
from shaderlang.targets.hlsl import signatures, tables
from shaderlang.targets.hlsl.address_texels import address_texels
from shaderlang.targets.hlsl.binding_map import HlslBindingMap
from shaderlang.targets.hlsl.pass_results_out import is_signed_extreme, is_statement, pass_results_out
from shaderlang.targets.hlsl.printer import HlslPrinter
from shaderlang.targets.support import Support
from shaderlang.targets.text.backend import COMMON_OPERATIONS, TextBackend
from shaderlang.targets.text.reduce_atomics import reduce_atomics

_CBUFFER = Rules(rounds_aggregates=True, packs_registers=True)


def _repeated(node: Apply) -> Sequence[Value]:
    if is_signed_extreme(node):
        return node.arguments
    if node.operation.family is Family.IMAGE:
        return node.arguments[:1]
    return node.arguments if tables.INTRINSICS.get(node.operation.name, "").count("{0") > 1 else ()


def _expressions(constructs: bool) -> Expressions:
    # Before HLSL 2021, `?:`, `&&` and `||` evaluate both sides.
    return Expressions(
        chooses=lambda type: type.size > 0,
        chooses_lazily=False,
        short_circuits=False,
        constructs=constructs,
        is_statement=is_statement,
        repeated=_repeated,
    )


class Hlsl(TextBackend[HlslBindingMap]):
    support = Support(
        "HLSL",
        has=tables.HAS,
        lacks=tables.LACKS,
        operations=[*COMMON_OPERATIONS, *tables.INTRINSICS, *tables.WITH_CODE],
        polyfilled=tables.POLYFILLED,
        scalars=tables.SCALARS,
        stages=tables.STAGES,
        builtins=[*tables.SEMANTICS, *tables.QUERIES],
    )

    def make_bindings(self, program: Program) -> HlslBindingMap:
        return HlslBindingMap(program)

    def check(self, bindings: HlslBindingMap, entry_points: Sequence[EntryPoint], report: Report) -> None:
        super().check(bindings, entry_points, report)
        io_variables = [each for entry in entry_points for each in [*entry.io.inputs, *entry.io.outputs]]
        lasts = {
            each.span: each.location + location_count(each.type) - 1
            for each in io_variables
            if each.location is not None
        }
        for span, last in lasts.items():
            if last >= tables.LOCATIONS:
                note = f"its locations are 0 to {tables.LOCATIONS - 1}"
                report.error("unsupported-by-target", f"HLSL has no location {last}", span, note=note)

    def buffer_layouts(self, bindings: HlslBindingMap) -> BufferLayouts:
        return BufferLayouts(lambda buffer: [] if buffer.space == "storage" else [_CBUFFER])

    def passes(self, module: Module, bindings: HlslBindingMap, layouts: BufferLayouts) -> list[Pass]:
        builtin_types = partial(signatures.builtin_types, bindings.program)
        conventions = IoConventions(builtin_types, widens=lambda io: io.is_varying, has_clip_w=True)
        return [
            *ONLY_DEMOTES.passes(module),
            Pass(lower_stage_io, conventions.native_type),
            Pass(flatten_io, conventions),
            Pass(
                gather_io, StructConventions(partial(signatures.arrange, bindings.program), signatures.INPUT_BUILTINS)
            ),
            Pass(reshape_bitcasts),
            Pass(polyfill, self.polyfills, _is_lacking),
            Pass(build_from_columns),
            Pass(
                rewrite_operators.rewrite_operators,
                [rewrite_operators.mask_shift_counts, rewrite_operators.matching_shift_counts],
            ),
            Pass(name_constants, spells_zero=False, builds_in_place=False),
            Pass(hoist_side_effects, _expressions(constructs=True)),
            Pass(split_samplers, bindings.samplers),
            Pass(legalize_buffer_layout, layouts),
            Pass(decompose_access, layouts),
            # Again, now for structs and arrays, which converters build too.
            Pass(hoist_side_effects, _expressions(constructs=False)),
            Pass(simplify_switches),
            Pass(add_returns, initialises=True),
            Pass(globals_to_parameters, lambda variable: variable.space == "stream"),
            Pass(recover_for_loops),
            Pass(reduce_atomics),
            Pass(pass_results_out),
            Pass(address_texels),
        ]

    def print(self, module: Module, bindings: HlslBindingMap, layouts: BufferLayouts) -> str:
        return HlslPrinter(module, bindings, layouts.host_types.structs).text()


def _is_lacking(node: Apply) -> bool:
    if node.operation is ops.SELECT:
        # No one way to choose by component suits both HLSL 2021 and the versions before it.
        return node.type.size > 1 and not tree.splatted(node.arguments[0])
    if node.operation is ops.REMAINDER:
        return scalar_of(node.type).kind != "uint"
    return node.operation.name in tables.POLYFILLED or (
        node.operation.name in tables.UNSIGNED_ONLY and scalar_of(node.type).is_signed
    )
