"""Describes the plan of a preview to the page: all that a draw takes but the code. `page/stage.js` reads it."""

from __future__ import annotations

import json
from collections.abc import Iterator, Sequence
from contextlib import suppress

import attrs

from shaderlang.gpu import GpuError, textures, vertices
from shaderlang.gpu.buffers import Leaf
from shaderlang.gpu.conventions import target_formats
from shaderlang.gpu.plan import Plan, Request, StageCode, plan
from shaderlang.gpu.roles import VERTICES, Json
from shaderlang.gpu.stages import shown_output
from shaderlang.ir.stages import FRAGMENT, VERTEX
from shaderlang.ir.vertex_formats import VERTEX_FORMATS
from shaderlang.live import bindings
from shaderlang.live.blobs import JSON, SCRIPT, Blobs
from shaderlang.reflect.fixed_state import stencil_faces

#: What a control is made from.
_MEMBER_KEYS = "type scalar enum matrix_stride row_major doc meta".split()


@attrs.frozen
class Staging:
    plan: Plan
    blobs: Blobs
    #: The address of the description.
    address: str


def staging(reflection: Json, target: str, request: Request) -> Staging:
    """A value, an image or a mesh of the request that this variant has no use for is left out. Raises `GpuError`."""
    stages = {entry["stage"]: StageCode("", entry) for entry in reflection["entry_points"]}
    fragment, resources = stages[FRAGMENT.name], reflection["resources"]
    shown = shown_output(fragment.entry)
    fillable = {each["name"] for each in resources if textures.takes_a_file(each)}
    files = [(name, path) for name, path in request.textures if name in fillable]
    own_vertex = stages.get(VERTEX.name)
    takes_mesh = not own_vertex or bool(vertices.vertex_inputs(own_vertex.entry))
    usable = attrs.evolve(request, values=(), textures=files, mesh=request.mesh if takes_mesh else None)
    made = plan(own_vertex, fragment, resources, usable, target)
    vertex, blobs = made.vertex.entry, Blobs()
    given, reversed_light = _parsed(made, request.values), _parsed(made, made.light_reversed)
    following = list(_following_the_camera(made))
    description = {
        "bindings": blobs.add(bindings.module_of(bindings.as_previewed(reflection, vertex, fragment.entry)), SCRIPT),
        "location": shown["location"],
        "components": shown.get("components", 1),
        "format": target_formats(fragment.entry, shown)[-1],
        "hasStencil": bool(stencil_faces(vertex)),
        "reversesDepth": made.reverses_depth,
        "hasCamera": made.has_camera,
        "takesMesh": takes_mesh,
        "buffers": [_buffer(each, made, blobs) for each in resources if "size" in each],
        "images": [_image(each, made, blobs) for each in made.resources if "image" in each],
        "vertexBuffers": [blobs.add(each) for each in made.vertex_buffers],
        "indices": blobs.add(made.indices.astype("<u4").tobytes()),
        "hasTriangleList": vertex.get("topology", "triangle_list") == "triangle_list",
        "instances": made.instances,
        "following": following,
        "positions": blobs.add(made.mesh.positions.astype("<f4").tobytes() if following else b""),
        "leaves": [_leaf(each, given, reversed_light) for each in made.values.used],
        "options": reflection.get("options", []),
    }
    return Staging(made, blobs, blobs.add(json.dumps(description).encode(), JSON))


def _parsed(made: Plan, values: Sequence[tuple[str, str]]) -> dict[str, list[str]]:
    """By path. The numbers are text, since JSON has no infinity."""
    found = {}
    for name, text in values:
        with suppress(GpuError):
            leaf = made.values.find(name)
            found[leaf.path] = [json.dumps(float(number)) for number in leaf.parse(text)]
    return found


def _leaf(leaf: Leaf, given: Json, reversed_light: Json) -> Json:
    columns, rows = leaf.shape
    return {key: leaf.member[key] for key in _MEMBER_KEYS if key in leaf.member} | {
        "path": leaf.path,
        "buffer": leaf.buffer,
        "offset": leaf.offset,
        "columns": columns,
        "rows": rows,
        "kind": leaf.scalar.kind,
        "role": leaf.role or leaf.declined_role,
        "given": given.get(leaf.path),
        "reversed": reversed_light.get(leaf.path),
    }


def _buffer(resource: Json, made: Plan, blobs: Blobs) -> Json:
    name = resource["name"]
    return {"name": name, "isStorage": resource["kind"] == "storage", "content": blobs.add(bytes(made.buffers[name]))}


def _image(resource: Json, made: Plan, blobs: Blobs) -> Json:
    levels = made.images[resource["name"]]
    is_filled = textures.is_filled(resource)
    return {
        "name": resource["name"],
        "doc": resource.get("doc"),
        "view": textures.view_of(resource),
        "format": textures.format_of(resource),
        "isStorage": resource["kind"] == "texture",
        "isMultisampled": resource["image"]["multisampled"],
        "takesFile": textures.takes_a_file(resource),
        "size": levels[0].shape[2::-1],
        "levels": [{"size": each.shape[2::-1], "content": blobs.add(each.tobytes())} for each in levels if is_filled],
    }


def _following_the_camera(made: Plan) -> Iterator[Json]:
    """The attributes of floats that the plan has computed from the camera, and that the page must compute anew."""
    entry = made.vertex.entry
    roles = {each["location"]: VERTICES.of(each) for each in vertices.vertex_inputs(entry)}
    for slot, buffer in enumerate(entry["vertex_buffers"]):
        for attribute in buffer["attributes"]:
            role, format = roles.get(attribute["location"]), VERTEX_FORMATS[attribute["format"]]
            if (role == "toView" or (role == "clip" and made.has_camera)) and attribute["format"].startswith("float32"):
                place = {"slot": slot, "stride": buffer["stride"], "offset": attribute["offset"]}
                yield place | {"role": role, "components": format.components}
