"""The passes that GLSL needs, in order."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from functools import cache

from shaderlang.diagnostics import Report
from shaderlang.ir import operations as ops
from shaderlang.ir import tree
from shaderlang.ir.analysis.bit_fields import has_safe_bit_field
from shaderlang.ir.features import Feature
from shaderlang.ir.operation import Family
from shaderlang.ir.tree import Apply
from shaderlang.ir.types import F32, I32, U32, Array, Type, scalar_of, vector
from shaderlang.link.program import EntryPoint, Program, StageVariable
from shaderlang.passes import rewrite_operators
from shaderlang.passes.add_point_size import add_point_size
from shaderlang.passes.add_returns import add_returns
from shaderlang.passes.bound_endless_loops import bound_endless_loops
from shaderlang.passes.decompose_access import decompose_access
from shaderlang.passes.discarding import Discarding
from shaderlang.passes.flatten_io import IoConventions, flatten_io
from shaderlang.passes.guard_least_integer import guard_least_integer
from shaderlang.passes.hoist_side_effects import Expressions, hoist_side_effects
from shaderlang.passes.legalize_buffer_layout import BufferLayouts, legalize_buffer_layout
from shaderlang.passes.lower_stage_io import lower_stage_io
from shaderlang.passes.module import LoweredStage, Module
from shaderlang.passes.name_constants import name_constants
from shaderlang.passes.polyfill import polyfill
from shaderlang.passes.recover_for_loops import recover_for_loops
from shaderlang.passes.reshape_bitcasts import reshape_bitcasts
from shaderlang.passes.runner import Pass
from shaderlang.passes.simplify_switches import simplify_switches
from shaderlang.targets import GLSL_VERSIONS, SlotTables
from shaderlang.targets.glsl import tables
from shaderlang.targets.glsl.binding_map import STD430, GlslBindingMap, buffer_rules
from shaderlang.targets.glsl.combine_samplers import combine_samplers
from shaderlang.targets.glsl.match_overloads import match_overloads
from shaderlang.targets.glsl.open_blocks import open_blocks
from shaderlang.targets.glsl.printer import GlslPrinter
from shaderlang.targets.glsl.tables import IMPRECISE, INTEGER_MIX, OPERATIONS_SINCE, SINCE, Version, since
from shaderlang.targets.glsl.turn_window import turn_window
from shaderlang.targets.needs import Needs
from shaderlang.targets.support import Support
from shaderlang.targets.text.backend import COMMON_OPERATIONS, TextBackend, refuse
from shaderlang.targets.text.features import HELP, OF_SUBGROUPS, Uses
from shaderlang.targets.text.limits import Limits
from shaderlang.targets.text.reduce_atomics import reduce_atomics

_LIMITED = {Feature.INT64, Feature.SPECIALIZED_SIZES, Feature.BUFFER_ARRAYS}
_OPERATORS = [
    rewrite_operators.clamp_for_tanh,
    rewrite_operators.mask_shift_counts,
    rewrite_operators.narrow_shift_counts,
    rewrite_operators.clamp_for_saturate,
    rewrite_operators.signed_bit_queries,
]


@cache
def _expressions(is_es: bool) -> Expressions:
    return Expressions(
        # WebGL has no `?:` for structs and arrays.
        chooses=lambda type: type.scalar is not None,
        chooses_lazily=True,
        short_circuits=True,
        # A variable is `highp`.
        is_statement=lambda node: is_es and node.operation.name in IMPRECISE,
        # ANGLE writes the operand of a derivative twice, to turn it with the screen.
        repeated=lambda node: node.arguments if is_es and node.operation.family is Family.DERIVATIVE else (),
    )


class Glsl(TextBackend[GlslBindingMap]):
    is_es = False
    support = Support(
        "GLSL",
        has=[feature for feature, since in SINCE.items() if any(since)],
        lacks=[feature for feature, since in SINCE.items() if not any(since)],
        operations=[
            *COMMON_OPERATIONS,
            *tables.INTRINSICS,
            *tables.STATEMENTS,
            *tables.WITH_CODE,
        ],
        polyfilled=[name for name, since in tables.OPERATIONS_SINCE.items() if since == (None, None)],
        scalars=tables.SCALARS,
        stages=tables.STAGES,
        builtins=tables.BUILTINS,
    )

    @property
    def _is_turned(self) -> bool:
        return self.settings.origin == "bottom-left"

    @property
    def flips_y(self) -> bool:
        return self.settings.flip_y or self._is_turned

    def make_discarding(self) -> Discarding:
        # Neither is sure: some drivers kill, and ANGLE's pixels run on.
        return Discarding(kills=False, demotes=False, masks_stores=False)

    def make_bindings(self, program: Program) -> GlslBindingMap:
        version = self.settings.glsl_version
        is_ours = version in GLSL_VERSIONS["glsl-es" if self.is_es else "glsl"]
        return GlslBindingMap(program, self.is_es, version if is_ours else None)

    @property
    def slot_tables(self) -> SlotTables:
        """As large as every device has them."""
        writable = dict.fromkeys(["storage block", "image unit"], 4 if self.is_es else 8)
        return SlotTables(GlslBindingMap.table_of, {"uniform block": 23, "texture unit": 32, **writable})

    def check(self, bindings: GlslBindingMap, entry_points: Sequence[EntryPoint], report: Report) -> None:
        (entry,) = entry_points
        version, used = bindings.version(entry), bindings.uses(entry).features
        lacking = {each: span for each, span in used.items() if not version.has(since(each))}
        newer = {each: f"use `--glsl-version {first}`" for each in lacking if (first := since(each)[self.is_es])}
        refuse(report, str(version), lacking, HELP | newer)
        self.refuse_limits(bindings, entry_points, str(version), report)

    def has_precise(self, bindings: GlslBindingMap, entry: EntryPoint) -> bool:
        return bindings.version(entry).has(tables.PRECISE_VARIABLES)

    def limits(self, bindings: GlslBindingMap, entry: EntryPoint) -> Limits:
        yield from super().limits(bindings, entry)
        if not _LIMITED.isdisjoint(bindings.uses(entry).features):
            from shaderlang.targets.glsl.limits import exceeded_limits

            yield from exceeded_limits(bindings, entry)

    def device_needs(self, bindings: GlslBindingMap, entry: EntryPoint, uses: Uses) -> Needs:
        from shaderlang.targets.glsl import needs

        return Needs(str(bindings.version(entry).number), list(needs.needs_of(bindings, entry)))

    def buffer_layouts(self, bindings: GlslBindingMap) -> BufferLayouts:
        return BufferLayouts(buffer_rules, tuple(bindings.fits))

    def passes(self, module: Module, bindings: GlslBindingMap, layouts: BufferLayouts) -> list[Pass]:
        version = bindings.version(module.stages[0].entry)
        features = bindings.features_of(module)
        return [
            *self.discarding.passes(module),
            Pass(lower_stage_io, _IO.native_type),
            Pass(add_point_size),
            Pass(flatten_io, _IO),
            *([Pass(turn_window, needs_height=self.is_es)] if self._is_turned else []),
            Pass(combine_samplers, bindings.combined),
            Pass(reshape_bitcasts),
            Pass(guard_least_integer),
            Pass(polyfill, _lacking_in(version)),
            Pass(rewrite_operators.rewrite_operators, _OPERATORS),
            *([Pass(bound_endless_loops)] if self.is_es else []),
            *_switch_passes(features),
            Pass(name_constants, spells_zero=False),
            Pass(hoist_side_effects, _expressions(self.is_es)),
            Pass(legalize_buffer_layout, layouts),
            Pass(decompose_access, layouts),
            Pass(open_blocks),
            *_block_passes(features),
            Pass(simplify_switches, only_nested=True),
            Pass(add_returns),
            Pass(recover_for_loops),
            Pass(reduce_atomics),
            Pass(match_overloads),
            *_component_passes(features),
        ]

    def print(self, module: Module, bindings: GlslBindingMap, layouts: BufferLayouts) -> str:
        std430 = {variable.resource for variable, rules in layouts.rules.items() if rules is STD430}
        return GlslPrinter(module, bindings, bindings.version(module.stages[0].entry), std430, self._is_turned).text()


class GlslEs(Glsl):
    is_es = True


def _switch_passes(features: set[Feature]) -> Iterator[Pass]:
    if Feature.INT64 in features:
        from shaderlang.targets.text.narrow_switches import narrow_switches

        yield Pass(narrow_switches)


def _component_passes(features: set[Feature]) -> Iterator[Pass]:
    if Feature.INT64 in features:
        from shaderlang.targets.glsl.name_components import name_components

        yield Pass(name_components)


def _block_passes(features: set[Feature]) -> Iterator[Pass]:
    if Feature.BUFFER_ARRAYS in features:
        from shaderlang.targets.text.wrap_buffer_arrays import wrap_buffer_arrays

        yield Pass(wrap_buffer_arrays, ["uniform", "storage"])


def _builtin_types(stage: LoweredStage, io: StageVariable) -> Sequence[Type]:
    type = io.type
    if isinstance(type, Array):
        # `gl_ClipDistance` has no size of its own, and so is not read or written whole.
        return [F32] * type.length
    if not scalar_of(type).is_integer:
        return [type]
    # The builtins of workgroups and subgroups have no sign, and all others have one.
    is_unsigned = stage.entry.stage.has_workgroup or (io.builtin and io.builtin.feature in OF_SUBGROUPS)
    return [vector(U32 if is_unsigned else I32, type.size)]


_IO = IoConventions(_builtin_types)


@cache
def _lacking_in(version: Version) -> Callable[[Apply], bool]:
    return lambda node: _is_lacking(node, version)


def _is_lacking(node: Apply, version: Version) -> bool:
    name, scalar = node.operation.name, node.type.scalar
    if name in OPERATIONS_SINCE:
        return not version.has(OPERATIONS_SINCE[name]) or not has_safe_bit_field(node)
    if node.operation is ops.SELECT and scalar and node.type.size > 1 and not tree.splatted(node.arguments[0]):
        return not scalar.is_float and not version.has(INTEGER_MIX)
    if node.operation in (ops.MIN, ops.MAX, ops.CLAMP):
        return scalar is not None and scalar.is_integer and scalar.bits == 64
    if node.operation is ops.DOT:
        return scalar_of(node.type).is_integer
    return node.operation is ops.REMAINDER and scalar_of(node.type).is_signed
