"""Joins the code of functions into a module, with just the declarations that they use, and numbers it."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import chain
from typing import TYPE_CHECKING

from shaderlang import limits
from shaderlang.diagnostics import Report
from shaderlang.ir import operations as ops
from shaderlang.ir.analysis.bit_fields import uses_other_width
from shaderlang.ir.attributes import COHERENT, ENTRY, WORKGROUP_EXTENTS
from shaderlang.ir.build import NOWHERE
from shaderlang.ir.features import Feature
from shaderlang.ir.operation import Family
from shaderlang.ir.stages import MESH
from shaderlang.ir.tree import Function, Variable
from shaderlang.ir.types import ACCELERATION_STRUCTURE, innermost
from shaderlang.link.program import EntryPoint, Program
from shaderlang.passes.discarding import Discarding
from shaderlang.passes.kept import Kept
from shaderlang.passes.lower_stage_io import lower_stage_io
from shaderlang.passes.module import LoweredStage, Module
from shaderlang.passes.runner import Observer, Pass
from shaderlang.source import Span
from shaderlang.targets import Backend, Naming, Settings, Slot
from shaderlang.targets.spirv import environments, stages
from shaderlang.targets.spirv.function import emit_function
from shaderlang.targets.spirv.instructions import Code, Global, TooLarge, Words, encode, string
from shaderlang.targets.spirv.numbering import Relocatable, numbered
from shaderlang.targets.spirv.pool import SCALAR_CAPABILITIES, Pool, coherent_members
from shaderlang.targets.spirv.spec import (
    AddressingModel,
    Capability,
    Decoration,
    ExecutionMode,
    MemoryModel,
    Op,
    StorageClass,
)
from shaderlang.targets.spirv.values import EMITTERS
from shaderlang.targets.support import Support

if TYPE_CHECKING:
    from shaderlang.targets.needs import Needs
    from shaderlang.targets.spirv.debug_info.declarations import Declarations

#: Some passes make new functions for each variant, whose code would otherwise pile up.
_MOST_KEPT_FUNCTIONS = 2000
#: What only some versions of Vulkan lack is refused by `environments`.
_LACKS = frozenset([Feature.LOOSE_EXTERNALS])
_BITS = frozenset(ops.of_family(Family.BITS).values())
#: These promise that others see a write, which holds only for memory that is `Coherent`.
_PUBLISHING = frozenset([ops.STORAGE_BARRIER, ops.SUBGROUP_BARRIER, ops.WORKGROUP_FENCE, ops.END_INTERLOCK])
#: The storage classes of the variables in `Pool.exchange`.
_EXCHANGED = (StorageClass.RayPayloadKHR, StorageClass.CallableDataKHR, StorageClass.HitAttributeKHR)


class Binary(Backend):
    support = Support(
        "SPIR-V",
        has=frozenset(Feature) - _LACKS,
        lacks=_LACKS,
        # The others become statements.
        operations=[*EMITTERS, ops.EMIT, ops.QUERY, ops.SET_VERTEX, ops.SET_PRIMITIVE, ops.SET_INDICES],
        scalars=SCALAR_CAPABILITIES,
        stages=stages.MODELS,
        builtins=stages.spelled_builtins(),
    )

    def __init__(self, settings: Settings, observers: Sequence[Observer], kept: Kept) -> None:
        super().__init__(settings, observers, kept)
        self.environment = settings.target_env or environments.USUAL
        #: The back end for the outputs that raise the default environment.
        self._later: Binary | None = None
        self._start_afresh()

    def _start_afresh(self) -> None:
        """Make all that outputs share."""
        self.pool = Pool(environments.VERSIONS[self.environment], self.settings.debug)
        self.debug_info: Declarations | None = None
        if self.settings.debug:
            from shaderlang.targets.spirv.debug_info import declarations

            self.debug_info = declarations.Declarations(self.pool)
        self._other_widths: dict[Function, bool] = {}
        self._codes: dict[Function, Relocatable] = {}
        #: Of the modules that had one entry point.
        self._declared: dict[EntryPoint, environments.Declared] = {}
        demotes = self.pool.version >= environments.DEMOTES
        self._discarding = Discarding(kills=True, demotes=demotes, masks_stores=demotes)

    def emit(self, program: Program, entry_points: Sequence[EntryPoint], report: Report) -> bytes | str:
        return self.binary(program, entry_points, report)

    def naming(self, program: Program) -> Naming:
        resources = {variable: Slot(variable.name, each.binding) for variable, each in program.resources.items()}
        return Naming({entry: entry.name for entry in program.entry_points}, resources)

    def needs(self, program: Program, entry: EntryPoint, report: Report) -> Needs:
        from shaderlang.targets.needs import Needs
        from shaderlang.targets.spirv.needs import needs_of

        backend = self._backend_for([entry])
        if entry not in backend._declared:
            backend.binary(program, [entry], report)
        declared = backend._declared[entry]
        return Needs(declared.environment.removeprefix("vulkan"), list(needs_of(program, entry, declared)))

    def _backend_for(self, entry_points: Sequence[EntryPoint]) -> Binary:
        if self.settings.target_env is not None or not any(map(_has_meshes_or_rays, entry_points)):
            return self
        self._later = self._later or Binary(
            self.settings._replace(target_env=environments.FOR_MESHES_AND_RAYS), self._observers, self.kept
        )
        return self._later

    def binary(self, program: Program, entry_points: Sequence[EntryPoint], report: Report) -> bytes:
        if (backend := self._backend_for(entry_points)) is not self:
            return backend.binary(program, entry_points, report)
        for variable in program.resources:
            if variable.space == "primitive":
                help = f"write `uniform[{variable.type}]`"
                raise report.error(
                    "unsupported-by-target", "SPIR-V has no externals outside buffers", variable.span, help=help
                )
        for entry in entry_points if self.settings.depth_range else ():
            if entry.stage is MESH:
                message = "`--depth-range gl` is for OpenGL, which has no mesh stage"
                raise report.error("unsupported-by-target", message, entry.attributes.spans[ENTRY])
        self.support.refuse_unanswered(entry_points, report)
        if len(self._codes) > _MOST_KEPT_FUNCTIONS:
            self._start_afresh()
        module = Module(entry_points, self.kept)
        self.lower(program, module, self._passes(module))
        builder = _ModuleBuilder(self, program)
        try:
            for stage in module.stages:
                builder.add(module, stage)
            builder.specialize_workgroups(entry_points, report)
            binary = builder.finish(report)
        except TooLarge:
            raise report.over_limit(
                "something here has more parts than SPIR-V can hold, past", limits.ARRAY_ELEMENTS, builder.span
            ) from None
        if len(entry_points) == 1:
            self._declared[entry_points[0]] = builder.declared
        return binary

    def _passes(self, module: Module) -> list[Pass]:
        passes = [*self._discarding.passes(module), Pass(lower_stage_io, stages.native_type)]
        if any(stage.entry.stage.is_meshing or stage.entry.stage.is_ray for stage in module.stages):
            from shaderlang.passes.complete_launches import complete_launches
            from shaderlang.passes.lower_mesh_outputs import lower_mesh_outputs
            from shaderlang.passes.lower_ray_parameters import lower_ray_parameters
            from shaderlang.passes.share_ray_end import share_ray_end

            passes = [Pass(complete_launches), Pass(lower_ray_parameters), *passes]
            passes += [Pass(lower_mesh_outputs), Pass(share_ray_end)]
        if any(_may_copy_inputs(stage.entry) for stage in module.stages):
            from shaderlang.targets.spirv.forward_inputs import forward_inputs

            passes.append(Pass(forward_inputs))
        if any(self._uses_other_width(stage.entry) for stage in module.stages):
            from shaderlang.passes.polyfill import polyfill

            passes.append(Pass(polyfill, has_splits=True))
        if any(stage.entry.lacks_point_size for stage in module.stages):
            from shaderlang.passes.add_point_size import add_point_size

            passes.append(Pass(add_point_size))
        return passes

    def _uses_other_width(self, entry: EntryPoint) -> bool:
        if _BITS.isdisjoint(entry.operations):
            return False
        self._other_widths |= {
            each: uses_other_width(each) for each in entry.functions if each not in self._other_widths
        }
        return any(map(self._other_widths.__getitem__, entry.functions))

    def code(self, function: Function) -> Relocatable:
        return self._codes.get(function) or self._codes.setdefault(function, Relocatable(self._emit(function)))

    def _emit(self, function: Function) -> Code:
        if self.debug_info is None:
            return emit_function(self.pool, function)
        from shaderlang.targets.spirv.debug_info import functions

        return functions.emit_function(self.pool, self.debug_info, function)


def _may_copy_inputs(entry: EntryPoint) -> bool:
    summary = entry.function.summary
    indexes_vertices = bool(summary.indexed) and any(io.is_in_vertex_array for io in entry.inputs)
    return indexes_vertices or "private" in [variable.space for variable in summary.written]


def _has_meshes_or_rays(entry: EntryPoint) -> bool:
    is_new_stage = entry.stage.is_meshing or entry.stage.is_ray
    return is_new_stage or ops.QUERY in entry.operations or any(each.is_per_primitive for each in entry.inputs)


class _ModuleBuilder:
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
            for need in stages.needs(entry.stage, io):
                self.needs.setdefault(need, io.span)
            for decoration in stages.decorations(entry.stage, variable, io, pool.version >= environments.DEMOTES):
                self.annotations += encode(Op.Decorate, made, *decoration)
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
        return numbered(self.pool.version, self.globals, words, self.codes.values())
