"""Decides, from the reflection alone, everything that the one draw of a preview is given."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from operator import itemgetter

import attrs
import numpy as np

from shaderlang.api import compile_source
from shaderlang.diagnostics.wording import nearest, quoted
from shaderlang.gpu import GpuError, guesses, meshes, scene, textures, vertices
from shaderlang.gpu.buffers import Buffers
from shaderlang.gpu.conventions import SETTINGS
from shaderlang.gpu.meshes import Indices, Mesh
from shaderlang.gpu.roles import VERTICES, Json

#: Ends a strip.
_RESTART = 0xFFFFFFFF
_MOST_VERTICES = 100_000_000
#: For a shader without a camera, whose positions are in clip space already: y down, and depth from 0 to 1.
_FACING = np.array([[1, 0, 0, 0], [0, -1, 0, 0], [0, 0, -0.5, 0.5], [0, 0, 0, 1]])
#: Fills the derived buffers among these, of which it is told the names that matter.
Derive = Callable[[Mapping[str, bytearray], frozenset[str]], None]


@attrs.frozen
class Request:
    size: tuple[int, int] = (512, 512)
    #: The name of a shape or a file; `None` leaves it to the shader's inputs.
    mesh: str | None = None
    #: Names with the text of their values.
    values: Sequence[tuple[str, str]] = ()
    #: Names with the paths of their images.
    textures: Sequence[tuple[str, str]] = ()
    camera: scene.Camera = attrs.field(factory=scene.Camera)


@attrs.frozen
class StageCode:
    code: bytes | str
    #: Its part of the reflection.
    entry: Json


@attrs.frozen(eq=False)
class Plan:
    size: tuple[int, int]
    vertex: StageCode
    fragment: StageCode
    #: Those that are used.
    resources: Sequence[Json]
    #: These two are keyed by the name of the resource.
    buffers: Mapping[str, bytearray]
    images: Mapping[str, Sequence[textures.Texels]]
    #: One for each of the vertex stage's.
    vertex_buffers: Sequence[bytes]
    indices: Indices
    instances: int
    reverses_depth: bool
    #: Whether a camera looks at a mesh. Textures repeat over that, and stop at the edge of an effect.
    has_camera: bool
    mesh: Mesh
    #: What is in `buffers`.
    values: Buffers
    #: The values in used buffers that are zero because nothing gave them another.
    unset: Sequence[str]
    #: The values to set for a material whose light direction is the way that the light travels.
    light_reversed: Sequence[tuple[str, str]]


def plan(
    vertex: StageCode | None,
    fragment: StageCode,
    resources: Sequence[Json],
    request: Request,
    target: str,
    derive: Derive | None = None,
) -> Plan:
    """Without a vertex stage, one is made for `target`. Without `derive`, derived buffers stay zero."""
    reverses_depth = bool(vertex and vertex.entry.get("depth_test", "").startswith("greater"))
    uniforms = scene.uniform_values(*request.size, reverses_depth, request.camera.eye)
    first = vertex.entry if vertex else fragment.entry
    inputs_of = vertices.vertex_inputs if vertex else itemgetter("inputs")
    first = guesses.with_roles(first, inputs_of(first))
    inputs = inputs_of(first)
    if vertex and request.mesh and not inputs:
        raise GpuError(f"`{first['name']}` has no vertex input, so it cannot draw `--mesh {request.mesh}`")
    sizes = {VERTICES.of(each): each.get("components", 1) for each in inputs}
    is_flat = sizes.get("position") == 2
    is_in_space = bool(vertex) and "position" in sizes and not is_flat

    buffers = Buffers(resources, uniforms, is_of_material=is_in_space or "normal" in sizes)
    if is_in_space:
        buffers.complete_camera()
    for name, text in request.values:
        buffers.set(name, text)
    if derive:
        derive(buffers.contents, buffers.needed)
    images = _images(resources, request.textures)

    has_camera = buffers.has_camera if vertex else bool(request.mesh) or "normal" in sizes
    shape = meshes.sphere if (has_camera or "normal" in sizes) and not is_flat else meshes.square
    mesh = meshes.named(request.mesh) if request.mesh else shape()
    values = mesh.values(request.camera.eye)
    to_clip = uniforms["viewProjection"] if has_camera else _FACING
    if not vertex or not has_camera:
        values["position" if vertex else "clip"] = values["position"] @ to_clip.T
    vertex = attrs.evolve(vertex, entry=first) if vertex else _passing_stage(first, target)

    vertex_count, instances = vertices.counts(vertex.entry)
    by_rate = {"vertex": values, "instance": scene.instance_values(instances)}
    contents = [vertices.packed(each, vertex.entry, by_rate[each["rate"]]) for each in vertex.entry["vertex_buffers"]]
    topology = vertex.entry.get("topology", "triangle_list")
    if vertices.buffers_of(vertex.entry, "vertex"):
        indices = _indices(mesh, topology, vertex.entry.get("front_face") == "cw")
    else:
        indices = np.arange(vertex_count or (4 if topology == "triangle_strip" else 3), dtype=np.uint32)
    if len(indices) * instances > _MOST_VERTICES:
        raise GpuError(f"{instances:,} instances of {len(indices):,} vertices are more than a preview draws")
    used = [each for each in resources if each["used"]]
    return Plan(
        request.size,
        vertex,
        fragment,
        used,
        buffers.contents,
        images,
        contents,
        indices,
        instances,
        reverses_depth,
        has_camera=has_camera,
        mesh=mesh,
        values=buffers,
        unset=buffers.unset,
        light_reversed=buffers.light_reversed if "normal" in sizes else (),
    )


def _images(resources: Sequence[Json], files: Sequence[tuple[str, str]]) -> dict[str, list[textures.Texels]]:
    images = {each["name"]: each for each in resources if "image" in each}
    given = {}
    for name, path in files:
        if name not in images:
            guess = nearest(name, images)
            advice = f"did you mean `{guess}`?" if guess else f"the shader has {quoted(images) or 'none'}"
            raise GpuError(f"in `--texture {name}`, there is no such image; {advice}")
        if not textures.takes_a_file(images[name]):
            raise GpuError(
                f"`{name}` is a `{images[name]['type']}`; a file can fill a sampled 2D or cube image of `f32`"
            )
        given[name] = textures.read(path)
    return {name: textures.levels(each, given.get(name)) for name, each in images.items() if each["used"]}


def _passing_stage(fragment: Json, target: str) -> StageCode:
    """A vertex stage that hands its attributes on as the inputs of this fragment stage."""
    inputs = [each for each in fragment["inputs"] if each["used"]]
    fields, parameters = [], []
    for number, each in enumerate(inputs):
        words = [each.get("interpolation", "smooth"), *filter(None, [each.get("sampling")])]
        type = each["type"].replace(each["enum"]["name"], "u32") if "enum" in each else each["type"]
        fields.append(f", [location({each['location']}), interp({', '.join(words)})] v{number}: {type}")
        parameters.append(f", v{number}: {type}")
    source = f"""
        struct Passed {{ [builtin(position)] clip: vec4 {"".join(fields)} }}
        [entry(vert)] fn Pass(clip: vec4 {"".join(parameters)}) -> Passed
        {{
            return Passed(clip {"".join(f", v{number}" for number in range(len(inputs)))});
        }}
    """
    settings = SETTINGS[target]
    shader = compile_source(
        source, "<preview>", target=target, flip_y=settings.flip_y, depth_range=settings.depth_range
    )
    (entry,) = shader.reflection["entry_points"]
    roles = ["clip", *map(VERTICES.of, inputs)]
    return StageCode(
        shader.code, entry | {"inputs": [each | {"role": role} for each, role in zip(entry["inputs"], roles)]}
    )


def _indices(mesh: Mesh, topology: str, is_clockwise: bool) -> Indices:
    primitives = mesh.triangles[:, ::-1] if is_clockwise else mesh.triangles
    if topology == "point_list":
        return np.unique(primitives)
    if topology.startswith("line"):
        primitives = np.unique(np.sort(primitives[:, [0, 1, 1, 2, 2, 0]].reshape(-1, 2)), axis=0)
    if topology.endswith("strip"):
        primitives = np.pad(primitives, [(0, 0), (0, 1)], constant_values=_RESTART)
    return primitives.ravel()
