"""The passes that WGSL needs, in order, and its groups and bindings."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from shaderlang.diagnostics import Report
from shaderlang.ir import operations as ops
from shaderlang.ir.analysis.bit_fields import has_safe_bit_field
from shaderlang.ir.analysis.completion import exits_of
from shaderlang.ir.features import Feature
from shaderlang.ir.host_layout import Rules
from shaderlang.ir.tree import Apply, Body, Variable
from shaderlang.ir.types import I32, scalar_of
from shaderlang.link.program import EntryPoint, Program
from shaderlang.passes import rewrite_operators
from shaderlang.passes.add_returns import add_returns
from shaderlang.passes.bound_endless_loops import bound_endless_loops
from shaderlang.passes.build_from_columns import build_from_columns
from shaderlang.passes.decompose_access import decompose_access
from shaderlang.passes.discarding import Discarding
from shaderlang.passes.flatten_io import UNSIGNED_IO, flatten_io
from shaderlang.passes.gather_io import WITH_POSITION, gather_io
from shaderlang.passes.hoist_side_effects import Expressions, hoist_side_effects
from shaderlang.passes.legalize_buffer_layout import BufferLayouts, legalize_buffer_layout
from shaderlang.passes.lower_stage_io import lower_stage_io
from shaderlang.passes.module import Module
from shaderlang.passes.name_constants import name_constants
from shaderlang.passes.polyfill import MASKS, polyfill
from shaderlang.passes.recover_for_loops import recover_for_loops
from shaderlang.passes.reshape_bitcasts import reshape_bitcasts
from shaderlang.passes.runner import Pass
from shaderlang.passes.split_samplers import split_samplers
from shaderlang.targets.needs import Needs
from shaderlang.targets.support import Support
from shaderlang.targets.text.backend import (
    COMMON_OPERATIONS,
    TextBackend,
    has_barrier,
    jump_passes,
    lane_passes,
    mask_passes,
)
from shaderlang.targets.text.exchanges import is_exchange, repeated_arguments
from shaderlang.targets.text.features import Uses
from shaderlang.targets.text.limits import Limits
from shaderlang.targets.text.split_layers import split_layers
from shaderlang.targets.wgsl import tables
from shaderlang.targets.wgsl.binding_map import WgslBindingMap
from shaderlang.targets.wgsl.choose_immutables import choose_immutables
from shaderlang.targets.wgsl.copy_specializations import copy_specializations
from shaderlang.targets.wgsl.copy_written_parameters import copy_written_parameters
from shaderlang.targets.wgsl.hide_constants import hide_constants
from shaderlang.targets.wgsl.printer import WgslPrinter
from shaderlang.targets.wgsl.retry_exchanges import retry_exchanges
from shaderlang.targets.wgsl.split_swizzle_stores import split_swizzle_stores

_STORAGE = Rules(pads_by_size=True)
_READ_ONLY = Rules(pads_by_size=True, has_atomics=False)
_UNIFORM = Rules(pads_by_size=True, demands_rounded_aggregates=True)
_POLYFILLED = {*tables.POLYFILLED, *MASKS}
_OPERATORS = [
    rewrite_operators.clamp_for_tanh,
    rewrite_operators.unsigned_shift_counts,
    rewrite_operators.negate_by_arithmetic,
    rewrite_operators.unordered_inequality,
    rewrite_operators.numeric_subgroup_exchanges,
]
_EXPRESSIONS = Expressions(
    chooses=lambda type: type.size > 0,
    chooses_lazily=False,
    short_circuits=True,
    passes_parts=False,
    is_statement=is_exchange,
    repeated=repeated_arguments,
)


class Wgsl(TextBackend[WgslBindingMap]):
    support = Support(
        "WGSL",
        has=tables.HAS,
        lacks=tables.LACKS,
        operations=[*COMMON_OPERATIONS, *tables.INTRINSICS, *tables.WITH_CODE],
        polyfilled=tables.POLYFILLED,
        scalars=tables.SCALARS,
        stages=tables.STAGES,
        builtins=[*tables.BUILTINS, *MASKS],
    )
    loads_uniformly = True

    def make_discarding(self) -> Discarding:
        # SwiftShader lets a helper store in a loop's later passes. Elsewhere its weak exchange need never succeed.
        return Discarding(kills=False, demotes=True, masks_stores=False)

    def make_bindings(self, program: Program) -> WgslBindingMap:
        return WgslBindingMap(program, is_stable=self.settings.binding_model == "stable")

    def check(self, bindings: WgslBindingMap, entry_points: Sequence[EntryPoint], report: Report) -> None:
        super().check(bindings, entry_points, report)
        if any(map(has_barrier, entry_points)):
            from shaderlang.targets.wgsl.barriers import refuse_divergent

            refuse_divergent(list(filter(has_barrier, entry_points)), report)

    def limits(self, bindings: WgslBindingMap, entry: EntryPoint) -> Limits:
        yield from super().limits(bindings, entry)
        if Feature.SPECIALIZED_SIZES in bindings.uses(entry).features:
            from shaderlang.targets.wgsl.limits import specialized_arrays

            yield from specialized_arrays(entry.as_written)

    def device_needs(self, bindings: WgslBindingMap, entry: EntryPoint, uses: Uses) -> Needs:
        from shaderlang.targets.wgsl import needs

        return Needs(None, list(needs.needs_of(entry, uses)))

    def buffer_layouts(self, bindings: WgslBindingMap) -> BufferLayouts:
        return BufferLayouts(_rules)

    def passes(self, module: Module, bindings: WgslBindingMap, layouts: BufferLayouts) -> list[Pass]:
        features = bindings.features_of(module)
        return [
            *self.discarding.passes(module),
            Pass(lower_stage_io, UNSIGNED_IO.native_type),
            *mask_passes(features),
            Pass(flatten_io, UNSIGNED_IO),
            Pass(gather_io, WITH_POSITION),
            Pass(reshape_bitcasts),
            Pass(polyfill, _is_lacking),
            *lane_passes(features),
            Pass(build_from_columns),
            Pass(rewrite_operators.rewrite_operators, _OPERATORS),
            Pass(hide_constants),
            Pass(bound_endless_loops),
            *jump_passes(module),
            Pass(name_constants, spells_zero=True),
            Pass(hoist_side_effects, _EXPRESSIONS),
            Pass(split_samplers, bindings.samplers),
            Pass(legalize_buffer_layout, layouts),
            Pass(decompose_access, layouts),
            Pass(split_swizzle_stores),
            Pass(copy_written_parameters),
            Pass(copy_specializations),
            *_uniformity_passes(module),
            Pass(add_returns, _completes),
            Pass(recover_for_loops),
            Pass(retry_exchanges),
            *_texture_passes(module),
            Pass(split_layers, I32, depth_level=I32),
            Pass(choose_immutables),
        ]

    def print(self, module: Module, bindings: WgslBindingMap, layouts: BufferLayouts) -> str:
        return WgslPrinter(module, bindings).text()


def _uniformity_passes(module: Module) -> Iterator[Pass]:
    if any(has_barrier(stage.entry) for stage in module.stages):
        from shaderlang.passes.prove_uniformity import prove_uniformity
        from shaderlang.targets.wgsl.barriers import UNIFORMITY

        yield Pass(prove_uniformity, UNIFORMITY)


def _texture_passes(module: Module) -> Iterator[Pass]:
    if ops.STORAGE_BARRIER in module.operations():
        from shaderlang.targets.wgsl.add_texture_barriers import add_texture_barriers

        yield Pass(add_texture_barriers)


def _completes(body: Body) -> bool:
    return "next" in exits_of(body)


def _rules(buffer: Variable) -> list[Rules]:
    return [_UNIFORM if buffer.space != "storage" else _READ_ONLY if buffer.access == "readonly" else _STORAGE]


def _is_lacking(node: Apply) -> bool:
    is_signed_remainder = node.operation is ops.REMAINDER and scalar_of(node.type).kind != "uint"
    return node.operation.name in _POLYFILLED or is_signed_remainder or not has_safe_bit_field(node)
