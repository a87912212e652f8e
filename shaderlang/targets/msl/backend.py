"""The passes that Metal needs, in order."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from shaderlang.diagnostics import Report
from shaderlang.ir import operations as ops
from shaderlang.ir.analysis.bit_fields import has_safe_bit_field
from shaderlang.ir.features import Feature
from shaderlang.ir.host_layout import Rules
from shaderlang.ir.tree import Apply, Value, Variable
from shaderlang.ir.types import U32, scalar_of
from shaderlang.link.program import EntryPoint, Program
from shaderlang.passes import rewrite_operators
from shaderlang.passes.add_point_size import add_point_size
from shaderlang.passes.add_returns import add_returns
from shaderlang.passes.build_from_columns import build_from_columns
from shaderlang.passes.discarding import Discarding
from shaderlang.passes.flatten_io import UNSIGNED_IO, flatten_io
from shaderlang.passes.gather_io import WITH_POSITION, gather_io
from shaderlang.passes.globals_to_parameters import globals_to_parameters
from shaderlang.passes.guard_least_integer import guard_least_integer
from shaderlang.passes.hoist_side_effects import Expressions, hoist_side_effects
from shaderlang.passes.legalize_buffer_layout import BufferLayouts, legalize_buffer_layout
from shaderlang.passes.lower_stage_io import lower_stage_io
from shaderlang.passes.module import Module
from shaderlang.passes.name_constants import name_constants
from shaderlang.passes.polyfill import MASKS, polyfill
from shaderlang.passes.recover_for_loops import recover_for_loops
from shaderlang.passes.runner import Pass
from shaderlang.passes.split_samplers import split_samplers
from shaderlang.targets import SlotTables
from shaderlang.targets.msl import tables
from shaderlang.targets.msl.binding_map import SIZES, STABLE_BUFFERS, MslBindingMap
from shaderlang.targets.msl.drop_late_depth import drop_late_depth
from shaderlang.targets.msl.fence_images import fence_images
from shaderlang.targets.msl.legalize_shared_memory import legalize_shared_memory
from shaderlang.targets.msl.narrow_to_samples import narrow_to_samples
from shaderlang.targets.msl.printer import MslPrinter, is_global
from shaderlang.targets.msl.read_buffer_sizes import read_buffer_sizes
from shaderlang.targets.msl.retry_exchanges import retry_exchanges
from shaderlang.targets.msl.widen_halves import widen_halves
from shaderlang.targets.needs import Needs
from shaderlang.targets.support import Support
from shaderlang.targets.text.backend import COMMON_OPERATIONS, TextBackend, lane_passes, mask_passes
from shaderlang.targets.text.exchanges import is_exchange, repeated_arguments
from shaderlang.targets.text.features import Uses
from shaderlang.targets.text.limits import Limits
from shaderlang.targets.text.slots import count
from shaderlang.targets.text.split_layers import split_layers

#: What the oldest devices have.
_LEAST_TEXTURES = 31
_RULES = Rules(has_wide_vec3=True)
_LIMITED = {Feature.IMAGE_ATOMICS, Feature.INT64, Feature.FLOAT_ATOMICS, Feature.COHERENT, Feature.SUBGROUPS_ANYWHERE}
_POLYFILLED = {*tables.POLYFILLED, *MASKS}
_OPERATORS = [
    rewrite_operators.mask_shift_counts,
    rewrite_operators.matching_shift_counts,
    rewrite_operators.negate_by_arithmetic,
    rewrite_operators.widen_narrow_scalars,
    rewrite_operators.numeric_subgroup_exchanges,
    rewrite_operators.wrap_signed_integers,
]


def _repeated(node: Apply) -> Sequence[Value]:
    """The fence after a write names the image again, an atomic method may be retried, and a query is two calls."""
    if node.operation is ops.QUERY_LEVEL or node.operation in ops.IMAGE_ATOMICS:
        return node.arguments
    return [*repeated_arguments(node), *node.arguments[:1]] if node.operation is ops.WRITE else repeated_arguments(node)


_EXPRESSIONS = Expressions(
    chooses=lambda type: type.is_plain,
    chooses_lazily=True,
    short_circuits=True,
    is_statement=lambda node: is_exchange(node) or node.operation in ops.IMAGE_ATOMICS,
    repeated=_repeated,
)


class Msl(TextBackend[MslBindingMap]):
    support = Support(
        "MSL",
        has=tables.HAS,
        lacks=tables.LACKS,
        operations=[*COMMON_OPERATIONS, *tables.INTRINSICS, *tables.WITH_CODE, *ops.IMAGE_ATOMICS],
        polyfilled=tables.POLYFILLED,
        scalars=tables.SCALARS,
        stages=tables.STAGES,
        builtins=[*tables.BUILTINS, *tables.QUERIED, *MASKS],
    )

    def make_discarding(self) -> Discarding:
        # Some of Apple's GPUs let a pixel write after `discard_fragment`.
        return Discarding(kills=False, demotes=True, masks_stores=False)

    def make_bindings(self, program: Program) -> MslBindingMap:
        return MslBindingMap(program, is_stable=self.settings.binding_model == "stable")

    @property
    def slot_tables(self) -> SlotTables:
        return SlotTables(
            MslBindingMap.table_of, {**tables.SLOTS, "buffer": STABLE_BUFFERS, "texture": _LEAST_TEXTURES}, "sampler"
        )

    def check(self, bindings: MslBindingMap, entry_points: Sequence[EntryPoint], report: Report) -> None:
        super().check(bindings, entry_points, report)
        overruns = {each: owner for entry in entry_points for each, owner in bindings.overruns(entry).items()}
        for each, owner in overruns.items():
            table, last = bindings.table_of(each) or "", bindings.slots[each] + count(each.type) - 1
            taker = f"the size of `{owner.name}`" if each is SIZES else f"`{owner.name}`"
            message = f"MSL has no {table} slot {last}, which {taker} would take"
            note = f"the {table} slots of each stage are 0 to {tables.SLOTS[table] - 1}"
            report.error("unsupported-by-target", message, owner.span, note=note)

    def limits(self, bindings: MslBindingMap, entry: EntryPoint) -> Limits:
        yield from super().limits(bindings, entry)
        if self.settings.binding_model == "sdl3" and ops.ARRAY_SIZE in entry.operations:
            yield "`Size()` of a buffer under SDL, which binds no sizes", entry.operations[ops.ARRAY_SIZE]
        if not _LIMITED.isdisjoint(bindings.uses(entry).features):
            from shaderlang.targets.msl.limits import exceeded_limits

            yield from exceeded_limits(bindings.uses(entry), entry.as_written)

    def device_needs(self, bindings: MslBindingMap, entry: EntryPoint, uses: Uses) -> Needs:
        from shaderlang.targets.msl import needs

        return Needs(needs.LEAST_VERSION, list(needs.needs_of(entry, uses)))

    def buffer_layouts(self, bindings: MslBindingMap) -> BufferLayouts:
        return BufferLayouts(_rules)

    def passes(self, module: Module, bindings: MslBindingMap, layouts: BufferLayouts) -> list[Pass]:
        features = bindings.features_of(module)
        return [
            *self.discarding.passes(module),
            Pass(lower_stage_io, UNSIGNED_IO.native_type),
            *mask_passes(features),
            Pass(add_point_size),
            Pass(flatten_io, UNSIGNED_IO),
            Pass(narrow_to_samples),
            *_query_passes(features),
            Pass(drop_late_depth),
            Pass(gather_io, WITH_POSITION),
            Pass(guard_least_integer, guards_abs=True),
            Pass(polyfill, _is_lacking),
            *lane_passes(features),
            Pass(widen_halves),
            Pass(build_from_columns),
            Pass(rewrite_operators.rewrite_operators, _OPERATORS),
            Pass(name_constants, spells_zero=True),
            Pass(hoist_side_effects, _EXPRESSIONS),
            Pass(split_samplers, bindings.samplers),
            Pass(read_buffer_sizes, SIZES, bindings.slots.__getitem__),
            Pass(legalize_buffer_layout, layouts),
            Pass(legalize_shared_memory),
            Pass(fence_images),
            Pass(add_returns),
            Pass(globals_to_parameters, lambda variable: not is_global(variable)),
            Pass(recover_for_loops),
            Pass(retry_exchanges),
            *_atomic_passes(features),
            Pass(split_layers, U32),
        ]

    def print(self, module: Module, bindings: MslBindingMap, layouts: BufferLayouts) -> str:
        return MslPrinter(module, bindings, layouts.structs).text()


def _rules(buffer: Variable) -> list[Rules]:
    return [_RULES]


def _query_passes(features: set[Feature]) -> Iterator[Pass]:
    if features & {Feature.HELPER_INVOCATION, Feature.SAMPLE_POSITION}:
        from shaderlang.targets.msl.query_builtins import query_builtins

        yield Pass(query_builtins)


def _atomic_passes(features: set[Feature]) -> Iterator[Pass]:
    if Feature.IMAGE_ATOMICS in features:
        from shaderlang.targets.msl.widen_image_atomics import widen_image_atomics

        yield Pass(widen_image_atomics)


def _is_lacking(node: Apply) -> bool:
    if node.operation is ops.REMAINDER:
        return scalar_of(node.type).kind != "uint"
    if node.operation is ops.DOT:
        return scalar_of(node.type).is_integer
    is_signed = node.operation in (ops.SIGN, ops.FIRST_LEADING_BIT) and scalar_of(node.type).is_signed
    return is_signed or node.operation.name in _POLYFILLED or not has_safe_bit_field(node)
