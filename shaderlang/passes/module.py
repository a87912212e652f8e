"""What the passes of the text targets work on, and the base that they share."""

from __future__ import annotations

from collections.abc import Callable, Sequence

from shaderlang.ir.rewriter import Rewriter
from shaderlang.ir.tree import Body, Call, Function, Place, Signature, Statement, Value, Variable, whole
from shaderlang.ir.types import Field, Type
from shaderlang.link.call_graph import reached_from
from shaderlang.link.program import EntryPoint, StageVariable
from shaderlang.passes.building import declare
from shaderlang.records import record
from shaderlang.source import Span


@record
class Stage:
    """An entry point, and the function that now stands for it."""

    entry: EntryPoint
    signature: Signature
    #: Its inputs and outputs, until they become the fields of structs.
    variables: list[Variable]
    #: In HLSL, the second function of a tessellation control stage.
    patch_function: Signature | None = None


@record
class Port:
    """What an input or output variable, field or parameter is to the pipeline: a builtin, or a single location."""

    is_input: bool
    stage: str
    builtin: str | None
    location: int | None
    #: What the user declared; `None` for a port that only the target asks for.
    source: StageVariable | None = None
    #: Counts the ports of a builtin that takes several.
    index: int = 0
    is_patch: bool = False

    @property
    def is_varying(self) -> bool:
        """Whether it has a location between two stages."""
        return not self.builtin and self.stage != ("vert" if self.is_input else "frag")


class Module:
    """The code of one output. Passes replace its functions; the nodes themselves never change."""

    def __init__(self, entries: Sequence[EntryPoint]) -> None:
        self.functions = {function.signature: function for entry in entries for function in entry.functions}
        self.stages = [Stage(entry, entry.function.signature, []) for entry in entries]
        self.ports: dict[Variable | Field, Port] = {}
        #: For each variable that a pass has put in the place of a resource, that resource.
        self.originals: dict[Variable, Variable] = {}
        #: For generated code, which never causes an error.
        self.span: Span = entries[0].function.signature.span

    def add(self, function: Function) -> Signature:
        self.functions[function.signature] = function
        return function.signature

    def define(self, name: str, parameters: Sequence[Variable], result: Type, body: Body) -> Signature:
        return self.add(Function(Signature(name, parameters, result, self.span), body))

    def call(self, callee: Signature, *arguments: Value) -> Call:
        return Call(callee.result, callee, arguments, self.span)

    def starts(self) -> list[Signature]:
        """The functions that the pipeline calls."""
        return [each for stage in self.stages for each in (stage.patch_function, stage.signature) if each]

    def reached(self) -> list[Function]:
        """The functions that are still called, callees first."""
        return list(dict.fromkeys([each for start in self.starts() for each in reached_from(start, self.functions)]))

    def globals(self) -> list[Variable]:
        return list(dict.fromkeys([variable for function in self.reached() for variable in function.summary.globals]))

    def globals_by_function(self) -> dict[Signature, dict[Variable, None]]:
        """The variables outside functions that each function names, itself or through its callees."""
        found: dict[Signature, dict[Variable, None]] = {}
        for function in self.reached():
            own = found[function.signature] = dict.fromkeys(function.summary.globals)
            for callee in function.summary.callees:
                own |= found[callee]
        return found


class Pass(Rewriter):
    """Rewrites every function of a module, callees first. What it adds itself, it does not visit."""

    #: The function that is being rewritten.
    current: Function

    def __init__(self, module: Module) -> None:
        self.module = module
        self._helpers: dict[object, Signature] = {}

    def run(self) -> None:
        for function in self.module.reached():
            if self.concerns(function):
                self.current = function
                self.module.add(Function(function.signature, self.function(function)))

    def concerns(self, function: Function) -> bool:
        return True

    def function(self, function: Function) -> list[Statement]:
        return self.body(function.body)

    def helper(self, key: object, make: Callable[[], Signature]) -> Signature:
        """A function that is made once for each key."""
        if key not in self._helpers:
            self._helpers[key] = make()
        return self._helpers[key]


class RootReplacer(Pass):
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
