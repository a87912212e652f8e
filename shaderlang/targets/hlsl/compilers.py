"""Tells FXC from the later compilers, so that what steps round a fault of FXC costs them nothing."""

from collections.abc import Collection

from shaderlang.ir.build import apply, evaluate
from shaderlang.ir.operation import Family, Operation, Purity
from shaderlang.ir.tree import Space, Statement
from shaderlang.ir.types import BOOL, VOID

IS_FXC = Operation("is_fxc", Family.ANNOTATION, " -> bool")
#: A condition that is a constant to the compiler.
UNDER_FXC = apply(IS_FXC, type=BOOL)
MACRO = "SL_FXC"
BRANCH_MACRO = "SL_BRANCH"

#: These order an invocation's own accesses, to buffers and images and to `shared` variables. Only FXC sees them.
DEVICE_FENCE = Operation("device_fence", Family.BARRIER, " -> ()", purity=Purity.EFFECT)
GROUP_FENCE = Operation("group_fence", Family.BARRIER, " -> ()", purity=Purity.EFFECT)
#: Marks the condition of an `if`, or the selector of a switch, that FXC is to see with `[branch]`.
AS_BRANCH = Operation("as_branch", Family.ANNOTATION, "value: T -> T")


def definitions(operations: Collection[Operation]) -> list[str]:
    """The lines that define the macros which these operations are spelled with."""
    macros = (
        [(MACRO, " false", " true")] if any(each in operations for each in (IS_FXC, DEVICE_FENCE, GROUP_FENCE)) else []
    )
    if AS_BRANCH in operations:
        # With the hint on a switch, DXC's SPIR-V would evaluate the selector once for each case.
        macros.append((BRANCH_MACRO, "", " [branch]"))
    if not macros:
        return []
    for_dxc = [f"#define {name}{value}" for name, value, _ in macros]
    return [
        "#ifdef __HLSL_VERSION",
        *for_dxc,
        "#else",
        *[f"#define {name}{value}" for name, _, value in macros],
        "#endif",
    ]


def fence(space: Space) -> Statement:
    """Keeps FXC from moving or merging accesses to a space across this point."""
    return evaluate(apply(GROUP_FENCE if space == "workgroup" else DEVICE_FENCE, type=VOID))
