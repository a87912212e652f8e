"""Turns `blend(e)` into fixed-function state, by algebra.

The evaluator runs `e` on unknowns, which gives a polynomial for each channel however it was written. That is then
solved for the operation and the two factors.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import cache
from itertools import product

from shaderlang.diagnostics import Reported
from shaderlang.ir import operations as ops
from shaderlang.ir import tree
from shaderlang.ir.attributes import BLEND
from shaderlang.ir.evaluate import arithmetic
from shaderlang.ir.evaluate.arithmetic import each
from shaderlang.ir.evaluate.evaluator import Evaluator, Failure
from shaderlang.ir.tree import Variable
from shaderlang.ir.types import Data, Type, vector
from shaderlang.link.polynomial import Monomial, Polynomial
from shaderlang.link.program import Blend, BlendEquation, StageVariable
from shaderlang.query import Session
from shaderlang.source import Span

_NOTE = "blending can only scale source and destination by fixed factors and combine them, or take their `min` or `max`"
_HELP = "compute it in the shader, or render to a texture and apply it in a later pass"
_CHANNELS = "rgba"
_REPLACE = BlendEquation("add", "one", "zero")
_SIGNS = {"add": (1, 1), "subtract": (1, -1), "reverse_subtract": (-1, 1)}
#: The operations that are sums of products, and so work on polynomials as they do on numbers.
_POLYNOMIAL = {
    ops.ADD,
    ops.SUBTRACT,
    ops.MULTIPLY,
    ops.NEGATE,
    ops.LERP,
    ops.FMA,
    ops.SELECT,
    ops.DOT,
    ops.CROSS,
    ops.REFLECT,
    ops.TRANSPOSE,
    ops.PRODUCT,
    ops.MATRIX_TIMES_SCALAR,
    ops.SCALAR_TIMES_MATRIX,
    ops.DIAGONAL,
    ops.RESIZE,
}
_MOST_TERMS = 200


def _unknown(input: str, channel: str) -> Polynomial:
    return Polynomial.unknown(f"{input}.{channel}")


def _extreme(name: str, first: Polynomial, second: Polynomial) -> Polynomial:
    """`min` or `max`, as an unknown of its own."""
    return Polynomial.unknown(f"{name}{sorted([sorted(first.key), sorted(second.key)])}")


@cache
def _factors(channel: str) -> dict[str, Polynomial]:
    """Vulkan's factors. Where several serve, the earlier is chosen."""
    factors = {"one": Polynomial.of(1)}
    for word, input in (("src", "src"), ("dst", "dst"), ("constant", "blend_constant"), ("src1", "src1")):
        for part, value in (("alpha", _unknown(input, "a")), ("color", _unknown(input, channel))):
            factors |= {f"{word}_{part}": value, f"one_minus_{word}_{part}": 1 - value}
    saturated = _extreme("min", _unknown("src", "a"), 1 - _unknown("dst", "a"))
    return factors | {"src_alpha_saturate": Polynomial.of(1) if channel == "a" else saturated, "zero": Polynomial.of(0)}


@cache
def _equations(channel: str) -> dict[BlendEquation, Polynomial]:
    """What each state computes in a channel."""
    source, destination = _unknown("src", channel), _unknown("dst", channel)
    sources = {name: source * factor for name, factor in _factors(channel).items()}
    destinations = {name: destination * factor for name, factor in _factors(channel).items()}
    equations = {
        BlendEquation(op, first, second): sources[first] * signs[0] + destinations[second] * signs[1]
        for (op, signs), first, second in product(_SIGNS.items(), sources, destinations)
    }
    return equations | {BlendEquation(op, "one", "one"): _extreme(op, source, destination) for op in ("min", "max")}


def _solutions(channel: str, value: Polynomial) -> Iterator[BlendEquation]:
    source, destination = _unknown("src", channel), _unknown("dst", channel)
    factors = _factors(channel)
    for op, (source_sign, destination_sign) in _SIGNS.items():
        rests = {name: (destination * factor * destination_sign).key for name, factor in factors.items()}
        for first, factor in factors.items():
            rest = (value - source * factor * source_sign).key
            yield from (BlendEquation(op, first, second) for second, key in rests.items() if key == rest)
    yield from (
        BlendEquation(op, "one", "one") for op in ("min", "max") if _extreme(op, source, destination).key == value.key
    )


