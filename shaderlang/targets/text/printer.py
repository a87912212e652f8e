"""The half of the shared printer that lays out statements, functions and the file."""

from __future__ import annotations

from abc import abstractmethod
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, nullcontext
from typing import ClassVar

from shaderlang.ir import operations as ops
from shaderlang.ir import tree
from shaderlang.ir.analysis.completion import can_complete
from shaderlang.ir.attributes import CONSTANT_ID
from shaderlang.ir.tree import Apply, Body, Constant, Function, Place, Signature, Value, Variable
from shaderlang.ir.types import VOID, Field, Struct, innermost, is_integer
from shaderlang.passes.module import LoweredStage, Module
from shaderlang.targets.text.binding_map import BindingMap
from shaderlang.targets.text.expressions import ARITHMETIC, ExpressionPrinter, plain
from shaderlang.targets.text.syntax import Code, listed, wrapped

INDENT = "    "
_COMPOUND = (*ARITHMETIC, "&", "|", "^", "<<", ">>")


def braced(head: str, lines: Iterable[str], tail: str = ";") -> str:
    return "\n".join([f"{head} {{", *[INDENT + line for line in lines], f"}}{tail}"])


def is_same(first: tree.PathStep, second: tree.PathStep) -> bool:
    """Whether two places, or two of their steps, are plainly the same."""
    if isinstance(first, Place) and isinstance(second, Place):
        is_alike = (first.root, first.swizzle, len(first.path)) == (second.root, second.swizzle, len(second.path))
        return is_alike and all(map(is_same, first.path, second.path))
    if isinstance(first, Constant) and isinstance(second, Constant):
        return bool(first.data == second.data)
    return first is second and isinstance(first, Field)


