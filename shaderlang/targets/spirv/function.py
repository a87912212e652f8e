"""The SPIR-V visitor of statements and functions."""

from __future__ import annotations

from collections.abc import Callable

from shaderlang.ir import tree
from shaderlang.ir.attribute_values import NO_ATTRIBUTES
from shaderlang.ir.attributes import MEDIUMP, PRECISE
from shaderlang.ir.tree import Body, Function, Variable
from shaderlang.ir.types import RAY_QUERY, VOID, Array, scalar_of
from shaderlang.targets.spirv import handovers
from shaderlang.targets.spirv.environments import DEPRECATES_KILL
from shaderlang.targets.spirv.instructions import Code, Global, Instruction
from shaderlang.targets.spirv.memory import Pointer, is_constant
from shaderlang.targets.spirv.pool import SCALAR_CAPABILITIES, Pool, literal
from shaderlang.targets.spirv.spec import FunctionControl, LoopControl, Op, SelectionControl, StorageClass
from shaderlang.targets.spirv.ssa import Block, Builder, Join, TooManyMoves
from shaderlang.targets.spirv.values import ValueEmitter

_LOOP_CONTROLS = {
    None: LoopControl.MaskNone,
    "always": LoopControl.Unroll,
    "hint": LoopControl.Unroll,
    "never": LoopControl.DontUnroll,
}
#: Drivers do badly with longer arrays as values.
_LONGEST_ARRAY_VALUE = 32
#: How many values SSA form may carry along edges: in any function, and for each of its statements.
_FREE_MOVES, _MOVES_PER_STATEMENT = 256, 8
_ANY_MOVES = 2**60


def emit_function(pool: Pool, function: Function) -> Code:
    return emit_within_bounds(lambda: FunctionEmitter(function, Builder(pool, function.signature.span)))


def emit_within_bounds(make_emitter: Callable[[], FunctionEmitter]) -> Code:
    """N variables that differ on N ways to one block take N * N operands of phis, but only N stores in memory."""
    try:
        return make_emitter().run(writes_to_memory=False)
    except TooManyMoves:
        return make_emitter().run(writes_to_memory=True)


