"""The methods of images: which an image has, their types, and the operands of a call by name."""

from __future__ import annotations

from shaderlang.ir import operations as ops
from shaderlang.ir import types
from shaderlang.ir.operation import Operation
from shaderlang.ir.tree import Apply, Place, Value, Variable, as_place
from shaderlang.ir.types import (
    COMPARISON_STATE,
    F32,
    I32,
    SAMPLER_STATE,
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


def image_methods(image: Image) -> list[Operation]:
    shape = image.shape
    if image.kind == "texture":
        access = {"readonly": [ops.READ], "writeonly": [ops.WRITE]}.get(image.access or "", [ops.READ, ops.WRITE])
        return [*access, ops.IMAGE_SIZE]
    if shape.is_multisampled:
        return [ops.FETCH, ops.IMAGE_SIZE]
    if image.is_depth:
        methods = [ops.COMPARE, ops.COMPARE_LEVEL_ZERO]
    else:
        methods = [ops.SAMPLE, ops.SAMPLE_BIAS, ops.SAMPLE_LEVEL, ops.SAMPLE_GRAD]
        if shape.dimension in ("2D", "cube"):
            methods.append(ops.GATHER)
    if shape.dimension != "cube":
        methods.append(ops.FETCH)
    return [*methods, ops.IMAGE_SIZE, ops.LEVELS]


def has_levels(image: Image) -> bool:
    return image.kind != "texture" and not image.shape.is_multisampled


def parameter_type(image: Image, name: str) -> Type:
    """The type that an argument has in the tree. `sampler` and `offset` count as parameters."""
    shape = image.shape
    if name == "sampler":
        return COMPARISON_STATE if image.is_depth else SAMPLER_STATE
    scalar, size = {
        "point": (F32, shape.axes + shape.is_arrayed),
        # The faces of a cube are layers too, so an array of cubes has no fourth coordinate.
        "texel": (I32, min(shape.axes + shape.is_arrayed, 3)),
        "offset": (I32, shape.axes),
        "value": (image.component, 4),
        **dict.fromkeys(["dx", "dy"], (F32, shape.axes)),
        **dict.fromkeys(["bias", "level", "reference"], (F32, 1)),
        **dict.fromkeys(["component", "index"], (I32, 1)),
    }[name]
    return vector(scalar, size)


def result_type(image: Image, method: Operation) -> Type:
    if method is ops.IMAGE_SIZE:
        return vector(U32, image.shape.extents + image.shape.is_arrayed)
    if method is ops.LEVELS:
        return U32
    if method is ops.WRITE:
        return VOID
    return F32 if "reference" in method.prototype.names else vector(image.component, 4)


class ImageOperands:
    """The operands of a method of an image. A storage or multisampled image has no `index` in `Size`."""

    def __init__(self, node: Apply) -> None:
        self.image = node.receiver
        if not isinstance(self.image.type, Image):
            raise TypeError(f"`{node.operation.word}` is called on `{self.image.type}`")
        self.type: Image = self.image.type
        has_sampler = self.type.kind == "sampled" and node.operation.takes_sampler
        #: The separate sampler, if the image needs one.
        self.sampler = as_place(node.arguments[1]) if has_sampler else None
        self.handles = node.arguments[: 1 + has_sampler]
        #: The other arguments, by name and in order.
        self.arguments: dict[str, Value] = dict(
            zip([*node.operation.prototype.names, "offset"], node.arguments[1 + has_sampler :])
        )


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
    return _within_arrays(type, parameter_type(image, "sampler"))


def handle_in(place: Place, root: Variable) -> Place:
    """The image or sampler that has the same indices in another variable."""
    return Place(innermost(root.type), root, place.path, None, place.span)
