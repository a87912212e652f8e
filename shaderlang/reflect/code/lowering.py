"""Lowers functions of the typed tree to the `nodes` of host code, spelling out all that the languages differ in.

    total += Next(inout state) % 3        let before = total;
                                          let cell = state;
                                          let result = Next(&cell);
                                          state = cell;
                                          total = before + FlooredModSigned(result, 3);

Effects become statements, in SL's order. A variable outside functions becomes a cell, which each function that reaches
it takes as a parameter. A `switch` becomes an `if`, and an index is kept in range.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import partial
from itertools import accumulate
from typing import TypeGuard

from shaderlang.ir import tree, types
from shaderlang.ir.analysis.completion import exits_of
from shaderlang.ir.operation import Family
from shaderlang.ir.tree import Signature
from shaderlang.ir.visitor import Visitor
from shaderlang.reflect.code import nodes
from shaderlang.reflect.code.nodes import Assign, Expression, Function, If, Jump, Let, Literal, Statement, Variable
from shaderlang.reflect.code.operations import Operations
from shaderlang.reflect.code.scalars import choose, compare
from shaderlang.reflect.code.sharing import with_copies

#: A value that nests deeper gets a variable. Compilers refuse a few hundred brackets, and readers far fewer.
_MOST_DEPTH = 6
#: Compilers take each `else if` for one more level of nesting. Python runs out of stack at 3,000.
_MOST_ARMS = 64
_TRUE, _FALSE = Literal("bool", True), Literal("bool", False)
#: The value of a call that has none.
_NOTHING = nodes.Zero(nodes.VOID)
#: A value that is not always evaluated, after the statements that it needs.
_Guarded = tuple[list[Statement], Expression]


class Lowered:
    def __init__(self, function: Function, globals: Sequence[tree.Variable]) -> None:
        self.function = function
        #: The variables outside functions that it takes after its own parameters.
        self.globals = globals


class _Target:
    """A place whose indices have been evaluated."""

    def __init__(self, whole: Expression, swizzle: tuple[int, ...] | None) -> None:
        self.whole = whole
        self.swizzle = swizzle


class FunctionLowering(Visitor[Expression, None]):
    def __init__(self, operations: Operations, function: tree.Function, callees: Mapping[Signature, Lowered]) -> None:
        self._operations = operations
        self._scalars = operations.scalars
        self._type = operations.scalars.type
        self._function = function
        self._callees = callees
        self._out: list[Statement] = []
        self._variables: dict[tree.Variable, Variable] = {}
        self._names: Counter[str] = Counter()
        #: How many statements so far may have written a variable of the source in the midst of an expression.
        self._effects = 0
        self._heights = [0]
        #: What a `continue` does, for each loop around, and for each `switch` that has become one.
        self._continues: list[Callable[[], None]] = []
        #: The place of the assignment at hand, which its value may name too.
        self._assigned: dict[tree.Place, _Target] = {}

    def run(self) -> Lowered:
        signature, summary = self._function.signature, self._function.summary
        parameters = []
        for each in signature.parameters:
            parameters.append(self._fresh(each.name, self._type(each.type), each.mode != "in"))
            is_copied = each.mode == "in" and each in summary.written
            self._variables[each] = self._let(each.name, parameters[-1]) if is_copied else parameters[-1]
        reached = [*summary.globals, *[each for callee in self._callees.values() for each in callee.globals]]
        globals = {each: self._fresh(each.name, self._type(each.type), True) for each in dict.fromkeys(reached)}
        self._variables |= globals

        self._body(self._function.body)
        result = self._type(signature.result)
        if result != nodes.VOID and not (self._out and isinstance(self._out[-1], nodes.Return)):
            self._out.append(nodes.Return(nodes.zero(result)))
        body = with_copies(tuple(self._out), [cell for each, cell in globals.items() if each.space != "private"])
        return Lowered(Function(signature.name, (*parameters, *globals.values()), result, body), list(globals))

    def _fresh(self, name: str, type: nodes.Type, is_cell: bool = False) -> Variable:
        self._names[name] += 1
        return Variable(type, name, self._names[name], is_cell)

    def _let(self, name: str, value: Expression, is_cell: bool = False) -> Variable:
        variable = self._fresh(name, value.type, is_cell)
        self._out.append(Let(variable, value))
        return variable

    def _simple(self, value: Expression) -> Expression:
        """The value, as an expression that is cheap to name many times."""
        inner = value
        while isinstance(inner, nodes.Member) or (
            isinstance(inner, nodes.Element) and isinstance(inner.index, Literal)
        ):
            inner = inner.base
        return value if isinstance(inner, (Variable, Literal)) else self._let("t", value)

    @contextmanager
    def _block(self) -> Iterator[list[Statement]]:
        outer, self._out = self._out, []
        yield self._out
        self._out = outer

    # Values

    def value(self, node: tree.Value) -> Expression:
        self._heights.append(0)
        result = node.accept(self)
        height = self._heights.pop() + 1
        if height > _MOST_DEPTH and result.type != nodes.VOID:
            result, height = self._let("t", result), 1
        self._heights[-1] = max(self._heights[-1], height)
        return result

    def _in_order(self, makers: Sequence[Callable[[], Expression]]) -> list[Expression]:
        """Values that are evaluated left to right: one gets a variable if a later one has an effect."""
        values, marks = [], []
        for make in makers:
            values.append(make())
            marks.append((len(self._out), self._effects))
        for index, (position, effects) in reversed(list(enumerate(marks))):
            value = values[index]
            if effects < self._effects and not isinstance(value, (Literal, nodes.Table)):
                values[index] = variable = self._fresh("t", value.type)
                self._out.insert(position, Let(variable, value))
        return values

    def _values(self, operands: Sequence[tree.Value]) -> list[Expression]:
        return self._in_order([partial(self.value, each) for each in operands])

    def _index(self, container: types.Type, step: tree.Value) -> Expression:
        return self._scalars.index(types.scalar_of(step.type), self.value(step), types.indexable(container).length)

    def _target(self, place: tree.Place, is_kept: bool = False) -> _Target:
        """A target that `is_kept` stays the same, whatever is written later."""
        containers = list(accumulate(place.steps(), tree.step_type, initial=place.root.type))
        steps = list(zip(containers, place.steps()))
        indices = self._in_order([partial(self._index, of, step) for of, step in steps if isinstance(step, tree.Value)])
        whole: Expression = self._variables[place.root]
        for container, step in steps:
            if isinstance(step, types.Field):
                whole = nodes.part(whole, step.index)
            else:
                index = indices.pop(0)
                index = self._let("index", index) if is_kept and not isinstance(index, Literal) else index
                whole = nodes.Element(self._type(types.indexable(container).element), whole, index)
        return _Target(whole, place.swizzle)

    def _picked(self, type: types.Type, vector: Expression, components: Sequence[int]) -> Expression:
        if len(components) == 1:
            return nodes.parts(vector)[components[0]]
        parts = nodes.parts(self._simple(vector))
        return nodes.Make(self._type(type), tuple([parts[each] for each in components]))

    def _load(self, type: types.Type, target: _Target) -> Expression:
        return self._picked(type, target.whole, target.swizzle) if target.swizzle else target.whole

    def _store(self, target: _Target, value: Expression) -> None:
        if not target.swizzle:
            self._out.append(Assign(target.whole, value))
            return
        values = nodes.parts(self._let("t", value) if len(target.swizzle) > 1 else value)
        self._out += [Assign(nodes.part(target.whole, index), each) for index, each in zip(target.swizzle, values)]

    def visit_constant(self, node: tree.Constant) -> Expression:
        value = self._scalars.constant(node.type, node.data)
        return nodes.Table(value.type, value) if isinstance(node.type, types.Array) and _is_literal(value) else value

    def visit_undefined(self, node: tree.Undefined) -> Expression:
        return nodes.zero(self._type(node.type))

    def visit_place(self, node: tree.Place) -> Expression:
        return self._load(node.type, self._assigned.get(node) or self._target(node))

    def visit_apply(self, node: tree.Apply) -> Expression:
        operation, operand_types = node.operation, [each.type for each in node.arguments]
        if operation.family is Family.ANNOTATION:
            values = self._values([each for each in node.arguments if each.type is not types.STRING])
            return _NOTHING if node.type is types.VOID else values[0]
        if operation.writes:
            modes = ["out" if index in operation.writes else "in" for index in range(len(node.arguments))]
            splitter = self._operations.splitter(operation, node.type, operand_types)
            return self._call(splitter, node.arguments, modes, [])
        return self._operations.apply(operation, node.type, operand_types, *self._values(node.arguments))

    def visit_construct(self, node: tree.Construct) -> Expression:
        by_index = dict(zip(node.order or range(len(node.arguments)), self._values(node.operands())))
        parts = [by_index[index] for index in range(len(by_index))]
        if isinstance(node.type, types.Vector) and len(parts) < node.type.size:
            is_splat = len(parts) == 1
            simple = [each if isinstance(each.type, str) and not is_splat else self._simple(each) for each in parts]
            parts = [component for each in simple for component in nodes.parts(each)]
            parts *= node.type.size // len(parts)
        return nodes.Make(self._type(node.type), tuple(parts))

    def visit_extract(self, node: tree.Extract) -> Expression:
        if isinstance(node.step, types.Field):
            return nodes.part(self.value(node.base), node.step.index)
        makers = [partial(self.value, node.base), partial(self._index, node.base.type, node.step)]
        return nodes.Element(self._type(node.type), *self._in_order(makers))

    def visit_swizzle(self, node: tree.Swizzle) -> Expression:
        return self._picked(node.type, self.value(node.base), node.components)

    def visit_convert(self, node: tree.Convert) -> Expression:
        return self._operations.convert(node.type, node.operand.type, self.value(node.operand))

    def visit_conditional(self, node: tree.Conditional) -> Expression:
        links = [node]
        while isinstance(links[-1].otherwise, tree.Conditional):
            links.append(links[-1].otherwise)
        tests = [self._guarded(each.condition) for each in links]
        values = [self._guarded(each) for each in [*[link.then for link in links], links[-1].otherwise]]
        if len(links) < _MOST_DEPTH and not any(before for before, _ in [*tests[1:], *values]):
            self._out += tests[0][0]
            result = values[-1][1]
            for link, (_, test), (_, then) in reversed(list(zip(links, tests, values))):
                if link.is_logical:
                    result = compare("&&", test, then) if link.is_and else compare("||", test, result)
                else:
                    result = choose(test, then, result)
            return result
        chosen = self._let("chosen", nodes.zero(self._type(node.type)))
        *bodies, otherwise = [(*before, Assign(chosen, value)) for before, value in values]
        self._branch(tests, bodies, otherwise)
        return chosen

    def _guarded(self, node: tree.Value) -> _Guarded:
        with self._block() as before:
            return before, self.value(node)

    def visit_call(self, node: tree.Call) -> Expression:
        callee = self._callees[node.callee]
        modes = [each.mode for each in node.callee.parameters]
        cells = [self._variables[each] for each in callee.globals]
        return self._call(callee.function, node.arguments, modes, cells)

    def _call(
        self,
        function: Function,
        arguments: Sequence[tree.Value],
        modes: Sequence[str],
        globals: Sequence[Variable],
    ) -> Expression:
        targets: dict[int, _Target] = {}

        def argument(index: int) -> Expression:
            node = arguments[index]
            if modes[index] == "in":
                return self.value(node)
            targets[index] = target = self._target(tree.as_place(node), is_kept=True)
            return self._load(node.type, target) if modes[index] == "inout" else nodes.zero(self._type(node.type))

        values = self._in_order([partial(argument, index) for index in range(len(modes))])
        for index in targets:
            values[index] = self._let(function.parameters[index].name, values[index], is_cell=True)
        call = nodes.call(function, *values, *globals)
        if not targets and not globals:
            return call
        self._effects += 1
        if call.type == nodes.VOID:
            self._out.append(nodes.Evaluate(call))
        result = _NOTHING if call.type == nodes.VOID else self._let("result", call)
        for index, target in targets.items():
            self._store(target, values[index])
        return result

    # Statements

    def _body(self, statements: tree.Body) -> None:
        for statement in statements:
            self.statement(statement)

    def _nested(self, statements: tree.Body) -> nodes.Body:
        with self._block() as body:
            self._body(statements)
        return tuple(body)

    def visit_declare(self, node: tree.Declare) -> None:
        self._variables[node.variable] = self._let(node.variable.name, self.value(node.value))

    def visit_assign(self, node: tree.Assign) -> None:
        target = self._target(node.place, is_kept=True)
        self._assigned = {node.place: target}
        self._store(target, self.value(node.value))
        self._assigned = {}

    def visit_evaluate(self, node: tree.Evaluate) -> None:
        self.value(node.value)

    def visit_if(self, node: tree.If) -> None:
        arms = [(self._guarded(condition), self._nested(body)) for condition, body in node.arms]
        self._branch([test for test, _ in arms], [body for _, body in arms], self._nested(node.otherwise))

    def _branch(self, tests: Sequence[_Guarded], bodies: Sequence[nodes.Body], otherwise: nodes.Body) -> None:
        if len(tests) <= _MOST_ARMS and not any(before for before, _ in tests[1:]):
            self._out += [*tests[0][0], If(tuple(zip([test for _, test in tests], bodies)), otherwise)]
            return
        # The statements of a condition run only if no arm before it has. A flag keeps a long chain from nesting.
        is_open = self._let("is_open", _TRUE)
        closing = Assign(is_open, _FALSE)
        steps = [(*before, If(((test, (closing, *body)),))) for (before, test), body in zip(tests, bodies)]
        self._out += [If(((is_open, step),)) for step in [*steps, otherwise] if step]

    def visit_switch(self, node: tree.Switch) -> None:
        selector = self._simple(self.value(node.selector))
        bodies = [_without_last_break(body) for body in [*[body for _, body in node.cases], node.default]]
        tests: list[_Guarded] = [([], _is_among(selector, labels)) for labels, _ in node.cases]

        def branches() -> list[Statement]:
            *cases, default = map(self._nested, bodies)
            if not cases:
                return list(default)
            with self._block() as chain:
                self._branch(tests, cases, default)
            return chain

        exits = set[str]().union(*map(exits_of, bodies))
        if "break" not in exits:
            self._out += branches()
            return
        # A loop that runs once gives `break` its target, and so stands in the way of `continue`.
        goes_on = self._let("goes_on", _FALSE) if "continue" in exits else _FALSE
        self._continues.append(lambda: self._out.extend([Assign(goes_on, _TRUE), Jump("break")]))
        self._out.append(nodes.Loop((*branches(), Jump("break"))))
        self._continues.pop()
        if "continue" in exits:
            self._out.append(If(((goes_on, self._nested([tree.Jump(node.span, "continue")])),)))

    def visit_loop(self, node: tree.Loop) -> None:
        step = [node.step] if node.step else []

        def go_on() -> None:
            self._body(step)
            self._out.append(Jump("continue"))

        self._continues.append(go_on)
        with self._block() as body:
            if node.condition:
                test = compare("!", self.value(node.condition))
                body.append(If(((test, (Jump("break"),)),)))
            self._body([*node.body, *step])
        self._continues.pop()
        self._out.append(nodes.Loop(tuple(body)))

    def visit_block(self, node: tree.Block) -> None:
        self._body(node.body)

    def visit_return(self, node: tree.Return) -> None:
        value = self.value(node.value) if node.value else _NOTHING
        self._out.append(nodes.Return(None if value.type == nodes.VOID else value))

    def visit_jump(self, node: tree.Jump) -> None:
        if node.keyword == "continue":
            self._continues[-1]()
        else:
            self._out.append(Jump("break"))


def _is_literal(value: Expression) -> TypeGuard[nodes.Make]:
    """Whether it is a `Make` that every language takes as a constant."""
    return isinstance(value, nodes.Make) and all(
        isinstance(each, (Literal, nodes.Zero)) or _is_literal(each) for each in value.parts
    )


def _without_last_break(body: tree.Body) -> tree.Body:
    return body[:-1] if body and isinstance(body[-1], tree.Jump) and body[-1].keyword == "break" else body


def _is_among(selector: Expression, labels: Sequence[int]) -> Expression:
    if len(labels) == 1:
        return compare("==", selector, Literal(selector.type, labels[0]))
    half = len(labels) // 2
    return compare("||", _is_among(selector, labels[:half]), _is_among(selector, labels[half:]))
