"""Keep the labels of every switch between 0 and 2**31.

Once FXC has worked a selector out, it matches no label whose highest bit is set, and takes the default.
DXC's SPIR-V of such a label is invalid at 16 bits, so those selectors are widened too.

    switch (x) { case -2: ... case 1: ... }  ->  switch (u32(x) + 2) { case 0: ... case 3: ... }

Labels that lie too far apart for that are numbered by a function. Runs after `simplify_switches`.
"""

from __future__ import annotations

from collections.abc import Sequence

from shaderlang.ir import operations as ops
from shaderlang.ir import tree
from shaderlang.ir.build import apply, converted, local, returning, when
from shaderlang.ir.tree import Body, Constant, Function, Signature, Value
from shaderlang.ir.types import BOOL, U32, bit_width
from shaderlang.passes.module import Module
from shaderlang.passes.rewriters import StatementRewriter

_MATCHED = range(2**31)


def renumber_cases(module: Module) -> None:
    _Renumberer(module).run()


def _word(number: int) -> Constant:
    return Constant(U32, number % 2**32)


class _Renumberer(StatementRewriter):
    def concerns(self, function: Function) -> bool:
        return function.summary.has_switch

    def visit_switch(self, node: tree.Switch) -> Body:
        labels = sorted([label for labels, _ in node.cases for label in labels])
        if not labels or (all(label in _MATCHED for label in labels) and bit_width(node.selector.type) != 16):
            return super().visit_switch(node)
        least, word = labels[0], converted(U32, node.selector)
        selector: Value
        if labels[-1] - least in _MATCHED:
            numbers = {label: label - least for label in labels}
            selector = apply(ops.ADD if least < 0 else ops.SUBTRACT, word, _word(abs(least)))
        else:
            numbers = {label: number for number, label in enumerate(labels)}
            selector = self.module.call(self._numbering(labels), word)
        cases = [([numbers[label] for label in labels], body) for labels, body in node.cases]
        return super().visit_switch(tree.Switch(node.span, selector, cases, node.default))

    def _numbering(self, labels: Sequence[int]) -> Signature:
        selector = local("selector", U32)
        body = [
            when(apply(ops.EQUAL, selector, _word(label), type=BOOL), [returning(_word(number))])
            for number, label in enumerate(labels)
        ]
        return self.module.define("case_number", [selector.root], U32, [*body, returning(_word(len(labels)))])
