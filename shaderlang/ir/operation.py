"""What a row of the table in `ir.operations` holds."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from typing import TypeAlias

from shaderlang.enums import Enum, auto
from shaderlang.ir.evaluate.arithmetic import each, has_nan, narrow
from shaderlang.ir.features import Feature
from shaderlang.ir.prototypes import Prototype, domain_of, prototype_of
from shaderlang.ir.stages import Ability
from shaderlang.ir.types import Data, Type

#: Takes the operation's result type, the type of its first operand, and the operands. Gives the exact result.
Evaluate: TypeAlias = Callable[..., Data]


class Family(Enum):
    """Operations that the checker, the passes and the targets treat alike."""

    # Operators
    ARITHMETIC = auto()
    BITWISE = auto()
    SHIFT = auto()
    COMPARISON = auto()
    #: Products, quotients and constructors that only matrices have.
    MATRIX = auto()
    BITCAST = auto()
    #: Conversions of pointers, and their `+`.
    POINTER = auto()
    # Functions
    MATH = auto()
    #: Their result depends on the width of an integer.
    BITS = auto()
    PACKING = auto()
    DERIVATIVE = auto()
    INTERPOLATION = auto()
    SUBGROUP = auto()
    BARRIER = auto()
    #: Orders memory or time, and waits for no workgroup.
    ORDERING = auto()
    #: Hands over to another stage of a mesh or ray pipeline.
    HANDOVER = auto()
    #: Says something of its operand to the driver or to a debugger.
    ANNOTATION = auto()
    ASSERTION = auto()
    #: What a function with the attribute `spirv` stands for.
    INSTRUCTION = auto()
    # Methods, whose first argument is the place of the receiver
    ARRAY = auto()
    ATOMIC = auto()
    IMAGE = auto()
    STREAM = auto()
    MESH = auto()
    ACCELERATION_STRUCTURE = auto()
    RAY_QUERY = auto()
    #: `discard`, which is a statement, but has needs and effects as an operation does.
    JUMP = auto()


class Purity(Enum):
    #: Its result follows from its operands alone.
    PURE = auto()
    #: It may give another result each time, and may be dropped if that is unused.
    VARYING = auto()
    #: It must run.
    EFFECT = auto()


_RECASTS = (Family.BITCAST, Family.PACKING)
_METHODS = (
    Family.ARRAY,
    Family.ATOMIC,
    Family.IMAGE,
    Family.STREAM,
    Family.MESH,
    Family.ACCELERATION_STRUCTURE,
    Family.RAY_QUERY,
)


class Operation:
    """A row. A pass may make one of its own, for what only the targets that run the pass can say."""

    def __init__(
        self,
        name: str,
        family: Family,
        prototype: str,
        domain: str = "",
        documentation: str = "",
        evaluate: Evaluate | None = None,
        *,
        purity: Purity = Purity.PURE,
        needs: Ability | None = None,
        features: Sequence[Feature] = (),
        is_uniform: bool = False,
        takes_sampler: bool = False,
        in_any_stage: Operation | None = None,
        types: Sequence[Type] = (),
        is_convergent: bool = False,
        returns: bool = True,
    ) -> None:
        #: The key of the targets' tables. That of a method starts with its receiver: `image.Sample`.
        self.name = name
        #: As a shader and a message spell it: `Sample`.
        self.word = name.rpartition(".")[2]
        self.family = family
        self.is_method = family in _METHODS
        self._prototype = prototype
        self.domain = domain_of(domain) if domain else None
        self.documentation = documentation
        #: `None` where only a GPU or a test has a value. That of an atomic gives the new value from the old one.
        self.evaluate = evaluate
        self.purity = purity
        #: The indices of the arguments that are places which the operation writes.
        self.writes = [0] if family is Family.ATOMIC or (family is Family.RAY_QUERY and purity is Purity.EFFECT) else []
        #: Those among them that are `out`, and so are not read first.
        self.only_writes: list[int] = []
        for index, parameter in enumerate(self.prototype.parameters if "out " in prototype else (), self.is_method):
            if parameter.mode != "in":
                self.writes.append(index)
            if parameter.mode == "out":
                self.only_writes.append(index)
        #: What the stage that reaches it must be able to do.
        self.needs = needs
        #: What a target must have to use it.
        self.features = features
        #: Whether invocations that give it equal operands get equal results.
        self.is_uniform = is_uniform or purity is Purity.PURE
        #: Whether every invocation of a workgroup must reach it.
        self.is_convergent = is_convergent or family is Family.BARRIER
        #: Otherwise it ends the invocation.
        self.returns = returns
        self.writes_image = family is Family.IMAGE and purity is Purity.EFFECT
        #: Whether it is a method that filters an image.
        self.takes_sampler = takes_sampler
        #: What to use in its place where there are no derivatives.
        self.in_any_stage = in_any_stage
        #: Of a pass's row that takes one list of types only: those of the arguments, and then of the result.
        self.types = types
        #: The row that this one is an `overload` of, or else itself.
        self.base: Operation = self

    @property
    def prototype(self) -> Prototype:
        """Without the receiver of a method, and without the sampler and the `offset` of an image's.

        It is read only when it is asked for, since a compile uses few rows.
        """
        return prototype_of(self._prototype)

    def __repr__(self) -> str:
        return self.name

    def overload(self, parameters: str, types: Sequence[Type]) -> Operation:
        """The same operation with the parameters and types that some target has for it."""
        row = Operation(
            self.name,
            self.family,
            parameters,
            purity=self.purity,
            needs=self.needs,
            features=self.features,
            is_uniform=self.is_uniform,
            takes_sampler=self.takes_sampler,
            is_convergent=self.is_convergent,
            returns=self.returns,
            types=types,
        )
        if row.writes:
            row.purity = Purity.EFFECT
        row.base = self.base
        return row

    def result_of(self, result: Type, operand: Type, operands: Sequence[Data]) -> Data:
        """The value of a pure operation whose first operand has the type `operand`. May raise `NoResult`."""
        assert self.evaluate
        scalar, exact = result.scalar, self.evaluate(result, operand, *operands)
        if scalar is None:
            return exact
        if has_nan(exact) and self.family not in _RECASTS and not any(map(has_nan, operands)):
            # Processors differ in the sign of the NaNs that they make, and outputs must not.
            exact = each(lambda number: number if number == number else math.nan, exact)
        return each(lambda number: narrow(scalar, number), exact) if type(exact) is tuple else narrow(scalar, exact)
