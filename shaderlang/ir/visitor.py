"""The ways to walk the typed tree."""

from __future__ import annotations

from abc import ABC, abstractmethod
from typing import Generic, TypeVar

from shaderlang.ir import tree
from shaderlang.ir.tree import Body, Statement, Value
from shaderlang.native import mypyc_attr

V = TypeVar("V")
S = TypeVar("S")


@mypyc_attr(allow_interpreted_subclasses=True)
class Visitor(ABC, Generic[V, S]):
    """Makes a `V` of each value and an `S` of each statement. A subclass that forgets a node cannot be instantiated."""

    def value(self, node: Value) -> V:
        return node.accept(self)

    def statement(self, node: Statement) -> S:
        return node.accept(self)

    @abstractmethod
    def visit_constant(self, node: tree.Constant) -> V: ...
    @abstractmethod
    def visit_undefined(self, node: tree.Undefined) -> V: ...
    @abstractmethod
    def visit_place(self, node: tree.Place) -> V: ...
    @abstractmethod
    def visit_apply(self, node: tree.Apply) -> V: ...
    @abstractmethod
    def visit_construct(self, node: tree.Construct) -> V: ...
    @abstractmethod
    def visit_extract(self, node: tree.Extract) -> V: ...
    @abstractmethod
    def visit_swizzle(self, node: tree.Swizzle) -> V: ...
    @abstractmethod
    def visit_convert(self, node: tree.Convert) -> V: ...
    @abstractmethod
    def visit_conditional(self, node: tree.Conditional) -> V: ...
    @abstractmethod
    def visit_call(self, node: tree.Call) -> V: ...

    @abstractmethod
    def visit_declare(self, node: tree.Declare) -> S: ...
    @abstractmethod
    def visit_assign(self, node: tree.Assign) -> S: ...
    @abstractmethod
    def visit_evaluate(self, node: tree.Evaluate) -> S: ...
    @abstractmethod
    def visit_if(self, node: tree.If) -> S: ...
    @abstractmethod
    def visit_switch(self, node: tree.Switch) -> S: ...
    @abstractmethod
    def visit_loop(self, node: tree.Loop) -> S: ...
    @abstractmethod
    def visit_block(self, node: tree.Block) -> S: ...
    @abstractmethod
    def visit_return(self, node: tree.Return) -> S: ...
    @abstractmethod
    def visit_jump(self, node: tree.Jump) -> S: ...


@mypyc_attr(allow_interpreted_subclasses=True)
class Traverser(Visitor[None, None]):
    """Visits everything in the order of evaluation. Override the nodes that matter."""

    def body(self, statements: Body) -> None:
        for statement in statements:
            self.statement(statement)

    def visit_constant(self, node: tree.Constant) -> None:
        pass

    def visit_undefined(self, node: tree.Undefined) -> None:
        pass

    def visit_place(self, node: tree.Place) -> None:
        for index in node.operands():
            self.value(index)

    def visit_apply(self, node: tree.Apply) -> None:
        for argument in node.arguments:
            self.value(argument)

    def visit_construct(self, node: tree.Construct) -> None:
        for argument in node.operands():
            self.value(argument)

    def visit_extract(self, node: tree.Extract) -> None:
        self.value(node.base)
        if isinstance(node.step, Value):
            self.value(node.step)

    def visit_swizzle(self, node: tree.Swizzle) -> None:
        self.value(node.base)

    def visit_convert(self, node: tree.Convert) -> None:
        self.value(node.operand)

    def visit_conditional(self, node: tree.Conditional) -> None:
        self.value(node.condition)
        self.value(node.then)
        self.value(node.otherwise)

    def visit_call(self, node: tree.Call) -> None:
        for argument in node.arguments:
            self.value(argument)

    def visit_declare(self, node: tree.Declare) -> None:
        self.value(node.value)

    def visit_assign(self, node: tree.Assign) -> None:
        self.value(node.place)
        self.value(node.value)

    def visit_evaluate(self, node: tree.Evaluate) -> None:
        self.value(node.value)

    def visit_if(self, node: tree.If) -> None:
        for condition, body in node.arms:
            self.value(condition)
            self.body(body)
        self.body(node.otherwise)

    def visit_switch(self, node: tree.Switch) -> None:
        self.value(node.selector)
        for _, body in node.cases:
            self.body(body)
        self.body(node.default)

    def visit_loop(self, node: tree.Loop) -> None:
        if node.start:
            self.statement(node.start)
        if node.condition:
            self.value(node.condition)
        self.body(node.body)
        if node.step:
            self.statement(node.step)

    def visit_block(self, node: tree.Block) -> None:
        self.body(node.body)

    def visit_return(self, node: tree.Return) -> None:
        if node.value:
            self.value(node.value)

    def visit_jump(self, node: tree.Jump) -> None:
        pass
