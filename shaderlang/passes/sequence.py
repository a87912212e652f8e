"""Move into statements whatever a target would evaluate in another order, or cannot say in an expression.

C's relatives leave the order of operands open, and copy `inout` arguments back in any order or not at all.

    total = total + Next(inout total);  ->  let before = total; total = before + Next(inout total);

A temporary is made only where two operands conflict, or the target's `Expressions` ask for one. Afterwards operands
may be evaluated in any order, and a written argument may be passed by reference. Runs after `polyfills`.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence

from shaderlang.ir import tree
from shaderlang.ir.intrinsics import OPERATIONS
from shaderlang.ir.tree import Body, Call, Conditional, Constant, Operation, Place, Statement, Value, Variable
from shaderlang.ir.types import BOOL, VOID, Field, Type, Vector
from shaderlang.passes.building import NOWHERE, apply, assign, declare, is_trivial, local, when
from shaderlang.passes.footprints import Footprints, operands, written_arguments
from shaderlang.passes.module import Module, Pass
from shaderlang.records import changed, record

#: Targets' parsers recurse, and give up at about twice these.
_DEEPEST_EXPRESSION = 48
_LONGEST_CHAIN = 40

#: The statements that must run before a condition, the condition, and what it guards.
Arm = tuple[list[Statement], Value, Body]


@record
class Expressions:
    """What a target can say in an expression."""

    #: Whether it has `?:` for values of a type.
    chooses: Callable[[Type], bool]
    #: Whether its `?:` evaluates one side only; and the same for `&&` and `||`.
    chooses_lazily: bool
    short_circuits: bool
    #: Whether a part of a variable can be an `out` argument, and not only the whole.
    passes_parts: bool = True
    #: Whether a struct or an array can be built outside a declaration.
    constructs: bool = True
    #: Whether an operation must stand alone, as a statement or as the value of a declaration.
    is_statement: Callable[[Operation], bool] = lambda _: False
    #: The arguments that its spelling of an operation names more than once.
    repeated: Callable[[Operation], Sequence[Value]] = lambda _: ()


def sequence(module: Module, target: Expressions) -> None:
    _Sequencer(module, target).run()


def is_logical(node: Conditional) -> bool:
    """Whether it is `&&` or `||`."""
    return node.type is BOOL and (_is(node.otherwise, False) or _is(node.then, True))


def _is(value: Value, truth: bool) -> bool:
    return isinstance(value, Constant) and value.data is truth


def _is_aggregate(value: Value) -> bool:
    return isinstance(value, tree.Construct) and not value.type.scalar


def _is_named_only(operation: Operation, argument: Value) -> bool:
    """Whether an argument is a place that is not loaded."""
    is_receiver = argument is operation.arguments[0] and operation.name.startswith(("array.", "interpolate_at"))
    return isinstance(argument, Place) and (is_receiver or not argument.type.is_plain)


class _Sequencer(Pass):
    def __init__(self, module: Module, target: Expressions) -> None:
        super().__init__(module)
        self._target = target
        self._footprints = Footprints(module.reached())
        #: What must run before the value that is being rewritten.
        self._before: list[Statement] = []
        #: Temporaries that keep their value.
        self._settled: set[Variable] = set()
        self._depths: dict[Value, int] = {}
        #: Values that can stay where they are, whatever the target: that of a statement, and parts of an initialiser.
        self._outermost: set[Value] = set()

    def _apart(self, node: Value) -> tuple[list[Statement], Value]:
        outer, self._before = self._before, []
        value = self.value(node)
        before, self._before = self._before, outer
        return before, value

    def _pinned(self, value: Value, name: str = "value") -> Value:
        if isinstance(value, Constant) or (isinstance(value, Place) and value.root in self._settled and not value.path):
            return value
        if isinstance(value, Operation) and value.name == "non_uniform":
            return changed(value, arguments=[self._pinned(value.arguments[0], "index")])
        if isinstance(value, tree.Construct) and (scalar := tree.splatted(value)):
            return tree.Construct(value.type, [self._pinned(scalar, name)])
        if isinstance(value, Place):
            name = next((step.name for step in reversed(value.path) if isinstance(step, Field)), value.root.name)
        temporary = local(name, value.type)
        self._settled.add(temporary.root)
        self._before.append(declare(temporary, value))
        return temporary

    def _in_order(self, nodes: Sequence[Value], pins: Sequence[Value] = ()) -> list[Value]:
        """Rewrite operands, and keep the value of each that a later one conflicts with, or that is in `pins`."""
        footprints = self._footprints
        has_writes = any([footprints.writes(node) for node in nodes])  # noqa: C419
        values = []
        for index, node in enumerate(nodes):
            value = self.value(node)
            is_early = has_writes and any(footprints.conflict(node, later) for later in nodes[index + 1 :])
            if is_early or (node in pins and not is_trivial(value)):
                value = self._pinned(value)
            values.append(value)
        return values

    def _with_indices(self, place: Place, indices: list[Value]) -> Place:
        """The place with its indices taken from the front of the list."""
        path = tuple([indices.pop(0) if isinstance(step, Value) else step for step in place.path])
        return Place(place.type, place.root, path, place.swizzle, place.span)

    # Values

    def value(self, node: Value) -> Value:
        value = super().value(node)
        depth = 1 + max([self._depths.get(each, 0) for each in operands(value)], default=0)
        self._depths[value] = depth
        is_misplaced = _is_aggregate(value) and not self._target.constructs and node not in self._outermost
        return self._pinned(value) if is_misplaced or (depth > _DEEPEST_EXPRESSION and value.type.is_plain) else value

    def load(self, node: Place) -> Value:
        if not node.path:
            return node
        # The variable is read after its indices, which may write to it.
        return self._with_indices(node, self._in_order([*operands(node), tree.whole(node.root)]))

    def construct(self, node: tree.Construct) -> Value:
        if _is_aggregate(node):
            self._outermost.update(filter(_is_aggregate, node.arguments))
        values = dict(zip(node.order or range(len(node.arguments)), self._in_order(operands(node))))
        return tree.Construct(node.type, [values[index] for index in range(len(values))])

    def extract(self, node: tree.Extract) -> Value:
        base, *index = self._in_order(operands(node))
        return tree.part(base, index[0] if index else node.step, node.span)

    def operation(self, node: Operation) -> Value:
        nodes = [each for it in node.arguments for each in (operands(it) if _is_named_only(node, it) else [it])]
        pins = [each for it in self._target.repeated(node) for each in (operands(it) if it not in nodes else [it])]
        if node.name == "select":
            # It may be spelled with `?:`, and yet evaluates both sides.
            pins += [each for each in nodes if self._footprints.writes(each)]
        values = self._in_order(nodes, pins)
        arguments = [
            self._with_indices(it, values) if isinstance(it, Place) and _is_named_only(node, it) else values.pop(0)
            for it in node.arguments
        ]
        result = Operation(node.type, node.name, arguments, node.span)
        return self._pinned(result) if self._target.is_statement(node) and node not in self._outermost else result

    def call(self, node: Call) -> Value:
        written = written_arguments(node)
        if not written:
            return Call(node.type, node.callee, self._in_order(node.arguments), node.span)
        arguments: list[Value] = []
        copies: list[Statement] = []
        for index, (parameter, argument) in enumerate(zip(node.callee.parameters, node.arguments)):
            if parameter.mode == "in" or not isinstance(argument, Place):
                value = self.value(argument)
                is_early = any(self._footprints.conflict(argument, later) for later in node.arguments[index + 1 :])
                arguments.append(self._pinned(value) if is_early else value)
            elif self._can_refer_to(argument, node, index):
                arguments.append(self.load(argument))
            else:
                indices = [self._pinned(self.value(step), "index") for step in operands(argument)]
                place, copy = self._with_indices(argument, indices), local(parameter.name, argument.type)
                self._before.append(declare(copy, place if parameter.mode == "inout" else None))
                arguments.append(copy)
                copies.append(assign(place, copy))
        result: Value = Call(node.type, node.callee, arguments, node.span)
        if not copies:
            return result
        if node.type is VOID:
            self._before.append(tree.Evaluate(node.span, result))
            result = Constant(VOID, None)
        result = self._pinned(result, "result")
        self._before += copies
        return result

    def _can_refer_to(self, place: Place, call: Call, position: int) -> bool:
        """Whether a reference to the place behaves as a copy in and a copy back."""
        footprints = self._footprints
        if place.root.space != "function" or place.swizzle or (place.path and not self._target.passes_parts):
            return False
        container = place.root.type
        for step in place.path:
            if isinstance(container, Vector):
                return False
            container = step.type if isinstance(step, Field) else container.element  # type: ignore[attr-defined]
        others = [each for index, each in enumerate(call.arguments) if index != position]
        return (
            sum(each.root is place.root for each in written_arguments(call)) == 1
            and not any(place.root in footprints.writes(each) for each in others)
            and not any(footprints.writes(step) or footprints.conflict(step, call) for step in operands(place))
        )

    def conditional(self, node: Conditional) -> Value:
        if is_logical(node):
            return self._logical(node)
        links, rest = [node], node.otherwise
        while isinstance(rest, Conditional) and not is_logical(rest):
            links.append(rest)
            rest = rest.otherwise
        conditions = [self._apart(link.condition) for link in links]
        sides = [self._apart(side) for side in [*[link.then for link in links], rest]]
        optional = [*conditions[1:], *sides]
        fits = len(links) <= _LONGEST_CHAIN and self._target.chooses(node.type)
        if fits and all(self._can_stay(*each, self._target.chooses_lazily) for each in optional):
            self._before += conditions[0][0]
            value = sides.pop()[1]
            if not self._target.chooses_lazily and self._footprints.writes(node.condition):
                conditions[0] = ([], self._pinned(conditions[0][1], "condition"))
            for (_, condition), (_, side) in zip(reversed(conditions), reversed(sides)):
                value = Conditional(node.type, condition, side, value)
            return value

        result: Value = Constant(VOID, None)
        if node.type is not VOID:
            result = local("choice", node.type)
            self._before.append(declare(result))
            self._settled.add(result.root)
        *bodies, otherwise = [[*before, *self._delivery(result, side)] for before, side in sides]
        self._before += _chain([(*condition, body) for condition, body in zip(conditions, bodies)], otherwise)
        return result

    def _delivery(self, result: Value, value: Value) -> list[Statement]:
        if isinstance(result, Place):
            return [assign(result, value)]
        return [] if isinstance(value, Constant) else [tree.Evaluate(NOWHERE, value)]

    def _logical(self, node: Conditional) -> Value:
        is_and = _is(node.otherwise, False)
        left = self.value(node.condition)
        before, right = self._apart(node.then if is_and else node.otherwise)
        if self._can_stay(before, right, self._target.short_circuits):
            if not self._target.short_circuits and self._footprints.writes(node.condition):
                left = self._pinned(left, "condition")
            return Conditional(BOOL, left, right, tree.FALSE) if is_and else Conditional(BOOL, left, tree.TRUE, right)
        holds = local("holds", BOOL)
        self._settled.add(holds.root)
        self._before += [
            declare(holds, left),
            when(holds if is_and else apply("not", holds), [*before, assign(holds, right)]),
        ]
        return holds

    def _can_stay(self, before: list[Statement], value: Value, is_lazy: bool) -> bool:
        return not before and (is_lazy or self._is_harmless(value))

    def _is_harmless(self, value: Value) -> bool:
        """Whether evaluating it needlessly costs little and changes nothing."""
        if isinstance(value, Call) or (isinstance(value, Operation) and value.name.startswith(("image.", "subgroup"))):
            return False
        return not self._footprints.writes(value) and all(map(self._is_harmless, operands(value)))

    # Statements

    def statement(self, node: Statement) -> Body:
        outer, self._before = self._before, []
        statements = super().statement(node)
        before, self._before = self._before, outer
        return [*before, *statements]

    def declare(self, node: tree.Declare) -> Body:
        self._outermost.add(node.value)
        value = self.value(node.value)
        self._outermost.discard(node.value)
        return [tree.Declare(node.span, node.variable, value)]

    def assign(self, node: tree.Assign) -> Body:
        *indices, value = self._in_order([*operands(node.place), node.value])
        return [tree.Assign(node.span, self._with_indices(node.place, indices), value)]

    def evaluate(self, node: tree.Evaluate) -> Body:
        if isinstance(node.value, Operation):
            self._outermost.add(node.value)
        value = self.value(node.value)
        if is_trivial(value):
            return []
        # Only a call is a statement everywhere: in C, `int(F());` declares a function.
        has_effect = isinstance(value, Operation) and OPERATIONS[value.name].purity == "effect"
        is_call = has_effect or isinstance(value, Call)
        return [tree.Evaluate(node.span, value) if is_call else declare(local("unused", value.type), value)]

    def branch(self, node: tree.If) -> Body:
        arms = [(*self._apart(condition), self.body(body)) for condition, body in node.arms]
        return _chain(arms, self.body(node.otherwise))

    def loop(self, node: tree.Loop) -> Body:
        before, condition = self._apart(node.condition) if node.condition else ([], None)
        body = self.body(node.body)
        if before and condition:
            body = [*before, when(apply("not", condition), [tree.Jump(node.span, "break")]), *body]
            condition = None
        return [tree.Loop(node.span, condition, body, node.step, node.unroll)]


def _chain(arms: Sequence[Arm], otherwise: Body) -> list[Statement]:
    """An `else if` chain. A long one is cut into pieces that follow each other, as targets nest each link."""
    if len(arms) <= _LONGEST_CHAIN:
        return _nested(arms, otherwise)
    pending = local("unmatched", BOOL)
    statements: list[Statement] = [declare(pending, tree.FALSE)]
    for start in range(0, len(arms), _LONGEST_CHAIN):
        is_last = start + _LONGEST_CHAIN >= len(arms)
        piece = _nested(arms[start : start + _LONGEST_CHAIN], otherwise if is_last else [assign(pending, tree.TRUE)])
        statements += [when(pending, [assign(pending, tree.FALSE), *piece])] if start else piece
    return statements


def _nested(arms: Sequence[Arm], otherwise: Body) -> list[Statement]:
    rest, group = list(otherwise), list[tuple[Value, Body]]()
    for index, (before, condition, body) in reversed(list(enumerate(arms))):
        group.insert(0, (condition, body))
        if before or not index:
            rest, group = [*before, tree.If(NOWHERE, group, rest)], []
    return rest
