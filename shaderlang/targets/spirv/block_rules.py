"""Which of Vulkan's rules for offsets and strides a buffer keeps to."""

from __future__ import annotations

from functools import lru_cache

from shaderlang.ir.layout import Layout, round_up
from shaderlang.ir.types import Array, Struct, Vector

_REGISTER = 16


@lru_cache(maxsize=1024)
def keeps_rules(layout: Layout, is_extended: bool, is_relaxed: bool, start: int = 0) -> bool:
    """Extended alignments are those of uniform buffers. From Vulkan 1.1 on, vectors are relaxed.

    `start` is where in its 16 bytes it lies.
    """
    if isinstance(layout.type, Struct):
        end = 0
        for index in layout.in_memory_order():
            member, offset = layout.members[index], layout.offsets[index]
            if not member.size and not member.type.is_unsized:
                continue
            alignment, at = _alignment(member, is_extended), (start + offset) % _REGISTER
            if is_relaxed and isinstance(member.type, Vector):
                is_aligned = not at or at + member.size <= _REGISTER
            else:
                is_aligned = not offset % alignment
            if offset < end or not is_aligned or not keeps_rules(member, is_extended, is_relaxed, at):
                return False
            end = round_up(offset + member.size, alignment if member.members else 1)
        return True
    if not layout.members:
        return True
    count = min(layout.type.length or _REGISTER, _REGISTER) if isinstance(layout.type, Array) else 1
    starts = {(start + index * layout.stride) % _REGISTER for index in range(count)}
    is_aligned = not layout.stride % _alignment(layout, is_extended)
    return is_aligned and all(keeps_rules(layout.members[0], is_extended, is_relaxed, at) for at in starts)


@lru_cache(maxsize=1024)
def _alignment(layout: Layout, is_extended: bool) -> int:
    if layout.members:
        return max(_REGISTER if is_extended else 1, *[_alignment(each, is_extended) for each in layout.members])
    if isinstance(layout.type, Vector):
        return layout.size // layout.type.size * (2 if layout.type.size == 2 else 4)
    return max(layout.size, 1)
