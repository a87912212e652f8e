"""Judges of GLSL and GLSL ES: Khronos's validator, and llvmpipe, Mesa's OpenGL driver for the CPU.

    validate(source, "frag")
    output = Buffer(bytes(16))
    dispatch(source, {0: Buffer(data, "uniform"), 1: output})
    frame = draw({"vert": vertex, "frag": fragment}, {"Material": block, "albedo": Image(texels)}, uniforms={"k": 2.0})
    case.check_pixels(frame.color)

A resource's key is its slot, or the name of its block (not of the instance) or uniform. A list fills an array. Each
kind of resource has slots of its own, so where two share a number, give a list of `(key, resource)` pairs. Every
texture is a "combined" `Image`, and compares depth if its `Sampler` has `compare`.

A frame equals Vulkan's for the same, unflipped, positions: row 0 is where clip-space y is -1 and `gl_FragCoord.y` is
0.5, and the same triangles face the front.

llvmpipe has OpenGL 4.5 and is told to take `#version 460` too. ES sources run in that context, under ES's language
rules. Do not count on it to show what `mediump` loses. It has neither `float16_t` nor the KHR subgroup extensions.
"""

import ctypes
import functools
import os
import re
from collections.abc import Mapping
from contextlib import ExitStack, contextmanager
from unittest import mock

import moderngl
import numpy as np

from tests.judges import glslang
from tests.judges.texels import stored_levels
from tests.judges.vulkan import Buffer, Frame, Image, Sampler, TexelBuffer

from .vulkan.formats import FORMATS
from .vulkan.images import SHAPES

__all__ = ["Buffer", "Image", "Sampler", "dispatch", "draw", "validate"]

# The name of each graphics stage in moderngl.
STAGES = {
    "vert": "vertex_shader",
    "tess_control": "tess_control_shader",
    "tess_eval": "tess_evaluation_shader",
    "geom": "geometry_shader",
    "frag": "fragment_shader",
}
TOPOLOGIES = {
    "point_list": moderngl.POINTS,
    "line_list": moderngl.LINES,
    "line_strip": moderngl.LINE_STRIP,
    "triangle_list": moderngl.TRIANGLES,
    "triangle_strip": moderngl.TRIANGLE_STRIP,
}

# OpenGL's numbers, for what moderngl does not wrap.
TEXTURE_TARGETS = {
    "1D": 0x0DE0,
    "2D": 0x0DE1,
    "3D": 0x806F,
    "1D_array": 0x8C18,
    "2D_array": 0x8C1A,
    "cube": 0x8513,
    "cube_array": 0x9009,
    "buffer": 0x8C2A,
}
INTERNAL_FORMATS = {
    "r32f": 0x822E,
    "rg32f": 0x8230,
    "rgba32f": 0x8814,
    "r16f": 0x822D,
    "rg16f": 0x822F,
    "rgba16f": 0x881A,
    "r32i": 0x8235,
    "rg32i": 0x823B,
    "rgba32i": 0x8D82,
    "rgba16i": 0x8D88,
    "rgba8i": 0x8D8E,
    "r32ui": 0x8236,
    "rg32ui": 0x823C,
    "rgba32ui": 0x8D70,
    "rgba16ui": 0x8D76,
    "rgba8ui": 0x8D7C,
    "r8": 0x8229,
    "rg8": 0x822B,
    "rgba8": 0x8058,
    "rgba16": 0x805B,
    "rgba8_snorm": 0x8F97,
    "depth16": 0x81A5,
    "depth32f": 0x8CAC,
}
COMPONENT_TYPES = {"i1": 0x1400, "u1": 0x1401, "i2": 0x1402, "u2": 0x1403, "i4": 0x1404, "u4": 0x1405}
COMPONENT_TYPES |= {"f4": 0x1406, "f2": 0x140B}
FLOAT_CHANNELS, INTEGER_CHANNELS = {1: 0x1903, 2: 0x8227, 4: 0x1908}, {1: 0x8D94, 2: 0x8228, 4: 0x8D99}
FILTERS = {"nearest": (0x2700, 0x2600), "linear": (0x2703, 0x2601)}  # minifying, magnifying
ADDRESS_MODES = {"repeat": 0x2901, "clamp_to_border": 0x812D, "clamp_to_edge": 0x812F, "mirrored_repeat": 0x8370}
COMPARISONS = ["never", "less", "equal", "less_equal", "greater", "not_equal", "greater_equal", "always"]
DEPTH_RANGES = {"gl": 0x935E, None: 0x935F}
BLOCK_INTERFACES = {"uniform": 0x92E2, "storage": 0x92E6}
MAG_FILTER, MIN_FILTER, WRAP_AXES = 0x2800, 0x2801, (0x2802, 0x2803, 0x8072)
COMPARE_MODE, COMPARE_FUNCTION, COMPARE_TO_TEXTURE, FIRST_COMPARISON = 0x884C, 0x884D, 0x884E, 0x0200
DEPTH_COMPONENT, READ_WRITE, LOWER_LEFT, PACK_ALIGNMENT, UNPACK_ALIGNMENT = 0x1902, 0x88BA, 0x8CA1, 0x0D05, 0x0CF5
FIRST_CLIP_DISTANCE = 0x3000


