"""Call a function written in SL for each operation that a target lacks, or defines otherwise.

    a % b  ->  FlooredMod_i32(a, b)

The functions are in `polyfills.sl`. `Name_f32` serves that scalar and, component by component, its vectors; `Name_3`
serves matrices of that many columns; `Name` serves all else. They may use operations that need polyfills in turn.
"""

from __future__ import annotations

import os
import re
from collections.abc import Callable, Sequence

from shaderlang.check.loading import Load, ModuleCache
from shaderlang.check.program import check_program
from shaderlang.check.queries import Memo, Session
from shaderlang.ir import tree
from shaderlang.ir.intrinsics import OPERATIONS
from shaderlang.ir.tree import Constant, Function, Operation, Signature, Value
from shaderlang.ir.types import Matrix, Type
from shaderlang.passes.building import assign, components, declare, local, returning, type_word
from shaderlang.passes.module import Module, Pass
from shaderlang.records import changed
from shaderlang.source import Span

_NAMES = {"%": "FlooredMod", "isnan": "IsNan", "isinf": "IsInf"}
#: Every target has these for scalars.
_COMPONENTWISE = ("select",)


class Library:
    """Checks each polyfill when it is first asked for with some types."""

    def __init__(self) -> None:
        self._modules = ModuleCache()
        self._memo = Memo()
        self._instances: dict[tuple[object, ...], Function] = {}
        self._text = ""

    @property
    def text(self) -> str:
        if not self._text:
            with open(os.path.join(os.path.dirname(__file__), "polyfills.sl"), encoding="utf-8") as file:
                self._text = file.read()
        return self._text

    def defines(self, name: str) -> bool:
        return re.search(rf"\bfn {name}\b", self.text) is not None

    def instance(self, name: str, types: Sequence[Type], written: int | None) -> Function:
        key = (name, *types)
        if key not in self._instances:
            parameters = ", ".join(f"p{index}: {type}" for index, type in enumerate(types))
            arguments = ", ".join(f"{'out ' * (index == written)}p{index}" for index in range(len(types)))
            use = f"import {name} from Polyfills; fn Use({parameters}) {{ {name}({arguments}); }}"
            load = Load(self._modules, (), {"Polyfills.sl": self.text}.get)
            root = load.root("use.sl", use)
            session = Session(self._memo, {}, Span(root.file.source, 0, 0))
            functions = check_program(session, root).functions
            errors = [each for each in session.collected() if each.severity == "error"]
            assert not errors, errors
            self._instances[key] = next(each for signature, each in functions.items() if signature.name == name)
        return self._instances[key]


def polyfill(module: Module, library: Library, is_lacking: Callable[[Operation], bool]) -> None:
    _Polyfiller(module, library, is_lacking).run()


def has_safe_bit_field(node: Operation) -> bool:
    """False for a field of bits that may go past bit 32, which most targets leave undefined."""
    if node.name not in ("extract_bits", "insert_bits"):
        return True
    offset, count = node.arguments[-2:]
    return isinstance(offset, Constant) and isinstance(count, Constant) and offset.data + count.data <= 32


class _Polyfiller(Pass):
    def __init__(self, module: Module, library: Library, is_lacking: Callable[[Operation], bool]) -> None:
        super().__init__(module)
        self._library = library
        self._is_lacking = is_lacking

    def operation(self, node: Operation) -> Value:
        arguments = [self.value(argument) for argument in node.arguments]
        # No two targets agree on these, nor on where their second result may go.
        if node.name in ("frexp", "modf") or self._is_lacking(node):
            callee = self._polyfill(node.name, node.type, [argument.type for argument in arguments])
            return self.module.call(callee, *arguments)
        return Operation(node.type, node.name, arguments, node.span)

    def _polyfill(self, operation: str, result: Type, types: Sequence[Type]) -> Signature:
        return self.helper((operation, *types), lambda: self._make(operation, result, types))

    def _make(self, operation: str, result: Type, types: Sequence[Type]) -> Signature:
        stem = _NAMES.get(operation) or "".join([word.capitalize() for word in operation.split("_")])
        subject = result if operation == "select" else types[0]
        title = stem if "pack_" in operation else f"{stem}_{type_word(subject)}"
        name = f"{stem}_{subject.columns if isinstance(subject, Matrix) else subject.scalar}"
        if subject.size > 1 and (self._library.defines(name) or operation in _COMPONENTWISE):
            return self._by_components(title, operation, result, types)
        name = name if self._library.defines(name) else stem
        function = self._library.instance(name, types, OPERATIONS[operation].writes)
        return self.module.add(Function(changed(function.signature, name=title), self.body(function.body)))

    def _by_components(self, title: str, operation: str, result: Type, types: Sequence[Type]) -> Signature:
        assert result.scalar
        parameters = [local(name, type) for name, type in zip("abcd", types)]
        if written := OPERATIONS[operation].writes:
            parameters[written].root.mode = "out"
        parts = []
        for index in range(result.size):
            scalars = [components(each, [index]) if each.type.size > 1 else each for each in parameters]
            parts.append(self.operation(Operation(result.scalar, operation, scalars, self.module.span)))
        body: list[tree.Statement] = [returning(tree.Construct(result, parts))]
        if written:
            value = local("result", result)
            stores = [assign(components(value, [index]), each) for index, each in enumerate(parts)]
            body = [declare(value), *stores, returning(value)]
        return self.module.define(title, [each.root for each in parameters], result, body)