class FunctionEmitter(ValueEmitter):
    def __init__(self, function: Function, builder: Builder) -> None:
        super().__init__(builder)
        self.function = function
        self.summary = function.summary
        written = function.signature.attributes
        self.qualifiers = written if MEDIUMP in written else NO_ATTRIBUTES
        self._targets: dict[str, Join] = {}
        #: The parameters that are copied back, and where to.
        self._returned: list[tuple[Variable, Pointer]] = []
        self._writes_to_memory = False

    def run(self, writes_to_memory: bool) -> Code:
        """With `writes_to_memory`, every variable that is written is kept in memory, and takes no phi."""
        builder, pool, signature = self.builder, self.pool, self.function.signature
        self._writes_to_memory = writes_to_memory
        builder.spare_moves = _ANY_MOVES if writes_to_memory else _FREE_MOVES
        parameters = [self._parameter(parameter) for parameter in signature.parameters]
        self.body(self.function.body)
        if builder.block and signature.result is VOID:
            self.visit_return(tree.Return(builder.span, None))
        elif builder.block:
            builder.end(Op.Unreachable)
        result = pool.type(signature.result)
        type = pool.shared(Op.TypeFunction, None, result, *[parameter.type for parameter in parameters])
        code = builder.finish([result, pool.function(signature), FunctionControl.MaskNone, type], parameters)
        if PRECISE in signature.attributes:
            code.precise = code.results
        return code

    def _parameter(self, variable: Variable) -> Instruction:
        type = self.pool.type(variable.type)
        if variable.mode == "in":
            value = parameter = Instruction(Op.FunctionParameter, type, ())
        else:
            parameter = Instruction(Op.FunctionParameter, self.pool.pointer(StorageClass.Function, type), ())
            pointer = Pointer(parameter, variable.type)
            if self._needs_memory(variable):
                # The caller's copy is ours to work in.
                self.in_memory[variable] = pointer
                return parameter
            self._returned.append((variable, pointer))
            value = self.memory.load(pointer)
        self.builder.name(parameter, variable.name)
        self._bind(variable, value)
        return parameter

    def _needs_memory(self, variable: Variable) -> bool:
        type = variable.type
        if variable in self.summary.indexed or not type.is_plain:
            return True
        is_long = isinstance(type, Array) and type.length > _LONGEST_ARRAY_VALUE
        return (is_long or self._writes_to_memory) and variable in self.summary.written

    def _bind(self, variable: Variable, value: Instruction) -> None:
        if variable.attributes.spans or self.qualifiers.spans:
            value = self.qualified(variable.attributes, variable.type, value)
        if not self._needs_memory(variable):
            self.builder.name(value, variable.name)
            self.builder.define(variable, value)
            return
        if isinstance(value, Global) and variable not in self.summary.written:
            pointer = self.memory.spill(variable.type, value)
        else:
            pointer = self.memory.allocate(variable.type)
            self.memory.store(pointer, value)
        self.builder.name(pointer.base, variable.name)
        self.in_memory[variable] = pointer

    def body(self, statements: Body) -> None:
        self.builder.spare_moves += _MOVES_PER_STATEMENT * len(statements)
        for statement in statements:
            if self.builder.block:
                self.builder.span = statement.span
                self.statement(statement)

    def visit_declare(self, node: tree.Declare) -> None:
        variable, value = node.variable, node.value
        if (isinstance(value, tree.Undefined) or variable.type is RAY_QUERY) and self._needs_memory(variable):
            self.in_memory[variable] = self.memory.allocate(variable.type)
            self.builder.name(self.in_memory[variable].base, variable.name)
            if isinstance(value, tree.Apply):
                handovers.start_query(self, self.in_memory[variable], value)
        elif isinstance(value, tree.Place) and self._is_alias(variable, value):
            self.in_memory[variable] = self.pointer(value)
        else:
            self._bind(variable, self.value(value))

    def _is_alias(self, variable: Variable, source: tree.Place) -> bool:
        """Whether a copy that would need memory always equals its source, which can then be indexed in its place."""
        if variable not in self.summary.indexed or variable in self.summary.written or variable.attributes.spans:
            return False
        # A debugger shows a local only from a variable of its own, and `-g` must take no capability for that one.
        return (
            is_constant(source.root)
            and not self.pool.debug
            and not self.builder.has_narrow(self.pool.type(variable.type))
        )

    def visit_assign(self, node: tree.Assign) -> None:
        if node.place.type is RAY_QUERY and isinstance(node.value, tree.Apply):
            handovers.start_query(self, self.pointer(node.place), node.value)
        else:
            self.write(node.place, self.locate(node.place), self.value(node.value))

    def visit_evaluate(self, node: tree.Evaluate) -> None:
        self.value(node.value)

    def visit_block(self, node: tree.Block) -> None:
        self.body(node.body)

    def visit_if(self, node: tree.If) -> None:
        self.choose(node.arms, node.otherwise or None, self.body)

    def visit_switch(self, node: tree.Switch) -> None:
        builder = self.builder
        selector = self.value(node.selector)
        join, outer = builder.join(), self._targets
        ways = [(Block(), body) for body in [*[body for _, body in node.cases], node.default]]
        labels = [
            word
            for (numbers, _), (block, _) in zip(node.cases, ways)
            for n in numbers
            for word in (*literal(scalar_of(node.selector.type), n), block)
        ]
        builder.effect(Op.SelectionMerge, None, join.block, SelectionControl.MaskNone)
        builder.needing(selector, *SCALAR_CAPABILITIES.get(scalar_of(node.selector.type), ()))
        builder.end(Op.Switch, selector, ways[-1][0], *labels)
        self._targets = outer | {"break": join}
        self.depth += 1
        for block, body in ways:
            builder.rewind(join)
            builder.start(block)
            self.body(body)
            builder.leave_for(join)
        self.depth -= 1
        self._targets = outer
        builder.merge(join)

    def visit_loop(self, node: tree.Loop) -> None:
        builder = self.builder
        before, header, exit = builder.block, Block(), builder.join()
        builder.end(Op.Branch, header)
        builder.start(header)
        phis = {
            variable: builder.add(Op.Phi, value.type, [value, before])
            for variable in self.summary.written_in[node]
            if (value := builder.values.get(variable))
        }
        builder.count_moves(2 * len(phis))
        for variable, phi in phis.items():
            builder.name(phi, variable.name)
            builder.assign(variable, phi)

        self.depth += 1
        next_pass = self._enter_loop(node, header, exit)
        outer, self._targets = self._targets, {"break": exit, "continue": next_pass}
        self.body(node.body)
        builder.leave_for(next_pass)
        self._targets = outer
        self.depth -= 1

        builder.enter(next_pass)
        if node.step and next_pass.arrivals:
            builder.span = node.span
            self.statement(node.step)
        for variable, phi in phis.items():
            phi.operands = [*phi.operands, builder.values[variable] if next_pass.arrivals else phi, builder.block]
        builder.end(Op.Branch, header)
        builder.merge(exit)

    def _enter_loop(self, node: tree.Loop, header: Block, exit: Join) -> Join:
        """Emit the test, and start the body. Gives the join that a `continue` goes to."""
        builder = self.builder
        test, body = Block(), Block()
        builder.start(test)
        condition = self.value(node.condition) if node.condition else None
        next_pass, last = builder.join(), builder.block
        is_simple = last is test
        if is_simple:
            header.code += builder.blocks.pop().code
        builder.block = header
        builder.effect(Op.LoopMerge, None, exit.block, next_pass.block, _LOOP_CONTROLS[node.unroll])
        if not is_simple:
            builder.end(Op.Branch, test)
            builder.block = last
        if condition:
            builder.arrive(exit)
            builder.end(Op.BranchConditional, condition, body, exit.block)
        else:
            builder.end(Op.Branch, body)
        builder.start(body)
        return next_pass

    def visit_return(self, node: tree.Return) -> None:
        value = self.value(node.value) if node.value else None
        if value and node.value and self.qualifiers.spans:
            value = self.qualified(NO_ATTRIBUTES, node.value.type, value)
        self.builder.count_moves(len(self._returned))
        for variable, pointer in self._returned:
            self.memory.store(pointer, self.builder.values[variable])
        self.builder.end(Op.ReturnValue, value) if value else self.builder.end(Op.Return)

    def visit_jump(self, node: tree.Jump) -> None:
        if node.keyword == "discard":
            self.builder.end(Op.TerminateInvocation if self.pool.version >= DEPRECATES_KILL else Op.Kill)
        else:
            self.builder.leave_for(self._targets[node.keyword])
