"""What `shc stats` says of a shader, from the figures of its variants. docs/build.md describes the keys."""

from __future__ import annotations

import json
from collections.abc import Sequence

from shaderlang.project.config import Project, Recipe
from shaderlang.project.manifest import Json
from shaderlang.project.results import Compiled, Shader, Variant

COUNTS = ("instructions", "samples", "varyings")
_BUDGETS = ("variants", "instructions")


def without_budgets(project: Project) -> Project:
    """The figures are wanted most when a project is over the limits on them."""

    def lifted(settings: Json) -> Json:
        limits = settings.get("limits", {})
        return settings | {"limits": {name: most for name, most in limits.items() if name not in _BUDGETS}}

    def of(recipe: Recipe) -> Recipe:
        by_target = {target: lifted(each) for target, each in recipe.target_settings.items()}
        return recipe._replace(settings=lifted(recipe.settings), target_settings=by_target)

    return project._replace(shaders=[each._replace(recipe=of(each.recipe)) for each in project.shaders])


def statistics(shader: Shader, compiled: Compiled) -> Json:
    variants = compiled.variants
    code = {name for variant in variants for name in _code(variant)}
    entries: dict[tuple[str, str], list[Json]] = {}
    for variant in variants:
        for (name, stage, _), figures in zip(variant.entry_points, variant.figures or ()):
            entries.setdefault((name, stage), []).append(figures)
    every = [figures for each in entries.values() for figures in each]
    products = sorted({tuple(place) for figures in every for place in figures["uniform_products"]})
    results = [_result(variant, compiled) for variant in variants]
    return {
        "source": shader.source,
        "name": shader.name,
        "variants": len(variants),
        "outputs": len(code),
        "bytes": sum(len(compiled.files[name]) for name in code),
        **{key: _range(every, key)[1] for key in COUNTS},
        "discard": any(figures["discard"] for figures in every),
        "entry_points": [_entry_point(name, stage, each) for (name, stage), each in entries.items()],
        "options": [_option(name, variants, results) for name in _varied(variants)],
        "uniform_products": [dict(zip(("path", "line", "column", "text"), place)) for place in products],
    }


def _code(variant: Variant) -> list[str]:
    return variant.names[:-1]


def _result(variant: Variant, compiled: Compiled) -> int:
    """Stands for all that a host gets of a variant, so that an option which only the host sees counts as a change."""
    reflection = json.loads(compiled.files[variant.reflection]) | {"options": None}
    return hash((*_code(variant), repr(reflection)))


def _range(figures: Sequence[Json], key: str) -> list[int | None]:
    counts = [each[key] for each in figures if each[key] is not None]
    return [min(counts, default=None), max(counts, default=None)]


def _entry_point(name: str, stage: str, figures: Sequence[Json]) -> Json:
    ranges = {key: _range(figures, key) for key in COUNTS}
    return {"name": name, "stage": stage, **ranges, "discard": any(each["discard"] for each in figures)}


def _varied(variants: Sequence[Variant]) -> list[str]:
    names = dict.fromkeys(name for variant in variants for name in variant.options)
    return [name for name in names if len({repr(variant.options.get(name)) for variant in variants}) > 1]


def _option(name: str, variants: Sequence[Variant], results: Sequence[int]) -> Json:
    """Each value against the first, over the pairs of variants that differ in nothing else."""
    values = {repr(each.options[name]): each.options[name] for each in variants if name in each.options}
    first, *others = values
    groups: dict[str, dict[str, int]] = {}
    for index, variant in enumerate(variants):
        if name in variant.options:
            groups.setdefault(repr(variant.options | {name: None}), {})[repr(variant.options[name])] = index
    costs = []
    for value in others:
        pairs = [
            (variants[each[first]], variants[each[value]]) for each in groups.values() if {first, value} <= {*each}
        ]
        costs.append({"value": values[value], **{key: _mean_difference(pairs, key) for key in COUNTS}})
    compared = [{results[index] for index in each.values()} for each in groups.values() if len(each) > 1]
    return {
        "name": name,
        "changes_nothing": bool(compared) and all(len(each) == 1 for each in compared),
        "against": values[first],
        "costs": costs,
    }


def _mean_difference(pairs: Sequence[tuple[Variant, Variant]], key: str) -> float | None:
    def total(variant: Variant) -> int:
        counts = [each[key] or 0 for each in variant.figures or ()]
        return max(counts) if key == "varyings" else sum(counts)  # Two stages count the same varyings.

    return round(sum(total(after) - total(before) for before, after in pairs) / len(pairs), 1) if pairs else None
