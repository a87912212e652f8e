"""HLSL's image types, and its methods for those of SL."""

from __future__ import annotations

from shaderlang.ir import operations as ops
from shaderlang.ir import tree
from shaderlang.ir.build import converted
from shaderlang.ir.tree import Apply, Constant
from shaderlang.ir.types import I32, U32, Image, vector, with_scalar
from shaderlang.targets.text.images import ImageCall
from shaderlang.targets.text.printer import Printer
from shaderlang.targets.text.syntax import Code

_SHAPES = {"1D_array": "1DArray", "2D_array": "2DArray", "2D_ms": "2DMS", "_cube": "Cube", "_cube_array": "CubeArray"}
_METHODS = {
    ops.SAMPLE: "Sample",
    ops.SAMPLE_BIAS: "SampleBias",
    ops.SAMPLE_LEVEL: "SampleLevel",
    ops.SAMPLE_GRAD: "SampleGrad",
    ops.COMPARE: "SampleCmp",
    ops.COMPARE_LEVEL_ZERO: "SampleCmpLevelZero",
}
_CHANNELS = ("Red", "Green", "Blue", "Alpha")


def _channels(image: Image) -> int:
    """Direct3D 11 only reads a storage image of one channel, and only if it is declared so."""
    return 1 if image.is_depth or image.format in ("r32f", "r32i", "r32ui") else 4


def image_type(image: Image, component: str) -> str:
    format = image.format or "f"
    encoding = "snorm " if format.endswith("snorm") else "unorm " if format[-1].isdigit() else ""
    texel = encoding + component + "4" * (_channels(image) == 4)
    return f"{'RW' * (image.kind == 'texture')}Texture{_SHAPES.get(image.shape.suffix, image.shape.suffix)}<{texel}>"


def image_call(printer: Printer, node: Apply) -> Code:
    call, method = ImageCall(printer, node), node.operation
    if "texel" not in call.arguments:
        component = call.arguments.get("component")
        name = f"Gather{_CHANNELS[component.data]}" if isinstance(component, Constant) else _METHODS[method]
        arguments = call.codes("point", "bias", "level", "dx", "dy", "reference", "offset")
        return printer.called(f"{call.image:p}.{name}", [*call.sampler, *arguments])
    texel, is_scalar = call.arguments["texel"], _channels(call.type) == 1
    if method is ops.FETCH:
        arguments = call.codes("texel", "index")
        if not call.shape.is_multisampled:
            both = tree.Construct(vector(I32, texel.type.size + 1), [texel, call.arguments["index"]])
            arguments = [printer.value(both)]
        code = printer.called(f"{call.image:p}.Load", arguments)
    else:
        code = Code(f"{call.image:p}[{printer.value(converted(with_scalar(texel.type, U32), texel))}]")
    if method is ops.WRITE:
        (value,) = call.codes("value")
        return Code(f"{code} = {value:p}.x" if is_scalar else f"{code} = {value}")
    return Code(f"{printer.type(node.type)}({code}, 0, 0, 1)") if is_scalar else code


def query(printer: Printer, node: Apply, result: str) -> None:
    """Print `Size` or `Levels` into a variable. One method gives all of these at once."""
    call = ImageCall(printer, node)
    count = call.shape.extents + call.shape.is_arrayed
    wants_levels, has_levels = node.operation is ops.LEVELS, call.type.kind != "texture"
    other = printer.namer.claim_local("size" if wants_levels else "levels") if has_levels else ""
    size, levels = (other, result) if wants_levels else (result, other)
    if has_levels:
        printer.line(f"{printer.declarator(vector(U32, count if wants_levels else 1), other)};")
    outputs = [f"{size}.{letter}" for letter in "xyz"[:count]] if count > 1 else [size]
    level = printer.value(converted(U32, call.arguments.get("index", Constant(U32, 0))))
    first = [level] * (has_levels and not call.shape.is_multisampled)
    arguments = [*first, *map(Code, outputs), *[Code(levels)] * has_levels]
    printer.line(f"{printer.called(f'{call.image:p}.GetDimensions', arguments)};")
