"""Measures a SPIR-V module so that compilers which inline and compilers which do not can be compared."""

from collections import Counter
from typing import NamedTuple

from ..spirv import HEADER_WORDS, run_passes
from . import cache
from .module import instructions

#: The inliner needs one return a function and no `OpKill` in a callee. It leaves a variable for each result and each
#: `out` argument, and a branch for each merged return, which the last four passes remove. None folds or reuses a value.
INLINING = [
    *("--wrap-opkill", "--merge-return", "--inline-entry-points-exhaustive", "--eliminate-dead-functions"),
    *("--ssa-rewrite", "--eliminate-dead-branches", "--merge-blocks", "--eliminate-dead-code-aggressive"),
]
_DEBUG = {"OpSource", "OpSourceContinued", "OpSourceExtension", "OpString", "OpName", "OpMemberName"}
_DEBUG |= {"OpLine", "OpNoLine", "OpModuleProcessed"}
_FRAME = {"OpFunction", "OpFunctionParameter", "OpFunctionEnd", "OpLabel"}


class Size(NamedTuple):
    #: Of the module as it was given, less names and lines.
    bytes: int
    #: How often each opcode stands in a block, once all calls are inlined.
    opcodes: Counter


def size_of(code):
    """A module without calls is counted as it is, so that the clean-up improves nothing that was not inlined."""
    parts = list(instructions(code))
    words = HEADER_WORDS + sum(1 + len(operands) for name, operands, _ in parts if name not in _DEBUG)
    if any(name == "OpFunctionCall" for name, *_ in parts):
        parts = instructions(cache.remembered(run_passes, code, ["--skip-validation", *INLINING]))
    names = [name for name, *_ in parts if name not in _DEBUG]
    return Size(4 * words, Counter(name for name in names[names.index("OpFunction") :] if name not in _FRAME))
