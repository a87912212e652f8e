"""Turn each write to a mesh into writes to its outputs, which are arrays of their own.

    mesh.vertices[i] = corner;  ->  out_position[i] = corner.position; out_uv[i] = corner.uv;

The indices of primitives become one more output. Runs straight after `lower_stage_io`.
"""

from __future__ import annotations

from shaderlang.ir import operations as ops
from shaderlang.ir import tree
from shaderlang.ir.analysis import usage
from shaderlang.ir.attribute_values import NO_ATTRIBUTES
from shaderlang.ir.attributes import MAX_PRIMITIVES, MAX_VERTICES, OUTPUT
from shaderlang.ir.build import apply, assign, components, declare, local, part, when
from shaderlang.ir.builtins import CULL_PRIMITIVE, POINT_SIZE, PRIMITIVE_INDICES, Builtin
from shaderlang.ir.stages import MESH
from shaderlang.ir.tree import Body, Constant, Function, Statement, Value, Variable
from shaderlang.ir.types import BOOL, F32, MESH_PRIMITIVES, Field, Type, array
from shaderlang.link.program import StageVariable
from shaderlang.passes.module import IoVariable, LoweredStage, Module
from shaderlang.passes.rewriters import StatementRewriter


def lower_mesh_outputs(module: Module) -> None:
    for stage in module.stages:
        if stage.entry.stage is MESH:
            _Scatterer(module, stage).run()


class _Scatterer(StatementRewriter):
    def __init__(self, module: Module, stage: LoweredStage) -> None:
        super().__init__(module)
        self._stage = stage
        self._mesh = stage.entry.function.signature.stream
        sources = {each: module.io_variables[each].source for each in stage.variables if each.space == "output"}
        self._outputs = {variable: source for variable, source in sources.items() if source}
        settings = stage.entry.settings
        indices = PRIMITIVE_INDICES[settings[OUTPUT]]
        self._indices = self._add(indices, indices.types[0], settings[MAX_PRIMITIVES])
        has_size = any(each.builtin is POINT_SIZE for each in self._outputs.values())
        #: Vulkan wants a size for points.
        self._sizes = (
            None if has_size or settings[OUTPUT] != "points" else self._add(POINT_SIZE, F32, settings[MAX_VERTICES])
        )

    def _add(self, builtin: Builtin, type: Type, count: int) -> tree.Place:
        span = self._stage.signature.span
        variable = Variable(builtin.name, array(type, count), span, "output")
        source = StageVariable(builtin.name, type, span, NO_ATTRIBUTES, None, (), builtin, vertices=count)
        self._stage.variables.append(variable)
        self.module.io_variables[variable] = IoVariable(False, self._stage.entry, builtin, None, source)
        return tree.whole(variable)

    def concerns(self, function: Function) -> bool:
        return self._mesh in function.summary.globals

    def visit_assign(self, node: tree.Assign) -> Body:
        if node.place.root is not self._mesh:
            return [node]
        given = [*node.place.operands(), node.value]
        *indices, value = kept = [each if isinstance(each, Constant) else local("operand", each.type) for each in given]
        statements: list[Statement] = [
            declare(new, old) for new, old in zip(kept, given) if isinstance(new, tree.Place)
        ]
        place = node.place.with_operands(indices)
        field, *_ = place.path
        assert isinstance(field, Field)
        if field.name in MESH_PRIMITIVES:
            return [*statements, assign(part(self._indices, indices[0]), value)]
        path = usage.path_of(place)
        for variable, output in self._outputs.items():
            if usage.overlaps((field, *path[2:]), [output.path]):
                statements.append(_store(variable, output, place, value))
        if self._sizes and field.name == "vertices":
            statements.append(assign(part(self._sizes, indices[0]), Constant(F32, 1.0)))
        return statements


def _store(variable: Variable, output: StageVariable, place: tree.Place, value: Value) -> Statement:
    """The write to one output, which holds the place or is part of it."""
    _, index, *steps = place.steps()
    way = output.path[1:]
    target = part(tree.whole(variable), index)
    for step in steps[len(way) :]:
        target = part(target, step)
    for inner in way[len(steps) :]:
        value = part(value, inner)
    store: Statement = assign(components(target, place.swizzle) if place.swizzle else target, value)
    if output.builtin is CULL_PRIMITIVE and not isinstance(value, Constant):
        # Lavapipe stores only a constant there rightly.
        store = tree.If(place.span, [(value, [assign(target, tree.TRUE)])], [assign(target, tree.FALSE)])
    # Each element of an array of structs has outputs of its own.
    for step, number in zip(steps, way):
        if isinstance(step, tree.Place):
            store = when(apply(ops.EQUAL, step, Constant(step.type, number), type=BOOL), [store])
    return store
