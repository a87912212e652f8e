"""ANGLE, as the judge of GLSL ES 300 in WebGL 2. `draw` is that of `tests.judges.opengl`, with every key a name.

    validate({"vert": vertex, "frag": fragment})
    frame = draw({"vert": vertex, "frag": fragment}, {"Material": block, "albedo": Image(texels)})
    picture = draw({"vert": vertex, "frag": fragment}, canvas=True, front_face="ccw").color

Row 0 of a target is where clip-space y is -1 and `gl_FragCoord.y` is 0.5, as on Vulkan. Row 0 of the canvas is the top
one that a user sees, where y is +1.

The context has no extension of the language but those in `extensions`. A warning fails, unless `allow_warnings` is
set. `seconds` is the time limit.
"""

import re

import numpy as np

from tests.judges import opengl
from tests.judges.texels import stored_levels
from tests.judges.vulkan import Buffer, Frame
from tests.judges.vulkan.formats import FORMATS

from . import browser
from .protocol import PATIENCE_SECONDS, verdict

#: A vertex stage whose three vertices cover the target.
COVER = """#version 300 es
void main() { gl_Position = vec4((gl_VertexID & 1) * 4 - 1, (gl_VertexID >> 1) * 4 - 1, 0, 1); }
"""

#: The tests' images and targets need these, which is no demand of the shader's.
_EXTENSIONS_FOR_TESTS = {"EXT_color_buffer_float", "OES_texture_float_linear"}
_CULLED_FACES = {"none": None, "front": 0x0404, "back": 0x0405}
_WINDINGS = {"cw": 0x0900, "ccw": 0x0901}
#: The only formats in which every target can be read.
_READ_AS = {"f": "rgba32f", "i": "rgba32i", "ui": "rgba32ui", "": "rgba8"}
_INPUT = re.compile(r"^\s*((?:(?:flat|smooth|centroid)\s+)*)in(\s[^;(){}]*;)", re.MULTILINE)


def validate(stages, **options):
    """Compile and link the sources of "vert" and "frag". A stage that is left out is made up to fit the other."""
    assert stages and stages.keys() <= {"vert", "frag"}, f"WebGL has no program of {list(stages)}"
    vertex = stages.get("vert") or _feeder(stages["frag"])
    _judge({"vertex": vertex, "fragment": stages.get("frag", "#version 300 es\nvoid main() {}")}, **options)


def draw(
    stages,
    resources=(),
    *,
    uniforms=None,
    size=(4, 4),
    vertices=3,
    instances=1,
    attributes=None,
    topology="triangle_list",
    targets=None,
    depth=None,
    depth_range=None,
    cull="none",
    front_face="cw",
    canvas=False,
    extensions=(),
    **options,
):
    """Draw into targets of `size` (width, height), cleared to 0, or onto an opaque canvas, and return the `Frame`.

    `front_face` is what `gl.frontFace` is given: "cw" makes the triangles face as on Vulkan, and "ccw" is WebGL's own.
    WebGL itself has only `depth_range="gl"`; `None` takes an extension. A `flat` value is that of the last vertex.
    The canvas comes back as `rgba8`, without its depths.
    """
    assert stages.keys() == {"vert", "frag"}, f"WebGL has no program of {list(stages)}"
    assert not (canvas and targets), "the canvas is the only target"
    targets = {0: "rgba8" if canvas else "rgba32f"} if targets is None else targets
    elements = opengl.declared_elements("\n".join(stages.values()), resources, uniforms)
    assert all(isinstance(key, str) for key, _ in elements), "GLSL ES 300 has no slots, only names"

    # A context is shared by the draws that ask for the same extensions, so each is only ever set one way.
    calls = []
    if depth_range != "gl":
        calls.append(["EXT_clip_control", "clipControlEXT", opengl.LOWER_LEFT, opengl.DEPTH_RANGES[depth_range]])
    formats = [targets.get(at) for at in range(max(targets, default=-1) + 1)]
    work = {
        "size": size,
        "mode": opengl.TOPOLOGIES[topology],
        "vertices": vertices,
        "instances": instances,
        "targets": None if canvas else [format and _target(format) for format in formats],
        "depth": depth and {"clear": depth.clear, "store": depth.store, "test": opengl.comparison(depth.test)},
        "cull": _CULLED_FACES[cull],
        "frontFace": _WINDINGS[front_face],
        "calls": calls,
        "attributes": [_attribute(*each) for each in (attributes or {}).items()],
        "blocks": [_block(name, each) for name, each in elements if isinstance(each, Buffer)],
        "textures": [_texture(name, each) for name, each in elements if not isinstance(each, Buffer)],
        "uniforms": {name: _numbers(value) for name, value in (uniforms or {}).items()},
    }
    request = {"vertex": stages["vert"], "fragment": stages["frag"], "draw": work}
    results = _judge(request, extensions=[*extensions, *(call[0] for call in calls)], **options)
    drawn = {at: _pixels(results[at], format, size) for at, format in targets.items()}
    return Frame(drawn, _pixels(results[-1], "r32f", size)[..., 0] if depth and not canvas else None)


def _judge(request, *, extensions=(), allow_warnings=False, seconds=PATIENCE_SECONDS):
    request |= {"extensions": sorted({*extensions, *_EXTENSIONS_FOR_TESTS})}
    return verdict("WebGL", browser.ask("webgl", request, seconds), allow_warnings)


def _feeder(fragment):
    """A vertex stage that declares all that a fragment stage reads."""
    outputs = "".join(f"{qualifiers}out{rest}\n" for qualifiers, rest in _INPUT.findall(fragment))
    return COVER.replace("\n", f"\n{outputs}", 1)


def _read_as(format):
    return _READ_AS[re.fullmatch(r"[a-z]+\d+(.*)", format)[1]]


def _target(format):
    channels, type = opengl.texel_layout(_read_as(format))
    return {"internalFormat": opengl.INTERNAL_FORMATS[format], "format": channels, "type": type}


def _pixels(data, format, size):
    read = np.frombuffer(data, FORMATS[_read_as(format)].dtype).reshape(*size[::-1], 4)
    return read[..., : FORMATS[format].channels].astype(FORMATS[format].dtype)


def _attribute(name, rows):
    """A matrix has an axis for its columns."""
    columns = rows.shape[1] if rows.ndim > 2 else 1
    type = opengl.COMPONENT_TYPES[rows.dtype.str[1:]]
    return {"name": name, "data": rows.tobytes(), "type": type, "columns": columns, "rows": rows[0].size // columns}


def _block(name, buffer):
    assert buffer.kind == "uniform", f"WebGL has no {buffer.kind} buffers"
    return {"name": name, "data": buffer.data + bytes(-len(buffer.data) % 16 if buffer.data else 16)}


def _texture(name, image):
    assert image.kind != "storage", "WebGL has no storage images"
    format, levels = stored_levels(image)
    channels, type = opengl.texel_layout(format)
    return {
        "name": name,
        "target": opengl.TEXTURE_TARGETS[image.shape],
        "internalFormat": opengl.INTERNAL_FORMATS[format],
        "format": channels,
        "type": type,
        "levels": [{"size": texels.shape[2::-1], "layers": list(texels)} for texels in levels],
        "parameters": list(opengl.sampling(image.sampler)),
    }


def _numbers(value):
    return value if isinstance(value, bytes) else np.ravel(value).astype(float).tolist()
