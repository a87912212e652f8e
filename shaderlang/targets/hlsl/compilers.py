"""Tells FXC from the later compilers, so that what steps round a fault of FXC costs them nothing."""

from shaderlang.ir.build import apply, evaluate
from shaderlang.ir.operation import Family, Operation, Purity
from shaderlang.ir.tree import Space, Statement
from shaderlang.ir.types import BOOL, VOID

IS_FXC = Operation("is_fxc", Family.ANNOTATION, " -> bool")
#: A condition that is a constant to the compiler.
UNDER_FXC = apply(IS_FXC, type=BOOL)
MACRO = "SL_FXC"
DEFINITION = ["#ifdef __HLSL_VERSION", f"#define {MACRO} false", "#else", f"#define {MACRO} true", "#endif"]

#: These order an invocation's own accesses, to buffers and images and to `shared` variables. Only FXC sees them.
DEVICE_FENCE = Operation("device_fence", Family.BARRIER, " -> ()", purity=Purity.EFFECT)
GROUP_FENCE = Operation("group_fence", Family.BARRIER, " -> ()", purity=Purity.EFFECT)
#: Marks the condition of an `if`, or the selector of a switch, that is to have `[branch]`.
AS_BRANCH = Operation("as_branch", Family.ANNOTATION, "value: T -> T")
#: The operations whose spelling has the macro.
NEED_MACRO = (IS_FXC, DEVICE_FENCE, GROUP_FENCE)


def only_for_fxc(text: str) -> list[str]:
    """Lines for what is no statement, and so cannot stand under `UNDER_FXC`."""
    return ["#ifndef __HLSL_VERSION", text, "#endif"]


def fence(space: Space) -> Statement:
    """Keeps FXC from moving or merging accesses to a space across this point."""
    return evaluate(apply(GROUP_FENCE if space == "workgroup" else DEVICE_FENCE, type=VOID))
