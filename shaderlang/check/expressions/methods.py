"""The built-in methods of arrays, atomics, streams and images, and the way to the others."""

from __future__ import annotations

from typing import TYPE_CHECKING, Final

from shaderlang.check.declarations import members
from shaderlang.check.expressions import calls, folding, matching
from shaderlang.check.origins import Archetype
from shaderlang.check.resolutions import Callee, Overloads
from shaderlang.diagnostics.wording import misspelt, nearest, quoted
from shaderlang.ir import images
from shaderlang.ir import operations as ops
from shaderlang.ir.evaluate.evaluator import Failure
from shaderlang.ir.operation import Family, Operation
from shaderlang.ir.operations import FUNCTIONS
from shaderlang.ir.tree import Apply, Constant, Place, Value, as_place
from shaderlang.ir.types import (
    ATOMIC_SCALARS,
    I32,
    U32,
    VOID,
    AccelerationStructure,
    Array,
    Atomic,
    Image,
    MeshOutput,
    RayQuery,
    Stream,
    Struct,
    Type,
    extent_of,
)
from shaderlang.source import Span
from shaderlang.syntax import ast

if TYPE_CHECKING:
    from shaderlang.check.expressions.checking import Checker

_OFFSETS = range(-8, 8)
_FAMILIES: Final[dict[type, Family]] = {
    Atomic: Family.ATOMIC,
    Stream: Family.STREAM,
    MeshOutput: Family.MESH,
    AccelerationStructure: Family.ACCELERATION_STRUCTURE,
    RayQuery: Family.RAY_QUERY,
}
_FLOAT_ATOMICS: Final = (ops.ATOMIC_LOAD, ops.ATOMIC_STORE, ops.ATOMIC_ADD, ops.ATOMIC_EXCHANGE)


#: What a `dyn_array` without a `Size()` is called, by its space.
_UNMEASURED: Final = {
    "device": "an array behind a pointer",
    "stream": "an output of a mesh",
    "shader_record": "a shader record",
}


def builtin_methods(type: Type) -> dict[str, Operation]:
    if isinstance(type, Image):
        return {method.word: method for method in images.image_methods(type)}
    if isinstance(type, Atomic) and type.element.is_float:
        return {method.word: method for method in _FLOAT_ATOMICS}
    family = Family.ARRAY if isinstance(type, Array) else _FAMILIES.get(type.__class__)
    return ops.of_family(family) if family else {}


def find(checker: Checker, type: Type, node: ast.Member) -> Operation | Callee | Overloads:
    builtin, name = builtin_methods(type), node.name
    found = builtin.get(name.text) or members.find(checker, type, name, node.base)
    if isinstance(found, (Operation, Callee, Overloads)):
        return found
    if found:
        raise checker.error("unknown-member", f"`{name.text}` is no method", name, help=f"write `{type}.{name.text}`")
    if isinstance(type, Image) and type.kind == "texture" and name.text in ("Read", "Write"):
        raise checker.error("buffer-access", f"cannot {name.text.lower()} a `{type.access}` image", name)
    if isinstance(type, Image) and any(name.text == each.word for each in ops.IMAGE_ATOMICS):
        rule = "atomics take a `readwrite` storage image or texel buffer of `r32ui` or `r32i`"
        raise checker.error("unknown-member", f"`{type}` has no method `{name.text}`", name, note=rule)
    known = [*builtin, *members.method_names(checker, type)]
    from shaderlang.diagnostics.foreign_names import REPHRASED
    from shaderlang.diagnostics.habits import foreign_method

    guess = next((each for each in foreign_method(name.text) if each in known), None) or misspelt(name.text, builtin)
    guess = guess or nearest(name.text, members.method_names(checker, type))
    note = f"its methods are {quoted(known)}" if known else None
    if isinstance(type, Archetype):
        note = f"{type.promise}: {quoted(known)}" if known else type.promise
    help = REPHRASED.get(name.text) if isinstance(type, (Image, RayQuery)) and not guess else None
    if isinstance(type, Struct) and name.text in type.by_name:
        note, guess, help = None, None, "it is a field; leave out the parentheses"
    elif type.scalar and name.text in FUNCTIONS:
        help = f"it is a function: `{name.text}(...)`"
    elif type in ATOMIC_SCALARS and name.text in ops.of_family(Family.ATOMIC):
        help = f"declare it `atomic[{type}]`"
    message = f"`{type}` has no method `{name.text}`"
    raise checker.error("unknown-member", message, name, note=note, help=help, replacement=guess)


