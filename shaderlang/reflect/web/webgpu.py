"""A variant's bind group layouts, pipeline state and features, in WebGPU's words."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import Any

from shaderlang.ir.stages import COMPUTE, FRAGMENT, VERTEX
from shaderlang.ir.vertex_formats import VERTEX_FORMATS
from shaderlang.reflect import Json, fixed_state
from shaderlang.reflect.stage_flags import StagesOf
from shaderlang.reflect.web import common
from shaderlang.reflect.web.common import Stage, given

TARGET = "wgsl"


def _hyphenated(words: str) -> dict[str, str]:
    return {word: word.replace("_", "-") for word in words.split()}


#: `GPUShaderStage`.
_VISIBILITIES = {VERTEX.name: 1, FRAGMENT.name: 2, COMPUTE.name: 4}
ACCESS = {"readonly": "read-only", "writeonly": "write-only", "readwrite": "read-write"}
_SAMPLE_TYPES = {"i32": "sint", "u32": "uint"}
#: Those that WGSL has without a feature.
_STORAGE_FORMATS = {"rgba8": "rgba8unorm", "rgba8_snorm": "rgba8snorm"} | {
    channels + suffix: channels + encoding
    for channels in ("rgba8", "rgba16", "rgba32", "r32")
    for suffix, encoding in {"f": "float", "i": "sint", "ui": "uint"}.items()
    if channels + suffix != "rgba8f"
}
#: By the dimension, and whether it is arrayed.
_DIMENSIONS = {
    ("1D", False): "1d",
    ("2D", False): "2d",
    ("2D", True): "2d-array",
    ("3D", False): "3d",
    ("cube", False): "cube",
    ("cube", True): "cube-array",
}
_VERTEX_FORMATS = _hyphenated(" ".join(name for name in VERTEX_FORMATS if not name.startswith("float64")))
_TOPOLOGIES = _hyphenated("point_list line_list line_strip triangle_list triangle_strip")
_COMPARISONS = _hyphenated("never less equal greater not_equal always") | {
    "less_or_equal": "less-equal",
    "greater_or_equal": "greater-equal",
}
_STENCIL_OPERATIONS = _hyphenated("keep zero replace invert") | {
    f"{step}_and_{end}": f"{step}-{end}" for step in ("increment", "decrement") for end in ("clamp", "wrap")
}
_COLOR_FACTORS = {"zero": "zero", "one": "one", "src_alpha_saturate": "src-alpha-saturated"} | {
    sign + word: (sign + word).removesuffix("_color").replace("_", "-")
    for sign in ("", "one_minus_")
    for word in "src_color src_alpha dst_color dst_alpha src1_color src1_alpha constant_color".split()
}
#: The blend constant's alpha is a factor only where alpha is blended.
_ALPHA_FACTORS = _COLOR_FACTORS | {"constant_alpha": "constant", "one_minus_constant_alpha": "one-minus-constant"}


def describe(reflection: Json, stages_of: StagesOf) -> Json:
    points = [point for point in reflection["entry_points"] if TARGET in point.get("emitted_name", {})]
    resources = [{**each, "stages": _stages(each, points, stages_of)} for each in reflection["resources"]]
    return {
        "features": sorted(common.needs(reflection, TARGET, "features")),
        "languageFeatures": sorted(common.needs(reflection, TARGET, "extensions")),
        "bindings": bindings(resources),
        "constants": common.constants(reflection),
        "stages": [describe_stage(point) for point in points],
    }


def _stages(resource: Json, points: Iterable[Json], stages_of: StagesOf) -> set[str]:
    """A bind group must fill all of its layout, so a resource that no shader uses gets none, and is left out."""
    stages = stages_of(resource, or_declarers=False)
    return stages or {point["stage"] for point in points if resource.get("in_layout")}


def bindings(resources: Iterable[Json]) -> list[Json]:
    """In order of group and binding. Each is visible in its resource's `stages`."""
    found: dict[tuple[int, int], Json] = {}
    # Of aliased resources, one that is used stands for all.
    for resource in sorted(resources, key=lambda each: not each.get("used")):
        if TARGET not in resource.get("slot", {}) or resource["count"] != 1:
            continue
        stages = set(resource["stages"])
        if resource.get("access", "readonly") != "readonly":
            stages.discard(VERTEX.name)  # WebGPU refuses it there, even unused.
        visibility = sum(_VISIBILITIES.get(stage, 0) for stage in stages)
        group = resource.get("group", {}).get(TARGET, resource["set"] or 0)
        for slot, about, kind in _parts(resource) if visibility else []:
            entry = {"binding": slot, "visibility": 0, **kind}
            binding = {"name": resource["name"], **about, "group": group}
            found.setdefault((group, slot), binding | {"entry": entry})["entry"]["visibility"] |= visibility
    return [found[place] for place in sorted(found)]