def validate(source, stage):
    """Fail with glslang's message unless the source is valid in the version that it names."""
    assert source.startswith("#version "), "the first line must be `#version`, as OpenGL ES demands"
    glslang.validate(source, stage)


def dispatch(source, resources, groups=(1, 1, 1), *, uniforms=None):
    """Run `groups` workgroups, and leave the results in the resources' `data`. `uniforms` is as for `draw`."""
    with _job() as job:
        program = job.own(job.context.compute_shader(source))
        job.bind(program, source, resources, uniforms)
        program.run(*groups)
        job.read_back()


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
    patch_size=None,
    targets=None,
    depth=None,
    depth_range=None,
    clip_distances=0,
):
    """Draw into targets of `size` (width, height), cleared to 0, and return the `Frame`.

    `stages` maps a stage's name to its source. `uniforms` maps a plain uniform's name to a number, a flat tuple, a list
    of those for an array, or bytes. `attributes` maps a vertex input's name to an array of 32-bit numbers with a row
    for each vertex. `targets` maps a location to a format, by default {0: "rgba32f"}. `depth` is a `vulkan.Depth`.
    Clip-space depth runs from 0 to 1, or from -1 with `depth_range="gl"`. `clip_distances` is how many are enabled.
    """
    targets = {0: "rgba32f"} if targets is None else targets
    with _job() as job:
        context = job.context
        program = job.own(context.program(**{STAGES[stage]: source for stage, source in stages.items()}))
        colors = [job.target(size, targets.get(at, "rgba32f")) for at in range(max(targets, default=0) + 1)]
        depths = depth and job.own(context.depth_texture(size))
        framebuffer = job.own(context.framebuffer(colors, depths))
        framebuffer.use()
        job.callback(_idle_framebuffer().use)
        if depth:
            framebuffer.depth_mask = True
            depths.write(np.full(size, depth.clear, np.float32))
            framebuffer.depth_mask = depth.store
            _gl("DepthFunc", comparison(depth.test))
        context.enable_only(moderngl.PROGRAM_POINT_SIZE | (moderngl.DEPTH_TEST if depth else 0))
        context.front_face = "cw"  # Vulkan's counter-clockwise, since y points the other way
        context.provoking_vertex = moderngl.FIRST_VERTEX_CONVENTION  # as everywhere else
        if "tess_eval" in stages:
            context.patch_vertices = patch_size or vertices
        _gl("ClipControl", LOWER_LEFT, DEPTH_RANGES[depth_range])
        for index in range(clip_distances):
            context.enable_direct(FIRST_CLIP_DISTANCE + index)
            job.callback(context.disable_direct, FIRST_CLIP_DISTANCE + index)

        inputs = [
            (job.own(context.buffer(rows.tobytes())), f"{rows[0].size}{rows.dtype.str[1:]}", name)
            for name, rows in (attributes or {}).items()
        ]
        vertex_array = job.own(context.vertex_array(program, inputs, skip_errors=True))
        job.bind(program, "\n".join(stages.values()), resources, uniforms)
        mode = moderngl.PATCHES if "tess_eval" in stages else TOPOLOGIES[topology]
        vertex_array.render(mode, vertices, instances=instances)
        job.read_back()
        drawn = {at: _read_target(colors[at]) for at in targets}
        return Frame(drawn, depth and _read_target(depths)[..., 0])


