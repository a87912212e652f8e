"""The names of the stages. An import knows each by its extension in `glslc`."""

from __future__ import annotations

import os

#: SL's word for each.
STAGES = {
    "vert": "vert",
    "tesc": "tess_control",
    "tese": "tess_eval",
    "geom": "geom",
    "frag": "frag",
    "comp": "comp",
    "task": "task",
    "mesh": "mesh",
    "rgen": "ray_gen",
    "rchit": "closest_hit",
    "rahit": "any_hit",
    "rmiss": "miss",
    "rint": "intersection",
    "rcall": "callable",
}
_EXTENSIONS = {**{stage: stage for stage in STAGES}, "vs": "vert", "gs": "geom", "fs": "frag"}
#: The stage of each word of `--stage` or of `#pragma shader_stage`.
STAGE_WORDS = {
    **{word: stage for stage, word in STAGES.items()},
    **_EXTENSIONS,
    "vertex": "vert",
    "tesscontrol": "tesc",
    "tesseval": "tese",
    "geometry": "geom",
    "fragment": "frag",
    "compute": "comp",
    "raygen": "rgen",
    "closest": "rchit",
    "anyhit": "rahit",
    "intersect": "rint",
}


def stage_by_name(path: str) -> str | None:
    _name, dot, extension = os.path.basename(path).removesuffix(".glsl").rpartition(".")
    return _EXTENSIONS.get(extension) if dot else None
