"""The typed tree as text, for `--dump-ir` and for the tests of passes.

It reads like SL, but shows the tree as it is: every operator is in parentheses, and every splat and conversion is
written. Variables and functions that share a name are told apart by `#2`, `#3` and so on.
"""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from typing import Final

from shaderlang.ir import operations as ops
from shaderlang.ir import tree
from shaderlang.ir.attributes import ENTRY, PADDED_SIZE
from shaderlang.ir.evaluate.evaluator import show
from shaderlang.ir.tree import Apply, Body, ByteOffset, Constant, Function, Place, Value, Variable
from shaderlang.ir.types import BOOL, F32, I32, U32, VOID, Array, Enum, Field, Pseudo, Scalar, Struct, Type, innermost
from shaderlang.ir.visitor import Visitor

_INDENT: Final = "    "


def dump(functions: Sequence[Function], notes: Mapping[Variable | Field, str] | None = None) -> str:
    """The functions, after the structs and the variables outside them that they use. `notes` become comments."""
    return _Dumper(notes or {}).text(functions)


class _Names:
    def __init__(self) -> None:
        self._given: dict[object, str] = {}
        self._uses: dict[str, int] = {}

    def of(self, owner: object, name: str) -> str:
        if owner not in self._given:
            uses = self._uses[name] = self._uses.get(name, 0) + 1
            self._given[owner] = name if uses == 1 else f"{name}#{uses}"
        return self._given[owner]

    def copy(self) -> _Names:
        other = _Names()
        other._given, other._uses = dict(self._given), dict(self._uses)
        return other


