"""Joins the code of functions into a module, with just the declarations that they use, and numbers it."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import chain, count

from shaderlang import limits
from shaderlang.diagnostics import Report
from shaderlang.ir import operations as ops
from shaderlang.ir.features import Feature
from shaderlang.ir.tree import Function, Variable
from shaderlang.link.program import EntryPoint, Program
from shaderlang.passes.discarding import Discarding
from shaderlang.passes.lower_stage_io import LoweringCache, lower_stage_io
from shaderlang.passes.module import LoweredStage, Module
from shaderlang.passes.runner import Observer, Pass
from shaderlang.source import Source, Span
from shaderlang.targets import Backend, Naming, Settings, Slot
from shaderlang.targets.spirv import environments, stages
from shaderlang.targets.spirv.function import emit_function
from shaderlang.targets.spirv.instructions import Code, Global, TooLarge, Word, Words, encode, string, to_bytes
from shaderlang.targets.spirv.pool import SCALAR_CAPABILITIES, Pool
from shaderlang.targets.spirv.spec import (
    MAGIC,
    AddressingModel,
    Capability,
    Decoration,
    MemoryModel,
    Op,
    SourceLanguage,
)
from shaderlang.targets.spirv.values import EMITTERS
from shaderlang.targets.support import Support

#: Even at four bytes each, this many characters fit one instruction.
_SOURCE_CHUNK = 60_000
_MOST_IDS = 0x3FFFFF
#: Zero stands for a tool or a language that Khronos has given no number, and SPIR-V reserves the schema.
_GENERATOR = _LANGUAGE_VERSION = _SCHEMA = 0
#: What only some versions of Vulkan lack is refused by `environments`.
_LACKS = frozenset([Feature.LOOSE_EXTERNALS])


class Binary(Backend):
    support = Support(
        "SPIR-V",
        has=frozenset(Feature) - _LACKS,
        lacks=_LACKS,
        # `lower_stage_io` rewrites `Emit`.
        operations=[*EMITTERS, ops.EMIT],
        scalars=SCALAR_CAPABILITIES,
        stages=stages.MODELS,
        builtins=stages.spelled_builtins(),
    )

    def __init__(self, settings: Settings, observers: Sequence[Observer] = ()) -> None:
        super().__init__(settings, observers)
        self.environment = settings.target_env
        self.pool = Pool(environments.VERSIONS[settings.target_env], settings.debug)
        self._codes: dict[Function, Code] = {}
        self._lowerings = LoweringCache()
        demotes = self.pool.version >= environments.DEMOTES
        self._discarding = Discarding(kills=True, demotes=demotes, masks_stores=demotes)

    def emit(self, program: Program, entry_points: Sequence[EntryPoint], report: Report) -> bytes | str:
        return to_bytes(self.words(program, entry_points, report))

    def naming(self, program: Program) -> Naming:
        resources = {variable: Slot(variable.name, each.binding) for variable, each in program.resources.items()}
        return Naming({entry: entry.name for entry in program.entry_points}, resources)

    def words(self, program: Program, entry_points: Sequence[EntryPoint], report: Report) -> list[int]:
        for variable in program.resources:
            if variable.space == "primitive":
                help = f"write `uniform[{variable.type}]`"
                raise report.error(
                    "unsupported-by-target", "SPIR-V has no externals outside buffers", variable.span, help=help
                )
        self.support.refuse_unanswered(entry_points, report)
        module = Module(entry_points)
        self.lower(program, module, self._passes(module))
        builder = _ModuleBuilder(self, program)
        try:
            for stage in module.stages:
                builder.add(module, stage)
            return builder.finish(report)
        except TooLarge:
            raise report.over_limit(
                "something here has more parts than SPIR-V can hold, past", limits.ARRAY_ELEMENTS, builder.span
            ) from None

    def _passes(self, module: Module) -> list[Pass]:
        passes = [*self._discarding.passes(module), Pass(lower_stage_io, stages.native_type, self._lowerings)]
        if any(stage.entry.lacks_point_size for stage in module.stages):
            from shaderlang.passes.add_point_size import add_point_size

            passes.append(Pass(add_point_size))
        return passes

    def code(self, function: Function) -> Code:
        return self._codes.get(function) or self._codes.setdefault(function, emit_function(self.pool, function))


class _ModuleBuilder:
    def __init__(self, backend: Binary, program: Program) -> None:
        self.backend = backend
        self.pool = backend.pool
        self.program = program
        #: What is being added.
        self.span = Span(program.source, 0, 0)
        self.codes: dict[Code, None] = {}
        self.globals: dict[Global, None] = {}
        self.needs: dict[int, Span] = {Capability.Shader: self.span}
        self.entry_points: Words = []
        self.modes: Words = []
        self.annotations: Words = []
        #: Each with whether a barrier must make its writes visible.
        self.resources: dict[Variable, bool] = {}

    def add(self, module: Module, stage: LoweredStage) -> None:
        pool, entry = self.pool, stage.entry
        for function in module.functions_of(stage):
            self.span = function.signature.span
            code = self.backend.code(function)
            self.codes[code] = None
            self.globals |= code.globals
            self.needs |= code.capabilities

        interface = []
        for variable in stage.variables:
            io = module.io_variables[variable].source
            assert io
            interface.append(made := self._declare(variable))
            self.needs.setdefault(stages.capability(entry.stage, io), io.span)
            for decoration in stages.decorations(entry.stage, variable, io):
                self.annotations += encode(Op.Decorate, made, *decoration)
        # A pass may have given the stage a private variable of its own.
        for variable in [*entry.globals, *stage.privates]:
            if variable.space == "stream":
                continue
            made = self._declare(variable)
            if made.op == Op.Variable and pool.version >= environments.LISTS_ALL_VARIABLES:
                interface.append(made)
            if variable in self.program.resources:
                is_coherent = ops.STORAGE_BARRIER in entry.operations and variable.is_writable_resource
                self.resources[variable] = self.resources.get(variable, False) or is_coherent

        model, capability = stages.MODELS[entry.stage]
        self.needs.setdefault(capability, self.span)
        start = pool.function(stage.signature)
        self.entry_points += encode(Op.EntryPoint, model, start, *string(entry.name), *interface)
        for mode in stages.modes(entry):
            self.modes += encode(Op.ExecutionMode, start, *mode)

    def _declare(self, variable: Variable) -> Global:
        made = self.pool.variable(variable)
        self.globals |= made.closure
        return made

    def finish(self, report: Report) -> list[int]:
        for variable, is_coherent in self.resources.items():
            made, resource = self.pool.variable(variable), self.program.resources[variable]
            if resource.set is not None and resource.binding is not None:
                self.annotations += encode(Op.Decorate, made, Decoration.DescriptorSet, resource.set)
                self.annotations += encode(Op.Decorate, made, Decoration.Binding, resource.binding)
            self.annotations += encode(Op.Decorate, made, Decoration.Coherent) if is_coherent else []

        imports: Words = []
        strings: Words = []
        names: Words = []
        declarations: Words = []
        for each in self.globals:
            (imports if each.op == Op.ExtInstImport else strings if each.op == Op.String else declarations).extend(
                each.words
            )
            names += each.names
            self.annotations += each.annotations
            for capability in each.capabilities:
                self.needs.setdefault(capability, self.span)
        capabilities, extensions = environments.declare(self.backend.environment, self.needs, report)
        if self.pool.debug:
            for each in self.globals:
                strings += _source_words(each, self.pool.sources[each]) if each in self.pool.sources else []
                if (
                    each.op == Op.ExtInstImport
                    and each is not self.pool.glsl
                    and self.pool.version < environments.NON_SEMANTIC_INFO
                ):
                    extensions.add("SPV_KHR_non_semantic_info")

        words = [word for capability in capabilities for word in encode(Op.Capability, capability)]
        words += [word for extension in sorted(extensions) for word in encode(Op.Extension, *string(extension))]
        words += chain(
            imports,
            encode(Op.MemoryModel, AddressingModel.Logical, MemoryModel.GLSL450),
            self.entry_points,
            self.modes,
            strings,
            names,
            *[code.names for code in self.codes],
            self.annotations,
            *[code.annotations for code in self.codes],
            declarations,
            *[code.words for code in self.codes],
        )
        ids: dict[Word, Word] = dict(zip(chain(self.globals, *[code.results for code in self.codes]), count(1)))
        if len(ids) >= _MOST_IDS:
            raise TooLarge
        numbered: Words = list(map(ids.get, words, words))
        return [MAGIC, self.pool.version, _GENERATOR, len(ids) + 1, _SCHEMA, *numbered]


def _source_words(file: Global, source: Source) -> Words:
    first, *rest = [source.text[start : start + _SOURCE_CHUNK] for start in range(0, len(source.text), _SOURCE_CHUNK)]
    words = encode(Op.Source, SourceLanguage.Unknown, _LANGUAGE_VERSION, file, *string(first))
    return words + [word for chunk in rest for word in encode(Op.SourceContinued, *string(chunk))]
