"""What the preview supplies where a shader has neither a default nor a name of the convention. It goes by words."""

from __future__ import annotations

import re
from collections.abc import Sequence

from shaderlang.gpu.roles import VERTICES, Json
from shaderlang.ir.stages import VERTEX
from shaderlang.reflect.scalars import HOST_SCALARS

_LIGHT = "(light|sun|lamp)s?"
_POSITION = "(pos|position|origin|location)"
_COLOR = "(colou?r|col|albedo|diffuse|tint|kd)"

#: A role or a number, for the first pattern that is among a value's words.
Table = dict[str, str | float | None]

#: Left at 0, these would blank any image.
_FACTORS: Table = {"gamma": 2.2, "scale|tiling|zoom|speed|frequency|exposure|brightness|contrast|saturation": 1}
_NUMBERS: Table = {
    "emissive|emission|cutoff|threshold|fog|metallic|metalness": None,
    "ambient": 0.12,
    "shininess|exponent|spec(ular)? power|ns": 32,
    "rough(ness)?|gloss(iness)?|smoothness|spec(ular)?|reflectance": 0.5,
    "ior": 1.5,
    "opacity|alpha|intensity|strength|power|occlusion|ao|constant": 1,
}
_VECTORS: Table = {
    "emissive|emission|fog": None,
    f"(cam|camera|eye|viewer).* {_POSITION}": "cameraPosition",
    f"{_LIGHT}.* (dir|direction|vec|vector)": "lightDirection",
    f"{_LIGHT}.* {_POSITION}": "lightPosition",
    "ambient|ka": 0.12,
    f"{_LIGHT}.* ({_COLOR}|radiance|intensity|specular)": "lightColor",
    "spec(ular)?|ks": 0.3,
    "f0": 0.04,
    _COLOR: 0.75,
}
_INPUTS = {
    "n|nor|nrm|norm|normal": "normal",
    "tan|tangent": "tangent",
    r"uv\d?|st|tex|texcoord\d?|coords?": "uv",
    _COLOR: "color",
    "pos|position": "position",
}


def _has(pattern: str, name: str) -> bool:
    words = " ".join(re.findall(r"[A-Z]+\d*(?![a-z])|[A-Za-z][a-z]*\d*", name)).lower()
    return bool(re.search(rf"\b(?:{pattern})\b", words))


def uniform(name: str, components: int, is_of_material: bool) -> str | list[float] | None:
    """The role or the components of a scalar or vector of floats. `name` has those of what it stands in before it."""
    table = (_VECTORS if components > 2 else _NUMBERS if components == 1 else {}) if is_of_material else {}
    found = next((value for pattern, value in (table | _FACTORS).items() if _has(pattern, name)), None)
    return found if found is None or isinstance(found, str) else [found, found, found, 1][:components]


def camera(names: Sequence[str]) -> str | None:
    """Which of these matrices is most likely a part of the camera's."""
    names = [each for each in names if not _has(f"{_LIGHT}|shadow|prev(ious)?|inv(erse)?|normal|uv|tex(ture)?", each)]
    return max(names, key=lambda name: _has("clip|proj(ection)?|cam(era)?|view", name.rpartition(".")[2]), default=None)


def with_roles(entry: Json, inputs: Sequence[Json]) -> Json:
    """Give each missing role to one of these inputs: by a word of its name, or else by its size and its place."""
    roles = {each["location"]: VERTICES.of(each) for each in inputs}

    def give(role: str, candidates: Sequence[Json]) -> None:
        free = [each["location"] for each in candidates if not roles[each["location"]]]
        if free and role not in roles.values():
            roles[free[0]] = role

    is_vertex = entry["stage"] == VERTEX.name
    vectors = [each for each in inputs if "components" in each and HOST_SCALARS[each["scalar"]].is_float]
    for pattern, role in _INPUTS.items():
        give(role, [each for each in vectors if _has(pattern, each["name"].rpartition(".")[2])])
    give("position", vectors if is_vertex else [])
    give("normal", [each for each in vectors if each["components"] == 3 and is_vertex])
    give("uv", [each for each in vectors if each["components"] == 2])
    return entry | {"inputs": [each | {"role": roles.get(each["location"])} for each in entry["inputs"]]}
