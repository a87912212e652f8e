"""The passes that WGSL needs, in order, and its groups and bindings."""

from __future__ import annotations

from shaderlang.ir.tree import Operation
from shaderlang.ir.types import U32
from shaderlang.link.program import Program
from shaderlang.passes import operators
from shaderlang.passes.bitcasts import reshape_bitcasts
from shaderlang.passes.buffers import fit_buffers
from shaderlang.passes.constants import name_constants
from shaderlang.passes.matrices import build_from_columns
from shaderlang.passes.module import Module
from shaderlang.passes.parameters import copy_written_parameters
from shaderlang.passes.polyfills import has_safe_bit_field, polyfill
from shaderlang.passes.port_structs import Signatures, gather_ports, with_position
from shaderlang.passes.ports import Interface, flatten_ports, is_colour, unsigned_builtin
from shaderlang.passes.returns import add_returns
from shaderlang.passes.samplers import split_samplers
from shaderlang.passes.sequence import Expressions, sequence
from shaderlang.passes.specializations import copy_specializations
from shaderlang.passes.swizzle_stores import split_swizzle_stores
from shaderlang.passes.twins import Rules
from shaderlang.passes.word_buffers import address_by_offset
from shaderlang.targets.text.backend import TextBackend
from shaderlang.targets.text.exchanges import is_exchange, repeated_arguments
from shaderlang.targets.text.plan import Plan
from shaderlang.targets.wgsl import tables
from shaderlang.targets.wgsl.printer import WgslPrinter

_STORAGE = Rules(pads_by_size=True)
_UNIFORM = Rules(pads_by_size=True, demands_rounded_aggregates=True)
_OPERATORS = [
    operators.unsigned_shift_counts,
    operators.negate_by_arithmetic,
    operators.unordered_inequality,
    operators.numeric_subgroup_exchanges,
]


_EXPRESSIONS = Expressions(
    chooses=lambda type: type.size > 0,
    chooses_lazily=False,
    short_circuits=True,
    passes_parts=False,
    is_statement=is_exchange,
    repeated=repeated_arguments,
)


class Wgsl(TextBackend[Plan]):
    title = "WGSL"
    lacks = tables.LACKS

    def make_plan(self, program: Program) -> Plan:
        plan = Plan(program, tables.RESERVED)
        plan.split_samplers()
        # The program's own resources come first, and what has no binding of its own follows them in its group.
        ends: dict[int, int] = {}
        for each in sorted(plan.resources, key=lambda each: each.binding is None):
            group, is_own = each.set or 0, each.variable in program.resources
            slot = each.binding if is_own and each.binding is not None else ends.get(group, 0)
            plan.slots[each.variable], ends[group] = slot, max(slot + 1, ends.get(group, 0))
        return plan

    def write(self, module: Module, plan: Plan) -> str:
        flatten_ports(module, Interface(unsigned_builtin, widens=is_colour))
        gather_ports(module, Signatures(with_position))
        reshape_bitcasts(module)
        polyfill(module, self.polyfills, _is_lacking)
        build_from_columns(module)
        operators.rewrite_operators(module, _OPERATORS)
        name_constants(module, spells_zero=True)
        sequence(module, _EXPRESSIONS)
        split_samplers(module, plan.samplers)
        fitting = fit_buffers(module, lambda buffer: [_STORAGE if buffer.space == "storage" else _UNIFORM])
        address_by_offset(module, fitting.misfits)
        split_swizzle_stores(module)
        copy_written_parameters(module)
        copy_specializations(module)
        add_returns(module, discard_continues=True)
        return WgslPrinter(module, plan).text()


def _is_lacking(node: Operation) -> bool:
    is_signed_remainder = node.name == "%" and node.type.scalar is not U32
    return node.name in tables.POLYFILLED or is_signed_remainder or not has_safe_bit_field(node)
