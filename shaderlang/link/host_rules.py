"""What the value of a derived buffer and a `[host]` function may reach: nothing that needs a GPU."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from itertools import pairwise

from shaderlang.diagnostics import Report
from shaderlang.ir.analysis.call_graph import Functions, reached_from
from shaderlang.ir.operation import Family, Operation, Purity
from shaderlang.ir.program import HostPart
from shaderlang.ir.tree import DERIVABLE_SPACES, Declare, Function, Signature, Variable
from shaderlang.ir.visitor import Traverser
from shaderlang.link.program import Program
from shaderlang.link.recursion import call_chain
from shaderlang.source import Span

_ONLY_ON_A_GPU = {
    "workgroup": "is `shared`",
    "storage": "is a storage buffer",
    "shader_record": "is a shader record",
    "task_payload": "is a task's payload",
    "primitive": "is in no buffer",
    "specialization": "has a `constant_id`, and no value until a pipeline is made",
}


def allows_operation(operation: Operation) -> bool:
    if operation.family in (Family.MATH, Family.ANNOTATION):
        return True
    return operation.purity is Purity.PURE and operation.evaluate is not None


def objection(variable: Variable, is_derivation: bool) -> str | None:
    """Why the host cannot use a variable from outside functions, if it cannot."""
    if variable.space == "private":
        return None
    if variable.space == "device":
        return "a pointer leads to the GPU's memory"
    if variable.space not in DERIVABLE_SPACES:
        return f"`{variable.name}` {_ONLY_ON_A_GPU.get(variable.space, 'is bound to the GPU')}"
    if not variable.type.is_plain:
        return f"`{variable.name}` is an array of buffers, or has no fixed size"
    return None if is_derivation else f"`{variable.name}` is a buffer, and a `[host]` function has only its parameters"


def check(report: Report, host: HostPart, functions: Functions) -> None:
    for variable, signature in host.derivations.items():
        _check_root(report, signature, functions, f"the host computes `{variable.name}`", True)
    for signature in host.functions:
        _check_root(report, signature, functions, "this function is `[host]`", False)
    reads = {
        variable: _buffers(reached_from(signature, functions))
        for variable, signature in host.derivations.items()
        if signature in functions
    }
    _check_cycles(report, reads)


def _check_root(report: Report, root: Signature, functions: Functions, label: str, is_derivation: bool) -> None:
    reached = reached_from(root, functions) if root in functions else []

    def refuse(function: Function, span: Span, reason: str) -> None:
        related = [*call_chain(reached, function), (root.span, label)]
        report.error("needs-gpu", f"the host cannot compute this: {reason}", span, related=related)

    for function in reached:
        summary = function.summary
        variables = {
            span: reason for each, span in summary.globals.items() if (reason := objection(each, is_derivation))
        }
        for span, reason in variables.items():
            refuse(function, span, reason)
        for local in _Locals(function).found:
            if not local.type.is_plain:
                refuse(function, local.span, f"only a GPU has a variable of `{local.type}`")
        for operation, span in summary.operations.items():
            # The method of a variable that has just been refused is the same mistake.
            if not allows_operation(operation) and not (operation.is_method and variables):
                home = "a `[test]`" if operation.family is Family.ASSERTION else "a GPU"
                refuse(function, span, f"`{operation.word}` needs {home}")


class _Locals(Traverser):
    def __init__(self, function: Function) -> None:
        self.found: list[Variable] = []
        self.body(function.body)

    def visit_declare(self, node: Declare) -> None:
        self.found.append(node.variable)


def _buffers(functions: Sequence[Function]) -> dict[Variable, Span]:
    named = [each for function in functions for each in function.summary.globals.items()]
    return {variable: span for variable, span in named if variable.space in DERIVABLE_SPACES}


def _check_cycles(report: Report, reads: Mapping[Variable, Mapping[Variable, Span]]) -> None:
    """Chains of buffers can be long, so this does not recurse."""
    finished: set[Variable] = set()
    for start in reads:
        path = {} if start in finished else {start: iter(reads[start])}
        while path:
            last = next(reversed(path))
            following = next(path[last], None)
            if following is None:
                finished.add(path.popitem()[0])
            elif following in path:
                cycle = [*path][[*path].index(following) :]
                related = [(reads[a][b], f"`{a.name}` is derived from `{b.name}`") for a, b in pairwise(cycle[:5])]
                message = f"`{following.name}` is derived from itself"
                report.error("declaration-cycle", message, reads[last][following], related=related)
            elif following in reads and following not in finished:
                path[following] = iter(reads[following])


def inputs_of(program: Program, derived: Variable) -> list[Variable]:
    """The buffers that the value of a derived one reaches, in the order of their declaration."""
    assert program.host
    reached = _buffers(reached_from(program.host.derivations[derived], program.functions))
    return [variable for variable in program.resources if variable in reached]
