"""The built-in methods of arrays, atomics, streams and images."""

from __future__ import annotations

from typing import TYPE_CHECKING

from shaderlang.check import access, calls, folding, impls, literals
from shaderlang.check.meanings import Callee
from shaderlang.check.origins import Archetype
from shaderlang.diagnostics.wording import nearest, quoted
from shaderlang.ir import types
from shaderlang.ir.intrinsics import ATOMIC_UPDATES, FUNCTIONS, IMAGE_METHODS, OPERATIONS, Intrinsic, samples
from shaderlang.ir.tree import Constant, Operation, Place, Value
from shaderlang.ir.types import F32, I32, U32, VOID, Array, Atomic, Image, Stream, Struct, Type, vector
from shaderlang.syntax import ast

if TYPE_CHECKING:
    from shaderlang.check.expressions import Checker

_OFFSETS = range(-8, 8)


def builtin_methods(type: Type) -> dict[str, Intrinsic]:
    if isinstance(type, Image):
        family, names = "image", _image_methods(type)
    elif isinstance(type, Atomic):
        family, names = "atomic", list(ATOMIC_UPDATES)
    elif isinstance(type, Stream):
        family, names = "stream", ["Emit", "EndPrimitive"]
    else:
        family, names = "array", ["Size"] if isinstance(type, Array) else []
    return {name: OPERATIONS[f"{family}.{name}"] for name in names}


def _image_methods(image: Image) -> list[str]:
    shape = image.shape
    if image.kind == "texture":
        return ["Read"] * (image.access != "writeonly") + ["Write"] * (image.access != "readonly") + ["Size"]
    if shape.is_multisampled:
        return ["Fetch", "Size"]
    names = ["Sample", "SampleBias", "SampleLevel", "SampleGrad"] + ["Gather"] * (shape.dimension in ("2D", "cube"))
    if image.is_depth:
        names = ["SampleDepthComp", "SampleDepthCompLevelZero"]
    return names + ["Fetch"] * (shape.dimension != "cube") + ["Size", "Levels"]


def find(checker: Checker, type: Type, name: ast.Name) -> Intrinsic | Callee:
    builtin = builtin_methods(type)
    if method := builtin.get(name.text) or impls.find_method(checker, type, name):
        return method
    if isinstance(type, Image) and type.kind == "texture" and name.text in ("Read", "Write"):
        raise checker.error("buffer-access", f"cannot {name.text.lower()} a `{type.access}` image", name)
    known = [*builtin, *impls.method_names(checker, type)]
    guess = "Size" if "Size" in known and name.text in ("length", "len") else nearest(name.text, known)
    note = f"its methods are {quoted(known)}" if known else None
    if isinstance(type, Struct) and isinstance(type.origin, Archetype):
        note = f"a value bounded by `{type.origin.interface.name.text}` offers only {quoted(known)}"
    help = None
    if isinstance(type, Struct) and name.text in type.by_name:
        note, guess, help = None, None, "it is a field; leave out the parentheses"
    elif type.scalar and name.text in FUNCTIONS:
        help = f"it is a function: `{name.text}(...)`"
    message = f"`{type}` has no method `{name.text}`"
    raise checker.error("unknown-member", message, name, note=note, help=help, replacement=guess)


def call(checker: Checker, method: Intrinsic, receiver: calls.Receiver, node: ast.Call) -> Value:
    base, base_node = receiver
    type, name = base.type, method.name.partition(".")[2]
    if isinstance(base, Place):
        checker.last_read[base.root] = node.start
    if isinstance(type, Image):
        return _image_call(checker, base, type, name, node)
    if isinstance(type, Array):
        calls.expect_count(checker, node, name, 0)
        if type.is_resource and not type.length:
            raise checker.error("invalid-argument", "a bindless table does not know its size", node)
        return Constant(U32, type.length) if type.length else Operation(U32, method.name, [base], node)

    result: Type = VOID
    if isinstance(type, Atomic):
        assert isinstance(base, Place)
        if base.root.access != "readwrite":
            related = [(base.root.span, f"declared `{base.root.access}` here")]
            raise checker.error("buffer-access", "an atomic needs a `readwrite` buffer", base_node, related=related)
        wanted: list[Type] = [type.element] * len(ATOMIC_UPDATES[name][0].split())
        result = VOID if name == "Store" else type.element
    else:
        assert isinstance(type, Stream)
        wanted = [type.vertex] * (name == "Emit")
    calls.expect_count(checker, node, name, len(wanted))
    arguments = checker.each(lambda index: checker.typed(node.arguments[index], wanted[index]), range(len(wanted)))
    return Operation(result, method.name, [base, *arguments], node)


def _image_call(checker: Checker, base: Value, image: Image, name: str, node: ast.Call) -> Value:
    parameters = IMAGE_METHODS[name][0].split()
    if image.kind == "sampled" and samples(name):
        parameters.insert(0, "sampler")
    nodes = list(node.arguments)
    has_levels = image.kind != "texture" and not image.shape.is_multisampled
    if name == "Size" and not (has_levels and nodes):
        parameters = []
    usage = f"it is `{name}({', '.join(parameters)})`"
    takes_offset = samples(name) and image.shape.dimension != "cube"
    usage += ", and then takes an optional `offset: ...`" * takes_offset
    last = nodes[-1] if nodes else None
    if isinstance(last, ast.Argument) and last.name and last.name.text == "offset":
        if not takes_offset:
            raise checker.error("invalid-argument", f"`{name}` on `{image}` takes no `offset`", last.name)
        parameters.append("offset")
        nodes[-1] = last.value
    calls.expect_count(checker, node, name, len(parameters), note=usage)

    arguments = checker.each(lambda i: _image_argument(checker, image, parameters[i], nodes[i]), range(len(nodes)))
    if name == "Size" and has_levels and not arguments:
        arguments = [Constant(I32, 0)]
    size = vector(U32, image.shape.extents + image.shape.is_arrayed)
    result = {"Size": size, "Levels": U32, "Write": VOID}.get(
        name, F32 if "Comp" in name else vector(image.component, 4)
    )
    return Operation(result, f"image.{name}", [base, *arguments], node)


def _image_argument(checker: Checker, image: Image, parameter: str, node: ast.Expression) -> Value:
    shape = image.shape
    if parameter == "sampler":
        wanted = types.COMPARISON_STATE if image.is_depth else types.SAMPLER_STATE
        meaning = checker.meaning(node)
        return literals.coerce(
            checker, meaning if isinstance(meaning, Value) else checker.loaded(meaning, node), wanted, node
        )
    if parameter == "component":
        return Constant(I32, checker.natural(node, 0, 3))
    if parameter == "offset":
        offset = checker.constant(node, vector(I32, shape.axes))
        if any(number not in _OFFSETS for number in (offset.data if shape.axes > 1 else [offset.data])):
            raise checker.error("invalid-argument", f"an offset is {_OFFSETS[0]} to {_OFFSETS[-1]} texels", node)
        return offset
    if parameter == "index":
        return folding.convert(I32, access.integer(checker, checker.value(node), node))
    if parameter == "texel":
        # The faces of a cube are layers too, so an array of cubes has no fourth coordinate.
        size = min(shape.axes + shape.is_arrayed, 3)
        texel = checker.value(node)
        if texel.type is vector(U32, size):
            return folding.convert(vector(I32, size), texel)
        return literals.coerce(checker, texel, vector(I32, size), node)
    sizes = {"point": shape.axes + shape.is_arrayed, "dx": shape.axes, "dy": shape.axes, "value": 4}
    return checker.typed(node, vector(image.component if parameter == "value" else F32, sizes.get(parameter, 1)))
