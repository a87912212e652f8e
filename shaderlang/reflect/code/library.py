"""The functions, written in SL, that stand for intrinsics in host code: those of `library.sl`, and the polyfills."""

from __future__ import annotations

import os
from functools import cached_property

from shaderlang.ir import operations as ops
from shaderlang.ir.operation import Family, Operation
from shaderlang.ir.tree import Function, Signature
from shaderlang.ir.types import Scalar
from shaderlang.passes import polyfill

#: Intrinsics that have the same value as another.
_SYNONYMS = {"nmin": ops.MIN, "nmax": ops.MAX, "nclamp": ops.CLAMP, "roundeven": ops.ROUND}


class Library(polyfill.Library):
    @cached_property
    def text(self) -> str:
        with open(os.path.join(os.path.dirname(__file__), "library.sl"), encoding="utf-8") as file:
            return super().text + file.read()

    def callee(self, signature: Signature) -> Function:
        """A function that one of the library calls."""
        parameters = signature.parameters
        written = [index for index, each in enumerate(parameters) if each.mode != "in"]
        function = self.helpers[signature]
        if not self.helpers.keys() >= function.summary.callees.keys():
            self.instance(signature.name, [each.type for each in parameters], written)
        return function

    def wide_name(self, operation: Operation) -> str | None:
        """The function that computes an operation on floats in `f64`, if there is one."""
        name = "Wide" + "".join(map(str.capitalize, _SYNONYMS.get(operation.name, operation).name.split("_")))
        return name if name.isalnum() and self.defines(name) else None

    def name(self, operation: Operation, scalar: Scalar) -> str:
        """The function that computes an operation in its own types, whose first operand is made of `scalar`."""
        stem = polyfill.stem_of(_SYNONYMS.get(operation.name, operation))
        if operation is ops.REMAINDER:
            return stem if scalar.is_float else f"{stem}Signed" if scalar.is_signed else "UnsignedMod"
        if operation.family is Family.BITS and scalar.bits != 32:
            return stem + ("Wide" if scalar.bits > 32 else "Narrow")
        return next(name for name in (f"Host{stem}", f"{stem}_{scalar}", stem) if self.defines(name))
