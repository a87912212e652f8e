"""Constant propagation, field by field and component by component, through calls.

    fn Describe(uv: vec2) -> Look { return Look(albedo: map.Sample(uv).rgb, alpha: 1); }
    Describe(uv)   is   Look(albedo: unknown, alpha: 1)

What is known of a value has the form of the evaluator's data, with `None` for each part that is only known at run time.
Structs and vectors may be known in part; all else is known whole or not at all.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

from shaderlang.ir import operations as ops
from shaderlang.ir import tree
from shaderlang.ir.analysis.effects import Effects
from shaderlang.ir.evaluate.arithmetic import NoResult
from shaderlang.ir.evaluate.evaluator import assemble, converted, pick
from shaderlang.ir.operation import Purity
from shaderlang.ir.tree import Body, Function, Place, Signature, Value, Variable, as_place
from shaderlang.ir.types import Array, Data, Field, Matrix, Struct, Type, Vector
from shaderlang.ir.visitor import Traverser, Visitor
from shaderlang.link.assembly import may_hold_alpha

#: What is known of the locals at one point. One that is missing is unknown.
Locals = dict[Variable, Data]

#: How many statements of its callees are followed for one call. Further calls count as ones with unknown arguments.
_MOST_STEPS = 200
#: Each branch copies what is known, so only the latest locals are kept.
_MOST_LOCALS = 256
_FOLDED_BY_COMPONENT = (ops.ADD, ops.SUBTRACT, ops.MULTIPLY, ops.DIVIDE)


class Outcome(NamedTuple):
    """What is known after a call."""

    result: Data
    parameters: Locals
    #: Whether it may do more than give its result and write its arguments.
    acts: bool


UNKNOWN = Outcome(None, {}, True)

#: A function, and the outcome of a call of it with unknown arguments.
Callees = Callable[[Signature], tuple[Function, Outcome]]


def outcome_of(function: Function, callees: Callees, effects: Effects) -> Outcome:
    return Propagator(callees, effects).run(function, {})


def is_whole(type: Type, data: Data) -> bool:
    return data is not None and all(map(is_whole, _part_types(type), _parts(type, data)))


def joined(paths: Sequence[Locals]) -> Locals:
    """What is known where these paths meet."""
    first, *others = paths or [{}]
    return {each: _common(each.type, [data, *(path.get(each) for path in others)]) for each, data in first.items()}


def _part_types(type: Type) -> list[Type]:
    if isinstance(type, Struct):
        return [field.type for field in type.fields]
    return [type.element] * type.size if isinstance(type, Vector) else []


def _parts(type: Type, data: Data) -> list[Data]:
    return [None if data is None else data[index] for index in range(len(_part_types(type)))]


def _of_parts(parts: Iterable[Data]) -> Data:
    data = tuple(parts)
    return None if data and all(part is None for part in data) else data


def _common(type: Type, choices: Sequence[Data]) -> Data:
    if all(each is choices[0] for each in choices):
        return choices[0]
    if types := _part_types(type):
        return _of_parts(map(_common, types, zip(*[_parts(type, each) for each in choices])))
    # To `==`, the two zeros are one.
    is_one = not isinstance(type, (Array, Matrix)) and all(
        each == choices[0] and repr(each) == repr(choices[0]) for each in choices
    )
    return choices[0] if is_one else None


def _element(data: Data, index: int | None) -> Data:
    return data[index] if data is not None and index is not None and 0 <= index < len(data) else None


def _stored(type: Type, old: Data, indices: Sequence[int | None], swizzle: Sequence[int] | None, new: Data) -> Data:
    if not indices and not swizzle:
        return new
    parts = _parts(type, old)
    if indices:
        index = indices[0]
        if index is None or not 0 <= index < len(parts):
            return None
        parts[index] = _stored(_part_types(type)[index], parts[index], indices[1:], swizzle, new)
    elif swizzle:
        for position, index in enumerate(swizzle):
            parts[index] = new if new is None or len(swizzle) == 1 else new[position]
    return _of_parts(parts)


class _Writes(Traverser):
    """The places that some code writes."""

    def __init__(self) -> None:
        self.places: list[Place] = []

    def visit_assign(self, node: tree.Assign) -> None:
        self.places.append(node.place)
        super().visit_assign(node)

    def visit_apply(self, node: tree.Apply) -> None:
        self.places += [as_place(node.arguments[index]) for index in node.operation.writes]
        super().visit_apply(node)

    def visit_call(self, node: tree.Call) -> None:
        self.places += node.written_arguments()
        super().visit_call(node)


class Propagator(Visitor[Data, bool]):
    """Follows code in its order of evaluation. A statement gives whether the next one can be reached from it."""

    def __init__(self, callees: Callees, effects: Effects) -> None:
        self._callees = callees
        self._effects = effects
        self.locals: Locals = {}
        #: Whether the code so far may have done more than write locals.
        self.acts = False
        self._returns: list[tuple[Data, Locals]] = []
        self._depth = 0
        self._steps_left = 0

    def run(self, function: Function, arguments: Locals) -> Outcome:
        caller = self.locals, self.acts, self._returns
        self.locals, self.acts, self._returns = arguments, False, []
        if self.body(function.body) or not self._returns:
            self._returns.append((None, self.locals))
        results, ends = zip(*self._returns)
        outcome = Outcome(_common(function.signature.result, results), joined(ends), self.acts)
        self.locals, self.acts, self._returns = caller
        return outcome

    def forget_writes(self, node: tree.Statement | Value) -> None:
        """Keep only what holds however often, and however far, this code runs."""
        writes = _Writes()
        if isinstance(node, Value):
            writes.value(node)
        else:
            writes.statement(node)
        for place in writes.places:
            self._store(place, [_fixed_index(step) for step in place.path], None)

    def _index(self, step: tree.PathStep) -> int | None:
        if isinstance(step, Field):
            return step.index
        index: int | None = self.value(step.offset if isinstance(step, tree.ByteOffset) else step)
        return index

    def _load(self, place: Place, indices: Sequence[int | None]) -> Data:
        data = self.locals.get(place.root)
        for index in indices:
            data = _element(data, index)
        return pick(data, place.swizzle) if place.swizzle and data is not None else data

    def _store(self, place: Place, indices: Sequence[int | None], data: Data) -> None:
        root = place.root
        if root.space == "function":
            self.learn(root, _stored(root.type, self.locals.get(root), indices, place.swizzle, data))
        else:
            self.acts = True

    def learn(self, variable: Variable, data: Data) -> None:
        if data is None:
            self.locals.pop(variable, None)
        else:
            self.locals[variable] = data
            if len(self.locals) > _MOST_LOCALS:
                del self.locals[next(iter(self.locals))]

    # Values

    def visit_constant(self, node: tree.Constant) -> Data:
        return node.data

    def visit_undefined(self, node: tree.Undefined) -> Data:
        return None

    def visit_place(self, node: Place) -> Data:
        if node.root.space != "function":
            self.acts |= bool(self._effects.own_writes(node))
        elif not node.path and not node.swizzle:
            return self.locals.get(node.root)
        return self._load(node, [self._index(step) for step in node.path])

    def visit_apply(self, node: tree.Apply) -> Data:
        operands = [self.value(each) for each in node.arguments]
        if node.operation.purity is Purity.PURE and operands.count(None) == len(operands):
            return None
        self.acts |= None in self._effects.own_writes(node)
        for index in node.operation.writes:
            place = as_place(node.arguments[index])
            self._store(place, [_fixed_index(step) for step in place.path], None)
        if node.operation.purity is not Purity.PURE or node.operation.evaluate is None or not operands:
            return None
        if node.operation in _FOLDED_BY_COMPONENT and isinstance(node.type, Vector):
            scalar, columns = node.type.element, zip(*[_parts(node.type, each) for each in operands])
            return _of_parts(None if None in each else _result(node, scalar, scalar, each) for each in columns)
        is_known = all(map(is_whole, [each.type for each in node.arguments], operands))
        return _result(node, node.type, node.arguments[0].type, operands) if is_known else None

    def visit_construct(self, node: tree.Construct) -> Data:
        known = {index: self.value(node.arguments[index]) for index in node.order or range(len(node.arguments))}
        types, parts = [each.type for each in node.arguments], [known[index] for index in range(len(known))]
        if isinstance(node.type, Vector):
            spread = [tuple(_parts(type, part)) or part for type, part in zip(types, parts)]
            return _of_parts(assemble(node.type, spread))
        return _of_parts(parts) if isinstance(node.type, Struct) or all(map(is_whole, types, parts)) else None

    def visit_extract(self, node: tree.Extract) -> Data:
        return _element(self.value(node.base), self._index(node.step))

    def visit_swizzle(self, node: tree.Swizzle) -> Data:
        return pick(_parts(node.base.type, self.value(node.base)), node.components)

    def visit_convert(self, node: tree.Convert) -> Data:
        data = self.value(node.operand)
        return converted(node.type, data) if is_whole(node.operand.type, data) else None

    def visit_conditional(self, node: tree.Conditional) -> Data:
        condition = self.value(node.condition)
        if condition is not None:
            return self.value(node.then if condition else node.otherwise)
        before = dict(self.locals)
        then = self.value(node.then)
        after, self.locals = self.locals, before
        otherwise = self.value(node.otherwise)
        self.locals = joined([after, self.locals])
        return _common(node.type, [then, otherwise])

    def visit_call(self, node: tree.Call) -> Data:
        arguments: Locals = {}
        written = []
        for parameter, argument in zip(node.callee.parameters, node.arguments):
            if parameter.mode == "in":
                data = self.value(argument)
            else:
                place = as_place(argument)
                written.append((parameter, place, [self._index(step) for step in place.path]))
                data = self._load(place, written[-1][2]) if parameter.mode == "inout" else None
            if data is not None:
                arguments[parameter] = data
        function, outcome = self._callees(node.callee)
        if not self._depth:
            self._steps_left = _MOST_STEPS
        if self._steps_left > 0 and _is_worth_following(node.callee, arguments):
            self._depth += 1
            outcome = self.run(function, arguments)
            self._depth -= 1
        self.acts |= outcome.acts
        for parameter, place, indices in written:
            self._store(place, indices, outcome.parameters.get(parameter))
        return outcome.result

    # Statements

    def body(self, statements: Body) -> bool:
        self._steps_left -= len(statements)
        return all(map(self.statement, statements))

    def visit_declare(self, node: tree.Declare) -> bool:
        self.learn(node.variable, self.value(node.value))
        return True

    def visit_assign(self, node: tree.Assign) -> bool:
        self._store(node.place, [self._index(step) for step in node.place.path], self.value(node.value))
        return True

    def visit_evaluate(self, node: tree.Evaluate) -> bool:
        self.value(node.value)
        return True

    def visit_if(self, node: tree.If) -> bool:
        ends: list[Locals] = []
        last = node.otherwise
        for condition, body in node.arms:
            holds = self.value(condition)
            if holds:
                last = body
                break
            if holds is None:
                before = dict(self.locals)
                ends += self._end_of(body)
                self.locals = before
        ends += self._end_of(last)
        self.locals = joined(ends)
        return bool(ends)

    def _end_of(self, arm: Body) -> list[Locals]:
        """What is known after an arm, unless its end cannot be reached."""
        return [self.locals] if self.body(arm) else []

    def visit_switch(self, node: tree.Switch) -> bool:
        selector = self.value(node.selector)
        taken = [body for labels, body in node.cases if selector is None or selector in labels]
        self.forget_writes(node)
        for body in taken if taken and selector is not None else [*taken, node.default]:
            self._aside(body)
        return True

    def visit_loop(self, node: tree.Loop) -> bool:
        self.forget_writes(node)
        self._aside([tree.Evaluate(node.span, node.condition)] if node.condition else [])
        self._aside(node.body)
        self._aside([node.step] if node.step else [])
        return True

    def _aside(self, body: Body) -> None:
        """Follow code whose writes have been forgotten, for its effects and its `return`s."""
        before = dict(self.locals)
        self.body(body)
        self.locals = before

    def visit_block(self, node: tree.Block) -> bool:
        return self.body(node.body)

    def visit_return(self, node: tree.Return) -> bool:
        self._returns.append((self.value(node.value) if node.value else None, self.locals))
        return False

    def visit_jump(self, node: tree.Jump) -> bool:
        # A discarded fragment may run on, as a helper.
        self.acts |= node.keyword == "discard"
        return node.keyword == "discard"


def _is_worth_following(callee: Signature, arguments: Locals) -> bool:
    """A function of numbers that are not all known, such as a radius without its point, seldom gives a constant."""
    if len(arguments) == len(callee.parameters) or not (callee.result.scalar and callee.result.scalar.is_float):
        return bool(arguments)
    return any(may_hold_alpha(each.type) for each in arguments) or (bool(arguments) and may_hold_alpha(callee.result))


def _fixed_index(step: tree.PathStep) -> int | None:
    return step.index if isinstance(step, Field) else step.data if isinstance(step, tree.Constant) else None


def _result(node: tree.Apply, result: Type, operand: Type, operands: Sequence[Data]) -> Data:
    try:
        return node.operation.result_of(result, operand, operands)
    except NoResult:
        return None
