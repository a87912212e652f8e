"""A variant's blocks, texture units, attributes and state, in the names of WebGL 2's constants."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from shaderlang.ir.stages import FRAGMENT, VERTEX
from shaderlang.ir.vertex_formats import VERTEX_FORMATS
from shaderlang.reflect import Json, fixed_state
from shaderlang.reflect.host.vertices import vertex_format
from shaderlang.reflect.web import common
from shaderlang.reflect.web.common import Stage, given

TARGET = "glsl-es"

#: The one version of GLSL ES that WebGL 2 takes.
_VERSION = "300"
_MOST_STRIDE = 255
#: No draw has this many instances, so all read the first element.
_NEVER_ADVANCES = 2**31 - 1
#: By the dimension, and whether it is arrayed.
_TEXTURE_TARGETS = {
    ("2D", False): "TEXTURE_2D",
    ("2D", True): "TEXTURE_2D_ARRAY",
    ("3D", False): "TEXTURE_3D",
    ("cube", False): "TEXTURE_CUBE_MAP",
}
_COMPONENT_TYPES = {
    "i8": "BYTE",
    "u8": "UNSIGNED_BYTE",
    "i16": "SHORT",
    "u16": "UNSIGNED_SHORT",
    "i32": "INT",
    "u32": "UNSIGNED_INT",
    "f16": "HALF_FLOAT",
    "f32": "FLOAT",
}
#: By the vertex format.
_ATTRIBUTE_TYPES = {
    name: _COMPONENT_TYPES[scalar]
    for name in VERTEX_FORMATS
    if (scalar := vertex_format(name).scalar) in _COMPONENT_TYPES and name != "unorm8x4_bgra"
} | {"unorm10_10_10_2": "UNSIGNED_INT_2_10_10_10_REV"}
_MODES = {
    "point_list": "POINTS",
    "line_list": "LINES",
    "line_strip": "LINE_STRIP",
    "triangle_list": "TRIANGLES",
    "triangle_strip": "TRIANGLE_STRIP",
    "triangle_fan": "TRIANGLE_FAN",
}
_POLYGON_MODES = {"fill": None, "line": "LINE_WEBGL"}
_CULLED_FACES = {"none": None, "front": "FRONT", "back": "BACK"}
_COMPARISONS = {word: word.upper() for word in "never less equal greater always".split()} | {
    "less_or_equal": "LEQUAL",
    "greater_or_equal": "GEQUAL",
    "not_equal": "NOTEQUAL",
}
_STENCIL_OPERATIONS = {word: word.upper() for word in "keep zero replace invert".split()} | {
    "increment_and_clamp": "INCR",
    "decrement_and_clamp": "DECR",
    "increment_and_wrap": "INCR_WRAP",
    "decrement_and_wrap": "DECR_WRAP",
}
_EQUATIONS = {
    "add": "FUNC_ADD",
    "subtract": "FUNC_SUBTRACT",
    "reverse_subtract": "FUNC_REVERSE_SUBTRACT",
    "min": "MIN",
    "max": "MAX",
}
#: The extension that a key of a stage's description takes.
_EXTENSIONS = {"depthClamp": "EXT_depth_clamp", "polygonMode": "WEBGL_polygon_mode"}


def describe(reflection: Json) -> Json:
    stages = [_stage(point) for point in reflection["entry_points"] if TARGET in point.get("emitted_name", {})]
    extensions = {name for key, name in _EXTENSIONS.items() if any(key in stage for stage in stages)}
    if any(len(stage.get("targets", [])) > 1 for stage in stages):
        extensions.add("OES_draw_buffers_indexed")
    resources = [each for each in reflection["resources"] if each["used"] and TARGET in each.get("emitted_name", {})]
    bare = [each for each in resources if each["kind"] == "primitive"]
    return {
        "extensions": sorted(extensions),
        "blocks": [block for each in resources if "layout" in each for block in _blocks(each)],
        "textures": [texture for each in resources if "image" in each for texture in _textures(each)],
        "uniforms": [{"name": each["name"], "emittedName": each["emitted_name"][TARGET]} for each in bare],
        "constants": common.constants(reflection),
        "stages": stages,
    }


def _elements(resource: Json, name: str, slot: int) -> Iterator[dict[str, Any]]:
    """WebGL finds each element of an array by a name of its own."""
    is_array = resource["count"] != 1 or ("image" in resource and resource["type"].startswith("array["))
    for index in range(resource["count"]):
        element = {"emittedName": f"{name}[{index}]", "index": index} if is_array else {"emittedName": name}
        yield {"name": resource["name"], **element, "slot": slot + index}


def _blocks(resource: Json) -> Iterator[Json]:
    for element in _elements(resource, resource["emitted_name"][TARGET], resource["slot"][TARGET]):
        yield element | {"size": common.bound_size(resource)}


def _textures(resource: Json) -> Iterator[Json]:
    image = resource["image"]
    target = _TEXTURE_TARGETS.get((image["dimension"], image["arrayed"]))
    own = {"name": resource["emitted_name"][TARGET], "slot": resource["slot"][TARGET], "compares": image["depth"]}
    for unit in resource.get("texture_units", {}).get(TARGET, [own]) if target else []:
        about = given(
            target=target,
            combined=resource["kind"] == "sampler" or None,
            sampler=given(name=unit["sampler"], index=unit.get("sampler_index")) if "sampler" in unit else None,
            compares=unit["compares"] if image["depth"] else None,
        )
        yield from (element | about for element in _elements(resource, unit["name"], unit["slot"]))


def _stage(point: Json) -> Json:
    stage = Stage(point)
    if (version := point.get("needs", {}).get(TARGET, {}).get("version", _VERSION)) != _VERSION:
        stage.lacks(f"GLSL ES {version}")
    state: dict[str, Any] = {}
    if point["stage"] == VERTEX.name:
        buffers = [_vertex_buffer(stage, each) for each in point["vertex_buffers"]]
        state = {"buffers": buffers, **_rasterization(stage), **_depth_stencil(point)}
    elif point["stage"] == FRAGMENT.name:
        state = {"targets": _targets(stage)}
    return stage.finished(**state, alphaToCoverage=point.get("alpha_to_coverage"))


def _vertex_buffer(stage: Stage, buffer: Json) -> Json:
    if buffer["stride"] > _MOST_STRIDE:
        stage.lacks(f"a vertex stride of {buffer['stride']}")
    divisor = (buffer["divisor"] or _NEVER_ADVANCES) if buffer["rate"] == "instance" else 0
    attributes = [_attribute(stage, each) for each in buffer["attributes"]]
    return {"stride": buffer["stride"], "divisor": divisor, "attributes": attributes}


def _attribute(stage: Stage, attribute: Json) -> Json:
    format = VERTEX_FORMATS[attribute["format"]]
    return {
        "location": attribute["location"],
        "size": format.components,
        "type": stage.word(_ATTRIBUTE_TYPES, attribute["format"], "vertex format"),
        "normalized": format.encoding in ("unorm", "snorm"),
        "integer": format.encoding in ("uint", "sint"),
        "offset": attribute["offset"],
    }


def _rasterization(stage: Stage) -> Json:
    point = stage.point
    bias = point.get("depth_bias")
    return {
        "mode": stage.word(_MODES, fixed_state.setting(point, "topology"), "topology"),
        "cullFace": _CULLED_FACES[fixed_state.setting(point, "cull")],
        "frontFace": fixed_state.setting(point, "front_face").upper(),
        "polygonMode": stage.word(_POLYGON_MODES, fixed_state.setting(point, "polygon_mode"), "polygon mode"),
        "polygonOffset": bias and [bias["slope"], bias["constant"]],
        "depthClamp": point.get("depth_clamp") or None,
    }


def _depth_stencil(point: Json) -> Json:
    faces = {
        name: {
            "func": _COMPARISONS[face["compare"]],
            "operations": [_STENCIL_OPERATIONS[face[key]] for key in ("fail", "depth_fail", "pass")],
        }
        for name, face in zip(["FRONT", "BACK"], fixed_state.stencil_faces(point))
    }
    comparison = _COMPARISONS[fixed_state.depth_comparison(point)] if fixed_state.tests_depth(point) else None
    return {"depthFunc": comparison, "depthMask": fixed_state.stores_depth(point), "stencil": faces or None}


def _targets(stage: Stage) -> list[Json]:
    blends = fixed_state.blends(stage.point)
    written = list(filter(None, blends))
    if all(each == written[0] for each in written):
        return [_target(stage, written[0] if written else None)]
    return [_target(stage, blend) for blend in blends]


def _target(stage: Stage, blend: Json | None) -> Json:
    found: dict[str, Any] = {"colorMask": [blend is not None and channel in blend["write_mask"] for channel in "rgba"]}
    if blend and fixed_state.is_blending(blend):
        equations = [blend["color"], blend["alpha"]]
        factors = [each[side].upper() for each in equations for side in ("src", "dst")]
        if {"CONSTANT_COLOR", "CONSTANT_ALPHA"} == {factor.removeprefix("ONE_MINUS_") for factor in factors[:2]}:
            stage.lacks("the colour and the alpha of `blend_constant` in one equation")
        found["blend"] = {"equation": [_EQUATIONS[each["op"]] for each in equations], "factors": factors}
    return found