class _Dumper(Visitor[str, list[str]]):
    def __init__(self, notes: Mapping[Variable | Field, str]) -> None:
        self._notes = notes
        self._variables = _Names()
        self._declarations = _Names()
        self._structs: dict[Struct, list[str]] = {}

    def text(self, functions: Sequence[Function]) -> str:
        outside = {variable: None for function in functions for variable in function.summary.globals}
        paragraphs = [[self._global(variable) for variable in outside]]
        globals_only = self._variables
        for function in functions:
            self._variables = globals_only.copy()
            paragraphs.append(self._function(function))
        return "\n\n".join(["\n".join(lines) for lines in [*self._structs.values(), *paragraphs] if lines]) + "\n"

    def _noted(self, text: str, owner: Variable | Field) -> str:
        return f"{text} /* {self._notes[owner]} */" if owner in self._notes else text

    def _type(self, type: Type) -> str:
        if isinstance(type, Array) and isinstance(innermost(type), Struct):
            element = self._type(type.element)
            return f"array[{element}, {type.length}]" if type.length else f"dyn_array[{element}]"
        if not isinstance(type, Struct):
            return type.name
        name = self._declarations.of(type, type.name)
        if type not in self._structs:
            self._structs[type] = _braced(f"struct {name}", [self._field(field) for field in type.fields])
        return name

    def _field(self, field: Field) -> str:
        size = f"[size({field.attributes[PADDED_SIZE]})] " if PADDED_SIZE in field.attributes else ""
        return self._noted(f"{size}{field.name}: {self._type(field.type)},", field)

    def _typed(self, variable: Variable) -> str:
        return f"{self._variables.of(variable, variable.name)}: {self._type(variable.type)}"

    def _global(self, variable: Variable) -> str:
        access = "" if variable.access == "readwrite" else f" {variable.access}"
        start = "" if variable.initial is None else f" = {self.value(Constant(variable.type, variable.initial))}"
        return self._noted(f"{variable.space}{access} {self._typed(variable)}{start};", variable)

    def _parameter(self, variable: Variable) -> str:
        word = variable.space if variable.space != "function" else variable.mode
        return self._noted(self._typed(variable) if word == "in" else f"{word} {self._typed(variable)}", variable)

    def _function(self, function: Function) -> list[str]:
        signature = function.signature
        parameters = ", ".join([self._parameter(parameter) for parameter in signature.parameters])
        result = "" if signature.result is VOID else f" -> {self._type(signature.result)}"
        entry = f"[entry({signature.attributes[ENTRY]})] " if ENTRY in signature.attributes else ""
        name = self._declarations.of(signature, signature.name)
        return _braced(f"{entry}fn {name}({parameters}){result}", self._body(function.body))

    # Values

    def _called(self, head: str, arguments: Iterable[Value]) -> str:
        return f"{head}({', '.join([self.value(argument) for argument in arguments])})"

    def _step(self, step: tree.PathStep) -> str:
        if isinstance(step, tree.Address):
            return f"[{self._type(step.type)} at {self.value(step.offset)}]"
        if isinstance(step, ByteOffset):
            return f"[{self._type(step.type)} at byte {self.value(step.offset)}]"
        return f".{step.name}" if isinstance(step, Field) else f"[{self.value(step)}]"

    def visit_constant(self, node: Constant) -> str:
        type = node.type
        if isinstance(type, Pseudo):
            return repr(node.data)
        text = show(type, node.data)
        if type in (BOOL, I32, F32) or isinstance(type, Enum):
            return text
        if isinstance(type, Scalar):
            return f"{text}u" if type is U32 else f"{type}({text})"
        return self._type(type) + text[text.index("(") :]

    def visit_undefined(self, node: tree.Undefined) -> str:
        return "undefined"

    def visit_place(self, node: Place) -> str:
        path = "".join([self._step(step) for step in node.path])
        return self._variables.of(node.root, node.root.name) + path + _letters(node.swizzle or ())

    def visit_apply(self, node: Apply) -> str:
        name = node.operation.name
        if not name[0].isalpha() and len(node.arguments) == 2:
            return f"({self.value(node.arguments[0])} {name} {self.value(node.arguments[1])})"
        is_told_by_result = node.operation in (ops.BITCAST, ops.DIAGONAL, ops.RESIZE)
        arguments = [self.value(argument) for argument in node.arguments]
        for index, parameter in enumerate(node.operation.prototype.parameters, node.operation.is_method):
            if parameter.mode != "in":
                arguments[index] = f"{parameter.mode} {arguments[index]}"
        return f"{name}{f'[{node.type}]' * is_told_by_result}({', '.join(arguments)})"

    def visit_construct(self, node: tree.Construct) -> str:
        text = self._called(self._type(node.type), node.arguments)
        return f"{text} /* in the order {', '.join(map(str, node.order))} */" if node.order else text

    def visit_extract(self, node: tree.Extract) -> str:
        return self.value(node.base) + self._step(node.step)

    def visit_swizzle(self, node: tree.Swizzle) -> str:
        return self.value(node.base) + _letters(node.components)

    def visit_convert(self, node: tree.Convert) -> str:
        return self._called(f"convert[{node.type}]", [node.operand])

    def visit_conditional(self, node: tree.Conditional) -> str:
        return f"({self.value(node.condition)} ? {self.value(node.then)} : {self.value(node.otherwise)})"

    def visit_call(self, node: tree.Call) -> str:
        pairs = zip(node.callee.parameters, node.arguments)
        arguments = [self.value(it) if each.mode == "in" else f"{each.mode} {self.value(it)}" for each, it in pairs]
        return f"{self._declarations.of(node.callee, node.callee.name)}({', '.join(arguments)})"

    # Statements

    def _body(self, statements: Body) -> list[str]:
        return [line for statement in statements for line in self.statement(statement)]

    def visit_declare(self, node: tree.Declare) -> list[str]:
        value = self.value(node.value)
        return [f"let {'readonly ' * node.is_immutable}{self._typed(node.variable)} = {value};"]

    def visit_assign(self, node: tree.Assign) -> list[str]:
        return [f"{self.value(node.place)} = {self.value(node.value)};"]

    def visit_evaluate(self, node: tree.Evaluate) -> list[str]:
        return [f"{self.value(node.value)};"]

    def visit_if(self, node: tree.If) -> list[str]:
        lines: list[str] = []
        for condition, body in node.arms:
            lines += _braced(f"{'else if' if lines else 'if'} {self.value(condition)}", self._body(body))
        return lines + _braced("else", self._body(node.otherwise)) if node.otherwise else lines

    def visit_switch(self, node: tree.Switch) -> list[str]:
        head = f"switch {self.value(node.selector)}"
        lines: list[str] = []
        for labels, body in node.cases:
            lines += _braced(f"case {', '.join(map(str, labels))}:", self._body(body))
        return _braced(head, lines + _braced("default:", self._body(node.default)))

    def visit_loop(self, node: tree.Loop) -> list[str]:
        words = [f"[unroll({node.unroll})] loop" if node.unroll else "loop"]
        if node.is_retry:
            words.insert(0, "[retry]")
        if node.start:
            words.append(f"start {self.visit_declare(node.start)[0].removesuffix(';')}")
        if node.condition:
            words.append(f"while {self.value(node.condition)}")
        if node.step:
            words.append(f"step {self.visit_assign(node.step)[0].removesuffix(';')}")
        return _braced(" ".join(words), self._body(node.body))

    def visit_block(self, node: tree.Block) -> list[str]:
        return _braced("", self._body(node.body))

    def visit_return(self, node: tree.Return) -> list[str]:
        return [f"return {self.value(node.value)};" if node.value else "return;"]

    def visit_jump(self, node: tree.Jump) -> list[str]:
        return [f"{node.keyword};"]


def _braced(head: str, lines: Sequence[str]) -> list[str]:
    return [f"{head} {{".lstrip(), *[_INDENT + line for line in lines], "}"]


def _letters(components: Sequence[int]) -> str:
    return "." + "".join(["xyzw"[index] for index in components]) if components else ""
