"""Polynomials over named unknowns, which remember the piece of source that made each of their terms."""

from __future__ import annotations

from collections.abc import Iterable

from shaderlang.source import Span

#: The unknowns that are multiplied, sorted, with repeats for powers.
Monomial = tuple[str, ...]

#: Coefficients come from 32-bit constants, so `0.1 + 0.9` must count as 1.
_DIGITS = 6


class Polynomial:
    """Mixes with plain numbers under `+`, `-` and `*`."""

    __slots__ = ("origins", "terms")

    def __init__(self, terms: Iterable[tuple[Monomial, float]]) -> None:
        sums: dict[Monomial, float] = {}
        for monomial, coefficient in terms:
            sums[monomial] = sums.get(monomial, 0.0) + coefficient
        self.terms = {
            monomial: value for monomial, value in sums.items() if value != value or abs(value) > 10.0**-_DIGITS
        }
        self.origins: dict[Monomial, Span] = {}

    @staticmethod
    def of(value: Polynomial | float) -> Polynomial:
        return value if isinstance(value, Polynomial) else Polynomial([((), float(value))])

    @staticmethod
    def unknown(name: str) -> Polynomial:
        return Polynomial([((name,), 1.0)])

    @property
    def key(self) -> frozenset[tuple[Monomial, float]]:
        """Equal for polynomials that are equal but for rounding."""
        return frozenset((monomial, round(value, _DIGITS)) for monomial, value in self.terms.items())

    @property
    def unknowns(self) -> set[str]:
        return {name for monomial in self.terms for name in monomial}

    def __add__(self, other: Polynomial | float) -> Polynomial:
        return Polynomial([*self.terms.items(), *Polynomial.of(other).terms.items()])

    def __mul__(self, other: Polynomial | float) -> Polynomial:
        factors = Polynomial.of(other).terms.items()
        return Polynomial((tuple(sorted(m + n)), a * b) for m, a in self.terms.items() for n, b in factors)

    def __neg__(self) -> Polynomial:
        return self * -1

    def __sub__(self, other: Polynomial | float) -> Polynomial:
        return self + -other

    def __rsub__(self, other: float) -> Polynomial:
        return -self + other

    __radd__ = __add__
    __rmul__ = __mul__