def _parts(resource: Json) -> Iterator[tuple[int, Json, Json]]:
    """The binding, the further keys and the layout of each part that WebGPU can have."""
    slot, kind = resource["slot"][TARGET], resource["kind"]
    if "layout" in resource:
        type = "uniform" if kind != "storage" else "read-only-storage" if resource["access"] == "readonly" else kind
        buffer = given(type=type, hasDynamicOffset=resource.get("dynamic"))
        yield slot, {"size": common.bound_size(resource)}, {"buffer": buffer}
    elif kind == "comparison_state":
        yield slot, {}, {"sampler": {"type": "comparison"}}
    elif kind == "sampler_state":
        yield slot, {}, {"sampler": {"type": "filtering" if resource.get("filters", True) else "non-filtering"}}
    elif (image := resource.get("image")) and (dimension := _DIMENSIONS.get((image["dimension"], image["arrayed"]))):
        if kind == "texture":
            if format := _STORAGE_FORMATS.get(image.get("format")):
                storage = {"access": ACCESS[resource["access"]], "format": format, "viewDimension": dimension}
                yield slot, {}, {"storageTexture": storage}
            return
        texture = {"sampleType": _sample_type(resource), "viewDimension": dimension}
        is_combined = TARGET in resource.get("sampler_slot", {})
        part = {"part": "texture"} if kind == "sampler" else {}
        yield slot, part, {"texture": texture | {"multisampled": image["multisampled"]}}
        if is_combined:
            yield resource["sampler_slot"][TARGET], {"part": "sampler"}, {"sampler": {"type": _sampler_type(resource)}}


def _sample_type(resource: Json) -> str:
    image = resource["image"]
    if image["depth"]:
        return "depth"
    # A layout that other shaders share must suit those that filter.
    is_shared = resource.get("fixed_stages") or "sealed" in resource or not resource["used"]
    is_filterable = not image["multisampled"] and (is_shared or image.get("filtered", True))
    return _SAMPLE_TYPES.get(image["scalar"], "float" if is_filterable else "unfilterable-float")


def _sampler_type(combined: Json) -> str:
    image = combined["image"]
    if image["depth"] and combined.get("sampler_compares", {}).get(TARGET, True):
        return "comparison"
    return "non-filtering" if image["depth"] or image["scalar"] in _SAMPLE_TYPES else "filtering"


def describe_stage(point: Json) -> Json:
    stage = Stage(point)
    state: dict[str, Any] = {}
    if point["stage"] == VERTEX.name:
        state = {
            "buffers": [_vertex_buffer(stage, each) for each in point["vertex_buffers"]],
            "primitive": _primitive(stage),
            "depthStencil": _depth_stencil(point),
        }
    elif point["stage"] == FRAGMENT.name:
        state = {"targets": [blend and _target(stage, blend) for blend in fixed_state.blends(point)]}
    name = point["emitted_name"][TARGET]
    return stage.finished(entryPoint=name, **state, alphaToCoverage=point.get("alpha_to_coverage"))


def _vertex_buffer(stage: Stage, buffer: Json) -> Json:
    divisor = buffer["divisor"] if buffer["rate"] == "instance" else 1
    if divisor > 1:
        stage.lacks(f"`per_instance({divisor})`")
    if buffer["stride"] % 4:
        stage.lacks(f"a vertex stride of {buffer['stride']}")
    attributes = [
        {
            "shaderLocation": each["location"],
            "offset": each["offset"],
            "format": stage.word(_VERTEX_FORMATS, each["format"], "vertex format"),
        }
        for each in buffer["attributes"]
    ]
    return {"arrayStride": buffer["stride"] if divisor else 0, "stepMode": buffer["rate"], "attributes": attributes}


def _primitive(stage: Stage) -> Json:
    point = stage.point
    stage.word({"fill": None}, fixed_state.setting(point, "polygon_mode"), "polygon mode")
    return given(
        topology=stage.word(_TOPOLOGIES, fixed_state.setting(point, "topology"), "topology"),
        cullMode=point.get("cull"),
        frontFace=point.get("front_face"),
        unclippedDepth=point.get("depth_clamp"),
    )


def _depth_stencil(point: Json) -> Json:
    found: dict[str, Any] = {
        "depthCompare": _COMPARISONS[fixed_state.depth_comparison(point)],
        "depthWriteEnabled": fixed_state.stores_depth(point),
    }
    # Only triangles are biased, and WebGPU refuses a bias for the rest.
    if "depth_bias" in point and fixed_state.setting(point, "topology").startswith("triangle"):
        bias = point["depth_bias"]
        found |= {"depthBias": round(bias["constant"]), "depthBiasSlopeScale": bias["slope"]}
    for key, face in zip(["stencilFront", "stencilBack"], fixed_state.stencil_faces(point)):
        keys = {"passOp": "pass", "failOp": "fail", "depthFailOp": "depth_fail"}
        operations = {name: _STENCIL_OPERATIONS[face[word]] for name, word in keys.items()}
        found[key] = {"compare": _COMPARISONS[face["compare"]], **operations}
    return found


def _target(stage: Stage, blend: Json) -> Json:
    found: dict[str, Any] = {"writeMask": sum(1 << "rgba".index(channel) for channel in blend["write_mask"])}
    if fixed_state.is_blending(blend):
        found["blend"] = {
            "color": _component(stage, blend["color"], _COLOR_FACTORS),
            "alpha": _component(stage, blend["alpha"], _ALPHA_FACTORS),
        }
    return found


def _component(stage: Stage, equation: Json, factors: dict[str, str]) -> Json:
    source, destination = (stage.word(factors, equation[side], "blend factor") for side in ("src", "dst"))
    return {"operation": equation["op"].replace("_", "-"), "srcFactor": source, "dstFactor": destination}
