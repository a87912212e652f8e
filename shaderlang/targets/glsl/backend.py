"""The passes that GLSL needs, in order."""

from __future__ import annotations

from collections.abc import Sequence

from shaderlang.diagnostics import Report
from shaderlang.ir import tree
from shaderlang.ir.tree import Operation
from shaderlang.ir.types import F32, I32, U32, Array, Type, vector
from shaderlang.link.program import EntryPoint, Program, StageVariable
from shaderlang.passes import operators
from shaderlang.passes.bitcasts import reshape_bitcasts
from shaderlang.passes.buffers import fit_buffers
from shaderlang.passes.constants import name_constants
from shaderlang.passes.module import Module, Stage
from shaderlang.passes.polyfills import has_safe_bit_field, polyfill
from shaderlang.passes.ports import Interface, flatten_ports
from shaderlang.passes.returns import add_returns
from shaderlang.passes.samplers import combine_samplers
from shaderlang.passes.sequence import Expressions, sequence
from shaderlang.passes.switches import simplify_switches
from shaderlang.passes.word_buffers import address_by_offset
from shaderlang.records import changed
from shaderlang.targets import GLSL_VERSIONS
from shaderlang.targets.glsl.plan import STD430, GlslPlan, buffer_rules
from shaderlang.targets.glsl.printer import GlslPrinter
from shaderlang.targets.glsl.tables import IMPRECISE, INTEGER_MIX, OPERATIONS_SINCE, SINCE, Version
from shaderlang.targets.text.backend import TextBackend, refuse
from shaderlang.targets.text.features import HELP, used_features

_OPERATORS = [operators.mask_shift_counts, operators.clamp_for_saturate, operators.signed_bit_queries]

# WebGL has no `?:` for structs and arrays.
_EXPRESSIONS = Expressions(chooses=lambda type: type.scalar is not None, chooses_lazily=True, short_circuits=True)
# A variable is `highp`.
_ES_EXPRESSIONS = changed(_EXPRESSIONS, is_statement=lambda node: node.name in IMPRECISE)


class Glsl(TextBackend[GlslPlan]):
    is_es = False

    def make_plan(self, program: Program) -> GlslPlan:
        version = self.settings.glsl_version
        is_ours = version in GLSL_VERSIONS["glsl-es" if self.is_es else "glsl"]
        return GlslPlan(program, self.is_es, version if is_ours else None)

    def check(self, plan: GlslPlan, entry_points: Sequence[EntryPoint], report: Report) -> None:
        (entry,) = entry_points
        version, used = plan.version(entry), used_features(plan.program, entry)
        lacking = {each: span for each, span in used.items() if each in SINCE and not version.has(SINCE[each])}
        newer = {each: f"use `--glsl-version {first}`" for each in lacking if (first := SINCE[each][self.is_es])}
        refuse(report, str(version), lacking, HELP | newer)

    def write(self, module: Module, plan: GlslPlan) -> str:
        version = plan.version(module.stages[0].entry)
        module.originals |= plan.originals
        flatten_ports(module, Interface(_builtin_types))
        combine_samplers(module, plan.combined)
        reshape_bitcasts(module)
        polyfill(module, self.polyfills, lambda node: _is_lacking(node, version))
        operators.rewrite_operators(module, _OPERATORS)
        name_constants(module, spells_zero=False)
        sequence(module, _ES_EXPRESSIONS if self.is_es else _EXPRESSIONS)
        fitting = fit_buffers(module, buffer_rules, plan.twins)
        address_by_offset(module, fitting.misfits)
        simplify_switches(module, only_nested=True)
        add_returns(module, discard_continues=False)
        std430 = {variable for variable, rules in fitting.rules.items() if rules is STD430}
        return GlslPrinter(module, plan, version, std430).text()


class GlslEs(Glsl):
    is_es = True


def _builtin_types(stage: Stage, port: StageVariable) -> Sequence[Type]:
    type, name = port.type, port.builtin or ""
    if isinstance(type, Array):
        # `gl_ClipDistance` has no size of its own, and so is not read or written whole.
        return [F32] * type.length
    if type.scalar not in (I32, U32):
        return [type]
    return [vector(U32 if type.size > 1 or name.startswith(("local", "subgroup")) else I32, type.size)]


def _is_lacking(node: Operation, version: Version) -> bool:
    name, scalar = node.name, node.type.scalar
    if name in OPERATIONS_SINCE:
        return not version.has(OPERATIONS_SINCE[name]) or not has_safe_bit_field(node)
    if name == "select" and scalar and node.type.size > 1 and not tree.splatted(node.arguments[0]):
        return not scalar.is_float and not version.has(INTEGER_MIX)
    return name == "%" and scalar is I32
