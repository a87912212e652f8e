"""The back end: lowers entry points, keeps the code of each function, and has `module` join them."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from shaderlang import limits
from shaderlang.diagnostics import Report
from shaderlang.ir import operations as ops
from shaderlang.ir.analysis.bit_fields import uses_other_width
from shaderlang.ir.attributes import ENTRY
from shaderlang.ir.features import Feature
from shaderlang.ir.operation import Family
from shaderlang.ir.stages import MESH
from shaderlang.ir.tree import Function
from shaderlang.link.program import EntryPoint, Program
from shaderlang.passes.discarding import Discarding
from shaderlang.passes.kept import Kept
from shaderlang.passes.lower_stage_io import lower_stage_io
from shaderlang.passes.module import Module
from shaderlang.passes.runner import Observer, Pass
from shaderlang.targets import Backend, Naming, Settings, Slot
from shaderlang.targets.spirv import environments, stages
from shaderlang.targets.spirv.function import emit_function
from shaderlang.targets.spirv.instructions import Code, TooLarge, Words
from shaderlang.targets.spirv.module import ModuleBuilder
from shaderlang.targets.spirv.numbering import Numberer, Relocatable
from shaderlang.targets.spirv.pool import SCALAR_CAPABILITIES, Pool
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
        self.numberer = Numberer()
        #: For `ModuleBuilder`, what it has made of each input and output.
        self.stage_variables: dict[tuple[object, ...], tuple[list[environments.Need], Words]] = {}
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
        builder = ModuleBuilder(self, program)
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
