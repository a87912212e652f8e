"""The base of passes: a walk that builds a new tree."""

from __future__ import annotations

from shaderlang.ir import tree
from shaderlang.ir.tree import Body, Place, Statement, Step, Value
from shaderlang.ir.visitor import Visitor
from shaderlang.native import mypyc_attr


@mypyc_attr(allow_interpreted_subclasses=True)
class Rewriter(Visitor[Value, Body]):
    """Copies everything. Override the nodes that change; a statement may become any number of them."""

    def body(self, statements: Body) -> list[Statement]:
        return [new for statement in statements for new in self.statement(statement)]

    def step(self, step: Step) -> Step:
        return self.value(step) if isinstance(step, Value) else step

    def steps(self, node: Place) -> list[Step]:
        """The rewritten path of a place that is not at a byte offset."""
        return [self.step(step) for step in node.steps()]

    def place(self, node: Place) -> Place:
        """A place that is written, or that a load is of."""
        indices = node.operands()
        return node.with_operands([self.value(index) for index in indices]) if indices else node

    def visit_constant(self, node: tree.Constant) -> Value:
        return node

    def visit_undefined(self, node: tree.Undefined) -> Value:
        return node

    def visit_place(self, node: Place) -> Value:
        return self.place(node)

    def visit_apply(self, node: tree.Apply) -> Value:
        return node.with_arguments([self.value(each) for each in node.arguments])

    def visit_construct(self, node: tree.Construct) -> Value:
        return tree.Construct(node.type, [self.value(each) for each in node.arguments], node.order)

    def visit_extract(self, node: tree.Extract) -> Value:
        return tree.Extract(node.type, self.value(node.base), self.step(node.step), node.span)

    def visit_swizzle(self, node: tree.Swizzle) -> Value:
        return tree.Swizzle(node.type, self.value(node.base), node.components)

    def visit_convert(self, node: tree.Convert) -> Value:
        return tree.Convert(node.type, self.value(node.operand))

    def visit_conditional(self, node: tree.Conditional) -> Value:
        return tree.Conditional(
            node.type, self.value(node.condition), self.value(node.then), self.value(node.otherwise)
        )

    def visit_call(self, node: tree.Call) -> Value:
        arguments = [
            self.place(argument) if isinstance(argument, Place) and parameter.mode != "in" else self.value(argument)
            for parameter, argument in zip(node.callee.parameters, node.arguments)
        ]
        return tree.Call(node.type, node.callee, arguments, node.span)

    def visit_declare(self, node: tree.Declare) -> Body:
        return [tree.Declare(node.span, node.variable, self.value(node.value), node.is_immutable)]

    def visit_assign(self, node: tree.Assign) -> Body:
        return [tree.Assign(node.span, self.place(node.place), self.value(node.value))]

    def visit_evaluate(self, node: tree.Evaluate) -> Body:
        return [tree.Evaluate(node.span, self.value(node.value))]

    def visit_if(self, node: tree.If) -> Body:
        arms = [(self.value(condition), self.body(body)) for condition, body in node.arms]
        return [tree.If(node.span, arms, self.body(node.otherwise))]

    def visit_switch(self, node: tree.Switch) -> Body:
        selector = self.value(node.selector)
        cases = [(labels, self.body(body)) for labels, body in node.cases]
        return [tree.Switch(node.span, selector, cases, self.body(node.default))]

    def visit_loop(self, node: tree.Loop) -> Body:
        start = node.start and tree.Declare(node.start.span, node.start.variable, self.value(node.start.value))
        condition = node.condition and self.value(node.condition)
        body = self.body(node.body)
        step = node.step and tree.Assign(node.step.span, self.place(node.step.place), self.value(node.step.value))
        return [tree.Loop(node.span, condition, body, step, node.unroll, start, node.is_retry)]

    def visit_block(self, node: tree.Block) -> Body:
        return [tree.Block(node.span, self.body(node.body))]

    def visit_return(self, node: tree.Return) -> Body:
        return [tree.Return(node.span, node.value and self.value(node.value))]

    def visit_jump(self, node: tree.Jump) -> Body:
        return [node]
