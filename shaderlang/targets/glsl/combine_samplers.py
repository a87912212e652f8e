"""Combine each separate image with the samplers that it is used with.

OpenGL only binds the two together.

    albedo.Sample(linear, uv)  ->  albedo.Sample(uv)

Afterwards every image that is sampled is a combined sampler. The first for each image stands in for it.
"""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Mapping
from functools import lru_cache
from typing import NamedTuple

from shaderlang.ir import operations as ops
from shaderlang.ir.analysis.inventory import inventory
from shaderlang.ir.images import ImageOperands, handle_in, with_image_kind
from shaderlang.ir.operation import Family
from shaderlang.ir.tree import Apply, Constant, Function, Place, Value, Variable
from shaderlang.passes.module import Module
from shaderlang.passes.rewriters import ModuleRewriter


class Pairing(NamedTuple):
    """One way in which an image is used, and so one of OpenGL's texture units."""

    image: Variable
    #: `None` where the image has its own sampler, or is not sampled.
    sampler: Variable | None = None
    #: Into an array of samplers.
    sampler_index: int | None = None
    #: Whether a depth image is read without comparing, which a shadow sampler cannot do.
    is_raw: bool = False


def pairing(node: Apply) -> Pairing:
    operands = ImageOperands(node)
    image, sampler = operands.image, operands.sampler
    index = sampler.path[0] if sampler and sampler.path else None
    is_filtered_raw = node.operation.takes_sampler and "reference" not in operands.arguments
    is_read_raw = is_filtered_raw or node.operation is ops.FETCH or operands.type.shape.is_multisampled
    is_raw = operands.type.is_depth and is_read_raw
    return Pairing(
        image.root, sampler.root if sampler else None, index.data if isinstance(index, Constant) else None, is_raw
    )


def pairings(functions: Iterable[Function]) -> dict[Variable, dict[Pairing, Variable]]:
    """A combined sampler for each way in which these functions use an image that can be sampled."""
    found: dict[Variable, dict[Pairing, None]] = {}
    for function in functions:
        for use in _pairings_in(function):
            found.setdefault(use.image, {})[use] = None
    combined: dict[Variable, dict[Pairing, Variable]] = {}
    for image, uses in found.items():
        # What needs no sampler can do with any.
        if any(use.sampler for use in uses):
            uses.pop(Pairing(image), None)
        ordered = sorted(uses, key=lambda use: use.is_raw)
        combined[image] = {use: _combined(image, use, is_first=use is ordered[0]) for use in ordered}
    return combined


@lru_cache(maxsize=1024)
def _combined(image: Variable, use: Pairing, is_first: bool) -> Variable:
    """The first use of an image has its name and slot. Variants share the result, and so the functions that name it."""
    type = with_image_kind(image.type, "sampler", use.is_raw)
    if is_first:
        return image.stand_in(type)
    return image.replace(name=f"{image.name}_{use.sampler.name if use.sampler else 'raw'}", type=type)


@lru_cache(maxsize=1024)
def _pairings_in(function: Function) -> list[Pairing]:
    methods = [each for each in inventory(function).applications if each.operation.family is Family.IMAGE]
    return [pairing(each) for each in methods if ImageOperands(each).type.kind != "texture"]


def combine_samplers(module: Module, combined: Mapping[Variable, Mapping[Pairing, Variable]]) -> None:
    _Combiner(module, combined).run_keeping()


class _Combiner(ModuleRewriter):
    def __init__(self, module: Module, combined: Mapping[Variable, Mapping[Pairing, Variable]]) -> None:
        super().__init__(module)
        self._combined = combined

    def concerns(self, function: Function) -> bool:
        return not self._combined.keys().isdisjoint(function.summary.globals)

    def context(self, function: Function) -> Hashable:
        return tuple(
            [tuple(self._combined[each].items()) for each in function.summary.globals if each in self._combined]
        )

    def visit_apply(self, node: Apply) -> Value:
        arguments = [self.value(argument) for argument in node.arguments]
        if (
            node.operation.family is Family.IMAGE
            and isinstance(image := arguments[0], Place)
            and image.root in self._combined
        ):
            use, choices = pairing(node), self._combined[image.root]
            arguments[: 2 if use.sampler else 1] = [handle_in(image, choices.get(use) or next(iter(choices.values())))]
        return node.with_arguments(arguments)
