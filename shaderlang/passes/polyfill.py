"""Call a function written in SL for each operation that a target lacks, or defines otherwise.

    a % b  ->  FlooredMod_i32(a, b)

The functions are in `polyfills.sl`. `Name_f32` serves that scalar and, component by component, its vectors; `Name_3`
serves matrices of that many columns; `NameNarrow` and `NameWide` the bit intrinsics on other widths than 32;
`NameSigned` integers with a sign; `Name3` vectors of that size; `Name` serves all else. They may use operations that
need polyfills in turn.
"""

from __future__ import annotations

import os
import re
from collections.abc import Callable, Sequence
from functools import cache

from shaderlang.check.program import check_program
from shaderlang.ir import operations as ops
from shaderlang.ir import tree
from shaderlang.ir.analysis.bit_fields import has_other_width
from shaderlang.ir.analysis.inventory import inventory
from shaderlang.ir.build import assign, components, declare, local, returning, type_word
from shaderlang.ir.builtins import SUBGROUP_MASKS
from shaderlang.ir.features import Feature
from shaderlang.ir.operation import Family, Operation, Purity
from shaderlang.ir.tree import Apply, Function, Signature, Value
from shaderlang.ir.types import U32, Matrix, Type, scalar_of
from shaderlang.modules.loading import Load, ModuleCache
from shaderlang.native import mypyc_attr
from shaderlang.passes.module import Module
from shaderlang.passes.rewriters import ModuleRewriter
from shaderlang.query import Memo, Session
from shaderlang.source import Span

_NAMES = {"%": "FlooredMod", "isnan": "IsNan", "isinf": "IsInf"}
#: Every target has the first for scalars, and the polyfills of the others take no vectors.
_COMPONENTWISE = (ops.SELECT, ops.MUL_EXTENDED, ops.MIN, ops.MAX)
#: The operations that have a second result.
SPLITS = (ops.FREXP, ops.MODF, ops.ADD_CARRY, ops.SUB_BORROW, ops.MUL_EXTENDED)
#: By the name of a polyfill's parameter: the builtin that it is given, as an operation that any function may apply.
LANE_QUERIES = {
    parameter: Operation(builtin, Family.SUBGROUP, " -> u32", purity=Purity.VARYING, features=[Feature.SUBGROUPS])
    for parameter, builtin in [("lane", "subgroup_invocation_index"), ("lanes", "subgroup_size")]
}
#: The operations on ballots, which only SPIR-V and GLSL have.
BALLOT_QUERIES = [name for name in ops.FUNCTIONS if name.startswith(("subgroup_ballot_", "subgroup_inverse_"))]
#: The masks of a subgroup, which `compute_masks` turns into operations of the same names.
MASKS = [builtin.name for builtin in SUBGROUP_MASKS.values()]
_FUNCTION = re.compile(r"\bfn (\w+)")


@cache
def _polyfills() -> str:
    with open(os.path.join(os.path.dirname(__file__), "polyfills.sl"), encoding="utf-8") as file:
        return file.read()


@mypyc_attr(allow_interpreted_subclasses=True)
@mypyc_attr(allow_interpreted_subclasses=True)
class Library:
    """Checks each polyfill when it is first asked for with some types."""

    def __init__(self) -> None:
        self._modules = ModuleCache()
        self._memo = Memo()
        self._instances: dict[tuple[object, ...], Function] = {}
        #: The functions of the library that polyfills call.
        self.helpers: dict[Signature, Function] = {}

    @property
    def text(self) -> str:
        return _polyfills()

    def defines(self, name: str) -> bool:
        return re.search(rf"\bfn {name}\b", self.text) is not None

    def lane_queries(self, operation: Operation) -> list[Operation]:
        """What the polyfill of a subgroup operation takes after the operation's own arguments."""
        head = re.search(rf"\bfn {stem_of(operation)}\b.*?\)", self.text)
        return [LANE_QUERIES[name] for name in re.findall(r"\b(lanes?):", head[0])] if head else []

    def _module_of(self, name: str) -> tuple[str, str]:
        """The name and the text of a module with a function. To parse all of them would slow a whole compile."""
        polyfills = _polyfills()
        own = "\n\n".join([each for each in polyfills.split("\n\n") if name in _FUNCTION.findall(each)])
        if own and set(_FUNCTION.findall(polyfills)).intersection(re.findall(r"\w+", own)) == {name}:
            return f"Polyfill{name}", f"module Polyfill{name};\n{own}"
        return "Polyfills", self.text

    def instance(self, name: str, types: Sequence[Type], written: Sequence[int]) -> Function:
        key = (name, *types)
        if key not in self._instances:
            parameters = ", ".join(f"p{index}: {type}" for index, type in enumerate(types))
            arguments = ", ".join(f"{'out ' * (index in written)}p{index}" for index in range(len(types)))
            module, text = self._module_of(name)
            use = f"import {name} from {module}; fn Use({parameters}) {{ {name}({arguments}); }}"
            load = Load(self._modules, (), {f"{module}.sl": text}.get)
            root = load.root("use.sl", use)
            session = Session(self._memo, {}, Span(root.file.source, 0, 0))
            functions = check_program(session, root).program.functions
            errors = [each for each in session.collected() if each.severity == "error"]
            assert not errors, errors
            self._instances[key] = next(each for signature, each in functions.items() if signature.name == name)
            self.helpers |= {callee: functions[callee] for callee in self._instances[key].summary.callees}
        return self._instances[key]


