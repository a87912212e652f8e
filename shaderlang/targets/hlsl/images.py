"""HLSL's image types, and its methods for those of SL."""

from __future__ import annotations

from shaderlang.ir import operations as ops
from shaderlang.ir.tree import Apply, Constant
from shaderlang.ir.types import TEXEL_BUFFER, Image
from shaderlang.targets.text.expressions import ExpressionPrinter
from shaderlang.targets.text.images import ImageCall, shape_word
from shaderlang.targets.text.syntax import Code, compose

_METHODS = {
    ops.SAMPLE: "Sample",
    ops.SAMPLE_BIAS: "SampleBias",
    ops.SAMPLE_LEVEL: "SampleLevel",
    ops.SAMPLE_GRAD: "SampleGrad",
    ops.COMPARE: "SampleCmp",
    ops.COMPARE_LEVEL_ZERO: "SampleCmpLevelZero",
    ops.GATHER_COMPARE: "GatherCmp",
    ops.FETCH: "Load",
    ops.IMAGE_SIZE: "GetDimensions",
}
_CHANNELS = ("Red", "Green", "Blue", "Alpha")


def _channels(image: Image) -> int:
    """Direct3D 11 only reads a storage image of one channel, and only if it is declared so."""
    return 1 if image.is_depth or image.format in ("r32f", "r32i", "r32ui") else 4


def image_type(image: Image, component: str) -> str:
    format = image.format or "f"
    encoding = "snorm " if format.endswith("snorm") else "unorm " if format[-1].isdigit() else ""
    texel = encoding + component + "4" * (_channels(image) == 4)
    kind = "Buffer" if image.shape is TEXEL_BUFFER else f"Texture{shape_word(image.shape)}"
    return f"{'RW' * (image.kind == 'texture')}{kind}<{texel}>"


def image_call(printer: ExpressionPrinter, node: Apply) -> Code:
    call = ImageCall(printer, node)
    method, component = call.method, call.arguments.get("component")
    arguments = call.codes(*[name for name in call.arguments if name != "component"])
    if method in ops.IMAGE_ATOMICS:
        texel = compose("{0:p}[{1}]", call.image, arguments[0])
        return printer.called(printer.intrinsics[ops.IMAGE_ATOMICS[method].name], [texel, *arguments[1:]])
    if method is ops.QUERY_LEVEL:
        levels = [call.invoke(f"CalculateLevelOfDetail{end}", *call.sampler, *arguments) for end in ("", "Unclamped")]
        return printer.called(printer.type(node.type), levels)
    if method in (ops.READ, ops.WRITE):
        code = compose("{0:p}[{1}]", call.image, arguments[0])
    else:
        name = f"Gather{_CHANNELS[component.data]}" if isinstance(component, Constant) else _METHODS[method]
        code = call.invoke(name, *call.sampler, *arguments)
    is_scalar = ("texel" in call.arguments or method in (ops.SAMPLE, ops.SAMPLE_LEVEL)) and _channels(call.type) == 1
    if method is ops.WRITE:
        return compose("{0} = {1:p}.x" if is_scalar else "{0} = {1}", code, arguments[1])
    return compose("{0}({1}, 0, 0, 1)", printer.type(node.type), code) if is_scalar else code
