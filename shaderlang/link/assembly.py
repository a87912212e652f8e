"""A cheap guess at whether an entry point needs only some parts of what its callees give. It may err either way.

    fn Describe(uv: vec2) -> Look { return Look(albedo: map.Sample(uv).rgb); }
    if (Describe(uv).alpha < 0.5) discard;

    let point = Displace(Place(vertex)); return toClip * vec4(point.position, 1);

In both, every field is read somewhere, and so the summaries show no waste.
"""

from __future__ import annotations

from shaderlang.ir import operations as ops
from shaderlang.ir import tree
from shaderlang.ir.attributes import PIPELINE
from shaderlang.ir.tree import Constant, Function, Signature
from shaderlang.ir.types import Struct, Type, Vector
from shaderlang.ir.visitor import Traverser
from shaderlang.link.program import EntryPoint
from shaderlang.query import Session, query


def may_need_only_parts(session: Session, entry: EntryPoint) -> bool:
    callees = entry.functions[:-1]
    if PIPELINE in entry.attributes and any(_maps_structs(each.signature) for each in callees):
        return True
    # A colour pass needs the other parts anyway, so it gains only if the test is constant.
    is_tested = any(
        ops.DISCARD in each.summary.operations and (not entry.outputs or _may_test_a_constant(session, each))
        for each in entry.functions
    )
    return is_tested and any(_gives_separable_parts(session, each) for each in callees)


def _maps_structs(signature: Signature) -> bool:
    structs = [each for each in signature.parameters if isinstance(each.type, Struct) and each.space == "function"]
    return any(isinstance(signature.result, Struct) or each.mode == "inout" for each in structs)


@query
def _may_test_a_constant(session: Session, function: Function) -> bool:
    search = _GuardSearch()
    search.body(function.body)
    return search.is_found


class _GuardSearch(Traverser):
    """Looks for an `if` that discards, by a condition which names only locals."""

    is_found = False

    def visit_if(self, node: tree.If) -> None:
        for condition, body in node.arms:
            if any(isinstance(each, tree.Jump) and each.keyword == "discard" for each in _statements(body)):
                self.is_found |= not _names_a_global(condition)
        super().visit_if(node)


def _statements(body: tree.Body) -> tree.Body:
    return body[0].body if len(body) == 1 and isinstance(body[0], tree.Block) else body


def _names_a_global(value: tree.Value) -> bool:
    is_global = isinstance(value, tree.Place) and value.root.space != "function"
    return is_global or True in [_names_a_global(each) for each in value.operands()]


@query
def _gives_separable_parts(session: Session, function: Function) -> bool:
    """Whether it gives a constant, or a value that it puts together from parts."""
    signature, body = function.signature, function.body
    if body and isinstance(body[0], tree.Return) and isinstance(body[0].value, Constant):
        return True
    given = [signature.result, *[each.type for each in signature.parameters if each.mode != "in"]]
    if not any(map(may_hold_alpha, given)):
        return False
    search = _AssemblySearch()
    search.body(body)
    return search.is_found


def may_hold_alpha(type: Type) -> bool:
    return isinstance(type, Struct) or (isinstance(type, Vector) and type.size == 4)


class _AssemblySearch(Traverser):
    is_found = False

    def visit_constant(self, node: Constant) -> None:
        self.is_found |= isinstance(node.type, Struct)

    def visit_construct(self, node: tree.Construct) -> None:
        self.is_found |= may_hold_alpha(node.type) and len(node.arguments) > 1
        super().visit_construct(node)

    def visit_assign(self, node: tree.Assign) -> None:
        self.is_found |= may_hold_alpha(node.place.root.type) and bool(node.place.path or node.place.swizzle)
        super().visit_assign(node)
