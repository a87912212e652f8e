"""Metal's image types, and its methods for those of SL."""

from __future__ import annotations

from shaderlang.ir import operations as ops
from shaderlang.ir.build import converted
from shaderlang.ir.tree import Apply, Constant
from shaderlang.ir.types import U32, Image
from shaderlang.targets.text.expressions import ExpressionPrinter
from shaderlang.targets.text.images import ImageCall
from shaderlang.targets.text.syntax import Code

_ACCESS = {"readonly": ", access::read", "writeonly": ", access::write", "readwrite": ", access::read_write", None: ""}
_EXTENTS = ("width", "height", "depth")
_FACES = Code("6u")


def image_type(image: Image, component: str) -> str:
    shape = image.shape.suffix.lstrip("_").lower()
    return f"{'depth' if image.is_depth else 'texture'}{shape}<{component}{_ACCESS[image.access]}>"


def image_call(printer: ExpressionPrinter, node: Apply) -> Code:
    call, method = ImageCall(printer, node), node.operation

    def invoke(name: str, *arguments: Code) -> Code:
        return printer.called(f"{call.image:p}.{name}", arguments)

    # A 1D image has only one level.
    index = call.arguments.get("index") if call.shape.dimension != "1D" else None
    level = [printer.value(converted(U32, index))] if index else []
    if method is ops.LEVELS:
        return invoke("get_num_mip_levels")
    if method is ops.IMAGE_SIZE:
        level = [] if isinstance(index, Constant) and index.data == 0 else level
        sizes = [invoke(f"get_{name}", *level) for name in _EXTENTS[: call.shape.extents]]
        sizes += [invoke("get_array_size")] * call.shape.is_arrayed
        return printer.called(printer.type(node.type), sizes) if len(sizes) > 1 else sizes[0]
    if "texel" in call.arguments:
        place = call.texel_and_layer(U32)
        if call.shape.suffix == "_cube_array":
            place[1:] = [printer.binary(operator, place[1], _FACES) for operator in "%/"]
        code = invoke("write", *call.codes("value"), *place) if method is ops.WRITE else invoke("read", *place, *level)
        return Code(f"float4({code}, 0.0f, 0.0f, 1.0f)") if call.type.is_depth else code

    arguments = [*call.sampler, *call.point_and_layer(U32), *call.codes("reference")]
    offset = call.codes("offset")
    if method is ops.GATHER:
        offset = offset or [Code("int2(0)")] * (call.shape.dimension == "2D")
        component = call.arguments["component"]
        assert isinstance(component, Constant)
        return invoke("gather", *arguments, *offset, Code(f"component::{'xyzw'[component.data]}"))
    options = {
        ops.SAMPLE_BIAS: ("bias", call.codes("bias")),
        ops.SAMPLE_LEVEL: ("level", call.codes("level")),
        ops.SAMPLE_GRAD: (f"gradient{call.shape.dimension.lower()}", call.codes("dx", "dy")),
        ops.COMPARE_LEVEL_ZERO: ("level", [Code("0.0f")]),
    }
    arguments += [printer.called(*options[method])] if method in options else []
    return invoke("sample_compare" if "reference" in call.arguments else "sample", *arguments, *offset)