@functools.cache
def _context():
    settings = {
        "GALLIVM_PERF": "nopt",  # optimising takes far longer than running one invocation
        "LIBGL_ALWAYS_SOFTWARE": "true",
        "MESA_GL_VERSION_OVERRIDE": "4.6",
        "MESA_GLSL_VERSION_OVERRIDE": "460",
        "MESA_SHADER_CACHE_DISABLE": "true",
    }
    with mock.patch.dict(os.environ, settings):
        context = moderngl.create_context(450, standalone=True, backend="egl", libgl="libGL.so.1", libegl="libEGL.so.1")
    assert "llvmpipe" in context.info["GL_RENDERER"], f"expected llvmpipe, found {context.info['GL_RENDERER']}"
    return context


@functools.cache
def _idle_framebuffer():
    """Bound between draws, because moderngl would bind the last one again after it is freed."""
    return _context().simple_framebuffer((1, 1))


@functools.cache
def _library():
    return ctypes.CDLL("libGL.so.1")


def _gl(name, *arguments):
    """Call an OpenGL function whose arguments are integers, strings and arrays."""
    passed = [each.ctypes if isinstance(each, np.ndarray) else each for each in arguments]
    result = getattr(_library(), f"gl{name}")(*passed)
    error = _library().glGetError()
    assert not error, f"OpenGL reports error {error:#x} in or before gl{name}"
    return result


@contextmanager
def _job():
    # wgpu, which looks at EGL too, may have taken the thread's context away.
    with _context() as context, _Job(context) as job:
        _library().glGetError()  # that of an earlier, failed job
        try:
            yield job
        except moderngl.Error as error:
            raise AssertionError(f"llvmpipe: {error}") from None


class _Job(ExitStack):
    """The objects of one dispatch or draw, all freed when the `with` block ends."""

    def __init__(self, context):
        super().__init__()
        self.context = context
        self._readers = []
        self._storage = {}

    def own(self, thing):
        self.callback(thing.release)
        return thing

    def target(self, size, format):
        zeros = np.zeros((*size, FORMATS[format].channels), FORMATS[format].dtype)
        dtype = "f1" if format in ("r8", "rg8", "rgba8") else zeros.dtype.str[1:]
        return self.own(self.context.texture(size, zeros.shape[-1], zeros, dtype=dtype))

    def bind(self, program, source, resources, uniforms):
        elements = declared_elements(source, resources, uniforms)
        taken = {(resource.kind, type(resource), key) for key, resource in elements}
        for key, resource in elements:
            slot = key
            if isinstance(key, str):
                slot = next(slot for slot in range(256) if (resource.kind, type(resource), slot) not in taken)
                taken.add((resource.kind, type(resource), slot))
                _assign_slot(program.glo, key, resource, slot)
            binders = {Buffer: self._bind_buffer, Image: self._bind_image, TexelBuffer: self._bind_texel_buffer}
            binders[type(resource)](resource, slot)

        for name, value in (uniforms or {}).items():
            if (uniform := program.get(name, None)) is None:
                continue
            if isinstance(value, bytes):
                uniform.write(value)
            else:
                uniform.value = value

    def read_back(self):
        _gl("MemoryBarrier", -1)
        for reader in self._readers:
            reader()

    def _bind_buffer(self, resource, slot):
        size = len(resource.data)
        if resource.kind == "uniform":
            self.own(self.context.buffer(resource.data + bytes(16 - size % 16))).bind_to_uniform_block(slot)
        else:
            if id(resource) not in self._storage:
                self._storage[id(resource)] = self.own(self.context.buffer(resource.data or bytes(4)))
            buffer = self._storage[id(resource)]
            buffer.bind_to_storage_buffer(slot)
            self._readers.append(lambda: setattr(resource, "data", buffer.read()[:size]))

    def _bind_texel_buffer(self, resource, slot):
        """Its `format` must be named, and its `data` be as the format stores it."""
        buffer, handle = self.own(self.context.buffer(resource.data.tobytes())), np.zeros(1, np.uint32)
        _gl("CreateTextures", TEXTURE_TARGETS["buffer"], 1, handle)
        self.callback(_gl, "DeleteTextures", 1, handle)
        texture, format = int(handle[0]), INTERNAL_FORMATS[resource.format]
        _gl("TextureBuffer", texture, format, buffer.glo)

        def read_back():
            resource.data = np.frombuffer(buffer.read(), resource.data.dtype).reshape(resource.data.shape)

        if resource.kind == "storage":
            _gl("BindImageTexture", slot, texture, 0, True, 0, READ_WRITE, format)
            self._readers.append(read_back)
        else:
            _gl("BindTextureUnit", slot, texture)

    def _bind_image(self, image, slot):
        name, levels = stored_levels(image)
        shape = SHAPES[image.shape]
        rank = shape.layered + shape.dimensions
        layout = texel_layout(name)

        handle = np.zeros(1, np.uint32)
        _gl("CreateTextures", TEXTURE_TARGETS[image.shape], 1, handle)
        self.callback(_gl, "DeleteTextures", 1, handle)
        texture = int(handle[0])
        extent = levels[0].shape[2::-1][: 2 if image.shape == "cube" else rank]
        _gl(f"TextureStorage{len(extent)}D", texture, len(levels), INTERNAL_FORMATS[name], *extent)
        _gl("PixelStorei", UNPACK_ALIGNMENT, 1)
        for level, texels in enumerate(levels):
            _gl(f"TextureSubImage{rank}D", texture, level, *[0] * rank, *texels.shape[2::-1][:rank], *layout, texels)

        def read_back():
            texels = np.empty_like(levels[0])
            _gl("PixelStorei", PACK_ALIGNMENT, 1)
            _gl("GetTextureImage", texture, 0, *layout, texels.nbytes, texels)
            image.data = texels.reshape(image.data.shape)

        if image.kind == "storage":
            _gl("BindImageTexture", slot, texture, 0, True, 0, READ_WRITE, INTERNAL_FORMATS[name])
            self._readers.append(read_back)
        else:
            for parameter, value in sampling(image.sampler):
                _gl("TextureParameteri", texture, parameter, value)
            _gl("BindTextureUnit", slot, texture)