def call(checker: Checker, method: Operation, receiver: calls.Receiver, node: ast.Call) -> Value:
    base, base_node = receiver
    type, name = base.type, method.word
    if isinstance(base, Place):
        checker.last_read[base.root] = node.start
    if isinstance(type, Image):
        return _image_call(checker, base, type, method, node)
    if isinstance(type, Array):
        calls.expect_count(checker, node, name, 0)
        return size_of(checker, base, type, node)
    if isinstance(type, RayQuery):
        if not isinstance(base, Place):
            help = "write `let query = ...;`, and call its methods on that"
            raise checker.error("not-a-value", "a query needs a variable to live in", base_node, help=help)
        if base.root in checker.unstarted:
            checker.unstarted[base.root] = checker.unstarted[base.root] or base_node
    if not isinstance(type, (Atomic, Stream)):
        from shaderlang.check.expressions import handovers

        return handovers.call(checker, method, base, node)

    result: Type = VOID
    if isinstance(type, Atomic):
        base = as_place(base)
        if base.root.access != "readwrite" and not (base.root.access == "readonly" and method is ops.ATOMIC_LOAD):
            related = [(base.root.span, f"declared `{base.root.access}` here")] * (base.root.space != "device")
            raise checker.error("buffer-access", f"`{name}` needs a `readwrite` buffer", base_node, related=related)
        wanted: list[Type] = [type.element] * len(method.prototype.parameters)
        result = VOID if method is ops.ATOMIC_STORE else type.element
    else:
        wanted = [type.vertex] * len(method.prototype.parameters)
    calls.expect_count(checker, node, name, len(wanted))
    arguments = checker.each(lambda index: checker.typed(node.arguments[index], wanted[index]), range(len(wanted)))
    return Apply(result, method, [base, *arguments], node)


def size_of(checker: Checker, array: Value, type: Array, span: Span) -> Value:
    if type.length:
        return folding.known_by_type(array, extent_of(type) or Constant(U32, type.length), span)
    space = as_place(array).root.space
    if type.is_resource or space != "storage":
        message = f"{_UNMEASURED.get(space, 'a bindless table')} does not know its size"
        raise checker.error("invalid-argument", message, span)
    return Apply(U32, ops.ARRAY_SIZE, [array], span)


def _image_call(checker: Checker, base: Value, image: Image, method: Operation, node: ast.Call) -> Value:
    name, parameters = method.word, images.parameters_of(image, method)
    if image.kind == "sampled" and method.takes_sampler:
        parameters.insert(0, "sampler")
    nodes = list(node.arguments)
    has_levels = images.has_levels(image)
    if method is ops.IMAGE_SIZE and not nodes:
        parameters = []
    usage = f"it is `{name}({', '.join(parameters)})`"
    takes_offset = images.takes_offset(image, method)
    usage += ", and then takes an optional `offset: ...`" * takes_offset
    last = nodes[-1] if nodes else None
    if isinstance(last, ast.Argument) and last.name and last.name.text == "offset":
        if not takes_offset:
            raise checker.error("invalid-argument", f"`{name}` on `{image}` takes no `offset`", last.name)
        parameters.append("offset")
        nodes[-1] = calls.without_mode(checker, last, "in", may_be_named=True)
    calls.expect_count(checker, node, name, len(parameters), note=usage)

    arguments = checker.each(
        lambda i: _image_argument(checker, image, method, parameters[i], nodes[i]), range(len(nodes))
    )
    if method is ops.IMAGE_SIZE and has_levels and not arguments:
        arguments = [Constant(I32, 0)]
    return Apply(images.result_type(image, method), method, [base, *arguments], node)


def _image_argument(checker: Checker, image: Image, method: Operation, parameter: str, node: ast.Expression) -> Value:
    wanted = images.parameter_type(image, method, parameter)
    if parameter == "sampler":
        return matching.coerce(checker, checker.argument(node), wanted, node)
    if parameter == "component":
        return Constant(I32, checker.natural(node, 0, 3))
    if parameter == "offset":
        offset = checker.typed(node, wanted)
        if method in (ops.GATHER, ops.GATHER_COMPARE) and not isinstance(offset, Constant):
            try:
                offset = checker.run(offset)
            except Failure:
                return offset  # Only a gather may work out its offset as the shader runs.
        offset = checker.evaluated(offset, node)
        if any(number not in _OFFSETS for number in (offset.data if wanted.size > 1 else [offset.data])):
            raise checker.error("invalid-argument", f"an offset is {_OFFSETS[0]} to {_OFFSETS[-1]} texels", node)
        return offset
    if parameter in ("index", "texel"):
        return matching.passed(checker, checker.value(node), matching.Parameter(wanted, also_takes="integer"), node)
    return checker.typed(node, wanted)
