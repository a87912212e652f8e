"""Tint, as the judge of WGSL. `dispatch` and `draw` are those of `tests.judges.webgpu`, and give the same frames.

    validate(source)
    layout = {(0, 0): {"visibility": COMPUTE, "buffer": {"type": "read-only-storage"}}}
    validate(source, [Compute("Main", layout), Render("Vertex", "Fragment", targets={0: "rgba8"})])
    dispatch(source, "Main", {(0, 0): Buffer(data)}, layout=layout)

A layout maps (group, binding) to the rest of a `GPUBindGroupLayoutEntry`. Without one, it follows from the source.

The device has WebGPU's default limits, and only the features that `enable` lines or `features` name. Chromium lacks
those in `ONLY_IN_DAWN`: Dawn's null back end validates a shader that needs one, and running it raises `Unrunnable`.
A warning fails, unless `allow_warnings` is set. `seconds` is the time limit.

SwiftShader's `tanh` of a large number is NaN, and its `sin` of millions is rough.
"""

import re
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from tests.judges import webgpu as wgpu
from tests.judges.texels import stored_levels
from tests.judges.vulkan import Buffer, Depth, Frame, Image, Sampler
from tests.judges.vulkan.formats import FORMATS

from . import browser, dawn
from .protocol import PATIENCE_SECONDS, Unrunnable, verdict

VERTEX, FRAGMENT, COMPUTE = 1, 2, 4
ONLY_IN_DAWN = {"dual-source-blending", "primitive-index", "shader-f16"}

#: The tests' images and targets are of 32-bit floats, which is no demand of the shader's.
_FEATURES_FOR_TESTS = {"float32-filterable"}
_RAISED_LIMITS = ["maxColorAttachmentBytesPerSample"]
_PARAMETER = re.compile(r"((?:@\w+(?:\([^)]*\))?\s*)*)\w+\s*:\s*(\w+(?:<[^>]*>)?)")


class Compute(NamedTuple):
    entry: str
    layout: dict | None = None
    constants: dict | None = None


class Render(NamedTuple):
    """Either stage may be `None`. `vertex_buffers` are `GPUVertexBufferLayout`s; the rest is as for `draw`."""

    vertex: str | None
    fragment: str | None
    layout: dict | None = None
    vertex_buffers: Sequence[dict] = ()
    targets: dict | None = None
    depth: Depth | None = None
    topology: str = "triangle_list"
    constants: dict | None = None


def can_run(source):
    return not _enabled(source) & ONLY_IN_DAWN


def validate(source, pipelines=(), **options):
    """Compile a module, and make these pipelines of it. Only they check formats, limits, access modes and varyings."""
    modules = [source]

    def described(pipeline):
        if isinstance(pipeline, Compute):
            return _pipeline({"compute": _stage(0, pipeline.entry, pipeline.constants)}, pipeline.layout)
        vertex = _stage(0, pipeline.vertex, pipeline.constants)
        if not pipeline.vertex:
            modules.append(_feeder(source, pipeline.fragment))
            vertex = _stage(len(modules) - 1, "feed", None)
        fragment = pipeline.fragment and _stage(0, pipeline.fragment, pipeline.constants)
        return _pipeline(_render_descriptor(pipeline, vertex, fragment), pipeline.layout)

    _judge(modules, [described(each) for each in pipelines], **options)


def dispatch(source, entry, resources, groups=(1, 1, 1), constants=None, *, layout=None, **options):
    """Run `groups` workgroups, and leave the results in the resources' `data`. `constants` sets overrides."""
    descriptor = {"compute": _stage(0, entry, constants)}
    _run([source], descriptor, resources, layout, {"workgroups": groups}, options)


