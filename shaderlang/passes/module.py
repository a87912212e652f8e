"""The module that passes rewrite."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Sequence, Set
from itertools import islice

from shaderlang.ir.analysis.call_graph import callees_first, reached_from
from shaderlang.ir.attributes import BLEND_INDEX, DEPTH_WRITE
from shaderlang.ir.build import local
from shaderlang.ir.builtins import Builtin
from shaderlang.ir.operation import Operation
from shaderlang.ir.stages import COMPUTE, FRAGMENT, VERTEX
from shaderlang.ir.tree import Body, Call, Function, Place, Signature, Value, Variable
from shaderlang.ir.types import U32, Field, Type
from shaderlang.link.program import EntryPoint, StageVariable
from shaderlang.passes.kept import Kept
from shaderlang.source import Span


class LoweredStage:
    """An entry point, and the function that now stands for it."""

    def __init__(
        self,
        entry: EntryPoint,
        signature: Signature,
        variables: list[Variable],
        patch_function: Signature | None = None,
    ) -> None:
        self.entry = entry
        self.signature = signature
        #: Its inputs and outputs, until they become the fields of structs.
        self.variables = variables
        #: In HLSL, the second function of a tessellation control stage.
        self.patch_function = patch_function
        #: The other functions that it reaches, callees first.
        self.helpers = [function.signature for function in entry.functions[:-1]]
        #: The variables that passes have added, other than its inputs and outputs.
        self.privates: list[Variable] = []
        #: What `lower_discards` sets in a discarded pixel, if that may go on to a store.
        self.discard_flag: Place | None = None
        #: For a target whose stage must declare what others do: the stage before, and that of tessellation evaluation.
        self.feeder: EntryPoint | None = None
        self.evaluation: EntryPoint | None = None


class IoVariable:
    """What an input or output variable, field or parameter is to the pipeline: a builtin, or a single location."""

    def __init__(
        self,
        is_input: bool,
        entry: EntryPoint,
        builtin: Builtin | None,
        location: int | None,
        source: StageVariable | None = None,
        index: int = 0,
        is_patch: bool = False,
    ) -> None:
        self.is_input = is_input
        self.entry = entry
        self.stage = entry.stage
        self.builtin = builtin
        self.location = location
        #: What the user declared; `None` for one that only the target asks for.
        self.source = source
        #: Counts the variables of a builtin that takes several.
        self.index = index
        self.is_patch = is_patch

    @property
    def is_varying(self) -> bool:
        """Whether it has a location between two stages."""
        return not self.builtin and self.stage is not (VERTEX if self.is_input else FRAGMENT)

    @property
    def depth_bound(self) -> str | None:
        """`greater` or `less`, if its stage promises to move the depth that way only."""
        word = self.entry.settings.get(DEPTH_WRITE)
        return word if word in ("greater", "less") else None

    @property
    def is_dual_source(self) -> bool:
        """Whether it is either of the two colours of dual-source blending."""
        is_colour = not self.is_input and not self.builtin
        return is_colour and any(output.attributes.get(BLEND_INDEX) for output in self.entry.outputs)

    def as_builtin(self, builtin: Builtin | None, index: int = 0) -> IoVariable:
        return IoVariable(self.is_input, self.entry, builtin, None, self.source, index, self.is_patch)

    def at_location(self, location: int, source: StageVariable | None) -> IoVariable:
        return IoVariable(self.is_input, self.entry, None, location, source, 0, self.is_patch)

    def __str__(self) -> str:
        words = ["patch" if self.is_patch else "", "input" if self.is_input else "output"]
        words.append(f"builtin({self.builtin})" if self.builtin else f"location({self.location})")
        return " ".join(filter(None, words))


class Module:
    """The code of one output. Passes replace its functions; the nodes themselves never change."""

    def __init__(self, entries: Sequence[EntryPoint], kept: Kept | None = None) -> None:
        #: Only `add` changes it.
        self.functions = {function.signature: function for entry in entries for function in entry.functions}
        self.stages = [LoweredStage(entry, entry.function.signature, []) for entry in entries]
        self.io_variables: dict[Variable | Field, IoVariable] = {}
        #: What passes have made for earlier outputs.
        self.kept = kept or Kept()
        #: For generated code, which never causes an error.
        self.span: Span = entries[0].function.signature.span
        self._reach: _Reach | None = None
        #: The functions that have been added lately, for `rewrite_stage`.
        self._added: list[Function] = []

    def add(self, function: Function) -> Signature:
        self.functions[function.signature] = function
        self._added.append(function)
        self._reach = None
        return function.signature

    def define(self, name: str, parameters: Sequence[Variable], result: Type, body: Body) -> Signature:
        return self.add(Function(Signature(name, parameters, result, self.span), body))

    def call(self, callee: Signature, *arguments: Value) -> Call:
        return Call(callee.result, callee, arguments, self.span)

    def builtin_parameter(self, stage: LoweredStage, signature: Signature, builtin: Builtin, name: str) -> Variable:
        """After `gather_io`: the parameter that has a `u32` builtin, or a new one for the caller to add."""
        for parameter in signature.parameters:
            if (io := self.io_variables.get(parameter)) and io.builtin is builtin:
                return parameter
        parameter = local(name, U32).root
        self.io_variables[parameter] = IoVariable(True, stage.entry, builtin, None)
        return parameter

    def functions_of(self, stage: LoweredStage) -> list[Function]:
        """The `helpers` of a stage, and then its own function."""
        return [self.functions[signature] for signature in [*stage.helpers, stage.signature]]

    def find_helpers(self, stage: LoweredStage) -> None:
        """After a pass has changed what a stage calls, for the passes that go stage by stage."""
        stage.helpers = [function.signature for function in reached_from(stage.signature, self.functions)[:-1]]

    def starts(self) -> list[Signature]:
        """The functions that the pipeline calls."""
        return [each for stage in self.stages for each in (stage.patch_function, stage.signature) if each]

    def _reached(self) -> _Reach:
        starts = self.starts()
        if self._reach is None or self._reach.starts != starts:
            self._reach = _Reach(starts, callees_first(starts, self.functions, lambda _: None))
        return self._reach

    def reached(self) -> Sequence[Function]:
        """The functions that are still called, callees first."""
        return self._reached().functions

    def globals(self) -> Sequence[Variable]:
        reach = self._reached()
        if reach.globals is None:
            reach.globals = list({each: None for function in reach.functions for each in function.summary.globals})
        return reach.globals

    def operations(self) -> Set[Operation]:
        reach = self._reached()
        if reach.operations is None:
            reach.operations = {each for function in reach.functions for each in function.summary.operations}
        return reach.operations

    def globals_by_function(self) -> dict[Signature, dict[Variable, None]]:
        """The variables outside functions that each function names, itself or through its callees."""
        found: dict[Signature, dict[Variable, None]] = {}
        for function in self.reached():
            own = found[function.signature] = dict.fromkeys(function.summary.globals)
            for callee in function.summary.callees:
                own |= found[callee]
        return found

    def rewrite_stage(self, stage: LoweredStage, rewrite: Callable[..., None], *arguments: Hashable) -> None:
        """`rewrite(module, stage, *arguments)`, or what that did to the same stage in an earlier output.

        It may change the stage's `variables` and the functions that name its inputs and outputs, and add to
        `io_variables`.
        """
        entry, table = stage.entry, self.kept.table(rewrite)
        # In these stages only the entry point's own function does, so variants that differ in others share a result.
        is_alone = entry.stage in (VERTEX, FRAGMENT, COMPUTE)
        code = (self.functions[stage.signature],) if is_alone else (entry, *self.functions_of(stage))
        key = (code, entry.io, entry.inputs, entry.outputs, stage.feeder, stage.evaluation, arguments, *stage.variables)
        if key in table:
            table[key].apply(self, stage)
        else:
            self._added, known = [], len(self.io_variables)
            rewrite(self, stage, *arguments)
            new = list(islice(reversed(self.io_variables.items()), len(self.io_variables) - known))
            table[key] = _StageChange(stage, self._added, dict(new))
            self._added = []


class _Reach:
    """What some functions reach. Most passes change nothing, and so share it."""

    def __init__(self, starts: list[Signature], functions: list[Function]) -> None:
        self.starts = starts
        self.functions = functions
        self.globals: list[Variable] | None = None
        self.operations: set[Operation] | None = None


class _StageChange:
    """What a pass has made of a stage."""

    def __init__(
        self, stage: LoweredStage, functions: list[Function], io_variables: dict[Variable | Field, IoVariable]
    ) -> None:
        self._signature = stage.signature
        self._patch_function = stage.patch_function
        self._variables = list(stage.variables)
        self._functions = functions
        self._io_variables = io_variables

    def apply(self, module: Module, stage: LoweredStage) -> None:
        stage.signature, stage.patch_function = self._signature, self._patch_function
        stage.variables = list(self._variables)
        module.io_variables.update(self._io_variables)
        for function in self._functions:
            module.add(function)
