"""Array lengths and workgroup sizes that come from specialisation constants, as the reflection gives them."""

from __future__ import annotations

from shaderlang.ir import operations as ops
from shaderlang.ir.analysis.specialization import options_in
from shaderlang.ir.attributes import CONSTANT_ID
from shaderlang.ir.tree import Apply, Conditional, Constant, Convert, Place, Value
from shaderlang.ir.types import BOOL, U32
from shaderlang.reflect.json_text import Json

_PREFIXES = {ops.NEGATE: "-", ops.COMPLEMENT: "~", ops.NOT: "!"}


def described(extent: Value) -> Json | None:
    """`None` for a constant."""
    options = list(dict.fromkeys(options_in(extent)))
    if not options:
        return None
    # Every extent is a `u32`, and the conversion of a positive `i32` changes nothing.
    extent = extent.operand if isinstance(extent, Convert) and extent.operand.type is not BOOL else extent
    found: Json = {"expression": _spelled(extent), "options": [option.name for option in options]}
    if isinstance(extent, Place):
        found["constant_id"] = extent.root.attributes[CONSTANT_ID]
    return found


def _spelled(value: Value, is_operand: bool = False) -> str:
    """In SL, with parentheses in place of precedence. `can_size` holds for the value."""
    if isinstance(value, Place):
        return value.root.name
    if isinstance(value, Constant):
        return str(value.data).lower() + ("u" if value.type is U32 else "")
    if isinstance(value, Convert):
        return f"{value.type}({_spelled(value.operand)})"
    if isinstance(value, Apply) and value.operation in (ops.MIN, ops.MAX):
        return f"{value.operation.word}({', '.join(map(_spelled, value.arguments))})"
    operands = [_spelled(each, is_operand=True) for each in value.operands()]
    if isinstance(value, Conditional):
        text = "{} ? {} : {}".format(*operands)
    else:
        assert isinstance(value, Apply)
        prefix = _PREFIXES.get(value.operation)
        text = prefix + operands[0] if prefix else f" {value.operation.word} ".join(operands)
    return f"({text})" if is_operand else text
