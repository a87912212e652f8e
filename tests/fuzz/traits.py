"""What a random program may have, and which of that each judge can take."""

import enum

from shaderlang.ir.features import Feature
from shaderlang.targets import TARGETS, Settings
from tests.support.vendors import VENDORS


class Trait(enum.Flag):
    #: A compute stage of one invocation.
    SINGLE = enum.auto()
    #: A compute stage of several, with barriers and shared memory.
    WORKGROUP = enum.auto()
    #: A draw of one quad, with `discard` and derivatives.
    DRAW = enum.auto()
    F16 = enum.auto()
    IMAGES = enum.auto()
    HINTS = enum.auto()
    CONSTANTS = enum.auto()
    #: The host gives specialisation constants other values than their defaults.
    OVERRIDES = enum.auto()
    #: Storage buffers and storage images.
    STORAGE = enum.auto()
    #: Arrays of arrays, and structs more than four deep.
    DEEP_TYPES = enum.auto()
    FINE_DERIVATIVES = enum.auto()
    GATHER = enum.auto()
    LEVELS = enum.auto()
    INT8 = enum.auto()
    INT16 = enum.auto()
    INT64 = enum.auto()
    #: Carries, extended products, `dot` on integers and `outer_product`.
    PRODUCTS = enum.auto()


ALL = ~Trait(0)
WIDTHS = Trait.INT8 | Trait.INT16 | Trait.INT64
_GLSL_ES = ALL & ~(Trait.F16 | Trait.FINE_DERIVATIVES | Trait.LEVELS | WIDTHS)
_JUDGES = {
    "spv": ALL,
    "glsl": ALL & ~Trait.F16,
    "glsl-es": _GLSL_ES,
    "hlsl": ALL,
    "msl": ALL & ~(Trait.WORKGROUP | Trait.DRAW | Trait.IMAGES | Trait.OVERRIDES),
    "wgsl": ALL,
    "fxc": ALL & ~(Trait.F16 | WIDTHS),
    "dxc": ALL,
    "tint": ALL,
    "angle": _GLSL_ES & ~(Trait.SINGLE | Trait.WORKGROUP | Trait.STORAGE | Trait.DEEP_TYPES | Trait.GATHER),
}


def _lacked(target):
    """The widths that a target does not have. Each is named as its feature."""
    lacks = TARGETS[target].start(Settings()).support.lacks
    return Trait(sum(width.value for width in WIDTHS if Feature[width.name] in lacks))


REACH = {judge: traits & ~_lacked(VENDORS.get(judge, judge)) for judge, traits in _JUDGES.items()}
STAGES = {Trait.SINGLE: 4, Trait.WORKGROUP: 3, Trait.DRAW: 4}
#: No program has everything, so that one fault does not hide all others. Chromium runs nothing that has `f16`.
_CHANCES = {Trait.F16: 0.15, Trait.IMAGES: 0.45, Trait.HINTS: 0.6, Trait.CONSTANTS: 0.4, Trait.OVERRIDES: 0.7}
_NUMBER_CHANCES = {Trait.INT8: 0.25, Trait.INT16: 0.25, Trait.INT64: 0.25, Trait.PRODUCTS: 0.4}


def choose(rng, reach):
    """The traits of one shader but for its numbers: one of the `STAGES`, and some of the rest."""
    stages = {stage: weight for stage, weight in STAGES.items() if stage in reach}
    (traits,) = rng.choices(list(stages), list(stages.values()))
    for trait in Trait:
        if trait not in STAGES and trait not in _NUMBER_CHANCES and rng.random() < _CHANCES.get(trait, 1):
            traits |= trait
    return traits & reach


def choose_numbers(rng, reach):
    return Trait(sum(trait.value for trait, chance in _NUMBER_CHANCES.items() if rng.random() < chance)) & reach