def polyfill(module: Module, is_lacking: Callable[[Apply], bool] | None = None, has_splits: bool = False) -> None:
    """Only SPIR-V `has_splits`: no other two agree on `frexp` and `modf`, nor on where a second result goes."""
    _Polyfiller(module, is_lacking, has_splits).run_keeping(is_lacking, has_splits)
    for stage in module.stages:
        module.find_helpers(stage)


def stem_of(operation: Operation) -> str:
    """What the polyfills of an operation are called, less their suffix."""
    return _NAMES.get(operation.name) or "".join([word.capitalize() for word in operation.name.split("_")])


class _Polyfiller(ModuleRewriter):
    def __init__(self, module: Module, is_lacking: Callable[[Apply], bool] | None, has_splits: bool) -> None:
        super().__init__(module)
        self._library = module.kept.get(Library, None, Library)
        self._target_lacks = is_lacking
        self._splits = () if has_splits else SPLITS

    def _is_lacking(self, node: Apply) -> bool:
        if node.operation in self._splits or has_other_width(node):
            return True
        return self._target_lacks is not None and self._target_lacks(node)

    def concerns(self, function: Function) -> bool:
        return any(map(self._is_lacking, inventory(function).applications))

    def visit_apply(self, node: Apply) -> Value:
        arguments = [self.value(argument) for argument in node.arguments]
        if self._is_lacking(node):
            if node.operation.family is Family.SUBGROUP:
                arguments += [Apply(U32, each, [], node.span) for each in self._library.lane_queries(node.operation)]
            callee = self._polyfill(node.operation, node.type, [argument.type for argument in arguments])
            return self.module.call(callee, *arguments)
        return Apply(node.type, node.operation, arguments, node.span)

    def visit_call(self, node: tree.Call) -> Value:
        if function := self._library.helpers.get(node.callee):
            callee = self.helper(function, lambda: self._copy(function, function.signature.name))
            return self.module.call(callee, *map(self.value, node.arguments))
        return super().visit_call(node)

    def _copy(self, function: Function, title: str) -> Signature:
        return self.module.add(Function(function.signature.replace(name=title), self.body(function.body)))

    def _polyfill(self, operation: Operation, result: Type, types: Sequence[Type]) -> Signature:
        return self.helper((operation, *types), lambda: self._make(operation, result, types))

    def _make(self, operation: Operation, result: Type, types: Sequence[Type]) -> Signature:
        stem = stem_of(operation)
        subject = result if operation is ops.SELECT else types[0]
        title = stem if operation.domain is None else f"{stem}_{type_word(subject)}"
        name = f"{stem}_{subject.columns if isinstance(subject, Matrix) else subject.scalar}"
        if operation.family is Family.BITS and (bits := scalar_of(subject).bits) != 32:
            name = stem + ("Wide" if bits > 32 else "Narrow")
        elif operation is ops.REMAINDER and scalar_of(subject).is_signed:
            name = f"{stem}Signed"
        if subject.size > 1 and (self._library.defines(name) or operation in _COMPONENTWISE):
            return self._by_components(title, operation, result, types)
        name = next((each for each in (name, f"{stem}{subject.size}") if self._library.defines(each)), stem)
        return self._copy(self._library.instance(name, types, operation.writes), title)

    def _by_components(self, title: str, operation: Operation, result: Type, types: Sequence[Type]) -> Signature:
        assert result.scalar
        parameters = [local(name, type) for name, type in zip("abcd", types)]
        for index in operation.writes:
            parameters[index].root.mode = "out"
        parts = []
        for index in range(result.size):
            scalars = [components(each, [index]) if each.type.size > 1 else each for each in parameters]
            parts.append(self.visit_apply(Apply(result.scalar, operation, scalars, self.module.span)))
        body: list[tree.Statement] = [returning(tree.Construct(result, parts))]
        if operation.writes:
            value = local("result", result)
            stores = [assign(components(value, [index]), each) for index, each in enumerate(parts)]
            body = [declare(value), *stores, returning(value)]
        return self.module.define(title, [each.root for each in parameters], result, body)
