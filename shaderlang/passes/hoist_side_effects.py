"""Move into statements whatever a target would evaluate in another order, or cannot say in an expression.

C's relatives leave the order of operands open, and copy `inout` arguments back in any order or not at all.

    total = total + Next(inout total);  ->  let before = total; total = before + Next(inout total);

A temporary is made only where two operands conflict, or the target's `Expressions` ask for one. Afterwards operands
may be evaluated in any order, and a written argument may be passed by reference. Runs after `polyfill`.
"""

from __future__ import annotations

from collections.abc import Callable, Container, Hashable, Sequence

from shaderlang.ir import operations as ops
from shaderlang.ir import tree
from shaderlang.ir.analysis.effects import Effects
from shaderlang.ir.build import NOWHERE, apply, assign, declare, is_trivial, local, when
from shaderlang.ir.operation import Family, Purity
from shaderlang.ir.tree import (
    Apply,
    Body,
    Call,
    Conditional,
    Constant,
    Function,
    Place,
    Statement,
    Value,
    Variable,
    step_type,
)
from shaderlang.ir.types import BOOL, VOID, Field, Type, Vector
from shaderlang.passes.module import Module
from shaderlang.passes.rewriters import ModuleRewriter

#: Targets' parsers recurse, and give up at about twice these.
_DEEPEST_EXPRESSION = 48
_LONGEST_CHAIN = 40

#: The statements that must run before a condition, the condition, and what it guards.
Arm = tuple[list[Statement], Value, Body]


class Expressions:
    """What a target can say in an expression."""

    def __init__(
        self,
        chooses: Callable[[Type], bool],
        chooses_lazily: bool,
        short_circuits: bool,
        passes_parts: bool = True,
        passes_indexed_parts: bool = True,
        constructs: bool = True,
        evaluates_all_components: bool = True,
        nests_writing_calls: bool = True,
        is_statement: Callable[[Apply], bool] = lambda _: False,
        repeated: Callable[[Apply], Sequence[Value]] = lambda _: (),
    ) -> None:
        #: Whether it has `?:` for values of a type.
        self.chooses = chooses
        #: Whether its `?:` evaluates one side only; and the same for `&&` and `||`.
        self.chooses_lazily = chooses_lazily
        self.short_circuits = short_circuits
        #: Whether a part of a variable can be an `out` argument, and not only the whole.
        self.passes_parts = passes_parts
        #: Whether a part that has a run-time index can.
        self.passes_indexed_parts = passes_indexed_parts
        #: Whether a struct or an array can be built outside a declaration.
        self.constructs = constructs
        #: Whether each argument of a vector or matrix is evaluated, though a swizzle or an index then leaves it out.
        self.evaluates_all_components = evaluates_all_components
        #: Whether a function that writes to a parameter can be called within the arguments of a call of itself.
        self.nests_writing_calls = nests_writing_calls
        #: Whether an operation must stand alone, as a statement or as the value of a declaration.
        self.is_statement = is_statement
        #: The arguments that its spelling of an operation names more than once.
        self.repeated = repeated


def hoist_side_effects(module: Module, target: Expressions) -> None:
    _Hoister(module, target).run_keeping(target)


def _is_aggregate(value: Value) -> bool:
    return isinstance(value, tree.Construct) and not value.type.scalar


def _is_named_only(node: Apply, argument: Value) -> bool:
    """Whether an argument is a place that is not loaded."""
    is_receiver = argument is node.arguments[0] and node.operation.family in (Family.ARRAY, Family.INTERPOLATION)
    return isinstance(argument, Place) and (is_receiver or not argument.type.is_plain)


def _calls(value: Value, callee: tree.Signature) -> bool:
    return (isinstance(value, Call) and value.callee is callee) or any(
        _calls(each, callee) for each in value.operands()
    )


