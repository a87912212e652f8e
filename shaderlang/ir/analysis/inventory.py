"""The nodes of a function by their kind, so that each pass need not walk it to find that it has nothing to do."""

from __future__ import annotations

from shaderlang.ir import tree
from shaderlang.ir.tree import Apply, Constant, Function, Place
from shaderlang.ir.types import Field
from shaderlang.ir.visitor import Traverser


class Inventory(Traverser):
    """Each list is in the order of evaluation, but that a node comes before its operands."""

    def __init__(self, function: Function) -> None:
        self.applications: list[Apply] = []
        self.conversions: list[tree.Convert] = []
        self.extracts: list[tree.Extract] = []
        #: The constants that are arrays or structs.
        self.aggregates: list[Constant] = []
        #: The places with an index or an offset that is no constant.
        self.indexed_places: list[Place] = []
        self.declarations: list[tree.Declare] = []
        self.assignments: list[tree.Assign] = []
        self.body(function.body)

    @property
    def has_run_time_index(self) -> bool:
        return bool(self.indexed_places) or not all(isinstance(each.step, (Field, Constant)) for each in self.extracts)

    def visit_constant(self, node: Constant) -> None:
        if not node.type.scalar:
            self.aggregates.append(node)

    def visit_place(self, node: Place) -> None:
        for step in node.path:
            if not isinstance(step, (Field, Constant)):
                self.indexed_places.append(node)
                super().visit_place(node)
                break

    def visit_apply(self, node: Apply) -> None:
        self.applications.append(node)
        for argument in node.arguments:
            argument.accept(self)

    def visit_convert(self, node: tree.Convert) -> None:
        self.conversions.append(node)
        super().visit_convert(node)

    def visit_extract(self, node: tree.Extract) -> None:
        self.extracts.append(node)
        super().visit_extract(node)

    def visit_declare(self, node: tree.Declare) -> None:
        self.declarations.append(node)
        super().visit_declare(node)

    def visit_assign(self, node: tree.Assign) -> None:
        self.assignments.append(node)
        super().visit_assign(node)


def inventory(function: Function) -> Inventory:
    if function.inventory is None:
        function.inventory = Inventory(function)
    return function.inventory
