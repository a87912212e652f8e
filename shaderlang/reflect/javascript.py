"""The TypeScript bindings without their types, for a page that no compiler prepares. No setting offers them."""

from __future__ import annotations

from collections.abc import Sequence

from shaderlang.reflect.bindings import Frame, Shader
from shaderlang.reflect.stage_flags import StagesOf
from shaderlang.reflect.typescript.module import Module
from shaderlang.reflect.typescript.variants import Tables


def frame(name: str, shaders: Sequence[Shader], is_packed: bool) -> Frame:
    return Module(name, shaders, is_packed, is_typed=False).frame()


def tables(name: str, array_name: str, shader: Shader, stages: StagesOf) -> list[list[str]]:
    return Tables(stages, is_typed=False).of(array_name, shader)
