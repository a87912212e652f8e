"""The module that passes rewrite, and the base classes that they share."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Mapping, Sequence
from typing import TYPE_CHECKING, Any, TypeVar

from shaderlang.ir.analysis.call_graph import callees_first, reached_from
from shaderlang.ir.attributes import BLEND_INDEX, DEPTH_WRITE
from shaderlang.ir.build import declare, local, returning, type_word
from shaderlang.ir.builtins import Builtin
from shaderlang.ir.operation import Operation
from shaderlang.ir.rewriter import Rewriter
from shaderlang.ir.stages import FRAGMENT, VERTEX
from shaderlang.ir.tree import Body, Call, Function, Place, Signature, Statement, Value, Variable, whole
from shaderlang.ir.types import Field, Type
from shaderlang.link.program import EntryPoint, StageVariable
from shaderlang.source import Span

if TYPE_CHECKING:
    from shaderlang.passes.rewrites import Rewrites

T = TypeVar("T")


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

    def __init__(self, entries: Sequence[EntryPoint]) -> None:
        self.functions = {function.signature: function for entry in entries for function in entry.functions}
        self.stages = [LoweredStage(entry, entry.function.signature, []) for entry in entries]
        self.io_variables: dict[Variable | Field, IoVariable] = {}
        #: From a back end that keeps them, what each pass has made of functions before. It has an entry for any key.
        self.kept: Mapping[Hashable, Rewrites] | None = None
        #: For generated code, which never causes an error.
        self.span: Span = entries[0].function.signature.span

    def add(self, function: Function) -> Signature:
        self.functions[function.signature] = function
        return function.signature

    def define(self, name: str, parameters: Sequence[Variable], result: Type, body: Body) -> Signature:
        return self.add(Function(Signature(name, parameters, result, self.span), body))

    def call(self, callee: Signature, *arguments: Value) -> Call:
        return Call(callee.result, callee, arguments, self.span)

    def functions_of(self, stage: LoweredStage) -> list[Function]:
        """The `helpers` of a stage, and then its own function."""
        return [self.functions[signature] for signature in [*stage.helpers, stage.signature]]

    def find_helpers(self, stage: LoweredStage) -> None:
        """After a pass has changed what a stage calls, for the passes that go stage by stage."""
        stage.helpers = [function.signature for function in reached_from(stage.signature, self.functions)[:-1]]

    def starts(self) -> list[Signature]:
        """The functions that the pipeline calls."""
        return [each for stage in self.stages for each in (stage.patch_function, stage.signature) if each]

    def reached(self) -> list[Function]:
        """The functions that are still called, callees first."""
        return callees_first(self.starts(), self.functions, lambda _: None)

    def globals(self) -> list[Variable]:
        return list(dict.fromkeys([variable for function in self.reached() for variable in function.summary.globals]))

    def operations(self) -> set[Operation]:
        return {operation for function in self.reached() for operation in function.summary.operations}

    def globals_by_function(self) -> dict[Signature, dict[Variable, None]]:
        """The variables outside functions that each function names, itself or through its callees."""
        found: dict[Signature, dict[Variable, None]] = {}
        for function in self.reached():
            own = found[function.signature] = dict.fromkeys(function.summary.globals)
            for callee in function.summary.callees:
                own |= found[callee]
        return found


class ModuleRewriter(Rewriter):
    """Rewrites every function of a module, callees first. What it adds itself, it does not visit."""

    #: The function that is being rewritten.
    current: Function

    def __init__(self, module: Module) -> None:
        self.module = module
        self._helpers: dict[object, Any] = {}
        self._helper_functions: dict[Signature, Function] = {}

    def run(self) -> None:
        for function in self.module.reached():
            if self.concerns(function):
                self.module.add(self._rewritten(function))

    def run_keeping(self, *arguments: Hashable) -> None:
        """`run`, for a pass whose result follows from these arguments, the function and its `context` alone.

        What it has made of a function for an earlier output serves again. It must add functions by `helper` only.
        """
        module = self.module
        if module.kept is None:
            self.run()
            return
        kept = module.kept[type(self), *arguments]
        self._helpers, self._helper_functions = kept.helpers, kept.functions
        module.functions = kept.functions | module.functions
        for function in module.reached():
            if self.concerns(function):
                context, known = self.context(function), kept.results.get(function)
                if known is None or known[0] != context:
                    known = kept.results[function] = context, self._rewritten(function)
                module.add(known[1])

    def _rewritten(self, function: Function) -> Function:
        self.current = function
        return Function(function.signature, self.function(function))

    def context(self, function: Function) -> Hashable:
        """What the result for a function takes from the rest of the module."""
        return None

    def concerns(self, function: Function) -> bool:
        return True

    def function(self, function: Function) -> list[Statement]:
        return self.body(function.body)

    def helper(self, key: object, make: Callable[[], T]) -> T:
        """A function or a variable that is made once for each key."""
        if key not in self._helpers:
            new = self._helpers[key] = make()
            if isinstance(new, Signature):
                self._helper_functions[new] = self.module.functions[new]
        made: T = self._helpers[key]
        return made

    def at_run_time(self, constant: Value) -> Value:
        """The same value by way of a function, so that a target does not check it as a constant."""
        type, value = constant.type, local("value", constant.type)

        def identity() -> Signature:
            return self.module.define(f"at_run_time_{type_word(type)}", [value.root], type, [returning(value)])

        return self.module.call(self.helper(("at_run_time", type), identity), constant)


class StatementRewriter(ModuleRewriter):
    """Rewrites statements only, and saves the walk through their values."""

    def value(self, node: Value) -> Value:
        return node

    def place(self, node: Place) -> Place:
        return node


class RootReplacer(ModuleRewriter):
    """Names other variables in the place of some."""

    def __init__(self, module: Module, replacements: dict[Variable, Place]) -> None:
        super().__init__(module)
        self.replacements = replacements

    def place(self, node: Place) -> Place:
        node = super().place(node)
        new = self.replacements.get(node.root)
        return Place(node.type, new.root, (*new.path, *node.path), node.swizzle, node.span) if new else node


class Copier(RootReplacer):
    """Gives each function that it concerns local copies, the `replacements`, of some variables."""

    def function(self, function: Function) -> list[Statement]:
        copies = [declare(copy, whole(variable)) for variable, copy in self.replacements.items()]
        return [*copies, *self.body(function.body)]
