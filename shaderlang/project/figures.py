"""What an entry point costs, as far as a compiler can tell, for `shc stats`."""

from __future__ import annotations

from contextlib import suppress
from typing import Any

from shaderlang import limits
from shaderlang.compiler import Driver
from shaderlang.diagnostics import CompileError
from shaderlang.ir import tree
from shaderlang.ir.operation import Purity
from shaderlang.ir.operations import DISCARD, FETCH, PRODUCT, QUERY_LEVEL
from shaderlang.ir.stages import FRAGMENT
from shaderlang.ir.visitor import Traverser
from shaderlang.link.numbering import location_count
from shaderlang.link.program import EntryPoint, Program
from shaderlang.source import Span
from shaderlang.targets import Settings
from shaderlang.targets.spirv.instructions import count_instructions

#: The spaces whose values the host gives, and could as well have multiplied.
_HOST_SPACES = ("uniform", "push_constant", "primitive")


@limits.on_deep_stack
def measure(driver: Driver, program: Program, entry: EntryPoint) -> dict[str, Any]:
    instructions = None
    with suppress(CompileError):  # What only OpenGL has is no SPIR-V.
        code = driver.emit(program, [entry], "spv", Settings())
        instructions = count_instructions(code) if isinstance(code, bytes) else None
    samples: dict[tree.Signature, int] = {}
    products: list[Span] = []
    for function in entry.functions:
        walk = _Walk(function, samples)
        samples[function.signature] = walk.samples
        products += walk.products
    passed = entry.inputs if entry.stage is FRAGMENT else entry.outputs
    return {
        "instructions": instructions,
        "samples": samples[entry.function.signature],
        "varyings": sum(location_count(each.located_type) for each in passed if not each.builtin),
        "discard": DISCARD in entry.operations,
        "uniform_products": [[each.source.path, *each.source.position(each.start), each.spelling] for each in products],
    }


class _Walk(Traverser):
    def __init__(self, function: tree.Function, callees: dict[tree.Signature, int]) -> None:
        self._callees, self._written = callees, function.summary.written
        #: With those of a function counted at each call, and those of a loop once.
        self.samples = 0
        #: The outermost matrix products that read nothing but what the host gives.
        self.products: list[Span] = []
        self._uniform_locals: set[tree.Variable] = set()
        self._is_uniform: dict[tree.Value, bool] = {}
        self.body(function.body)

    def visit_call(self, node: tree.Call) -> None:
        self.samples += self._callees.get(node.callee, 0)
        super().visit_call(node)

    def visit_declare(self, node: tree.Declare) -> None:
        super().visit_declare(node)
        if node.variable not in self._written and self._uniform(node.value):
            self._uniform_locals.add(node.variable)

    def visit_apply(self, node: tree.Apply) -> None:
        operation = node.operation
        self.samples += operation is FETCH or (operation.takes_sampler and operation is not QUERY_LEVEL)
        if operation is PRODUCT and self._uniform(node):
            self.products.append(node.span)
        else:
            super().visit_apply(node)

    def _uniform(self, node: tree.Value) -> bool:
        if node not in self._is_uniform:
            if isinstance(node, tree.Place):
                own = node.root.space in _HOST_SPACES or node.root in self._uniform_locals
            elif isinstance(node, tree.Apply):
                own = node.operation.purity is Purity.PURE
            else:
                own = not isinstance(node, (tree.Call, tree.Undefined))
            self._is_uniform[node] = own and all(map(self._uniform, node.operands()))
        return self._is_uniform[node]
