"""A module of TypeScript for ES2020 that imports nothing. docs/web.md describes it."""

from __future__ import annotations

from collections.abc import Sequence

from shaderlang.reflect.bindings import Frame, Shader
from shaderlang.reflect.stage_flags import StagesOf
from shaderlang.reflect.typescript.module import Module
from shaderlang.reflect.typescript.variants import Tables


def frame(name: str, shaders: Sequence[Shader], is_packed: bool) -> Frame:
    return Module(name, shaders, is_packed, is_typed=True).frame()


def tables(name: str, array_name: str, shader: Shader, stages: StagesOf) -> list[list[str]]:
    return Tables(stages, is_typed=True).of(array_name, shader)