def _polynomials(data: Data) -> Iterator[Polynomial]:
    if isinstance(data, Polynomial):
        yield data
    elif isinstance(data, (tuple, list)):
        for part in data:
            yield from _polynomials(part)


def _inputs_of(data: Data) -> str:
    names = {name.partition(".")[0] for polynomial in _polynomials(data) for name in polynomial.unknowns}
    return next((f"`{name}`" for name in ("dst", "src", "src1", "blend_constant") if name in names), "a blended value")


class _Algebra(Evaluator):
    def compute(self, node: tree.Apply, operands: Sequence[Data]) -> Data:
        inputs = list(_polynomials(operands))
        if not inputs:
            return super().compute(node, operands)
        if any(
            len(polynomial.terms) > _MOST_TERMS or max(map(len, polynomial.terms), default=0) > 8
            for polynomial in inputs
        ):
            raise Failure("blend-not-fixed-function", "this multiplies blended values too often", node.span)

        def finish(value: Data) -> Data:
            if not isinstance(value, Polynomial) or not value.unknowns:
                return float(value.terms.get((), 0) if isinstance(value, Polynomial) else value)
            for monomial, coefficient in value.terms.items():
                kept = [
                    old.origins.get(monomial) for old in inputs if abs(old.terms.get(monomial, 0)) == abs(coefficient)
                ]
                if origin := kept[0] if kept else node.span:
                    value.origins.setdefault(monomial, origin)
            return value

        return each(finish, self._symbolic(node, operands))

    def _symbolic(self, node: tree.Apply, operands: Sequence[Data]) -> Data:
        operation = node.operation
        is_by_constant = not any(_polynomials(operands[-1]))
        if operation in _POLYNOMIAL and operation.evaluate:
            return operation.evaluate(node.type, node.arguments[0].type, *operands)
        if operation is ops.DIVIDE and is_by_constant:
            return each(lambda value, divisor: value * arithmetic.divide(1.0, float(divisor)), *operands)
        if operation in (ops.MIN, ops.MAX):
            return each(lambda *pair: _choose(operation.word, *map(Polynomial.of, pair)), *operands)
        if (
            operation is ops.POW
            and is_by_constant
            and set(operands[1] if node.type.size > 1 else operands[1:]) <= {1, 2}
        ):
            return each(lambda value, power: value * value if power == 2 else value, *operands)
        label = f"this reads {_inputs_of(operands)}"
        raise Failure(
            "blend-not-fixed-function",
            f"`{operation.word}` cannot be applied to {_inputs_of(operands)}",
            node.span,
            label,
        )

    def visit_convert(self, node: tree.Convert) -> Data:
        data = self.value(node.operand)
        if not any(_polynomials(data)):
            return super().visit_convert(tree.Convert(node.type, tree.Constant(node.operand.type, data)))
        assert node.type.scalar
        if not node.type.scalar.is_float:
            raise _Unconvertible(f"{_inputs_of(data)} cannot be converted to `{node.type}`")
        return data


class _Unconvertible(Exception):
    """A conversion has no span of its own."""


def _choose(name: str, first: Polynomial, second: Polynomial) -> Polynomial:
    if first.key == second.key:
        return first
    if first.unknowns or second.unknowns:
        return _extreme(name, first, second)
    return Polynomial.of((min if name == "min" else max)(first.terms.get((), 0), second.terms.get((), 0)))