def draw(
    stages,
    resources=None,
    *,
    size=(4, 4),
    vertices=3,
    instances=1,
    attributes=None,
    topology="triangle_list",
    targets=None,
    depth=None,
    constants=None,
    cull="none",
    front_face="ccw",
    layout=None,
    **options,
):
    """Draw into targets of `size` (width, height), cleared to 0, and return the `Frame`."""
    targets = {0: "rgba32f"} if targets is None else targets
    attributes = attributes or {}
    modules = list(dict.fromkeys(source for source, _ in stages.values()))
    vertex, fragment = (_stage(modules.index(stages[it][0]), stages[it][1], constants) for it in ("vert", "frag"))
    buffers = [_camel_case(wgpu.vertex_layout(*attribute)) for attribute in attributes.items()]
    descriptor = _render_descriptor(Render(None, None, None, buffers, targets, depth, topology), vertex, fragment)
    descriptor["primitive"] |= {"cullMode": cull, "frontFace": front_face}

    def attachment(format):
        return {"texture": _texture(format, (*size, 1))}

    work = {
        "colors": [format and attachment(format) for format in _by_location(targets)],
        "vertexBuffers": [rows.tobytes() for rows in attributes.values()],
        "vertices": vertices,
        "instances": instances,
    }
    if depth:
        work["depth"] = attachment("depth32f") | {"clear": depth.clear}
    results = iter(_run(modules, descriptor, resources or {}, layout, {"draw": work}, options))

    def pixels(format):
        return _texels(next(results), format).reshape(*size[::-1], -1)

    return Frame({at: pixels(targets[at]) for at in sorted(targets)}, depth and pixels("depth32f")[..., 0])


def _judge(modules, pipelines, *, features=(), allow_warnings=False, seconds=PATIENCE_SECONDS):
    features = {*features, *_FEATURES_FOR_TESTS, *_enabled("\n".join(modules))}
    request = {"features": sorted(features), "limits": _RAISED_LIMITS, "modules": modules, "pipelines": pipelines}
    if not (lacking := features & ONLY_IN_DAWN):
        return verdict("Chromium", browser.ask("webgpu", request, seconds), allow_warnings)
    if any("run" in pipeline for pipeline in pipelines):
        raise Unrunnable(f"Chromium lacks {', '.join(sorted(lacking))}")
    return verdict("Dawn", dawn.ask(request, seconds), allow_warnings)


def _enabled(source):
    """The features that the `enable` lines ask for."""
    words = re.findall(r"\w+", " ".join(re.findall(r"^\s*enable\b([^;]*);", source, re.MULTILINE)))
    return {"shader-f16" if word == "f16" else word.replace("_", "-") for word in words}


def _run(modules, descriptor, resources, layout, work, options):
    """Leaves the results in the resources, and gives the bytes of the attachments."""
    source = "\n".join(modules)
    if layout is None:
        layout = _declared_layout(source, resources, "compute" in descriptor)
    bound = {slot: resources[slot] for slot in layout}
    written = {slot: each for slot, each in bound.items() if getattr(each, "kind", None) == "storage"}
    placed = [
        {"group": slot[0], "binding": slot[1], "read": slot in written, **_resource(each, source)}
        for slot, each in bound.items()
    ]
    results = _judge(modules, [_pipeline(descriptor, layout) | {"run": work | {"resources": placed}}], **options)
    for resource, data in zip(written.values(), results):
        if isinstance(resource, Buffer):
            resource.data = data[: len(resource.data)]
        else:
            resource.data = _texels(data, stored_levels(resource)[0]).reshape(resource.data.shape)
    return results[len(written) :]


# Pipelines


def _pipeline(descriptor, layout):
    if layout is None:
        return {"descriptor": descriptor}
    groups = [[] for _ in range(max((group + 1 for group, _ in layout), default=0))]
    for (group, binding), entry in layout.items():
        groups[group].append({"binding": binding, **entry})
    return {"descriptor": descriptor, "bindGroupLayouts": groups}


def _stage(module, entry, constants):
    return {"module": module, "entryPoint": entry, "constants": constants or {}}


def _render_descriptor(pipeline, vertex, fragment):
    targets = {0: "rgba32f"} if pipeline.targets is None else pipeline.targets
    descriptor = {
        "vertex": vertex | {"buffers": pipeline.vertex_buffers},
        "primitive": {"topology": pipeline.topology.replace("_", "-")},
    }
    if fragment:
        formats = [format and {"format": wgpu.texture_format(format)} for format in _by_location(targets)]
        descriptor["fragment"] = fragment | {"targets": formats}
    # A pipeline must have some attachment.
    if depth := pipeline.depth or (None if fragment and targets else Depth()):
        state = {"depthWriteEnabled": depth.store, "depthCompare": wgpu.comparison(depth.test)}
        descriptor["depthStencil"] = {"format": "depth32float", **state}
    return descriptor


