"""Tells FXC from the later compilers, so that what steps round a fault of FXC costs them nothing."""

from shaderlang.ir.build import apply
from shaderlang.ir.operation import Family, Operation
from shaderlang.ir.types import BOOL

IS_FXC = Operation("is_fxc", Family.ANNOTATION, " -> bool")
#: A condition that is a constant to the compiler.
UNDER_FXC = apply(IS_FXC, type=BOOL)
MACRO = "SL_FXC"
DEFINITION = ["#ifdef __HLSL_VERSION", f"#define {MACRO} false", "#else", f"#define {MACRO} true", "#endif"]
