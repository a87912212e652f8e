"""Metal's image types, and its methods for those of SL."""

from __future__ import annotations

from shaderlang.ir import operations as ops
from shaderlang.ir.tree import Apply, Constant
from shaderlang.ir.types import TEXEL_BUFFER, Image
from shaderlang.targets.msl.fence_images import FENCE
from shaderlang.targets.text.expressions import ExpressionPrinter
from shaderlang.targets.text.images import ImageCall
from shaderlang.targets.text.syntax import Code, compose, prefixed

_ACCESS = {"readonly": "read", "writeonly": "write", "readwrite": "read_write"}
_ATOMICS = {
    ops.ATOMIC_LOAD: "load",
    ops.ATOMIC_STORE: "store",
    ops.ATOMIC_EXCHANGE: "exchange",
    ops.COMPARE_EXCHANGE: "compare_exchange_weak",
}
_COUNTS = {ops.LEVELS: "get_num_mip_levels", ops.SAMPLES: "get_num_samples"}
_EXTENTS = ("width", "height", "depth")


def image_type(image: Image, component: Code) -> Code:
    name = ("depth" if image.is_depth else "texture") + image.shape.suffix.lstrip("_").lower()
    name = "texture_buffer" if image.shape is TEXEL_BUFFER else name
    if image.access:
        return compose("{0}<{1}, access::{2}>", name, component, _ACCESS[image.access])
    return compose("{0}<{1}>", name, component)


def image_call(printer: ExpressionPrinter, node: Apply) -> Code:
    call = ImageCall(printer, node)
    # A 1D image has only one level.
    level = [] if call.shape.dimension == "1D" else call.codes("index")
    if call.method is FENCE:
        # An element of an array is `const`, and `fence` is not.
        image = printer.called(printer.type(call.type), [call.image]) if node.receiver.path else call.image
        return compose("{0}.fence()", image)
    if call.method in _COUNTS:
        return call.invoke(_COUNTS[call.method])
    if call.method is ops.QUERY_LEVEL:
        arguments = [*call.sampler, *call.codes("point")]
        levels = [call.invoke(f"calculate_{kind}_lod", *arguments) for kind in ("clamped", "unclamped")]
        return printer.called(printer.type(node.type), levels)
    if call.method is ops.IMAGE_SIZE:
        index = call.arguments.get("index")
        level = [] if isinstance(index, Constant) and index.data == 0 else level
        sizes = [call.invoke(f"get_{name}", *level) for name in _EXTENTS[: call.shape.extents]]
        if call.shape.is_arrayed:
            sizes.append(call.invoke("get_array_size"))
        return printer.called(printer.type(node.type), sizes) if len(sizes) > 1 else sizes[0]
    if atomic := ops.IMAGE_ATOMICS.get(call.method):
        name = _ATOMICS.get(atomic) or f"fetch_{atomic.word.lower()}"
        expected = [prefixed("&", each) for each in call.codes("expected")]
        return call.invoke(f"atomic_{name}", *call.codes("texel", "layer"), *expected, *call.codes("value", "desired"))
    if call.method is ops.WRITE:
        return call.invoke("write", *call.codes("value", "texel", "face", "layer"))
    if "texel" in call.arguments:
        return call.invoke("read", *call.codes("texel", "face", "layer"), *level)
    return _sampling(printer, call)


def _sampling(printer: ExpressionPrinter, call: ImageCall) -> Code:
    arguments = [*call.sampler, *call.codes("point", "layer", "reference")]
    offset, component = call.codes("offset"), call.arguments.get("component")
    if isinstance(component, Constant):
        if not offset and call.shape.dimension == "2D":
            offset = [Code("int2(0)")]
        return call.invoke("gather", *arguments, *offset, Code(f"component::{'xyzw'[component.data]}"))
    if call.method in (ops.GATHER, ops.GATHER_COMPARE):
        return call.invoke("gather_compare" if "reference" in call.arguments else "gather", *arguments, *offset)
    options = {
        ops.SAMPLE_BIAS: ("bias", call.codes("bias")),
        ops.SAMPLE_LEVEL: ("level", call.codes("level")),
        ops.SAMPLE_GRAD: (f"gradient{call.shape.dimension.lower()}", call.codes("dx", "dy")),
        ops.COMPARE_LEVEL_ZERO: ("level", [Code("0.0f")]),
    }
    if call.method in options:
        arguments.append(printer.called(*options[call.method]))
    return call.invoke("sample_compare" if "reference" in call.arguments else "sample", *arguments, *offset)