def _by_location(targets):
    return [targets.get(at) for at in range(max(targets, default=-1) + 1)]


def _feeder(source, entry):
    """A vertex stage that writes all that a fragment stage reads, since no pipeline is without one."""
    signature = re.search(rf"\bfn\s+{entry}\s*\((.*?)\)\s*(?:->|\{{)", source, re.DOTALL)
    assert signature, f"the shader has no function `{entry}`"
    inputs = _PARAMETER.findall(signature[1])
    for _, type in list(inputs):
        if struct := re.search(rf"\bstruct\s+{re.escape(type)}\s*\{{([^}}]*)", source):
            inputs += _PARAMETER.findall(struct[1])
    fields = "".join(f"{marks} v{at}: {type}, " for at, (marks, type) in enumerate(inputs) if "@location" in marks)
    return f"""{"enable f16;" if "shader-f16" in _enabled(source) else ""}
        struct Fed {{ {fields}@builtin(position) position: vec4f }}
        @vertex fn feed() -> Fed {{ return Fed(); }}"""


def _camel_case(value):
    if isinstance(value, dict):
        return {re.sub(r"_(\w)", lambda it: it[1].upper(), key): _camel_case(each) for key, each in value.items()}
    return [_camel_case(each) for each in value] if isinstance(value, list) else value


# Resources


def _declared_layout(source, resources, is_compute):
    layout = {}
    for slot, words in wgpu.declarations(source).items():
        if slot in resources:
            is_written = "write" in words or "read_write" in words
            visibility = COMPUTE if is_compute else FRAGMENT if is_written else VERTEX | FRAGMENT
            layout[slot] = {"visibility": visibility, **_declared_entry(resources[slot], *words)}
    return layout


def _declared_entry(resource, kind, *parameters):
    """The layout of a resource whose address space or type is `kind<parameters>`."""
    if isinstance(resource, Buffer):
        is_read_only = resource.kind == "storage" and "read_write" not in parameters
        return {"buffer": {"type": "read-only-storage" if is_read_only else resource.kind}}
    if isinstance(resource, Sampler):
        return {"sampler": {"type": "comparison" if kind == "sampler_comparison" else filtering(resource)}}
    view = {"viewDimension": _view_dimension(resource)}
    if "storage" in kind:
        return {"storageTexture": {"format": parameters[0], "access": wgpu.ACCESS_MODES[parameters[1]], **view}}
    return {"texture": {"sampleType": "depth" if "depth" in kind else wgpu.SAMPLE_TYPES[parameters[0]], **view}}


def filtering(sampler):
    """The type of binding for a sampler that does not compare."""
    return "filtering" if sampler.filter == "linear" else "non-filtering"


def _view_dimension(image):
    return image.shape.lower().replace("_", "-")


def _resource(resource, source):
    if isinstance(resource, Buffer):
        return {"buffer": {"data": wgpu.padded(resource, source), "usage": resource.kind.upper()}}
    if isinstance(resource, Image):
        return {"texture": _image(resource)}
    sampler = dict.fromkeys(["minFilter", "magFilter", "mipmapFilter"], resource.filter)
    sampler |= {f"addressMode{axis}": wgpu.ADDRESS_MODES[resource.address] for axis in "UVW"}
    return {"sampler": sampler | ({"compare": wgpu.comparison(resource.compare)} if resource.compare else {})}


def _image(image):
    format, levels = stored_levels(image)
    if format == "depth32f":  # WebGPU can copy into no depth format but the 16-bit one
        format, levels = "depth16", [np.round(texels * 0xFFFF).astype(np.uint16) for texels in levels]
    view = _view_dimension(image)
    return _texture(format, levels[0].shape[2::-1]) | {
        "dimension": view if view in ("1d", "3d") else "2d",
        "viewDimension": view,
        "usage": "STORAGE_BINDING" if image.kind == "storage" else "TEXTURE_BINDING",
        "levels": [{"data": texels, "size": texels.shape[2::-1]} for texels in levels],
    }


def _texture(format, size):
    texel_bytes = FORMATS[format].channels * np.dtype(FORMATS[format].dtype).itemsize
    return {"format": wgpu.texture_format(format), "size": size, "texelBytes": texel_bytes}


def _texels(data, format):
    return np.frombuffer(data, FORMATS[format].dtype).copy()
