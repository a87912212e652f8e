"""GLSL's `gl_` variables and constants."""

from __future__ import annotations

import re
from functools import cache
from typing import TYPE_CHECKING

from shaderlang.glsl.ir import build, tree
from shaderlang.glsl.ir.builtin_variables import BLOCK_ARRAYS, BUILTINS, CONSTANTS, RAY_FLAGS, TRANSPOSES, Builtin
from shaderlang.glsl.ir.symbols import Qualifiers, Storage, Variable
from shaderlang.glsl.ir.tree import Value
from shaderlang.glsl.ir.types import INT, UINT, Array, numeric
from shaderlang.glsl.preprocess.environment import pasting
from shaderlang.glsl.preprocess.lexer import Token, tokens_of
from shaderlang.glsl.problems import Problem, Retry, invalid, unsupported

if TYPE_CHECKING:
    from shaderlang.glsl.check.expressions import Expressions

WORKGROUP_SIZE = "gl_WorkGroupSize"
#: The vertices of each primitive that a geometry stage may take.
PRIMITIVE_SIZES = {"points": 1, "lines": 2, "lines_adjacency": 4, "triangles": 3, "triangles_adjacency": 6}
PATCH_SIZE = 32
#: Types, functions and variables of GLSL and its extensions that no table here has.
_FOREIGN = re.compile(
    r"gl_\w+|\w+(?:NV|AMD|ARB|EXT|KHR|OES|QCOM|ARM|INTEL)|(?:[iu](?:64)?|f16)?(?:sampler|texture|image)(?:[123]D|Ext)\w*"
    r"|atomicCounter\w*|E(?:mit|nd)Stream\w+|noise[1-4]|[fiu]?coop[mMvV]\w+|subgroup[A-Z]\w+"
)


def unknown(at: Token) -> Problem:
    return unsupported(f"`{at.text}`", at) if _FOREIGN.fullmatch(at.text) else invalid(f"cannot find `{at.text}`", at)


@cache
def _builtin_variable(builtin: Builtin, block: str = "") -> Variable:
    """One for all shaders. With `block`, it is that member of each element of `gl_in` or the like."""
    (at,) = tokens_of(builtin.name, "<built-in>")
    type = Array(builtin.type, None, None) if block else builtin.type
    words = {"out" if BLOCK_ARRAYS[block] else "in"} if block else set()
    words |= {"perprimitiveEXT"} if block == "gl_MeshPrimitivesEXT" else set()
    qualifiers = Qualifiers(frozenset(words))
    return Variable(
        at, builtin.name, None, type, Storage.BUILTIN, qualifiers, None, True, builtin=builtin, is_arrayed=bool(block)
    )


def belongs_to_entry(expressions: Expressions) -> None:
    globals = expressions.scopes.globals
    if globals.includer:
        raise Retry(pasting(globals.module.path))


def value(expressions: Expressions, at: Token) -> Value:
    name = at.text
    if name in RAY_FLAGS:
        return tree.Intrinsic(UINT, (), f"ray_flags.{RAY_FLAGS[name]}")
    if name in CONSTANTS:
        return build.number(CONSTANTS[name][1], UINT if CONSTANTS[name][0] == "uint" else INT)
    if name in TRANSPOSES:
        return tree.Intrinsic(
            numeric("f32", 4, 3), [value(expressions, at.but(text=TRANSPOSES[name]))], "transpose({0})"
        )
    if name == "gl_FragColor":
        belongs_to_entry(expressions)
        return tree.reference(expressions.checker.fragment_colour(expressions.scopes.globals, at))
    if name not in BUILTINS:
        raise unknown(at)
    builtin = BUILTINS[name]
    if builtin.output_of and expressions.stage() in builtin.output_of:
        belongs_to_entry(expressions)
    index = tree.reference(_builtin_variable(builtin))
    if name == "gl_InstanceID" and expressions.stage() == "vert":
        return tree.Operator(INT, [index, tree.reference(_builtin_variable(BUILTINS["gl_BaseInstance"]))], "-")
    return index


def of_vertices(expressions: Expressions, block: Token, member: Token) -> Variable:
    """`gl_in[i].gl_Position` is element `i` of this."""
    belongs_to_entry(expressions)
    if member.text not in BUILTINS:
        raise unknown(member)
    return _builtin_variable(BUILTINS[member.text], block.text)


def vertex_count(expressions: Expressions, variable: Variable, at: Token) -> Value:
    """The `length()` of an array with an element for each vertex."""
    stage = expressions.stage()
    for condition, word, count in expressions.scopes.globals.module.modes:
        if expressions.scopes.assumption.implies(condition):
            if count and word in ("vertices", "max_vertices") and "out" in variable.qualifiers:
                return build.convert(count, "i32")
            if stage == "geom" and word.removeprefix("in ") in PRIMITIVE_SIZES and "in" in variable.qualifiers:
                return build.number(PRIMITIVE_SIZES[word.removeprefix("in ")])
    if stage in ("tesc", "tese", "frag") and "in" in variable.qualifiers:
        return build.number(3 if stage == "frag" else PATCH_SIZE)
    raise invalid("the length of this array is not known yet", at)
