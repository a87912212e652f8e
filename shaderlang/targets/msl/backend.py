"""The passes that Metal needs, in order, and its tables of arguments."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

from shaderlang.diagnostics import Report
from shaderlang.ir.tree import Operation, Variable
from shaderlang.ir.types import I32, U32, array
from shaderlang.link.program import EntryPoint, Program, Resource
from shaderlang.passes import operators
from shaderlang.passes.buffer_sizes import read_sizes_from
from shaderlang.passes.buffers import fit_buffers
from shaderlang.passes.building import NOWHERE
from shaderlang.passes.constants import name_constants
from shaderlang.passes.matrices import build_from_columns
from shaderlang.passes.module import Module
from shaderlang.passes.polyfills import has_safe_bit_field, polyfill
from shaderlang.passes.port_structs import Signatures, gather_ports, with_position
from shaderlang.passes.ports import Interface, flatten_ports, is_colour, unsigned_builtin
from shaderlang.passes.returns import add_returns
from shaderlang.passes.samplers import split_samplers
from shaderlang.passes.sequence import Expressions, sequence
from shaderlang.passes.thread_globals import thread_globals
from shaderlang.passes.twins import Rules
from shaderlang.targets.msl import tables
from shaderlang.targets.msl.printer import MslPrinter, is_global, table_of
from shaderlang.targets.text.backend import TextBackend
from shaderlang.targets.text.exchanges import is_exchange, repeated_arguments
from shaderlang.targets.text.plan import Plan, count, in_set_zero

_RULES = Rules(has_wide_vec3=True)
_OPERATORS = [
    operators.mask_shift_counts,
    operators.matching_shift_counts,
    operators.negate_by_arithmetic,
    operators.numeric_subgroup_exchanges,
    operators.wrap_signed_integers,
]


_EXPRESSIONS = Expressions(
    chooses=lambda type: type.is_plain,
    chooses_lazily=True,
    short_circuits=True,
    is_statement=is_exchange,
    repeated=repeated_arguments,
)


class MslPlan(Plan):
    def __init__(self, program: Program) -> None:
        super().__init__(program, tables.RESERVED)
        self.split_samplers()
        #: The size in bytes of each buffer, by its slot.
        self.sizes = Variable("buffer_sizes", array(U32, 0), NOWHERE, "uniform", "readonly")
        self._has_sizes = any("array.Size" in entry.operations for entry in program.entry_points)
        if self._has_sizes:
            self.add(Resource(self.sizes, None, None))
        self.number(lambda each: table_of(each.variable), self._wish)

    def _wish(self, resource: Resource) -> int | None:
        slot = in_set_zero(resource)
        is_split_off = resource.variable not in self.program.resources
        return None if is_split_off and (slot or 0) + count(resource.variable.type) > tables.SLOTS["sampler"] else slot

    def more(self, variable: Variable) -> Mapping[str, object]:
        is_measured = self._has_sizes and variable.layout and variable.type.is_unsized
        return {"sizes_slot": self.slots[self.sizes]} if is_measured else super().more(variable)


class Msl(TextBackend[MslPlan]):
    title = "MSL"
    lacks = tables.LACKS

    def make_plan(self, program: Program) -> MslPlan:
        return MslPlan(program)

    def check(self, plan: MslPlan, entry_points: Sequence[EntryPoint], report: Report) -> None:
        super().check(plan, entry_points, report)
        for variable in {each: None for entry in entry_points for each in entry.globals if each in plan.slots}:
            for each in filter(None, [variable, plan.samplers.get(variable)]):
                table, last = table_of(each), plan.slots[each] + count(each.type) - 1
                if table and last >= tables.SLOTS[table]:
                    message = f"MSL has no {table} slot {last}, which `{variable.name}` would take"
                    note = f"its {table} slots are 0 to {tables.SLOTS[table] - 1}"
                    report.error("unsupported-by-target", message, variable.span, note=note)

    def write(self, module: Module, plan: MslPlan) -> str:
        flatten_ports(module, Interface(unsigned_builtin, widens=is_colour))
        gather_ports(module, Signatures(with_position))
        polyfill(module, self.polyfills, _is_lacking)
        build_from_columns(module)
        operators.rewrite_operators(module, _OPERATORS)
        name_constants(module, spells_zero=True)
        sequence(module, _EXPRESSIONS)
        split_samplers(module, plan.samplers)
        read_sizes_from(module, plan.sizes, plan.slots.__getitem__)
        fitting = fit_buffers(module, lambda _: [_RULES])
        assert not fitting.misfits
        add_returns(module, discard_continues=True)
        thread_globals(module, lambda variable: not is_global(variable))
        return MslPrinter(module, plan, fitting.twins.structs).text()


def _is_lacking(node: Operation) -> bool:
    if node.name == "%":
        return node.type.scalar is not U32
    is_signed = node.name in ("sign", "first_leading_bit") and node.type.scalar is I32
    return is_signed or node.name in tables.POLYFILLED or not has_safe_bit_field(node)
