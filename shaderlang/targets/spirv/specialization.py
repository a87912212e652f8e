"""The lengths and sizes that a driver works out from specialisation constants."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from shaderlang.diagnostics import Report
from shaderlang.ir import operations as ops
from shaderlang.ir import tree
from shaderlang.ir.attributes import WORKGROUP_EXTENTS
from shaderlang.ir.operation import Family
from shaderlang.ir.tree import Apply, Constant, Place, Value
from shaderlang.ir.types import BOOL, U32, Type, vector
from shaderlang.link.program import EntryPoint
from shaderlang.targets.spirv.instructions import Global, Word, encode
from shaderlang.targets.spirv.opcodes import opcode
from shaderlang.targets.spirv.spec import BuiltIn, Decoration, Op

if TYPE_CHECKING:
    from shaderlang.targets.spirv.pool import Pool


def specialized(pool: Pool, value: Value) -> Global:
    """A value for which `can_size` holds."""
    if isinstance(value, Constant):
        return pool.constant(value.type, value.data)
    if isinstance(value, Place):
        return pool.variable(value.root)
    type, operands = value.type, [specialized(pool, each) for each in value.operands()]
    source = value.operands()[0].type

    def made(op: int, result: Type, *given: Word) -> Global:
        return pool.shared(Op.SpecConstantOp, pool.type(result), op, *given)

    if isinstance(value, tree.Conditional):
        return made(Op.Select, type, *operands)
    if isinstance(value, Apply) and value.operation in (ops.MIN, ops.MAX):
        is_less = made(opcode(ops.LESS, type), BOOL, *operands)
        return made(Op.Select, type, is_less, *(operands if value.operation is ops.MIN else reversed(operands)))
    if isinstance(value, Apply) and value.operation.family is Family.SHIFT:
        count = value.arguments[1].type
        operands[1] = made(Op.BitwiseAnd, count, operands[1], pool.constant(count, U32.bits - 1))
    if isinstance(value, Apply):
        is_floored = value.operation is ops.REMAINDER and type is not U32
        return made(Op.SMod if is_floored else opcode(value.operation, source), type, *operands)
    if source is BOOL:
        return made(Op.Select, type, *operands, pool.constant(type, 1), pool.constant(type, 0))
    # There is no cast among these operations, but a sum may have either sign.
    return made(Op.INotEqual if type is BOOL else Op.IAdd, type, *operands, pool.constant(source, 0))


def workgroup_size(pool: Pool, entry_points: Sequence[EntryPoint], report: Report) -> Global:
    """Before Vulkan 1.3, one constant gives the size of every workgroup in a module."""
    sizes = {tuple([specialized(pool, each) for each in entry.workgroup_extents]): entry for entry in entry_points}
    if len(sizes) > 1:
        entry = next(each for each in entry_points if WORKGROUP_EXTENTS in each.attributes)
        message = "before `vulkan1.3`, a specialised workgroup size is that of all entry points in a module"
        help = "compile with `--target-env vulkan1.3`, or each entry point apart with `--entry`"
        raise report.error("unsupported-by-target", message, entry.attributes.spans[WORKGROUP_EXTENTS], help=help)
    made = Global(Op.SpecConstantComposite, pool.type(vector(U32, 3)), next(iter(sizes)))
    made.annotations += encode(Op.Decorate, made, Decoration.BuiltIn, BuiltIn.WorkgroupSize)
    return made
