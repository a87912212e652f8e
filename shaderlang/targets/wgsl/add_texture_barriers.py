"""Follow each storage barrier with one for images, where storage images are both read and written.

WGSL's `storageBarrier` covers only buffers.

    storage_barrier();  ->  storage_barrier(); texture_barrier();

Runs before `split_layers`, which hides the reads and writes behind overloads.
"""

from __future__ import annotations

from shaderlang.ir import operations as ops
from shaderlang.ir.build import apply, evaluate
from shaderlang.ir.operation import Family, Operation, Purity
from shaderlang.ir.stages import Ability
from shaderlang.ir.tree import Apply, Body, Place
from shaderlang.ir.types import VOID
from shaderlang.passes.module import Module
from shaderlang.targets.text.lowering import expand_operations

_TEXTURE_BARRIER = Operation("texture_barrier", Family.BARRIER, " -> ()", purity=Purity.EFFECT, needs=Ability.WORKGROUP)


def add_texture_barriers(module: Module) -> None:
    if module.operations() >= {ops.READ, ops.WRITE}:
        expand_operations(module, {ops.STORAGE_BARRIER: _both})


def _both(node: Apply, result: Place | None) -> Body:
    return [evaluate(node), evaluate(apply(_TEXTURE_BARRIER, type=VOID))]
