"""The descriptions within a function: its scopes, its lines, and what each of its variables holds.

The code stays in SSA form, so a `DebugValue` says when a variable takes another value. RenderDoc does not follow
these as they run: it takes the last one that is written before the current instruction, in a scope that is still
open. So a value is stated again wherever that rule would give a stale one, as it would after a block.
"""

from __future__ import annotations

from collections import ChainMap
from collections.abc import Callable, Hashable, Iterator, Sequence
from typing import TypeVar

from shaderlang.ir import tree
from shaderlang.ir.build import NOWHERE
from shaderlang.ir.tree import Body, Function, Value, Variable
from shaderlang.source import Span
from shaderlang.targets.spirv.debug_info.declarations import Declarations, Operand
from shaderlang.targets.spirv.debug_info.survival import Survival
from shaderlang.targets.spirv.function import FunctionEmitter, emit_within_bounds
from shaderlang.targets.spirv.instructions import Code, Global, Instruction, Word
from shaderlang.targets.spirv.pool import Pool
from shaderlang.targets.spirv.spec import DebugInfo, Op
from shaderlang.targets.spirv.ssa import Block, Builder, Join

T = TypeVar("T")

_MERGES = (Op.SelectionMerge, Op.LoopMerge)
_COMPOUND = (tree.If, tree.Switch, tree.Loop, tree.Block)


def emit_function(pool: Pool, declarations: Declarations, function: Function) -> Code:
    return emit_within_bounds(lambda: _Emitter(function, _Builder(pool, declarations, function)))


class _Builder(Builder):
    """Notes the scope and the span of each instruction, and which variables have changed."""

    def __init__(self, pool: Pool, declarations: Declarations, function: Function) -> None:
        super().__init__(pool, function.signature.span)
        self._declarations = declarations
        self._function = self._scope = declarations.function(function.signature)
        self._places: dict[Instruction, tuple[Global, Span]] = {}
        #: Of the open scopes: the description of each variable, and the value that it was last said to have.
        self._locals: ChainMap[Hashable, Global] = ChainMap()
        self._stated: ChainMap[Hashable, Instruction] = ChainMap()
        self._changed: dict[Hashable, None] = {}
        #: Each `DebugValue` and `DebugDeclare`, with what it shows.
        self._notes: dict[Instruction, Instruction] = {}
        definition = DebugInfo.DebugFunctionDefinition, self._function, pool.function(function.signature)
        self.effect(Op.ExtInst, pool.void, *declarations.operands(*definition))

    def add(self, op: int, type: Global | None, operands: Sequence[Word]) -> Instruction:
        instruction = super().add(op, type, operands)
        self._places[instruction] = self._scope, self.span
        return instruction

    def assign(self, variable: Hashable, value: Instruction) -> None:
        super().assign(variable, value)
        self._changed[variable] = None

    def rewind(self, join: Join) -> None:
        self._changed |= dict.fromkeys(self._overwritten[join.depth])
        super().rewind(join)

    def within(self, span: Span, emit: Callable[[], None]) -> None:
        """Emit a lexical block."""
        outer = self._scope, self._locals, self._stated
        self._scope = self._declarations.block(span, self._scope)
        self._locals, self._stated = self._locals.new_child(), self._stated.new_child()
        emit()
        self._changed |= dict.fromkeys(self._stated.maps[0])
        self._scope, self._locals, self._stated = outer

    def declare(self, variable: Variable, memory: Instruction | None, argument: int | None = None) -> None:
        # A variable of the compiler's own has the span of the code that it serves.
        if variable.span.spelling == variable.name:
            described = self._declarations.local(variable, self._scope, argument)
            if memory:
                self._note(DebugInfo.DebugDeclare, described, memory)
            else:
                self._locals[variable] = described

    def state_changes(self) -> None:
        if not self.block:
            return
        for variable in self._changed:
            value = self.values.get(variable)
            if value and variable in self._locals and self._stated.get(variable) is not value:
                self._stated[variable] = value
                self._note(DebugInfo.DebugValue, self._locals[variable], value)
        self._changed.clear()

    def _note(self, instruction: int, local: Global, value: Instruction) -> None:
        operands = self._declarations.operands(instruction, local, value, self._declarations.no_expression)
        self._notes[self.add(Op.ExtInst, self.pool.void, operands)] = value

    def finish(self, header: Sequence[Word], parameters: Sequence[Instruction]) -> Code:
        survival = Survival(self.pool, self._live(), {instruction for instruction, _, _ in self._needs})
        for note, value in self._notes.items():
            if shown := survival.showing(value):
                note.operands = [shown if each is value else each for each in note.operands]
                self._effects.append(note)
        live = self._live()
        for block in self.blocks:
            block.code = list(self._located(block, live))
        code = super().finish(header, parameters)
        code.description = self._function
        return code

    def _located(self, block: Block, live: set[Instruction]) -> Iterator[Instruction]:
        """The live code of a block, with its scopes and lines, which do not carry over from the block before."""
        scope, span, is_open = None, NOWHERE, True
        for instruction in filter(live.__contains__, block.code):
            own_scope, own_span = self._places[instruction]
            if is_open and instruction.op != Op.Phi:
                if own_scope is not scope:
                    yield self._marker(DebugInfo.DebugScope, scope := own_scope)
                # Generated code has no place of its own, and counts as part of the line before it.
                if own_span is not span and own_span is not NOWHERE:
                    yield from self._line(span := own_span)
            is_open = instruction.op not in _MERGES
            yield instruction

    def _line(self, span: Span) -> Iterator[Instruction]:
        """Only the first line of a statement, or a debugger would mark all of an `if`. Drivers read the `OpLine`."""
        source = span.source
        line, first = source.position(span.start)
        last = max(first, min(first + span.end - span.start - 1, len(source.line(line))))
        file = self._declarations.source(source)
        yield self._marker(DebugInfo.DebugLine, file, line, line, first, last)
        _, _, name, _ = file.operands
        self._effects.append(Instruction(Op.Line, None, [name, line, first]))
        yield self._effects[-1]

    def _marker(self, instruction: int, *operands: Operand) -> Instruction:
        self._effects.append(
            Instruction(Op.ExtInst, self.pool.void, self._declarations.operands(instruction, *operands))
        )
        return self._effects[-1]


