"""Turn the payload and the hit attribute of a ray stage into variables outside it.

The payload is then written in place, and so keeps its values though `ignore_hit` never returns.

    fn Main(inout p: Payload, [hit_attribute] w: vec2) { p.x = w.x; }  ->  fn Main() { let w = hit_w; ray_p.x = w.x; }

Runs before `lower_stage_io`.
"""

from __future__ import annotations

from shaderlang.ir import tree
from shaderlang.ir.stages import CALLABLE
from shaderlang.ir.tree import Function, Variable
from shaderlang.passes.module import Module
from shaderlang.passes.rewriters import RootReplacer


def lower_ray_parameters(module: Module) -> None:
    for stage in module.stages:
        entry, body = stage.entry, module.functions[stage.signature].body
        payload, attribute = entry.payload, entry.hit_attribute
        if payload:
            space: tree.Space = "callable_data" if entry.stage is CALLABLE else "ray_payload"
            stage.privates.append(Variable(payload.name, payload.type, payload.span, space))
            body = RootReplacer(module, {payload: tree.whole(stage.privates[-1])}).body(body)
        if attribute:
            stage.privates.append(Variable(attribute.name, attribute.type, attribute.span, "hit_attribute", "readonly"))
            body = [tree.Declare(attribute.span, attribute, tree.whole(stage.privates[-1])), *body]
        if payload or attribute:
            inputs = [each for each in stage.signature.parameters if each not in (payload, attribute)]
            stage.signature = module.add(Function(stage.signature.replace(parameters=inputs), body))
