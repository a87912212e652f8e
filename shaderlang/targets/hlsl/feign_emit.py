"""Give a geometry stage that emits nothing an `Emit` that never runs.

DXC's validator demands that a stage writes its position somewhere.

    fn Main(inputs, stream) { }  ->  fn Main(inputs, stream) { if (bits * bits == 2) stream.Emit(...); }

No square is 2 in 32 bits, which DXC does not know. Runs after `gather_io`.
"""

from __future__ import annotations

from shaderlang.ir import operations as ops
from shaderlang.ir import tree
from shaderlang.ir.build import apply, components, declare, evaluate, local, part, when
from shaderlang.ir.tree import Constant, Function
from shaderlang.ir.types import BOOL, U32, VOID, Stream, Struct
from shaderlang.passes.module import Module


def feign_emit(module: Module) -> None:
    for stage in module.stages:
        if not stage.entry.stage.has_stream or ops.EMIT in stage.entry.operations:
            continue
        vertices, *_, stream = map(tree.whole, stage.signature.parameters)
        first = part(vertices, 0)
        if isinstance(first.type, Struct) and isinstance(stream.type, Stream):
            bits, vertex = local("bits", U32), stream.type.vertex
            x = components(part(first, first.type.fields[0]), [0])
            never = apply(ops.EQUAL, apply(ops.MULTIPLY, bits, bits), Constant(U32, 2), type=BOOL)
            emit = evaluate(apply(ops.EMIT, stream, Constant(vertex, vertex.zero), type=VOID))
            start = [declare(bits, apply(ops.BITCAST, x, type=U32)), when(never, [emit])]
            module.add(Function(stage.signature, [*start, *module.functions[stage.signature].body]))
