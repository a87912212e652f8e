"""Joins the code of functions into a module, with just the declarations that they use, and numbers it."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import chain
from typing import TYPE_CHECKING

from shaderlang.diagnostics import Report
from shaderlang.ir import operations as ops
from shaderlang.ir.attributes import COHERENT, WORKGROUP_EXTENTS
from shaderlang.ir.build import NOWHERE
from shaderlang.ir.stages import Stage
from shaderlang.ir.tree import Variable
from shaderlang.ir.types import ACCELERATION_STRUCTURE, innermost
from shaderlang.link.program import EntryPoint, Program, StageVariable
from shaderlang.passes.module import LoweredStage, Module
from shaderlang.source import Span
from shaderlang.targets.spirv import environments, stages
from shaderlang.targets.spirv.instructions import Code, Global, Words, encode, string
from shaderlang.targets.spirv.numbering import Relocatable
from shaderlang.targets.spirv.pool import coherent_members
from shaderlang.targets.spirv.spec import (
    AddressingModel,
    Capability,
    Decoration,
    ExecutionMode,
    MemoryModel,
    Op,
    StorageClass,
)

if TYPE_CHECKING:
    from shaderlang.targets.spirv.backend import Binary

#: These promise that others see a write, which holds only for memory that is `Coherent`.
_PUBLISHING = frozenset([ops.STORAGE_BARRIER, ops.SUBGROUP_BARRIER, ops.WORKGROUP_FENCE, ops.END_INTERLOCK])
#: The storage classes of the variables in `Pool.exchange`.
_EXCHANGED = (StorageClass.RayPayloadKHR, StorageClass.CallableDataKHR, StorageClass.HitAttributeKHR)


class ModuleBuilder:
    #: Once it is finished.
    declared: environments.Declared

    def __init__(self, backend: Binary, program: Program) -> None:
        self.backend = backend
        self.pool = backend.pool
        self.program = program
        #: What is being added.
        self.span = Span(program.source, 0, 0)
        self.codes: dict[Code, Relocatable] = {}
        self.globals: dict[Global, None] = {}
        self.needs: dict[environments.Need, Span] = {Capability.Shader: self.span}
        self.entry_points: Words = []
        self.modes: Words = []
        self.annotations: Words = []
        #: Each with whether a barrier must make its writes visible.
        self.resources: dict[Variable, bool] = {}
        #: Whether a barrier must do so for the writes through pointers.
        self.publishes_pointees = False

    def add(self, module: Module, stage: LoweredStage) -> None:
        pool, entry = self.pool, stage.entry
        interface: list[Global] = []
        for function in module.functions_of(stage):
            self.span = function.signature.span
            relocatable = self.backend.code(function)
            code = relocatable.code
            self.codes[code] = relocatable
            self.globals |= code.globals
            for table in code.tables:
                self.globals |= {} if table in self.globals else table.closure
            self.needs |= code.capabilities
            if entry.stage.is_ray:
                interface += [
                    each for each in code.globals if each.op == Op.Variable and each.operands[0] in _EXCHANGED
                ]

        for variable in stage.variables:
            io = module.io_variables[variable].source
            assert io
            interface.append(made := self._declare(variable))
            needs, annotations = self._described(entry.stage, variable, io, made)
            for need in needs:
                self.needs.setdefault(need, io.span)
            self.annotations += annotations
        publishes = not _PUBLISHING.isdisjoint(entry.operations)
        # A pass may have given the stage a private variable of its own.
        for variable in [*entry.globals, *stage.privates]:
            if variable.space in ("stream", "device"):
                self.publishes_pointees |= publishes and variable.space == "device" and variable.access != "readonly"
                continue
            if variable.space == "private" and pool.variable(variable) not in self.globals:
                continue
            if innermost(variable.type) is ACCELERATION_STRUCTURE and not entry.stage.is_ray:
                self.needs.setdefault(Capability.RayQueryKHR, variable.span)
            made = self._declare(variable)
            if made.op == Op.Variable and pool.version >= environments.LISTS_ALL_VARIABLES:
                interface.append(made)
            if variable in self.program.resources:
                is_coherent = COHERENT in variable.attributes or (publishes and variable.is_writable_resource)
                self.resources[variable] = self.resources.get(variable, False) or is_coherent

        model, capability = stages.MODELS[entry.stage]
        self.needs.setdefault(capability, self.span)
        start = pool.function(stage.signature)
        if (debug_info := self.backend.debug_info) and code.description:
            self.globals |= debug_info.entry_point(code.description, stage.signature).closure
        self.entry_points += encode(Op.EntryPoint, model, start, *string(entry.name), *dict.fromkeys(interface))
        for mode in stages.modes(entry):
            if mode[0] in stages.MODE_CAPABILITIES:
                self.needs.setdefault(stages.MODE_CAPABILITIES[mode[0]], self.span)
            if (
                mode[0] == ExecutionMode.LocalSize
                and WORKGROUP_EXTENTS in entry.attributes
                and pool.version >= environments.HAS_LOCAL_SIZE_ID
            ):
                self._add_local_size_id(start, entry)
            else:
                self.modes += encode(Op.ExecutionMode, start, *mode)

    def _described(
        self, stage: Stage, variable: Variable, io: StageVariable, made: Global
    ) -> tuple[list[environments.Need], Words]:
        """What an input or output needs, and its decorations."""
        known, key = self.backend.stage_variables, (stage, variable, io)
        if key not in known:
            decorations = stages.decorations(stage, variable, io, self.pool.version >= environments.DEMOTES)
            words = [word for each in decorations for word in encode(Op.Decorate, made, *each)]
            known[key] = list(stages.needs(stage, io)), words
        return known[key]

    def _add_local_size_id(self, start: Global, entry: EntryPoint) -> None:
        from shaderlang.targets.spirv.specialization import specialized

        sizes = [specialized(self.pool, each) for each in entry.workgroup_extents]
        for size in sizes:
            self.globals |= size.closure
        self.modes += encode(Op.ExecutionModeId, start, ExecutionMode.LocalSizeId, *sizes)

    def specialize_workgroups(self, entry_points: Sequence[EntryPoint], report: Report) -> None:
        if self.pool.version < environments.HAS_LOCAL_SIZE_ID and any(
            WORKGROUP_EXTENTS in each.attributes for each in entry_points
        ):
            from shaderlang.targets.spirv.specialization import workgroup_size

            self.globals |= workgroup_size(
                self.pool, [each for each in entry_points if each.stage.has_workgroup], report
            ).closure

    def _declare(self, variable: Variable) -> Global:
        made = self.pool.variable(variable)
        self.globals |= made.closure
        if self.backend.debug_info and variable.span is not NOWHERE:
            self.globals |= self.backend.debug_info.global_variable(variable).closure
        return made

    def finish(self, report: Report) -> bytes:
        for variable, is_coherent in self.resources.items():
            made, resource = self.pool.variable(variable), self.program.resources[variable]
            if resource.set is not None and resource.binding is not None:
                self.annotations += encode(Op.Decorate, made, Decoration.DescriptorSet, resource.set)
                self.annotations += encode(Op.Decorate, made, Decoration.Binding, resource.binding)
            self.annotations += encode(Op.Decorate, made, Decoration.Coherent) if is_coherent else []

        for block in filter(self.pool.incoherent.__contains__, self.globals) if self.publishes_pointees else ():
            self.annotations += coherent_members(block)

        imports: Words = []
        strings: Words = []
        names: Words = []
        declarations: Words = []
        descriptions: Words = []
        sections = {Op.ExtInstImport: imports, Op.String: strings, Op.ExtInst: descriptions}
        for each in self.globals:
            sections.get(each.op, declarations).extend(each.words)
            if each.names:
                names += each.names
            if each.annotations:
                self.annotations += each.annotations
            if each.capabilities:
                self.needs |= {need: self.span for need in each.capabilities if need not in self.needs}
        if self.pool.narrow:
            from shaderlang.targets.spirv import narrow

            for capability in narrow.capabilities(self.pool, self.globals, self.codes):
                self.needs.setdefault(capability, self.span)
        if any([code.precise for code in self.codes]):  # noqa: C419
            from shaderlang.targets.spirv.precision import uncontracted

            self.annotations += uncontracted(self.codes)
        has_pointers = Capability.PhysicalStorageBufferAddresses in self.needs
        declared = self.declared = environments.declare(self.backend.environment, self.needs, report)
        if self.pool.debug and self.pool.version < environments.NON_SEMANTIC_INFO:
            declared.extensions["SPV_KHR_non_semantic_info"] = self.span

        words = [word for capability in sorted(declared.capabilities) for word in encode(Op.Capability, capability)]
        words += [
            word for extension in sorted(declared.extensions) for word in encode(Op.Extension, *string(extension))
        ]
        words += chain(
            imports,
            encode(
                Op.MemoryModel,
                AddressingModel.PhysicalStorageBuffer64 if has_pointers else AddressingModel.Logical,
                MemoryModel.GLSL450,
            ),
            self.entry_points,
            self.modes,
            strings,
            names,
            *[code.names for code in self.codes],
            self.annotations,
            *[code.annotations for code in self.codes],
            declarations,
            descriptions,
        )
        return self.backend.numberer.module(self.pool.version, self.globals, words, self.codes.values())
