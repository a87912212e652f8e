"""Split combined samplers, or combine separate ones.

HLSL, Metal and WGSL bind images and samplers apart; OpenGL only binds them together.

    albedo.Sample(uv)  <->  albedo.Sample(albedo_sampler, uv)

Afterwards all images that are sampled are of the one kind, and `Module.originals` leads back to the user's.
"""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from typing import NamedTuple

from shaderlang.ir import types
from shaderlang.ir.intrinsics import image_operands, samples
from shaderlang.ir.tree import Constant, Function, Operation, Place, Value, Variable
from shaderlang.ir.types import Array, Image, ImageKind, Type, array, innermost
from shaderlang.ir.visitor import Traverser
from shaderlang.passes.module import Module, Pass
from shaderlang.records import changed


class Pairing(NamedTuple):
    """One way in which an image is used, and so one of OpenGL's texture units."""

    image: Variable
    #: `None` where the image has its own sampler, or is not sampled.
    sampler: Variable | None = None
    #: Into an array of samplers.
    sampler_index: int | None = None
    #: Whether a depth image is read without comparing, which a shadow sampler cannot do.
    is_raw: bool = False


def _within_arrays(outer: Type, inner: Type) -> Type:
    return array(_within_arrays(outer.element, inner), outer.length) if isinstance(outer, Array) else inner


def _as_kind(variable: Variable, kind: ImageKind, is_raw: bool = False) -> Variable:
    old = innermost(variable.type)
    assert isinstance(old, Image)
    new = types.image(kind, old.shape, old.is_depth and not is_raw, old.component)
    return changed(variable, type=_within_arrays(variable.type, new))


def _rerooted(place: Place, root: Variable) -> Place:
    return Place(innermost(root.type), root, place.path, None, place.span)


def is_combined(variable: Variable) -> bool:
    inner = innermost(variable.type)
    return isinstance(inner, Image) and inner.kind == "sampler"


def sampler_of(variable: Variable) -> Variable:
    """A new variable for the sampler in a combined one."""
    image = innermost(variable.type)
    state = types.COMPARISON_STATE if isinstance(image, Image) and image.is_depth else types.SAMPLER_STATE
    return changed(variable, name=f"{variable.name}_sampler", type=_within_arrays(variable.type, state))


def split_samplers(module: Module, samplers: Mapping[Variable, Variable]) -> None:
    """`samplers` has the `sampler_of` each combined sampler. Runs after `sequence`, which makes indices repeatable."""
    _Splitter(module, samplers).run()


class _ImagePass(Pass):
    def concerns(self, function: Function) -> bool:
        return any(name.startswith("image.") for name in function.summary.operations)


class _Splitter(_ImagePass):
    def __init__(self, module: Module, samplers: Mapping[Variable, Variable]) -> None:
        super().__init__(module)
        self._samplers = samplers
        self._images = {variable: _as_kind(variable, "sampled") for variable in samplers}
        module.originals |= {new: old for old, new in self._images.items()}

    def operation(self, node: Operation) -> Value:
        arguments = [self.value(argument) for argument in node.arguments]
        if node.name.startswith("image.") and isinstance(image := arguments[0], Place) and image.root in self._images:
            roots = [self._images[image.root], *[self._samplers[image.root]] * samples(node.name[len("image.") :])]
            arguments[:1] = [_rerooted(image, root) for root in roots]
        return changed(node, arguments=arguments)


def pairing(node: Operation) -> Pairing:
    image, sampler, _ = image_operands(node)
    assert isinstance(image.type, Image)
    index = sampler.path[0] if sampler and sampler.path else None
    is_raw = image.type.is_depth and (node.name == "image.Fetch" or image.type.shape.is_multisampled)
    return Pairing(
        image.root, sampler.root if sampler else None, index.data if isinstance(index, Constant) else None, is_raw
    )


def pairings(functions: Iterable[Function]) -> dict[Variable, dict[Pairing, Variable]]:
    """A combined sampler for each way in which these functions use an image that can be sampled."""
    finder = _Pairings()
    for function in functions:
        if any(name.startswith("image.") for name in function.summary.operations):
            finder.body(function.body)
    combined: dict[Variable, dict[Pairing, Variable]] = {}
    for image, uses in finder.found.items():
        # What needs no sampler can do with any.
        if any(use.sampler for use in uses):
            uses.pop(Pairing(image), None)
        ordered = sorted(uses, key=lambda use: use.is_raw)
        combined[image] = {use: _as_kind(image, "sampler", use.is_raw) for use in ordered}
    return combined


class _Pairings(Traverser):
    def __init__(self) -> None:
        self.found: dict[Variable, dict[Pairing, None]] = {}

    def operation(self, node: Operation) -> None:
        image = node.arguments[0].type if node.name.startswith("image.") else None
        if isinstance(image, Image) and image.kind != "texture":
            use = pairing(node)
            self.found.setdefault(use.image, {})[use] = None
        super().operation(node)


def combine_samplers(module: Module, combined: Mapping[Variable, Mapping[Pairing, Variable]]) -> None:
    _Combiner(module, combined).run()


class _Combiner(_ImagePass):
    def __init__(self, module: Module, combined: Mapping[Variable, Mapping[Pairing, Variable]]) -> None:
        super().__init__(module)
        self._combined = combined

    def operation(self, node: Operation) -> Value:
        arguments = [self.value(argument) for argument in node.arguments]
        if node.name.startswith("image.") and isinstance(image := arguments[0], Place) and image.root in self._combined:
            use, choices = pairing(node), self._combined[image.root]
            arguments[: 2 if use.sampler else 1] = [_rerooted(image, choices.get(use) or next(iter(choices.values())))]
        return changed(node, arguments=arguments)
