"""The half of the shared printer that lays out statements, functions and the file."""

from __future__ import annotations

from abc import abstractmethod
from collections.abc import Hashable, Iterator, Mapping, Sequence
from contextlib import contextmanager, nullcontext
from typing import ClassVar

from shaderlang.ir import operations as ops
from shaderlang.ir import tree
from shaderlang.ir.analysis.completion import can_complete
from shaderlang.ir.analysis.specialization import options_in
from shaderlang.ir.attributes import PRECISE, WORKGROUP_EXTENTS
from shaderlang.ir.features import Feature
from shaderlang.ir.tree import Apply, Body, Constant, Function, Place, Signature, Value, Variable
from shaderlang.ir.types import VOID, Field, SpecializedArray, Struct, innermost, is_integer
from shaderlang.link.program import EntryPoint
from shaderlang.passes.module import LoweredStage, Module
from shaderlang.targets.text.binding_map import BindingMap
from shaderlang.targets.text.expressions import ARITHMETIC, ExpressionPrinter, macro_of, plain
from shaderlang.targets.text.lines import Lines, braced, laid_out, line
from shaderlang.targets.text.syntax import Code, Piece, compose, listed, spaced

_COMPOUND = (*ARITHMETIC, "&", "|", "^", "<<", ">>")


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
    #: What stands before a loop that repeats an atomic operation.
    retry_hint: ClassVar[str] = ""
    #: For each operation that is spelled as whole lines, their templates.
    statements: ClassVar[Mapping[str, Sequence[str]]] = {}
    discard: ClassVar[str] = "discard;"
    #: Whether the counter of a `for` is still in scope after it.
    leaks_counters: ClassVar[bool] = False

    def __init__(self, module: Module, bindings: BindingMap, version: Hashable = None) -> None:
        super().__init__(module, bindings, version)
        self.functions = module.reached()
        self.globals = module.globals()
        self.operations = module.operations()
        #: By the functions that the pipeline calls.
        self.stages = {each: it for it in module.stages for each in (it.signature, it.patch_function) if each}
        #: The specialisation constants that give the size of a workgroup or of an array.
        self.sizing_constants: dict[Variable, None] = {}
        for entry in [stage.entry for stage in module.stages]:
            if Feature.SPECIALIZED_SIZES in (uses := bindings.uses(entry)).features:
                extents = [type.extent for type in uses.types if isinstance(type, SpecializedArray)]
                extents += entry.attributes.get(WORKGROUP_EXTENTS) or ()
                self.sizing_constants |= dict.fromkeys([each for extent in extents for each in options_in(extent)])
        self._lines: Lines = []
        self._depth = 0
        #: How many scopes the function has had so far.
        self._scopes = 0

    # The file

    @abstractmethod
    def header(self) -> Lines:
        """The first lines. It is asked for last."""

    @abstractmethod
    def global_declaration(self, variable: Variable) -> Lines: ...

    @abstractmethod
    def entry_head(self, stage: LoweredStage, signature: Signature) -> list[Code]:
        """The lines before the body, the last of which is the function's own head."""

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
            if stage and signature is stage.signature:
                self.names[signature] = self.entry_name(stage)
            else:
                self.names[signature] = self.namer.claim(signature.name)
        declarations = [lines for each in self.declared_globals() if (lines := self.global_declaration(each))]
        functions = [self.function(function) for function in self.functions]
        sections = [self.header(), *_paragraphs(self.definitions), *_paragraphs(declarations), *functions]
        return "\n".join([each for section in sections if section for each in [*section, ""]])

    def struct_definition(self, struct: Struct, name: str) -> Lines:
        return braced(Code(f"struct {name}"), self.members(struct) or [Code("int unused;")])

    def members(self, struct: Struct) -> list[Code]:
        return [compose("{0};", self.field(field)) for field in struct.fields]

    def field(self, field: Field) -> Code:
        return self.declarator(field.type, self.name(field))

    # Functions

    def function(self, function: Function) -> Lines:
        signature, self.locals = function.signature, {}
        self.namer.open_scope()
        for parameter in signature.parameters:
            if parameter.space == "function":
                self.name_local(parameter)
        if stage := self.stages.get(signature):
            *attributes, head = self.entry_head(stage, signature)
            prologue = [laid_out(each, 1) for each in self.entry_prologue(stage)]
            opening = [*map(laid_out, attributes), line("{0} {{", head), *prologue]
        else:
            opening = self.replay.kept(Printer._opening, signature)
        body = self.replay.kept(Printer._body_lines, function)
        self.namer.close_scope()
        return [*opening, *body, "}"]

    def _opening(self, signature: Signature) -> Lines:
        return [line("{0} {{", self.function_head(signature))]

    def _body_lines(self, function: Function) -> Lines:
        self._lines, self._depth, self._scopes, body = [], 1, 0, function.body
        ends_idly = body and isinstance(body[-1], tree.Return) and body[-1].value is None
        self.body(body[:-1] if ends_idly else body)
        return self._lines

    def workgroup_size(self, entry: EntryPoint) -> list[Piece]:
        """Empty for a stage without workgroups."""
        extents = entry.workgroup_extents if entry.stage.has_workgroup else ()
        if WORKGROUP_EXTENTS in entry.attributes:
            return [self.extent(each) for each in extents]
        return [each.data for each in extents if isinstance(each, Constant)]

    def entry_prologue(self, stage: LoweredStage) -> list[Code]:
        return []

    def function_head(self, signature: Signature) -> Code:
        return self.declared_function(signature, [self.parameter(each) for each in signature.parameters])

    def declared_function(self, signature: Signature, parameters: Sequence[Code]) -> Code:
        result = "void" if signature.result is VOID else self.type(signature.result)
        return compose("{0} {1}({2})", result, self.name(signature), listed(parameters))

    def parameter(self, variable: Variable) -> Code:
        declarator = self.declarator(variable.type, self.name(variable))
        return declarator if variable.mode == "in" else compose("{0} {1}", variable.mode, declarator)

    def name_local(self, variable: Variable) -> str:
        self.type(innermost(variable.type))  # A struct has the first claim to its name.
        return self.name(variable)

    @contextmanager
    def _scope(self) -> Iterator[None]:
        """Its number makes each scope a question of its own."""
        number = self._scopes = self._scopes + 1
        self.replay.ask(Printer._open_scope, number)
        yield
        self.replay.ask(Printer._close_scope, number)

    def _open_scope(self, number: int) -> None:
        self.namer.open_scope()

    def _close_scope(self, number: int) -> None:
        self.namer.close_scope()

    # Statements

    def line(self, template: str, *pieces: Piece) -> None:
        self._lines.append(laid_out(compose(template, *pieces), self._depth))

    @contextmanager
    def braces(self, head: str, *pieces: Piece, continues: bool = False) -> Iterator[None]:
        """A scope after the template `head`. One that `continues` starts on the line where the one before it ends."""
        if continues:
            self._lines.pop()
            head = "}} " + head
        self.line(head + " {{", *pieces)
        self._depth += 1
        with self._scope():
            yield
        self._depth -= 1
        self.line("}}")

    def body(self, statements: Body) -> None:
        for statement in statements:
            self.statement(statement)

    def initializer(self, value: Value) -> Code:
        return self.value(value)

    def declaration(self, node: tree.Declare) -> Code:
        start = None if isinstance(node.value, tree.Undefined) else self.initializer(node.value)
        declarator = self.qualified(node.variable, self.declarator(node.variable.type, self.name_local(node.variable)))
        return compose("{0} = {1}", declarator, start) if start else declarator

    def qualified(self, variable: Variable, declarator: Code) -> Code:
        """The declarator of a local or private variable, after the words for its precision."""
        return spaced("precise", declarator) if PRECISE in variable.attributes else declarator

    def visit_declare(self, node: tree.Declare) -> None:
        self.line("{0};", self.declaration(node))

    def visit_evaluate(self, node: tree.Evaluate) -> None:
        value = node.value
        if isinstance(value, Apply) and value.operation.name in self.statements:
            arguments = self.values(value.arguments)
            for template in self.statements[value.operation.name]:
                self.line(template, *arguments)
        else:
            self.line("{0};", self.value(value))

    def assignment(self, node: tree.Assign) -> Code:
        place, value = self.visit_place(node.place), node.value
        if not isinstance(value, Apply) or not self._updates(node.place, value):
            return compose("{0} = {1}", place, self.value(value))
        operator, operand = value.operation.name, self.operands(value)[1]
        is_one = is_integer(value.type) and isinstance(operand, Constant) and operand.data == 1
        if is_one and value.operation in (ops.ADD, ops.SUBTRACT):
            return compose("{0:p}{1}", place, operator * 2)
        return compose("{0} {1}= {2}", place, operator, self.value(operand))

    def _updates(self, place: Place, node: Apply) -> bool:
        """Whether assigning an operation to a place is a compound assignment."""
        return node.operation.name in _COMPOUND and is_same(place, node.arguments[0]) and self.has_compound(node)

    def has_compound(self, node: Apply) -> bool:
        return node.type.size > 0

    def visit_assign(self, node: tree.Assign) -> None:
        self.line("{0};", self.assignment(node))

    def condition_head(self, value: Value) -> Code:
        return compose("if ({0})", self.value(value))

    def visit_if(self, node: tree.If) -> None:
        for index, (condition, body) in enumerate(node.arms):
            with self.braces("else {0}" if index else "{0}", self.condition_head(condition), continues=index > 0):
                self.body(body)
        if node.otherwise:
            with self.braces("else", continues=True):
                self.body(node.otherwise)

    def visit_switch(self, node: tree.Switch) -> None:
        with self.braces("switch ({0})", self.value(node.selector)):
            for numbers, body in [*node.cases, ((), node.default)]:
                self.case(self.values([Constant(node.selector.type, number) for number in numbers]), body)

    def case(self, labels: Sequence[Code], body: Body) -> None:
        for label in labels[:-1]:
            self.line("case {0}:", label)
        with self.braces("case {0}:" if labels else "default:", *labels[-1:]):
            self.body(body)
            if can_complete(body):
                self.line("break;")

    def visit_loop(self, node: tree.Loop) -> None:
        with nullcontext() if self.leaks_counters else self._scope():
            hint = self.retry_hint if node.is_retry else self.unroll_hints.get(node.unroll or "", "")
            head = self._loop_head(node)
            if hint.startswith("#"):  # A directive takes a line of its own.
                self.line("{0}", hint)
            else:
                head = spaced(hint, head)
            if node.is_retry and not node.body:
                self.line("{0} {{}}", head)
            else:
                with self.braces("{0}", head):
                    self.body(node.body)

    def _loop_head(self, node: tree.Loop) -> Code:
        start = self.declaration(node.start) if node.start else ""
        condition = self.value(node.condition) if node.condition else None
        if not node.step:
            return compose("while ({0})", condition or "true")
        template = "for ({0}; {1}; {2})" if condition else "for ({0};; {2})"
        return compose(template, start, condition or "", self.assignment(node.step))

    def visit_block(self, node: tree.Block) -> None:
        """Names never hide each other, so a block needs no braces."""
        self.body(node.body)

    def visit_return(self, node: tree.Return) -> None:
        if node.value:
            self.line("return {0};", self.value(node.value))
        else:
            self.line("return;")

    def visit_jump(self, node: tree.Jump) -> None:
        self.line(self.discard if node.keyword == "discard" else f"{node.keyword};")


def macro_default(printer: Printer, constant: Variable) -> Lines:
    macro, default = macro_of(constant), printer.value(Constant(plain(constant.type), constant.initial))
    return [f"#ifndef {macro}", f"#define {macro} {default}", "#endif"]


def overridable(printer: Printer, variable: Variable, qualifiers: str) -> Lines:
    """A specialisation constant, in a language that only has macros to set it with.

    The header has the `macro_default` of each of the `sizing_constants`.
    """
    declarator = spaced(qualifiers, printer.declarator(variable.type, printer.name(variable)))
    default = [] if variable in printer.sizing_constants else macro_default(printer, variable)
    return [*default, line("{0} = {1};", declarator, macro_of(variable))]


def _paragraphs(items: Sequence[Lines]) -> Iterator[Lines]:
    """Single lines stay together; anything longer stands apart."""
    run: Lines = []
    for item in items:
        if len(item) > 1:
            yield run
            yield item
            run = []
        else:
            run += item
    yield run