class Printer(ExpressionPrinter):
    #: What stands before a loop for each word of `[unroll]`.
    unroll_hints: ClassVar[Mapping[str, str]] = {}
    discard: ClassVar[str] = "discard;"
    forever: ClassVar[str] = "while (true)"
    #: Whether the counter of a `for` is still in scope after it.
    leaks_counters: ClassVar[bool] = False

    def __init__(self, module: Module, bindings: BindingMap) -> None:
        super().__init__(module, bindings)
        self.functions = module.reached()
        self.globals = module.globals()
        self.operations = {each for function in self.functions for each in function.summary.operations}
        self.stages = {stage.signature: stage for stage in module.stages}
        self._lines: list[str] = []
        self._depth = 0

    # The file

    @abstractmethod
    def header(self) -> list[str]:
        """The first lines. It is asked for last."""

    @abstractmethod
    def global_declaration(self, variable: Variable) -> str | None: ...

    @abstractmethod
    def entry_head(self, stage: LoweredStage) -> str: ...

    def entry_name(self, stage: LoweredStage) -> str:
        return self.bindings.entry_names[stage.entry]

    def declared_globals(self) -> list[Variable]:
        """Resources in the order of their bindings, then the rest."""
        ranks = {resource.variable: rank for rank, resource in enumerate(self.bindings.resources)}
        for image, sampler in self.bindings.samplers.items():
            ranks[sampler] = ranks[image]
        own = {each: ranks.get(each.resource, len(ranks)) for each in self.globals}
        return sorted(own, key=own.__getitem__)

    def text(self) -> str:
        for function in self.functions:
            signature, stage = function.signature, self.stages.get(function.signature)
            self.names[signature] = self.entry_name(stage) if stage else self.namer.claim(signature.name)
        declarations = [line for each in self.declared_globals() if (line := self.global_declaration(each))]
        functions = [self.function(function) for function in self.functions]
        sections = [self.header(), *_paragraphs(self.definitions), *_paragraphs(declarations), *functions]
        lines = [line for section in sections if section for each in [*section, ""] for line in each.split("\n")]
        return "\n".join([piece for line in lines for piece in wrapped(line)])

    def struct_definition(self, struct: Struct, name: str) -> str:
        return braced(f"struct {name}", [f"{self.field(field)};" for field in struct.fields] or ["int unused;"])

    def field(self, field: Field) -> str:
        return self.declarator(field.type, self.names[field])

    # Functions

    def function(self, function: Function) -> list[str]:
        self.current, self._lines = function, []
        signature, body = function.signature, function.body
        with self.namer.scope():
            for parameter in signature.parameters:
                if parameter.space == "function":
                    self.name_local(parameter)
            stage = self.stages.get(signature)
            with self.braces(self.entry_head(stage) if stage else self.function_head(signature)):
                if stage:
                    self.entry_prologue(stage)
                ends_idly = body and isinstance(body[-1], tree.Return) and body[-1].value is None
                self.body(body[:-1] if ends_idly else body)
        return self._lines

    def entry_prologue(self, stage: LoweredStage) -> None:
        pass

    def function_head(self, signature: Signature, parameters: Sequence[str] | None = None) -> str:
        parameters = [self.parameter(each) for each in signature.parameters] if parameters is None else parameters
        result = "void" if signature.result is VOID else self.type(signature.result)
        return f"{result} {self.names[signature]}({listed(parameters)})"

    def parameter(self, variable: Variable) -> str:
        mode = "" if variable.mode == "in" else f"{variable.mode} "
        return mode + self.declarator(variable.type, self.name(variable))

    def name_local(self, variable: Variable) -> str:
        self.type(innermost(variable.type))  # A struct has the first claim to its name.
        name = self.names[variable] = self.namer.claim_local(variable.name)
        return name

    # Statements

    def line(self, text: str) -> None:
        self._lines += [INDENT * self._depth + each for each in text.split("\n")]

    @contextmanager
    def braces(self, head: str, continues: bool = False) -> Iterator[None]:
        """A scope. One that `continues` starts on the line where the one before it ends."""
        if continues:
            self._lines[-1] += f" {head} {{"
        else:
            self.line(f"{head} {{")
        self._depth += 1
        with self.namer.scope():
            yield
        self._depth -= 1
        self.line("}")

    def body(self, statements: Body) -> None:
        for statement in statements:
            self.statement(statement)

    def initializer(self, value: Value) -> Code:
        return self.value(value)

    def declaration(self, variable: Variable, value: Value) -> str:
        start = "" if isinstance(value, tree.Undefined) else f" = {self.initializer(value)}"
        return self.declarator(variable.type, self.name_local(variable)) + start

    def visit_declare(self, node: tree.Declare) -> None:
        if not (isinstance(node.value, Apply) and self.as_statements(node.value, node.variable)):
            self.line(f"{self.declaration(node.variable, node.value)};")

    def visit_evaluate(self, node: tree.Evaluate) -> None:
        if not (isinstance(node.value, Apply) and self.as_statements(node.value, None)):
            self.line(f"{self.value(node.value)};")

    def as_statements(self, node: Apply, result: Variable | None) -> bool:
        """Print an operation that is no expression on this target, and declare its result. Says whether it was one."""
        return False

    def assignment(self, node: tree.Assign) -> str:
        place, value = self.visit_place(node.place), node.value
        if isinstance(value, Apply) and value.operation.name in _COMPOUND and is_same(node.place, value.arguments[0]):
            operand = self.operands(value)[1]
            if self.has_compound(value):
                if (
                    value.operation in (ops.ADD, ops.SUBTRACT)
                    and is_integer(value.type)
                    and isinstance(operand, Constant)
                    and operand.data == 1
                ):
                    return f"{place:p}{value.operation.name * 2}"
                return f"{place} {value.operation.name}= {self.value(operand)}"
        return f"{place} = {self.value(value)}"

    def has_compound(self, node: Apply) -> bool:
        return node.type.size > 0

    def visit_assign(self, node: tree.Assign) -> None:
        self.line(f"{self.assignment(node)};")

    def visit_if(self, node: tree.If) -> None:
        for index, (condition, body) in enumerate(node.arms):
            with self.braces(f"{'else if' if index else 'if'} ({self.value(condition)})", continues=index > 0):
                self.body(body)
        if node.otherwise:
            with self.braces("else", continues=True):
                self.body(node.otherwise)

    def visit_switch(self, node: tree.Switch) -> None:
        with self.braces(f"switch ({self.value(node.selector)})"):
            for numbers, body in [*node.cases, ((), node.default)]:
                self.case(self.values([Constant(node.selector.type, number) for number in numbers]), body)

    def case(self, labels: Sequence[Code], body: Body) -> None:
        with self.braces("\n".join([f"case {label}:" for label in labels]) or "default:"):
            self.body(body)
            if can_complete(body):
                self.line("break;")

    def visit_loop(self, node: tree.Loop, start: tree.Declare | None = None) -> None:
        with nullcontext() if self.leaks_counters else self.namer.scope():
            first = self.declaration(start.variable, start.value) if start else ""
            condition = self.value(node.condition).text if node.condition else ""
            if node.step:
                head = f"for ({first};{' ' * bool(condition)}{condition}; {self.assignment(node.step)})"
            else:
                head = f"while ({condition})" if condition else self.forever
            with self.braces(self.unroll_hint(node, start) + head):
                self.body(node.body)

    def unroll_hint(self, node: tree.Loop, start: tree.Declare | None) -> str:
        """Compilers fail on a loop that they are told to unroll and cannot, so only a counted one passes that on."""
        if node.unroll in ("always", "hint"):
            parts = [node.condition, node.step and node.step.value]
            is_counted = start and all(isinstance(it, Apply) and isinstance(it.arguments[-1], Constant) for it in parts)
            if not (start and isinstance(start.value, Constant) and is_counted):
                return ""
            if start.variable in Function(self.current.signature, node.body).summary.written:
                return ""
        return self.unroll_hints.get(node.unroll or "", "")

    def visit_block(self, node: tree.Block) -> None:
        """Names never hide each other, so a block needs no braces. A `for` takes its counter back."""
        before, last = node.body[:-1], node.body[-1] if node.body else None
        counter = last.step.place.root if isinstance(last, tree.Loop) and last.step else None
        start = next((it for it in before if isinstance(it, tree.Declare) and it.variable is counter), None)
        is_movable = start and (isinstance(start.value, Constant) or start is before[-1])
        if isinstance(last, tree.Loop) and start and is_movable and not _is_method(start.value):
            self.body([each for each in before if each is not start])
            self.visit_loop(last, start)
        else:
            self.body(node.body)

    def visit_return(self, node: tree.Return) -> None:
        self.line(f"return {self.value(node.value)};" if node.value else "return;")

    def visit_jump(self, node: tree.Jump) -> None:
        self.line(self.discard if node.keyword == "discard" else f"{node.keyword};")


def overridable(printer: Printer, variable: Variable, qualifiers: str) -> str:
    """A specialisation constant, in a language that only has macros to set it with."""
    macro = f"SL_CONSTANT_{variable.attributes[CONSTANT_ID]}"
    default = printer.value(Constant(plain(variable.type), variable.initial))
    constant = f"{qualifiers} {printer.declarator(variable.type, printer.name(variable))} = {macro};"
    return f"#ifndef {macro}\n#define {macro} {default}\n#endif\n{constant}"


def _is_method(value: Value) -> bool:
    """A target may spell one as statements, which the head of a loop cannot hold."""
    return isinstance(value, Apply) and value.operation.is_method


def _paragraphs(items: Sequence[str]) -> Iterator[list[str]]:
    """Single lines stay together; anything longer stands apart."""
    run: list[str] = []
    for item in items:
        if "\n" in item:
            yield run
            yield [item]
            run = []
        else:
            run.append(item)
    yield run
