"""The ways to walk the typed tree."""

from __future__ import annotations

from abc import ABC, abstractmethod
from typing import Generic, TypeVar

from shaderlang.ir import tree
from shaderlang.ir.tree import Body, Statement, Value

R = TypeVar("R")


class ValueVisitor(ABC, Generic[R]):
    def value(self, node: Value) -> R:
        result: R = getattr(self, node.kind)(node)
        return result

    @abstractmethod
    def constant(self, node: tree.Constant) -> R: ...
    @abstractmethod
    def load(self, node: tree.Place) -> R: ...
    @abstractmethod
    def operation(self, node: tree.Operation) -> R: ...
    @abstractmethod
    def construct(self, node: tree.Construct) -> R: ...
    @abstractmethod
    def extract(self, node: tree.Extract) -> R: ...
    @abstractmethod
    def swizzle(self, node: tree.Swizzle) -> R: ...
    @abstractmethod
    def convert(self, node: tree.Convert) -> R: ...
    @abstractmethod
    def conditional(self, node: tree.Conditional) -> R: ...
    @abstractmethod
    def call(self, node: tree.Call) -> R: ...


class StatementVisitor(ABC, Generic[R]):
    def statement(self, node: Statement) -> R:
        result: R = getattr(self, node.kind)(node)
        return result

    @abstractmethod
    def declare(self, node: tree.Declare) -> R: ...
    @abstractmethod
    def assign(self, node: tree.Assign) -> R: ...
    @abstractmethod
    def evaluate(self, node: tree.Evaluate) -> R: ...
    @abstractmethod
    def branch(self, node: tree.If) -> R: ...
    @abstractmethod
    def switch(self, node: tree.Switch) -> R: ...
    @abstractmethod
    def loop(self, node: tree.Loop) -> R: ...
    @abstractmethod
    def block(self, node: tree.Block) -> R: ...
    @abstractmethod
    def leave(self, node: tree.Return) -> R: ...
    @abstractmethod
    def jump(self, node: tree.Jump) -> R: ...


class Traverser(ValueVisitor[None], StatementVisitor[None]):
    """Visits everything in the order of evaluation. Override the nodes that matter."""

    def body(self, statements: Body) -> None:
        for statement in statements:
            self.statement(statement)

    def indices(self, node: tree.Place) -> None:
        for step in node.path:
            if isinstance(step, Value):
                self.value(step)

    def constant(self, node: tree.Constant) -> None:
        pass

    def load(self, node: tree.Place) -> None:
        self.indices(node)

    def operation(self, node: tree.Operation) -> None:
        for argument in node.arguments:
            self.value(argument)

    def construct(self, node: tree.Construct) -> None:
        for index in node.order or range(len(node.arguments)):
            self.value(node.arguments[index])

    def extract(self, node: tree.Extract) -> None:
        self.value(node.base)
        if isinstance(node.step, Value):
            self.value(node.step)

    def swizzle(self, node: tree.Swizzle) -> None:
        self.value(node.base)

    def convert(self, node: tree.Convert) -> None:
        self.value(node.operand)

    def conditional(self, node: tree.Conditional) -> None:
        self.value(node.condition)
        self.value(node.then)
        self.value(node.otherwise)

    def call(self, node: tree.Call) -> None:
        for argument in node.arguments:
            self.value(argument)

    def declare(self, node: tree.Declare) -> None:
        self.value(node.value)

    def assign(self, node: tree.Assign) -> None:
        self.value(node.place)
        self.value(node.value)

    def evaluate(self, node: tree.Evaluate) -> None:
        self.value(node.value)

    def branch(self, node: tree.If) -> None:
        for condition, body in node.arms:
            self.value(condition)
            self.body(body)
        self.body(node.otherwise)

    def switch(self, node: tree.Switch) -> None:
        self.value(node.selector)
        for _, body in node.cases:
            self.body(body)
        self.body(node.default)

    def loop(self, node: tree.Loop) -> None:
        if node.condition:
            self.value(node.condition)
        self.body(node.body)
        if node.step:
            self.statement(node.step)

    def block(self, node: tree.Block) -> None:
        self.body(node.body)

    def leave(self, node: tree.Return) -> None:
        if node.value:
            self.value(node.value)

    def jump(self, node: tree.Jump) -> None:
        pass
