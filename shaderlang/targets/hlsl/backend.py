"""The passes that HLSL needs, in order, and its registers."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cache

from shaderlang.diagnostics import Report
from shaderlang.ir import operations as ops
from shaderlang.ir import tree
from shaderlang.ir.build import apply, assign, evaluate, returning, when
from shaderlang.ir.host_layout import Rules
from shaderlang.ir.operation import Family
from shaderlang.ir.stages import MESH
from shaderlang.ir.tree import Apply, Body, Place, Statement, Value, Variable
from shaderlang.ir.types import VOID, Type, scalar_of
from shaderlang.link.program import EntryPoint, Program, StageVariable
from shaderlang.passes import rewrite_operators
from shaderlang.passes.add_returns import add_returns
from shaderlang.passes.bound_endless_loops import bound_endless_loops
from shaderlang.passes.build_from_columns import build_from_columns
from shaderlang.passes.decompose_access import decompose_access
from shaderlang.passes.discarding import Discarding
from shaderlang.passes.flatten_io import flatten_io
from shaderlang.passes.gather_io import gather_io
from shaderlang.passes.globals_to_parameters import globals_to_parameters
from shaderlang.passes.guard_least_integer import guard_least_integer
from shaderlang.passes.hoist_side_effects import Expressions, hoist_side_effects
from shaderlang.passes.legalize_buffer_layout import BufferLayouts, legalize_buffer_layout
from shaderlang.passes.lower_stage_io import lower_stage_io
from shaderlang.passes.module import LoweredStage, Module
from shaderlang.passes.name_constants import name_constants
from shaderlang.passes.polyfill import MASKS, polyfill
from shaderlang.passes.prove_uniformity import UniformityRules, prove_uniformity
from shaderlang.passes.recover_for_loops import recover_for_loops
from shaderlang.passes.reshape_bitcasts import reshape_bitcasts
from shaderlang.passes.runner import Pass
from shaderlang.passes.simplify_switches import simplify_switches
from shaderlang.passes.split_samplers import split_samplers
from shaderlang.targets import SlotTables
from shaderlang.targets.hlsl import optional, signatures, tables
from shaderlang.targets.hlsl.address_texels import address_texels
from shaderlang.targets.hlsl.binding_map import PACKED_REGISTERS, HlslBindingMap
from shaderlang.targets.hlsl.bound_operands import bound_operands
from shaderlang.targets.hlsl.branch_resets import branch_resets
from shaderlang.targets.hlsl.branch_stores import branch_stores
from shaderlang.targets.hlsl.branch_switches import branch_switches
from shaderlang.targets.hlsl.choose_by_index import choose_by_index
from shaderlang.targets.hlsl.clear_shared import clear_shared
from shaderlang.targets.hlsl.compilers import UNDER_FXC
from shaderlang.targets.hlsl.copy_varyings import copy_varyings
from shaderlang.targets.hlsl.expose_nan_tests import expose_nan_tests
from shaderlang.targets.hlsl.feature_limits import LIMITS
from shaderlang.targets.hlsl.feign_emit import feign_emit
from shaderlang.targets.hlsl.fence_barriers import fence_barriers
from shaderlang.targets.hlsl.fence_loads import fence_loads
from shaderlang.targets.hlsl.fence_loops import fence_loops
from shaderlang.targets.hlsl.fence_stores import fence_stores
from shaderlang.targets.hlsl.hide_masks import hide_masks
from shaderlang.targets.hlsl.limit_unrolling import limit_unrolling
from shaderlang.targets.hlsl.limits import exceeded_limits
from shaderlang.targets.hlsl.pass_results_out import is_retried, is_statement, pass_results_out
from shaderlang.targets.hlsl.printer import HlslPrinter
from shaderlang.targets.hlsl.renumber_cases import renumber_cases
from shaderlang.targets.hlsl.shield_discards import shield_discards
from shaderlang.targets.hlsl.straighten_loops import straighten_loops
from shaderlang.targets.needs import Needs
from shaderlang.targets.support import Support
from shaderlang.targets.text.backend import COMMON_OPERATIONS, TextBackend, jump_passes, mask_passes
from shaderlang.targets.text.features import Uses
from shaderlang.targets.text.limits import Limits
from shaderlang.targets.text.reduce_atomics import reduce_atomics

_OPERATORS = [
    rewrite_operators.mask_shift_counts,
    rewrite_operators.matching_shift_counts,
    rewrite_operators.clamp_for_tanh,
    rewrite_operators.unordered_inequality,
]


def _repeated(node: Apply) -> Sequence[Value]:
    if is_retried(node) or node.operation is ops.QUERY_LEVEL:
        return node.arguments
    if node.operation.family is Family.IMAGE:
        return node.arguments[:1]
    return node.arguments if tables.INTRINSICS.get(node.operation.name, "").count("{0") > 1 else ()


def _native_type(stage: LoweredStage, source: StageVariable) -> Type:
    """`gather_mesh_outputs` converts the outputs of a mesh."""
    return (
        source.type if stage.entry.stage is MESH and not source.parameter else signatures.IO.native_type(stage, source)
    )


def _agree(value: Place, shared: Place, store: Statement) -> Body:
    barrier = evaluate(apply(ops.WORKGROUP_BARRIER, type=VOID))
    return [when(UNDER_FXC, [store, barrier, assign(value, shared), barrier]), returning(value)]


@cache
def _expressions(constructs: bool) -> Expressions:
    # Before HLSL 2021, `?:`, `&&` and `||` evaluate both sides. FXC never calls `f` in `int2(1, f()).x`.
    return Expressions(
        chooses=lambda type: type.size > 0,
        chooses_lazily=False,
        short_circuits=False,
        passes_indexed_parts=False,
        constructs=constructs,
        evaluates_all_components=False,
        nests_writing_calls=False,
        is_statement=is_statement,
        repeated=_repeated,
    )


class Hlsl(TextBackend[HlslBindingMap]):
    support = Support(
        "HLSL",
        has=tables.HAS,
        lacks=tables.LACKS,
        operations=[*COMMON_OPERATIONS, *tables.INTRINSICS, *tables.STATEMENTS, *tables.WITH_CODE],
        polyfilled=tables.POLYFILLED,
        scalars=tables.SCALARS,
        stages=tables.STAGES,
        builtins=[*tables.SEMANTICS, *tables.RAY_QUERIES, *tables.DERIVED, *MASKS],
    )

    def make_discarding(self) -> Discarding:
        return Discarding(kills=False, demotes=True, masks_stores=True)

    def make_bindings(self, program: Program) -> HlslBindingMap:
        return HlslBindingMap(program, self._is_packed)

    @property
    def _is_packed(self) -> bool:
        """SDL has no Direct3D 11, and its own registers."""
        return self.settings.profile == "d3d11" and self.settings.binding_model != "sdl3"

    @property
    def slot_tables(self) -> SlotTables:
        sizes = {**PACKED_REGISTERS, "b": PACKED_REGISTERS["b"] - 1}
        return SlotTables(HlslBindingMap.table_of, sizes, "s", not self._is_packed, "u" if self._is_packed else None)

    def has_precise(self, bindings: HlslBindingMap, entry: EntryPoint) -> bool:
        return True

    def limits(self, bindings: HlslBindingMap, entry: EntryPoint) -> Limits:
        yield from super().limits(bindings, entry)
        for feature, span in bindings.uses(entry).features.items():
            if feature in LIMITS:
                yield from LIMITS[feature](bindings.program, entry.as_written, span)

    def check(self, bindings: HlslBindingMap, entry_points: Sequence[EntryPoint], report: Report) -> None:
        super().check(bindings, entry_points, report)
        limits = dict.fromkeys([each for entry in entry_points for each in exceeded_limits(entry)])
        for subject, span, note in limits:
            report.error("unsupported-by-target", f"HLSL has no {subject}", span, note=note)

    def device_needs(self, bindings: HlslBindingMap, entry: EntryPoint, uses: Uses) -> Needs:
        from shaderlang.targets.hlsl import needs

        return Needs(needs.LEAST_VERSION, list(needs.needs_of(bindings, entry, uses)))

    def buffer_layouts(self, bindings: HlslBindingMap) -> BufferLayouts:
        return BufferLayouts(_rules)

    def passes(self, module: Module, bindings: HlslBindingMap, layouts: BufferLayouts) -> list[Pass]:
        features, program = bindings.features_of(module), bindings.program
        return [
            *self.discarding.passes(module),
            *optional.before_stage_io(features),
            Pass(lower_stage_io, _native_type),
            *mask_passes(features),
            *optional.after_stage_io(features, program),
            Pass(flatten_io, signatures.IO),
            Pass(gather_io, signatures.STRUCTS),
            *optional.after_gathering(features, module),
            Pass(feign_emit),
            Pass(copy_varyings),
            Pass(reshape_bitcasts),
            Pass(expose_nan_tests),
            Pass(guard_least_integer),
            Pass(polyfill, _is_lacking),
            Pass(build_from_columns),
            Pass(rewrite_operators.rewrite_operators, _OPERATORS),
            Pass(hide_masks),
            Pass(bound_endless_loops),
            *jump_passes(module),
            Pass(name_constants, spells_zero=False, builds_in_place=False),
            Pass(hoist_side_effects, _expressions(constructs=True)),
            Pass(split_samplers, bindings.samplers),
            Pass(legalize_buffer_layout, layouts),
            Pass(decompose_access, layouts, bindings.raw_buffers),
            *optional.after_decomposing(features),
            Pass(choose_by_index),
            # Again, now for structs and arrays, which converters build too.
            Pass(hoist_side_effects, _expressions(constructs=False)),
            Pass(simplify_switches),
            Pass(straighten_loops),
            Pass(renumber_cases),
            Pass(prove_uniformity, UniformityRules(["storage"], _agree)),
            Pass(add_returns, initialises=True),
            Pass(shield_discards),
            Pass(clear_shared),
            Pass(globals_to_parameters, lambda variable: variable.space in ("stream", "task_payload")),
            Pass(recover_for_loops),
            Pass(limit_unrolling),
            Pass(bound_operands),
            Pass(reduce_atomics),
            Pass(pass_results_out),
            Pass(fence_loads),
            Pass(fence_stores),
            Pass(fence_loops),
            Pass(fence_barriers),
            Pass(address_texels),
            Pass(branch_stores),
            Pass(branch_resets),
            Pass(branch_switches),
        ]

    def print(self, module: Module, bindings: HlslBindingMap, layouts: BufferLayouts) -> str:
        return HlslPrinter(module, bindings, layouts.structs).text()


def _rules(buffer: Variable) -> list[Rules]:
    return [] if buffer.space == "storage" else [tables.CBUFFER]


def _is_lacking(node: Apply) -> bool:
    if node.operation is ops.SELECT:
        # No one way to choose by component suits both HLSL 2021 and the versions before it.
        return node.type.size > 1 and not tree.splatted(node.arguments[0])
    if node.operation is ops.SIGN:
        # DXC's SPIR-V of it is invalid at other widths.
        return scalar_of(node.type).is_integer and scalar_of(node.type).bits != 32
    if node.operation is ops.DOT:
        return scalar_of(node.type).is_integer
    if node.operation is ops.REMAINDER:
        return scalar_of(node.type).kind != "uint"
    return node.operation.name in tables.POLYFILLED or (
        node.operation.name in tables.UNSIGNED_ONLY and scalar_of(node.type).is_signed
    )