def texel_layout(name):
    """OpenGL's numbers for the channels of a format, and for the type of their components."""
    format = FORMATS[name]
    channels = (FLOAT_CHANNELS if format.clear_as == "float32" else INTEGER_CHANNELS)[format.channels]
    return DEPTH_COMPONENT if format.is_depth else channels, COMPONENT_TYPES[np.dtype(format.dtype).str[1:]]


def declared_elements(source, resources, uniforms):
    """Pairs of a key and a single resource. Fails on the name of a resource or uniform that the source lacks."""
    pairs = resources.items() if isinstance(resources, Mapping) else resources
    elements = [element for key, bound in pairs for element in _elements(key, bound)]
    for name in [*(key for key, _ in elements if isinstance(key, str)), *(uniforms or {})]:
        # The driver forgets what is unused, so only the text can tell a wrong name.
        words = re.findall(r"[A-Za-z_]\w*", name)
        assert all(re.search(rf"\b{word}\b", source) for word in words), f"the shader does not declare `{name}`"
    return elements


def _elements(key, bound):
    if not isinstance(bound, list | tuple):
        return [(key, bound)]
    return [(f"{key}[{index}]" if isinstance(key, str) else key + index, each) for index, each in enumerate(bound)]


def _assign_slot(program, name, resource, slot):
    if not isinstance(resource, Buffer):
        _gl("ProgramUniform1i", program, _gl("GetUniformLocation", program, name.encode()), slot)
    elif (index := _gl("GetProgramResourceIndex", program, BLOCK_INTERFACES[resource.kind], name.encode())) >= 0:
        _gl("UniformBlockBinding" if resource.kind == "uniform" else "ShaderStorageBlockBinding", program, index, slot)


def sampling(sampler):
    yield from zip((MIN_FILTER, MAG_FILTER), FILTERS[sampler.filter])
    yield from ((axis, ADDRESS_MODES[sampler.address]) for axis in WRAP_AXES)
    if sampler.compare:
        yield COMPARE_MODE, COMPARE_TO_TEXTURE
        yield COMPARE_FUNCTION, comparison(sampler.compare)


def comparison(word):
    return FIRST_COMPARISON + COMPARISONS.index(word.replace("_or_", "_"))


def _read_target(texture):
    dtype = "u1" if texture.dtype == "f1" else texture.dtype
    return np.frombuffer(texture.read(), dtype).reshape(texture.height, texture.width, -1)