class _Emitter(FunctionEmitter):
    def __init__(self, function: Function, builder: _Builder) -> None:
        super().__init__(function, builder)
        self._notes = builder
        #: Where the ways through the current statement meet again.
        self._end = builder.span

    def _parameter(self, variable: Variable) -> Instruction:
        parameter = super()._parameter(variable)
        self._declare(variable, self.function.signature.parameters.index(variable) + 1)
        self._notes.state_changes()
        return parameter

    def visit_declare(self, node: tree.Declare) -> None:
        super().visit_declare(node)
        self._declare(node.variable)

    def _declare(self, variable: Variable, argument: int | None = None) -> None:
        memory = self.in_memory.get(variable)
        self._notes.declare(variable, memory.base if memory else None, argument)

    def body(self, statements: Body) -> None:
        emit = super().body
        span = next((each.span for each in statements if each.span is not NOWHERE), None)
        if statements is self.function.body or span is None:
            emit(statements)
        else:
            self._notes.within(span, lambda: emit(statements))

    def statement(self, node: tree.Statement) -> None:
        span, outer = node.span, self._end
        is_compound = isinstance(node, _COMPOUND) and span is not NOWHERE
        self._end = Span(span.source, span.end - 1, span.end) if is_compound else span
        self._notes.state_changes()
        super().statement(node)
        self.builder.span, self._end = self._end, outer
        self._notes.state_changes()

    def choose(self, arms: Sequence[tuple[Value, T]], otherwise: T | None, emit: Callable[[T], object]) -> None:
        condition, _ = arms[0]
        if isinstance(condition, (tree.Apply, tree.Call, tree.Place)):
            self.builder.span = condition.span
        super().choose(arms, otherwise, emit)
        self.builder.span = self._end

    def _enter_loop(self, node: tree.Loop, header: Block, exit: Join) -> Join:
        self._notes.state_changes()
        return super()._enter_loop(node, header, exit)
