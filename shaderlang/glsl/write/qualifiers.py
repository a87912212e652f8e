"""What SL makes of the qualifiers of a variable, a buffer or an image."""

from __future__ import annotations

from shaderlang.glsl.ir.symbols import UNQUALIFIED, Field, Struct, Variable
from shaderlang.glsl.ir.types import Image, innermost
from shaderlang.ir.types import IMAGE_FORMATS


def precision_of(variable: Variable) -> list[str]:
    return ["mediump"] if "mediump" in variable.qualifiers or "lowp" in variable.qualifiers else []


def variable_attributes(variable: Variable) -> list[str]:
    return ["precise", *precision_of(variable)] if "precise" in variable.qualifiers else precision_of(variable)


def access_of(holder: Variable | Struct) -> str:
    """`readonly`, `writeonly` or nothing. SL says it of a whole buffer."""
    fields = _fields_of(holder)
    for word in ("readonly", "writeonly"):
        if word in (holder.qualifiers or UNQUALIFIED) or (fields and all(word in each.qualifiers for each in fields)):
            return word
    return ""


def is_coherent(holder: Variable | Struct) -> bool:
    """Whether any part of it is."""
    return any("coherent" in (each.qualifiers or UNQUALIFIED) for each in (holder, *_fields_of(holder)))


def _fields_of(holder: Variable | Struct) -> list[Field]:
    struct = innermost(holder.type) if isinstance(holder, Variable) else holder
    return struct.fields if isinstance(struct, Struct) else []


def image_type(image: Image, holder: Variable | Field | None, compares: bool) -> str:
    multisampled = "_ms" if image.is_multisampled else ""
    if image.dimension == "attachment":
        name = f"input_attachment{multisampled}"
    elif image.dimension == "buffer":
        name = "storage_texel_buffer" if image.kind == "texture" else "texel_buffer"
    else:
        name = f"{image.kind}{image.dimension}{multisampled}{'_array' if image.is_arrayed else ''}"
    if image.is_shadow or compares:
        return f"depth_{name}"
    words = [image.scalar]
    if image.kind == "texture" and isinstance(holder, Variable):
        words += [access_of(holder) or "readwrite", *[each for each in IMAGE_FORMATS if each in holder.qualifiers]]
    return name if words == ["f32"] else f"{name}[{', '.join(words)}]"