class _Hoister(ModuleRewriter):
    def __init__(self, module: Module, target: Expressions) -> None:
        super().__init__(module)
        self._target = target
        self._effects = Effects(module.reached())
        #: What must run before the value that is being rewritten.
        self._before: list[Statement] = []
        #: Temporaries that keep their value.
        self._settled: set[Variable] = set()
        self._depths: dict[Value, int] = {}
        self._unsafe: set[Value] = set()
        self._has_changed = False
        #: Values that can stay where they are, whatever the target: that of a statement, and parts of an initialiser.
        self._outermost: set[Value] = set()

    def context(self, function: Function) -> Hashable:
        """A read matters only if the function may write the same, itself or in a call."""
        effects, callees = self._effects, function.summary.callees
        written = effects.writes_of(function.signature)
        return tuple(
            [(effects.reads_of(each) & written, effects.writes_of(each), self._cannot_nest(each)) for each in callees]
        )

    def function(self, function: Function) -> Body:
        self._depths, self._unsafe, self._outermost, self._has_changed = {}, set(), set(), False
        body = super().function(function)
        return body if self._has_changed else function.body

    def _apart(self, node: Value) -> tuple[list[Statement], Value]:
        outer, self._before = self._before, []
        value = self.value(node)
        before, self._before = self._before, outer
        return before, value

    def _to_temporary(self, value: Value, name: str = "value") -> Value:
        if isinstance(value, Constant) or (isinstance(value, Place) and value.root in self._settled and not value.path):
            return value
        if isinstance(value, Apply) and value.operation.family is Family.ANNOTATION and value.arguments:
            # An annotation means something only where it stands.
            return value.with_arguments([self._to_temporary(each, "index") for each in value.arguments])
        if isinstance(value, tree.Construct) and (scalar := tree.splatted(value)):
            return tree.Construct(value.type, [self._to_temporary(scalar, name)])
        if isinstance(value, Place) and not value.is_at_offset:
            name = next((step.name for step in reversed(value.path) if isinstance(step, Field)), value.root.name)
        temporary = local(name, value.type)
        self._settled.add(temporary.root)
        self._before.append(declare(temporary, value))
        return temporary

    def _in_order(self, nodes: Sequence[Value], pins: Sequence[Value] = ()) -> list[Value]:
        """Rewrite operands, and keep the value of each that a later one conflicts with, or that is in `pins`."""
        early, values = self._early(nodes), []
        for index, node in enumerate(nodes):
            value = self.value(node)
            if index in early or (node in pins and not is_trivial(value)):
                value = self._to_temporary(value)
            values.append(value)
        return values

    def _early(self, nodes: Sequence[Value]) -> Container[int]:
        """The positions of the operands that a later one conflicts with."""
        effects = self._effects
        if len(nodes) < 2 or not any([effects.writes(node) for node in nodes]):  # noqa: C419
            return ()
        early: set[int] = set()
        written: set[Variable | None] = set()
        touched: set[Variable | None] = set()
        for index in reversed(range(len(nodes))):
            reads, writes = effects.reads(nodes[index]), effects.writes(nodes[index])
            if not (touched.isdisjoint(writes) and written.isdisjoint(reads)):
                early.add(index)
            written.update(writes)
            touched.update(reads, writes)
        return early

    # Values

    def value(self, node: Value) -> Value:
        if self._is_safe(node):
            return node
        self._has_changed = True
        value = node.accept(self)
        depth = 1 + max([self._depths.get(each, 0) for each in value.operands()], default=0)
        self._depths[value] = depth
        is_misplaced = _is_aggregate(value) and not self._target.constructs and node not in self._outermost
        return (
            self._to_temporary(value)
            if is_misplaced or (depth > _DEEPEST_EXPRESSION and value.type.is_plain)
            else value
        )

    def _is_safe(self, node: Value) -> bool:
        """Whether a value can stay as it is. Most can, and this is far quicker to find than a copy is to make."""
        if node in self._unsafe:
            return False
        depth, operands = 1, node.operands()
        for operand in operands:
            if not self._is_safe(operand):
                self._unsafe.add(node)
                return False
            depth = max(depth, self._depths[operand] + 1)
        is_leaf = not operands and isinstance(node, (Constant, Place))
        if not is_leaf and (depth > _DEEPEST_EXPRESSION or self._may_need_care(node)):
            self._unsafe.add(node)
            return False
        self._depths[node] = depth
        return True

    def _may_need_care(self, node: Value) -> bool:
        """Whether any rule below may apply to a node whose operands are safe."""
        target = self._target
        if self._effects.own_writes(node) or isinstance(node, Conditional):
            return True
        if isinstance(node, Apply):
            return target.is_statement(node) or not all(map(is_trivial, target.repeated(node)))
        if isinstance(node, tree.Construct):
            return bool(node.order) or (not target.constructs and _is_aggregate(node))
        if isinstance(node, Call):
            return self._cannot_nest(node.callee)
        return isinstance(node, tree.Extract) and isinstance(node.base, Place)

    def visit_place(self, node: Place) -> Value:
        if not node.path:
            return node
        # The variable is read after its indices, which may write to it.
        return node.with_operands(self._in_order([*node.operands(), tree.whole(node.root)]))

    def visit_construct(self, node: tree.Construct) -> Value:
        if _is_aggregate(node):
            self._outermost.update(filter(_is_aggregate, node.arguments))
        may_skip = node.type.scalar and not self._target.evaluates_all_components
        pins = [each for each in node.arguments if self._effects.writes(each)] if may_skip else []
        values = dict(zip(node.order or range(len(node.arguments)), self._in_order(node.operands(), pins)))
        return tree.Construct(node.type, [values[index] for index in range(len(values))])

    def visit_extract(self, node: tree.Extract) -> Value:
        base, *index = self._in_order(node.operands())
        return tree.part(base, index[0] if index else node.step, node.span)

    def visit_apply(self, node: Apply) -> Value:
        nodes = [each for it in node.arguments for each in (it.operands() if _is_named_only(node, it) else [it])]
        pins = [each for it in self._target.repeated(node) for each in (it.operands() if it not in nodes else [it])]
        if node.operation is ops.SELECT:
            # It may be spelled with `?:`, and yet evaluates both sides.
            pins += [each for each in nodes if self._effects.writes(each)]
        values = iter(self._in_order(nodes, pins))
        arguments = [
            it.with_operands(values) if isinstance(it, Place) and _is_named_only(node, it) else next(values)
            for it in node.arguments
        ]
        result = Apply(node.type, node.operation, arguments, node.span)
        return self._to_temporary(result) if self._target.is_statement(node) and node not in self._outermost else result

    def visit_call(self, node: Call) -> Value:
        written, pins = node.written_arguments(), self._nested_calls(node)
        if not written:
            return Call(node.type, node.callee, self._in_order(node.arguments, pins), node.span)
        arguments: list[Value] = []
        copies: list[Statement] = []
        early = self._early(node.arguments)
        for index, (parameter, argument) in enumerate(zip(node.callee.parameters, node.arguments)):
            if parameter.mode == "in" or not isinstance(argument, Place):
                value = self.value(argument)
                arguments.append(self._to_temporary(value) if index in early or argument in pins else value)
            elif self._can_refer_to(argument, node, index):
                arguments.append(self.visit_place(argument))
            else:
                indices = [self._to_temporary(self.value(step), "index") for step in argument.operands()]
                place, copy = argument.with_operands(indices), local(parameter.name, argument.type)
                self._before.append(declare(copy, place if parameter.mode == "inout" else None))
                arguments.append(copy)
                copies.append(assign(place, copy))
        result: Value = Call(node.type, node.callee, arguments, node.span)
        if not copies:
            return result
        if node.type is VOID:
            self._before.append(tree.Evaluate(node.span, result))
            result = Constant(VOID, None)
        result = self._to_temporary(result, "result")
        self._before += copies
        return result

    def _nested_calls(self, node: Call) -> list[Value]:
        """The arguments that call the same function, where the target cannot nest those."""
        return [each for each in node.arguments if _calls(each, node.callee)] if self._cannot_nest(node.callee) else []

    def _cannot_nest(self, callee: tree.Signature) -> bool:
        if self._target.nests_writing_calls:
            return False
        return not self.module.functions[callee].summary.written.keys().isdisjoint(callee.parameters)

    def _can_refer_to(self, place: Place, call: Call, position: int) -> bool:
        """Whether a reference to the place behaves as a copy in and a copy back."""
        effects = self._effects
        if place.root.space != "function" or place.swizzle or (place.path and not self._target.passes_parts):
            return False
        if not self._target.passes_indexed_parts and not all(isinstance(each, Constant) for each in place.operands()):
            return False
        container = place.root.type
        for step in place.path:
            if isinstance(container, Vector):
                return False
            container = step_type(container, step)
        others = [each for index, each in enumerate(call.arguments) if index != position]
        return (
            sum(each.root is place.root for each in call.written_arguments()) == 1
            and not any(place.root in effects.writes(each) for each in others)
            and not any(effects.writes(step) or effects.conflict(step, call) for step in place.operands())
        )

    def visit_conditional(self, node: Conditional) -> Value:
        if node.is_logical:
            return self._logical(node)
        links, rest = [node], node.otherwise
        while isinstance(rest, Conditional) and not rest.is_logical:
            links.append(rest)
            rest = rest.otherwise
        conditions = [self._apart(link.condition) for link in links]
        sides = [self._apart(side) for side in [*[link.then for link in links], rest]]
        optional = [*conditions[1:], *sides]
        fits = len(links) <= _LONGEST_CHAIN and self._target.chooses(node.type)
        if fits and all(self._can_stay(*each, self._target.chooses_lazily) for each in optional):
            self._before += conditions[0][0]
            value = sides.pop()[1]
            if not self._target.chooses_lazily and self._effects.writes(node.condition):
                conditions[0] = ([], self._to_temporary(conditions[0][1], "condition"))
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
        is_and = node.is_and
        left = self.value(node.condition)
        before, right = self._apart(node.then if is_and else node.otherwise)
        if self._can_stay(before, right, self._target.short_circuits):
            if not self._target.short_circuits and self._effects.writes(node.condition):
                left = self._to_temporary(left, "condition")
            return Conditional(BOOL, left, right, tree.FALSE) if is_and else Conditional(BOOL, left, tree.TRUE, right)
        holds = local("holds", BOOL)
        self._settled.add(holds.root)
        self._before += [
            declare(holds, left),
            when(holds if is_and else apply(ops.NOT, holds), [*before, assign(holds, right)]),
        ]
        return holds

    def _can_stay(self, before: list[Statement], value: Value, is_lazy: bool) -> bool:
        return not before and (is_lazy or self._is_harmless(value))

    def _is_harmless(self, value: Value) -> bool:
        """Whether evaluating it needlessly costs little and changes nothing."""
        if isinstance(value, Call) or (
            isinstance(value, Apply) and value.operation.family in (Family.IMAGE, Family.SUBGROUP)
        ):
            return False
        return not self._effects.writes(value) and all(map(self._is_harmless, value.operands()))

    # Statements

    def statement(self, node: Statement) -> Body:
        outer, self._before = self._before, []
        statements = super().statement(node)
        before, self._before = self._before, outer
        return [*before, *statements]

    def visit_declare(self, node: tree.Declare) -> Body:
        self._outermost.add(node.value)
        value = self.value(node.value)
        self._outermost.discard(node.value)
        return [tree.Declare(node.span, node.variable, value)]

    def visit_assign(self, node: tree.Assign) -> Body:
        *indices, value = self._in_order([*node.place.operands(), node.value])
        return [tree.Assign(node.span, node.place.with_operands(indices), value)]

    def visit_evaluate(self, node: tree.Evaluate) -> Body:
        if isinstance(node.value, Apply):
            self._outermost.add(node.value)
        value, self._has_changed = self.value(node.value), True
        if is_trivial(value):
            return []
        # Only a call is a statement everywhere: in C, `int(F());` declares a function.
        has_effect = isinstance(value, Apply) and value.operation.purity is Purity.EFFECT
        is_call = has_effect or isinstance(value, Call)
        return [tree.Evaluate(node.span, value) if is_call else declare(local("unused", value.type), value)]

    def visit_if(self, node: tree.If) -> Body:
        self._has_changed |= len(node.arms) > _LONGEST_CHAIN
        arms = [(*self._apart(condition), self.body(body)) for condition, body in node.arms]
        return _chain(arms, self.body(node.otherwise))

    def visit_loop(self, node: tree.Loop) -> Body:
        before, condition = self._apart(node.condition) if node.condition else ([], None)
        body = self.body(node.body)
        if before and condition:
            body = [*before, when(apply(ops.NOT, condition), [tree.Jump(node.span, "break")]), *body]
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
