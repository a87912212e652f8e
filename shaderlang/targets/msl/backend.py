"""The passes that Metal needs, in order, and its tables of arguments."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

from shaderlang.diagnostics import Report
from shaderlang.ir import operations as ops
from shaderlang.ir.analysis.bit_fields import has_safe_bit_field
from shaderlang.ir.build import NOWHERE
from shaderlang.ir.host_layout import Rules
from shaderlang.ir.tree import Apply, Variable
from shaderlang.ir.types import U32, array, scalar_of
from shaderlang.link.program import EntryPoint, Program, Resource
from shaderlang.passes import rewrite_operators
from shaderlang.passes.add_returns import add_returns
from shaderlang.passes.build_from_columns import build_from_columns
from shaderlang.passes.flatten_io import IoConventions, flatten_io, is_colour, unsigned_builtin
from shaderlang.passes.gather_io import StructConventions, gather_io, with_position
from shaderlang.passes.globals_to_parameters import globals_to_parameters
from shaderlang.passes.hoist_side_effects import Expressions, hoist_side_effects
from shaderlang.passes.legalize_buffer_layout import BufferLayouts, legalize_buffer_layout
from shaderlang.passes.lower_stage_io import lower_stage_io
from shaderlang.passes.module import Module
from shaderlang.passes.name_constants import name_constants
from shaderlang.passes.polyfill import polyfill
from shaderlang.passes.recover_for_loops import recover_for_loops
from shaderlang.passes.runner import Pass
from shaderlang.passes.split_samplers import split_samplers
from shaderlang.targets.msl import tables
from shaderlang.targets.msl.printer import MslPrinter, is_global, table_of
from shaderlang.targets.msl.read_buffer_sizes import read_buffer_sizes
from shaderlang.targets.msl.retry_exchanges import retry_exchanges
from shaderlang.targets.support import Support
from shaderlang.targets.text.backend import COMMON_OPERATIONS, TextBackend
from shaderlang.targets.text.binding_map import BindingMap, count, in_set_zero
from shaderlang.targets.text.exchanges import is_exchange, repeated_arguments
from shaderlang.targets.text.split_layers import split_layers

_RULES = Rules(has_wide_vec3=True)
_OPERATORS = [
    rewrite_operators.mask_shift_counts,
    rewrite_operators.matching_shift_counts,
    rewrite_operators.negate_by_arithmetic,
    rewrite_operators.numeric_subgroup_exchanges,
    rewrite_operators.wrap_signed_integers,
]


_EXPRESSIONS = Expressions(
    chooses=lambda type: type.is_plain,
    chooses_lazily=True,
    short_circuits=True,
    is_statement=is_exchange,
    repeated=repeated_arguments,
)


class MslBindingMap(BindingMap):
    def __init__(self, program: Program) -> None:
        super().__init__(program, tables.RESERVED)
        self.split_samplers()
        #: The size in bytes of each buffer, by its slot.
        self.sizes = Variable("buffer_sizes", array(U32, 0), NOWHERE, "uniform", "readonly")
        self._has_sizes = any(ops.ARRAY_SIZE in entry.operations for entry in program.entry_points)
        if self._has_sizes:
            self.add(Resource(self.sizes, None, None))
        self.number(lambda each: table_of(each.variable), self._preferred_slot)

    def _preferred_slot(self, resource: Resource) -> int | None:
        slot = in_set_zero(resource)
        is_split_off = resource.variable not in self.program.resources
        return None if is_split_off and (slot or 0) + count(resource.variable.type) > tables.SLOTS["sampler"] else slot

    def extra(self, variable: Variable) -> Mapping[str, object]:
        is_measured = self._has_sizes and variable.layout and variable.type.is_unsized
        return {"sizes_slot": self.slots[self.sizes]} if is_measured else super().extra(variable)


class Msl(TextBackend[MslBindingMap]):
    support = Support(
        "MSL",
        has=tables.HAS,
        lacks=tables.LACKS,
        operations=[*COMMON_OPERATIONS, *tables.INTRINSICS, *tables.WITH_CODE],
        polyfilled=tables.POLYFILLED,
        scalars=tables.SCALARS,
        stages=tables.STAGES,
        builtins=tables.BUILTINS,
    )

    def make_bindings(self, program: Program) -> MslBindingMap:
        return MslBindingMap(program)

    def check(self, bindings: MslBindingMap, entry_points: Sequence[EntryPoint], report: Report) -> None:
        super().check(bindings, entry_points, report)
        for variable in {each: None for entry in entry_points for each in entry.globals if each in bindings.slots}:
            for each in filter(None, [variable, bindings.samplers.get(variable)]):
                table, last = table_of(each), bindings.slots[each] + count(each.type) - 1
                if table and last >= tables.SLOTS[table]:
                    message = f"MSL has no {table} slot {last}, which `{variable.name}` would take"
                    note = f"its {table} slots are 0 to {tables.SLOTS[table] - 1}"
                    report.error("unsupported-by-target", message, variable.span, note=note)

    def buffer_layouts(self, bindings: MslBindingMap) -> BufferLayouts:
        return BufferLayouts(lambda _: [_RULES])

    def passes(self, module: Module, bindings: MslBindingMap, layouts: BufferLayouts) -> list[Pass]:
        conventions = IoConventions(unsigned_builtin, widens=is_colour)
        return [
            Pass(lower_stage_io, conventions.native_type),
            Pass(flatten_io, conventions),
            Pass(gather_io, StructConventions(with_position)),
            Pass(polyfill, self.polyfills, _is_lacking),
            Pass(build_from_columns),
            Pass(rewrite_operators.rewrite_operators, _OPERATORS),
            Pass(name_constants, spells_zero=True),
            Pass(hoist_side_effects, _EXPRESSIONS),
            Pass(split_samplers, bindings.samplers),
            Pass(read_buffer_sizes, bindings.sizes, bindings.slots.__getitem__),
            Pass(legalize_buffer_layout, layouts),
            Pass(add_returns, discard_continues=True),
            Pass(globals_to_parameters, lambda variable: not is_global(variable)),
            Pass(recover_for_loops),
            Pass(retry_exchanges),
            Pass(split_layers, U32),
        ]

    def print(self, module: Module, bindings: MslBindingMap, layouts: BufferLayouts) -> str:
        return MslPrinter(module, bindings, layouts.host_types.structs).text()


def _is_lacking(node: Apply) -> bool:
    if node.operation is ops.REMAINDER:
        return scalar_of(node.type).kind != "uint"
    is_signed = node.operation in (ops.SIGN, ops.FIRST_LEADING_BIT) and scalar_of(node.type).is_signed
    return is_signed or node.operation.name in tables.POLYFILLED or not has_safe_bit_field(node)