def blend_of(session: Session, target: StageVariable, second: StageVariable | None) -> Blend:
    """`second` is the output with `blend_index(1)`."""
    formula = target.attributes[BLEND]
    type, node = target.type, formula.span
    if not type.size or not type.scalar:
        raise session.error(
            "blend-not-fixed-function",
            f"`blend` stands on one target, not on `{type}`",
            target.attributes.spans[BLEND],
        )
    types: dict[str, Type] = {"src": type, "dst": type, "src1": second.type if second else type}
    types["blend_constant"] = vector(type.scalar, 4)
    inputs = [Variable(name, each_type, node) for name, each_type in types.items()]
    value = formula.typed(session, inputs, type, (target.span, f"the target is `{type}`"))

    algebra = _Algebra(lambda signature: formula.function_of(session, signature))
    for variable in inputs:
        channels = tuple(_unknown(variable.name, channel) for channel in _CHANNELS[: max(variable.type.size, 1)])
        algebra.locals[variable] = channels if len(channels) > 1 else channels[0]
    try:
        data = algebra.value(value)
    except _Unconvertible as refusal:
        raise session.error("blend-not-fixed-function", str(refusal), node, note=_NOTE, help=_HELP) from None
    except Failure as failure:
        raise _explained(session, failure) from None

    results = {channel: Polynomial.of(part) for channel, part in zip(_CHANNELS, data if type.size > 1 else [data])}
    results = {channel: each for channel, each in results.items() if each.key != _unknown("dst", channel).key}
    _check_inputs(session, target, second, results)
    colour = _solve(session, node, {channel: each for channel, each in results.items() if channel != "a"})
    alpha = _solve(session, node, {"a": results["a"]} if "a" in results else {})
    return Blend("".join(results), colour, alpha)


def _explained(session: Session, failure: Failure) -> Reported:
    related = [(call.span, "called from here") for call in failure.calls[-2:]]
    if failure.code not in ("blend-not-fixed-function", "not-constant"):
        return session.error(failure.code, failure.message, failure.span, failure.label, related=related)
    return session.error(
        "blend-not-fixed-function",
        failure.message,
        failure.span,
        failure.label,
        related=related,
        note=_NOTE,
        help=_HELP,
    )


def _check_inputs(
    session: Session, target: StageVariable, second: StageVariable | None, results: dict[str, Polynomial]
) -> None:
    node = target.attributes[BLEND].span
    assert target.type.scalar
    if not target.type.scalar.is_float and any(
        each.key != _unknown("src", channel).key for channel, each in results.items()
    ):
        related = [(target.span, f"the target is `{target.type}`")]
        help = "each channel of an integer target is either `src` or `dst`"
        raise session.error(
            "blend-not-fixed-function", "hardware cannot blend into an integer target", node, related=related, help=help
        )
    if not second and any(name.startswith("src1") for each in results.values() for name in each.unknowns):
        start = node.start + max(node.spelling.find("src1"), 0)
        help = "add an output with `[location(0), blend_index(1)]`"
        raise session.error(
            "blend-not-fixed-function", "there is no second source", Span(node.source, start, start + 4), help=help
        )


def _solve(session: Session, node: Span, channels: dict[str, Polynomial]) -> BlendEquation:
    """The one state that gives all these channels."""
    common: list[BlendEquation] | None = None
    for channel, value in channels.items():
        found = list(_solutions(channel, value))
        if not found:
            message = f"no blend state gives the `{channel}` channel of this"
            span = next(filter(None, map(value.origins.get, _stray_terms(channel, value))), node)
            raise session.error(
                "blend-not-fixed-function", message, span, "hardware has no such term", note=_NOTE, help=_HELP
            )
        common = found if common is None else [each for each in common if each in found]
        if not common:
            message = f"the `{channel}` channel is blended differently from `{next(iter(channels))}`"
            note = "`r`, `g` and `b` share one equation; only `a` has its own"
            raise session.error(
                "blend-not-fixed-function", message, next(iter(value.origins.values()), node), note=note
            )
    return common[0] if common else _REPLACE


def _stray_terms(channel: str, value: Polynomial) -> list[Monomial]:
    """The terms by which a polynomial differs from the nearest that hardware has."""
    key = value.key
    nearest = min(
        (each.key for each in _equations(channel).values()), key=lambda other: (len(key - other), len(other - key))
    )
    return sorted((monomial for monomial, _ in key - nearest), key=lambda monomial: (-len(monomial), monomial))
