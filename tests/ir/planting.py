"""Variables and shorthand for planting faults. No source gives a broken tree, so these are built node by node."""

from shaderlang.ir import tree
from shaderlang.ir.build import NOWHERE
from shaderlang.ir.types import BOOL, F32, I32, U32, VOID, Field, Struct, array, matrix, vector

VEC2, VEC3, MAT2 = vector(F32, 2), vector(F32, 3), matrix(F32, 2, 2)
PAIR = Struct("Pair", [Field("a", I32, 0, NOWHERE), Field("b", F32, 1, NOWHERE)], NOWHERE)


def outside(name, type, space="private", access="readwrite"):
    """A variable that needs no declaration."""
    return tree.whole(tree.Variable(name, type, NOWHERE, space, access))


B, N, U, X = outside("b", BOOL), outside("n", I32), outside("u", U32), outside("x", F32)
V, M, P, A = outside("v", VEC2), outside("m", MAT2), outside("p", PAIR), outside("a", array(I32, 2))
FIXED = outside("fixed", I32, "uniform", "readonly")
WORDS = outside("words", array(U32, 0), "storage")


def function_of(*parts, parameters=(), result=VOID):
    """A function called `F`, of statements and of values to evaluate."""
    body = [tree.Evaluate(NOWHERE, part) if isinstance(part, tree.Value) else part for part in parts]
    return tree.Function(tree.Signature("F", parameters, result, NOWHERE), body)
