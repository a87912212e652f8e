"""Pass each ray as a `RayDesc`, and each payload or hit attribute as a struct that is a whole variable.

    let q = scene.Query(o, d, 0, 9);  ->  let q: ray_query; q.Start(scene, RayDesc(o, 0, d, 9), 0, 255);
    call_shader(1, inout a[i]);       ->  call_shader_f32(1, inout a[i]), which passes a `wrapped_f32`

Runs before `hoist_side_effects`, which knows how to pass a part of a variable to a function, but not to an operation.
"""

from __future__ import annotations

from collections.abc import Sequence

from shaderlang.ir import operations as ops
from shaderlang.ir import tree
from shaderlang.ir.build import NOWHERE, apply, assign, declare, evaluate, local, overloaded, type_word
from shaderlang.ir.operation import Family, Operation, Purity
from shaderlang.ir.tree import Apply, Body, Place, Signature, Statement, Value
from shaderlang.ir.types import RAY_QUERY, U32, VOID
from shaderlang.link.protocols import hit_attribute
from shaderlang.passes.module import Module
from shaderlang.passes.rewriters import ModuleRewriter
from shaderlang.targets.hlsl.payloads import as_struct, unwrapped
from shaderlang.targets.hlsl.tables import RAY_DESC

_START = Operation("ray_query.Start", Family.RAY_QUERY, "scene, ray, flags, mask", purity=Purity.EFFECT)
#: DXC does not see that these end the stage, and wants a `return` after them.
_RETURNING = {
    each: Operation(each.name, each.family, " -> ()", purity=each.purity, needs=each.needs)
    for each in (ops.IGNORE_HIT, ops.ACCEPT_HIT_AND_END)
}


def describe_rays(module: Module) -> None:
    _Describer(module).run()


def _ray(origin: Value, direction: Value, tmin: Value, tmax: Value) -> Value:
    return tree.Construct(RAY_DESC, [origin, tmin, direction, tmax], order=[0, 2, 1, 3])


def _wrapped(value: Value) -> Value:
    struct = as_struct(value.type)
    return value if struct is value.type else tree.Construct(struct, [value])


def _is_marked(index: Value) -> bool:
    return isinstance(index, Apply) and index.operation is ops.NON_UNIFORM


class _Describer(ModuleRewriter):
    def _start(self, query: Place, value: Value) -> list[Statement]:
        if not isinstance(value, Apply):
            return []
        scene, *ray, flags, mask = map(self.value, value.arguments)
        operands = {"scene": scene, "ray": _ray(*ray), "flags": flags, "mask": mask}
        return [evaluate(overloaded(_START, [query], operands, VOID))]

    def visit_declare(self, node: tree.Declare) -> Body:
        if node.variable.type is not RAY_QUERY:
            return super().visit_declare(node)
        query = tree.whole(node.variable)
        return [declare(query), *self._start(query, node.value)]

    def visit_assign(self, node: tree.Assign) -> Body:
        return self._start(node.place, node.value) if node.place.type is RAY_QUERY else super().visit_assign(node)

    def visit_apply(self, node: Apply) -> Value:
        node = node.with_arguments([self.value(each) for each in node.arguments])
        if node.operation in _RETURNING:
            return Apply(VOID, _RETURNING[node.operation], [], node.span)
        if node.operation is ops.REPORT_HIT:
            # HLSL always takes an attribute.
            (t, kind), attribute = node.arguments[:2], hit_attribute(node) or tree.Constant(U32, 0)
            return overloaded(node.operation, (), {"t": t, "kind": kind, "attribute": _wrapped(attribute)}, node.type)
        if node.operation not in (ops.TRACE, ops.CALL_SHADER):
            return node
        scene = node.receiver if node.operation is ops.TRACE else None
        indices, arguments = scene.operands() if scene else (), node.arguments[bool(scene) :]
        key = (scene and scene.root, *map(_is_marked, indices), *[each.type for each in [*indices, *arguments]])
        callee = self.helper(key, lambda: self._passer(node.operation, scene, arguments))
        return self.module.call(
            callee, *[each.operands()[0] if _is_marked(each) else each for each in indices], *arguments
        )

    def _passer(self, operation: Operation, scene: Place | None, arguments: Sequence[Value]) -> Signature:
        """A function with the parameters of the operation, after the indices of its scene."""
        given = {name: local(name, each.type) for name, each in zip(operation.prototype.names, arguments)}
        name = "payload" if scene else "data"
        payload = given[name]
        payload.root.mode = "inout"
        struct = payload if as_struct(payload.type) is payload.type else local("wrapped", as_struct(payload.type))
        operands: dict[str, Value] = {f"inout {key}" if key == name else key: each for key, each in given.items()}
        operands[f"inout {name}"] = struct
        indices, handles = [], []
        if scene:
            indices = [local("index", each.type) for each in scene.operands()]
            pairs = zip(indices, scene.operands())
            handles = [
                scene.with_operands([apply(ops.NON_UNIFORM, new) if _is_marked(old) else new for new, old in pairs])
            ]
            ray = _ray(*[operands.pop(key) for key in ("origin", "direction", "tmin", "tmax")])
            operands = {"ray": ray, **operands}
        body: list[Statement] = [tree.Evaluate(NOWHERE, overloaded(operation, handles, operands, VOID))]
        if struct is not payload:
            body = [declare(struct, _wrapped(payload)), *body, assign(payload, unwrapped(struct, payload.type))]
        parameters = [each.root for each in [*indices, *given.values()]]
        return self.module.define(f"{operation.word.lower()}_{type_word(payload.type)}", parameters, VOID, body)
