"""The methods of images: which an image has, their types, and the operands of a call by name."""

from __future__ import annotations

from shaderlang.ir import operations as ops
from shaderlang.ir import types
from shaderlang.ir.operation import Operation
from shaderlang.ir.tree import Apply, Constant, Place, Value, Variable, as_place
from shaderlang.ir.types import (
    COMPARISON_STATE,
    F32,
    I32,
    SAMPLER_STATE,
    SHAPES,
    U32,
    VOID,
    Array,
    Image,
    ImageKind,
    Type,
    array,
    innermost,
    vector,
)

_ATOMIC_FORMATS = ("r32ui", "r32i")


def image_methods(image: Image) -> list[Operation]:
    shape = image.shape
    if shape.dimension == "attachment":
        return [ops.READ_ATTACHMENT]
    if image.kind == "texture":
        access = {"readonly": [ops.READ], "writeonly": [ops.WRITE]}.get(image.access or "", [ops.READ, ops.WRITE])
        has_atomics = image.access == "readwrite" and image.format in _ATOMIC_FORMATS
        return [
            *access,
            ops.IMAGE_SIZE,
            *[ops.SAMPLES] * shape.is_multisampled,
            *(ops.IMAGE_ATOMICS if has_atomics else ()),
        ]
    if not has_levels(image):
        return [ops.FETCH, ops.IMAGE_SIZE, *[ops.SAMPLES] * shape.is_multisampled]
    gathers = shape.dimension in ("2D", "cube")
    if image.is_depth:
        methods = [ops.COMPARE, ops.COMPARE_LEVEL_ZERO, ops.SAMPLE, ops.SAMPLE_LEVEL, *[ops.GATHER_COMPARE] * gathers]
    else:
        methods = [ops.SAMPLE, ops.SAMPLE_BIAS, ops.SAMPLE_LEVEL, ops.SAMPLE_GRAD]
    methods += [ops.GATHER] * gathers + [ops.FETCH] * (shape.dimension != "cube")
    return [*methods, ops.IMAGE_SIZE, ops.LEVELS, ops.QUERY_LEVEL]


def has_levels(image: Image) -> bool:
    return image.kind != "texture" and not image.shape.is_multisampled and image.shape in SHAPES


def parameters_of(image: Image, method: Operation) -> list[str]:
    """What a call has in the tree, less its sampler and its `offset`. An `index` is a level or a sample."""
    if image.kind == "texture" and image.shape.is_multisampled and "texel" in method.prototype.names:
        return ["texel", "index", *method.prototype.names[1:]]
    has_index = has_levels(image) or (image.shape.is_multisampled and method is not ops.IMAGE_SIZE)
    return [name for name in method.prototype.names if name != "index" or has_index]


def takes_offset(image: Image, method: Operation) -> bool:
    is_placed = (method.takes_sampler and method is not ops.QUERY_LEVEL) or (method is ops.FETCH and has_levels(image))
    return is_placed and image.shape.dimension != "cube"


def parameter_type(image: Image, method: Operation, name: str) -> Type:
    """The type that an argument has in the tree. `sampler` and `offset` count as parameters."""
    shape = image.shape
    if name == "sampler":
        return COMPARISON_STATE if "reference" in method.prototype.names else SAMPLER_STATE
    scalar, size = {
        "point": (F32, shape.axes + (shape.is_arrayed and method is not ops.QUERY_LEVEL)),
        # The faces of a cube are layers too, so an array of cubes has no fourth coordinate.
        "texel": (I32, min(shape.axes + shape.is_arrayed, 3)),
        "offset": (I32, shape.axes),
        "value": (image.component, 1 if method in ops.IMAGE_ATOMICS else 4),
        **dict.fromkeys(["expected", "desired"], (image.component, 1)),
        **dict.fromkeys(["dx", "dy"], (F32, shape.axes)),
        **dict.fromkeys(["bias", "level", "reference"], (F32, 1)),
        **dict.fromkeys(["component", "index"], (I32, 1)),
    }[name]
    return vector(scalar, size)


def result_type(image: Image, method: Operation) -> Type:
    if method is ops.IMAGE_SIZE:
        return vector(U32, image.shape.extents + image.shape.is_arrayed)
    if method in (ops.LEVELS, ops.SAMPLES):
        return U32
    if method is ops.WRITE or ops.IMAGE_ATOMICS.get(method) is ops.ATOMIC_STORE:
        return VOID
    if method in ops.IMAGE_ATOMICS:
        return image.component
    if method is ops.QUERY_LEVEL:
        return vector(F32, 2)
    return F32 if method in (ops.COMPARE, ops.COMPARE_LEVEL_ZERO) else vector(image.component, 4)


class ImageOperands:
    """The operands of a method of an image."""

    def __init__(self, node: Apply) -> None:
        self.image = node.receiver
        if not isinstance(self.image.type, Image):
            raise TypeError(f"`{node.operation.word}` is called on `{self.image.type}`")
        self.type: Image = self.image.type
        has_sampler = self.type.kind == "sampled" and node.operation.takes_sampler
        #: The separate sampler, if the image needs one.
        self.sampler = as_place(node.arguments[1]) if has_sampler else None
        self.handles = node.arguments[: 1 + has_sampler]
        is_overload = node.operation.base is not node.operation
        names = node.operation.prototype.names if is_overload else parameters_of(self.type, node.operation)
        #: The other arguments, by name and in order.
        self.arguments: dict[str, Value] = dict(zip([*names, "offset"], node.arguments[1 + has_sampler :]))

    @property
    def has_run_time_offset(self) -> bool:
        return "offset" in self.arguments and not isinstance(self.arguments["offset"], Constant)


def _within_arrays(outer: Type, inner: Type) -> Type:
    return array(_within_arrays(outer.element, inner), outer.length) if isinstance(outer, Array) else inner


def with_image_kind(type: Type, kind: ImageKind, is_raw: bool = False) -> Type:
    """An image, or an array of them, with or without its own sampler. A raw one reads depths as colours."""
    old = innermost(type)
    if not isinstance(old, Image):
        raise TypeError(f"`{type}` is no image")
    return _within_arrays(type, types.image(kind, old.shape, old.is_depth and not is_raw, old.component))


def sampler_type(type: Type) -> Type | None:
    """The type of the sampler in a combined sampler, or of those in an array of them. `None` for any other type."""
    image = innermost(type)
    if not isinstance(image, Image) or image.kind != "sampler":
        return None
    return _within_arrays(type, COMPARISON_STATE if image.is_depth else SAMPLER_STATE)


def handle_in(place: Place, root: Variable) -> Place:
    """The image or sampler that has the same indices in another variable."""
    return Place(innermost(root.type), root, place.path, None, place.span)
