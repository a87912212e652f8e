"""Switch on the number of the case, where the selector has 64 bits.

GLSL switches only on `int` and `uint`, and HLSL's labels are renumbered as words.

    switch (x) { case 5: ...; case 1 << 40: ... }  ->  let case = -1; if (x == 5) case = 0; ...; switch (case) { ... }

Runs before `hoist_side_effects`.
"""

from __future__ import annotations

from shaderlang.ir import operations as ops
from shaderlang.ir import tree
from shaderlang.ir.build import apply, assign, declare, local, when
from shaderlang.ir.tree import Body, Constant
from shaderlang.ir.types import BOOL, I32, bit_width
from shaderlang.passes.module import Module
from shaderlang.passes.rewriters import StatementRewriter


def narrow_switches(module: Module) -> None:
    _Narrower(module).run()


class _Narrower(StatementRewriter):
    def visit_switch(self, node: tree.Switch) -> Body:
        type = node.selector.type
        if bit_width(type) != 64:
            return super().visit_switch(node)
        selector, chosen = local("selector", type), local("chosen", I32)
        tests = [
            when(apply(ops.EQUAL, selector, Constant(type, label), type=BOOL), [assign(chosen, Constant(I32, index))])
            for index, (labels, _) in enumerate(node.cases)
            for label in labels
        ]
        cases = [([index], self.body(body)) for index, (_, body) in enumerate(node.cases)]
        switch = tree.Switch(node.span, chosen, cases, self.body(node.default))
        return [declare(selector, node.selector), declare(chosen, Constant(I32, -1)), *tests, switch]
