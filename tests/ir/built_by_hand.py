"""A second front end in miniature. It makes this program with `ir.build` and `ir.program` alone:

    external { numbers: storage[array[i32, 4]] }
    fn Square(n: i32) -> i32 { return n * n; }
    [entry(comp), workgroup(1)] fn Main() { for i in 0 -> 4 { numbers[i] = Square(numbers[i]) + i; } }

Run as a script, it prints the SPIR-V, the reflection and the modules that it imported, as JSON.
"""

import json
import sys

from shaderlang.diagnostics import Report
from shaderlang.ir import operations as ops
from shaderlang.ir import tree
from shaderlang.ir.attribute_values import NO_ATTRIBUTES, Attributes
from shaderlang.ir.attributes import ENTRY, SET, WORKGROUP
from shaderlang.ir.build import NOWHERE, apply, assign, counting, local, part, returning
from shaderlang.ir.layout import buffer_layout
from shaderlang.ir.program import External, ExternalBlock, UnlinkedProgram
from shaderlang.ir.stages import COMPUTE
from shaderlang.ir.types import I32, SL_MODE, VOID, array
from shaderlang.link.linker import link
from shaderlang.passes.observers import Validator
from shaderlang.query import Memo, Session
from shaderlang.reflect.model import Reflector
from shaderlang.targets import TARGETS, Settings


def unlinked_program():
    type, n = array(I32, 4), local("n", I32)
    numbers = tree.Variable("numbers", type, NOWHERE, "storage", layout=buffer_layout(type, "storage"))
    square = tree.Function(tree.Signature("Square", [n.root], I32, NOWHERE), [returning(apply(ops.MULTIPLY, n, n))])

    def step(i):
        element = part(tree.whole(numbers), i)
        return assign(element, apply(ops.ADD, tree.Call(I32, square.signature, [element], NOWHERE), i))

    attributes = Attributes().add(ENTRY, COMPUTE).add(WORKGROUP, (1, 1, 1))
    main = tree.Function(tree.Signature("Main", [], VOID, NOWHERE, attributes), [counting(4, step)])
    block = ExternalBlock(Attributes().add(SET, 1), SL_MODE, [External(numbers, type, NO_ATTRIBUTES, NOWHERE)])
    functions = {function.signature: function for function in (square, main)}
    return UnlinkedProgram(NOWHERE.source, functions, [main.signature], blocks=[block])


def outputs():
    session = Session(Memo(), {}, NOWHERE)
    program = link(session, unlinked_program())
    backend = TARGETS["spv"].start(Settings(), [Validator()])
    return {
        "diagnostics": [each.message for each in session.collected()],
        "code": backend.emit(program, program.entry_points, Report()).hex(),
        "reflection": Reflector().data(program, program.entry_points, {"spv": backend.naming(program)}),
        "modules": list(sys.modules),
    }


if __name__ == "__main__":
    print(json.dumps(outputs()))
